// Holds the server at the given address to Connect's own client, in each codec and version of HTTP.
// scripts/interop runs it.

import assert from "node:assert/strict";

import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { compressionGzip, createConnectTransport } from "@connectrpc/connect-node";

import { PatchType, ValidationService } from "./gen/kubeverdict/v1/service_pb.js";
import { Outcome } from "./gen/kubeverdict/v1/verdict_pb.js";

const configMap = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n---\n`;
const manifest = (name: string) => ({ object: { case: "manifest" as const, value: configMap(name) } });
const many = (count: number) => Array.from({ length: count }, (_, index) => configMap(`c${String(index)}`)).join("");

function failure(code: Code, details: string[]) {
  return (thrown: unknown) => {
    const error = ConnectError.from(thrown);
    const types = error.details.map((detail) => ("type" in detail ? detail.type : ""));
    assert.deepEqual([error.code, types.sort()], [code, details], error.message);
    return true;
  };
}

for (const httpVersion of ["1.1", "2"] as const) {
  for (const useBinaryFormat of [false, true]) {
    const options = { baseUrl: `http://${process.argv[2]}`, useBinaryFormat, sendCompression: compressionGzip };
    const client = createClient(ValidationService, createConnectTransport({ ...options, httpVersion }));

    const refused = (await client.validate({ resource: manifest("Settings") })).verdict?.errors[0];
    assert.deepEqual([refused?.field, refused?.position?.line], ["metadata.name", 4]);

    // In JSON, a 64-bit integer goes as a string.
    const spec = { activeDeadlineSeconds: -1n, containers: [{ name: "a", image: "a" }] };
    const typed = await client.validate({ resource: { object: { case: "pod", value: { metadata: { name: "a" }, spec } } } });
    assert.equal(typed.verdict?.errors[0].field, "spec.activeDeadlineSeconds");

    const updated = await client.validateUpdate({ oldResource: manifest("a"), resource: manifest("a") });
    assert.equal(updated.verdict?.outcome, Outcome.VALID);

    const patch = { oldResource: manifest("a"), patch: '{"data": {"a b": ""}}', patchType: PatchType.MERGE };
    assert.equal((await client.validatePatch(patch)).verdict?.outcome, Outcome.INVALID);

    assert.ok((await client.listKinds({})).kinds.some(({ kind }) => kind === "Deployment"));
    assert.deepEqual((await client.listClusters({})).clusters.map(({ name }) => name), ["default"]);

    let encoding: string | null = null;
    const onHeader = (headers: Headers) => (encoding = headers.get("content-encoding"));
    const bundle = await client.validateBundle({ sources: [{ text: many(1000) }] }, { onHeader, timeoutMs: 60_000 });
    assert.deepEqual([bundle.verdicts.length, bundle.summary?.valid, encoding], [1000, 1000, "gzip"]);

    const info = "google.rpc.ErrorInfo";
    await assert.rejects(client.validate({}), failure(Code.InvalidArgument, ["google.rpc.BadRequest", info]));
    const elsewhere = { resource: manifest("a"), options: { clusterName: "absent" } };
    await assert.rejects(client.validate(elsewhere), failure(Code.NotFound, [info]));
    const large = { sources: [{ text: " ".repeat(17 << 20) }] };
    await assert.rejects(client.validateBundle(large), failure(Code.ResourceExhausted, [info]));
    // Only the header, so that it is the server who gives up, and not the client's own timer.
    const late = client.validateBundle({ sources: [{ text: many(50_000) }] }, { headers: { "connect-timeout-ms": "1" } });
    await assert.rejects(late, failure(Code.DeadlineExceeded, [info]));
  }
}
