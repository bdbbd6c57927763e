//! The `sokobatch` command.

fn main() {}
