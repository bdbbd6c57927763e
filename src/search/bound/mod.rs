//! Lower bounds on the pushes that remain.

pub(super) mod distance;
pub(super) mod matching;
pub(super) mod potential;
