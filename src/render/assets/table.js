// The table of levels. Only one page of it is ever in the document, so any length stays quick.
/* exported LevelTable */

const PAGE = 25;
const STATUSES = ["optimal", "solved", "unsolvable", "timeout", "node_limit", "memory_limit", "invalid", "error"];
const SHORTCUTS = ["walk", "order", "idea"];
const UNANSWERED = "without an answer";

/** @type {Record<string, (row: Row, index: number) => number | null>} */
const SORT_KEYS = {
  order: (_, index) => index,
  status: (row) => STATUSES.indexOf(row.status),
  boxes: (row) => row.boxes,
  moves: (row) => row.moves,
  pushes: (row) => row.pushes,
  nodes: (row) => row.nodes,
  first_solution_ms: (row) => (row.moves === null ? null : (row.first_solution_ms ?? row.time_ms)),
  time_ms: (row) => row.time_ms,
  difficulty: (row) => row.difficulty ?? null,
  solutions: (row) => row.solutions ?? null,
  useless: (row) => row.useless ?? null,
  shortcut: (row) => (row.shortcut ? SHORTCUTS.indexOf(row.shortcut) : null),
};

/**
 * How the figures that are no plain counts are shown.
 * @type {Record<string, (figure: number) => string>}
 */
const FORMATS = {
  first_solution_ms: formatTime,
  time_ms: formatTime,
  difficulty: (figure) => figure.toFixed(2),
  solutions: (figure) => (figure < 1e9 ? formatCount(figure) : figure.toExponential(1)),
  shortcut: (figure) => SHORTCUTS[figure],
};

/**
 * The filters that plots lead to. Each takes the numbers of its value in the address.
 * @type {Record<string, (numbers: number[]) => {label: string, has: (row: Row) => boolean}>}
 */
const PLOT_FILTERS = {
  moves: ([least, most = least]) => ({
    label: `${formatCount(least)}${most > least ? ` to ${formatCount(most)}` : ""} moves`,
    has: (row) => row.moves !== null && row.moves >= least && row.moves <= most,
  }),
  within: ([microseconds]) => ({
    label: `Solved within ${formatTime(microseconds / 1000)}`,
    has: (row) => Math.round((SORT_KEYS.first_solution_ms(row, 0) ?? Infinity) * 1000) <= microseconds,
  }),
};

class LevelTable {
  /** The rows that pass the filters, sorted. @type {Row[]} */
  shown = [];
  /** @type {Row | null} */
  current = null;
  page = 0;
  sortKey = "order";
  isDescending = false;
  /** The key and the value of one of the `PLOT_FILTERS`. @type {[string, string] | null} */
  picked = null;
  search = element("search", HTMLInputElement);
  status = element("status", HTMLSelectElement);
  pack = element("pack", HTMLSelectElement);
  chip = element("picked", HTMLButtonElement);
  notice = element("unlisted", HTMLElement);
  /** Whether the level that the search names is not on this page. */
  isUnlisted = false;
  body = element("rows", HTMLTableSectionElement);
  pager = [element("page-back", HTMLButtonElement), element("page-on", HTMLButtonElement)];
  headings = Array.from(element("list", HTMLElement).querySelectorAll("th"));

  /**
   * @param {Row[]} rows
   * @param {Map<string, number>} totals How many levels of the whole run each filter has.
   * @param {(row: Row) => void} onChoose
   * @param {() => void} onChange Called when the user has changed the view.
   */
  constructor(rows, totals, onChoose, onChange) {
    this.rows = rows;
    this.totals = totals;
    this.onChoose = onChoose;
    this.onChange = onChange;
    this.finder = new Search(rows, JSON.parse(document.getElementById("selection")?.dataset.files ?? "[]"));
    for (const status of [...STATUSES, UNANSWERED]) {
      if (rows.some((row) => LevelTable.hasStatus(row, status))) this.status.add(new Option(status, status));
    }
    for (const pack of new Set(rows.map((row) => row.pack))) this.pack.add(new Option(pack, pack));
    for (const filter of [this.search, this.status, this.pack]) {
      filter.addEventListener("input", () => this.change());
    }
    this.search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing || this.shown.length === 0 || this.isUnlisted) return;
      event.preventDefault();
      onChoose(this.shown[0]);
    });
    this.chip.addEventListener("click", () => {
      this.picked = null;
      this.change();
      this.search.focus();
    });
    for (const heading of this.headings) {
      heading.addEventListener("click", () => this.sortBy(heading.dataset.sort ?? "order"));
    }
    this.pager.forEach((button, side) => button.addEventListener("click", (event) => this.turn(side, event)));
    this.refresh();
  }

  /**
   * @param {Row} row
   * @param {string} status
   */
  static hasStatus(row, status) {
    if (status === UNANSWERED) return STATUSES.indexOf(row.status) > STATUSES.indexOf("unsolvable");
    return status === "" || status === row.status;
  }

  /**
   * The filters, the order and the page, as far as they are not the usual ones.
   * @param {Row | null} chosen The level in the address, whose page is the usual one.
   * @returns {[string, string][]}
   */
  view(chosen) {
    const isSorted = this.sortKey !== "order" || this.isDescending;
    /** @type {[string, string][]} */
    const fields = [
      ["search", this.search.value],
      ["status", this.status.value],
      ["pack", this.pack.value],
      this.picked ?? ["", ""],
      ["sort", isSorted ? `${this.isDescending ? "-" : ""}${this.sortKey}` : ""],
      ["page", this.page === (this.pageOf(chosen) ?? 0) ? "" : String(this.page + 1)],
    ];
    return fields.filter(([, value]) => value !== "");
  }

  /**
   * Undoes `view`. What makes no sense is left as usual.
   * @param {URLSearchParams} fields
   * @param {Row | null} chosen
   */
  restore(fields, chosen) {
    const [sort, pack] = [fields.get("sort") ?? "", fields.get("pack") ?? ""];
    const key = sort.replace(/^-/, "");
    [this.sortKey, this.isDescending] = Object.hasOwn(SORT_KEYS, key) ? [key, key !== sort] : ["order", false];
    this.search.value = fields.get("search") ?? "";
    this.status.value = fields.get("status") ?? "";
    this.status.selectedIndex = Math.max(this.status.selectedIndex, 0);
    // A selection may list none of a pack's levels.
    if (![...this.pack.options].some(({ value }) => value === pack)) this.pack.add(new Option(pack, pack));
    this.pack.value = pack;
    this.picked = [...fields].find(([key, value]) => Object.hasOwn(PLOT_FILTERS, key) && /^\d+(-\d+)?$/.test(value)) ?? null;
    this.current = chosen ?? this.current;
    this.refresh();
    const page = Number.parseInt(fields.get("page") ?? "") - 1;
    this.page = page >= 0 && page * PAGE < this.shown.length ? page : (this.pageOf(chosen) ?? 0);
    this.draw();
  }

  /**
   * Shows the levels of one filter, with the focus on the first.
   * @param {[string, string]} filter
   */
  showOnly(filter) {
    // The levels at a point of the curve are the slowest of those within its time.
    const sort = filter[0] === "within" ? [["sort", "-first_solution_ms"]] : this.view(null).filter(([key]) => key === "sort");
    this.restore(new URLSearchParams([filter, ...sort]), null);
    this.onChange();
    this.goToTop();
  }

  goToTop() {
    element("levels", HTMLElement).scrollIntoView();
    (this.body.querySelector("button") ?? this.pack).focus();
  }

  /** @param {string} key */
  sortBy(key) {
    // The first click on a figure shows the largest, which is what people look for.
    this.isDescending = key === this.sortKey ? !this.isDescending : key !== "order";
    this.sortKey = key;
    this.change();
  }

  change() {
    this.refresh();
    this.onChange();
  }

  /** Applies the filters and the order, and shows the first page. */
  refresh() {
    const picked = this.picked && PLOT_FILTERS[this.picked[0]](this.picked[1].split("-").map(Number));
    this.chip.hidden = !picked;
    this.chip.textContent = `${picked?.label} ✕`;
    const inPlace = this.rows.filter(
      (row) => ["", row.pack].includes(this.pack.value) && (!picked || (row.moves !== null && picked.has(row))),
    );
    const { found, unlisted } = this.finder.find(inPlace, this.search.value, this.pack.value);
    for (const option of this.status.options) {
      const count = found.filter((row) => LevelTable.hasStatus(row, option.value)).length;
      option.text = `${statusWord(option.value) || "Every status"} (${formatCount(count)})`;
    }
    const sign = this.isDescending ? -1 : 1;
    this.shown = found
      .filter((row) => LevelTable.hasStatus(row, this.status.value))
      .map((row, index) => ({ row, key: SORT_KEYS[this.sortKey](row, index) }))
      // Levels without the figure come last either way.
      .sort((a, b) => Number(a.key === null) - Number(b.key === null) || sign * ((a.key ?? 0) - (b.key ?? 0)))
      .map(({ row }) => row);
    this.tellOfUnlisted(unlisted);
    const featured = this.headings.slice(2, -1).find(({ dataset }) => dataset.sort === this.sortKey);
    element("list", HTMLElement).classList.toggle("featuring", featured !== undefined);
    for (const heading of this.headings) {
      heading.classList.toggle("featured", heading === featured);
      const direction = this.isDescending ? "descending" : "ascending";
      if (heading.dataset.sort === this.sortKey) heading.setAttribute("aria-sort", direction);
      else heading.removeAttribute("aria-sort");
    }
    this.page = 0;
    this.draw();
  }

  /**
   * Says what a page with a selection lacks of what was asked for.
   * @param {string | null} level The one that the search names, if it is not listed.
   */
  tellOfUnlisted(level) {
    const [filter, ...others] = this.view(null).filter(([key]) => !["sort", "page"].includes(key));
    const total = others.length === 0 ? (this.totals.get(String(filter)) ?? 0) : 0;
    const isSelection = document.getElementById("selection") !== null;
    let text = "";
    if (level) text = `${level} is not listed on this page.`;
    else if (isSelection && total > this.shown.length) text = `This page lists ${formatCount(this.shown.length)} of ${formatCount(total)} such levels.`;
    else if (isSelection && filter && total === 0) text = "Levels that this page does not list are not searched.";
    this.isUnlisted = level !== null;
    this.notice.hidden = text === "";
    this.notice.textContent = `${text} A higher --max-levels lists more.`;
  }

  /**
   * @param {number} side Of the pager: 0 is back, and 1 is on.
   * @param {MouseEvent} event
   */
  turn(side, event) {
    this.page += side === 0 ? -1 : 1;
    this.draw();
    this.onChange();
    if (event.detail > 0) return this.goToTop();
    // The keyboard stays on the pager, ready for the next page.
    const button = this.pager[this.pager[side].disabled ? 1 - side : side];
    button.focus();
    button.scrollIntoView({ block: "nearest" });
  }

  /**
   * The page that a row is on, unless the filters hide it.
   * @param {Row | null} row
   */
  pageOf(row) {
    const at = row ? this.shown.indexOf(row) : -1;
    return at < 0 ? null : Math.floor(at / PAGE);
  }

  /**
   * Marks a row and turns to its page.
   * @param {Row | null} row
   */
  select(row) {
    this.current = row;
    this.page = this.pageOf(row) ?? this.page;
    this.draw();
  }

  /** The button of the marked row, if that is on the page. */
  marked() {
    return this.body.querySelector(/** @type {"button"} */ ("[aria-current] button"));
  }

  /**
   * The row so many places from the current one, or the first if the filters hide that.
   * @param {number} places
   * @returns {Row | undefined}
   */
  neighbour(places) {
    const at = this.current ? this.shown.indexOf(this.current) : -1;
    return this.shown[at < 0 ? 0 : at + places];
  }

  draw() {
    const first = this.page * PAGE;
    const rows = this.shown.slice(first, first + PAGE);
    const focused = [...this.body.rows].findIndex((line) => line.contains(document.activeElement));
    this.body.replaceChildren(...rows.map((row) => this.line(row)));
    this.body.rows[focused]?.querySelector("button")?.focus({ preventScroll: true });
    const [from, to, all] = [first + 1, first + rows.length, this.shown.length].map(formatCount);
    element("count", HTMLElement).textContent = rows.length ? `${from}–${to} of ${all}` : "No level matches";
    this.pager[0].disabled = first === 0;
    this.pager[1].disabled = first + PAGE >= this.shown.length;
  }

  /** @param {Row} row */
  line(row) {
    const picture = make("canvas", "");
    if (row.board) drawBoard(picture, new Position(row, ""), [44, 40]);
    const name = make("button", "", picture, make("b", "", nameOf(row)), make("small", "", placeOf(row)));
    if (["invalid", "error"].includes(row.status)) name.append(make("span", "reason", row.message));
    const figures = this.headings.slice(2).map(({ className, dataset: { sort = "" } }) => {
      const figure = SORT_KEYS[sort](row, 0);
      return make("td", className, figure === null ? "" : (FORMATS[sort] ?? formatCount)(figure));
    });
    const line = make("tr", "", make("td", "", name), make("td", "", ...statusLabel(row)), ...figures);
    if (row === this.current) line.setAttribute("aria-current", "true");
    line.addEventListener("click", () => this.onChoose(row));
    return line;
  }
}
