//! Gives other ends to one or two macro moves of a solution, and keeps all the pushes between them.
//!
//! | The moves x to y, and later u to v, become | Which is |
//! |---|---|
//! | x to v, at either time, where u is y | No parking |
//! | x to v, and u to y | Other goals for the boxes |
//! | u to y, and x to v | Other boxes for the goals |
//! | u to v, and x to y | The other order |
//!
//! Each new move takes the cheapest way, which is found by A*.

use std::{cmp::Reverse, collections::BinaryHeap, iter::successors, ops::Range};

use super::{
    line::{Draft, Line},
    step_counts::StepCounts,
};
use crate::search::{
    board::{Bitboard, Board, Direction, Forward, Push, Square},
    outcome::Limit,
    proof::Context,
};

/// Where a box sets out, and where it arrives.
type Ends = [Square; 2];

fn ends<const W: usize>(line: &Line<W>, run: &Range<usize>) -> Ends {
    [{ line.strides[run.start].push }.from(), line.floor.target(line.strides[run.end - 1].push)]
}

/// Tries the macro move that begins with push `start`, and returns whether it has gained.
pub fn reroute<const W: usize>(
    cx: &mut Context<W>,
    line: &mut Line<W>,
    counts: &StepCounts<W>,
    start: usize,
) -> Result<bool, Limit> {
    let (board, first) = (cx.board(), line.run(start));
    let ([x, y], boxes) = (ends(line, &first), line.strides[start].boxes);
    if replace(board, line, counts, [first.clone(), first.end..first.end], [[x, y], [y, y]])? {
        return Ok(true);
    }

    let horizon = line.strides.len().min(start + cx.facts.params.horizon as usize);
    let moved = |[from, to]: Ends| (boxes - Bitboard::one(from)) | Bitboard::one(to);
    // The squares that the pushes between the two moves need.
    let (mut needed, mut next) = (Bitboard::EMPTY, first.end);
    while next < horizon {
        let runs = [first.clone(), line.run(next)];
        let [u, v] = ends(line, &runs[1]);
        let choices: &[_] = match u == y {
            true => &[[[x, v], [v, v]], [[x, x], [x, v]]],
            false => &[[[x, v], [u, y]], [[u, y], [x, v]], [[u, v], [x, y]]],
        };
        let usual = estimate(line, counts, &runs, [[x, y], [u, v]]);
        for &moves @ [[from, to], _] in choices {
            let is_tried = boxes.has(from)
                && (from == to || !boxes.has(to))
                && (u == y || estimate(line, counts, &runs, moves) < usual)
                && !needed.meets(moved([from, to]) ^ moved([x, y]));
            if is_tried && replace(board, line, counts, runs.clone(), moves)? {
                return Ok(true);
            }
        }
        if u == y {
            break;
        }
        next = runs[1].end;
        for push in line.strides[runs[1].clone()].iter().map(|it| it.push) {
            needed |= line.floor.toggle(Bitboard::one(line.floor.before(Forward, push)), push);
        }
        line.work += 6 + runs[1].len() as u64;
        line.settle(cx)?;
    }
    Ok(false)
}

/// What `moves` would cost at the times of `runs`, on an empty floor.
fn estimate<const W: usize>(
    line: &Line<W>,
    counts: &StepCounts<W>,
    runs: &[Range<usize>; 2],
    moves: [Ends; 2],
) -> i64 {
    let cost = |(run, [from, to]): (&Range<usize>, Ends)| {
        let there = counts.between(line.strides[run.start].player, from);
        let walked = there + counts.towards(to, line.stand(run.end));
        line.push * counts.between(from, to) + line.walk * walked
    };
    runs.iter().zip(moves).map(cost).sum()
}

/// Puts `moves` in place of `runs` if that gains, and says so.
fn replace<const W: usize>(
    board: &Board<W>,
    line: &mut Line<W>,
    counts: &StepCounts<W>,
    [first, second]: [Range<usize>; 2],
    [early, late]: [Ends; 2],
) -> Result<bool, Limit> {
    let mut draft = line.draft(first.start);
    draft.gain = line.cost(first.clone()) + line.cost(second.clone());
    let hope = line.walk_to(second.end) - line.push * counts.between(late[0], late[1]);
    // The push that follows the early move, unless the late one does.
    let then = match first.end < second.start {
        true => Some(first.end),
        false => (late[0] == late[1]).then_some(second.end),
    };
    let is_legal = add_macro_move(board, line, counts, &mut draft, early, then, hope).is_some()
        && (first.end..second.start).all(|at| line.repeat(&mut draft, at, hope).is_some())
        && (late[0] == late[1]
            || add_macro_move(board, line, counts, &mut draft, late, Some(second.end), 0)
                .is_some());
    Ok(is_legal && line.adopt(draft, second.end)?)
}

/// Adds the cheapest macro move between `ends` to `draft`, counting the walk to push `then`. Fails if
/// `hope` of further gains would not make up for the loss.
fn add_macro_move<const W: usize>(
    board: &Board<W>,
    line: &mut Line<W>,
    counts: &StepCounts<W>,
    draft: &mut Draft<W>,
    [from, to]: Ends,
    then: Option<usize>,
    hope: i64,
) -> Option<()> {
    let others = draft.boxes - Bitboard::one(from);
    if others == draft.boxes || others.has(to) {
        return None;
    }
    let next = then.and_then(|at| line.stand(at));
    let mut limit = draft.gain + hope + then.map_or(0, |at| line.walk_to(at));
    // Each push with the entry before it and the cost so far. The first entry stands for none.
    let mut trail = vec![(Push::new(from, Direction::Up), 0, 0)];
    let (mut open, mut best) = (BinaryHeap::from([(Reverse(0), 0)]), None);
    let mut made = [Bitboard::<W>::EMPTY; 4];
    while let Some((_, entry)) = open.pop().filter(|&(Reverse(least), _)| least < limit) {
        let (push, _, cost) = trail[entry];
        let (square, player) =
            if entry == 0 { (from, draft.player) } else { (line.floor.target(push), push.from()) };
        if entry > 0 {
            if made[push.direction()].has(player) {
                continue;
            }
            made[push.direction()] |= Bitboard::one(player);
        }
        let boxes = others | Bitboard::one(square);
        line.work += 8;
        if square == to
            && let Some(walk) =
                next.map_or(Some(0), |next| line.find_walk(player, next, boxes, limit - cost))
        {
            (limit, best) = (cost + walk, Some(entry));
        }
        for direction in Direction::ALL {
            let push = Push::new(square, direction);
            if !board.allowed[Forward][direction].has(square)
                || made[direction].has(square)
                || others.has(line.floor.target(push))
            {
                continue;
            }
            let rest = line.push * counts.between(line.floor.target(push), to);
            let (cost, stand) = (cost + line.push, line.floor.before(Forward, push));
            if let Some(walk) = line.find_walk(player, stand, boxes, limit - cost - rest) {
                open.push((Reverse(cost + walk + rest), trail.len()));
                trail.push((push, entry, cost + walk));
            }
        }
    }
    draft.gain -= trail[best?].2;
    let entries = successors(best, |&entry| Some(trail[entry].1)).take_while(|&entry| entry > 0);
    let pushes: Vec<_> = entries.map(|entry| trail[entry].0).collect();
    pushes.into_iter().rev().for_each(|push| line.append(draft, push));
    Some(())
}
