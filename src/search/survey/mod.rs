//! All positions of a level, and what only they can tell: how many best solutions it has, how often a simple
//! player succeeds, and which boxes are lost by themselves.
//!
//! Unlike the engines, it drops only what anyone sees to be dead, and uses neither symmetry nor a bound.

mod player;
mod rules;
mod solutions;
mod space;

pub use self::solutions::Solutions;
use self::{rules::Rules, space::Space};
use crate::{
    Cell, Level,
    search::{
        board::{Layout, MOST_WORDS},
        meter::Meter,
        outcome::Limit,
        store::Memory,
    },
};

/// What a survey has found out before it ended.
#[derive(Default)]
pub struct Survey {
    /// Those with the fewest pushes.
    pub solutions: Option<Solutions>,
    pub difficulty: Option<f64>,
    /// The positions that pushes lead to and that are not plainly dead.
    pub positions: usize,
}

/// Calls a function with the [`Rules`] of a level. A huge board has none.
macro_rules! with_rules {
    ($level:expr, |$rules:ident| $work:expr) => {{
        let layout = Layout::of($level);
        match layout.area().div_ceil(64) {
            1 => with_rules!(1, $level, layout, $rules, $work),
            2 => with_rules!(2, $level, layout, $rules, $work),
            3..=4 => with_rules!(4, $level, layout, $rules, $work),
            5..=MOST_WORDS => with_rules!(MOST_WORDS, $level, layout, $rules, $work),
            _ => Err(Limit::NoEngine),
        }
    }};
    ($words:expr, $level:expr, $layout:ident, $rules:ident, $work:expr) => {{
        let $rules = Rules::<{ $words }>::new($level, $layout);
        $work
    }};
}

/// Fills in `found` for as long as the limits allow. Boxes and goals that are walled off do not count.
pub fn survey(
    level: &Level,
    found: &mut Survey,
    memory: &Memory,
    meter: &mut Meter,
) -> Result<(), Limit> {
    let mut space = Space::new(memory)?;
    let end = with_rules!(level, |rules| space.explore(&rules, meter, &mut |space, meter| {
        solutions::count(space, meter).map(|it| found.solutions = Some(it))
    }));
    found.positions = space.len();
    end?;
    if let Some(solutions) = &found.solutions {
        found.difficulty = player::difficulty(&space, solutions.pushes, meter)?;
    }
    Ok(())
}

/// Whether these `boxes` of a level can all get to goals, once the others have been taken away.
pub fn can_finish(
    level: &Level,
    boxes: &[Cell],
    memory: &Memory,
    meter: &mut Meter,
) -> Result<bool, Limit> {
    with_rules!(level, |rules| rules.can_finish(boxes, memory, meter))
}
