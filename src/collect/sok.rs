//! A collection as a `.sok` pack, or as an `.xsb` pack, which is the same without solutions.

use std::io::{self, Write};

use super::puzzle::{Puzzle, place_in};
use crate::{
    format::{
        notes::Notes,
        write::{write_board, write_solution, write_solution_notes},
    },
    run::Status,
};

pub(super) fn write(
    header: &Notes,
    puzzles: &[Puzzle],
    has_solutions: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut text = String::new();
    header.write(&mut text);
    text.extend((!text.is_empty()).then_some('\n'));
    for (number, puzzle) in (1_u64..).zip(puzzles) {
        // Without a title, other programs would take a note of the level before for one.
        let (number, notes) = (number.to_string(), puzzle.notes(has_solutions));
        let title = Some(&*puzzle.title).filter(|it| !it.is_empty()).or(place_in(&notes));
        write_board(&puzzle.level, title.unwrap_or(&number), &mut text);
        notes.write(&mut text);
        let mut standing = puzzle.standing();
        standing.retain(|claim| has_solutions || !claim.is(Status::Optimal));
        standing.iter().for_each(|claim| claim.write(&puzzle.level, &mut text));
        puzzle.claims.write_effort(&mut text);
        let solutions = if has_solutions { puzzle.solutions() } else { &[] };
        let headings: &[&str] = if solutions.len() == 1 {
            &["Solution"]
        } else {
            &["Solution/Moves", "Solution/Pushes"]
        };
        for (heading, kept) in headings.iter().zip(solutions) {
            write_solution(heading, &kept.lurd, Some(&kept.source), &mut text);
            write_solution_notes(&kept.notes, &mut text);
        }
        notes.write_games(&mut text);
        text.push('\n');
        out.write_all(text.as_bytes())?;
        text.clear();
    }
    out.write_all(text.as_bytes())
}
