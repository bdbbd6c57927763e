// Which levels a search finds, and in what order.
/* exported Search */

/** @typedef {Pick<Row, "file" | "pack" | "level" | "title">} Named */

class Search {
  /**
   * @param {Row[]} rows
   * @param {[string, number][]} files If the rows are a selection: each pack, and its last level.
   */
  constructor(rows, files) {
    this.texts = new Map(rows.map((row) => [row, `${row.file} ${row.title} ${row.message}`.toLowerCase()]));
    this.places = new Set(rows.map(placeOf));
    this.files = files;
  }

  /**
   * The runs of letters and the numbers in some text.
   * @param {string} text
   * @returns {string[]}
   */
  static parts(text) {
    return (text.toLowerCase().match(/\p{L}+|\d+/gu) ?? []).map((part) => part.replace(/^0+(?=\d)/, ""));
  }

  /**
   * The rows that match every word, the best first; or the level that is meant, if it is not listed.
   * @param {Row[]} rows
   * @param {string} query
   * @param {string} pack The one that the rows are of, or "".
   * @returns {{found: Row[], unlisted: string | null}}
   */
  find(rows, query, pack) {
    const words = query.toLowerCase().split(/\s+/).filter((word) => word && word !== "·");
    const number = words.at(-1)?.match(/^#?0*(\d+)$/)?.[1];
    if (number !== undefined) {
      // `Microban 55` is one level, though every row of `Microban_155.xsb` has those digits.
      const names = words.slice(0, -1).filter((word) => word !== "level");
      /** @type {<T extends Named>(levels: T[]) => {row: T, rank: number}[]} */
      const ranked = (levels) =>
        levels
          .flatMap((row) => {
            const rank = Search.rank(row, names, number, words.join(" "));
            return rank === null ? [] : [{ row, rank }];
          })
          .sort((a, b) => a.rank - b.rank);
      const numbered = ranked(rows.filter((row) => this.matches(row, names)));
      const [absent] = ranked(this.unlisted(names, Number(number)).filter(({ file }) => ["", file].includes(pack)));
      const unlisted = absent && absent.rank < (numbered[0]?.rank ?? Infinity) ? placeOf(absent.row) : null;
      if (numbered.length > 0 || unlisted) return { found: numbered.map(({ row }) => row), unlisted };
    }
    return { found: rows.filter((row) => this.matches(row, words)), unlisted: null };
  }

  /**
   * The levels of this number that are not listed, in the packs with these names.
   * @param {string[]} names
   * @param {number} level
   * @returns {Named[]}
   */
  unlisted(names, level) {
    return this.files
      .filter(([file, last]) => level >= 1 && level <= last && names.every((name) => file.toLowerCase().includes(name)))
      .map(([file]) => ({ file, pack: file, level, title: "" }))
      .filter((row) => !this.places.has(placeOf(row)));
  }

  /**
   * @param {Row} row
   * @param {string[]} words
   */
  matches(row, words) {
    const text = this.texts.get(row) ?? "";
    return words.every((word) => text.includes(word) || [String(row.level), statusWord(row.status), row.fingerprint].includes(word));
  }

  /**
   * How far a row is from being level `number` of the pack with these `names`, or null if it does
   * not have that number.
   * @param {Named} row
   * @param {string[]} names
   * @param {string} number
   * @param {string} query
   */
  static rank(row, names, number, query) {
    const file = Search.parts(row.file.replace(/^.*\/|\.[a-z]+$/gi, ""));
    const title = Search.parts(row.title);
    const isAlone = row.pack !== row.file;
    const isLevel = isAlone ? file.includes(number) : String(row.level) === number;
    if (!isLevel && !title.includes(number)) return null;
    if (names.length > 0 && row.title.toLowerCase() === query) return 0;
    const asked = names.flatMap(Search.parts);
    const partial = asked.filter((name) => !file.includes(name) && !title.includes(name)).length;
    const unasked = names.length > 0 ? file.filter((part) => !/^\d/.test(part) && !asked.includes(part)).length : 0;
    return 1 + (isLevel ? 0 : 1e4) + 100 * partial + unasked + (isAlone ? 0.5 : 0);
  }
}
