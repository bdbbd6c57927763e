//! Searches of easier levels, which have some of the boxes, and in which boxes vanish.
//!
//! Taking a box away never hinders the others. So what such a search needs, every solution needs, whichever boxes
//! vanish and when.

use foldhash::HashMap;

use super::{
    Corral, Fault, Meter, Relaxation,
    Side::{self, Forward},
    board::Step,
    corral,
    costs::{Cost, Costs},
    dead::Deadlocks,
    queue::Queue,
    set::Set,
};

struct Easier {
    side: Side,
    boxes: Set,
    /// Where the player may set out.
    players: Set,
    /// A box vanishes on these squares, and as soon as it can get to one by the pushes of `ways`.
    sinks: Set,
    ways: Set,
}

impl Easier {
    /// Whether steps that cost less than `limit` in all can get every box that is left onto a target.
    fn can_clear(
        &self,
        dead: &Deadlocks,
        cost_of: impl Fn(Step) -> Cost,
        limit: Cost,
        meter: &mut Meter,
    ) -> Result<bool, Fault> {
        let (board, side, before) = (dead.board, self.side, meter.held);
        let (mut queue, mut seen) = (Queue::default(), HashMap::<Set, Set>::default());
        self.players
            .iter()
            .try_for_each(|it| queue.push(Cost::ZERO, self.boxes.clone(), it, meter))?;
        let can_clear = loop {
            let Some((cost, boxes, player)) = queue.pop(meter).filter(|it| it.0 < limit) else {
                break false;
            };
            if seen.get(&boxes).is_some_and(|it| it.has(player)) {
                continue;
            } else if boxes.is_within(board.targets(side)) {
                break true;
            }
            let reach = board.reach(&boxes, player);
            let mut gone = self.vanishing(dead, &boxes, &reach, meter)?;
            let mut steps = match side {
                _ if gone.is_some() => Vec::new(),
                Forward => corral::worthwhile(board, &boxes, &reach, false),
                _ => board.legal(side, &boxes, &reach),
            };
            steps.retain(|&it| {
                cost + cost_of(it) < limit && !dead.rejects(side, it, &it.apply(&boxes))
            });
            gone = gone.or(steps
                .iter()
                .find(|&&it| self.sinks.has(it.to) && cost_of(it) == Cost::ZERO)
                .map(|it| it.from));
            match gone {
                Some(square) => queue.push(cost, boxes.without(square), player, meter)?,
                None => steps.iter().try_for_each(|&it| {
                    queue.push(cost + cost_of(it), it.apply(&boxes), it.end, meter)
                })?,
            }
            meter.tick(2 * boxes.bytes())?;
            seen.entry(boxes).and_modify(|it| it.add(&reach)).or_insert(reach);
        };
        meter.held = before;
        Ok(can_clear)
    }

    /// A box that is on a sink, or has a way to one.
    fn vanishing(
        &self,
        dead: &Deadlocks,
        boxes: &Set,
        reach: &Set,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Fault> {
        if let Some(square) = boxes.iter().find(|&it| self.sinks.has(it)) {
            return Ok(Some(square));
        }
        let mut legal = dead.board.legal(self.side, boxes, reach);
        legal.retain(|it| self.ways.has(it.push));
        for first in legal.chunk_by(|one, other| one.from == other.from) {
            let (others, mut ways) = (boxes.without(first[0].from), self.ways.clone());
            let takes = |step: Step| {
                let is_new = ways.has(step.push);
                ways.remove(step.push);
                if is_new && self.sinks.has(step.to) { None } else { Some(is_new) }
            };
            if dead.board.carry(self.side, &others, first.to_vec(), meter, takes)? {
                return Ok(Some(first[0].from));
            }
        }
        Ok(None)
    }
}

/// Adds `corral` to the deadlocks if its search shows it to be dead, and says whether it does.
pub fn add_corral(dead: &mut Deadlocks, corral: &Corral, meter: &mut Meter) -> Result<bool, Fault> {
    let (size, side) = (dead.board.size(), corral.side);
    let (boxes, zone) = (Set::listed(size, &corral.boxes)?, Set::listed(size, &corral.zone)?);
    let (players, sinks) = (
        Set::listed(size, &[corral.player])?,
        Set::of(size, (0..size).filter(|&it| !zone.has(it))),
    );
    let easier = Easier { side, boxes, players, sinks, ways: Set::new(4 * size) };
    if easier.boxes.has(corral.player)
        || easier.can_clear(dead, |_| Cost::ZERO, Cost::INFINITE, meter)?
    {
        return Ok(false);
    }
    let squares = dead.board.reach(&easier.boxes, corral.player);
    dead.add_pattern(side, &easier.boxes, &squares, meter).map(|()| true)
}

/// What the `relaxations` show every solution to waste.
pub fn total_waste(
    dead: &Deadlocks,
    costs: &Costs,
    relaxations: &[Relaxation],
    meter: &mut Meter,
) -> Result<Cost, Fault> {
    let (board, size) = (dead.board, dead.board.size());
    // By push and side, for each box of the side's origin: what the relaxations with that box charge in all.
    let (mut total, mut bills) =
        (Cost::ZERO, HashMap::<usize, [HashMap<usize, i64>; 2]>::default());
    for (number, it) in (1..).zip(relaxations) {
        let (side, boxes, mut charges) =
            (it.side, Set::listed(size, &it.boxes)?, vec![0; 4 * size]);
        if !boxes.is_within(board.origin(side)) || it.charges.iter().any(|it| it.0 >= 4 * size) {
            return Err(Fault::Damaged(format!(
                "relaxation {number} has a box or a push that is none"
            )));
        }
        for &(push, charge) in it.charges.iter().filter(|it| board.allows(it.0)) {
            meter.tick(32 * it.boxes.len())?;
            charges[push] += i64::from(charge);
            let bill = bills.entry(push).or_default();
            boxes.iter().for_each(|square| {
                *bill[side as usize].entry(square).or_default() += i64::from(charge)
            });
            // The box that makes a push has one start and one goal.
            if bill.iter().filter_map(|it| it.values().max()).sum::<i64>() > costs.pushes[push].0 {
                return Err(Fault::Overcharged(push));
            }
        }
        let (sinks, ways) = (Set::listed(size, &it.sinks)?, Set::listed(4 * size, &it.ways)?);
        let easier = Easier { side, boxes, players: board.outsets(side), sinks, ways };
        let waste = it.waste.map_or(Cost::INFINITE, |it| Cost(it.into(), 0));
        if easier.can_clear(dead, |step| Cost(charges[step.push], 0), waste, meter)? {
            return Err(Fault::Relaxation(number));
        }
        total = (total + waste).min(Cost::INFINITE);
    }
    Ok(total)
}
