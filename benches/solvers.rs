//! Times three solvers for the fewest moves on the same levels, in one run, and checks that they
//! agree: ours, a naive breadth-first search, and the `soukoban` crate's A*.
//!
//! `cargo bench --bench solvers -- [PACK [LEVELS]]` takes the first LEVELS levels of PACK.

#[path = "../src/search/tests/naive.rs"]
mod naive;

use std::{
    env,
    error::Error,
    time::{Duration, Instant},
};

use sokobatch::{Level, Objective, Options, Solver, Verdict, format::Reader};
use soukoban::solver::{Algorithm, Solver as Soukoban, Strategy};

/// The naive search holds every position, at about 200 bytes each.
const NAIVE_POSITIONS: usize = 20_000_000;

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let pack = arguments.next().unwrap_or_else(|| "levels/packs/2-easy.xsb".into());
    let count = arguments.next().map_or(Ok(100), |count| count.parse())?;

    let (mut solver, options) = (Solver::new(), Options::default());
    let mut totals = [Duration::ZERO; 3];
    let (mut levels, mut longer) = (0, 0);
    for entry in Reader::open(&pack).take(count) {
        let entry = entry?;
        let level = entry.level?;
        let mut times = [Duration::ZERO; 3];
        let Ok(fewest) =
            timed(&mut times[1], || naive::best(&level, Objective::Moves, false, NAIVE_POSITIONS))
        else {
            println!("level {} is too large for the naive search, and left out", entry.number);
            continue;
        };
        let fewest = fewest.map(|(moves, _)| moves as usize);
        let ours = match timed(&mut times[0], || solver.solve(&level, &options)).verdict {
            Verdict::Optimal(solution) => Some(solution.moves()),
            _ => None,
        };
        if ours != fewest {
            return Err(format!(
                "level {}: we say {ours:?}, the naive search {fewest:?}",
                entry.number
            )
            .into());
        }
        let map: soukoban::map::Map = level.to_string().parse()?;
        let theirs = timed(&mut times[2], || {
            Soukoban::new(map, Strategy::MoveOptimal).search(Algorithm::AStar)
        });
        longer += usize::from(theirs.ok().map(|actions| actions.moves()) != fewest);
        totals.iter_mut().zip(times).for_each(|(total, time)| *total += time);
        levels += 1;
    }
    if levels == 0 {
        return Err(format!("{pack} has no level to time").into());
    }

    println!("{levels} levels of {pack}");
    for (name, total) in ["sokobatch", "naive BFS", "soukoban"].into_iter().zip(totals) {
        let (each, ratio) =
            (total.as_secs_f64() * 1e3 / f64::from(levels), total.div_duration_f64(totals[0]));
        println!("{name:<10} {each:>10.3} ms a level {ratio:>8.1} times ours");
    }
    if longer > 0 {
        println!("soukoban missed the fewest moves on {longer} levels");
    }
    Ok(())
}
