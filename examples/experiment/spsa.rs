//! Tunes many numbers at once by James Spall's simultaneous perturbation, as Fishtest does.
//!
//! Each step moves every number up or down by lot, plays that setting against its opposite on one
//! level, and goes a little way towards the winner. It works on logarithms, so that a count of
//! nodes and a percentage take steps of the same relative size.

use std::str::FromStr;

use fastrand::Rng;

/// How far the two settings are from the current one, as a logarithm: a factor of 1.65.
const PERTURBATION: f64 = 0.5;
/// The first step's length for a difference of 1 in the score, times the root of the number of steps.
const RATE: f64 = 1.0;

/// A parameter to tune, written `NAME=START:LEAST:MOST`.
#[derive(Clone)]
pub struct Knob {
    name: String,
    logarithm: f64,
    range: [f64; 2],
}

impl FromStr for Knob {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write NAME=START:LEAST:MOST, with 1 <= LEAST <= START <= MOST";
        let (name, numbers) = text.split_once('=').ok_or(FORM)?;
        let numbers: Result<Vec<u64>, _> = numbers.split(':').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[start, least @ (1..), most]) if (least..=most).contains(&start) => {
                let [logarithm, least, most] = [start, least, most].map(|it| (it as f64).ln());
                Ok(Self { name: name.into(), logarithm, range: [least, most] })
            }
            _ => Err(FORM),
        }
    }
}

impl Knob {
    fn moved(&self, by: f64) -> Self {
        Self {
            logarithm: (self.logarithm + by).clamp(self.range[0], self.range[1]),
            ..self.clone()
        }
    }

    fn value(&self) -> f64 {
        self.logarithm.exp().round()
    }

    /// The option that gives the parameter its current value.
    pub fn option(&self) -> String {
        format!("--set={}={}", self.name, self.value())
    }
}

/// Makes so many `steps`. `play` gets the number of the step and two settings, and says by how much
/// the second scores higher.
pub fn tune<E>(
    mut knobs: Vec<Knob>,
    steps: usize,
    mut play: impl FnMut(usize, [&[Knob]; 2]) -> Result<f64, E>,
) -> Result<Vec<Knob>, E> {
    let mut random = Rng::with_seed(1);
    for step in 0..steps {
        let signs: Vec<f64> =
            knobs.iter().map(|_| if random.bool() { 1.0 } else { -1.0 }).collect();
        let moved = |by: f64| -> Vec<Knob> {
            knobs.iter().zip(&signs).map(|(knob, sign)| knob.moved(sign * by)).collect()
        };
        let gain = play(step, [&moved(-PERTURBATION), &moved(PERTURBATION)])?;
        let decay = (1.0 + 10.0 * step as f64 / steps as f64).powf(-0.602);
        knobs = moved(gain * decay * RATE / (steps as f64).sqrt());
    }
    Ok(knobs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_top_of_a_noisy_hill_within_the_ranges() {
        let knobs = ["a=10:1:10000", "b=5000:1:10000", "c=20:10:50"].map(|it| it.parse().unwrap());
        let height = |knobs: &[Knob]| -> f64 {
            -knobs.iter().map(|knob| (knob.value() / 200.0).ln().powi(2)).sum::<f64>() / 4.0
        };
        let mut random = Rng::with_seed(2);
        let tuned = tune(knobs.into(), 2000, |_, [one, other]| {
            Ok::<_, ()>(height(other) - height(one) + 2.0 * random.f64() - 1.0)
        });
        let values: Vec<f64> = tuned.unwrap().iter().map(Knob::value).collect();
        assert!(values[..2].iter().all(|it| (150.0..270.0).contains(it)), "{values:?}");
        assert!((45.0..=50.0).contains(&values[2]), "{values:?}");
    }

    #[test]
    fn a_knob_must_start_within_its_range() {
        assert_eq!("a=3:1:9".parse::<Knob>().unwrap().option(), "--set=a=3");
        for text in ["a", "a=3", "a=3:4:9", "a=3:0:9", "a=x:1:9"] {
            assert!(text.parse::<Knob>().is_err(), "{text}");
        }
    }
}
