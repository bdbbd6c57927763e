//! What to make, and whether that can be made at all.

use std::{num::NonZeroUsize, ops::RangeInclusive, time::Duration};

use super::{GenerateError, Trap, room::Model};
use crate::{Cancel, Level, Tile};

/// The most cells within the outer walls. A larger board gets no proofs.
const MOST_CELLS: usize = 1024;
const MOST_LEVELS: usize = 10_000_000;

/// What to make. The default is ten levels of 10×10 cells with four boxes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The width and the height, with the outer walls.
    pub size: Option<(usize, usize)>,
    /// The number of boxes. For a contest the default is three.
    pub boxes: Option<usize>,
    /// Each new level takes its size, its boxes and its share of walls from one of these, as far as they are not given.
    pub like: Vec<Level>,
    /// For the fewest moves.
    pub moves: RangeInclusive<u64>,
    /// For the fewest pushes.
    pub pushes: Option<RangeInclusive<u64>>,
    /// For the [difficulty](crate::analysis::difficulty).
    pub difficulty: Option<RangeInclusive<f64>>,
    /// How many levels.
    pub count: usize,
    /// Another seed gives other levels.
    pub seed: u64,
    /// No new level is a twin of one of these.
    pub exclude: Vec<Level>,
    /// Whether two of three levels with a solution are to have a [`Trap`].
    pub contest: bool,
    /// The share of the levels, from 0 to 1, that are to have no solution.
    pub unsolvable: f64,
    /// Go on for so long, and keep the hardest levels.
    pub total_time: Option<Duration>,
    /// Without a total time, give up when no new level has come for so long. The default is 10 s.
    pub time_limit: Option<Duration>,
    /// A draft is dropped if its proof takes more nodes.
    pub node_limit: u64,
    /// The threads. The default is every core.
    pub jobs: Option<NonZeroUsize>,
    /// The bytes for the searches. The default is half of the machine's.
    pub memory_limit: Option<u64>,
    /// Ends it with the levels so far.
    pub cancel: Cancel,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            size: None,
            boxes: None,
            like: Vec::new(),
            moves: 1..=u64::MAX,
            pushes: None,
            difficulty: None,
            count: 10,
            seed: 0,
            exclude: Vec::new(),
            contest: false,
            unsolvable: 0.0,
            total_time: None,
            time_limit: Some(Duration::from_secs(10)),
            node_limit: 500_000,
            jobs: None,
            memory_limit: None,
            cancel: Cancel::default(),
        }
    }
}

impl Request {
    /// What the new levels may be like. There is at least one.
    pub(super) fn models(&self) -> Result<Vec<Model>, GenerateError> {
        let refuse = |why: &str| Err(GenerateError::Impossible(why.into()));
        let pushes = self.pushes.clone().unwrap_or(1..=u64::MAX);
        if self.moves.is_empty()
            || pushes.is_empty()
            || self.difficulty.iter().any(|it| it.is_empty())
        {
            return refuse("a range is empty");
        } else if *self.moves.end() < (*pushes.start()).max(1) || *pushes.end() == 0 {
            return refuse("a level needs a push, and every push is a move");
        } else if !(0.0..=1.0).contains(&self.unsolvable) {
            return refuse("the share of unsolvable levels is not between none and all");
        } else if self.count > MOST_LEVELS {
            return refuse(&format!("the count is over the limit of {MOST_LEVELS}"));
        }
        let mut models = Vec::from_iter(self.like.iter().map(|it| self.model(Some(it))));
        if models.is_empty() {
            models.push(self.model(None));
        }
        if let Some(Err(why)) = models.first().filter(|_| models.iter().all(Result::is_err)) {
            return refuse(why);
        }
        Ok(models.into_iter().flatten().collect())
    }

    fn model(&self, like: Option<&Level>) -> Result<Model, String> {
        let (mut size, mut boxes, mut share) = ((10, 10), if self.contest { 3 } else { 4 }, None);
        if let Some(level) = like {
            let (first, last) = level.bounds(Tile::is_inside);
            let (width, height) = (last.column - first.column + 1, last.row - first.row + 1);
            share = Some((level.cells(Tile::is_inside).len(), width * height));
            (size, boxes) =
                ((width + 2, height + 2), level.cells(|it| it.is_inside() && it.has_box()).len());
        }
        let ((width, height), boxes) = (self.size.unwrap_or(size), self.boxes.unwrap_or(boxes));
        let cells = width.saturating_sub(2).saturating_mul(height.saturating_sub(2));
        if cells > MOST_CELLS {
            return Err(format!(
                "{width}x{height} is over the limit of {MOST_CELLS} cells within the outer walls"
            ));
        } else if boxes == 0 {
            return Err("a level needs a box".into());
        } else if cells < boxes.saturating_add(2) || width.max(height) < 5 {
            return Err(format!(
                "{width}x{height} has no room within its outer walls to push so many boxes"
            ));
        }
        // Half of the cells, but more where boxes would have little room.
        let usual = (cells / 2).max((12 + 4 * boxes).min(cells - cells / 8));
        let floor = share.map_or(usual, |(floor, all)| cells * floor / all).clamp(boxes + 2, cells);
        Ok(Model { width, height, boxes, floor })
    }

    /// What the level with this index is to catch. The unsolvable ones are spread evenly.
    pub(super) fn trap(&self, index: usize) -> Option<Trap> {
        let unsolvable = |count: usize| (count as f64 * self.unsolvable).round() as usize;
        if unsolvable(index + 1) > unsolvable(index) {
            return Some(Trap::HiddenDeadlock);
        }
        let traps = [None, Some(Trap::Detour), Some(Trap::LeavesGoal)];
        traps[(index - unsolvable(index)) % traps.len()].filter(|_| self.contest)
    }
}
