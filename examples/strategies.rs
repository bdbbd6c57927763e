//! Runs each strategy for any solution alone over a pack. Prints what each solves, what only it solves, and
//! the mix that solves most for a budget.
//!
//! `cargo run --release --example strategies -- PACK [NODES [BUDGET]] [NAME=VALUE]...`
//!
//! Each strategy gets NODES a level (3,000,000), and the mix BUDGET (four times as many).

use std::{env, error::Error};

use rayon::prelude::*;
use sokobatch::{
    Level, Objective, Options, Solver,
    format::Reader,
    internal::params::{PARAMS, Params, STRATEGIES},
};

/// With these, nothing but the strategies finds a solution.
const ALONE: [(&str, &str); 3] =
    [("bidirectional", "off"), ("fewest_pushes", "off"), ("every_set", "on")];

/// One strategy over the pack.
struct Trial {
    name: &'static str,
    /// By level, the nodes that it took, if it found a solution.
    nodes: Vec<Option<u64>>,
}

impl Trial {
    fn run(name: &'static str, levels: &[Level], options: &Options) -> Self {
        let solve = |solver: &mut Solver, level: &Level| {
            let outcome = solver.solve(level, options);
            matches!(outcome.verdict, sokobatch::Verdict::Solved(_)).then_some(outcome.nodes)
        };
        Self {
            name,
            nodes: levels.par_iter().with_max_len(1).map_init(Solver::new, solve).collect(),
        }
    }

    /// The levels that it solves in so many nodes.
    fn solves(&self, most: u64) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(move |&at| self.nodes[at].is_some_and(|nodes| nodes <= most))
    }
}

/// Shares `budget` greedily: each step raises the limit that gains most levels for its nodes.
/// Returns each strategy's limit, and the levels solved.
fn best_mix(trials: &[Trial], budget: u64) -> (Vec<u64>, usize) {
    let (mut limits, mut solved) = (vec![0; trials.len()], vec![false; trials[0].nodes.len()]);
    loop {
        let left = budget - limits.iter().sum::<u64>();
        let mut best = (0.0, 0, 0);
        for (at, trial) in trials.iter().enumerate() {
            let open = trial.solves(limits[at] + left).filter(|&level| !solved[level]);
            let mut costs: Vec<u64> = open.filter_map(|level| trial.nodes[level]).collect();
            costs.sort_unstable();
            for (gain, &limit) in (1..).zip(&costs) {
                let rate = f64::from(gain) / (limit - limits[at]).max(1) as f64;
                if rate > best.0 {
                    best = (rate, at, limit);
                }
            }
        }
        let (rate, at, limit) = best;
        if rate == 0.0 {
            return (limits, solved.iter().filter(|&&it| it).count());
        }
        limits[at] = limit;
        trials[at].solves(limit).for_each(|level| solved[level] = true);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (settings, rest): (Vec<String>, Vec<String>) =
        env::args().skip(1).partition(|argument| argument.contains('='));
    let path = rest.first().ok_or("name a level file")?;
    let nodes: u64 = rest.get(1).map_or(Ok(3_000_000), |text| text.parse())?;
    let budget: u64 = rest.get(2).map_or(Ok(4 * nodes), |text| text.parse())?;
    let mut levels = Vec::new();
    for entry in Reader::open(path) {
        levels.extend(entry?.level);
    }

    let settings = settings.iter().filter_map(|setting| setting.split_once('='));
    let common = Params::with(ALONE.into_iter().chain(settings))?;
    let strategies = || PARAMS.iter().filter(|param| param.group == STRATEGIES);
    let mut trials = Vec::new();
    for strategy in strategies().filter(|strategy| strategy.value(&common) != "0") {
        let mut options = Options::default();
        (options.objective, options.node_limit) = (Objective::Any, Some(nodes));
        options.params = common;
        for other in strategies().filter(|other| other.name != strategy.name) {
            options.params.set(other.name, "0")?;
        }
        eprintln!("Running {}", strategy.name);
        trials.push(Trial::run(strategy.name, &levels, &options));
    }
    if trials.is_empty() {
        return Err("every strategy is switched off".into());
    }

    let solvers = |level: usize| trials.iter().filter(|it| it.nodes[level].is_some()).count();
    let (limits, mixed) = best_mix(&trials, budget);
    println!("| Strategy | Solves | Only it | Nodes in the mix |\n|---|---|---|---|");
    for (trial, limit) in trials.iter().zip(limits) {
        let only = trial.solves(nodes).filter(|&level| solvers(level) == 1).count();
        println!("| {} | {} | {only} | {limit} |", trial.name, trial.solves(nodes).count());
    }
    let (all, count) = ((0..levels.len()).filter(|&at| solvers(at) > 0).count(), levels.len());
    println!("\nTogether they solve {all} of {count}. The mix solves {mixed} in {budget} nodes.");
    Ok(())
}
