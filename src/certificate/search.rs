//! Dijkstra's algorithm from both ends, push by push, on the reduced costs.
//!
//! Two radii add up to the slack. A cheaper solution would have a first push after which it has cost the forward
//! radius or more, or else a last push. What remains of it from there is within the backward radius, or is nothing.

use foldhash::HashMap;

use super::{
    Fault, Meter, Search,
    Side::{self, Backward, Forward},
    corral,
    costs::{Cost, Costs},
    dead::Deadlocks,
    queue::Queue,
    set::Set,
};

/// For each set of boxes, the squares from which the player has walked on, with the cost of getting there.
type Table = HashMap<Set, Vec<(usize, Cost)>>;

/// Shows that no solution has a reduced cost below the slack.
pub fn refute(
    dead: &Deadlocks,
    costs: &Costs,
    hint: &Search,
    meter: &mut Meter,
) -> Result<(), Fault> {
    let given = Cost(hint.radius[0].into(), hint.radius[1].into()).min(costs.slack);
    let radius = |side| if side == hint.side { given } else { costs.slack - given };
    let board = dead.board;
    let backward = explore(dead, costs, Backward, radius(Backward), meter, |_, _, _| Ok(()))?;
    let meet = |boxes: &Set, player: usize, cost: Cost| {
        let Some(entries) = backward.get(boxes).filter(|_| cost < costs.slack) else {
            return Ok(());
        };
        let mut is_met = false;
        board.walk(boxes, player, |square, steps| {
            let cost = cost + costs.of_walk(Forward, player, square, steps);
            is_met |= entries.iter().any(|&(it, rest)| it == square && cost + rest < costs.slack);
            !is_met
        });
        if is_met { Err(Fault::Beaten) } else { Ok(()) }
    };
    explore(dead, costs, Forward, radius(Forward), meter, meet).map(drop)
}

/// Expands the ends of `side`, and every position that it can get to for less than `radius`. It shows `visit`
/// the boxes, the player and the cost after each step from those.
fn explore(
    dead: &Deadlocks,
    costs: &Costs,
    side: Side,
    radius: Cost,
    meter: &mut Meter,
    visit: impl Fn(&Set, usize, Cost) -> Result<(), Fault>,
) -> Result<Table, Fault> {
    let (board, mut table, mut queue) = (dead.board, Table::default(), Queue::default());
    let start = [(board.player, Cost::ZERO)];
    for &(player, cost) in if side == Forward { &start[..] } else { &costs.ends } {
        queue.push(cost, board.origin(side).clone(), player, meter)?;
    }
    // By square, the steps to it in the position at hand.
    let mut walks = vec![0; board.size()];
    while let Some((cost, boxes, player)) = queue.pop(meter) {
        let entries = table.entry(boxes.clone()).or_insert_with(|| Vec::with_capacity(1));
        if entries.iter().any(|it| it.0 == player) {
            continue;
        }
        let reach = board.walk(&boxes, player, |square, steps| {
            walks[square] = steps;
            true
        });
        let is_as_good = |&(it, earlier): &(usize, Cost)| {
            reach.has(it) && earlier + costs.of_walk(side, it, player, walks[it]) <= cost
        };
        if entries.iter().any(is_as_good) {
            continue;
        }
        meter.tick(if entries.is_empty() { 2 * boxes.bytes() } else { 48 })?;
        entries.push((player, cost));
        let steps = match side == Forward && costs.walk == Cost::ZERO {
            true => corral::worthwhile(board, &boxes, &reach, true),
            false => board.legal(side, &boxes, &reach),
        };
        for step in steps {
            let walk = costs.of_walk(side, player, step.stand, walks[step.stand]);
            let (child, cost) = (step.apply(&boxes), cost + walk + costs.pushes[step.push]);
            visit(&child, step.end, cost)?;
            if cost < radius && !dead.rejects(side, step, &child) {
                queue.push(cost, child, step.end, meter)?;
            }
        }
    }
    Ok(table)
}
