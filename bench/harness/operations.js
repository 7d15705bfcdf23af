/** Times operations by every route, and holds them against the floors and the peers. */
import { loadOrders } from "./fixture.js";
import { geometricMean, measure } from "./measure.js";
import { ratio, report } from "./report.js";
import { bestPeer, closeRoutes, openRoutes, PEERS, readyMadeSender } from "./routes.js";

/** Inputs are built beforehand, so that building them is not timed. Prime, so no cycle lines up with the keys. */
const INPUTS = 211;

export const inputsOf = ({ input }, context) => Array.from({ length: INPUTS }, (_, i) => input(i, context));

/** What `request` may cost, in µs: twice JSON's own cost, plus a little for each call and item. */
export const budget = (json, { written = 0, scanned = 0 }) => 2 * json + 10 + 10 * written + 0.5 * scanned;

/**
 * `cases` is `{ name: { operation, input(i, context), written?, scanned? } }`, with the items a call writes and scans.
 * `prepare(send)` readies each database, and what it returns is that database's `context`.
 * A peer that refuses a case gets a dash.
 */
export async function compareOperations(title, cases, prepare = loadOrders) {
  const routes = await openRoutes();
  const times = {};
  try {
    for (const [name, route] of Object.entries(routes)) {
      await orRefused(name, async () => {
        route.context = await prepare(route.send);
        route.ready = true;
      });
    }
    for (const [name, each] of Object.entries(cases)) times[name] = await measure(await contenders(routes, each));
  } finally {
    await closeRoutes(routes);
  }
  report(`${title}: µs a call`, times);
  reportRatios(title, cases, times);
}

async function orRefused(routeName, work) {
  try {
    await work();
  } catch (error) {
    if (!PEERS.includes(routeName)) throw error;
  }
}

async function contenders(routes, each) {
  const { db, context } = routes.request;
  const inputs = inputsOf(each, context);
  const answer = await db.backend.send(each.operation, JSON.stringify(inputs[0]), (_, body) =>
    Buffer.from(body).toString(),
  );
  const readyMade = readyMadeSender(db, answer);
  const all = {
    JSON: (i) => JSON.stringify(inputs[i % INPUTS]) && JSON.parse(answer),
    "ready-made": (i) => readyMade(each.operation, inputs[i % INPUTS]),
  };
  for (const [name, route] of Object.entries(routes).filter(([, route]) => route.ready)) {
    await orRefused(name, async () => {
      const own = inputsOf(each, route.context);
      await route.send(each.operation, own[0]);
      all[name] = (i) => route.send(each.operation, own[i % INPUTS]);
    });
  }
  return all;
}

function reportRatios(title, cases, times) {
  const rows = {};
  for (const [name, time] of Object.entries(times)) {
    const peer = bestPeer(time);
    rows[name] = {
      "best peer / clientConfig": peer / time.clientConfig,
      "best peer / intercept": peer / time.intercept,
      "best peer / HTTP": peer / time.HTTP,
      "clientConfig / ready-made": time.clientConfig / time["ready-made"],
      "request / budget": time.request / budget(time.JSON, cases[name]),
    };
  }
  const columns = Object.keys(Object.values(rows)[0]);
  const mean = (column) =>
    geometricMean(
      Object.values(rows)
        .map((row) => row[column])
        .filter(Number.isFinite),
    );
  rows["geometric mean"] = Object.fromEntries(columns.map((column) => [column, mean(column)]));
  for (const row of Object.values(rows)) for (const column of columns) row[column] = ratio(row[column]);
  report(`${title}: ratios`, rows);
}
