//! What a run was asked to do.

use std::{collections::BTreeMap, num::NonZeroUsize, time::Duration};

use serde::{Deserialize, Serialize};

use super::{
    LevelList, Limits, Shard,
    limits::{Spelt, seconds},
    program::Program,
    totals::is_zero,
};
use crate::{
    Objective,
    format::{Alphabet, Dialect, Encoding},
    search::params::{ParamError, Params},
};

/// The options of a run, as given. The default is that of `sokobatch solve`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Start from the solutions stored in the level files, and never return a longer one.
    pub optimize: bool,
    /// What to minimise.
    #[serde(with = "objective_name")]
    pub objective: Objective,
    /// Spend all the time on the proof, with no fallback to an unproven solution.
    pub proven_only: bool,
    /// For a level that starts solved: look for the best solution with at least one push.
    pub require_push: bool,
    /// For each level.
    #[serde(rename = "time_limit_seconds", with = "seconds")]
    pub time_limit: Option<Duration>,
    /// For each level.
    pub node_limit: Option<u64>,
    /// For the whole invocation. The levels are then searched in passes with growing limits, and
    /// [`time_limit`](Self::time_limit) and [`node_limit`](Self::node_limit) cap what one level
    /// gets in all. The former is 10 s unless it is changed.
    #[serde(rename = "total_time_seconds", with = "seconds")]
    pub total_time: Option<Duration>,
    /// Bytes for the whole process. `None` is half of what the machine or container allows.
    #[serde(rename = "memory_limit_bytes")]
    pub memory_limit: Option<u64>,
    /// The levels to take from each file. `None` is all.
    pub levels: Option<LevelList>,
    /// The part of those levels to take.
    pub shard: Shard,
    /// Write the report only, and no file for each level.
    pub no_answers: bool,
    /// Leave a certificate for each proof and lower bound, which `sokobatch verify` can check.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub certify: bool,
    /// How often a level is solved and timed, unless a limit stops it. Its row has the median time.
    #[serde(skip_serializing_if = "is_once")]
    pub runs: u64,
    /// How often it is solved before that, without being timed.
    #[serde(skip_serializing_if = "is_zero")]
    pub warmup: u64,
    /// Threads, in all. `None` is one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// The encoding of the level files that have no byte-order mark. `None` tells it by content.
    pub encoding: Option<Encoding>,
    /// The symbols of the boards, where they are not the usual ones.
    pub symbols: Option<Alphabet>,
    /// Values for parameters of the search, by name. `sokobatch params` lists them, and any release
    /// may change them.
    pub params: BTreeMap<String, String>,
    /// In a run of `bench`. The limits are then those of the program on one level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) program: Option<Program>,
}

fn is_once(runs: &u64) -> bool {
    *runs == 1
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            optimize: false,
            objective: Objective::default(),
            proven_only: false,
            require_push: false,
            time_limit: Some(Duration::from_secs(10)),
            node_limit: None,
            total_time: None,
            memory_limit: None,
            levels: None,
            shard: Shard::default(),
            no_answers: false,
            certify: false,
            runs: 1,
            warmup: 0,
            jobs: None,
            encoding: None,
            symbols: None,
            params: BTreeMap::new(),
            program: None,
        }
    }
}

impl Settings {
    /// The option and value of each setting that decides what question a report answers. Rows
    /// made under different values do not belong in one report.
    pub(crate) fn question(&self) -> Vec<Spelt> {
        let switch = |on| String::from(if on { "on" } else { "off" });
        let params: Vec<_> = self.params.iter().map(|(name, to)| format!("{name}={to}")).collect();
        let command = match &self.program {
            Some(program) => format!("bench {program}"),
            None => if self.optimize { "optimize" } else { "solve" }.into(),
        };
        vec![
            ("the command", command),
            ("--objective", self.objective.to_string()),
            ("--proven-only", switch(self.proven_only)),
            ("--require-push", switch(self.require_push)),
            ("--levels", self.levels.as_ref().map_or("all".into(), ToString::to_string)),
            ("--shard", self.shard.to_string()),
            ("--set", if params.is_empty() { "none".into() } else { params.join(",") }),
        ]
    }

    /// The command line of the program that answered, if it was not our solver.
    #[doc(hidden)]
    pub fn command(&self) -> Option<&str> {
        self.program.as_ref().map(|program| &*program.command)
    }

    /// How the level files are spelt.
    pub(crate) fn dialect(&self) -> Dialect {
        Dialect { encoding: self.encoding, symbols: self.symbols.clone() }
    }

    /// The parameters of the search.
    pub(crate) fn search_params(&self) -> Result<Params, ParamError> {
        Params::with(self.params.iter().map(|(name, value)| (&**name, &**value)))
    }

    /// The settings that decide how far the searches get.
    pub(crate) fn limits(&self) -> Limits {
        let &Self { time_limit, node_limit, memory_limit, total_time, .. } = self;
        Limits { time_limit, node_limit, memory_limit, total_time }
    }
}

/// Each option in which two lists of the same options differ, with its value in both.
pub(crate) fn differences(
    one: Vec<Spelt>,
    other: Vec<Spelt>,
) -> Vec<(&'static str, String, String)> {
    let pairs = one.into_iter().zip(other).filter(|(a, b)| a != b);
    pairs.map(|((option, a), (_, b))| (option, a, b)).collect()
}

mod objective_name {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use crate::Objective;

    pub fn serialize<S: Serializer>(objective: &Objective, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(objective.name())
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Objective, D::Error> {
        let name = String::deserialize(from)?;
        Objective::from_name(&name)
            .ok_or_else(|| D::Error::custom(format!("this version knows no objective {name:?}")))
    }
}
