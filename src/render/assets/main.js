// Ties the plots, the table, the player, the address and the keyboard together.

/** More packs than this are folded away. */
const FEW_PACKS = 20;

/** @type {Row[]} */
const allRows = JSON.parse(element("data", HTMLScriptElement).text);
const panel = element("player", HTMLElement);
/** Where the player covers the page. report.css has the same sizes. */
const narrow = matchMedia("(max-width: 899px), (max-height: 499px)");
/** The level that the user has opened. @type {Row | null} */
let chosen = null;
const player = new Player(linkTo);
const plots = Plot.all(({ filter }) => filter && table.showOnly(filter));
const table = new LevelTable(
  allRows,
  totals(),
  (row) => {
    // The player is a page of its own on a phone, so the back button should close it.
    if (narrow.matches) history.pushState({ fromTable: true }, "");
    choose(row);
  },
  remember,
);

/**
 * How many levels of the whole run each filter has, by its key and value.
 * @returns {Map<string, number>}
 */
function totals() {
  const counts = new Map(plots.flatMap((plot) => plot.stops).map(({ filter, count }) => [String(filter), count]));
  for (const { dataset } of document.querySelectorAll(/** @type {"li"} */ ("[data-count]"))) {
    counts.set(dataset.pack ? `pack,${dataset.pack}` : `status,${dataset.status}`, Number(dataset.count));
  }
  return counts;
}

/**
 * The address of the present view, with this level open.
 * @param {Row | null} row
 * @returns {string}
 */
function linkTo(row) {
  const place = [
    ["file", row?.file ?? ""],
    ["level", String(row?.level ?? "")],
  ];
  const fields = [...place.filter(([, value]) => value !== ""), ...table.view(row)];
  const text = fields.map(([key, value]) => `${key}=${encodeURIComponent(value).replaceAll("%2F", "/")}`).join("&");
  return location.href.split("#")[0] + (text && `#${text}`);
}

function remember() {
  history.replaceState(history.state, "", linkTo(chosen));
}

/** @param {Row | undefined} row */
function choose(row) {
  if (!row) return;
  table.select(row);
  openLevel(row);
  remember();
}

/** @param {Row} row */
function openLevel(row) {
  chosen = row;
  player.open(row);
  cover(true);
  if (!controls().some((control) => control === document.activeElement)) panel.focus({ preventScroll: true });
  bringIntoView();
}

function bringIntoView() {
  if (narrow.matches) return;
  panel.scrollIntoView({ block: "nearest" });
  table.marked()?.scrollIntoView({ block: "nearest" });
}

/** What can have the focus in the player. */
function controls() {
  const all = panel.querySelectorAll(/** @type {"button"} */ ("button:enabled, input, select"));
  return [...all].filter((control) => control.offsetParent !== null);
}

const isPlaying = () => document.body.classList.contains("playing");
const isCovering = () => isPlaying() && narrow.matches;

/**
 * Lets the player cover a narrow page, or takes it away.
 * @param {boolean} isOpen
 */
function cover(isOpen) {
  document.body.classList.toggle("playing", isOpen);
  for (const part of document.querySelectorAll("main > :not(#explorer), #list, footer")) {
    part.toggleAttribute("inert", isCovering());
  }
  panel.setAttribute("role", isCovering() ? "dialog" : "region");
  if (!isOpen) player.step(0);
}

function backToTable() {
  if (isCovering() && history.state?.fromTable) return history.back();
  if (narrow.matches) chosen = null;
  leavePlayer();
}

function leavePlayer() {
  cover(false);
  table.select(table.current);
  remember();
  (table.marked() ?? table.search).focus();
}

/** Shows the view that the address names. */
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const [file, level] = [link.get("file"), link.get("level")];
  const row = allRows.find((row) => row.file === file && (level === null || String(row.level) === level));
  const notice = element("bad-link", HTMLElement);
  notice.textContent = `This page does not list ${file}${level === null ? "" : ` level ${level}`}.`;
  notice.hidden = file === null || row !== undefined;
  chosen = row ?? null;
  table.restore(link, chosen);
  if (location.hash) element("levels", HTMLElement).scrollIntoView();
  if (row) openLevel(row);
  else if (isCovering() && file === null) leavePlayer();
  else cover(false);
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
  escape: () => Trip.isAway() && history.back(),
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

/**
 * Keeps the focus in a player that covers the page.
 * @param {KeyboardEvent} event
 */
function onTab(event) {
  const ends = [controls()[0], controls().at(-1)];
  const [edge, other] = event.shiftKey ? ends : ends.reverse();
  if (event.target !== edge && !(event.shiftKey && event.target === panel)) return;
  event.preventDefault();
  other?.focus();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event;
  if (!(target instanceof Element) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Tab" && isCovering()) return onTab(event);
  if (target.matches("#search, select") || (key === " " && target.matches("button"))) return;
  const name = key.toLowerCase();
  const action = (panel.contains(target) ? PLAYER_KEYS[name] : undefined) ?? PAGE_KEYS[name];
  if (!action) return;
  event.preventDefault();
  action();
}

/** Makes the names of the packs filter the table, and folds a long list. */
function wirePacks() {
  const packs = element("packs", HTMLTableSectionElement);
  for (const button of packs.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      Trip.leave(button);
      table.showOnly(["pack", button.dataset.pack ?? ""]);
    });
  }
  const more = element("more-packs", HTMLButtonElement);
  /** @type {(isFolded: boolean) => void} */
  const fold = (isFolded) => {
    [...packs.rows].slice(FEW_PACKS).forEach((line) => line.classList.toggle("folded", isFolded));
    more.textContent = isFolded ? `Show ${formatCount(packs.rows.length - FEW_PACKS)} more` : "Show fewer";
    more.setAttribute("aria-expanded", String(!isFolded));
  };
  fold(true);
  more.hidden = packs.rows.length <= FEW_PACKS;
  more.addEventListener("click", () => {
    fold(more.getAttribute("aria-expanded") === "true");
    more.scrollIntoView({ block: "nearest" });
  });
}

document.addEventListener("keydown", onKey);
addEventListener("popstate", () => {
  followLink();
  Trip.comeBack();
});
narrow.addEventListener("change", () => {
  cover(isPlaying());
  if (isCovering() && !panel.contains(document.activeElement)) panel.focus({ preventScroll: true });
  if (isPlaying()) bringIntoView();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  table.draw();
  player.draw();
});
element("close", HTMLElement).addEventListener("click", backToTable);
element("level-back", HTMLElement).addEventListener("click", () => choose(table.neighbour(-1)));
element("level-on", HTMLElement).addEventListener("click", () => choose(table.neighbour(1)));
wirePacks();

if (allRows.length > 0) {
  element("explorer", HTMLElement).hidden = false;
  const first = allRows.slice(0, PAGE).find((row) => row.solution) ?? allRows[0];
  table.select(first);
  player.open(first);
  followLink();
}
