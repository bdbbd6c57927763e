//! Lower bounds on the pushes that remain.

pub(super) mod matching;
pub(super) mod potential;
