//! Tells a caller of each better solution and bound, while the search goes on.

use std::{
    fmt,
    panic::{RefUnwindSafe, UnwindSafe},
    sync::Arc,
};

use super::Objective;
use crate::Solution;

/// News from a search: a better solution, a higher bound, or both.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Improvement<'a> {
    /// A solution that beats all earlier ones, if there is a new one. It has passed a replay.
    pub solution: Option<&'a Solution>,
    /// No solution is below this in the objective's first measure.
    pub lower_bound: u64,
    /// What the search minimises.
    pub objective: Objective,
    /// The work done so far.
    pub nodes: u64,
}

/// A function that is called with each [`Improvement`], on the thread that called the solver.
/// The search waits for it. Clones share it.
///
/// ```
/// use sokobatch::{Level, Observer, Options, solve};
///
/// let (sender, news) = std::sync::mpsc::channel();
/// let mut options = Options::default();
/// options.observer = Some(Observer::new(move |it| {
///     let _ = sender.send((it.solution.map(|solution| solution.moves()), it.lower_bound));
/// }));
/// solve(&Level::from_rows(&["######", "#@ $.#", "######"])?, &options);
/// assert_eq!(news.try_iter().last(), Some((Some(2), 2)));
/// # Ok::<(), sokobatch::LevelError>(())
/// ```
#[derive(Clone)]
pub struct Observer(Arc<dyn Fn(&Improvement<'_>) + Send + Sync>);

impl Observer {
    /// Wraps `function`.
    pub fn new(function: impl Fn(&Improvement<'_>) + Send + Sync + 'static) -> Self {
        Self(Arc::new(function))
    }

    pub(in crate::search) fn tell(&self, improvement: &Improvement<'_>) {
        (self.0)(improvement);
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Observer")
    }
}

// Options can cross `catch_unwind`. Whatever the function shares is behind a lock, since it is Sync.
impl UnwindSafe for Observer {}
impl RefUnwindSafe for Observer {}
