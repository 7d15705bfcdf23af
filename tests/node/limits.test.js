import { expect, test } from "vitest";
import { get, ids, keyOf, notesDatabase, put } from "../support/notes.js";

test("near the memory limit, what would not fit is refused until there is room, and the data stays", async () => {
  const [db, large] = [await notesDatabase(), await notesDatabase()];
  const empty = await large.snapshot();
  const text = { S: "x".repeat(400_000) };
  await put(db, "a");
  for (let n = 0; n < 700; n++) await put(large, `${n}`, { text });
  // Takes the rest of the address space, as data would, but without using the machine's memory.
  const { memory } = db.backend.instance.bindings;
  memory.grow(65_535 - memory.buffer.byteLength / 65_536);

  await expect(put(db, "b")).rejects.toThrow("near WebAssembly's limit");
  await expect(large.export()).rejects.toThrow("too little memory");
  await expect(large.diff(empty)).rejects.toThrow("too little memory");
  await expect(db.request("ListTables", { x: Array(3e6).fill(0) })).rejects.toThrow("near WebAssembly's limit");
  expect(await get(large, "0")).toMatchObject({ text });
  await large.request("DeleteItem", { TableName: "notes", Key: keyOf("0") });

  await large.close();
  await put(db, "c");
  expect(await ids(db)).toEqual(["a", "c"]);
});

test("a body far over the limit is refused without being copied into the engine", async () => {
  const db = await notesDatabase();
  const allocated = db.backend.instance.bindings.allocated_bytes;
  const before = allocated();
  await expect(get(db, "x".repeat(100e6))).rejects.toMatchObject({ name: "RequestEntityTooLargeException" });
  expect(allocated() - before).toBeLessThan(20e6);
});

test("after a trap, calls say so and a new database works", async () => {
  const db = await notesDatabase();
  const [sibling, snapshot] = [await notesDatabase(), await db.snapshot()];
  const { instance } = db.backend;

  // No request can cause a panic, so ask for a buffer larger than the address space.
  expect(() => instance.guard(() => instance.bindings.reserve_input(2 ** 32 - 1))).toThrow(
    /crashed.*capacity overflow/s,
  );
  await expect(ids(db)).rejects.toThrow("the engine crashed");
  await expect(sibling.snapshot()).rejects.toThrow("the engine crashed");

  const fresh = await notesDatabase();
  await put(fresh, "a");
  await expect(fresh.restore(snapshot)).rejects.toThrow("snapshot");
  await snapshot.release();
  expect(await ids(fresh)).toEqual(["a"]);
});
