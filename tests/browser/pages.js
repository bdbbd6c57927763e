// Has the real binary write pages into a temporary folder, and opens them in Chromium or, if BROWSER says so, Firefox.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium, firefox } from "playwright-core";

export const WIDE = { width: 1360, height: 900 };
export const folder = mkdtempSync(join(tmpdir(), "sokobatch-"));
export const isFirefox = process.env.BROWSER === "firefox";
const browser = await (isFirefox
  ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
  : chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
    }));

export function sokobatch(words, status) {
  const done = spawnSync(process.env.SOKOBATCH, words.split(" "), { cwd: folder, encoding: "utf8" });
  assert.equal(done.status, status, done.stderr);
}

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs `check` on a page, which must log no error and ask for no other file. */
export async function visit(address, options, check) {
  const permissions = isFirefox ? [] : ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: WIDE, permissions, ...options });
  const page = await context.newPage();
  const [file, hash] = address.split("#");
  const url = pathToFileURL(join(folder, file)).href;
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  try {
    await page.goto(hash ? `${url}#${hash}` : url);
    await check(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

/** Firefox's driver has no taps, so there the page gets their events. */
export async function tap(page, selector) {
  const target = page.locator(selector).first();
  if (!isFirefox) return target.tap();
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await target.boundingBox();
  await target.dispatchEvent("pointerdown", { pointerType: "touch" });
  return target.dispatchEvent("click", { clientX: x + width / 2, clientY: y + height / 2 });
}

export const names = (page) => page.locator("#rows b").allTextContents();

export async function copied(page, what) {
  await page.click(`#copy-${what}`);
  return page.evaluate(() => navigator.clipboard.readText());
}
