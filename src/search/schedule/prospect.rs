//! Whether an exact search is likely to get to its proof, going by how its bound has risen.
//!
//! The bound grows about as the logarithm of the work. So what it has gained while its nodes grew
//! [`GROWTH`] times, it will gain again if they grow as much more.

const GROWTH: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prospect {
    /// There is no solution to aim at, or too little to go by.
    Unknown,
    /// The proof takes at most that much more work.
    Near,
    Fair,
    /// The proof takes more than three such steps.
    Far,
}

/// An engine's nodes in all, and its bound then, after each round in which it has raised that.
#[derive(Default)]
pub struct Record {
    nodes: u64,
    bounds: Vec<(u64, u64)>,
}

impl Record {
    pub fn add(&mut self, nodes: u64, bound: u64) {
        self.nodes += nodes;
        if bound > self.bound() {
            self.bounds.push((self.nodes, bound));
        }
    }

    pub fn bound(&self) -> u64 {
        self.bounds.last().map_or(0, |&(_, bound)| bound)
    }

    /// For a solution that costs `upper`.
    pub fn prospect(&self, upper: u64) -> Prospect {
        let earlier = self.bounds.iter().rfind(|&&(nodes, _)| nodes <= self.nodes / GROWTH);
        let Some(&(_, earlier)) = earlier.filter(|_| upper < u64::MAX) else {
            return Prospect::Unknown;
        };
        match (upper.saturating_sub(self.bound()), self.bound() - earlier) {
            (gap, gain) if gap <= gain => Prospect::Near,
            (gap, gain) if gap / 3 <= gain => Prospect::Fair,
            _ => Prospect::Far,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prospect_goes_by_the_gain_of_the_last_sixteenfold_growth() {
        let mut record = Record::default();
        record.add(1000, 50);
        assert!(record.prospect(60) == Prospect::Unknown);
        record.add(3000, 56);
        record.add(12_000, 60);
        let expected = [Prospect::Near, Prospect::Fair, Prospect::Far, Prospect::Unknown];
        assert!([70, 90, 100, u64::MAX].map(|upper| record.prospect(upper)) == expected);
    }
}
