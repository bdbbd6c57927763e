//! The search against exhaustive search, and its behaviour at its limits.

mod boards;
mod naive;
mod oracle;

use crate::{Level, Objective};
