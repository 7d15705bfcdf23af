/** Node's own HTTP server, giving every request one ready-made item: the floor for any server written on it. */
import { createServer } from "node:http";
import { parseArgs } from "node:util";
import { order } from "./fixture.js";

const { host, port } = parseArgs({ options: { host: { type: "string" }, port: { type: "string" } } }).values;
const body = JSON.stringify({ Item: order(0) });
const headers = { "content-type": "application/x-amz-json-1.0", "content-length": body.length };

createServer((request, response) => {
  request.on("end", () => response.writeHead(200, headers).end(body)).resume();
}).listen(Number(port), host);
