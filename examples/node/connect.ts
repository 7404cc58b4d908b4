// Asks kubeverdict, on its HTTP port and by the Connect protocol, whether one object may replace another.
//
//   npm ci && npm run build
//   node dist/connect.js 127.0.0.1:8080 ../deployment.yaml changed.yaml

import { readFile } from "node:fs/promises";

import { createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-node";

import { ValidationService } from "./gen/kubeverdict/v1/service_pb.js";

const [address = "127.0.0.1:8080", oldFile = "", newFile = ""] = process.argv.slice(2);
const transport = createConnectTransport({ baseUrl: `http://${address}`, httpVersion: "1.1", useBinaryFormat: false });

async function resource(file: string) {
  return { object: { case: "manifest" as const, value: await readFile(file, "utf8") } };
}

const request = { oldResource: await resource(oldFile), resource: await resource(newFile) };
const { verdict } = await createClient(ValidationService, transport).validateUpdate(request, { timeoutMs: 10_000 });
for (const { position, field, detail } of verdict?.errors ?? []) {
  console.log(`${newFile}:${String(position?.line ?? 1)}: ${field}: ${detail}`);
  process.exitCode = 1;
}
