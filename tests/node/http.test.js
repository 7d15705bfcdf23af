import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync, inflateSync } from "node:zlib";
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import crc32 from "crc-32";
import { serve } from "dynaglass/server";
import { describe, expect, test } from "vitest";
import { closing, getInput, ids, notesDatabase, put, putInput } from "../support/notes.js";

const JSON_1_0 = "application/x-amz-json-1.0";
const post = (operation, body, headers) => ({
  method: "POST",
  headers: { "content-type": JSON_1_0, "x-amz-target": `DynamoDB_20120810.${operation}`, ...headers },
  body,
});

/** Unlike `fetch`, it sends any Host and leaves the answer's bytes as they came. */
function raw(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const answer = async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: await buffer(response) });
    request(url, { agent: false, ...options }, answer)
      .on("error", reject)
      .end(body);
  });
}

const doors = {
  fetch: async (db, { path = "/", ...init }) => {
    const response = await db.fetch(`http://127.0.0.1${path}`, init);
    const body = Buffer.from(await response.arrayBuffer());
    return { status: response.status, headers: Object.fromEntries(response.headers), body };
  },
  serve: async (db, init) => raw(closing(await serve(db)).url, init),
};

describe.each(Object.keys(doors))("the wire protocol, through %s", (door) => {
  const call = doors[door];
  const errorOf = ({ status, body }) => `${status} ${JSON.parse(body).__type.split("#")[1]}`;

  test("answers carry a request id and a checksum", async () => {
    const db = await notesDatabase();
    const answers = [await call(db, post("ListTables", "{}")), await call(db, post("GetItem", "{}"))];
    expect(JSON.parse(answers[0].body)).toEqual({ TableNames: ["notes"] });
    expect(errorOf(answers[1])).toBe("400 ValidationException");
    for (const { headers, body } of answers) {
      expect(headers).toMatchObject({ "content-type": JSON_1_0, "x-amz-crc32": String(crc32.buf(body) >>> 0) });
    }
    expect(new Set(answers.map(({ headers }) => headers["x-amzn-requestid"])).size).toBe(2);
  });

  test("a GET of the root is a health check", async () => {
    const db = await notesDatabase();
    expect(String((await call(db, {})).body)).toMatch(/^healthy: 127\.0\.0\.1/);
    expect((await call(db, { path: "/other" })).status).toBe(404);
  });

  test.each([
    "",
    "ListTables",
    "DynamoDB_20120810.",
    "DynamoDB_20120810.listTables",
    "DynamoDB_20111205.ListTables",
    "DynamoDB_20120810.ListStreams",
    "DynamoDBStreams_20120810.ListTables",
  ])("the target %j is unknown", async (target) => {
    const answer = await call(await notesDatabase(), post("", "{}", { "x-amz-target": target }));
    expect(errorOf(answer)).toBe("400 UnknownOperationException");
  });

  test("only POSTs of JSON 1.0 or plain JSON are requests", async () => {
    const db = await notesDatabase();
    const status = async (type, method = "POST") =>
      (await call(db, { ...post("ListTables", "{}", { "content-type": type }), method })).status;
    expect(await status("Application/JSON; charset=utf-8")).toBe(200);
    expect([
      await status("application/x-amz-json-1.1"),
      await status("text/plain"),
      await status(JSON_1_0, "PUT"),
    ]).toEqual([404, 404, 404]);
  });

  test.each([
    ["cut short", '{"TableName":'],
    ["not an object", "[]"],
    ["100,000 deep", `{"a":${"[".repeat(100_000)}`],
    ["not UTF-8", Buffer.from('{"TableName":"\xff\xfe"}', "latin1")],
  ])("a body that is %s is refused", async (_, body) => {
    expect(errorOf(await call(await notesDatabase(), post("DescribeTable", body)))).toMatch(
      /^400 (Serialization|Validation)Exception/,
    );
  });

  test("gzipped requests are read, within the size limit", async () => {
    const db = await notesDatabase();
    const send = (body, encoding = "gzip") => call(db, post("PutItem", body, { "content-encoding": encoding }));
    const padded = (id, spaces) => JSON.stringify(putInput(id)) + " ".repeat(spaces);
    expect((await send(gzipSync(padded("small", 1 << 20)))).status).toBe(200);
    expect((await send(gzipSync(padded("bomb", 17 << 20)))).status).toBe(413);
    expect((await send(padded("large", 17 << 20), "identity")).status).toBe(413);
    expect(errorOf(await send(gzipSync(padded("cut", 0)).subarray(0, -6)))).toBe("400 SerializationException");
    expect(errorOf(await send(padded("other", 0), "compress"))).toBe("400 SerializationException");
    expect(await ids(db)).toEqual(["small"]);
  });

  test("a lost response fails the connection, after the write", async () => {
    const db = await notesDatabase();
    await db.inject({ fault: "lostResponse" });
    await expect(call(db, post("PutItem", JSON.stringify(putInput("a"))))).rejects.toThrow(/hang up|Failed to fetch/);
    expect(await ids(db)).toEqual(["a"]);
  });
});

describe("the server", () => {
  test("answers headers over 16 KB with 400, and serves on", async () => {
    const { url } = closing(await serve(await notesDatabase()));
    const statusWith = async (bytes) => (await raw(url, post("ListTables", "{}", { pad: "x".repeat(bytes) }))).status;
    expect([await statusWith(17_000), await statusWith(8000)]).toEqual([400, 200]);
  });

  test.each([10, 20_000])("keeps apart answers of %i characters that are on their way together", async (length) => {
    const db = await notesDatabase();
    const { url } = closing(await serve(db));
    const items = ["é", "😀", "z"].map((id) => putInput(id, { text: { S: id.repeat(length) } }).Item);
    for (const Item of items) await db.request("PutItem", { TableName: "notes", Item });
    const get = ({ id }) => raw(url, post("GetItem", JSON.stringify(getInput(id.S))));
    expect((await Promise.all(items.map(get))).map(({ body }) => JSON.parse(body).Item)).toEqual(items);
  });

  test("serves the SDK, with its signatures", async () => {
    const { url } = closing(await serve(await notesDatabase()));
    const client = new DynamoDB({
      endpoint: url,
      region: "eu-west-1",
      credentials: { accessKeyId: "a", secretAccessKey: "b" },
    });
    await client.putItem(putInput("a"));
    expect((await client.getItem(getInput("a"))).Item).toEqual(putInput("a").Item);
  });

  test.each([
    ["gzip, deflate", "gzip"],
    ["gzip;q=0.5, deflate", "deflate"],
    ["*", "gzip"],
    ["gzip;q=0", undefined],
    ["br", undefined],
  ])("answers Accept-Encoding: %s with %s, and checksums what it sends", async (accept, encoding) => {
    const db = await notesDatabase();
    await put(db, "a", { text: { S: "x".repeat(5000) } });
    const { headers, body } = await doors.serve(
      db,
      post("GetItem", JSON.stringify(getInput("a")), { "accept-encoding": accept }),
    );
    expect(headers["content-encoding"]).toBe(encoding);
    expect(headers["x-amz-crc32"]).toBe(String(crc32.buf(body) >>> 0));
    const text = { gzip: gunzipSync, deflate: inflateSync }[encoding]?.(body) ?? body;
    expect(JSON.parse(text).Item.text.S).toHaveLength(5000);
  });

  test.each([
    { host: "evil.example" },
    { host: "localhost.evil.example:8000" },
    { host: "127.0.0.1.evil.example" },
    { host: "evil.example", origin: "http://evil.example" },
    { origin: "https://evil.example" },
    { origin: "http://localhost.evil.example" },
    { origin: "null" },
  ])("refuses %j on every route", async (headers) => {
    const db = await notesDatabase();
    const { url } = closing(await serve(db));
    for (const path of ["/", "/_dynaglass/call"]) {
      const answer = await raw(url + path, post("PutItem", JSON.stringify(putInput("a")), headers));
      expect([answer.status, answer.headers["access-control-allow-origin"]]).toEqual([403, undefined]);
    }
    expect(await ids(db)).toEqual([]);
  });

  test.each(["http://localhost:5173", "http://[::1]:3000", "https://app.localhost", "https://app.example"])(
    "lets the page at %s in",
    async (origin) => {
      const { url } = closing(await serve(await notesDatabase(), { cors: ["https://app.example/"] }));
      const asked = { origin, "access-control-request-headers": "x-amz-target" };
      expect((await raw(url, { method: "OPTIONS", headers: asked })).headers).toMatchObject({
        "access-control-allow-origin": origin,
        "access-control-allow-headers": "x-amz-target",
      });
      const answer = await raw(url, post("ListTables", "{}", { origin }));
      expect([answer.status, answer.headers["access-control-allow-origin"]]).toEqual([200, origin]);
    },
  );

  test("survives malformed control calls, and serves no file outside the playground", async () => {
    const db = await notesDatabase();
    const { url } = closing(await serve(db));
    const control = (body) => raw(`${url}/_dynaglass/call`, { method: "POST", body });
    expect((await control("{")).status).toBe(400);
    const calls = [
      null,
      { database: 9 },
      { kind: "call", name: "free" },
      { kind: "send", operation: "Scan", body: { length: 2 ** 32 - 9 } },
    ];
    for (const call of calls) {
      expect(JSON.parse((await control(JSON.stringify(call && { database: 0, ...call }))).body)).toHaveProperty(
        "error",
      );
    }
    for (const path of ["/../../package.json", "/%2e%2e/%2e%2e/package.json", "/assets"]) {
      expect((await raw(url, { path })).status).toBe(404);
    }
    expect(await ids(db)).toEqual([]);
  });
});
