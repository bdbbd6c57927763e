//! How far a ratio of costs may be from the one that was measured. All is in logarithms of ratios.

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

/// How the median of the repeated times of a level scatters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Noise {
    variance: f32,
    freedom: f32,
}

impl Noise {
    /// `None` for fewer than two times.
    pub(super) fn of(times: &[std::time::Duration]) -> Option<Self> {
        let logs = times.iter().map(|time| (time.as_micros().max(1) as f64).ln());
        // A median scatters so much more than a mean.
        let variance = || std::f64::consts::FRAC_PI_2 * logs.variance() / times.len() as f64;
        (times.len() > 1)
            .then(|| Self { variance: variance() as f32, freedom: times.len() as f32 - 1.0 })
    }
}

/// The radius for a weighted sum of medians, with the degrees of freedom of Welch and Satterthwaite.
pub(super) fn across_repeats(terms: impl Iterator<Item = (f64, Noise)>) -> Option<f64> {
    let (mut variance, mut squares) = (0.0, 0.0);
    for (weight, noise) in terms {
        let part = weight * weight * f64::from(noise.variance);
        (variance, squares) = (variance + part, squares + part * part / f64::from(noise.freedom));
    }
    radius(variance, if squares > 0.0 { variance * variance / squares } else { 1.0 }, RISK)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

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
    fn repeats_give_an_interval_that_seldom_misses() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut misses = || {
            let mut measure = || {
                // A tenth of the runs are disturbed.
                let time = |_| {
                    1.0 + 0.1 * random.f64() + if random.f64() < 0.1 { random.f64() } else { 0.0 }
                };
                let times = Vec::from_iter((0..5).map(time).map(Duration::from_secs_f64));
                (
                    Noise::of(&times).unwrap(),
                    crate::run::median_of(times).0.unwrap().as_secs_f64().ln(),
                )
            };
            let terms = Vec::from_iter(
                [0.25, -0.25].repeat(4).into_iter().map(|weight| (weight, measure())),
            );
            let estimate: f64 = terms.iter().map(|(weight, it)| weight * it.1).sum();
            estimate.abs()
                > across_repeats(terms.iter().map(|(weight, it)| (*weight, it.0))).unwrap()
        };
        assert!((0..2000).filter(|_| misses()).count() <= 20);
    }
}
