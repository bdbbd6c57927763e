// The scripts of a page are joined into one module, which starts with this. The html.rs of the
// report and that of the comparison list them.
/* exported element, make, formatCount, formatTime, nameOf, placeOf, statusLabel, statusWord */

/**
 * One level, as `Row` in html.rs writes it.
 * @typedef {object} Row
 * @property {string} file
 * @property {string} pack
 * @property {number | null} level
 * @property {string} title
 * @property {string | null} fingerprint
 * @property {number | null} boxes
 * @property {string | null} objective
 * @property {string} status
 * @property {number | null} moves
 * @property {number | null} pushes
 * @property {number | null} lower_bound
 * @property {number | null} nodes
 * @property {number | null} time_ms
 * @property {number | null} first_solution_ms
 * @property {string} message
 * @property {string[] | null} board XSB rows, all of one length.
 * @property {number[]} [fixed] The cells of boxes that count as walls.
 * @property {string | null} solution LURD, which has been replayed on the board.
 * @property {number | null} [difficulty] Only an analysis has this, and those that follow.
 * @property {number | null} [solutions]
 * @property {number | null} [useless]
 * @property {string | null} [shortcut]
 * @property {string} [findings]
 */

/**
 * The element of the page with this id.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * A new element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function make(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {(count: number | null) => string} */
const formatCount = (count) => count?.toLocaleString("en") ?? "";

/**
 * @param {number | null} milliseconds
 * @returns {string}
 */
function formatTime(milliseconds) {
  if (milliseconds === null) return "";
  /** @type {(value: number) => number} */
  const brief = (value) => Number(value.toPrecision(3));
  if (milliseconds < 1) return `${brief(milliseconds * 1000)} µs`;
  return milliseconds < 1000 ? `${brief(milliseconds)} ms` : `${brief(milliseconds / 1000)} s`;
}

/**
 * A level's title or, if that says no more, its number.
 * @param {Row} row
 * @returns {string}
 */
function nameOf(row) {
  if (row.title.trim() && row.title !== String(row.level)) return row.title;
  const isAlone = row.level === null || row.pack !== row.file;
  return isAlone ? row.file.slice(row.file.lastIndexOf("/") + 1) : `Level ${row.level}`;
}

/** @type {(row: Pick<Row, "file" | "level">) => string} */
const placeOf = (row) => (row.level === null ? row.file : `${row.file} · ${row.level}`);

/**
 * On the page, "solved" is any level with a solution.
 * @type {(status: string) => string}
 */
const statusWord = (status) => (status === "solved" ? "unproven" : status);

/** @type {(row: Row) => (Node | string)[]} */
const statusLabel = (row) => [make("i", `swatch ${row.status}`), ` ${statusWord(row.status)}`];
