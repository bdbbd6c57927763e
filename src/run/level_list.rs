//! A choice of level numbers.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Level numbers within a file, written like `1-10,42,100-`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct LevelList {
    /// First and last numbers: sorted, with gaps between them, and never empty.
    ranges: Vec<(u64, u64)>,
}

/// Why text is not a [`LevelList`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a level number from 1 or a rising range; write a list like 1-10,42,100-")]
pub struct LevelListError(String);

impl LevelList {
    /// Whether the list holds this number.
    pub fn contains(&self, number: u64) -> bool {
        let at = self.ranges.partition_point(|&(_, last)| last < number);
        self.ranges.get(at).is_some_and(|&(first, _)| first <= number)
    }

    /// The highest number in the list: `u64::MAX` if it has no end.
    pub fn last(&self) -> u64 {
        self.ranges.last().map_or(0, |&(_, last)| last)
    }

    /// How many levels it chooses from a file of `levels`.
    pub(crate) fn count_among(&self, levels: u64) -> u64 {
        self.ranges.iter().map(|&(first, last)| last.min(levels).saturating_sub(first - 1)).sum()
    }
}

impl FromStr for LevelList {
    type Err = LevelListError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let first = first.trim().parse().ok()?;
            let last = if last.trim().is_empty() { u64::MAX } else { last.trim().parse().ok()? };
            (1 <= first && first <= last).then_some((first, last))
        };
        let parts = text.split(',').map(|part| range(part).ok_or(LevelListError(part.into())));
        let mut ranges = parts.collect::<Result<Vec<(u64, u64)>, _>>()?;
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let joins = next.0 - 1 <= kept.1;
            if joins {
                kept.1 = kept.1.max(next.1);
            }
            joins
        });
        Ok(Self { ranges })
    }
}

impl fmt::Display for LevelList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, &(first, last)) in self.ranges.iter().enumerate() {
            write!(f, "{}{first}", if index == 0 { "" } else { "," })?;
            match last {
                _ if last == first => {}
                u64::MAX => f.write_str("-")?,
                _ => write!(f, "-{last}")?,
            }
        }
        Ok(())
    }
}

impl TryFrom<String> for LevelList {
    type Error = LevelListError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<LevelList> for String {
    fn from(list: LevelList) -> Self {
        list.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_sorted_and_joined() {
        let list: LevelList = "42, 3-5,1-2,4,100-".parse().unwrap();
        assert_eq!(list.to_string(), "1-5,42,100-");
        let chosen: Vec<u64> = (0..102).filter(|&number| list.contains(number)).collect();
        assert_eq!(chosen, [1, 2, 3, 4, 5, 42, 100, 101]);
        assert_eq!([0, 4, 42, 101].map(|levels| list.count_among(levels)), [0, 4, 6, 8]);
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "0", "5-3", "1,,2", "-4", "a", "1-2-3"] {
            assert!(text.parse::<LevelList>().is_err(), "{text}");
        }
    }
}
