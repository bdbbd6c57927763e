//! A sequential paired test: is the mean of some differences above zero, below it, or next to it?
//!
//! The interval is Student's. To look at the data again and again would raise the chance of a false
//! verdict, so the test follows Haybittle and Peto: it looks only a few times before the end, and
//! those early looks share a fifth of the risk.

use sokobatch::compare::paired_radius;
use statrs::statistics::Statistics;

/// The chance that any interval of a test misses the true mean.
const RISK: f64 = 0.05;
/// The pairs at the first look. Each further look has half as many more.
const FIRST_LOOK: usize = 32;
/// Fewer pairs cannot show two settings to be alike, since they may differ on one level in twenty.
const FEWEST_FOR_ALIKE: usize = 100;

/// What a test has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Better,
    Worse,
    /// The whole interval is within the margin.
    NoDifferent,
    /// The interval is too wide to tell.
    Undecided,
}

/// A mean difference, with its confidence interval.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
    pub decision: Decision,
}

pub struct PairedTest {
    /// The numbers of pairs at which the test looks. The last is all that there are.
    looks: Vec<usize>,
    margin: f64,
    pairs: usize,
    /// By level, the differences of its seeds. Those are not independent, so each level counts once.
    differences: Vec<Vec<f64>>,
}

impl PairedTest {
    /// A test of at most so many `pairs`, to which a difference within `margin` does not matter.
    pub fn new(pairs: usize, margin: f64) -> Self {
        let early = std::iter::successors(Some(FIRST_LOOK), |look| Some(look + look / 2));
        let looks = early.take_while(|&look| look < pairs).chain([pairs]).collect();
        Self { looks, margin, pairs: 0, differences: Vec::new() }
    }

    /// Adds a pair on `level`, with its difference if it has one. Returns an estimate if this is a
    /// look. The test is over at the first look that decides.
    pub fn add(&mut self, level: usize, difference: Option<f64>) -> Option<Estimate> {
        self.differences.resize(self.differences.len().max(level + 1), Vec::new());
        self.differences[level].extend(difference);
        self.pairs += 1;
        let early_looks = self.looks.len() - 1;
        let is_last = self.looks.binary_search(&self.pairs).ok()? == early_looks;
        self.estimate(if is_last { 0.8 * RISK } else { 0.2 * RISK / early_looks as f64 })
    }

    /// `None` with fewer than two levels.
    fn estimate(&self, risk: f64) -> Option<Estimate> {
        let levels = self.differences.iter().filter(|seeds| !seeds.is_empty());
        let means: Vec<f64> = levels.map(|seeds| seeds.mean()).collect();
        let (mean, radius) = ((&means).mean(), paired_radius(&means, risk)?);
        let (low, high) = (mean - radius, mean + radius);
        let decision = match () {
            () if low > 0.0 => Decision::Better,
            () if high < 0.0 => Decision::Worse,
            () if self.pairs >= FEWEST_FOR_ALIKE && -self.margin < low && high < self.margin => {
                Decision::NoDifferent
            }
            () => Decision::Undecided,
        };
        Some(Estimate { mean, low, high, decision })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Runs a test on differences that are spread evenly within 1 of `mean`. Returns its last
    /// estimate, and the pairs that it took.
    fn simulate(random: &mut Rng, mean: f64, margin: f64) -> (Estimate, usize) {
        let mut test = PairedTest::new(400, margin);
        let mut looks = (0..400).filter_map(|level| {
            Some((test.add(level, Some(mean + 2.0 * random.f64() - 1.0))?, level + 1))
        });
        looks.find(|(it, pairs)| it.decision != Decision::Undecided || *pairs == 400).unwrap()
    }

    #[test]
    fn the_interval_is_that_of_a_table_of_students_distribution() {
        let mut test = PairedTest::new(5, 0.1);
        let looks: Vec<_> = (0..5).filter_map(|it| test.add(it, Some(it as f64 + 1.0))).collect();
        // The standard error is the root of a half, and t(0.98) is 2.9985 with four degrees of freedom.
        let radius = 2.9985 * 0.5_f64.sqrt();
        assert!(looks.len() == 1 && (looks[0].low - (3.0 - radius)).abs() < 1e-3, "{looks:?}");
        assert_eq!((looks[0].mean, looks[0].decision), (3.0, Decision::Better));
    }

    #[test]
    fn equal_settings_are_told_apart_in_at_most_one_test_of_twenty() {
        let mut random = Rng::with_seed(1);
        let decisions = (0..1000).map(|_| simulate(&mut random, 0.0, 0.0).0.decision);
        let false_alarms = decisions.filter(|&it| it != Decision::Undecided).count();
        assert!((20..=60).contains(&false_alarms), "{false_alarms}");
    }

    #[test]
    fn a_clear_case_stops_early() {
        let mut random = Rng::with_seed(2);
        for (mean, expected) in
            [(0.5, Decision::Better), (-0.5, Decision::Worse), (0.0, Decision::NoDifferent)]
        {
            let (estimate, pairs) = simulate(&mut random, mean, 0.3);
            assert!(estimate.decision == expected && pairs < 200, "{estimate:?} {pairs}");
            assert!((estimate.low..estimate.high).contains(&mean), "{estimate:?}");
        }
    }

    #[test]
    fn a_few_equal_results_do_not_make_two_settings_alike() {
        let mut test = PairedTest::new(400, 0.1);
        let mut decides =
            |level| test.add(level, Some(0.0)).is_some_and(|it| it.decision != Decision::Undecided);
        assert_eq!((1..=400).find(|&level| decides(level)), Some(108));
    }

    #[test]
    fn many_seeds_of_few_levels_decide_nothing() {
        let mut test = PairedTest::new(300, 0.1);
        let looks =
            (0..300).filter_map(|pair| test.add(pair % 3, Some([2.0, 1.0, -1.0][pair % 3])));
        let decisions: Vec<_> = looks.map(|it| it.decision).collect();
        assert_eq!(decisions, [Decision::Undecided; 7]);
    }
}
