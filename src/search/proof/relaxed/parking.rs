//! The bound for boxes that have to be parked: brought past the goals, and back when their turn has come.
//!
//! Where the goals fill from the far side, a search from the goals pulls most boxes out that way. It sees little
//! waste if they may all vanish on the few starts there.
//!
//! This search from the goals is exact within a *zone*, and lets boxes vanish only outside it. Its heights come
//! from [prices](super::prices) on the starts, which are fitted anew each time that it has cleared the board. When they
//! gain no more, the zone takes in the squares on which boxes have vanished. It counts only the waste that a claim from
//! the start has not charged, and so adds to that.

use std::sync::Arc;

use super::{
    claim::{Claim, Sum},
    prices::{self, Clearing},
    search::{RelaxedSearch, Step},
};
use crate::search::{
    board::{Backward, Bitboard, Push},
    engine::Progress,
    outcome::Limit,
    proof::{
        Context, Facts,
        bound::{distances::Distances, waste::Waste},
    },
    store::Charge,
};

/// With more boxes, a fit would take too long for one step.
pub const MOST_BOXES: usize = 64;
/// The most times that prices are fitted for one zone.
const MOST_FITS: usize = 12;

/// What every solution wastes: on the pushes of a claim that was given, by further heights, and by a claim under those.
#[derive(Clone)]
pub struct Shown<const W: usize> {
    pub given: Sum<W>,
    pub heights: Arc<Waste<W>>,
    pub claim: Claim<W>,
}

impl<const W: usize> Shown<W> {
    pub fn wasted(&self) -> u32 {
        self.heights.bound(self.given.waste().saturating_add(self.claim.waste))
    }
}

pub struct Parking<const W: usize> {
    search: RelaxedSearch<W>,
    prices: Vec<i32>,
    /// What that search has shown, and the most that any has.
    now: Shown<W>,
    pub best: Shown<W>,
    zone: Bitboard<W>,
    /// With this zone: how the board was cleared, where boxes have vanished, and the most waste with its prices.
    clearings: Vec<Clearing>,
    exits: Bitboard<W>,
    record: (u32, Vec<i32>),
    _clearings: Charge,
}

/// What each push wastes, unless the `given` claim has charged it.
fn uncharged<'a, const W: usize>(
    waste: &'a Waste<W>,
    given: &Sum<W>,
) -> impl Fn(Push) -> u32 + use<'a, W> {
    let charged = given.pushes();
    move |push| if charged[push.direction()].has(push.from()) { 0 } else { waste.of(push) }
}

impl<const W: usize> Parking<W> {
    pub fn new(facts: &Facts<W>, waste: &Waste<W>, given: &Sum<W>) -> Result<Self, Limit> {
        let (board, costs) = (&facts.board, uncharged(waste, given));
        let distances =
            Arc::new(Distances::new(board, Backward, &costs, &facts.memory, &facts.clock)?);
        let (prices, zone) =
            (vec![0; board.box_count()], board.floor.within_steps(board.origin[Backward], 1));
        let heights = Arc::new(Waste::priced(board, Backward, &costs, distances, &prices));
        let search = Self::search(facts, &heights, zone)?;
        let now = Shown { given: given.clone(), heights, claim: search.claim };
        let _clearings = Charge::new(&facts.memory, 2 * MOST_FITS * prices.len().pow(2))?;
        let (best, record, exits) = (now.clone(), (0, prices.clone()), Bitboard::EMPTY);
        Ok(Self {
            search,
            prices,
            now,
            best,
            zone,
            clearings: Vec::new(),
            exits,
            record,
            _clearings,
        })
    }

    fn search(
        facts: &Facts<W>,
        heights: &Waste<W>,
        zone: Bitboard<W>,
    ) -> Result<RelaxedSearch<W>, Limit> {
        let search = RelaxedSearch::new(facts, heights, Backward, facts.board.origin[Backward])?;
        Ok(search.with_sinks(facts.board.floor.squares - zone))
    }

    /// Expands one position. It retires once no box has had to vanish.
    pub fn step(&mut self, cx: &mut Context<W>, waste: &Waste<W>) -> Result<Progress, Limit> {
        let progress = self.search.step(cx, &self.now.heights)?;
        if self.search.claim.waste > self.now.claim.waste {
            self.now.claim = self.search.claim;
        }
        if self.now.wasted() > self.best.wasted() {
            self.best = self.now.clone();
        }
        if progress == Progress::Retired { self.tighten(cx, waste) } else { Ok(progress) }
    }

    /// Starts the next search, with other prices or a larger zone.
    fn tighten(&mut self, cx: &mut Context<W>, waste: &Waste<W>) -> Result<Progress, Limit> {
        let (board, costs) = (cx.board(), uncharged(waste, &self.now.given));
        let plan = self.search.plan(board);
        for step in &plan {
            if let &Step::Vanish(.., [sink, _]) = step {
                self.exits |= Bitboard::one(sink);
            }
        }
        self.clearings.push(Clearing::new(&self.now.heights, &costs, &plan));
        if self.now.wasted() >= self.record.0 {
            self.record = (self.now.wasted(), self.prices.clone());
        }
        let (fitted, boxes) = (prices::fit(&self.clearings, &self.record.1), board.box_count());
        let work =
            prices::STEPS as usize * self.clearings.len() * boxes / 100 + board.layout.area() / 16;
        cx.spend((work * boxes) as u64)?;
        match fitted.filter(|it| *it != self.prices && self.clearings.len() < MOST_FITS) {
            Some(prices) => self.prices = prices,
            None if self.exits.within(self.zone) => return Ok(Progress::Retired),
            None => {
                (self.zone, self.prices, self.record.0) =
                    (self.zone | self.exits, self.record.1.clone(), 0);
                self.clearings.clear();
            }
        }
        let distances = self.now.heights.distances.clone();
        self.now.heights =
            Arc::new(Waste::priced(board, Backward, &costs, distances, &self.prices));
        self.search = Self::search(cx.facts, &self.now.heights, self.zone)?;
        self.now.claim = self.search.claim;
        Ok(Progress::Paused)
    }
}
