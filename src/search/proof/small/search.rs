//! The inner loops. They have no branch that depends on a position, and know early where each store
//! goes: a processor that guards against speculation holds back all loads until it does.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable, cast, cast_mut, cast_slice_mut};

use super::{
    Frontier, SOLVED, Small,
    arena::{COSTS, Chunk, Effect, Front, Lists, MOST_CHILDREN, NODES, Open, probe},
    meetings::Meetings,
    rows::{Ground, ROWS, Rows},
};
use crate::search::{
    board::{
        Backward, Forward, Side,
        octet::{Octet, WithOctets},
        ones,
    },
    engine::Progress,
};

/// A search for so many `nodes`, beside a solution whose reduced cost is `known`. It returns the nodes spent, and
/// retires when it lacks room.
pub struct Stint<'a> {
    pub search: &'a mut Small,
    pub nodes: u64,
    pub known: usize,
}

impl WithOctets for Stint<'_> {
    type Output = (u64, Progress);

    #[inline(always)]
    fn run(self, kind: impl Octet) -> (u64, Progress) {
        let Small { arena, rows, frontiers, grounds, meetings, side, dearest, is_even, .. } =
            self.search;
        let (mut arena, mut spent) = (arena.open(), 0);
        loop {
            if Frontier::sum(frontiers, *is_even) >= meetings.best.reduced.min(self.known) {
                return (spent, Progress::Complete);
            }
            if spent >= self.nodes {
                return (spent, Progress::Paused);
            }
            let cost = frontiers[*side].least;
            if cost + *dearest >= COSTS || !arena.has_room() {
                return (spent, Progress::Retired);
            }
            meetings.least = Frontier::sum(frontiers, *is_even);
            let frontier = &mut frontiers[*side];
            let (arena, ground) = (&mut arena, &grounds[*side]);
            let queued = match side {
                Forward => expand(kind, arena, rows, ground, meetings, Forward, cost),
                Backward => expand(kind, arena, rows, ground, meetings, Backward, cost),
            };
            spent += rows.count as u64;

            frontier.waiting = frontier.waiting + queued - rows.count;
            frontier.expanded += rows.count;
            if arena.lists.heads[*side][cost % COSTS] == 0 {
                while frontier.waiting > 0 && arena.lists.heads[*side][frontier.least % COSTS] == 0
                {
                    frontier.least += 1;
                }
                (frontier.were_waiting, frontier.expanded) = (frontier.waiting, 0);
            }
            let patience = if frontier.least > cost { 1 } else { 4 };
            if frontiers[*side].effort() > patience * frontiers[side.opposite()].effort() {
                *side = side.opposite();
            }
        }
    }
}

/// Expands a chunk of the fronts of this `cost`, and returns how many more it has queued.
#[inline(always)]
fn expand(
    kind: impl Octet,
    arena: &mut Open,
    rows: &mut Rows,
    ground: &Ground,
    meetings: &mut Meetings,
    side: Side,
    cost: usize,
) -> usize {
    gather(arena, rows, side, cost);
    let (pushes, has_met) = rows.walk(kind, ground, side);
    let walks = scatter(arena, rows, side, cost);
    if has_met {
        meetings.on_foot(arena.expanded(), rows, ground, side, cost);
    }
    let count = list_children(arena, rows, side, cost, pushes);
    walks + file(arena, meetings, side, count)
}

/// Fills the rows with fronts of this `cost`, without the squares that have been taken since.
#[inline(always)]
fn gather(arena: &mut Open, rows: &mut Rows, side: Side, cost: usize) {
    let (mut number, mut row) = (arena.lists.heads[side][cost % COSTS], 0);
    rows.squares.0 = [0; ROWS];
    while number != 0 && row < ROWS {
        let Front { squares, node, link, .. } = arena.fronts[usize::from(number)];
        let marks = &mut arena.marks[usize::from(node) % NODES];
        let (own, other) = (marks[side], marks[side.opposite()]);
        // The squares of the solved position are marked from the start.
        let is_end = side == Backward && node == SOLVED;
        let squares = if is_end { squares } else { squares & !(own | other) };
        marks[side] = own | squares;
        (rows.own.0[row], rows.other.0[row], rows.squares.0[row]) = (own, other, squares);
        (rows.fronts[row], rows.nodes[row]) = (number, node);
        (number, row) = (link, row + 1);
    }
    (arena.lists.heads[side][cost % COSTS], rows.count) = (number, row);
}

/// Marks what the rows have got to, and queues their next steps. Returns how many have any.
#[inline(always)]
fn scatter(arena: &mut Open, rows: &Rows, side: Side, cost: usize) -> usize {
    let (mut head, mut queued) = (arena.lists.heads[side][(cost + 2) % COSTS], 0);
    let first = arena.counts.fronts;
    for (row, new) in arena.fronts[first..][..rows.count.min(ROWS)].iter_mut().enumerate() {
        let (parent, node) = (rows.fronts[row], rows.nodes[row]);
        arena.marks[usize::from(node) % NODES][side] |= rows.squares.0[row];
        let (number, squares) = (first + row, rows.next.0[row]);
        *new = Front { squares, node, parent, link: head, cost: 0 };
        head = select_unpredictable(squares != 0, number as u16, head);
        queued += usize::from(squares != 0);
    }
    arena.lists.heads[side][(cost + 2) % COSTS] = head;
    let Rows { squares, nodes, fronts, count, .. } = *rows;
    arena.chunks[arena.counts.chunks] =
        Chunk { squares: squares.0, nodes, fronts, cost: cost as u64 };
    (arena.counts.fronts, arena.counts.chunks) = (first + count, arena.counts.chunks + 1);
    queued
}

/// Makes the rows' `pushes`, but for those that leave a dead pair, and returns their count. Each is left as a
/// [`Child`] in the room for its front.
#[inline(always)]
fn list_children(
    arena: &mut Open,
    rows: &mut Rows,
    side: Side,
    cost: usize,
    mut pushes: u64,
) -> usize {
    let children: &mut [Child] =
        cast_slice_mut(&mut arena.fronts[arena.counts.fronts..][..MOST_CHILDREN]);
    let (effects, movable, mut count) =
        (&arena.lists.effects[side], cast_mut::<_, [u64; 4 * ROWS]>(&mut rows.movable), 0);
    // One box of each row and direction a pass: few have a second.
    while pushes != 0 {
        for at in ones(std::mem::take(&mut pushes)) {
            let (from, row) = (movable[at].trailing_zeros() as usize, at % ROWS);
            movable[at] &= movable[at].wrapping_sub(1);
            pushes |= u64::from(movable[at] != 0) << at;

            let Effect { change, deadly, player, reduced } =
                effects[(4 * (at - row) + from) % effects.len()];
            let boxes = rows.own.0[row] ^ change;
            children[count % MOST_CHILDREN] = Child {
                boxes,
                player: player as u16,
                parent: rows.fronts[row],
                cost: cost as u32 + reduced as u32,
            };
            count += usize::from(boxes & deadly == 0);
        }
    }
    count
}

/// Finds the nodes of so many children, and queues those whose square is new. Returns how many are.
#[inline(always)]
fn file(arena: &mut Open, meetings: &mut Meetings, side: Side, count: usize) -> usize {
    let Open { fronts, marks, lists: Lists { heads, slots, .. }, counts, .. } = arena;
    let (first, mut queued, mut met) = (counts.fronts, 0, 0);
    for (number, front) in (first as u16..).zip(&mut fronts[first..][..count]) {
        let Child { boxes, player, parent, cost } = cast(*front);
        let (slot, found) = probe(slots, counts.slots, marks, boxes);
        let (squares, old) = (1 << (player % 64), marks[usize::from(found) % NODES]);
        let node = select_unpredictable(found == 0, counts.nodes as u16, found);
        (slots[slot], marks[counts.nodes % NODES]) = (node, [boxes; 2]);
        counts.nodes += usize::from(found == 0);
        met |= squares & old[side.opposite()];

        let (is_new, head) = (squares & old[side] == 0, &mut heads[side][cost as usize % COSTS]);
        *front = Front { squares, node, parent, link: *head, cost: cost as u16 };
        *head = select_unpredictable(is_new, number, *head);
        queued += usize::from(is_new);
    }
    counts.fronts += count;
    if met != 0 {
        meetings.by_push(arena.expanded(), &arena.fronts[first..][..count], arena.marks, side);
    }
    queued
}

/// The result of a push.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Child {
    boxes: u64,
    player: u16,
    parent: u16,
    cost: u32,
}
