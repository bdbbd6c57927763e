//! Levels to text.

use super::{
    notes::{Note, Notes, plain},
    row::Shape,
    shield::write_notes,
    text::for_terminal,
};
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
    let mut text = String::new();
    write_board(level, title, &mut text);
    for (key, value) in notes {
        let value = for_terminal(value);
        if !value.trim().is_empty() {
            text.push_str(&format!("{}: {}\n", for_terminal(key), value.trim()));
        }
    }
    if let Some(solution) = solution.filter(|solution| solution.moves() > 0) {
        write_solution("Solution", &solution.to_lurd(), None, &mut text);
    }
    text.push('\n');
    text
}

/// The rows of a level, less the empty ones at its top and bottom.
pub(crate) fn rows_of(level: &Level) -> Vec<String> {
    let text = level.to_string();
    let rows = text.trim_start_matches("-\n").trim_end_matches("-\n");
    rows.lines().map(String::from).collect()
}

/// Appends a board and its title.
pub(crate) fn write_board(level: &Level, title: &str, out: &mut String) {
    for row in rows_of(level) {
        // A box or a goal outside the walls could pass for a note, unless a wall stands by it.
        let ending = if Shape::of(&row).0 == Shape::Text { "#\n" } else { "\n" };
        out.extend([&row, ending]);
    }
    write_key(Note::TITLE, title, out);
}

/// Appends LURD that has been replayed, after a blank line and a heading.
pub(crate) fn write_solution(heading: &str, lurd: &str, source: Option<&str>, out: &mut String) {
    const LINE: usize = 72;
    let pushes = lurd.bytes().filter(u8::is_ascii_uppercase).count();
    out.push_str(&format!("\n{heading} {}/{pushes}\n", lurd.len()));
    for start in (0..lurd.len()).step_by(LINE) {
        out.extend([&lurd[start..lurd.len().min(start + LINE)], "\n"]);
    }
    write_key(Note::SOLUTION_SOURCE, source.unwrap_or_default(), out);
}

/// Appends the notes of the solution that has just been written.
pub(crate) fn write_solution_notes(notes: &Notes, out: &mut String) {
    write_notes(&notes.0, false, out);
}

fn write_key(key: &str, value: &str, out: &mut String) {
    let value = plain(value);
    if !value.trim().is_empty() {
        out.extend([key, ": ", value.trim(), "\n"]);
    }
}
