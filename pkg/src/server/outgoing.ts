/** An answer as it goes on the socket. */
import type { ServerResponse } from "node:http";
import { type HttpAnswer, headersOf } from "../wire/http.js";
import { compress } from "./compress.js";

export interface Outgoing {
  status: number;
  headers: Record<string, string>;
  /** Text holds a byte in each character. */
  body: string | Buffer;
}

/** Node writes text in one piece with the headers, and bytes in a second. Up to here, that is worth a further copy. */
const TEXT_BYTES_MAX = 8192;

/** Copies the body, which may be the engine's own memory. */
export function outgoing(answer: HttpAnswer, acceptEncoding?: string): Outgoing {
  const packed = compress(answer.body, acceptEncoding);
  const { status, type, body } = packed ? { ...answer, body: packed.body } : answer;
  const headers = headersOf({ status, type, body });
  if (packed) headers["content-encoding"] = packed.encoding;
  if (type.startsWith("text/html")) headers["cache-control"] = "no-store";
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  return { status, headers, body: bytes.length <= TEXT_BYTES_MAX ? bytes.toString("latin1") : Buffer.from(bytes) };
}

/** Without a message, it drops the connection. */
export function send(response: ServerResponse, message: Outgoing | undefined): void {
  if (message) response.writeHead(message.status, message.headers).end(message.body, "latin1");
  else response.destroy();
}
