//! Tries one [patch](super::patch) after another, drawn by lot: Paul Shaw's large neighbourhood search.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{
    line::Line,
    patch::{Mending, Patch},
};
use crate::search::{
    board::{Bitboard, Forward},
    engine::Costs,
    outcome::Limit,
    proof::{Context, Facts},
};

/// Pushes that it draws at most, in looking for one that wastes something.
const DRAWS: usize = 4;

/// About the steps that a push brings with it.
const WALK_PER_PUSH: u64 = 4;
/// What a stray box may count, in quarters of such a push.
const STRAY_QUARTERS: RangeInclusive<u64> = 4..=16;

pub struct Patches<const W: usize> {
    mending: Option<Mending<W>>,
    random: Rng,
    /// The pushes that it has searched again since the last gain.
    pub searched: u64,
    /// The most positions that a visit of the next [`Patch`] expands.
    pub beam: u64,
}

impl<const W: usize> Patches<W> {
    pub fn new(facts: &Facts<W>, seed: u64) -> Self {
        Self {
            mending: None,
            random: Rng::with_seed(seed),
            searched: 0,
            beam: facts.params.patch_beam,
        }
    }

    /// Whether it is in the middle of a patch. The line must not change then.
    pub fn is_busy(&self) -> bool {
        self.mending.is_some()
    }

    /// Starts afresh, for another line or other costs.
    pub fn reset(&mut self) {
        (self.mending, self.searched) = (None, 0);
    }

    /// Draws a patch, or searches a visit. Returns whether `line` has gained by `costs`.
    pub fn step(
        &mut self,
        cx: &mut Context<W>,
        line: &mut Line<W>,
        costs: Costs,
    ) -> Result<bool, Limit> {
        let Some(mending) = &mut self.mending else {
            self.mending = self.draw(cx.facts, line, costs)?;
            return cx.spend(10 + line.strides.len() as u64 / 8).map(|()| false);
        };
        if mending.step(cx, line)? {
            return Ok(false);
        }
        let (gain, pushes) = mending.result(line);
        // A level that starts solved has come here only if it needs a push.
        let is_taken = pushes.len() + line.strides.len() > mending.span.len();
        if is_taken {
            line.replace(mending.span.clone(), pushes)?;
        }
        self.mending = None;
        self.searched *= u64::from(gain == 0 || !is_taken);
        line.settle(cx).map(|()| gain > 0 && is_taken)
    }

    fn draw(
        &mut self,
        facts: &Facts<W>,
        line: &Line<W>,
        costs: Costs,
    ) -> Result<Option<Mending<W>>, Limit> {
        let (floor, params, random) = (&facts.board.floor, &facts.params, &mut self.random);
        let wastes = |at: usize| {
            let push = line.strides[at].push;
            facts.potential.as_ref().is_none_or(|it| it.waste(floor, Forward, push) > 0)
        };
        let drawn = [(); DRAWS].map(|()| random.usize(..line.strides.len()));
        let at = drawn.into_iter().find(|&at| wastes(at)).unwrap_or(drawn[0]);

        // A wider beam has room for more squares.
        let most = params.patch_squares
            + params.patch_growth * u64::from((self.beam / params.patch_beam).ilog2());
        let size = random.u64(most / 3..=most) as usize;
        let squares = self.squares(facts, line, at, size);
        let stray =
            costs.push.max(WALK_PER_PUSH * costs.walk) * self.random.u64(STRAY_QUARTERS) / 4;
        let patch = Patch { squares, beam: self.beam as usize, costs, stray };

        let (mut visits, around) = (patch.visits(facts, line), params.patch_visits as usize);
        let own = visits.partition_point(|it| it.kept.end <= at);
        visits.truncate(own + 1 + around);
        visits.drain(..own.saturating_sub(around));
        self.searched += visits.iter().map(|it| it.within.len() as u64).sum::<u64>().max(1);
        (!visits.is_empty()).then(|| Mending::new(facts, line, patch, visits)).transpose()
    }

    /// About `size` squares around push `at`. Half of the time, most are those that boxes pass over.
    fn squares(&mut self, facts: &Facts<W>, line: &Line<W>, at: usize, size: usize) -> Bitboard<W> {
        let (board, random) = (&facts.board, &mut self.random);
        let touched = |at: usize| board.floor.toggle(Bitboard::EMPTY, line.strides[at].push);
        let mut squares = touched(at);
        for _ in 0..if random.bool() { 4 * line.strides.len() } else { 0 } {
            let more = touched(random.usize(..line.strides.len()));
            if more.meets(squares) {
                squares |= more;
                if 4 * squares.len() >= 3 * size {
                    break;
                }
            }
        }
        for ring in board.floor.rings(squares, Bitboard::EMPTY).skip(1) {
            let Some(room @ 1..) = size.checked_sub(squares.len()) else { break };
            squares |= random.choose_multiple(ring & board.live, room).into_iter().collect();
        }
        squares
    }
}
