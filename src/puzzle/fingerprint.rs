//! The stable identity of a board.

use std::{fmt, num::ParseIntError, str::FromStr};

use super::{Level, Tile};

/// A hash of the playable board that stays the same across file formats, machines and versions.
///
/// Decoration, outer walls and position on the page do not count. It displays as 16 hexadecimal
/// digits, of which the first is always a letter, so that no spreadsheet takes it for a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(u64);

#[cfg(feature = "serde")]
impl serde::Serialize for Fingerprint {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Fingerprint {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

impl Fingerprint {
    /// XXH3 of the XSB rows of the least rectangle around what matters, with `#` for all else.
    pub(super) fn of(level: &Level) -> Self {
        // A loose box or an empty goal out of reach matters: it makes the level unsolvable.
        let matters = |tile: Tile| tile.is_inside() | (tile.has_box() != tile.is_goal());
        let (first, last) = level.bounds(matters);
        let mut text = Vec::with_capacity(level.tiles().len());
        for row in first.row..=last.row {
            let tiles = &level.tiles()[row * level.width()..][first.column..=last.column];
            text.extend(tiles.iter().map(|&tile| {
                // Looking it up saves branches that no processor can predict.
                let piece = usize::from(tile.is_goal()) + 2 * usize::from(tile.has_box());
                b"#.$# .$*"[4 * usize::from(tile.is_inside()) + piece]
            }));
            text.push(b'\n');
        }
        let (player, line) = (level.player(), last.column - first.column + 2);
        text[(player.row - first.row) * line + player.column - first.column] =
            level.tiles()[level.player_index()].symbol(true) as u8;
        Self(xxhash_rust::xxh3::xxh3_64(&text) | 0b11 << 62)
    }

    /// The hash as a number.
    pub const fn to_u64(self) -> u64 {
        self.0
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for Fingerprint {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(rows: &[&str]) -> Fingerprint {
        Level::from_rows(rows).unwrap().fingerprint()
    }

    #[test]
    fn only_the_playable_board_counts() {
        let plain = of(&["#####", "#@$.#", "#####"]);
        assert_eq!(plain, of(&["  ***", "   ### #", "  #@$.#*#", "   ### #"]));
        assert_ne!(plain, of(&["#####", "#.$@#", "#####"]));
        assert_ne!(plain, of(&["########", "#@$.#$.#", "########"]));
    }

    #[test]
    fn the_value_never_changes() {
        let plain = of(&["#####", "#@$.#", "#####"]);
        assert_eq!(plain.to_string(), "fa7664997fb1405e");
        assert_eq!(plain.to_string().parse(), Ok(plain));
    }
}
