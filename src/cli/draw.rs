//! Boards in the terminal, still or animated.

use std::{
    io::{self, Write},
    ops::Range,
    thread,
    time::Duration,
};

use anstyle::{AnsiColor, Style};
use console::Term;

use super::output::{BAD, GOOD, WARN};
use crate::{Game, Level, Solution};

/// Draws the whole of a level as it starts.
pub fn board(out: &mut impl Write, level: &Level) -> io::Result<()> {
    draw(out, &Game::new(level), level, WHOLE)
}

/// Animates a solution on a terminal, and prints each position anywhere else.
pub fn play(
    out: &mut impl Write,
    level: &Level,
    solution: &Solution,
    delay: Duration,
) -> io::Result<()> {
    let terminal = Term::stdout();
    let animated = terminal.features().is_attended() && !console::is_dumb();
    let mut game = Game::new(level);
    let (mut moves, mut pushes) = (0, 0);
    loop {
        // A frame that scrolls or wraps could not be drawn over.
        let (rows, columns) = terminal.size();
        let view = (usize::from(rows).saturating_sub(2).max(1), usize::from(columns));
        draw(out, &game, level, if animated { view } else { WHOLE })?;
        let Some(step) = solution.steps().get(moves) else { return Ok(()) };
        writeln!(out, "move {moves}/{}, push {pushes}/{}", solution.moves(), solution.pushes())?;
        if animated {
            out.flush()?;
            thread::sleep(delay);
            terminal.clear_last_lines(level.height().min(view.0) + 1)?;
        } else {
            writeln!(out)?;
        }
        game.step(step.direction).expect("a solution has been replayed before");
        (moves, pushes) = (moves + 1, pushes + usize::from(step.push));
    }
}

/// A view that any board fits.
const WHOLE: (usize, usize) = (Level::MAX_SIDE, Level::MAX_SIDE);

/// Draws as many rows and columns around the player as `view` holds, in XSB with colours.
fn draw(
    out: &mut impl Write,
    game: &Game<'_>,
    level: &Level,
    view: (usize, usize),
) -> io::Result<()> {
    let columns = around(game.player().column, level.width(), view.1);
    let rows = around(game.player().row, level.height(), view.0);
    for row in game.to_string().lines().take(rows.end).skip(rows.start) {
        let shown = row.as_bytes().get(columns.start..columns.end.min(row.len()));
        for run in shown.unwrap_or_default().chunk_by(|a, b| a == b) {
            let style = match run[0] {
                b'@' | b'+' => AnsiColor::Cyan.on_default().bold(),
                b'$' => WARN.bold(),
                b'*' => GOOD.bold(),
                b'.' => BAD,
                _ => Style::new(),
            };
            write!(out, "{style}{}{style:#}", String::from_utf8_lossy(run))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// At most `size` places out of `0..length`, with `centre` as near their middle as can be.
fn around(centre: usize, length: usize, size: usize) -> Range<usize> {
    let start = centre.saturating_sub(size / 2).min(length.saturating_sub(size));
    start..length.min(start + size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_view_follows_the_player() {
        assert_eq!([0, 50, 99].map(|at| around(at, 100, 10)), [0..10, 45..55, 90..100]);
        assert_eq!(around(3, 5, 10), 0..5);
    }
}
