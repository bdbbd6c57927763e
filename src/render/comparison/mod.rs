//! A comparison of two runs, in each output format.
//!
//! `rows` is the most levels in one list. The counts are always whole.

mod costs;
mod html;
mod json;
mod junit;

use std::io::{self, Write};

pub use html::write_html;
pub use json::write_json;
pub use junit::write_junit;

use super::document::{self, Block, Tone, and_more, level_columns, words};
use crate::{
    compare::{Change, Class, Comparison, Gate, Metric, Side},
    units::{self, or_empty},
};

/// As `rows`: leave nothing out.
pub const ALL: usize = usize::MAX;

/// The most characters of a note in a table. JSON and JUnit have it whole.
const LONGEST_NOTE: usize = 240;

/// Tables for a terminal, with colours if `styled`. The verdict comes last, where it is seen.
pub fn write_table(
    comparison: &Comparison,
    rows: usize,
    styled: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut blocks = opening(comparison);
    blocks.extend(details(comparison, rows));
    blocks.extend([title(comparison), Block::Text(tally(comparison))]);
    document::write_text(&blocks, styled, out)
}

/// Markdown for a pull request.
pub fn write_markdown(comparison: &Comparison, rows: usize, out: &mut dyn Write) -> io::Result<()> {
    let mut blocks = vec![title(comparison), Block::Text(tally(comparison))];
    blocks.extend(opening(comparison));
    blocks.extend(details(comparison, rows));
    document::write_markdown(&blocks, out)
}

/// One line: whether the comparison passed, and if not, why. It also names a gate that the data leave
/// open, and a clear slowdown.
pub fn verdict(comparison: &Comparison) -> String {
    let mut parts = counts(comparison, Class::is_regression);
    let exceeded = comparison.costs.iter().filter(|cost| cost.is_over_limit());
    parts.extend(exceeded.map(|cost| format!("{} over the limit", cost.name)));
    let mut text = match comparison.passed() {
        true => "Passed: no regressions".into(),
        false => format!("Failed: {}", parts.join(", ")),
    };
    for cost in comparison.costs.iter().filter(|cost| cost.gate() == Some(Gate::Inconclusive)) {
        text += &format!("; {} inconclusive", cost.name);
    }
    let time = &comparison.costs[Metric::Time as usize];
    if time.has_clearly_risen() && !time.is_over_limit() {
        let most =
            [time.total, time.mean].into_iter().flatten().map(|it| it.value).fold(1.0, f64::max);
        text += &format!("; slower, {}", units::ratio(most));
    }
    text
}

fn title(comparison: &Comparison) -> Block {
    Block::Title(if comparison.passed() { Tone::Good } else { Tone::Bad }, verdict(comparison))
}

/// What the verdict leaves out.
fn tally(comparison: &Comparison) -> String {
    let mut parts = vec![format!("{} unchanged", units::levels(comparison.unchanged()))];
    parts.extend(counts(comparison, |class| !class.is_regression()));
    if comparison.costs[Metric::Time as usize].has_clearly_risen() {
        parts[0] += " in result";
    }
    parts.join(", ") + "."
}

fn counts(comparison: &Comparison, wanted: impl Fn(Class) -> bool) -> Vec<String> {
    let classes = found(comparison).filter(|&class| wanted(class));
    classes.map(|class| units::counted(comparison.count(class), class.nouns())).collect()
}

/// The classes that have levels, worst first.
fn found(comparison: &Comparison) -> impl Iterator<Item = Class> {
    Class::ALL.iter().copied().filter(|&class| comparison.count(class) > 0)
}

fn opening(comparison: &Comparison) -> Vec<Block> {
    let runs = [("OLD", comparison.old), ("NEW", comparison.new)].map(|(name, run)| {
        let (levels, solved) = (units::levels(run.len()), units::count(run.solved()));
        let command = run
            .manifest
            .as_ref()
            .and_then(|it| it.settings.command())
            .filter(|_| comparison.in_turns);
        let command = or_empty(command, |it| format!(", of {it}"));
        Block::Text(format!("{name} is {}{command}: {levels}, {solved} solved.", run.name))
    });
    runs.into_iter().chain(comparison.warnings().iter().cloned().map(Block::Warning)).collect()
}

fn details(comparison: &Comparison, rows: usize) -> Vec<Block> {
    let classes = found(comparison).flat_map(|class| class_section(comparison, class, rows));
    classes.chain(costs::summary(comparison)).chain(costs::lists(comparison, rows)).collect()
}

fn class_section(comparison: &Comparison, class: Class, rows: usize) -> Vec<Block> {
    let tone = match class {
        _ if class.is_regression() => Tone::Bad,
        _ if class.is_gain() => Tone::Good,
        _ => Tone::Plain,
    };
    let count = comparison.count(class);
    let mut blocks = vec![Block::Heading(tone, units::counted(count, class.nouns()))];
    if rows > 0 {
        let columns = [level_columns(), ["OLD", "NEW", "Note"].map(words)].concat();
        let cells = |change: Change| {
            let [file, level, title] = naming(change.latest());
            let [old, new] = [change.old, change.new].map(|side| or_empty(side, result));
            [
                file,
                level,
                title,
                old,
                new,
                console::truncate_str(&note(&change), LONGEST_NOTE, "…").into_owned(),
            ]
        };
        blocks.push(Block::table(&columns, comparison.changes(class).take(rows).map(cells)));
        if count > rows {
            blocks.push(and_more(count - rows));
        }
    }
    blocks
}

/// The file, the number, and the title unless it only repeats the number.
pub(super) fn naming(side: Side) -> [String; 3] {
    let level = or_empty(side.level(), |level| level.to_string());
    let title = if side.title() == level { "" } else { side.title() };
    [side.file().into(), level, console::truncate_str(title, 32, "…").into_owned()]
}

/// `optimal 12/4`, with moves and pushes.
fn result(side: Side) -> String {
    match (side.moves(), side.pushes()) {
        (Some(moves), Some(pushes)) => format!("{} {moves}/{pushes}", side.status),
        (Some(moves), None) => format!("{} {moves}", side.status),
        (None, Some(pushes)) => format!("{} -/{pushes}", side.status),
        (None, None) => side.status.to_string(),
    }
}

fn note(change: &Change) -> String {
    let origin = change.old.filter(|_| change.moved);
    let origin = origin.map(|old| format!("was {}", units::place(old.place())));
    change.reason().into_iter().chain(origin).collect::<Vec<_>>().join("; ")
}
