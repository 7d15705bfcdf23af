/** DynamoDB's HTTP front door, for `Database.fetch` and for the server alike. */

import crc32 from "crc-32";
import { type Backend, BODY_BYTES_MAX, STATUS_LOST } from "../backend/backend.js";
import { joinBytes } from "./bytes.js";
import { lostResponseError } from "./errors.js";
import { CONTENT_TYPE, nextRequestId, operationOf } from "./headers.js";
import { decoder, encoder } from "./text.js";

export interface HttpCall {
  method: string;
  path: string;
  host: string;
  header(name: string): string | null | undefined;
  /** `undefined` if it ran past `BODY_BYTES_MAX`. */
  body: Uint8Array<ArrayBuffer> | undefined;
}

export interface HttpAnswer {
  status: number;
  type: string;
  body: Uint8Array;
}

const answerWith = (status: number, type: string, text: string): HttpAnswer => ({
  status,
  type,
  body: encoder.encode(text),
});

export const failure = (status: number, name: string, message?: string): HttpAnswer =>
  answerWith(status, CONTENT_TYPE, JSON.stringify({ __type: `com.amazon.coral.service#${name}`, message }));

const notFound = () => answerWith(404, "text/xml", "<UnknownOperationException/>\n");
const unreadable = (message: string) => failure(400, "SerializationException", message);
const tooLarge = () => failure(413, "RequestEntityTooLargeException", `Request size exceeded ${BODY_BYTES_MAX} bytes`);

/**
 * Answers one HTTP request, at once when it can. Signatures are not checked. As a `Reader` does, `read` only makes the
 * result: a write may not be saved until that resolves. It is given nothing if the connection is to drop.
 */
export function answerHttp<T>(backend: Backend, call: HttpCall, read: (answer?: HttpAnswer) => T): T | Promise<T> {
  if (call.method === "GET" || call.method === "HEAD") {
    return read(call.path === "/" ? answerWith(200, "text/plain", `healthy: ${call.host} `) : notFound());
  }
  if (!call.body) return read(tooLarge());
  const type = mediaType(call.header("content-type"));
  if (call.method !== "POST" || (type !== CONTENT_TYPE && type !== "application/json")) return read(notFound());

  const operation = operationOf(call.header("x-amz-target"));
  const run = (request: Uint8Array) =>
    backend.send(operation, request, (status, body) => {
      if (status === STATUS_LOST) return read();
      return read({ status, type, body: operation === "DescribeEndpoints" ? atHost(body, call.host) : body });
    });
  const encoding = call.header("content-encoding")?.trim().toLowerCase();
  if (!encoding || encoding === "identity") return run(call.body);
  if (encoding !== "gzip") return read(unreadable(`Unsupported Content-Encoding: ${encoding}`));
  return readBounded(new Response(call.body).body?.pipeThrough(new DecompressionStream("gzip"))).then(
    (body) => (body ? run(body) : read(tooLarge())),
    () => read(unreadable("The request body is not valid gzip")),
  );
}

const mediaType = (header: string | null | undefined) =>
  header === CONTENT_TYPE ? header : header?.split(";")[0]?.trim().toLowerCase();

/** The engine cannot know at which address it was reached. */
const atHost = (endpoints: Uint8Array, host: string) =>
  encoder.encode(decoder.decode(endpoints).replace('"localhost"', () => JSON.stringify(host)));

/** The headers of every answer. The checksum is of the bytes as sent, so compress first. */
export function headersOf({ type, body }: HttpAnswer): Record<string, string> {
  return {
    "content-type": type,
    "content-length": String(body.length),
    "x-amzn-requestid": nextRequestId(),
    "x-amz-crc32": String(crc32.buf(body) >>> 0),
  };
}

/** All of a stream, or `undefined` as soon as it runs past `BODY_BYTES_MAX`. */
async function readBounded(stream: ReadableStream<Uint8Array> | null | undefined): Promise<HttpCall["body"]> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  const reader = stream?.getReader();
  for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
    length += next.value.length;
    if (length > BODY_BYTES_MAX) return void reader?.cancel().catch(() => {});
    chunks.push(next.value);
  }
  return joinBytes(chunks);
}

/** As `fetch` would resolve: so the answer is never compressed, and a dropped connection is a `TypeError`. */
export async function answerFetch(backend: Backend, request: Request): Promise<Response> {
  request.signal?.throwIfAborted();
  const { host, pathname } = new URL(request.url);
  // Firefox has no `Request.body`.
  const stream = request.body ?? new Response(await request.arrayBuffer()).body;
  const header = (name: string) => request.headers.get(name);
  const call = { method: request.method, path: pathname, host, header, body: await readBounded(stream) };
  const response = await answerHttp(backend, call, (answer) => {
    return answer && new Response(answer.body.slice(), { status: answer.status, headers: headersOf(answer) });
  });
  if (!response) throw new TypeError("Failed to fetch", { cause: lostResponseError() });
  return response;
}
