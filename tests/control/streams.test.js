import { DynamoDBStreams } from "@aws-sdk/client-dynamodb-streams";
import { expect, test } from "vitest";
import { DAY, HOUR, key, MINUTE, open, provisioned, refused, streamed, TableArn, table, units } from "./support.js";

/** A table of one partition, and so one shard, read through the real client. */
async function openStream(view) {
  const things = await open({ ...provisioned(5), ...streamed(view) });
  const client = new DynamoDBStreams(things.db.clientConfig());
  const StreamArn = (await things.describe()).LatestStreamArn;
  const stream = async (input) => (await client.describeStream({ StreamArn, ...input })).StreamDescription;
  const [{ ShardId }] = (await stream()).Shards;
  const iterator = async (ShardIteratorType, input) =>
    (await client.getShardIterator({ StreamArn, ShardId, ShardIteratorType, ...input })).ShardIterator;
  const page = async (from, Limit) => client.getRecords({ ShardIterator: await from, Limit });
  const names = async (from) => (await page(from)).Records.map((record) => record.dynamodb.Keys.pk.S);
  return { ...things, client, StreamArn, ShardId, stream, iterator, page, names };
}

test.each([
  ["KEYS_ONLY", false, false],
  ["NEW_IMAGE", false, true],
  ["OLD_IMAGE", true, false],
  ["NEW_AND_OLD_IMAGES", true, true],
])("%s records hold that view of each change", async (view, hasOld, hasNew) => {
  const { db, put, remove, iterator, page } = await openStream(view);
  const [first, second] = [1, 2].map((n) => ({ ...key("a"), v: { B: Uint8Array.of(n) } }));
  await put("a", first);
  await put("a", second);
  await remove("a");
  const at = new Date(Math.floor((await db.now()) / 1000) * 1000);
  const record = (eventName, old, fresh) => {
    const [OldImage, NewImage] = [hasOld ? old : undefined, hasNew ? fresh : undefined];
    return {
      eventName,
      eventID: expect.stringMatching(/^[0-9a-f]{32}$/),
      eventVersion: "1.1",
      eventSource: "aws:dynamodb",
      awsRegion: "us-east-1",
      dynamodb: {
        ApproximateCreationDateTime: at,
        Keys: key("a"),
        OldImage,
        NewImage,
        SequenceNumber: expect.stringMatching(/^\d{21,40}$/),
        SizeBytes: 3 + (OldImage ? 5 : 0) + (NewImage ? 5 : 0),
        StreamViewType: view,
      },
    };
  };
  expect((await page(iterator("TRIM_HORIZON"))).Records).toEqual([
    record("INSERT", undefined, first),
    record("MODIFY", first, second),
    record("REMOVE", second, undefined),
  ]);
});

test("a write that changes nothing, or fails, leaves no record", async () => {
  const { db, send, put, remove, iterator, names } = await openStream();
  await put("a", { set: { SS: ["x", "y"] }, n: { N: "1" } });
  const latest = await iterator("LATEST");
  await put("a", { n: { N: "1.0" }, set: { SS: ["y", "x"] } });
  await send("UpdateItem", { Key: key("a"), UpdateExpression: "REMOVE absent" });
  await remove("absent");
  const TransactItems = [
    { Put: { TableName: "things", Item: key("b") } },
    { ConditionCheck: { TableName: "things", Key: key("a"), ConditionExpression: "attribute_not_exists(pk)" } },
  ];
  await refused(db.request("TransactWriteItems", { TransactItems }), "", "TransactionCanceledException");
  await put("c");
  expect(await names(latest)).toEqual(["c"]);
});

test("each type of iterator starts where it says, and can be used again", async () => {
  const { db, put, stream, iterator, page, names } = await openStream();
  for (const name of "abc") {
    await put(name);
    await db.advance(MINUTE);
  }
  const start = await iterator("TRIM_HORIZON");
  const { Records, NextShardIterator } = await page(start, 2);
  const { SequenceNumber, ApproximateCreationDateTime: Timestamp } = Records[1].dynamodb;
  const opening = { SequenceNumber: (await stream()).Shards[0].SequenceNumberRange.StartingSequenceNumber };
  expect((await page(start, 2)).Records).toEqual(Records);
  expect(await names(NextShardIterator)).toEqual(["c"]);
  expect(await names(iterator("AT_SEQUENCE_NUMBER", opening))).toEqual(["a", "b", "c"]);
  expect(await names(iterator("AT_SEQUENCE_NUMBER", { SequenceNumber }))).toEqual(["b", "c"]);
  expect(await names(iterator("AFTER_SEQUENCE_NUMBER", { SequenceNumber }))).toEqual(["c"]);
  expect(await names(iterator("AT_TIMESTAMP", { Timestamp }))).toEqual(["b", "c"]);
  expect(await names(iterator("AT_TIMESTAMP", { Timestamp: new Date(+Timestamp + 1) }))).toEqual(["c"]);
  expect(await names(iterator("LATEST"))).toEqual([]);
});

test("refuses what AWS refuses", async () => {
  const { db, client, StreamArn, stream, iterator, page } = await openStream();
  const SequenceNumber = "9".repeat(24);
  await refused(iterator("AT_SEQUENCE_NUMBER"), "SequenceNumber");
  await refused(iterator("LATEST", { SequenceNumber }), "SequenceNumber");
  await refused(iterator("AT_SEQUENCE_NUMBER", { SequenceNumber }), "Invalid SequenceNumber");
  await refused(iterator("AT_TIMESTAMP"), "Timestamp");
  await refused(iterator("AT_TIMESTAMP", { Timestamp: new Date((await db.now()) + 1000) }), "future");
  await refused(iterator("LATEST", { ShardId: "x".repeat(30) }), "Shard does not exist", "ResourceNotFoundException");
  await refused(stream({ StreamArn: TableArn }), "Invalid StreamArn");
  await refused(stream({ StreamArn: `${StreamArn}0` }), "not found", "ResourceNotFoundException");
  await refused(stream({ ShardFilter: { Type: "CHILD_SHARDS" } }), "ShardFilter");
  await refused(page(iterator("LATEST"), 1001), "at 'limit'");
  await refused(page((await iterator("LATEST")).replace("things", "others")), "Invalid ShardIterator");
  await refused(client.listStreams({ TableName: "absent" }), "absent", "ResourceNotFoundException");
});

test("a page ends at 1 MB", async () => {
  const { put, iterator, names } = await openStream();
  for (const name of "abcd") await put(name, { pad: { S: "x".repeat(300_000) } });
  expect(await names(iterator("TRIM_HORIZON"))).toEqual(["a", "b", "c"]);
});

test("iterators last 15 minutes and records 24 hours", async () => {
  const { db, put, iterator, page, names } = await openStream();
  await put("old");
  const early = await iterator("TRIM_HORIZON");
  const { SequenceNumber } = (await page(early)).Records[0].dynamodb;
  await db.advance(DAY - MINUTE);
  await refused(page(early), "", "ExpiredIteratorException");
  await put("new");
  const late = await iterator("TRIM_HORIZON");
  await db.advance(2 * MINUTE);
  await refused(page(late), "", "TrimmedDataAccessException");
  for (const wait of [0, 2 * HOUR]) {
    await db.advance(wait);
    await refused(iterator("AT_SEQUENCE_NUMBER", { SequenceNumber }), "", "TrimmedDataAccessException");
    expect(await names(iterator("AFTER_SEQUENCE_NUMBER", { SequenceNumber }))).toEqual(["new"]);
    expect(await names(iterator("TRIM_HORIZON"))).toEqual(["new"]);
  }
});

test("a split closes a shard and gives it children", async () => {
  const { put, update, ShardId, stream, iterator, page } = await openStream();
  await put("before");
  await update(units(5, 2000));
  await put("after");
  const [parent, ...children] = (await stream()).Shards;
  expect(children.map((child) => child.ParentShardId)).toEqual([ShardId, ShardId]);
  expect((await stream({ ShardFilter: { Type: "CHILD_SHARDS", ShardId } })).Shards).toEqual(children);
  const { LastEvaluatedShardId } = await stream({ Limit: 1 });
  expect((await stream({ ExclusiveStartShardId: LastEvaluatedShardId })).Shards).toEqual(children);

  const { Records, NextShardIterator } = await page(iterator("TRIM_HORIZON"));
  expect([Records.length, NextShardIterator]).toEqual([1, undefined]);
  const numbers = [
    parent.SequenceNumberRange.StartingSequenceNumber,
    Records[0].dynamodb.SequenceNumber,
    parent.SequenceNumberRange.EndingSequenceNumber,
    children[0].SequenceNumberRange.StartingSequenceNumber,
  ];
  expect([...new Set(numbers)].sort()).toEqual(numbers);
});

test.each([
  ["disabled", ({ update }) => update({ StreamSpecification: { StreamEnabled: false } }), "UpdateTable"],
  ["left by its table", ({ send }) => send("DeleteTable"), "CreateTable"],
])("a stream that is %s stays readable for a day, beside its successor", async (_, end, renewal) => {
  const things = await openStream();
  const { db, client, put, update, StreamArn, stream, iterator, names } = things;
  const listed = async (input) =>
    (await client.listStreams({ TableName: "things", ...input })).Streams.map((it) => it.StreamArn);
  await put("a");
  await refused(update(streamed("KEYS_ONLY")), "Table already has an enabled stream");
  await end(things);
  const successor = (await db.request(renewal, table(streamed()))).TableDescription.LatestStreamArn;
  await put("b");
  expect((await stream()).StreamStatus).toBe("DISABLED");
  expect(await names(iterator("TRIM_HORIZON"))).toEqual(["a"]);
  expect(await listed()).toEqual([StreamArn, successor]);
  expect((await client.listStreams({ Limit: 1 })).LastEvaluatedStreamArn).toBe(StreamArn);
  expect(await listed({ ExclusiveStartStreamArn: StreamArn })).toEqual([successor]);
  await db.advance(DAY + 1);
  expect(await listed()).toEqual([successor]);
  await refused(stream(), "", "ResourceNotFoundException");
});

test("a table that is made again and again has a new stream each time, and the last 1,000 closed ones stay", async () => {
  const { db, send, describe } = await open(streamed());
  const arns = [];
  for (let i = 0; i < 1001; i++) {
    arns.push((await describe()).LatestStreamArn);
    await send("DeleteTable");
    await db.request("CreateTable", table(streamed()));
  }
  expect(new Set(arns).size).toBe(1001);
  await refused(db.request("DescribeStream", { StreamArn: arns[0] }), "", "ResourceNotFoundException");
  expect((await db.request("DescribeStream", { StreamArn: arns[1] })).StreamDescription.StreamStatus).toBe("DISABLED");
  expect((await describe()).LatestStreamArn > arns[1000]).toBe(true);
});

test("a stream that was dropped for later ones does not give its ARN to a new one", async () => {
  const { db, send, describe } = await open(streamed());
  const { LatestStreamArn } = await describe();
  await send("DeleteTable");
  for (let i = 0; i < 1000; i++) {
    await db.request("CreateTable", table({ ...streamed(), TableName: `other${i}` }));
    await send("DeleteTable", { TableName: `other${i}` });
  }
  await db.request("CreateTable", table(streamed()));
  expect((await describe()).LatestStreamArn).not.toBe(LatestStreamArn);
});
