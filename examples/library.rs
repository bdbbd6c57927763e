//! Solves each level of one file with the library: `cargo run --example library -- pack.xsb`.

use std::{env, error::Error, time::Duration};

use sokobatch::{Objective, Options, Solver, Verdict, format::Reader};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("name a level file")?;

    let mut options = Options::default();
    options.objective = Objective::PushesMoves;
    options.time_limit = Some(Duration::from_secs(5));
    // One solver reuses its memory from level to level.
    let mut solver = Solver::new();

    for entry in Reader::open(path) {
        let entry = entry?;
        let result = match &entry.level {
            Ok(level) => match solver.solve(level, &options).verdict {
                Verdict::Optimal(best) => format!("{} pushes, the fewest: {best}", best.pushes()),
                Verdict::Solved(found) => format!("{} pushes, unproven: {found}", found.pushes()),
                Verdict::Unsolvable(proof) => format!("unsolvable: {proof}"),
                other => format!("no answer: {other:?}"),
            },
            Err(why) => format!("invalid: {why}"),
        };
        println!("{} {}: {result}", entry.number, entry.title);
    }
    Ok(())
}
