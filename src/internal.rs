//! What the tool for experiments needs beyond the library's API. Any release may change it.

pub mod params {
    pub use crate::search::params::{PARAMS, Param, Params};
}

pub mod stats {
    pub use crate::search::stats::{Counter, Effort, Snapshot, Stats};
}
