//! A collection as a `.sok` pack, or as an `.xsb` pack, which is the same without solutions.

use std::io::{self, Write};

use super::puzzle::Puzzle;
use crate::{
    format::{
        notes::Notes,
        write::{write_board, write_solution},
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
    for puzzle in puzzles {
        write_board(&puzzle.level, &puzzle.title, &mut text);
        puzzle.notes().into_iter().for_each(|note| note.write(&mut text));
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
        }
        text.push('\n');
        out.write_all(text.as_bytes())?;
        text.clear();
    }
    out.write_all(text.as_bytes())
}
