import { readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createConsumer, node, tool, writeFiles } from "../support/consumer.js";

let alone;
beforeAll(async () => {
  alone = await createConsumer(tmpdir());
});
afterAll(() => alone?.remove());

test("installs nothing but itself", () => {
  expect(readdirSync(join(alone.folder, "node_modules")).filter((name) => !name.startsWith("."))).toEqual([
    "dynaglass",
  ]);
});

test("the engine does not name the folders that it was built in", () => {
  const engine = readFileSync(new URL("../../pkg/generated/dynaglass_bg.wasm", import.meta.url), "latin1");
  expect(engine.match(/[\w/.-]*registry[\\/]src/g)).toBeNull();
});

test.each(['require("dynaglass")', 'import("dynaglass")'])("works by %s, and lets the process end", async (load) => {
  const script = `Promise.resolve(${load}).then(async ({ createDatabase }) => {
    const db = await createDatabase({ mode: "realistic" });
    await db.load("id\\n1\\n", { fileName: "ids.csv", table: "ids", partitionKey: "id" });
    console.log(JSON.stringify(await db.request("ListTables")));
  })`;
  expect(await node(alone.folder, "--input-type=commonjs", "--eval", script)).toBe('{"TableNames":["ids"]}\n');
});

/** Checks a fixture as an ES module and as CommonJS, declarations included. */
function typeCheck(project, name, ...flags) {
  const source = readFileSync(new URL(`fixtures/types/${name}.ts`, import.meta.url), "utf8");
  writeFiles(project.folder, { "check.mts": source, "check.cts": source });
  const options = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", "--lib", "esnext,dom", ...flags];
  return tool(project.folder, "tsc", ...options, "check.mts", "check.cts");
}

test("is typed without the AWS SDK", async () => {
  expect(await typeCheck(alone, "without-sdk")).toBe("");
});

test("takes the SDK's types when it is there", async () => {
  const project = await createConsumer();
  onTestFinished(project.remove);
  expect(await typeCheck(project, "with-sdk", "--skipLibCheck", "--types", "node")).toBe("");
});
