//! What is wrong with a source.

use std::fmt;

/// Something in a source that is not as it should be. The rest is collected all the same.
#[derive(Debug)]
pub struct Problem {
    text: String,
    /// Whether it is a mere doubt.
    pub is_warning: bool,
}

impl Problem {
    pub(super) fn at(place: &str, why: impl fmt::Display) -> Self {
        Self { text: format!("{place}: {why}"), is_warning: false }
    }

    pub(super) fn warning(place: &str, why: impl fmt::Display) -> Self {
        Self { is_warning: true, ..Self::at(place, why) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
