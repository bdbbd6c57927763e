//! How far a ratio of costs may be from the one that was measured. All is in logarithms of ratios.

use std::time::Duration;

use statrs::{
    distribution::{ContinuousCDF, StudentsT},
    statistics::Statistics,
};

/// The chance that an interval of a comparison misses. A gate runs on every change, and must seldom cry wolf.
const RISK: f64 = 0.01;
/// Levels that were run one after another share the machine's mood, so they count in so many groups at most.
const MOST_GROUPS: usize = 20;

/// Half the width of Student's interval for the mean of the differences of some pairs. It misses
/// with the chance `risk`. There is none for fewer than two.
pub fn paired_radius(differences: &[f64], risk: f64) -> Option<f64> {
    let count = differences.len() as f64;
    radius(differences.variance() / count, count - 1.0, risk)
}

fn radius(variance: f64, freedom: f64, risk: f64) -> Option<f64> {
    let quantile = StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(1.0 - risk / 2.0);
    // Its exponential has to stay a number.
    Some((quantile * variance.sqrt()).min(100.0))
}

/// The radius for a `statistic` of some levels, from how it changes when a group of them is left
/// out. That is Tukey's jackknife, which for a mean gives the paired test of the groups.
pub(super) fn across_levels<T>(levels: &[T], statistic: impl Fn([&[T]; 2]) -> f64) -> Option<f64> {
    let groups = Some(levels.len().min(MOST_GROUPS)).filter(|&it| it > 1)?;
    let edge = |group: usize| group * levels.len() / groups;
    let without = |group| statistic([&levels[..edge(group)], &levels[edge(group + 1)..]]);
    paired_radius(&Vec::from_iter((0..groups).map(|it| (groups - 1) as f64 * without(it))), RISK)
}

/// A level that two programs have run in turns, so that their times come in pairs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pairs {
    /// The geometric mean of each program's microseconds.
    pub means: [f64; 2],
    /// Of their ratio.
    variance: f64,
    freedom: f64,
}

impl Pairs {
    /// `None` for fewer than two.
    pub fn of(old: &[Duration], new: &[Duration]) -> Option<Self> {
        let count = Some(old.len() as f64).filter(|_| old.len() == new.len() && old.len() > 1)?;
        let log = |time: &Duration| (time.as_micros().max(1) as f64).ln();
        let variance = old.iter().zip(new).map(|(old, new)| log(new) - log(old)).variance() / count;
        Some(Self {
            means: [old, new].map(|it| it.iter().map(log).mean().exp()),
            variance,
            freedom: count - 1.0,
        })
    }
}

/// The radius for a weighted sum over levels, from the paired test on each. The degrees of freedom are
/// those of Welch and Satterthwaite.
pub(super) fn across_pairs(terms: impl Iterator<Item = (f64, Pairs)>) -> Option<f64> {
    let (mut variance, mut squares) = (0.0, 0.0);
    for (weight, pairs) in terms {
        let part = weight * weight * pairs.variance;
        (variance, squares) = (variance + part, squares + part * part / pairs.freedom);
    }
    radius(variance, if squares > 0.0 { variance * variance / squares } else { 1.0 }, RISK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_jackknife_of_a_mean_is_the_paired_test() {
        let differences = [1.0, 2.0, 3.0, 4.0, 5.0];
        let found = across_levels(&differences, |parts| parts.concat().mean()).unwrap();
        // The standard error is the root of a half, and t(0.995) is 4.6041 with four degrees of freedom.
        assert!((found - 4.6041 * 0.5_f64.sqrt()).abs() < 1e-3, "{found}");
        assert_eq!(across_levels(&[1.0], |_| 0.0), None);
    }

    #[test]
    fn pairs_see_through_a_drifting_machine_and_seldom_mislead() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut interval = || {
            let mut level = || {
                // Both runs of a pair meet the same speed, and a tenth of all runs are disturbed.
                let mut pair = || {
                    let speed = 1.0 + 2.0 * random.f64();
                    let mut noise =
                        || 1.0 + 0.1 * random.f64() + if random.u8(..10) == 0 { 0.5 } else { 0.0 };
                    [speed * noise(), 1.2 * speed * noise()].map(Duration::from_secs_f64).into()
                };
                let (old, new): (Vec<_>, Vec<_>) = (0..5).map(|_| -> (_, _) { pair() }).unzip();
                Pairs::of(&old, &new).unwrap()
            };
            let levels = Vec::from_iter((0..20).map(|_| level()));
            let middle = levels.iter().map(|it| (it.means[1] / it.means[0]).ln()).mean();
            let radius = across_pairs(levels.iter().map(|&it| (0.05, it))).unwrap();
            (middle - radius).exp()..(middle + radius).exp()
        };
        let intervals = Vec::from_iter((0..1000).map(|_| interval()));
        assert!(intervals.iter().filter(|it| !it.contains(&1.2)).count() <= 20);
        assert!(intervals.iter().all(|it| it.start > 1.05));
    }
}
