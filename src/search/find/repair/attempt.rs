//! One attempt: narrow the gap until that fails, take some moves back, and go on.

use super::{
    burdens::Burdens,
    excursion::{Excursion, Outcome},
    gap::{Gap, Gauge, HOPELESS},
    history::History,
    shared::Shared,
};
use crate::search::{
    board::{Backward, Forward, Side},
    grid::{Grid, Position, Push, Square, Window},
    meter::Meter,
    outcome::Limit,
    store::Memory,
};

/// The targets of a side that are tried for a delivery, and the boxes that are tried for each.
const DELIVERY_TARGETS: usize = 4;
const DELIVERY_BOXES: usize = 3;

/// Where each side is, and how it has come there.
pub struct Plan {
    pub positions: [Position; 2],
    histories: [History; 2],
    gap: Gap,
}

impl Plan {
    fn new(grid: &Grid, memory: &Memory) -> Self {
        let histories = Side::BOTH.map(|_| History::new(memory));
        Self { positions: grid.origin.clone(), histories, gap: Gap::WIDEST }
    }

    fn extend(&mut self, grid: &Grid, side: Side, pushes: &[Push], gap: Gap) -> Result<(), Limit> {
        pushes.iter().for_each(|&push| self.positions[side].make(grid, side, push));
        self.gap = gap;
        self.histories[side].push(pushes)
    }

    fn unsettled(&self) -> impl Iterator<Item = Square> {
        self.positions[Forward].boxes.differences(&self.positions[Backward].boxes)
    }

    /// What `burdens` add to its gap.
    fn burden(&self, burdens: &Burdens) -> i64 {
        self.unsettled().map(|square| burdens.added(square)).sum()
    }

    /// The boxes that are not where the other side has one.
    pub fn left(&self) -> usize {
        self.unsettled().count() / 2
    }
}

pub struct Attempt {
    pub plan: Plan,
    /// The plan that the last ruin has begun from, and the square around which it was made.
    base: Plan,
    centre: Option<Square>,
    /// By side, the nodes left for its excursion. `None` if the plan has changed since.
    patience: Option<[u64; 2]>,
    /// The narrowest gap so far, without burdens.
    pub record: i64,
    /// How many deliveries the next haul may make. It grows while they succeed.
    streak: usize,
}

impl Attempt {
    /// Goes on from an `earlier` plan, or else from the start. `None` if the boxes cannot be
    /// matched to the goals.
    pub fn new(
        shared: &mut Shared,
        earlier: Option<&Plan>,
        memory: &Memory,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Limit> {
        let [mut plan, base] = [(); 2].map(|()| Plan::new(&shared.grid, memory));
        for (side, earlier) in
            Side::BOTH.into_iter().zip(earlier.iter().flat_map(|it| &it.histories))
        {
            plan.positions[side] =
                plan.histories[side].replay(&shared.grid, side, earlier, &[], &mut 0)?;
        }
        let mut this =
            Self { plan, base, centre: None, patience: None, record: HOPELESS, streak: 0 };
        this.measure(shared, meter)?;
        Ok((this.plan.gap.size < HOPELESS).then_some(this))
    }

    fn measure(&mut self, shared: &mut Shared, meter: &mut Meter) -> Result<(), Limit> {
        let (Shared { grid, gauge, weights, .. }, both) = (shared, self.plan.positions.each_ref());
        self.plan.gap = gauge.measure(grid, weights, (Forward, both), Gap::WIDEST, meter)?;
        self.patience = None;
        Ok(())
    }

    /// The better of the plans that it holds.
    pub fn into_plan(self) -> Plan {
        if self.plan.gap.size < self.base.gap.size { self.plan } else { self.base }
    }

    pub fn has_met(&self) -> bool {
        self.plan.gap.size == 0
    }

    /// The pushes that solve the level, once the sides have met.
    pub fn solution(&self, grid: &Grid) -> Option<Vec<Push>> {
        let [pushes, pulls] = self.plan.histories.each_ref().map(|history| history.pushes.iter());
        let pushes = pushes.copied().chain(pulls.rev().map(|&pull| grid.reverse(pull)));
        self.has_met().then(|| pushes.collect())
    }

    /// Tries one push, or one delivery, or takes moves back.
    pub fn advance(
        &mut self,
        shared: &mut Shared,
        excursions: &mut [Excursion; 2],
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let Some(patience) = &mut self.patience else {
            if self.plan.gap.size >= HOPELESS {
                return self.ruin(shared, meter);
            }
            self.record =
                self.record.min(self.plan.gap.size - self.plan.burden(&shared.gauge.burdens));
            return if self.haul(shared, meter)? || self.deliver(shared, meter)? {
                Ok(())
            } else {
                self.set_out(shared, excursions, meter)
            };
        };
        let side = if patience[Forward] >= patience[Backward] { Forward } else { Backward };
        if patience[side] == 0 {
            return self.ruin(shared, meter);
        }
        let (before, other) = (meter.used(), &self.plan.positions[side.opposite()]);
        match excursions[side].advance(shared, other, self.plan.gap, meter)? {
            Outcome::Nothing => {
                patience[side] = patience[side].saturating_sub(meter.used() - before)
            }
            Outcome::Exhausted => patience[side] = 0,
            Outcome::Gain(pushes, gap) => {
                self.plan.extend(&shared.grid, side, &pushes, gap)?;
                self.patience = None;
            }
        }
        Ok(())
    }

    /// Tries to take a box straight to one of the targets that the stranding test has emptied last.
    /// Those can be filled without stranding another.
    fn deliver(&mut self, shared: &mut Shared, meter: &mut Meter) -> Result<bool, Limit> {
        let (weights, mut ends) = (shared.weights, Vec::new());
        for side in
            Side::BOTH.into_iter().filter(|&side| weights.sides[side] && weights.stranded > 0)
        {
            let last =
                shared.gauge.stranding.order[side.opposite()].iter().rev().take(DELIVERY_TARGETS);
            ends.extend(
                (0..).zip(last).map(|(rank, &end)| (rank + shared.random.u8(..3), side, end)),
            );
        }
        ends.sort_by_key(|&(rank, ..)| rank);
        for (_, side, end) in ends {
            let [own, other] = [side, side.opposite()].map(|it| &self.plan.positions[it]);
            let (stranding, mut work) = (&mut shared.gauge.stranding, 0);
            let routes = stranding.deliveries(
                &shared.grid,
                side,
                own,
                (&other.boxes, end),
                DELIVERY_BOXES,
                &mut work,
            );
            meter.spend(work)?;
            for pushes in routes {
                if self.try_moves(shared, side, &[pushes], meter)? {
                    self.streak += 1;
                    return Ok(true);
                }
            }
        }
        self.streak = 0;
        Ok(false)
    }

    /// While deliveries go well, makes many in one go, and measures the gap only after the last. The
    /// targets come in the order of the stranding test, each with the nearest box.
    fn haul(&mut self, shared: &mut Shared, meter: &mut Meter) -> Result<bool, Limit> {
        if self.streak < 2 {
            return Ok(false);
        }
        let Shared { grid, gauge: Gauge { stranding, .. }, weights, .. } = shared;
        let side = if weights.sides[Forward] { Forward } else { Backward };
        let (mut moved, mut moves, mut work) = (self.plan.positions[side].clone(), Vec::new(), 0);
        let targets = &self.plan.positions[side.opposite()].boxes;
        for end in stranding.order[side.opposite()].clone().into_iter().rev().take(self.streak) {
            let mut routes = stranding.deliveries(grid, side, &moved, (targets, end), 1, &mut work);
            let Some(pushes) = routes.pop() else { break };
            pushes.iter().for_each(|&push| moved.make(grid, side, push));
            moves.push(pushes);
            meter.spend(std::mem::take(&mut work))?;
        }
        meter.spend(work)?;
        let has_gained = !moves.is_empty() && self.try_moves(shared, side, &moves, meter)?;
        self.streak = if has_gained { 2 * moves.len() } else { 0 };
        if !has_gained && !moves.is_empty() {
            // The stranding test has to be that of the plan again.
            self.measure(shared, meter)?;
        }
        Ok(has_gained)
    }

    /// Makes `moves` of `side` if they narrow the gap, and says whether they do.
    fn try_moves(
        &mut self,
        shared: &mut Shared,
        side: Side,
        moves: &[Vec<Push>],
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        let (plan, mut moved) = (&self.plan, self.plan.positions[side].clone());
        moves.iter().flatten().for_each(|&push| moved.make(&shared.grid, side, push));
        let gap = shared.gap(side, [&moved, &plan.positions[side.opposite()]], plan.gap, meter)?;
        if gap.size >= plan.gap.size {
            return Ok(false);
        }
        moves.iter().try_for_each(|pushes| self.plan.extend(&shared.grid, side, pushes, gap))?;
        Ok(true)
    }

    fn set_out(
        &mut self,
        shared: &mut Shared,
        excursions: &mut [Excursion; 2],
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (Shared { grid, gauge, focus, weights, .. }, positions) =
            (&mut *shared, &self.plan.positions);
        gauge.flow.pushes(grid, positions.each_ref().map(|it| &it.boxes), meter)?;
        if let Some(centre) = self.centre.filter(|_| weights.focuses) {
            focus.clear();
            for (now, before) in positions.iter().zip(&self.base.positions) {
                for square in now.boxes.differences(&before.boxes).chain([centre]) {
                    Window::around(grid, square).paint(focus, Window::diamond(3));
                }
            }
        }
        let mut patience = [0; 2];
        for side in Side::BOTH {
            if shared.weights.sides[side] {
                // Chance says which side goes first.
                patience[side] = shared.weights.patience + shared.random.u64(..4);
                excursions[side].set_out(shared, positions, meter)?;
            }
        }
        self.patience = Some(patience);
        Ok(())
    }

    /// Takes back the last few moves around a square where something is left to do. The moves
    /// made elsewhere stay, however late they came.
    fn ruin(&mut self, shared: &mut Shared, meter: &mut Meter) -> Result<(), Limit> {
        shared.note_dead_end(self.plan.positions.each_ref())?;
        let Shared { grid, random, weights, gauge, .. } = &mut *shared;
        if self.plan.gap.size <= self.base.gap.size + random.i64(0..=weights.tolerance) {
            std::mem::swap(&mut self.plan, &mut self.base);
        }
        let mut business: Vec<_> = self.base.unsettled().collect();
        self.base.gap.size -= self.base.burden(&gauge.burdens);
        gauge.burdens.raise(&business, random);
        self.base.gap.size += self.base.burden(&gauge.burdens);

        business.extend(self.base.positions[Forward].player);
        let centre = *self.centre.insert(business[random.u32(..business.len() as u32) as usize]);
        let (mut radius, count) = (usize::from(random.u8(1..=4)), 1 << random.u8(..7));
        while random.u8(..3) == 0 {
            radius = radius.saturating_add(1 + radius / 2);
        }
        let centre = grid.cell(centre);
        let is_near = |square| {
            let cell = grid.cell(square);
            cell.row.abs_diff(centre.row).max(cell.column.abs_diff(centre.column)) <= radius
        };
        let mut work = 0;
        for side in Side::BOTH {
            let history = &self.base.histories[side];
            let near = (history.moves().enumerate().rev()).filter(|(_, pushes)| {
                pushes.iter().any(|&it| is_near(it.from()) || is_near(grid.target(it)))
            });
            let dropped: Vec<_> = near.map(|(number, _)| number).take(count).collect();
            self.plan.positions[side] =
                self.plan.histories[side].replay(grid, side, history, &dropped, &mut work)?;
        }
        meter.spend(work)?;
        self.measure(shared, meter)
    }
}
