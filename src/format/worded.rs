//! Rows that have words or tags outside their outer walls, such as `[code]####` or `#  # <- here`.
//!
//! By itself such a line cannot be told from a heading, or from a row with a typing error. So it
//! counts as a row only where that makes a playable board of one that is not.

use super::{
    ReadError,
    board::{Board, MAX_MENDED},
    error::Cause,
    key::key_and_value,
    lines::Lines,
    notes::is_usual_key,
    row::{Shape, Symbols, has_words, is_markup, split_note},
};
use crate::LevelError;

/// What stands before a row, the row, and what stands after it.
type Parts<'a> = [&'a str; 3];

/// Whether a line with these symbols is worth a closer look.
pub(super) fn may_be_worded(symbols: Symbols) -> bool {
    symbols.has(Symbols::STRAY) && symbols.has(Symbols::WALL)
}

fn parts_of(line: &str) -> Option<Parts<'_>> {
    let (is_packed, text) = (line.contains('|'), line.trim_start());
    let is_note = key_and_value(text).is_some_and(|(key, _)| is_packed || is_usual_key(key));
    if is_note || text.starts_with(';') || text.starts_with("::") {
        return None;
    }
    let is = |symbol: char, kinds| Symbols::of(&[symbol.min('\u{80}') as u8]).has(kinds);
    let foreign = Symbols::STRAY | Symbols::LETTER | Symbols::TAB;
    let foreign = foreign | if is_packed { 0 } else { Symbols::RUN_LENGTH };
    let run = line.split(|it| is(it, foreign)).max_by_key(|run| run.matches('#').count())?;
    let (first, last) = (run.find(['#', '*'])?, run.rfind(['#', '*'])?);
    let at = run.as_ptr().addr() - line.as_ptr().addr();
    let start = at + run[..first].rfind(|it| is(it, Symbols::INNER)).map_or(0, |it| it + 1);
    let (before, after) = (&line[..start], &line[at + last + 1..]);
    let outside = [before, after].concat();
    // One odd character is a typing error, and so are more walls.
    let is_text = outside.chars().filter(|&it| is(it, foreign)).count() > 1
        || outside.contains(['"', '\'', '`', ',', '\\']);
    let is_walled = before.trim_start().starts_with('#') || after.trim_end().ends_with('#');
    let is_text =
        is_text && !is_walled && (!outside.contains('#') || has_words(outside.as_bytes()));
    is_text.then_some([before, &line[start..=at + last], after])
}

/// The parts of a line that can be within a board.
fn row_in(line: &str) -> Option<Parts<'_>> {
    match Shape::of(line) {
        (Shape::Row | Shape::Floor, symbols) if !symbols.has(Symbols::STRAY) => {
            let (row, note) = split_note(line);
            Some(["", row, note.unwrap_or_default()])
        }
        (_, symbols) => parts_of(line).filter(|_| may_be_worded(symbols)),
    }
}

/// Reads on from the current line, which has words, if that makes `block` playable. Gives the words,
/// with the numbers of their lines. It does not try before the line `futile_until`, which it moves on.
pub(super) fn complete(
    block: &mut Board,
    lines: &mut Lines<'_>,
    futile_until: &mut u64,
) -> Result<Option<Vec<(u64, String)>>, ReadError> {
    let may_try = lines.number() >= *futile_until && block.lines().len() < MAX_MENDED;
    let Some(first) = may_try.then(|| parts_of(lines.text())).flatten() else {
        return Ok(None);
    };
    // Else it could be a heading, and must be needed.
    let is_row = Shape::of(lines.text()).0 == Shape::Row;
    let is_top = block.lines().len() == 0;
    let may_move = is_row || !is_top || !first[0].is_empty();
    let is_playable = |board: &Board| match board.level(0) {
        Err(fault) => may_move && fault.is_gap() && board.reindented().is_some(),
        Ok(_) => true,
    };
    if !is_row && !is_top && is_playable(block) {
        return Ok(None);
    }
    let mut rows = vec![first.map(String::from)];
    let mut players = usize::from(block.symbols().has(Symbols::PLAYER));
    lines.look_ahead(|line| {
        players += usize::from(rows[rows.len() - 1][1].contains(['@', '+']));
        let row = row_in(line).filter(|_| rows.len() < MAX_MENDED && players < 2);
        row.map_or(Some(()), |row| {
            rows.push(row.map(String::from));
            None
        })
    })?;
    let (start, is_quoted) = (lines.number(), lines.is_quoted());
    if players == 0 && !rows.iter().any(|it| Symbols::of(it[1].as_bytes()).has(Symbols::PLAYER)) {
        // The rows may go on beyond those that were seen.
        *futile_until = start + rows.len() as u64 / 2;
        return Ok(None);
    }
    let (mut board, mut headless) = (block.clone(), Board::default());
    for (at, (line, [_, row, _])) in (start..).zip(&rows).enumerate() {
        let symbols = Symbols::of(row.as_bytes());
        board.push(line, row, symbols, is_quoted);
        if at > 0 {
            headless.push(line, row, symbols, is_quoted);
        }
        let is_bare =
            |it: &[String; 3]| it[0].is_empty() && it[2].is_empty() && it[1].contains('#');
        if rows.get(at + 1).is_some_and(is_bare) || !board.symbols().has(Symbols::PLAYER) {
            continue;
        } else if !is_playable(&board) {
            let fault = board.level(0).err().map(|fault| fault.cause);
            match fault {
                Some(Cause::Level(LevelError::Open { .. } | LevelError::Unbalanced { .. })) => {
                    continue;
                }
                _ => break,
            }
        } else if is_top && !is_row && headless.level(0).is_ok() {
            break;
        }
        *block = board;
        (0..at).try_for_each(|_| lines.advance().map(drop))?;
        let words =
            (start..).zip(&rows[..=at]).flat_map(|(line, it)| [(line, &it[0]), (line, &it[2])]);
        let words =
            words.filter(|it| it.1.contains(char::is_alphanumeric) && !is_markup(it.1.trim()));
        return Ok(Some(words.map(|(line, text)| (line, text.trim().into())).collect()));
    }
    Ok(None)
}
