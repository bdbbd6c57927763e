//! The search against exhaustive search and known solutions. Its behaviour at its limits is
//! tested from outside the crate.

mod boards;
mod fallback;
mod hauls;
mod naive;
mod oracle;
mod soundness;

use crate::{Level, Objective};
