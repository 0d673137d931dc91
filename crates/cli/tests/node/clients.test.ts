// The official TypeScript clients, 1 and 2, on every transport.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport as FirstHttpTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { BINARY, SCENE, serve } from "./harness.ts";

const served = await serve();
const INFO = { name: "test", version: "1" };
const capabilities = { elicitation: { form: {} } };

interface Caller {
  listTools(): Promise<{ tools: { name: string }[] }>;
  callTool(request: { name: string; arguments: Record<string, unknown> }): Promise<Record<string, unknown>>;
  close(): Promise<void>;
}

type Person = (question: { params: { message: string } }) => { action: "accept" };

async function deleteAndUndo(connect: (person: Person) => Promise<Caller>) {
  const questions: string[] = [];
  const client = await connect(({ params }) => {
    questions.push(params.message);
    return { action: "accept" };
  });
  const call = async (name: string, given: Record<string, unknown>) =>
    (await client.callTool({ name, arguments: given })).structuredContent as Record<string, unknown>;
  const scene = () => readFile(join(served.project, SCENE), "utf8");
  try {
    const before = await scene();
    assert.ok((await client.listTools()).tools.some((tool) => tool.name === "apply_plan"));
    const { plan_id } = await call("unity_object", { op: "delete", args: { file: SCENE, object: "/Ground" } });
    assert.equal((await call("apply_plan", { plan_id })).status, "done");
    assert.equal(questions.length, 1);
    assert.match(questions.join(), /\/Ground/);
    assert.equal((await call("unity_scene", { op: "hierarchy", args: { file: SCENE } })).total, 13);
    assert.equal((await call("undo_plan", { plan_id })).status, "done");
    assert.equal(await scene(), before);
  } finally {
    await client.close();
  }
}

const firstTransports = {
  HTTP: () => new FirstHttpTransport(new URL(served.url)),
  SSE: () => new SSEClientTransport(new URL(served.sse)),
};
for (const [name, transport] of Object.entries(firstTransports)) {
  test(`client 1 over ${name}`, () =>
    deleteAndUndo(async (person) => {
      const client = new FirstClient(INFO, { capabilities });
      client.setRequestHandler(ElicitRequestSchema, person);
      await client.connect(transport());
      return client;
    }));
}

const transports = {
  HTTP: () => new StreamableHTTPClientTransport(new URL(served.url)),
  stdio: () =>
    new StdioClientTransport({ command: BINARY, args: ["mcp"], cwd: served.project, env: served.environment }),
};
for (const [name, transport] of Object.entries(transports)) {
  for (const [mode, version] of [
    ["legacy", "2025-11-25"],
    ["auto", "2026-07-28"],
  ] as const) {
    test(`client 2 over ${name}, on ${version}`, () =>
      deleteAndUndo(async (person) => {
        const client = new Client(INFO, { capabilities, versionNegotiation: { mode } });
        client.setRequestHandler("elicitation/create", person);
        await client.connect(transport());
        assert.equal(client.getNegotiatedProtocolVersion(), version);
        return client;
      }));
  }
}
