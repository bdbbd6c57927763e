//! Which engines each kind of board has.
//!
//! To add an engine, implement [`Engine`] in a file of its own, give it a row in the table of
//! [shares](super::shares), and start it here.

use super::{job::shorten, shares::Kind, situation::Size};
use crate::search::{
    board::{Backward, Forward},
    engine::{Engine, Knowledge},
    find::{fess::Fess, repair::Repair},
    improve::{Optimizer, Segments},
    options::Options,
    outcome::Limit,
    proof::{
        Facts,
        astar::Astar,
        bidirectional::Bidirectional,
        fewest_pushes::FewestPushes,
        huge::{HugeAstar, HugeFacts},
        learn::{CorralLearner, SubsetLearner},
        relaxed::Relaxed,
        slope_optimizer::SlopeOptimizer,
        small::Small,
    },
};

type Started<F> = Result<Option<Box<dyn Engine<F>>>, Limit>;

/// What the portfolio needs to know of a kind of board.
pub trait Roster: Knowledge {
    /// A `worker` of an engine, unless that engine does not apply.
    fn start(&self, kind: Kind, worker: usize, options: &Options) -> Started<Self>;

    fn box_count(&self) -> usize;

    fn size(&self) -> Size;

    /// Whether the engines of the easy stage have to start again, now that the level is hard.
    fn outdates_easy_engines(&self) -> bool {
        false
    }
}

impl<const W: usize> Roster for Facts<W> {
    fn start(&self, kind: Kind, worker: usize, options: &Options) -> Started<Self> {
        let is_small = !self.is_hard && Small::suits(self);
        Ok(Some(match (kind, &self.waste, &self.slope) {
            (Kind::Small, ..) if is_small => Box::new(Small::new(self)?),
            (Kind::Bidirectional, ..) if !is_small => {
                Box::new(Bidirectional::new(self, self.costs)?)
            }
            (Kind::Subsets, ..) if self.box_count() > 1 => {
                Box::new(SubsetLearner::new(1, &self.memory)?)
            }
            (Kind::Corrals, ..) => Box::new(CorralLearner::default()),
            (Kind::SlopeOptimizer, _, Some(slope)) => Box::new(SlopeOptimizer::new(self, slope)?),
            (Kind::Relaxed, Some(waste), _) => Box::new(Relaxed::new(self, waste)?),
            (Kind::Astar, Some(waste), _) => Box::new(Astar::new(self, waste)?),
            (Kind::FewestPushes, ..) if !self.costs.by_regions() => {
                Box::new(FewestPushes::new(self)?)
            }
            (Kind::Fess, ..) => Box::new(Fess::new(self.params.seed_of(worker))),
            (Kind::Repair, ..) => {
                Box::new(Repair::new(self.grid(), worker, options, &self.memory)?)
            }
            (Kind::Optimizer, ..) => Box::new(Optimizer::new(self)?),
            _ => return Ok(None),
        }))
    }

    fn box_count(&self) -> usize {
        self.board.box_count()
    }

    fn size(&self) -> Size {
        Size::of(self.board.live.len(), self.box_count())
    }

    fn outdates_easy_engines(&self) -> bool {
        // Positions filed without regard to symmetry cannot be mixed with least images, nor two potentials.
        Small::suits(self) || !self.symmetries.is_empty() || self.has_faces
    }
}

impl Roster for HugeFacts {
    fn start(&self, kind: Kind, worker: usize, options: &Options) -> Started<Self> {
        // Only the exact search insists on a push where the level starts solved.
        let may_guess = self.grid.origin[Forward].boxes != self.grid.origin[Backward].boxes;
        Ok(Some(match kind {
            Kind::Huge => Box::new(HugeAstar::new(self)?),
            Kind::Repair if may_guess => {
                Box::new(Repair::new(self.grid(), worker, options, &self.memory)?)
            }
            Kind::Segments if may_guess => Box::new(Segments::new(self, shorten)?),
            _ => return Ok(None),
        }))
    }

    fn box_count(&self) -> usize {
        self.grid.origin[Forward].boxes.iter().count()
    }

    fn size(&self) -> Size {
        Size::Huge
    }
}
