//! Which levels to list when a run has too many.

use std::cmp::Reverse;

use super::summary::{Brief, Summary};
use crate::{run::Status, units};

pub(super) struct Selection {
    /// For each row of the report, whether it is listed.
    pub chosen: Vec<bool>,
    /// What is listed, in words, unless that is everything.
    pub statement: Option<String>,
}

impl Selection {
    /// Everything, up to `most` levels. Above that: up to `most` failures, the extremes among the
    /// answered levels, and an even spread of them.
    pub fn of(summary: &Summary, most: usize) -> Self {
        let rows = &summary.rows;
        if rows.len() <= most {
            return Self { chosen: vec![true; rows.len()], statement: None };
        }
        let mut chosen = vec![false; rows.len()];
        // Chooses the rows with the highest keys, the earlier first, and says how many.
        let mut top = |wanted: usize, key: &dyn Fn(&Brief) -> Option<u64>| {
            let keyed =
                rows.iter().enumerate().filter_map(|(at, row)| Some((Reverse(key(row)?), at)));
            let mut keyed: Vec<_> = keyed.collect();
            if keyed.len() > wanted {
                keyed.select_nth_unstable(wanted);
                keyed.truncate(wanted);
            }
            keyed.iter().for_each(|&(_, at)| chosen[at] = true);
            keyed.len()
        };
        let few = most.div_ceil(20);
        let failed = top(most, &|row| (!row.status.is_answered()).then_some(row.status as u64));
        let slowest = top(few, &|row| row.microseconds.filter(|_| row.status.is_answered()));
        let longest = top(few, &|row| row.moves);
        let unsolvable = top(few, &|row| (row.status == Status::Unsolvable).then_some(0));
        let answered = summary.counts.answered();
        let stride = answered.div_ceil(most.div_ceil(5).max(1)).max(1);
        let spread = rows.iter().zip(&mut chosen).filter(|(row, _)| row.status.is_answered());
        spread.step_by(stride).for_each(|(_, chosen)| *chosen = true);

        let of = |listed: usize, all: usize, what: &str| match units::count(all) {
            all_text if listed < all => {
                format!("{} of the {all_text} {what}", units::count(listed))
            }
            all_text => format!("all {all_text} {what}"),
        };
        let mut parts = vec![
            (failed, of(failed, rows.len() - answered, "without an answer")),
            (unsolvable, of(unsolvable, summary.counts.of(Status::Unsolvable), "unsolvable")),
            (slowest, format!("the {} slowest answered", units::count(slowest))),
            (longest, format!("the {} with the longest solutions", units::count(longest))),
            (answered, format!("one in every {} of the answered", units::count(stride))),
        ];
        if stride == 1 {
            parts.splice(1.., [(answered, of(answered, answered, "answered"))]);
        }
        let parts: Vec<_> =
            parts.into_iter().filter(|part| part.0 > 0).map(|part| part.1).collect();
        let statement = format!(
            "The summary covers all {}. The table lists {} of them: {}. \
             A higher --max-levels lists more.",
            units::levels(rows.len()),
            units::count(chosen.iter().filter(|&&chosen| chosen).count()),
            parts.join("; ")
        );
        Self { chosen, statement: Some(statement) }
    }
}
