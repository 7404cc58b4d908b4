// Streams files of one object each to kubeverdict, and prints what is wrong with them.
//
//   npm ci && npm run build
//   node dist/client.js 127.0.0.1:50051 ../deployment.yaml

import { readFile } from "node:fs/promises";

import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";

import { ValidationService } from "./gen/kubeverdict/v1/service_pb.js";

const [address = "127.0.0.1:50051", ...files] = process.argv.slice(2);
const client = createClient(ValidationService, createGrpcTransport({ baseUrl: `http://${address}` }));

async function* items() {
  for (const file of files) {
    yield { id: file, resource: { object: { case: "manifest" as const, value: await readFile(file, "utf8") } } };
  }
}

for await (const { id, result } of client.validateStream(items())) {
  if (result.case !== "verdict") {
    throw new Error(`${id}: ${result.value?.message ?? "no answer"}`);
  }
  for (const { position, field, detail } of result.value.errors) {
    console.log(`${id}:${String(position?.line ?? 1)}: ${field}: ${detail}`);
    process.exitCode = 1;
  }
}
