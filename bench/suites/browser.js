/** `request` in Chromium, beside JSON alone. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { launchChromium, serveModules } from "../../tests/support/chromium.js";
import { itemCases } from "../harness/item-cases.js";
import { median, pace, race, scaled } from "../harness/measure.js";
import { budget, inputsOf } from "../harness/operations.js";
import { ratio, report } from "../harness/report.js";

export default async function () {
  const site = await serveModules({
    "bench.js": `${readFileSync(new URL("../harness/fixture.js", import.meta.url), "utf8")}\nexport ${race}`,
  });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    await page.evaluate(async () => {
      globalThis.db = await dynaglass.createDatabase();
      await (await import("/bench.js")).loadOrders((operation, input) => db.request(operation, input));
    });
    const rows = {};
    for (const [name, each] of Object.entries(itemCases)) {
      const times = await page.evaluate(timeInPage, [each.operation, JSON.stringify(inputsOf(each)), pace()]);
      rows[name] = { ...times, "request / budget": ratio(times.request / budget(times.JSON, each)) };
    }
    report(`Chromium ${browser.version()}: µs a call`, rows);
    report("Chromium: import to first answer, in a new page", { ms: await firstAnswer(browser) });
  } finally {
    await browser.close();
    await site.close();
  }
}

/** Each page has a context of its own, and so nothing cached. */
async function firstAnswer(browser) {
  // Vite's server would gzip the engine anew for each page.
  const server = createServer(({ url }, response) => {
    if (!url.startsWith("/browser/")) return response.end();
    const file = readFileSync(new URL(`../../pkg/dist${url}`, import.meta.url));
    response.writeHead(200, { "content-type": "text/javascript" }).end(file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const runs = [];
  for (let run = 0; run < scaled(9); run++) {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    runs.push(await page.evaluate(startInPage));
    await page.close();
  }
  server.close().closeAllConnections();
  return Object.fromEntries(Object.keys(runs[0]).map((name) => [name, median(runs.map((run) => run[name]))]));
}

async function startInPage() {
  const start = performance.now();
  const { createDatabase } = await import("/browser/index.js");
  const imported = performance.now();
  await (await createDatabase()).request("ListTables");
  const end = performance.now();
  return { "download from loopback and import": imported - start, "then to first answer": end - imported };
}

async function timeInPage([operation, inputsText, pace]) {
  const inputs = JSON.parse(inputsText);
  const answer = JSON.stringify(await db.request(operation, inputs[0]));
  const contenders = {
    JSON: (i) => JSON.stringify(inputs[i % inputs.length]) && JSON.parse(answer),
    request: (i) => db.request(operation, inputs[i % inputs.length]),
  };
  return (await import("/bench.js")).race(contenders, pace);
}
