//! The rows of runs that the stops of a page's plots lead to. Each is written once.

use foldhash::HashMap;

use crate::{
    compare::{Metric, Side},
    format::text::for_terminal,
    units::{self, or_empty},
};

const HEADINGS: &str = "Level\tRun\tStatus\tMoves\tPushes\tAt least\tNodes\tTime\tFirst solution\tCPU time\tMemory\tMessage";
const LONGEST_MESSAGE: usize = 240;

/// Lines of cells with tabs between, which `picked.js` reads.
#[derive(Default)]
pub(in crate::render) struct Listing {
    /// By the address of a row.
    lines: HashMap<usize, usize>,
    texts: Vec<String>,
}

impl Listing {
    /// The line of a row of a run.
    pub(super) fn line(&mut self, run: &str, side: Side) -> usize {
        let next = self.lines.len() + 1;
        *self.lines.entry(std::ptr::from_ref(&*side).addr()).or_insert_with(|| {
            let [file, level, title] = crate::render::comparison::naming(side);
            let name = Vec::from_iter([file, level, title].into_iter().filter(|it| !it.is_empty()))
                .join(" · ");
            let counts =
                [side.moves(), side.pushes(), side.lower_bound(), side.cost(Metric::Nodes)];
            let times = [side.cost(Metric::Time), side.first_solution(), side.cost(Metric::Cpu)];
            let cells = [name, run.into(), side.status.to_string()]
                .into_iter()
                .chain(counts.map(|it| or_empty(it, units::count)))
                .chain(times.map(|it| or_empty(it, units::microseconds)))
                .chain([or_empty(side.cost(Metric::Memory), units::kibibytes)])
                .chain([console::truncate_str(side.message(), LONGEST_MESSAGE, "…").into_owned()]);
            self.texts
                .push(Vec::from_iter(cells.map(|it| for_terminal(&it).into_owned())).join("\t"));
            next
        })
    }

    /// The headings, and then each line.
    pub fn in_json(&self) -> String {
        let lines =
            Vec::from_iter([HEADINGS].into_iter().chain(self.texts.iter().map(String::as_str)));
        serde_json::to_string(&lines).unwrap_or_default()
    }
}
