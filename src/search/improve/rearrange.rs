//! Lets two neighbouring stretches of a solution change places, if that saves walking.
//!
//! ```text
//! .... AAAAAAAA BBB ....   becomes   .... BBB AAAAAAAA ....
//! ```
//!
//! Either may be long, so this brings work forward or puts it off by any distance, which no narrow
//! vicinity can. The idea is that of the rearrangement search in Brian Damgaard's YASS.

use super::{line::Line, step_counts::StepCounts};
use crate::search::{
    board::{Bitboard, Forward, union},
    outcome::Limit,
    proof::Context,
};

/// The steps that a draft may lose, in the hope of a shorter walk after the second stretch.
const HOPE: i64 = 16;

/// Tries the stretches that begin with push `first`, and returns whether it has gained.
pub fn rearrange<const W: usize>(
    cx: &mut Context<W>,
    line: &mut Line<W>,
    counts: &StepCounts<W>,
    first: usize,
) -> Result<bool, Limit> {
    let (board, outset) = (cx.board(), line.draft(first));
    let reach = board.floor.reach(outset.player, outset.boxes);
    let mut waiting = union(board.movable(Forward, outset.boxes, reach));
    let horizon = line.strides.len().min(first + cx.facts.params.horizon as usize);
    line.work += 16;
    // The second stretch begins with the next push of some box.
    for second in first..horizon {
        let push = line.strides[second].push;
        line.work += u64::from(second % 8 == 0);
        if !waiting.has(push.from()) {
            continue;
        }
        waiting -= Bitboard::one(push.from());
        if second > first && reach.has(board.floor.before(Forward, push)) {
            if swap(line, counts, first, second, horizon)? {
                return Ok(true);
            }
            line.settle(cx)?;
        }
        if waiting.is_empty() {
            break;
        }
    }
    Ok(false)
}

/// Tries the pushes from `second` on before those from `first` on, more and more of them.
fn swap<const W: usize>(
    line: &mut Line<W>,
    counts: &StepCounts<W>,
    first: usize,
    second: usize,
    horizon: usize,
) -> Result<bool, Limit> {
    let (mut draft, last_player) = (line.draft(first), line.strides[second].player);
    for end in second + 1..=horizon {
        if line.repeat(&mut draft, end - 1, line.walk_to(first) + HOPE * line.walk).is_none() {
            break;
        }
        let hope = line.walk_to(end) - line.walk * counts.towards(last_player, line.stand(end));
        let way_back = line.walk * counts.towards(draft.player, line.stand(first));
        if draft.gain + hope + line.walk_to(first) > way_back {
            let mut whole = draft;
            if (first..second).all(|at| line.repeat(&mut whole, at, hope).is_some())
                && line.adopt(whole, end)?
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
