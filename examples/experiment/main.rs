//! Tells whether a change to the search gains, after Stockfish's Fishtest. `docs/experiments.md` has a
//! walk through it.

mod levels;
mod measure;
mod network;
mod paired;
mod play;
mod spsa;
mod train;

use std::{error::Error, fs, path::PathBuf, process::ExitCode, time::Duration};

use clap::{Args, Parser};
use rayon::prelude::*;

use levels::Specimen;
use measure::Measure;
use paired::{Decision, PairedTest};
use play::{Budget, Played, Setting};
use spsa::Knob;

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// Levels are picked by this seed and then played with others, or the base would be favoured by its luck.
const PICKING_SEED: usize = 0;

/// Tells whether a change to the search gains
#[derive(Parser)]
enum Experiment {
    /// Pick levels on the edge of the budget, and split them by author into tuning.xsb and checking.xsb
    Pick {
        #[command(flatten)]
        bench: Bench,
        /// The folder for the two files
        #[arg(long)]
        out: PathBuf,
        /// How many levels to pick, if there are so many
        #[arg(long, default_value_t = 400)]
        count: usize,
    },
    /// Play a new setting against the base, until it is better, worse or no different
    Test {
        #[command(flatten)]
        bench: Bench,
        /// The new setting, written as the base is
        #[arg(long)]
        new: Setting,
        /// The most seeds for each level
        #[arg(long, default_value_t = 3)]
        seeds: usize,
        /// A difference of up to this percentage counts as none
        #[arg(long, default_value_t = 10.0)]
        margin: f64,
    },
    /// Tune several parameters of the base at once
    Tune {
        #[command(flatten)]
        bench: Bench,
        /// A parameter to tune, as NAME=START:LEAST:MOST; may be repeated
        #[arg(long = "param", required = true)]
        knobs: Vec<Knob>,
        /// The pairs to play
        #[arg(long, default_value_t = 2000)]
        steps: usize,
    },
    /// Write the levels that the guide may be trained on: those of the authors for tuning
    Select {
        /// Level files and folders
        #[arg(required = true)]
        levels: Vec<PathBuf>,
        /// A file or folder of levels to leave out, in any rotation; may be repeated
        #[arg(long)]
        except: Vec<PathBuf>,
        /// The fewest boxes that a level must have
        #[arg(long, default_value_t = 8)]
        boxes: usize,
        /// The pack to write
        #[arg(long)]
        out: PathBuf,
    },
    /// Fit the weights of the guide to the solutions of a run
    Train {
        /// Level files and folders
        #[arg(required = true)]
        levels: Vec<PathBuf>,
        /// The report of a run of those levels
        #[arg(long)]
        report: PathBuf,
        /// How many steps to make, each on 128 choices
        #[arg(long, default_value_t = 10_240)]
        steps: usize,
        /// The same solutions and seed give the same weights
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// The file of weights to write
        #[arg(long)]
        out: PathBuf,
    },
}

/// What every experiment is given.
#[derive(Args)]
struct Bench {
    /// Level files and folders
    #[arg(required = true)]
    levels: Vec<PathBuf>,
    /// The path of a sokobatch program and options for its `solve`, in which {seed} stands for the seed
    #[arg(long)]
    base: Setting,
    /// The budget for a level, in nodes
    #[arg(long, default_value_t = 4_000_000)]
    nodes: u64,
    /// A budget of processor time in place of the nodes, such as 500ms
    #[arg(long, value_parser = humantime::parse_duration, conflicts_with = "nodes")]
    cpu: Option<Duration>,
    /// What to compare
    #[arg(long, value_enum, default_value = "speed")]
    measure: Measure,
    /// The folder in which results by nodes are kept
    #[arg(long, default_value = "target/experiments")]
    cache: PathBuf,
}

impl Bench {
    fn budget(&self) -> Budget {
        self.cpu.map_or(Budget::Nodes(self.nodes), |it| Budget::Milliseconds(it.as_millis() as u64))
    }

    /// Plays two settings in the `number`th pair. The pairs go through all levels with each seed.
    fn pair(
        &self,
        settings: [&Setting; 2],
        levels: &[Specimen],
        number: usize,
    ) -> Fallible<[Played; 2]> {
        let (level, seed) = (&levels[number % levels.len()].level, number / levels.len());
        let play =
            |it: &Setting| it.play(level, PICKING_SEED + 1 + seed, self.budget(), &self.cache);
        let (one, other) = rayon::join(|| play(settings[0]), || play(settings[1]));
        Ok([one?, other?])
    }

    fn pick(&self, out: PathBuf, count: usize) -> Fallible<()> {
        let (levels, budget, mut picked) = (levels::read(&self.levels)?, self.budget(), Vec::new());
        let play =
            |it: &Specimen| self.base.play(&it.level, PICKING_SEED, budget.doubled(), &self.cache);
        for batch in levels.chunks(4 * rayon::current_num_threads()) {
            let results: Vec<_> = batch.par_iter().map(play).collect::<Fallible<_>>()?;
            let played = batch.iter().zip(results);
            picked.extend(
                played.filter(|(_, it)| self.measure.is_on_edge(it, budget)).map(|it| it.0),
            );
            if picked.len() >= count {
                break;
            }
        }
        picked.truncate(count);
        fs::create_dir_all(&out)?;
        let (tuning, checking): (Vec<_>, Vec<_>) =
            picked.into_iter().partition(|it| it.is_for_tuning());
        for (name, part) in [("tuning.xsb", tuning), ("checking.xsb", checking)] {
            levels::write(&out.join(name), part)?;
        }
        Ok(())
    }

    fn test(&self, new: &Setting, seeds: usize, margin: f64) -> Fallible<()> {
        let levels = levels::read(&self.levels)?;
        let pairs: Vec<usize> = (0..levels.len() * seeds).collect();
        let (mut test, mut successes) =
            (PairedTest::new(pairs.len(), (margin / 100.0).ln_1p()), [0; 2]);
        let play = |&number: &usize| self.pair([&self.base, new], &levels, number);
        for batch in pairs.chunks(rayon::current_num_threads()) {
            let results: Vec<_> = batch.par_iter().map(play).collect::<Fallible<_>>()?;
            for (number, both) in batch.iter().zip(results) {
                for (count, played) in successes.iter_mut().zip(&both) {
                    *count += usize::from(self.measure.succeeds(played));
                }
                let difference = self.measure.difference(both.each_ref(), self.budget());
                let Some(estimate) = test.add(number % levels.len(), difference) else { continue };
                let [mean, low, high] =
                    [estimate.mean, estimate.low, estimate.high].map(|it| 100.0 * it.exp_m1());
                let ([base, new], played, decision) = (successes, number + 1, estimate.decision);
                let word = match decision {
                    Decision::Better => "better",
                    Decision::Worse => "worse",
                    Decision::NoDifferent => "no different",
                    Decision::Undecided => "undecided",
                };
                println!(
                    "{word}: {mean:+.1}% ({low:+.1}% to {high:+.1}%) after {played} pairs; the base succeeded in {base}, the new in {new}"
                );
                if decision != Decision::Undecided || played == pairs.len() {
                    return Ok(());
                }
            }
        }
        Err("fewer than two levels could be measured".into())
    }

    fn tune(&self, knobs: Vec<Knob>, steps: usize) -> Fallible<()> {
        let levels = levels::read(&self.levels)?;
        let tuned = spsa::tune(knobs, steps, |step, both| -> Fallible<f64> {
            let settings = both.map(|knobs| {
                let mut setting = self.base.clone();
                setting.options.extend(knobs.iter().map(Knob::option));
                setting
            });
            let played = self.pair(settings.each_ref(), &levels, step)?;
            Ok(self.measure.difference(played.each_ref(), self.budget()).unwrap_or(0.0))
        })?;
        println!("{}", tuned.iter().map(Knob::option).collect::<Vec<_>>().join(" "));
        Ok(())
    }
}

fn main() -> ExitCode {
    let result = match Experiment::parse() {
        Experiment::Pick { bench, out, count } => bench.pick(out, count),
        Experiment::Test { bench, new, seeds, margin } => bench.test(&new, seeds, margin),
        Experiment::Tune { bench, knobs, steps } => bench.tune(knobs, steps),
        Experiment::Select { levels, except, boxes, out } => {
            levels::select(&levels, &except, boxes, &out)
        }
        Experiment::Train { levels, report, steps, seed, out } => {
            train::run(&levels, &report, steps, seed, &out)
        }
    };
    result
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
