//! Looks for any solution, on a board of any size, by ruin and repair: the large neighbourhood
//! search of Paul Shaw, with moves for decisions. It proves nothing.
//!
//! One position is pushed on from the start, and one is pulled back from the goals. Each short
//! [`excursion`] narrows the [`gap`] between them, and is kept. When none does any more, some of the
//! moves around a trouble spot are taken back, and all others that are still legal stay. So a
//! mistake in one corner does not cost the work done since in the others, as it does in a tree
//! search. That is what a level of hundreds of boxes needs.

mod attempt;
mod burdens;
mod excursion;
mod flow;
mod gap;
mod history;
mod novelty;
mod queue;
mod shapes;
mod shared;
mod stranding;
mod strategies;
#[cfg(test)]
mod tests;

use self::{
    attempt::{Attempt, Plan},
    excursion::Excursion,
    shared::Shared,
    strategies::{ALL, Weights},
};
use crate::search::{
    board::{Backward, Forward, Side},
    engine::{Costs, Engine, Found, Knowledge, Progress, Slice},
    grid::{Grid, Position, Push, Walker},
    meter::{Clock, Meter},
    options::Options,
    outcome::Limit,
    params::Params,
    store::{Charge, Memory},
};

/// What the tables that are not in buffers take for each block of the grid, at most.
const BLOCK_BYTES: usize = 64 * 96;

/// On a floor several times this size, short excursions get as many times their patience.
const USUAL_FLOOR: u64 = 250;

/// A hash of one word.
#[inline(always)]
fn scatter(word: u64) -> u64 {
    let fold = |word: u64, factor: u128| {
        let product = u128::from(word) * factor;
        product as u64 ^ (product >> 64) as u64
    };
    fold(fold(word ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15), 0x2545_f491_4f6c_dd1d)
}

/// How a strategy has fared.
#[derive(Clone, Copy)]
struct Account {
    attempts: u64,
    spent: u64,
    /// The fewest boxes that it has had left.
    left: usize,
}

/// An attempt at work.
struct Running {
    attempt: Attempt,
    /// The index of the attempt's strategy.
    strategy: usize,
    /// The attempt's nodes in all, and until its last record.
    spent: u64,
    fruitful: u64,
}

/// One worker. Workers share nothing.
pub struct Repair {
    /// Which worker it is. Each begins with another strategy.
    number: usize,
    params: Params,
    clock: Clock,
    costs: Costs,
    memory: Memory,
    shared: Shared,
    excursions: [Excursion; 2],
    running: Option<Running>,
    accounts: [Account; ALL.len()],
    /// Of the plans that attempts have ended with, the one with the fewest boxes left.
    relay: Option<Plan>,
    /// The positions of the plan that has had the fewest boxes left.
    closest: [Position; 2],
    _tables: Charge,
}

impl Repair {
    pub fn new(
        grid: Grid,
        number: usize,
        options: &Options,
        memory: &Memory,
    ) -> Result<Self, Limit> {
        let (params, _tables) =
            (&options.params, Charge::new(memory, grid.blocks() * BLOCK_BYTES)?);
        let shared = Shared::new(grid, ALL[0].weights, params.seed_of(number), params, memory)?;
        let [forward, backward] =
            [Forward, Backward].map(|it| Excursion::new(&shared.grid, it, memory));
        Ok(Self {
            number,
            params: *params,
            clock: memory.clock(),
            costs: Costs::of(options.objective),
            memory: memory.clone(),
            excursions: [forward?, backward?],
            running: None,
            relay: None,
            accounts: [Account { attempts: 0, spent: 0, left: usize::MAX }; ALL.len()],
            closest: shared.grid.origin.clone(),
            shared,
            _tables,
        })
    }

    /// Works until the meter has nothing left. It retires with the pushes of its solution, if it has one.
    fn work(&mut self, meter: &mut Meter) -> Result<(Progress, Vec<Push>), Limit> {
        while meter.left() > 0 {
            let before = meter.used();
            let Some(mut running) =
                self.running.take().map_or_else(|| self.start(meter), |it| Ok(Some(it)))?
            else {
                return Ok((Progress::Retired, Vec::new()));
            };
            let goes_on = self.go_on(&mut running, before, meter);
            self.accounts[running.strategy].spent += meter.used() - before;
            match running.attempt.solution(&self.shared.grid) {
                Some(pushes) => return Ok((Progress::Retired, pushes)),
                None if goes_on? => self.running = Some(running),
                None => {
                    let plans = [running.attempt.into_plan()].into_iter().chain(self.relay.take());
                    self.relay = plans.min_by_key(Plan::left);
                }
            }
        }
        Ok((Progress::Paused, Vec::new()))
    }

    /// Starts an attempt with the strategy that has had the least of its share. A strategy that has come
    /// closest has a larger share.
    fn start(&mut self, meter: &mut Meter) -> Result<Option<Running>, Limit> {
        let (params, least) = (&self.params, self.least_left());
        let had = |at: usize| {
            let account = self.accounts[at];
            let favour = if account.left <= least.saturating_add(least / 4) {
                params.repair_favour
            } else {
                1
            };
            (
                account.spent / (ALL[at].share * favour),
                (at + ALL.len() - self.number % ALL.len()) % ALL.len(),
            )
        };
        let strategy = (0..ALL.len()).min_by_key(|&at| had(at)).unwrap_or(0);
        let weights =
            ALL[strategy].weights(self.accounts[strategy].attempts, &mut self.shared.random);
        self.accounts[strategy].attempts += 1;
        let roominess = (self.shared.grid.floor.iter().count() as u64 / USUAL_FLOOR).clamp(1, 5);
        let weights = Weights {
            patience: weights.patience * if weights.focuses { roominess } else { 1 },
            ..weights
        };
        self.shared.begin_attempt(weights, &self.memory)?;
        let takes_over = self.shared.random.u64(..100) < self.params.repair_relay_percent;
        let earlier = self.relay.as_ref().filter(|_| takes_over);
        let attempt = Attempt::new(&mut self.shared, earlier, &self.memory, meter)?;
        Ok(attempt.map(|attempt| Running { attempt, strategy, spent: 0, fruitful: 0 }))
    }

    fn least_left(&self) -> usize {
        self.accounts.iter().map(|account| account.left).fold(usize::MAX, usize::min)
    }

    /// Goes on with an attempt, whose work has been counted up to the meter's `counted`. Returns
    /// whether it is worth another slice: it has set a record in the last third of its nodes.
    fn go_on(
        &mut self,
        running: &mut Running,
        counted: u64,
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        let (attempt, earlier) = (&mut running.attempt, running.spent);
        let stretch = self.accounts[running.strategy].attempts.isqrt();
        let grace = (self.params.repair_patience * stretch).max(3 * self.shared.weights.patience);
        while meter.left() > 0 && !attempt.has_met() {
            let record = attempt.record;
            attempt.advance(&mut self.shared, &mut self.excursions, meter)?;
            running.spent = earlier + meter.used() - counted;
            if attempt.record < record {
                running.fruitful = running.spent;
                let left = attempt.plan.left();
                if left < self.least_left() {
                    self.closest.clone_from(&attempt.plan.positions);
                }
                let account = &mut self.accounts[running.strategy];
                account.left = account.left.min(left);
            }
            if running.spent > running.fruitful + running.fruitful / 2 + grace {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<F: Knowledge> Engine<F> for Repair {
    fn run(&mut self, cx: &mut Slice<F>) -> Result<Progress, Limit> {
        let (end, grid) = (self.work(cx.meter), &self.shared.grid);
        cx.report.tally.merge(&std::mem::take(&mut self.shared.tally));
        for (side, Position { boxes, player }) in Side::BOTH.into_iter().zip(&self.closest) {
            let (left, boxes) = grid.describe(side, boxes);
            if let Some(player) = *player {
                cx.report.note(side, left, grid.cell(player), boxes);
            }
        }
        let (progress, pushes) = end?;
        // A level that starts solved is left to the engines that insist on a push.
        if !pushes.is_empty() {
            let steps = Walker::new(grid, &self.memory)?.steps(grid, &pushes, &self.clock)?;
            let cost = self.costs.total(steps.len().max(pushes.len()), pushes.len());
            cx.report.solution = Some(Found { cost, steps });
        }
        Ok(progress)
    }
}
