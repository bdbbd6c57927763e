//! The searches for any solution. They may guess, and so no proof rests on them: all that they hand
//! on is a solution, which is replayed, and what the learners in [`proof`](super::proof) find for them.

pub mod fess;
pub mod guide;
pub mod repair;
