// Shows one level, and plays its solution.
/* exported Player */

/** @type {Record<string, string>} */
const JUDGE_LETTERS = { u: "F", d: "L", l: "B", r: "J" };

class Player {
  /** @type {Row | null} */
  row = null;
  /** @type {Position | null} */
  position = null;
  /** The pending animation frame while playing. @type {number | null} */
  frame = null;
  canvas = element("board", HTMLCanvasElement);
  scrub = element("scrub", HTMLInputElement);
  speed = element("speed", HTMLSelectElement);

  /** @param {(row: Row) => string} linkTo */
  constructor(linkTo) {
    /** @type {Record<string, () => void>} */
    const actions = {
      start: () => this.jump(0),
      back: () => this.step(-1),
      play: () => this.toggle(),
      on: () => this.step(1),
      end: () => this.jump(Infinity),
      "copy-lurd": () => this.copy(this.row?.solution ?? ""),
      "copy-judge": () => this.copy(this.judgeAnswer() ?? ""),
      "copy-board": () => this.copy(this.row ? String(new Position(this.row, "")) : ""),
      "copy-position": () => this.copy(String(this.position)),
      "copy-link": () => this.copy(this.row ? linkTo(this.row) : ""),
    };
    for (const [id, action] of Object.entries(actions)) {
      element(id, HTMLButtonElement).addEventListener("click", action);
    }
    this.scrub.addEventListener("input", () => this.jump(this.scrub.valueAsNumber));
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /** @param {Row} row */
  open(row) {
    this.pause();
    this.row = row;
    this.position = row.board && new Position(row, row.solution ?? "");
    const isLost = !row.board && row.status !== "invalid";
    const lost = isLost ? "The board was not found when this page was made." : "";
    Player.say("title", nameOf(row));
    Player.say("place", placeOf(row));
    Player.say("message", `${row.message} ${lost}`.trim());
    Player.say("findings", row.findings ?? "");
    Player.say("copied", "");
    element("facts", HTMLElement).replaceChildren(...statusLabel(row), Player.facts(row));
    element("stage", HTMLElement).hidden = !row.board;
    element("controls", HTMLElement).hidden = !row.solution;
    element("copy-lurd", HTMLButtonElement).disabled = !row.solution;
    element("copy-judge", HTMLButtonElement).disabled = this.judgeAnswer() === null;
    element("copy-board", HTMLButtonElement).disabled = !row.board;
    element("copy-position", HTMLButtonElement).disabled = !row.solution;
    this.scrub.max = String(row.solution?.length ?? 0);
    this.jump(0);
  }

  /**
   * @param {string} id
   * @param {string} text
   */
  static say(id, text) {
    const target = element(id, HTMLElement);
    if (target.textContent !== text) target.textContent = text;
  }

  /** @param {Row} row */
  static facts(row) {
    const measure = row.objective?.startsWith("pushes") ? "pushes" : "moves";
    const isOpen = row.status !== "optimal" && row.lower_bound;
    return [
      row.moves !== null && `${formatCount(row.moves)} ${row.moves === 1 ? "move" : "moves"}`,
      row.pushes !== null && `${formatCount(row.pushes)} ${row.pushes === 1 ? "push" : "pushes"}`,
      isOpen && `needs at least ${formatCount(row.lower_bound)} ${measure}`,
      row.nodes !== null && `${formatCount(row.nodes)} nodes`,
      formatTime(row.time_ms),
    ]
      .map((fact) => (fact ? ` · ${fact.replaceAll(" ", "\u00a0")}` : ""))
      .join("");
  }

  /** The content of the level's answer file, if it has one. */
  judgeAnswer() {
    if (this.row?.status === "unsolvable") return "NINCS\n";
    const solution = this.row?.solution?.toLowerCase();
    if (solution === undefined) return null;
    return `${solution.length}\n${solution.replace(/./g, (letter) => JUDGE_LETTERS[letter])}\n`;
  }

  /** @param {number} moves */
  step(moves) {
    this.jump((this.position?.moves ?? 0) + moves);
  }

  /** @param {number} moves */
  jump(moves) {
    this.pause();
    this.position?.seek(Math.max(0, Math.min(moves, this.position.solution.length)));
    this.describe();
    this.draw();
  }

  /** @param {number} steps Along the list of speeds. */
  changeSpeed(steps) {
    const index = this.speed.selectedIndex + steps;
    if (index >= 0 && index < this.speed.length) this.speed.selectedIndex = index;
  }

  toggle() {
    if (this.frame === null) this.play();
    else this.step(0);
  }

  pause() {
    if (this.frame !== null) cancelAnimationFrame(this.frame);
    this.frame = null;
    Player.say("play", "Play");
  }

  play() {
    const position = this.position;
    if (!position?.solution) return;
    if (position.moves === position.solution.length) this.jump(0);
    const glides = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    let progress = position.moves;
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      // A tab in the background gets no frames, and should not skip ahead when it comes back.
      progress += (Math.min(now - before, 250) / 1000) * Number(this.speed.value);
      before = now;
      if (progress >= position.solution.length) return this.jump(Infinity);
      if (Math.floor(progress) > position.moves) {
        position.seek(Math.floor(progress));
        this.describe();
      }
      this.draw(glides ? progress % 1 : 0);
      this.frame = requestAnimationFrame(advance);
    };
    this.frame = requestAnimationFrame(advance);
    Player.say("play", "Pause");
  }

  draw(part = 0) {
    const { clientWidth, clientHeight } = this.canvas;
    if (this.position) drawBoard(this.canvas, this.position, [clientWidth, clientHeight], part);
  }

  /** Puts the position into words. "Solved" comes from the board, and not from the report. */
  describe() {
    if (!this.position) return;
    const { moves, pushes, solution, boxes, marked } = this.position;
    const home = this.position.boxesOnGoals();
    const goals = `${home} of ${boxes.size} on goals`;
    this.scrub.valueAsNumber = moves;
    this.canvas.setAttribute("aria-label", `The board, with ${goals}${marked.length ? ` and ${marked.length} marked` : ""}`);
    Player.say("solved", home === boxes.size && moves === solution.length ? "✓ Solved" : "");
    Player.say("progress", `Move ${moves} of ${solution.length} · ${pushes} pushed · ${goals}`);
    Player.say("played", solution.slice(0, Math.max(0, moves - 1)));
    Player.say("current", solution.charAt(moves - 1));
    Player.say("coming", solution.slice(moves));
    const current = element("current", HTMLElement);
    element("steps", HTMLElement).scrollTop = current.offsetTop - current.offsetHeight;
  }

  /** @param {string} text */
  async copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      Player.say("copied", "Copied");
      setTimeout(() => Player.say("copied", ""), 1500);
    } catch {
      // A page served over plain HTTP has no clipboard.
      prompt("Copy this:", text);
    }
  }
}
