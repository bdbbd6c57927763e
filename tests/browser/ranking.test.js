// Reads a ranking of several runs, by pointer, by keyboard and on a phone.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import { folder, sokobatch, visit } from "./pages.js";

const PAGE = "ranking.html";
const RUNS = ["quick", "steady", "<b>late", "fourth", "fifth", "sixth", "seventh"];

before(() => {
  RUNS.forEach((name, run) => {
    const row = (_, at) => {
      const result = at < 40 - 5 * run ? `solved,${10 + run},${(at + 1) * 100 * (run + 1)}` : "timeout,,60000";
      return `pack${at % 2}.xsb,${at + 1},${run === 6 && at === 39 ? "unsolvable,,1" : result}\n`;
    };
    writeFileSync(join(folder, `${name}.csv`), `file,level,status,moves,time_ms\n${Array.from({ length: 40 }, row).join("")}`);
  });
  sokobatch(`rank ${RUNS.toReversed().map((name) => `${name}.csv`).join(" ")} --out ${PAGE}`, 1);
});

test("the runs stand in order, with names as text and the contradiction named", () =>
  visit(PAGE, {}, async (page) => {
    assert.equal(await page.title(), "7 runs on 40 levels");
    const names = await page.locator("table").first().locator("td:first-child").allTextContents();
    assert.deepEqual(names, [...RUNS.map((name, at) => `${at + 1} · ${name}.csv`), "All together"]);
    assert.deepEqual(await page.locator(".best").allTextContents(), ["1 · quick.csv", "20", "20"]);
    assert.match(await page.textContent("main"), /quick\.csv solves what seventh\.csv calls unsolvable/);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "ranking.png"), fullPage: true });
  }));

test("one plot has a line of its own look for each run", () =>
  visit(PAGE, {}, async (page) => {
    const look = (line) => {
      const { stroke, strokeDasharray } = line.ownerDocument.defaultView.getComputedStyle(line);
      return `${stroke} ${strokeDasharray}`;
    };
    const looks = await Promise.all((await page.locator(".plot .line").all()).map((line) => line.evaluate(look)));
    const colours = new Set(looks.map((look) => look.split(")")[0]));
    assert.deepEqual([await page.locator("figure").count(), colours.size], [1, 8]);
    const [plot, panel] = await Promise.all([".plot", "figure"].map((it) => page.locator(it).boundingBox()));
    assert.ok(plot.width > 0.7 * panel.width);
    await page.hover(".legend li >> nth=2");
    assert.equal(await page.locator(".plot .line:not(.faint)").getAttribute("class"), "line hue2 dash2");
  }));

test("the plot reads out by keyboard, and a click leads to its levels", () =>
  visit(PAGE, {}, async (page) => {
    await page.locator(".plot").press("End");
    assert.match(await page.textContent(".readout"), /40 quick\.csv, 35 steady\.csv, .* 40 all together/);
    await page.locator(".plot").click();
    assert.match(await page.textContent("#picked"), /pack\d\.xsb · \d+/);
  }));

test("a phone scrolls the tables and not the page", () =>
  visit(PAGE, { viewport: { width: 360, height: 740 } }, async (page) => {
    assert.equal(await page.locator("html").evaluate((root) => root.scrollWidth - root.clientWidth), 0);
  }));

test("a history keeps its order, and plots its course", async () => {
  sokobatch("rank sixth.csv quick.csv steady.csv --history --out history.html", 0);
  await visit("history.html", {}, async (page) => {
    assert.equal(await page.textContent("td"), "1 · sixth.csv");
    await page.locator(".plot").first().press("ArrowRight");
    assert.equal(await page.textContent(".readout"), "Run 2, quick.csv: 40");
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "history.png"), fullPage: true });
  });
});
