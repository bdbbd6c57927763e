//! The `sokobatch` command.

use std::{env, process::ExitCode};

fn main() -> ExitCode {
    let program = env::current_exe().map_or_else(|_| "sokobatch".into(), Into::into);
    sokobatch::cli::main(env::args_os().collect(), &[program]).into()
}
