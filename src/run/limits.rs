//! The limits of one invocation of a run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// An option on the command line, and its value as a user would write it.
pub(crate) type Spelt = (&'static str, String);

/// The limits among the [`Settings`](super::Settings). They may change when a run is resumed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Limits {
    #[serde(rename = "time_limit_seconds", with = "seconds")]
    pub time_limit: Option<Duration>,
    pub node_limit: Option<u64>,
    #[serde(rename = "memory_limit_bytes")]
    pub memory_limit: Option<u64>,
    #[serde(rename = "total_time_seconds", with = "seconds")]
    pub total_time: Option<Duration>,
}

impl Limits {
    /// The option and value of each.
    pub fn spelt(&self) -> Vec<Spelt> {
        fn or(value: Option<impl ToString>, absent: &str) -> String {
            value.map_or_else(|| absent.into(), |value| value.to_string())
        }
        let size = |bytes: u64| match bytes.trailing_zeros() {
            30.. => format!("{}GiB", bytes >> 30),
            20.. => format!("{}MiB", bytes >> 20),
            _ => bytes.to_string(),
        };
        vec![
            ("--time-limit", or(self.time_limit.map(humantime::format_duration), "none")),
            ("--node-limit", or(self.node_limit, "none")),
            ("--memory-limit", or(self.memory_limit.map(size), "the default")),
            ("--total-time", or(self.total_time.map(humantime::format_duration), "none")),
        ]
    }

    /// The same but for the total time, which shards need not share: each has its own to fill.
    pub fn of_any_shard(self) -> Self {
        Self { total_time: self.total_time.map(|_| Duration::ZERO), ..self }
    }
}

/// A time in `run.json`.
pub(super) mod seconds {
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
