// The table of levels. Only one page of it is ever in the document, so any length stays quick.
/* exported LevelTable */

const PAGE = 25;
const STATUSES = ["optimal", "solved", "unsolvable", "timeout", "node_limit", "memory_limit", "invalid", "error"];
const UNANSWERED = "without an answer";

/** @type {Record<string, (row: Row, index: number) => number | null>} */
const SORT_KEYS = {
  order: (_, index) => index,
  status: (row) => STATUSES.indexOf(row.status),
  boxes: (row) => row.boxes,
  moves: (row) => row.moves,
  pushes: (row) => row.pushes,
  nodes: (row) => row.nodes,
  time_ms: (row) => row.time_ms,
};

class LevelTable {
  /** The rows that pass the filters, sorted. @type {Row[]} */
  shown = [];
  /** @type {Row | null} */
  current = null;
  page = 0;
  sortKey = "order";
  isDescending = false;
  search = element("search", HTMLInputElement);
  status = element("status", HTMLSelectElement);
  pack = element("pack", HTMLSelectElement);
  body = element("rows", HTMLTableSectionElement);
  headings = Array.from(element("list", HTMLElement).querySelectorAll("th"));

  /**
   * @param {Row[]} rows
   * @param {(row: Row) => void} onChoose
   */
  constructor(rows, onChoose) {
    this.rows = rows;
    this.onChoose = onChoose;
    this.texts = rows.map((row) => `${row.file} ${row.title} ${row.message}`.toLowerCase());
    for (const status of [...STATUSES, UNANSWERED]) {
      const count = rows.filter((row) => LevelTable.hasStatus(row, status)).length;
      if (count > 0) this.status.add(new Option(`${status} (${formatCount(count)})`, status));
    }
    for (const pack of new Set(rows.map((row) => row.pack))) this.pack.add(new Option(pack, pack));
    for (const filter of [this.search, this.status, this.pack]) {
      filter.addEventListener("input", () => this.refresh());
    }
    for (const heading of this.headings) {
      heading.addEventListener("click", () => this.sortBy(heading.dataset.sort ?? "order"));
    }
    element("page-back", HTMLElement).addEventListener("click", () => this.turn(-1));
    element("page-on", HTMLElement).addEventListener("click", () => this.turn(1));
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

  /** @param {string} key */
  sortBy(key) {
    // The first click on a figure shows the largest, which is what people look for.
    this.isDescending = key === this.sortKey ? !this.isDescending : key !== "order";
    this.sortKey = key;
    this.refresh();
  }

  /** @param {string} pack Or "" for every pack. */
  showOnly(pack) {
    this.search.value = this.status.value = "";
    // A selection may list none of a pack's levels.
    if (![...this.pack.options].some(({ value }) => value === pack)) this.pack.add(new Option(pack, pack));
    this.pack.value = pack;
    this.refresh();
  }

  /** Applies the filters and the order, and shows the first page. */
  refresh() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const [status, pack] = [this.status.value, this.pack.value];
    const sign = this.isDescending ? -1 : 1;
    this.shown = this.rows
      .map((row, index) => ({ row, text: this.texts[index], key: SORT_KEYS[this.sortKey](row, index) }))
      .filter(({ row }) => LevelTable.hasStatus(row, status) && (pack === "" || pack === row.pack))
      .filter(({ row, text }) =>
        words.every((word) => text.includes(word) || [String(row.level), row.status, row.fingerprint].includes(word)),
      )
      // Levels without the figure come last either way.
      .sort((a, b) => Number(a.key === null) - Number(b.key === null) || sign * ((a.key ?? 0) - (b.key ?? 0)))
      .map(({ row }) => row);
    for (const heading of this.headings) {
      const direction = this.isDescending ? "descending" : "ascending";
      if (heading.dataset.sort === this.sortKey) heading.setAttribute("aria-sort", direction);
      else heading.removeAttribute("aria-sort");
    }
    this.page = 0;
    this.draw();
  }

  /** @param {number} pages */
  turn(pages) {
    this.page += pages;
    this.draw();
    element("levels", HTMLElement).scrollIntoView();
  }

  /**
   * Marks a row and turns to its page, clearing the filters if they hide it.
   * @param {Row} row
   */
  select(row) {
    if (!this.shown.includes(row)) this.showOnly("");
    this.current = row;
    this.page = Math.floor(this.shown.indexOf(row) / PAGE);
    this.draw();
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
    this.body.replaceChildren(...rows.map((row) => this.line(row)));
    const [from, to, all] = [first + 1, first + rows.length, this.shown.length].map(formatCount);
    element("count", HTMLElement).textContent = rows.length ? `${from}–${to} of ${all}` : "No level matches";
    element("page-back", HTMLButtonElement).disabled = first === 0;
    element("page-on", HTMLButtonElement).disabled = first + PAGE >= this.shown.length;
  }

  /** @param {Row} row */
  line(row) {
    const picture = make("canvas", "");
    if (row.board) drawBoard(picture, new Position(row.board, ""), [44, 40]);
    const name = make("button", "", picture, make("b", "", nameOf(row)), make("small", "", placeOf(row)));
    const line = make(
      "tr",
      "",
      make("td", "", name),
      make("td", "", ...statusLabel(row)),
      make("td", "number extra", formatCount(row.boxes)),
      make("td", "number", formatCount(row.moves)),
      make("td", "number extra", formatCount(row.pushes)),
      make("td", "number extra", formatCount(row.nodes)),
      make("td", "number", formatTime(row.time_ms)),
    );
    if (row === this.current) line.setAttribute("aria-current", "true");
    line.addEventListener("click", () => this.onChoose(row));
    return line;
  }
}
