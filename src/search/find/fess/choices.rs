//! What the guide is trained on: the choices that a solution has made, each with the moves that it
//! has passed over.
//!
//! Any later position of a solution is a target for an earlier one, and by pulls the other way round.
//! So one solution shows many legs how to get to their targets.

use fastrand::Rng;

use super::{
    candidates::{Candidate, Candidates, Outlooks, Request},
    guidance::Guidance,
    task::Task,
    weights::Weights,
};
use crate::{
    Level, Options, Solution,
    search::{
        board::{
            self, Bitboard, Board, Cpu, Forward, Layout, MOST_SQUARES, Side, Square, Successor,
            union,
        },
        engine::{Knowledge, Report},
        find::guide::View,
        meter::{Clock, Meter},
        outcome::Limit,
        params::Params,
        proof::{Context, Facts, deadlock::Extent},
        store::Memory,
    },
};

/// Of the moves passed over, so many that look best are kept, and as many of the others by lot.
const RIVALS: usize = 12;
/// The choices that are drawn for one target.
const CHOICES_PER_TARGET: usize = 4;

/// One size of bitboard serves all levels, which keeps the build short.
const W: usize = board::MOST_WORDS;
type Position = board::Position<W>;

/// A position, a target, and some of the macro moves there. The solution has made the first.
pub struct Choice {
    /// The views that the moves bring about, or do away with.
    pub views: Vec<View>,
    /// The moves.
    pub moves: Vec<Move>,
}

/// What a macro move changes.
pub struct Move {
    /// How many moves it stands for.
    pub count: f32,
    /// What it adds to the regions and to the distance.
    pub features: [i32; 2],
    /// Indexes of views, each with 1 if it brings that about, or -1 if it does away with it.
    pub views: Vec<(u16, i8)>,
}

/// About `count` choices of `solution`, drawn by `seed`. A huge level has none.
pub fn choices(
    level: &Level,
    solution: &Solution,
    count: usize,
    seed: u64,
) -> Result<Vec<Choice>, Limit> {
    let layout = Layout::of(level);
    if layout.area() > MOST_SQUARES {
        return Ok(Vec::new());
    }
    // These take longer to set up than all the rest, and reject few moves.
    let params = Params { potential: false, capacity: false, symmetry: false, ..Params::default() };
    let options = Options { params, ..Options::default() };
    let clock = Clock::start(&options);
    let memory = Memory::new(&options.memory, Default::default(), &clock);
    let board = Board::new(level, layout, Cpu::new(params.vectors));
    let Ok(mut facts) = Facts::new(board, &options, &memory, &clock)? else {
        return Ok(Vec::new());
    };
    facts.harden()?;
    let (meter, report) = (&mut Meter::new(&clock, u64::MAX, u64::MAX), &mut Report::new(false));
    draw(&mut Context { facts: &facts, meter, report }, solution, count, &mut Rng::with_seed(seed))
}

/// The boxes and the player at the start, and after each macro move of `solution`.
fn line(board: &Board<W>, solution: &Solution) -> Vec<(Bitboard<W>, Square)> {
    let (floor, mut boxes) = (&board.floor, board.origin[Forward]);
    let (mut line, pushes) = (vec![(boxes, board.player)], board.pushes(solution.directions()));
    for pushes in pushes.chunk_by(|&one, next| floor.target(one) == next.from()) {
        boxes = pushes.iter().fold(boxes, |boxes, &push| floor.toggle(boxes, push));
        line.extend(pushes.last().map(|last| (boxes, last.from())));
    }
    line
}

fn draw(
    cx: &mut Context<W>,
    solution: &Solution,
    count: usize,
    random: &mut Rng,
) -> Result<Vec<Choice>, Limit> {
    let (board, floor, mut choices) = (cx.board(), &cx.board().floor, Vec::new());
    let (mut line, mut guidance) = (line(board, solution), Guidance::new(cx.facts)?);
    let (mut candidates, mut outlooks) = (Candidates::new(board), Outlooks::new(board));
    let last @ 1.. = line.len() - 1 else { return Ok(choices) };
    for side in Side::BOTH.into_iter().cycle().take(count.div_ceil(CHOICES_PER_TARGET)) {
        // Most legs head for the other end, or for a position near it.
        let end =
            if random.bool() { last } else { random.usize(1..=last).max(random.usize(1..=last)) };
        let mut task = Task::reaching(cx, side, line[end].0)?;
        guidance.view(side.opposite(), line[end].0);
        for _ in 0..CHOICES_PER_TARGET {
            let at = random.usize(..end);
            let [position, next] = [line[at], line[at + 1]].map(|(boxes, player)| Position {
                side,
                boxes,
                reach: floor.reach(player, boxes),
            });
            let movers = union(board.movable(side, position.boxes, position.reach));
            let request = Request {
                position,
                movers,
                urgent: movers,
                outlooks: &mut outlooks,
                enough: usize::MAX,
                task: &mut task,
                weights: &Weights::plain(),
                guidance: None,
            };
            let own = candidates.find(cx.facts, request, &mut 0).parts();
            guidance.view(side, position.boxes);
            let mut views = Vec::new();
            let describe = |(it, count): (Candidate, f32)| Move {
                count,
                features: [1, 2].map(|part| it.score.parts()[part] - own[part]),
                views: changes(&mut guidance, side, [it.step.from, it.step.to(floor)], &mut views),
            };
            let moves = rivals(cx, &mut candidates.list, [position, next], random);
            let moves: Vec<_> = moves.into_iter().map(describe).collect();
            choices.extend((moves.len() > 1).then_some(Choice { views, moves }));
        }
        line.reverse();
    }
    Ok(choices)
}

/// The move of `list` that leads from `position` to `next`, and some of the others that no rule rejects.
/// Each comes with how many it stands for.
fn rivals(
    cx: &mut Context<W>,
    list: &mut Vec<Candidate>,
    [position, next]: [Position; 2],
    random: &mut Rng,
) -> Vec<(Candidate, f32)> {
    let (floor, side) = (&cx.board().floor, position.side);
    let after = |it: &Candidate| Successor {
        side,
        boxes: it.step.apply(floor, position.boxes),
        push: it.step.last,
    };
    let is_made = |it: &Candidate| {
        after(it).boxes == next.boxes && next.reach.has(floor.after(side, it.step.last))
    };
    let Some(made) = list.iter().position(is_made) else { return Vec::new() };
    let made = list.swap_remove(made);
    random.shuffle(list);
    list.sort_by_key(|it| {
        let [left, regions, distance] = it.score.parts();
        8 * (left + regions) + distance
    });
    let count = RIVALS.min(list.len());
    let (best, rest) = list.split_at_mut(count);
    random.shuffle(rest);
    let count = (rest.len() as f32 / RIVALS as f32).max(1.0);
    let rest = rest.iter().take(RIVALS).map(|&it| (it, count));
    let others = best.iter().map(|&it| (it, 1.0)).chain(rest);
    [(made, 1.0)]
        .into_iter()
        .chain(others.filter(|(it, _)| !cx.rejects(after(it), Extent::Whole)))
        .collect()
}

/// What a box that goes between `ends` does to the views of unsettled squares. New ones join the `known`.
fn changes(
    guidance: &mut Guidance<W>,
    side: Side,
    ends: [Square; 2],
    known: &mut Vec<View>,
) -> Vec<(u16, i8)> {
    let (ends, views) = (ends.map(|it| guidance.spot(it)), &mut guidance.guide.views);
    let mut spots: Vec<_> =
        ends.iter().flat_map(|&end| views.affected(side, end)).map(|it| it.0).collect();
    spots.sort_unstable();
    spots.dedup();
    let mut changes = Vec::new();
    for sign in [-1, 1] {
        for view in spots.iter().map(|&it| views.get(it)).filter(|it| it.is_unsettled()) {
            let index = known.iter().position(|&it| it == view).unwrap_or(known.len());
            known.extend((index == known.len()).then_some(view));
            changes.push((index as u16, sign));
        }
        ends.into_iter().for_each(|end| views.toggle(side, end));
    }
    changes
}
