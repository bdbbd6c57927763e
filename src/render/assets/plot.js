// Gives a plot a readout, by pointer and by keyboard, and leads from it to its levels and back.
/* exported Plot, Trip */

/**
 * A column, a step or a point, as `Stop` in stop.rs writes it.
 * @typedef {object} Stop
 * @property {number} x
 * @property {number} y
 * @property {string} say
 * @property {boolean} [tick]
 * @property {boolean} [idle]
 * @property {[string, string]} [filter]
 * @property {number[][]} [levels]
 * @property {number} count
 */

/** A jump from a plot to its levels. It is a step in the browser's history, so Back undoes it. */
class Trip {
  /** What had the focus, and how far the page was scrolled. @type {[HTMLOrSVGElement, number] | null} */
  static origin = null;

  static isAway = () => history.state?.isAway === true;

  /** @param {HTMLOrSVGElement} from */
  static leave(from) {
    if (!Trip.isAway()) history.pushState({ isAway: true }, "");
    Trip.origin = [from, scrollY];
  }

  /** Call it when the history has moved. */
  static comeBack() {
    if (history.state || !Trip.origin) return;
    Trip.origin[0].focus({ preventScroll: true });
    scrollTo(0, Trip.origin[1]);
    Trip.origin = null;
  }
}

class Plot {
  /** A tick draws the pointer from so far, in the units of the plot. */
  static PULL = 3;

  /** The stop that the readout is about. */
  at = -1;

  /**
   * Brings every plot of the page to life.
   * @param {(stop: Stop, plot: Plot) => void} onPick
   */
  static all(onPick) {
    return Array.from(document.querySelectorAll("svg"))
      .filter((svg) => svg.dataset.stops)
      .map((svg) => new Plot(svg, onPick));
  }

  /**
   * @param {SVGSVGElement} svg
   * @param {(stop: Stop, plot: Plot) => void} onPick
   */
  constructor(svg, onPick) {
    this.svg = svg;
    /** From left to right. @type {Stop[]} */
    this.stops = JSON.parse(svg.dataset.stops ?? "[]");
    this.marker = svg.querySelector(".marker");
    this.readout = make("p", "readout quiet", "Point, tap or use ← →");
    this.readout.setAttribute("role", "status");
    this.button = make("button", "pick", "List these levels");
    this.button.disabled = true;
    this.button.hidden = this.stops.every((stop) => stop.count === 0);
    svg.after(make("div", "reading", this.readout, this.button));
    svg.tabIndex = 0;

    const pick = () => {
      if (this.stops[this.at].count === 0) return;
      Trip.leave(svg);
      onPick(this.stops[this.at], this);
    };
    let isTouch = false;
    this.button.addEventListener("click", pick);
    svg.addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"));
    svg.addEventListener("pointermove", (event) => this.show(this.nearest(event)));
    svg.addEventListener("click", (event) => {
      this.show(this.nearest(event));
      // A finger has had no readout yet.
      if (!isTouch) pick();
    });
    svg.addEventListener("focus", () => this.show(this.at < 0 ? this.stops.findIndex((stop) => stop.count > 0) : this.at));
    svg.addEventListener("keydown", (event) => {
      /** @type {Record<string, number>} */
      const steps = { ArrowLeft: -1, ArrowRight: 1, PageDown: -10, PageUp: 10, Home: -Infinity, End: Infinity };
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key === "Enter") pick();
      else if (event.key in steps) this.step(steps[event.key]);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
    // Letters keep their size in a large plot.
    const shrink = () => svg.style.setProperty("--shrink", String(Math.min(1, 460 / svg.getBoundingClientRect().width)));
    new ResizeObserver(shrink).observe(svg);
    this.wireLegend();
  }

  /** Lets each line's entry in the legend set it off from the others. */
  wireLegend() {
    const lines = [...this.svg.querySelectorAll(".line")];
    const entries = [...(this.svg.parentElement?.querySelectorAll("li") ?? [])];
    if (lines.length < 3) return;
    /** @type {(chosen: number) => () => void} */
    const only = (chosen) => () => lines.forEach((line, at) => line.classList.toggle("faint", chosen >= 0 && at !== chosen));
    entries.forEach((entry, at) => {
      entry.tabIndex = 0;
      for (const name of ["mouseenter", "focus"]) entry.addEventListener(name, only(at));
      for (const name of ["mouseleave", "blur"]) entry.addEventListener(name, only(-1));
    });
  }

  /** @param {MouseEvent} event */
  nearest({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM()?.inverse());
    const isScatter = this.svg.querySelector(".diagonal") !== null;
    const distances = this.stops.map((stop) => {
      const distance = Math.hypot(stop.x - x, isScatter ? stop.y - y : 0);
      return stop.tick && distance < Plot.PULL ? 0 : distance;
    });
    return distances.reduce((best, distance, at) => (distance < distances[best] ? at : best), 0);
  }

  /** @param {number} steps Over the stops that are not idle. */
  step(steps) {
    const ahead = [...this.stops.keys()].filter((at) => !this.stops[at].idle && (at - this.at) * steps > 0);
    if (steps < 0) ahead.reverse();
    this.show(ahead[Math.min(Math.abs(steps), ahead.length) - 1] ?? this.at);
  }

  /** @param {number} at */
  show(at) {
    this.at = Math.max(0, at);
    const { x, y, say, count } = this.stops[this.at];
    this.marker?.setAttribute("transform", `translate(${x} ${y})`);
    this.readout.className = "readout";
    this.button.disabled = count === 0;
    if (this.readout.textContent !== say) this.readout.textContent = say;
  }
}
