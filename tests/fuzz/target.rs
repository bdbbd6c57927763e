//! The fuzz target. `READER` names what the input is given to.
#![no_main]

use std::{env, sync::LazyLock};

static READER: LazyLock<String> = LazyLock::new(|| env::var("READER").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sokobatch::fuzz::read(&READER, bytes));
