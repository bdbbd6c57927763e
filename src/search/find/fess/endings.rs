//! Where searches have ended, for later ones to go on from.

use fastrand::Rng;

use super::{cells::rank, score::Score};
use crate::search::board::Side;

/// The most endings that are kept.
const MOST: usize = 1024;

/// The best position of a search that is over.
#[derive(Clone, Copy)]
pub struct Ending {
    pub score: Score,
    pub side: Side,
    pub state: u32,
}

/// The endings of one worker, the best first.
#[derive(Default)]
pub struct Endings(pub Vec<Ending>);

impl Endings {
    pub fn add(&mut self, ending: Ending) {
        self.0.insert(self.0.partition_point(|it| it.score < ending.score), ending);
        self.0.truncate(MOST);
    }

    /// Takes an ending out by lot, and more likely a good one.
    pub fn draw(&mut self, random: &mut Rng) -> Option<Ending> {
        let at = rank(random, self.0.len(), 3);
        (at < self.0.len()).then(|| self.0.remove(at))
    }
}
