// Lists the rows behind a point or a step of the plots of a comparison or a ranking.

const MOST_LISTED = 500;
const picked = element("picked", HTMLElement);
/** The headings and then the rows, as `Listing` in listing.rs writes them. @type {string[]} */
const listing = JSON.parse(picked.dataset.listing ?? "[]");

Plot.all((stop, plot) => {
  // A step of a curve also stands for all that came before it.
  const stops = plot.svg.querySelector(".line") ? plot.stops.slice(0, plot.at + 1).reverse() : [stop];
  const levels = stops.flatMap((it) => it.levels ?? []).slice(0, MOST_LISTED);
  const [headings, ...rows] = [0, ...levels.flat()].map((line) => listing[line].split("\t"));
  const columns = [...headings.keys()].filter((column) => rows.some((row) => row[column]));
  /** @type {(tag: "th" | "td", row: string[]) => HTMLElement} */
  const line = (tag, row) =>
    make("tr", "", ...columns.map((at) => make(tag, at > 2 && at < row.length - 1 ? "number" : "", row[at])));
  const body = make("tbody", "", ...rows.map((row) => line("td", row)));
  const back = make("button", "", "Back to the plot");
  back.addEventListener("click", () => history.back());
  const more = levels.length < stop.count ? `Listed: ${formatCount(levels.length)} of ${formatCount(stop.count)}.` : "";
  picked.replaceChildren(
    make("div", "reading", make("h2", "", stop.say), back),
    make("p", "quiet", more),
    make("div", "scroll named", make("table", "", make("thead", "", line("th", headings)), body)),
  );
  picked.hidden = false;
  picked.focus({ preventScroll: true });
  picked.scrollIntoView({ block: "nearest" });
});

addEventListener("popstate", () => {
  picked.hidden = !Trip.isAway() || !picked.hasChildNodes();
  Trip.comeBack();
});
addEventListener("keydown", ({ key }) => key === "Escape" && Trip.isAway() && history.back());
