// Ties the table, the player, the address and the keyboard together.

/** @type {Row[]} */
const allRows = JSON.parse(element("data", HTMLScriptElement).text);
const panel = element("player", HTMLElement);
/** Where the player covers the page. report.css has the same width. */
const narrow = matchMedia("(max-width: 899px)");
const player = new Player(linkTo);
const table = new LevelTable(allRows, (row) => {
  // The player is a page of its own on a phone, so the back button should close it.
  if (narrow.matches) history.pushState({ fromTable: true }, "");
  choose(row);
});

/**
 * The address of this page with a level open.
 * @param {Row} row
 * @returns {string}
 */
function linkTo(row) {
  const file = encodeURIComponent(row.file).replaceAll("%2F", "/");
  return `${location.href.split("#")[0]}#file=${file}${row.level === null ? "" : `&level=${row.level}`}`;
}

/** @param {Row | undefined} row */
function choose(row) {
  if (!row) return;
  history.replaceState(history.state, "", linkTo(row));
  table.select(row);
  player.open(row);
  cover(true);
  panel.focus({ preventScroll: true });
}

/**
 * Lets the player cover a narrow page, or takes it away.
 * @param {boolean} isOpen
 */
function cover(isOpen) {
  document.body.classList.toggle("playing", isOpen);
  element("list", HTMLElement).inert = isOpen && narrow.matches;
  if (!isOpen) player.step(0);
}

function backToTable() {
  if (narrow.matches && history.state?.fromTable) history.back();
  else if (narrow.matches) history.replaceState(null, "", location.href.split("#")[0]);
  cover(false);
  table.body.querySelector(/** @type {"button"} */ ("[aria-current] button"))?.focus();
}

/** Opens the level that the address names. */
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const [file, level] = [link.get("file"), link.get("level")];
  const row = allRows.find((row) => row.file === file && (level === null || String(row.level) === level));
  const notice = element("bad-link", HTMLElement);
  notice.textContent = `This page does not list ${file}${level === null ? "" : ` level ${level}`}.`;
  notice.hidden = file === null || row !== undefined;
  if (row) choose(row);
  else cover(false);
  if (file !== null) element("levels", HTMLElement).scrollIntoView();
}

/** @type {Record<string, () => void>} */
const PAGE_KEYS = {
  arrowleft: () => player.step(-1),
  arrowright: () => player.step(1),
  "+": () => player.changeSpeed(1),
  "=": () => player.changeSpeed(1),
  "-": () => player.changeSpeed(-1),
  n: () => choose(table.neighbour(1)),
  p: () => choose(table.neighbour(-1)),
  "/": () => table.search.focus(),
};
/**
 * These scroll the page, unless the focus is in the player.
 * @type {Record<string, () => void>}
 */
const PLAYER_KEYS = {
  " ": () => player.toggle(),
  home: () => player.jump(0),
  end: () => player.jump(Infinity),
  escape: backToTable,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event;
  if (!(target instanceof Element) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("#search, select") || (key === " " && target.matches("button"))) return;
  const name = key.toLowerCase();
  const action = PAGE_KEYS[name] ?? (panel.contains(target) ? PLAYER_KEYS[name] : undefined);
  if (!action) return;
  event.preventDefault();
  action();
}

document.addEventListener("keydown", onKey);
addEventListener("hashchange", followLink);
narrow.addEventListener("change", () => cover(false));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  table.draw();
  player.draw();
});
element("close", HTMLElement).addEventListener("click", backToTable);
element("level-back", HTMLElement).addEventListener("click", () => choose(table.neighbour(-1)));
element("level-on", HTMLElement).addEventListener("click", () => choose(table.neighbour(1)));
for (const button of document.querySelectorAll("button")) {
  const pack = button.dataset.pack;
  if (pack === undefined) continue;
  button.addEventListener("click", () => {
    table.showOnly(pack);
    element("levels", HTMLElement).scrollIntoView();
  });
}

if (allRows.length > 0) {
  element("explorer", HTMLElement).hidden = false;
  const first = allRows.slice(0, PAGE).find((row) => row.solution) ?? allRows[0];
  table.select(first);
  player.open(first);
  followLink();
}
