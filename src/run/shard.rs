//! One of the equal parts of a run.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// The K-th of N parts of a run, written `K/N`. The default is `1/1`, the whole.
///
/// The rows of the whole report are dealt out in turn, like cards, so the parts differ by one level
/// at most and each gets its share of every pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    number: u32,
    parts: u32,
}

/// Why text is not a [`Shard`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a shard: write K/N with K from 1 to N, such as 3/8")]
pub struct ShardError(String);

impl Shard {
    /// Part `number` of `parts`, if that is from 1 to `parts`.
    pub fn new(number: u32, parts: u32) -> Option<Self> {
        (1..=parts).contains(&number).then_some(Self { number, parts })
    }

    /// K, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// N.
    pub fn parts(self) -> u32 {
        self.parts
    }

    /// Whether it is `1/1`.
    pub fn is_whole(self) -> bool {
        self.parts == 1
    }

    /// Whether it has this row of the whole report, counting from 0.
    pub(crate) fn has(self, row: u64) -> bool {
        row % u64::from(self.parts) == u64::from(self.number - 1)
    }

    /// How many it has of a whole report's `rows`.
    pub(crate) fn count_among(self, rows: u64) -> u64 {
        rows.saturating_sub((self.number - 1).into()).div_ceil(self.parts.into())
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { number: 1, parts: 1 }
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(number, parts)| {
            Self::new(number.trim().parse().ok()?, parts.trim().parse().ok()?)
        });
        shard.ok_or_else(|| ShardError(text.into()))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.parts)
    }
}

impl TryFrom<String> for Shard {
    type Error = ShardError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_in_one_shard_and_the_counts_agree() {
        for parts in 1..6 {
            let shards: Vec<_> = (1..=parts).filter_map(|k| Shard::new(k, parts)).collect();
            for rows in 0..14 {
                assert_eq!(shards.iter().filter(|shard| shard.has(rows)).count(), 1);
                for shard in &shards {
                    let own = (0..rows).filter(|&row| shard.has(row)).count() as u64;
                    assert_eq!(shard.count_among(rows), own);
                }
            }
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "3", "0/4", "5/4", "1/0", "-1/4", "1/2/3", "a/b", "1/99999999999"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
