/** In a file of its own, since it uses up the address space of its process's engine. */
import { expect, test } from "vitest";
import { notes, notesDatabase, put } from "../support/notes.js";

test("an index or a restore whose copies would not fit is refused, and one that shares the items is not", async () => {
  const db = await notesDatabase();
  const text = { S: "x".repeat(400_000) };
  for (let n = 0; n < 500; n++) await put(db, `${n}`, { text });
  const update = (Action) =>
    db.request("UpdateTable", { TableName: "notes", AttributeDefinitions, GlobalSecondaryIndexUpdates: [Action] });
  const { KeySchema, AttributeDefinitions } = notes;
  const create = (IndexName, Projection) => update({ Create: { IndexName, KeySchema, Projection } });
  const copying = { ProjectionType: "INCLUDE", NonKeyAttributes: ["text"] };
  await create("first", copying);
  const { BackupArn } = (await db.request("CreateBackup", { TableName: "notes", BackupName: "all" })).BackupDetails;
  // Leaves less than the 200 MB of another copy.
  const { memory } = db.backend.instance.bindings;
  memory.grow(65_535 - 2800 - memory.buffer.byteLength / 65_536);

  await expect(create("second", copying)).rejects.toThrow("too little");
  await expect(db.request("RestoreTableFromBackup", { BackupArn, TargetTableName: "copy" })).rejects.toThrow(
    "too little",
  );
  await create("third", { ProjectionType: "ALL" });
  const { Table } = await db.request("DescribeTable", { TableName: "notes" });
  expect(Table.GlobalSecondaryIndexes.map((index) => index.IndexName)).toEqual(["first", "third"]);
});
