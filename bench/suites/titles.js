/** Loads a catalogue of 100,000 small titles, then reads ten ranges of 1,000. */
import { createTable, fill, plainTable } from "../harness/fixture.js";
import { measure, scaled, timeOnce } from "../harness/measure.js";
import { ratio, report } from "../harness/report.js";
import { bestPeer, closeRoutes, openRoutes } from "../harness/routes.js";

const REGIONS = ["US", "GB", "FR", "DE", "JP", "IN", "BR", "ES", "IT", "CA"];

const table = { ...plainTable, TableName: "titles" };

const id = (n) => ({ S: `tt${String(n).padStart(7, "0")}` });
const title = (n) => ({
  pk: { S: REGIONS[n % REGIONS.length] },
  sk: id(n),
  title: { S: `The Long Voyage ${n}` },
  year: { N: String(1920 + (n % 100)) },
});

async function readRanges(send) {
  for (const region of REGIONS) {
    const { Count } = await send("Query", {
      TableName: table.TableName,
      KeyConditionExpression: "pk = :region AND sk BETWEEN :from AND :to",
      ExpressionAttributeValues: {
        ":region": { S: region },
        ":from": id(scaled(40_000)),
        ":to": id(scaled(50_000) - 1),
      },
    });
    if (Count !== scaled(1000)) throw new Error(`a range held ${Count} titles`);
  }
}

export default async function () {
  const routes = await openRoutes();
  const load = {};
  let read;
  try {
    for (const [name, { send }] of Object.entries(routes)) {
      await createTable(send, table);
      load[name] = await timeOnce(() => fill(send, table.TableName, scaled(100_000), title));
    }
    read = await measure(
      Object.fromEntries(Object.entries(routes).map(([name, { send }]) => [name, () => readRanges(send)])),
    );
  } finally {
    await closeRoutes(routes);
  }
  for (const name in read) read[name] /= 1000;
  const withRatios = (time) => {
    const peer = bestPeer(time);
    return {
      ...time,
      "best peer / clientConfig": ratio(peer / time.clientConfig),
      "best peer / intercept": ratio(peer / time.intercept),
    };
  };
  report("Titles: ms", { "load 100,000": withRatios(load), "ten ranges of 1,000": withRatios(read) });
}
