/**
 * A database on a port.
 *
 *   POST /                   DynamoDB's and DynamoDB Streams' protocol
 *   GET  /                   the playground for browsers, a health check for the rest
 *   POST /_dynaglass/call    `connect(url)`
 */

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { type Backend, BODY_BYTES_MAX } from "../backend/backend.js";
import { CONTROL_PATH, parseWithBytes, stringifyWithBytes } from "../backend/http.js";
import { Host, type Message } from "../backend/remote.js";
import { checked } from "../check-options.js";
import type { Database } from "../database.js";
import { answerHttp, failure, type HttpAnswer } from "../wire/http.js";
import { Access } from "./access.js";
import { type Outgoing, outgoing, send } from "./outgoing.js";
import { playgroundFile } from "./playground.js";

export interface ServeOptions {
  /** Defaults to 0, which picks a free one. */
  port?: number;
  /** Defaults to 127.0.0.1. On an address that is not loopback, whoever can reach it has the database. */
  host?: string;
  /** Origins besides local ones whose pages may call the server, or `"*"` for all. */
  cors?: readonly string[];
}

export interface Server {
  /** The endpoint to give to clients. */
  url: string;
  /** Stops listening. The database stays open. */
  close(): Promise<void>;
}

/** A control call can carry a whole file to load. */
const CONTROL_BYTES_MAX = 256 * 1024 * 1024;

/** No limit: the client closes an idle connection, so that none is closed under a request. */
const KEEP_ALIVE_MS = 0;

/** Answers DynamoDB's protocol over HTTP, as `dynaglass serve` does. */
export async function serve(db: Database, options: ServeOptions = {}): Promise<Server> {
  checked(options, "port", "host", "cors");
  const { port = 0, host: address = "127.0.0.1", cors = [] } = options;
  // Node would take an empty one to mean every interface.
  if (!address) throw new TypeError("dynaglass: the host to listen on is empty.");
  const access = new Access(address, cors);
  const host = new Host(db.backend);

  // Callbacks rather than promises: on a small request, their turns would cost more than the engine's work.
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const { method = "", url = "", headers } = request;
    const refusal = access.refusal(headers.host, headers.origin);
    if (refusal) return send(response, outgoing(failure(403, "AccessDeniedException", `dynaglass: ${refusal}`)));
    if (headers.origin) allowOrigin(request, response);
    if (method === "OPTIONS") return void response.end();

    const path = url === "/" ? url : (url.split("?", 1)[0] ?? "");
    const isControl = method === "POST" && path === CONTROL_PATH;
    const reply = (message?: Outgoing) => send(response, message);
    const fail = (error: Error) => reply(outgoing(failure(500, "InternalFailure", error.message)));
    readBody(request, isControl ? CONTROL_BYTES_MAX : BODY_BYTES_MAX, (body) => {
      const read = (answer?: HttpAnswer) => answer && outgoing(answer, headers["accept-encoding"]);
      try {
        const message = isControl ? control(host, body).then(read) : route(db.backend, request, path, body, read);
        if (message && "then" in message) message.then(reply, fail);
        else reply(message);
      } catch (error) {
        fail(error as Error);
      }
    });
  });
  // DynamoDB has one answer to HTTP that it cannot read, where Node would give headers over 16 KB a 431.
  server.on("clientError", (_, socket) => {
    socket.end("HTTP/1.1 400 Bad Request\r\nconnection: close\r\n\r\n", () => socket.destroy());
  });
  await once(server.listen(port, address), "listening");

  const name = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : address;
  return {
    url: `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`,
    async close() {
      await new Promise((resolve) => server.close(resolve).closeAllConnections());
      await host.close();
    },
  };
}

type Read = (answer?: HttpAnswer) => Outgoing | undefined;

function route(backend: Backend, { method = "", headers }: IncomingMessage, path: string, body: Body, read: Read) {
  if (method === "GET" || method === "HEAD") {
    const file = playgroundFile(path === "/" && headers.accept?.includes("text/html") ? "/index.html" : path);
    if (file) return read(file);
  }
  const header = (name: string) => headers[name] as string | undefined;
  return answerHttp(backend, { method, path, host: headers.host ?? "", header, body }, read);
}

async function control(host: Host, body: Body): Promise<HttpAnswer> {
  if (!body) return failure(413, "RequestEntityTooLargeException", `A call holds at most ${CONTROL_BYTES_MAX} bytes`);
  let message: Message;
  try {
    message = parseWithBytes(body.toString()) as Message;
  } catch {
    return failure(400, "SerializationException", "The call is not valid JSON");
  }
  return { status: 200, type: "application/json", body: Buffer.from(stringifyWithBytes(await host.answer(message))) };
}

/** `undefined` for one that is too long. */
type Body = Buffer<ArrayBuffer> | undefined;

/** The excess of a body that is too long is read and dropped, so the client gets its answer. */
function readBody(request: IncomingMessage, bytesMax: number, use: (body: Body) => void): void {
  const chunks: Buffer<ArrayBuffer>[] = [];
  let length = 0;
  request.on("data", (chunk: Buffer<ArrayBuffer>) => {
    length += chunk.length;
    if (length <= bytesMax) chunks.push(chunk);
  });
  request.on("end", () => {
    if (length > bytesMax) use(undefined);
    else use(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
  });
}

function allowOrigin({ method, headers }: IncomingMessage, response: ServerResponse): void {
  response.setHeader("access-control-allow-origin", headers.origin ?? "");
  response.setHeader("access-control-expose-headers", "x-amzn-RequestId,x-amzn-ErrorType,x-amzn-ErrorMessage,Date");
  response.setHeader("vary", "origin");
  if (method !== "OPTIONS") return;
  response.setHeader("access-control-allow-methods", "GET,POST");
  response.setHeader("access-control-allow-headers", headers["access-control-request-headers"] ?? "");
  response.setHeader("access-control-max-age", "172800");
}
