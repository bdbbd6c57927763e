// Drives the pages that the real binary writes. Run it with .ci/browser.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { WIDE, copied, folder, names, sokobatch, tap, visit } from "./pages.js";

const SCRIPT = "<script>document.title='ran'</script>";
const HOSTILE = `</script><!--<img src=x onerror="document.title='ran'">{{data}}`;
const STATEMENT = "#######\n#@#.###\n#  *  #\n#  $  #\n#     #\n#######\n";
const PACK = `${STATEMENT}Title: ${SCRIPT}

#####\n#$ @#\n#  .#\n#####\nTitle: ${HOSTILE}

#####\n# $.#\n#####\nTitle: Nobody home

#####\n#@* #\n#####\nTitle: Already done
`;
const NARROW = { width: 360, height: 740 };

before(() => {
  const levels = fileURLToPath(import.meta.resolve("../../levels"));
  cpSync(levels, join(folder, "levels"), { recursive: true });
  writeFileSync(join(folder, "levels", "a b&c.sok"), PACK);
  sokobatch("solve levels --out run --node-limit 20000 --html", 1);
  sokobatch("solve levels --out other --node-limit 300", 1);
  sokobatch("compare run other --out comparison.html", 1);
  const corridors = Array.from({ length: 10_000 }, (_, index) => {
    const walk = index % 50;
    const wall = "#".repeat(walk + 5);
    return `${wall}\n#@${" ".repeat(walk)}$.#\n${wall}\nTitle: Corridor no${index + 1}\n`;
  });
  writeFileSync(join(folder, "many.xsb"), corridors.join("\n"));
  sokobatch("solve many.xsb --out many --no-answers --html", 0);
  sokobatch("report many --max-levels 100 --out selection.html", 0);
});

const statementLink = "run/report.html#file=a%20b%26c.sok&level=1";

test("filter, open a level, play to the end, and see it solved", () =>
  visit("run/report.html", {}, async (page) => {
    await page.selectOption("#status", "optimal");
    await page.fill("#search", "2-EASY");
    assert.match(await page.textContent("#rows small"), /^packs\/2-easy.xsb · 1$/);
    await page.locator("#rows tr").nth(2).click();
    assert.equal(await page.textContent("#place"), "packs/2-easy.xsb · 3");
    assert.equal(await page.textContent("#solved"), "");
    const start = await page.locator("#board").screenshot();
    await page.selectOption("#speed", "60");
    await page.click("#play");
    await page.getByText("✓ Solved").waitFor();
    assert.match(await page.textContent("#progress"), /^Move (\d+) of \1 .* (\d+) of \2 on goals$/);
    assert.doesNotMatch(await copied(page, "position"), /[$.+]/);
    assert.ok(!start.equals(await page.locator("#board").screenshot()));
  }));

test("a title stays text", () =>
  visit("run/report.html", {}, async (page) => {
    assert.deepEqual((await names(page)).slice(0, 2), [SCRIPT, HOSTILE]);
    await page.locator("#rows tr").nth(1).click();
    assert.equal(await page.textContent("#title"), HOSTILE);
    assert.equal(await page.title(), "levels: Sokoban report");
    assert.equal(await page.locator("script, img").count(), 2);
  }));

test("steps, the scrubber and the keys go either way", () =>
  visit(statementLink, {}, async (page) => {
    const move = async () => Number((await page.textContent("#progress")).split(" ")[1]);
    const keys = { ArrowRight: 1, End: 12, ArrowLeft: 11, Home: 0 };
    for (const [key, expected] of Object.entries(keys)) {
      await page.keyboard.press(key);
      assert.equal(await move(), expected, key);
    }
    assert.equal(await copied(page, "position"), STATEMENT);
    await page.fill("#scrub", "7");
    await page.click("#back");
    assert.equal(await move(), 6);
    await page.click("#start");
    await page.focus("#player");
    for (const key of ["-", "-", " "]) await page.keyboard.press(key);
    assert.deepEqual([await page.inputValue("#speed"), await page.textContent("#play")], ["2", "Pause"]);
    await page.keyboard.press(" ");
    assert.equal(await page.textContent("#play"), "Play");
    await page.keyboard.press("n");
    assert.equal(await page.textContent("#title"), HOSTILE);
  }));

test("copies match the run's own files", () =>
  visit(statementLink, {}, async (page) => {
    const read = (name) => readFileSync(join(folder, "run", name), "utf8");
    assert.equal(await copied(page, "judge"), read("answers/a b&c.sok/1.out"));
    assert.ok(read("report.csv").includes(`/1.out,${await copied(page, "lurd")},`));
    assert.ok((await copied(page, "link")).endsWith(statementLink));
    await page.click("#level-on");
    assert.equal(await copied(page, "judge"), "NINCS\n");
  }));

test("levels without moves say why", () =>
  visit("run/report.html", {}, async (page) => {
    await page.getByRole("button", { name: "Already done" }).click();
    assert.equal(await page.textContent("#solved"), "✓ Solved");
    await page.selectOption("#status", "invalid");
    assert.deepEqual(await names(page), ["Nobody home"]);
    await page.click("#rows tr");
    assert.match(await page.textContent("#message"), /no player/);
    assert.ok(await page.isHidden("#board"));
  }));

test("a pack's bar filters the table", () =>
  visit("run/report.html", {}, async (page) => {
    await page.click(".packs button >> text=a b&c.sok");
    assert.equal(await page.textContent("#count"), "1–4 of 4");
  }));

test("ten thousand levels sort, page, search and link", () =>
  visit("many/report.html#file=many.xsb&level=9990", {}, async (page) => {
    assert.equal(await page.textContent("#title"), "Corridor no9990");
    assert.equal(await page.textContent("#count"), "9,976–10,000 of 10,000");
    assert.ok((await page.locator("*").count()) < 1500, "the document holds one page of rows");
    await page.click("[data-sort=moves]");
    assert.deepEqual((await names(page)).slice(0, 2), ["Corridor no50", "Corridor no100"]);
    await page.click("[data-sort=moves]");
    await page.click("#page-on");
    assert.equal((await names(page))[0], "Corridor no1251");
    await page.fill("#search", "no4321");
    assert.deepEqual(await names(page), ["Corridor no4321"]);
  }));

test("a selection says so, also to a link that it cannot follow", () =>
  visit("selection.html#file=many.xsb&level=10001", {}, async (page) => {
    assert.match(await page.textContent("#selection"), /^The summary covers all 10,000 levels/);
    assert.equal(await page.innerText("#bad-link"), "This page does not list many.xsb level 10001.");
  }));

test("a selection says what it lacks of a search and of a column", () =>
  visit("selection.html", {}, async (page) => {
    const before = await page.textContent("#place");
    await page.fill("#search", "many 2222");
    await page.keyboard.press("Enter");
    assert.match(await page.innerText("#unlisted"), /^many.xsb · 2222 is not listed/);
    assert.equal(await page.textContent("#place"), before);
    await page.locator(".plot").first().press("Enter");
    assert.match(await page.innerText("#unlisted"), /^This page lists \d+ of 200 such levels/);
  }));

test("on a phone the player opens over the table, and going back closes it", () =>
  visit("run/report.html", { viewport: NARROW, hasTouch: true }, async (page) => {
    for (const close of [() => tap(page, "#close"), () => page.goBack()]) {
      await page.locator("#player").waitFor({ state: "hidden" });
      await tap(page, "#rows tr");
      await tap(page, "#end");
      assert.ok(await page.getByText("✓ Solved").isVisible());
      await close();
      await page.waitForURL((url) => url.hash === "");
    }
    await page.locator("#player").waitFor({ state: "hidden" });
  }));

for (const address of ["run/report.html", "run/report.html#file=packs/4-hard.xsb&level=2", "comparison.html"]) {
  for (const [width, viewport] of Object.entries({ wide: WIDE, narrow: NARROW })) {
    for (const colorScheme of ["light", "dark"]) {
      test(`${address} fits a ${width} ${colorScheme} window`, () =>
        visit(address, { viewport, colorScheme }, async (page) => {
          if (process.env.SCREENSHOTS) {
            const name = `${address.match(/report|level|comparison/g).at(-1)}-${width}-${colorScheme}.png`;
            await page.screenshot({ path: join(process.env.SCREENSHOTS, name), fullPage: !address.includes("#") });
          }
          assert.equal(await page.locator("figure").count(), 3);
          assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
        }));
    }
  }
}

test("the page of an analysis sorts by its columns, and shows the findings", async () => {
  sokobatch("analyze levels/packs/2-easy.xsb --out analysis.html", 0);
  await visit("analysis.html", {}, async (page) => {
    await page.click("th[data-sort=difficulty] button");
    const figures = (await page.locator("#rows td:nth-child(4)").allTextContents()).map(Number);
    assert.deepEqual(figures, figures.toSorted((a, b) => b - a));
    assert.ok(figures[0] > figures.at(-1));
    await page.click("#rows tr");
    assert.ok((await page.textContent("#findings")).startsWith(`Difficulty: ${figures[0].toFixed(2)}`));
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "analysis.png") });
  });
});
