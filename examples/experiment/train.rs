//! Fits the weights of the guide to the choices that solutions have made.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use fastrand::Rng;
use rayon::prelude::*;
use sokobatch::{
    Direction, Level, Solution, replay,
    training::{Choice, choices},
};

use crate::{
    Fallible,
    levels::{self, Specimen},
    network::{FEATURES, Network, Turn, turns},
};

/// The solutions whose choices are drawn at a time, and the most that each gives.
const HEAP: usize = 2000;
const MOST_CHOICES: usize = 32;
/// The steps that are made on a heap, and the choices of each.
const STEPS: usize = 512;
const BATCH: usize = 128;
/// One level in so many is not fitted to, but shows how good the fit is.
const UNSEEN: usize = 20;
/// The length of the first step, and how much each weight shrinks in a step of length 1.
const RATE: f32 = 0.004;
const DECAY: f32 = 0.02;

type Example = (Level, Solution);

/// Those of `levels` that have a solution in the `report` of a run, each with that.
fn examples(levels: Vec<Specimen>, report: &Path) -> Fallible<Vec<Example>> {
    #[derive(serde::Deserialize)]
    struct Row {
        fingerprint: String,
        solution: String,
    }
    let rows: Vec<Row> = csv::Reader::from_path(report)?.deserialize().collect::<Result<_, _>>()?;
    let solutions: HashMap<_, _> =
        rows.into_iter().map(|it| (it.fingerprint, it.solution)).collect();
    let example = |Specimen { level, .. }| {
        let letters = solutions.get(&level.fingerprint().to_string())?.to_lowercase();
        let steps = letters.chars().filter_map(|it| "udlr".find(it)).map(|it| Direction::ALL[it]);
        replay(&level, steps).ok().map(|solution| (level, solution))
    };
    Ok(levels.into_iter().filter_map(example).collect())
}

/// The choices of so many `examples`, drawn by lot.
fn draw(examples: &[Example], count: usize, random: &mut Rng) -> Fallible<Vec<Choice>> {
    let lots = (0..count).filter_map(|_| Some((random.choice(examples)?, random.u64(..))));
    let drawn = |((level, solution), seed): (&Example, u64)| {
        choices(level, solution, MOST_CHOICES.min(level.boxes()), seed).unwrap_or_default()
    };
    let heap: Vec<_> = Vec::from_iter(lots).into_par_iter().flat_map_iter(drawn).collect();
    if heap.is_empty() {
        Err("too few levels have a solution in the report".into())
    } else {
        Ok(heap)
    }
}

/// The loss on some choices, each in some turn, and its gradient.
fn slope(network: &Network, batch: &[(&Choice, &Turn)]) -> (f32, Network) {
    let (mut loss, mut gradient, vectors) = (0.0, Network::zero(), pulp::Arch::new());
    for (choice, turn) in batch {
        loss += vectors.dispatch(
            #[inline(always)]
            || network.loss(choice, turn, Some(&mut gradient)),
        );
    }
    (loss, gradient)
}

/// Fits a network in so many `steps`, by Diederik Kingma and Jimmy Ba's Adam. It tells
/// `progress` the loss on the levels that it has been fitted to and that on the others, and the weights
/// of the other features. Nothing depends on the processor, or on the threads.
fn fit(
    examples: &[Example],
    steps: usize,
    seed: u64,
    progress: impl Fn([f32; 2], &[f32]),
) -> Fallible<Network> {
    let (random, turns) = (&mut Rng::with_seed(seed), turns());
    let (unseen, examples) = examples.split_at(examples.len().div_ceil(UNSEEN));
    let unseen = draw(unseen, (HEAP / 4).min(4 * unseen.len()), random)?;
    let (mut network, mut moments) = (Network::drawn(random), vec![(0.0, 0.0); FEATURES.end]);
    for first in (0..steps).step_by(STEPS) {
        let part = first..steps.min(first + STEPS);
        let (heap, mut loss) = (draw(examples, HEAP.min(4 * examples.len()), random)?, 0.0);
        for step in part.clone() {
            let lot = |_| random.choice(&heap).zip(random.choice(&turns));
            let batch: Vec<_> = (0..BATCH).filter_map(lot).collect();
            let (one, other) = batch.split_at(BATCH / 2);
            let (one, other) = rayon::join(|| slope(&network, one), || slope(&network, other));
            loss += one.0 + other.0;
            // The steps are short at first, since little is known of the gradient, and again at the end.
            let rate = RATE * f32::min(1.0 - step as f32 / steps as f32, step as f32 / 200.0);
            let slopes = one.1.0.iter().zip(&other.1.0).map(|(one, other)| one + other);
            for ((weight, slope), (mean, square)) in
                network.0.iter_mut().zip(slopes).zip(&mut moments)
            {
                // The small terms keep both from becoming subnormal, which is slow.
                *mean = 0.9 * *mean + 0.1 * slope + 1e-20;
                *square = 0.99 * *square + 0.01 * slope * slope + 1e-8;
                *weight -= rate * (*mean / f32::sqrt(*square) + DECAY * *weight);
            }
        }
        let other: f32 = unseen.iter().map(|it| network.loss(it, &turns[0], None)).sum();
        progress(
            [loss / (part.len() * BATCH) as f32, other / unseen.len() as f32],
            &network.0[FEATURES],
        );
    }
    Ok(network)
}

/// Fits weights to the solutions in `report`, and writes them.
pub fn run(paths: &[PathBuf], report: &Path, steps: usize, seed: u64, out: &Path) -> Fallible<()> {
    let examples = examples(levels::read(paths)?, report)?;
    println!("{} levels have a solution", examples.len());
    let network = fit(&examples, steps, seed, |[seen, unseen], features| {
        println!(
            "loss {seen:.3}, and {unseen:.3} on unseen levels; a region and a push weigh {features:.2?}"
        )
    })?;
    Ok(fs::write(out, network.to_bytes())?)
}

#[cfg(test)]
mod tests {
    use sokobatch::{Options, Verdict, solve};

    use super::*;

    /// The starter levels of one pack, each with its shortest solution.
    fn starters() -> Vec<Example> {
        let pack = Path::new(env!("CARGO_MANIFEST_DIR")).join("levels/packs/3-medium.xsb");
        let example = |Specimen { level, .. }| {
            let Verdict::Optimal(solution) = solve(&level, &Options::default()).verdict else {
                return None;
            };
            Some((level, solution))
        };
        crate::levels::read(&[pack]).unwrap().into_iter().filter_map(example).take(6).collect()
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let (random, turn) = (&mut Rng::with_seed(1), &turns()[5]);
        let (heap, network) = (draw(&starters(), 4, random).unwrap(), Network::drawn(random));
        let batch: Vec<_> = heap.iter().map(|choice| (choice, turn)).collect();
        let (loss, gradient) = slope(&network, &batch);
        let square: f32 = gradient.0.iter().map(|it| it * it).sum();
        // A step that should lower the loss by 0.05.
        let weights =
            network.0.iter().zip(&gradient.0).map(|(it, slope)| it - 0.05 * slope / square);
        let fall = loss - slope(&Network(weights.collect()), &batch).0;
        assert!((0.04..0.06).contains(&fall), "{fall}");
    }

    #[test]
    fn a_seed_gives_the_same_weights_on_any_number_of_threads() {
        let examples = starters();
        let weights = |threads, seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| fit(&examples, 4, seed, |_, _| {}).unwrap().to_bytes())
        };
        let first = weights(1, 1);
        assert!(first == weights(3, 1) && first != weights(1, 2));
        assert_eq!(first.len(), include_bytes!("../../src/search/find/guide/weights.bin").len());
    }
}
