//! What happened to one level between two runs.

use std::cmp::Ordering;

use super::{Pair, Results, Side};
use crate::{Objective, run::Status, units};

/// A kind of difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Class {
    /// The runs cannot both be right: a solution beats a proof, or fails its replay.
    Contradiction,
    /// It had a solution or a proof that there is none, and now has neither.
    Lost,
    /// Its solution is longer.
    Longer,
    /// Its solution is as short as before, but no longer proven best.
    LostProof,
    /// The new run does not list it.
    Missing,
    /// It had no answer, and now makes the solver fail.
    NewError,
    /// It had no answer, and now has one.
    Gained,
    /// Its solution is shorter.
    Shorter,
    /// Its solution is as short as before, and now proven best.
    Proven,
    /// The old run does not list it.
    Added,
    /// Another board stands in its place, so the results are not compared.
    BoardChanged,
    /// A change that is neither gain nor loss, such as giving up at another limit.
    OtherStatus,
    /// The same board and result, under another file name or number.
    Moved,
}

impl Class {
    /// Every class, worst first.
    pub const ALL: &[Self] = &[
        Self::Contradiction,
        Self::Lost,
        Self::Longer,
        Self::LostProof,
        Self::Missing,
        Self::NewError,
        Self::Gained,
        Self::Shorter,
        Self::Proven,
        Self::Added,
        Self::BoardChanged,
        Self::OtherStatus,
        Self::Moved,
    ];

    /// Whether one level of this class fails the comparison.
    pub const fn is_regression(self) -> bool {
        (self as usize) < Self::Gained as usize
    }

    pub(crate) const fn is_gain(self) -> bool {
        matches!(self, Self::Gained | Self::Shorter | Self::Proven)
    }

    /// The name in JSON and JUnit output.
    pub const fn name(self) -> &'static str {
        self.words().0
    }

    /// What to call one level of this class, and several.
    pub(crate) const fn nouns(self) -> (&'static str, &'static str) {
        (self.words().1, self.words().2)
    }

    const fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Contradiction => ("contradiction", "contradiction", "contradictions"),
            Self::Lost => ("lost", "lost level", "lost levels"),
            Self::Longer => ("longer", "longer solution", "longer solutions"),
            Self::LostProof => ("lost_proof", "lost proof", "lost proofs"),
            Self::Missing => ("missing", "missing level", "missing levels"),
            Self::NewError => ("new_error", "new error", "new errors"),
            Self::Gained => ("gained", "gained level", "gained levels"),
            Self::Shorter => ("shorter", "shorter solution", "shorter solutions"),
            Self::Proven => ("proven", "new proof", "new proofs"),
            Self::Added => ("added", "new level", "new levels"),
            Self::BoardChanged => ("board_changed", "changed board", "changed boards"),
            Self::OtherStatus => ("other_status", "other status change", "other status changes"),
            Self::Moved => ("moved", "moved level", "moved levels"),
        }
    }
}

/// One level in either run, or in both.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change<'a> {
    /// `None` if nothing changed.
    pub class: Option<Class>,
    pub old: Option<Side<'a>>,
    pub new: Option<Side<'a>>,
    pub moved: bool,
}

impl<'a> Change<'a> {
    pub(super) fn new(pair: &Pair, old: &'a Results, new: &'a Results) -> Self {
        let [old, new] = pair.sides(old, new);
        Self { class: pair.class, old, new, moved: pair.moved }
    }

    /// The level as the later of its runs has it.
    pub fn latest(&self) -> Side<'a> {
        self.new.or(self.old).expect("a level is in at least one run")
    }

    /// Both rows, if they are of the same board.
    pub fn both(&self) -> Option<(Side<'a>, Side<'a>)> {
        self.old.zip(self.new).filter(|(old, new)| !old.has_other_board(new))
    }

    pub fn both_solved(&self) -> Option<(Side<'a>, Side<'a>)> {
        self.both().filter(|(old, new)| old.status.has_solution() && new.status.has_solution())
    }

    /// What the two results do not show at a glance.
    pub fn reason(&self) -> Option<String> {
        let named = [("NEW", self.new), ("OLD", self.old)];
        if let Some(why) = named.into_iter().find_map(|(run, side)| false_solution((run, side?))) {
            return Some(why);
        }
        let cause = |(run, side): (&str, Option<Side>)| {
            let side = side.filter(|it| !it.status.is_answered() && !it.message().is_empty())?;
            Some(format!("{run}: {}", side.message()))
        };
        let parts = Vec::from_iter(
            self.difference().into_iter().chain(named.into_iter().filter_map(cause)),
        );
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    fn difference(&self) -> Option<String> {
        let (old, new) = self.both()?;
        let (old, new) = claims(("OLD", old), ("NEW", new));
        match self.class? {
            Class::Contradiction => contradiction(old, new),
            Class::Longer | Class::Shorter => {
                let (measure, before, after) = new.first_difference(old, shared(old, new))?;
                let sign = if after > before { '+' } else { '-' };
                Some(format!("{sign}{}", measure.amount(after.abs_diff(before))))
            }
            _ => None,
        }
    }
}

/// The worst class that fits a level, or `None` if nothing changed.
pub(super) fn classify(
    [old, new]: [Option<Side>; 2],
    moved: bool,
    one_requires_push: bool,
) -> Option<Class> {
    use Status::{Error, Invalid, Optimal, Solved};
    if old.iter().chain(&new).any(|side| side.falsehood.is_some()) {
        return Some(Class::Contradiction);
    }
    let (old, new) = match (old, new) {
        (Some(old), Some(new)) => claims(("OLD", old), ("NEW", new)),
        (Some(old), None) if old.status == Invalid => return Some(Class::OtherStatus),
        (Some(_), None) => return Some(Class::Missing),
        (None, _) => return Some(Class::Added),
    };
    if old.side.has_other_board(&new.side) {
        return Some(Class::BoardChanged);
    }
    // The runs were asked different things about a level that starts solved.
    if one_requires_push && [old, new].iter().any(|claim| claim.side.moves() == Some(0)) {
        return Some(Class::OtherStatus);
    }
    if contradiction(old, new).is_some() {
        return Some(Class::Contradiction);
    }
    let measures = shared(old, new);
    let length = new.first_difference(old, measures).map(|(_, before, after)| after.cmp(&before));
    Some(match (old.side.status, new.side.status) {
        (before, after) if before.is_answered() && !after.is_answered() => Class::Lost,
        (before, after) if !before.is_answered() && after.is_answered() => Class::Gained,
        _ if length == Some(Ordering::Greater) => Class::Longer,
        _ if length == Some(Ordering::Less) => Class::Shorter,
        // A proof counts as lost only by a run that set out to prove as much.
        (Optimal, Solved) if new.measures.starts_with(old.measures) => Class::LostProof,
        (Solved, Optimal) if !measures.is_empty() => Class::Proven,
        (before, Error) if before != Error => Class::NewError,
        (before, after) if before != after && !after.is_answered() => Class::OtherStatus,
        _ => return moved.then_some(Class::Moved),
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Moves,
    Pushes,
}

impl Measure {
    fn of(self, side: Side) -> Option<u64> {
        match self {
            Self::Moves => side.moves(),
            Self::Pushes => side.pushes(),
        }
    }

    fn amount(self, count: u64) -> String {
        units::counted(count, if self == Self::Moves { units::MOVES } else { units::PUSHES })
    }
}

/// A row, with what its `optimal` and its lower bound are about.
#[derive(Clone, Copy)]
struct Claim<'a> {
    run: &'a str,
    side: Side<'a>,
    /// What it minimises, then what breaks ties.
    measures: &'static [Measure],
}

/// A row, and what to call its run.
type Named<'a> = (&'a str, Side<'a>);

/// What is wrong with a row whose solution has failed its replay.
pub(crate) fn false_solution((run, side): Named) -> Option<String> {
    side.falsehood.as_ref().map(|why| format!("the solution in {run} is false: {why}"))
}

/// Why two rows for one board cannot both be right, if they cannot.
pub(crate) fn contradiction_between(one: Named, other: Named) -> Option<String> {
    let (one, other) = claims(one, other);
    contradiction(one, other)
}

/// A row that names no objective is taken to share the other's.
fn claims<'a>(old: Named<'a>, new: Named<'a>) -> (Claim<'a>, Claim<'a>) {
    let claim = |(run, side): Named<'a>, (_, other): Named| {
        let measures: &[Measure] = match side.objective.or(other.objective) {
            Some(Objective::Pushes) => &[Measure::Pushes],
            Some(Objective::PushesMoves) => &[Measure::Pushes, Measure::Moves],
            Some(Objective::MovesPushes) => &[Measure::Moves, Measure::Pushes],
            Some(Objective::Any) => &[],
            _ => &[Measure::Moves],
        };
        Claim { run, side, measures }
    };
    (claim(old, new), claim(new, old))
}

/// The measures that both rows minimise, in the same order.
fn shared(old: Claim, new: Claim) -> &'static [Measure] {
    let same = old.measures.iter().zip(new.measures).take_while(|(a, b)| a == b).count();
    &old.measures[..same]
}

impl Claim<'_> {
    /// The first of `measures` in which the solutions differ, with the other's value and ours.
    fn first_difference(self, other: Self, measures: &[Measure]) -> Option<(Measure, u64, u64)> {
        let values =
            |&measure: &Measure| Some((measure, measure.of(other.side)?, measure.of(self.side)?));
        measures.iter().map_while(values).find(|(_, theirs, ours)| theirs != ours)
    }

    /// How this row's solution disproves what `other` claims. Any solution can do that, whatever
    /// objective it was found for.
    fn refutes(self, other: Self) -> Option<String> {
        let (us, them) = (self.run, other.run);
        if !self.side.status.has_solution() {
            return None;
        }
        if other.side.status == Status::Unsolvable {
            return Some(format!("{us} solves what {them} calls unsolvable"));
        }
        if other.side.status == Status::Optimal
            && let Some((measure, theirs, ours)) = self.first_difference(other, other.measures)
            && ours < theirs
        {
            let ours = measure.amount(ours);
            return Some(
                if self.side.status == Status::Optimal && self.measures == other.measures {
                    format!("two proven optima differ: {ours} in {us}, {theirs} in {them}")
                } else {
                    format!("{ours} in {us} beats the optimum of {theirs} in {them}")
                },
            );
        }
        // The bound of a run that minimises nothing is in moves.
        let measure = other.measures.first().copied().unwrap_or(Measure::Moves);
        let bound = other.side.lower_bound()?;
        let ours = measure.of(self.side).filter(|&ours| ours < bound)?;
        Some(format!("{} in {us} beats the lower bound of {bound} in {them}", measure.amount(ours)))
    }
}

fn contradiction(old: Claim, new: Claim) -> Option<String> {
    new.refutes(old).or_else(|| old.refutes(new)).or_else(|| new.refutes(new))
}
