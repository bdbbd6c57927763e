//! Where a better solution leaves the one that a designer has stored.

use super::{
    inquiry::{Inquiry, bisect},
    line::{Push, played, pushes_of, walked},
};
use crate::{Level, Solution, replay};

/// A solution that beats the stored one. If the best is proven, it is a best one that keeps to the stored pushes for
/// as long as any does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortcut {
    /// The better solution.
    pub solution: Solution,
    /// How it differs.
    pub kind: ShortcutKind,
    /// The pushes that both make before they part. For a shorter walk, those before the first such walk.
    pub after: usize,
}

/// How a [`Shortcut`] differs from the stored solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShortcutKind {
    /// It has the same pushes in the same order, and shorter walks.
    Walk,
    /// It has the same pushes in another order.
    Order,
    /// It has other pushes.
    Idea,
}

impl ShortcutKind {
    /// The name in a table of findings.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Order => "order",
            Self::Idea => "idea",
        }
    }
}

impl Shortcut {
    pub(super) fn between(level: &Level, stored: &Solution, solution: Solution) -> Self {
        let [old, new] = [stored, &solution].map(|it| pushes_of(level, it.steps()));
        let mut keys = [&old, &new].map(|it| Vec::from_iter(it.iter().map(Push::key)));
        let shared =
            |is_same: fn(&(&Push, &Push)) -> bool| old.iter().zip(&new).take_while(is_same).count();
        if keys[0] == keys[1] {
            return Self { solution, kind: ShortcutKind::Walk, after: shared(|it| it.0 == it.1) };
        }
        keys.iter_mut().for_each(|it| it.sort_unstable());
        let kind = if keys[0] == keys[1] { ShortcutKind::Order } else { ShortcutKind::Idea };
        Self { solution, kind, after: shared(|it| it.0.key() == it.1.key()) }
    }
}

/// What beats `stored`, given a `best` solution.
pub(super) fn find(
    inquiry: &mut Inquiry<'_>,
    level: &Level,
    stored: &Solution,
    best: &Solution,
) -> Option<Option<Shortcut>> {
    if inquiry.cost(stored.length()) <= inquiry.cost(best.length()) {
        return Some(None);
    }
    let steps = walked(level, &pushes_of(level, stored.steps()))?;
    let (pushes, mut latest) = (pushes_of(level, &steps), best.clone());
    // The first stored push after which no best solution is left.
    bisect(pushes.len(), |at| {
        let opening = &steps[..pushes[at].moves];
        let before = (opening.len() as u64, at as u64 + 1);
        let rest = inquiry.within(&played(level, opening).position(), before, best.length())?;
        let Some(rest) = rest else { return Some(true) };
        latest =
            replay(level, opening.iter().map(|it| it.direction).chain(rest.directions())).ok()?;
        Some(false)
    })?;
    Some(Some(Shortcut::between(level, stored, latest)))
}
