//! What a run was asked to do.

use std::{num::NonZeroUsize, time::Duration};

use serde::{Deserialize, Serialize};

use super::{LevelList, Shard};
use crate::Objective;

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
    /// Bytes for the whole process. `None` is half of what the machine or container allows.
    #[serde(rename = "memory_limit_bytes")]
    pub memory_limit: Option<u64>,
    /// The levels to take from each file. `None` is all.
    pub levels: Option<LevelList>,
    /// The part of those levels to take.
    pub shard: Shard,
    /// Write the report only, and no file for each level.
    pub no_answers: bool,
    /// Threads, in all. `None` is one for each core.
    pub jobs: Option<NonZeroUsize>,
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
            memory_limit: None,
            levels: None,
            shard: Shard::default(),
            no_answers: false,
            jobs: None,
        }
    }
}

impl Settings {
    /// Each decisive option in which `other` differs, with the value here and the value there.
    pub(crate) fn differences(&self, other: &Self) -> Vec<(&'static str, String, String)> {
        let pairs = self.decisive().into_iter().zip(other.decisive());
        pairs.filter(|(a, b)| a != b).map(|((option, a), (_, b))| (option, a, b)).collect()
    }

    /// The option and value of each setting that decides what a report says. Rows made under
    /// different values do not belong in one report.
    pub(crate) fn decisive(&self) -> Vec<(&'static str, String)> {
        fn or(value: Option<impl ToString>, absent: &str) -> String {
            value.map_or_else(|| absent.into(), |value| value.to_string())
        }
        let switch = |on| String::from(if on { "on" } else { "off" });
        let size = |bytes: u64| match bytes.trailing_zeros() {
            30.. => format!("{}GiB", bytes >> 30),
            20.. => format!("{}MiB", bytes >> 20),
            _ => bytes.to_string(),
        };
        vec![
            ("the command", if self.optimize { "optimize" } else { "solve" }.into()),
            ("--objective", self.objective.to_string()),
            ("--proven-only", switch(self.proven_only)),
            ("--require-push", switch(self.require_push)),
            ("--time-limit", or(self.time_limit.map(humantime::format_duration), "none")),
            ("--node-limit", or(self.node_limit, "none")),
            ("--memory-limit", or(self.memory_limit.map(size), "the default")),
            ("--levels", or(self.levels.as_ref(), "all")),
            ("--shard", self.shard.to_string()),
        ]
    }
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

mod seconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    pub fn serialize<S: Serializer>(time: &Option<Duration>, to: S) -> Result<S::Ok, S::Error> {
        time.map(|time| time.as_secs_f64()).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Duration>, D::Error> {
        let seconds = Option::<f64>::deserialize(from)?;
        seconds.map(Duration::try_from_secs_f64).transpose().map_err(D::Error::custom)
    }
}
