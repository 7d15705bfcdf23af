/** The ways to reach a database, ours and the peers'. Each server is a process of its own, in memory, on loopback. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import * as tables from "@aws-sdk/client-dynamodb";
import * as streams from "@aws-sdk/client-dynamodb-streams";
import { createDatabase } from "dynaglass";
import { scaled } from "./measure.js";

export const PEERS = ["dynalite", "dynoxide"];

/** The least of the peers' times, among those of `{ name: time }`. */
export const bestPeer = (times) => Math.min(...PEERS.map((name) => times[name] ?? Number.POSITIVE_INFINITY));

const commands = { ...streams, ...tables };

const HOST = "127.0.0.1";
const BASE = { region: "us-east-1", credentials: { accessKeyId: "bench", secretAccessKey: "bench" } };

/** `(operation, input) => output` through real SDK clients. */
export function sdkSender(config, prepare = () => {}) {
  const clients = [new tables.DynamoDBClient(config), new streams.DynamoDBStreamsClient(config)];
  clients.forEach(prepare);
  return (operation, input) => {
    const name = `${operation}Command`;
    return clients[name in tables ? 0 : 1].send(new commands[name](input));
  };
}

/** The SDK set up as `clientConfig()` sets it up, but handed its answer: the floor for any emulator. */
export function readyMadeSender(db, answerText) {
  const body = new TextEncoder().encode(answerText);
  const handle = async () => ({ response: { statusCode: 200, headers: {}, body } });
  return sdkSender({ ...db.clientConfig(), requestHandler: { handle } });
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, HOST), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function startServer(command, args, warmUps) {
  const port = await freePort();
  const child = spawn(command, [...args, "--host", HOST, "--port", port], { stdio: "ignore" });
  process.once("exit", () => child.kill());
  for (let tries = 0; ; tries++) {
    const socket = connect(port, HOST);
    if (
      await once(socket, "connect").then(
        () => socket.destroy(),
        () => false,
      )
    )
      break;
    if (tries === 200) throw new Error(`${command} ${args.join(" ")} did not start`);
    await sleep(50);
  }
  const send = sdkSender({ ...BASE, endpoint: `http://${HOST}:${port}` });
  for (let i = 0; i < warmUps; i++) await send("DescribeLimits", {}).catch(() => {});
  return { send, close: () => child.kill() };
}

/** Ours and the peers', and the commands of `others`. `warmUps` calls are sent to each first. */
export async function openServers(warmUps, others = {}) {
  const cli = fileURLToPath(new URL("../../pkg/dist/node/cli.js", import.meta.url));
  const dynalite = createRequire(import.meta.url).resolve("dynalite/cli.js");
  const all = {
    HTTP: [process.execPath, cli, "serve"],
    dynalite: [process.execPath, dynalite, "--createTableMs", "0"],
    ...(spawnSync("dynoxide", ["--version"]).error ? {} : { dynoxide: ["dynoxide"] }),
    ...others,
  };
  const servers = {};
  for (const [name, [command, ...args]] of Object.entries(all))
    servers[name] = await startServer(command, args, warmUps);
  return servers;
}

/** Each route has an empty database of its own. `request` also exposes its `db`. */
export async function openRoutes() {
  const local = async (sender) => {
    const db = await createDatabase();
    return { db, send: sender(db), close: () => db.close() };
  };
  return {
    request: await local((db) => (operation, input) => db.request(operation, input)),
    clientConfig: await local((db) => sdkSender(db.clientConfig())),
    intercept: await local((db) => sdkSender({ endpoint: `http://${HOST}:1` }, (client) => db.intercept(client))),
    // Once Node has compiled a server's HTTP code. The suite `new-server` times the calls before that.
    ...(await openServers(scaled(5000))),
  };
}

export const closeRoutes = (routes) => Promise.all(Object.values(routes).map((route) => route.close()));
