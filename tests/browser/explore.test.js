// Finds its way round a run of many packs, by pointer, by keyboard and on a phone.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import { copied, folder, isFirefox, names, sokobatch, tap, visit } from "./pages.js";

const PAGE = "run/report.html";
const PHONE = { viewport: { width: 412, height: 915 }, hasTouch: true };
const LONG = "Levels by the members of our club, volume";
const CROWDED = "########\n# $ $ .#\n#      #\n#@$ .. #\n#      #\n########\n";
const FROZEN = "##**###\n# **  #\n#@ $ .#\n#######\n";

const corridor = (moves) => `${"#".repeat(moves + 4)}\n#@${" ".repeat(moves - 1)}$.#\n${"#".repeat(moves + 4)}\n`;
const corridors = (count) => Array.from({ length: count }, (_, at) => corridor(at + 1)).join("\n");
const write = (name, text) => writeFileSync(join(folder, name), text);

before(() => {
  mkdirSync(join(folder, "levels"));
  write("levels/4-hard.xsb", corridors(30));
  write("levels/Tiny II_55.xsb", corridors(55));
  write("levels/Tiny_155.xsb", corridors(60));
  write("levels/odd.xsb", `${CROWDED}\n#####\n# $.#\n#####\n\n${FROZEN}`);
  for (let volume = 1; volume <= 20; volume++) write(`levels/${LONG} ${volume}.xsb`, corridors(2));
  sokobatch("solve levels --out run --no-answers --html", 1);

  const rows = (line) => Array.from({ length: 40 }, (_, at) => `a.xsb,${at + 1},${line(at)}\n`).join("");
  const header = "file,level,status,moves,nodes,time_ms,first_solution_ms\n";
  write("old.csv", header + rows((at) => `solved,${at ? 300_000 : 166_350},500,10000,${at < 10 ? 2 : 700}`));
  write("new.csv", header + rows((at) => (at < 20 ? "timeout,,90000,10000," : "solved,300000,500,10000,900")));
  sokobatch("report old.csv --out old.html", 1);
  sokobatch("compare old.csv new.csv --out comparison.html", 1);
});

const place = (page) => page.textContent("#place");
const focused = (page) => page.locator(":focus");

/** Whether an element lies wholly in the window, with nothing over its middle. */
const isInView = (locator) =>
  locator.evaluate((it) => {
    const { top, bottom, left, right } = it.getBoundingClientRect();
    const isInside = top >= -1 && left >= -1 && bottom <= innerHeight + 1 && right <= innerWidth + 1;
    return isInside && it.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  });

async function press(page, selector, ...keys) {
  await page.locator(selector).first().focus();
  for (const key of keys) await page.keyboard.press(key);
}

test("the board that is copied is the level, wherever the player is", () =>
  visit(`${PAGE}#file=4-hard.xsb&level=3`, {}, async (page) => {
    await page.click("#end");
    write("pair.sok", `${await copied(page, "board")}\nSolution\n${await copied(page, "lurd")}`);
    sokobatch("verify pair.sok", 0);
    assert.equal(await copied(page, "position"), "#######\n#   @*#\n#######\n");
  }));

test("the whole view comes back after a reload", () =>
  visit(PAGE, {}, async (page) => {
    const view = async () => [
      ...(await Promise.all(["#search", "#status", "#pack"].map((it) => page.inputValue(it)))),
      ...(await Promise.all(["#count", "#place"].map((it) => page.textContent(it)))),
      await names(page),
    ];
    await page.click("#rows tr >> nth=4");
    await page.fill("#search", "tiny_ xsb");
    await page.selectOption("#status", "optimal");
    await page.selectOption("#pack", "Tiny_155.xsb");
    await page.click("[data-sort=moves]");
    await page.click("#page-on");
    const before = await view();
    assert.deepEqual(before.slice(3, 5), ["26–50 of 60", "4-hard.xsb · 5"]);
    await page.reload();
    assert.deepEqual(await view(), before);
  }));

test("counts have labels, and follow the filter", () =>
  visit(PAGE, {}, async (page) => {
    const texts = (selector) => page.locator(selector).allTextContents();
    assert.deepEqual(await texts(".packs th.number"), ["Levels", "Solved", "Optimal", "Unsolvable"]);
    assert.deepEqual(await texts("#packs tr:has-text('odd.xsb') .number"), ["3", "1", "1", "1"]);
    await page.selectOption("#pack", "4-hard.xsb");
    assert.deepEqual((await texts("#status option")).slice(0, 3), ["Every status (30)", "optimal (30)", "unsolvable (0)"]);
  }));

test("no pack and no lost level is hidden unsaid, in print neither", async () => {
  const isClipped = (it) => it.scrollHeight > it.clientHeight + 1;
  await visit(PAGE, {}, async (page) => {
    const shown = page.locator("#packs tr:visible");
    assert.deepEqual([await shown.count(), await page.textContent("#more-packs")], [20, "Show 4 more"]);
    // Firefox's driver cannot switch to print.
    if (!isFirefox) {
      await page.emulateMedia({ media: "print" });
      assert.equal(await shown.count(), 24);
      await page.emulateMedia({ media: "screen" });
    }
    await page.click("#more-packs");
    assert.deepEqual([await shown.count(), await page.locator(".packs").evaluate(isClipped)], [24, false]);
  });
  await visit("comparison.html", {}, async (page) => {
    const lost = page.locator(".scroll").first();
    assert.deepEqual([await lost.locator("tbody tr").count(), await lost.evaluate(isClipped)], [20, false]);
  });
});

test("a name and a number find that level first, and Enter opens it", () =>
  visit(PAGE, {}, async (page) => {
    const searches = {
      "Tiny 55": "Tiny_155.xsb · 55",
      "tiny ii #55": "Tiny II_55.xsb · 55",
      "Hard 4": "4-hard.xsb · 4",
      "Level 12": "4-hard.xsb · 12",
      "155": "Tiny_155.xsb · 1",
    };
    for (const [query, first] of Object.entries(searches)) {
      await page.fill("#search", query);
      await page.keyboard.press("Enter");
      assert.equal(await place(page), first, query);
    }
  }));

test("solved over time counts first solutions, and has a readout", () =>
  visit("old.html", {}, async (page) => {
    const plot = "figure:has-text('Solved over time')";
    const readout = () => page.textContent(`${plot} .readout`);
    await press(page, `${plot} .plot`);
    const readouts = [await readout()];
    for (let times = 0; times < 4; times++) readouts.push(await page.keyboard.press("ArrowRight").then(readout));
    const within = ["2 ms: 10", "10 ms: 10", "100 ms: 10", "700 ms: 40", "1 s: 40"];
    assert.deepEqual(readouts, within.map((it) => `Within ${it} solved`));

    const [lines, labels] = [page.locator(`${plot} .grid[d*=V]`), page.locator(`${plot} text[dy="17"]`)];
    assert.deepEqual([await lines.count(), await labels.allTextContents()], [4, ["1 ms", "10 ms", "100 ms", "1 s"]]);
    const [tick, next] = await Promise.all([2, 3].map((at) => labels.nth(at).boundingBox()));
    const [from, to] = [tick.x + tick.width / 2, next.x + next.width / 2];
    for (const [x, say] of [[from + 1, "100 ms"], [from + (to - from) * Math.log10(3), "300 ms"]]) {
      await page.mouse.move(x, tick.y - 40);
      assert.equal(await readout(), `Within ${say}: 10 solved`);
    }
    await page.keyboard.press("Enter");
    assert.equal(await page.textContent("#count"), "1–10 of 10");
  }));

test("the levels of a point of the curve come first, with the time of their first solution", () =>
  visit("old.html", PHONE, async (page) => {
    await press(page, "figure:has-text('Solved over time') .plot", "End", "Enter");
    assert.deepEqual([(await names(page))[0], await page.innerText("th[aria-sort]")], ["Level 11", "First solution"]);
    assert.ok(await isInView(page.locator("#rows td:has-text('700 ms')").first()));
  }));

test("Back and Escape return from the levels to their plot", async () => {
  for (const [address, list] of [[PAGE, "#rows tr"], ["comparison.html", "#picked h2"]]) {
    await visit(address, { viewport: { width: 1000, height: 600 } }, async (page) => {
      const plot = page.locator(".plot").last();
      for (const goBack of [() => page.keyboard.press("Escape"), () => page.evaluate(() => history.back())]) {
        await plot.click();
        const before = await page.locator(list).first().evaluate(() => history.length);
        assert.ok(await isInView(page.locator(list).first()));
        await goBack();
        await page.locator(".plot:focus").waitFor();
        assert.ok((await isInView(plot)) && (await page.isHidden("#picked")), address);
        assert.equal(await page.evaluate(() => history.length), before);
      }
    });
  }
});

test("a word has one meaning, which the page gives", () =>
  visit("old.html", {}, async (page) => {
    assert.deepEqual(await page.locator("#status option").allTextContents(), ["Every status (40)", "unproven (40)"]);
    assert.match(await page.innerText(".packs"), /40 unproven: solved, not proven best[^]*is solved if it has a solution/);
  }));

test("on a phone a tap reads a plot, counts are whole, and the time sorts", () =>
  visit(PAGE, { ...PHONE, viewport: { width: 360, height: 740 } }, async (page) => {
    await tap(page, ".plot");
    assert.match(await page.textContent(".readout"), /moves: \d+ levels$/);
    assert.ok((await isInView(page.locator(".readout").first())) && (await page.isHidden("#picked")));
    await tap(page, ".pick");
    assert.ok(await isInView(page.locator("#picked")));
    const isWhole = (menu) => {
      const pen = document.createElement("canvas").getContext("2d");
      pen.font = menu.ownerDocument.defaultView.getComputedStyle(menu).font;
      return pen.measureText(menu.options[0].text).width + 30 < menu.clientWidth;
    };
    await tap(page, "#picked");
    assert.ok(await page.locator("#status").evaluate(isWhole));
    await tap(page, "[data-sort=time_ms]");
    assert.ok(await isInView(page.locator("[data-sort=time_ms][aria-sort]")));
  }));

test("on a phone a level's name stays beside its figures", () =>
  visit("comparison.html", PHONE, async (page) => {
    const row = page.locator(".scroll tbody tr").first();
    await row.locator("td").last().scrollIntoViewIfNeeded();
    assert.ok((await isInView(row.locator("td").first())) && (await isInView(row.locator("td").last())));
    assert.equal(await row.locator("td").first().textContent(), "a.xsb · 1");
  }));

test("a column and a point lead to their levels", async () => {
  await visit(PAGE, {}, async (page) => {
    const { x, y, width, height } = await page.locator(".column").last().boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    assert.deepEqual([await names(page), await page.textContent("#picked")], [["Level 60"], "60 to 61 moves ✕"]);
    await page.reload();
    assert.deepEqual(await names(page), ["Level 60"]);
    await page.click("#picked");
    assert.equal(await page.textContent("#count"), "1–25 of 188");
  });
  await visit("comparison.html", {}, async (page) => {
    await page.locator(".plot .old-only").first().click();
    assert.match(await page.textContent("#picked h2"), /^20 levels/);
    const cells = (row) => page.locator("#picked tr").nth(row).locator("td, th").allTextContents();
    assert.equal(await page.locator("#picked tbody tr").count(), 40);
    assert.deepEqual(await Promise.all([0, 23, 24].map(cells)), [
      ["Level", "Run", "Status", "Moves", "Nodes", "Time", "First solution"],
      ["a.xsb · 12", "OLD", "solved", "300,000", "500", "10 s", "700 ms"],
      ["a.xsb · 12", "NEW", "timeout", "", "90,000", "10 s", ""],
    ]);
  });
});

test("an invalid level has its reason in its row", () =>
  visit(`${PAGE}#status=invalid`, {}, async (page) => {
    assert.match(await page.innerText("#rows tr"), /line 8: there is no player/);
  }));

test("the boxes of a proof are marked, and a wall of boxes is drawn", () =>
  visit(`${PAGE}#file=odd.xsb&level=1`, {}, async (page) => {
    assert.match(await page.getAttribute("#board", "aria-label"), / and 2 marked$/);
    await press(page, "#player", "n", "n", "End");
    assert.deepEqual([await copied(page, "board"), await page.textContent("#solved")], [FROZEN, "✓ Solved"]);
  }));

test("a phone that is turned keeps the player and its controls", () =>
  visit(PAGE, PHONE, async (page) => {
    await tap(page, "#rows tr");
    for (const viewport of [{ width: 915, height: 412 }, PHONE.viewport]) {
      await page.setViewportSize(viewport);
      for (const id of ["board", "play", "scrub", "close", "level-on", "copy-link"]) {
        assert.ok(await isInView(page.locator(`#${id}`)), `${id} at ${viewport.width}`);
      }
    }
  }));

test("on a phone a total has one line, and names are whole", async () => {
  await visit("old.html", PHONE, async (page) => {
    const fits = (it) => it.scrollWidth <= it.clientWidth && it.clientHeight < 40;
    assert.ok(await page.getByText("11,866,350").evaluate(fits));
  });
  await visit(`${PAGE}#search=club`, PHONE, async (page) => {
    const areWhole = (all) => all.every((it) => it.scrollWidth <= it.clientWidth + 1);
    assert.ok(await page.locator("#packs td:first-child, #packs button, #rows small").evaluateAll(areWhole));
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
});

test("the focus and the chosen level stay in view", () =>
  visit(PAGE, {}, async (page) => {
    const marked = page.locator("#rows [aria-current]");
    await press(page, "#level-on", "Enter", "Enter");
    assert.deepEqual([await place(page), await focused(page).getAttribute("id")], ["4-hard.xsb · 3", "level-on"]);
    for (let times = 0; times < 30; times++) {
      await page.keyboard.press("n");
      assert.ok((await isInView(marked)) && (await isInView(focused(page))), await place(page));
    }
    await press(page, "#rows tr:last-child button", "Enter");
    assert.ok((await isInView(marked)) && (await isInView(focused(page))));
    await press(page, "#packs button", "Enter");
    assert.ok(await isInView(page.locator("#rows :focus")));
    await press(page, "#page-on", "Enter");
    assert.equal(await page.textContent("#count"), "26–30 of 30");
    assert.ok(await isInView(page.locator("#page-back:focus")));
  }));

test("the focus stays in a player that covers the page", () =>
  visit(PAGE, PHONE, async (page) => {
    await press(page, "#rows tr:nth-child(3) button", "Enter");
    for (const key of [...Array(20).fill("Shift+Tab"), ...Array(20).fill("Tab")]) {
      await page.keyboard.press(key);
      assert.equal(await page.locator("#player :focus").count(), 1);
    }
    await press(page, "#player", "n", "Escape");
    await page.locator("#rows [aria-current] :focus").waitFor();
    assert.match(await focused(page).innerText(), /Level 4/);
  }));
