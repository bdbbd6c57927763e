//! The guide's network in floating point, and how a choice of a solution corrects it.
//!
//! A move's *cost* is what it adds to the weights of the unsettled squares, and to the other features
//! of a search. The moves of a choice, and standing still, are taken to be as likely as e to the minus
//! that cost. The loss is the logarithm of the odds against the move that was made.

use std::ops::Range;

use fastrand::Rng;
use sokobatch::training::{CONTENTS, Choice, OFFSETS, ONE, PLACES, UNITS, View};

/// The weights of one owner: those of the inputs, those of the outputs, and a bias.
const INPUTS: usize = PLACES * CONTENTS * UNITS;
const PER_OWNER: usize = INPUTS + UNITS + 1;
/// After those of both owners come the weights of the other features.
pub const FEATURES: Range<usize> = 2 * PER_OWNER..2 * PER_OWNER + 2;

/// By place, where it comes to lie when a view is turned or mirrored.
pub type Turn = [usize; PLACES];

pub fn turns() -> [Turn; 8] {
    std::array::from_fn(|bits| {
        OFFSETS.map(|(row, column)| {
            let (row, column) = if bits & 4 == 0 { (row, column) } else { (column, row) };
            let image = (
                if bits & 2 == 0 { row } else { -row },
                if bits & 1 == 0 { column } else { -column },
            );
            OFFSETS.iter().position(|&it| it == image).expect("a view is symmetric")
        })
    })
}

/// All the weights, or what is to be added to each.
#[derive(Clone)]
pub struct Network(pub Vec<f32>);

/// Where the weights of each input of a `view` begin.
#[inline(always)]
fn inputs(view: View, turn: &Turn) -> impl Iterator<Item = usize> {
    let first = view.owner() * PER_OWNER;
    view.contents().map(move |(place, content)| first + (turn[place] * CONTENTS + content) * UNITS)
}

#[inline(always)]
fn outputs(view: View) -> usize {
    view.owner() * PER_OWNER + INPUTS
}

impl Network {
    pub fn zero() -> Self {
        Self(vec![0.0; FEATURES.end])
    }

    /// Random weights, with which every unsettled square weighs about 1.
    pub fn drawn(random: &mut Rng) -> Self {
        let mut this = Self((0..FEATURES.end).map(|_| 0.3 * (random.f32() - 0.5)).collect());
        (this.0[PER_OWNER - 1], this.0[2 * PER_OWNER - 1]) = (1.0, 1.0);
        this.0[FEATURES].fill(0.0);
        this
    }

    #[inline(always)]
    fn row(&self, first: usize) -> &[f32; UNITS] {
        self.0[first..].first_chunk().expect("a row is within the weights")
    }

    #[inline(always)]
    fn add(&mut self, first: usize, row: [f32; UNITS]) {
        self.0[first..][..UNITS].iter_mut().zip(row).for_each(|(weight, more)| *weight += more);
    }

    /// The hidden units for a view, and its weight before that is cut off at 0.
    #[inline(always)]
    fn weigh(&self, view: View, turn: &Turn) -> ([f32; UNITS], f32) {
        let mut units = [0.0; UNITS];
        inputs(view, turn).for_each(
            #[inline(always)]
            |first| {
                units.iter_mut().zip(self.row(first)).for_each(|(unit, weight)| *unit += weight)
            },
        );
        units.iter_mut().for_each(|unit| *unit = if *unit > 0.0 { *unit } else { 0.0 });
        // Eight sums side by side fit a vector.
        let mut sums = [0.0; 8];
        for (units, weights) in
            units.as_chunks::<8>().0.iter().zip(self.row(outputs(view)).as_chunks::<8>().0)
        {
            (0..8).for_each(|at| sums[at] += units[at] * weights[at]);
        }
        (units, sums.iter().sum::<f32>() + self.0[outputs(view) + UNITS])
    }

    /// The loss on a `choice`. Adds to `gradient`, if there is one, what would raise it most.
    #[inline(always)]
    pub fn loss(&self, choice: &Choice, turn: &Turn, gradient: Option<&mut Self>) -> f32 {
        let mut weighed = Vec::with_capacity(choice.views.len());
        for &view in &choice.views {
            weighed.push(self.weigh(view, turn));
        }
        let costs = choice.moves.iter().map(|it| {
            let views = it
                .views
                .iter()
                .map(|&(view, sign)| f32::from(sign) * weighed[usize::from(view)].1.max(0.0));
            let features =
                it.features.iter().zip(&self.0[FEATURES]).map(|(&it, weight)| it as f32 * weight);
            views.chain(features).sum::<f32>()
        });
        let costs: Vec<f32> = costs.collect();
        let least = costs.iter().fold(0.0, |least: f32, &it| least.min(it));
        let odds: Vec<f32> = choice
            .moves
            .iter()
            .zip(&costs)
            .map(|(it, cost)| it.count * libm::expf(least - cost))
            .collect();
        let all = odds.iter().sum::<f32>() + libm::expf(least);
        let loss = costs[0] - least + libm::logf(all);
        let Some(gradient) = gradient else { return loss };

        let mut blames = vec![0.0; choice.views.len()];
        for (number, (it, odds)) in choice.moves.iter().zip(odds).enumerate() {
            let blame = f32::from(number == 0) - odds / all;
            it.views
                .iter()
                .for_each(|&(view, sign)| blames[usize::from(view)] += f32::from(sign) * blame);
            gradient.0[FEATURES]
                .iter_mut()
                .zip(it.features)
                .for_each(|(sum, it)| *sum += blame * it as f32);
        }
        for ((&view, (units, weight)), blame) in choice.views.iter().zip(weighed).zip(blames) {
            self.blame(view, turn, (units, weight), blame, gradient);
        }
        loss
    }

    /// Adds to `gradient` what would raise the weight of a `view`, times `blame`.
    #[inline(always)]
    fn blame(
        &self,
        view: View,
        turn: &Turn,
        (units, weight): ([f32; UNITS], f32),
        blame: f32,
        gradient: &mut Self,
    ) {
        // A weight that is cut off may still rise.
        if blame.abs() > 1e-3 && (weight > 0.0 || blame < 0.0) {
            let weights = self.row(outputs(view));
            let (mut back, mut forth) = ([0.0; UNITS], units);
            for at in 0..UNITS {
                back[at] = if units[at] > 0.0 { blame * weights[at] } else { 0.0 };
                forth[at] *= blame;
            }
            inputs(view, turn).for_each(
                #[inline(always)]
                |first| gradient.add(first, back),
            );
            gradient.add(outputs(view), forth);
            gradient.0[outputs(view) + UNITS] += blame;
        }
    }

    /// The file that the solver includes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0[..FEATURES.start]
            .iter()
            .flat_map(|it| ((it * ONE as f32).round() as i16).to_le_bytes())
            .collect()
    }
}
