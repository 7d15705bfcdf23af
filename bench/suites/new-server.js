/** The smallest call to a server that has just started, while Node is still compiling its HTTP code. */
import { fileURLToPath } from "node:url";
import { loadOrders } from "../harness/fixture.js";
import { itemCases } from "../harness/item-cases.js";
import { median, scaled } from "../harness/measure.js";
import { ratio, report } from "../harness/report.js";
import { bestPeer, closeRoutes, openServers } from "../harness/routes.js";

const BARE = "bare Node";
/** Where each span of calls ends, in rounds of 100. */
const SPANS = [10, 30, 60, 90];

export default async function () {
  const bare = [process.execPath, fileURLToPath(new URL("../harness/bare-server.js", import.meta.url))];
  const servers = await openServers(0, { [BARE]: bare });
  const { operation, input } = itemCases.get;
  const rows = {};
  try {
    for (const [name, { send }] of Object.entries(servers)) if (name !== BARE) await loadOrders(send);
    for (const [at, end] of SPANS.entries()) {
      const start = SPANS[at - 1] ?? 0;
      const times = Object.fromEntries(Object.keys(servers).map((name) => [name, []]));
      for (let round = start; round < end; round++) {
        for (const [name, { send }] of Object.entries(servers)) {
          const began = performance.now();
          for (let i = 0; i < scaled(100); i++) await send(operation, input(i));
          times[name].push(((performance.now() - began) * 1000) / scaled(100));
        }
      }
      const row = Object.fromEntries(Object.entries(times).map(([name, each]) => [name, median(each)]));
      const peer = bestPeer(row);
      const ratios = { "best peer / HTTP": ratio(peer / row.HTTP), "best peer / bare": ratio(peer / row[BARE]) };
      rows[`calls ${start * 100 + 1} to ${end * 100}`] = { ...row, ...ratios };
    }
  } finally {
    await closeRoutes(servers);
  }
  report("A get from a new server: µs a call", rows);
}
