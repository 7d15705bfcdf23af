/** `request` in Chromium, beside JSON alone. */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { launchChromium, serveModules } from "../../tests/support/chromium.js";
import { serveFolder } from "../../tests/support/static-site.js";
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
  const site = await serveFolder(fileURLToPath(new URL("../../pkg/dist", import.meta.url)));
  const runs = [];
  for (let run = 0; run < scaled(9); run++) {
    const page = await browser.newPage();
    await page.goto(`${site.url}LICENSES.txt`);
    runs.push(await page.evaluate(startInPage));
    await page.close();
  }
  await site.close();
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
