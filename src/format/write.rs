//! Levels to text.

use super::{row::Shape, text::for_terminal};
use crate::{Level, Solution};

/// The level as a judge input.
pub fn write_judge(level: &Level) -> String {
    let (height, width) = (level.height(), level.width());
    let mut text = format!("{height} {width}\n");
    for row in level.to_string().lines() {
        let row = if row == "-" { "" } else { row };
        text.push_str(&format!("{row:width$}\n"));
    }
    text
}

/// One level of a `.sok` pack, ending in a blank line, so that a pack is such texts in a row.
///
/// The title, unless empty, follows the board as `Title:`, where it cannot be taken for anything
/// else. Each of `notes` becomes a `Key: value` line.
pub fn write_sok(
    level: &Level,
    title: &str,
    notes: &[(&str, &str)],
    solution: Option<&Solution>,
) -> String {
    const LINE: usize = 72;
    let mut text = String::new();
    for row in level.to_string().lines() {
        // A box or a goal outside the walls could pass for a note, unless a wall stands by it.
        let ending = if Shape::of(row).0 == Shape::Text { "#\n" } else { "\n" };
        text.extend([row, ending]);
    }
    for (key, value) in [("Title", title)].iter().chain(notes) {
        let value = for_terminal(value);
        if !value.trim().is_empty() {
            text.push_str(&format!("{}: {}\n", for_terminal(key), value.trim()));
        }
    }
    if let Some(solution) = solution.filter(|solution| solution.moves() > 0) {
        text.push_str(&format!("\nSolution {}/{}\n", solution.moves(), solution.pushes()));
        for steps in solution.steps().chunks(LINE) {
            text.extend(steps.iter().map(|step| step.letter()).chain(['\n']));
        }
    }
    text.push('\n');
    text
}
