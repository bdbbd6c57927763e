//! The searches. Each implements [`Engine`](super::engine::Engine) and has a line in the
//! portfolio's roster, but for [`huge`], which works alone where there are no bitboards.

pub mod astar;
pub mod bidirectional;
pub mod fess;
pub mod fewest_pushes;
pub mod huge;
pub mod learn;
pub mod optimizer;
pub mod relaxed;
