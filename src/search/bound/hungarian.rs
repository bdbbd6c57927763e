//! The assignment problem, by shortest augmenting paths (the Hungarian method).

/// A distance that cannot be gone.
pub const FAR: u16 = u16::MAX;
const NOBODY: u16 = u16::MAX;
const INFINITE: i32 = i32::MAX / 2;

/// A cheapest way to give each row (a box) its own column (a target), with the prices that prove
/// it: every row has a column for which its cost plus the column's price is least.
#[derive(Default)]
pub struct Hungarian {
    /// By column. Never negative.
    pub prices: Vec<i32>,
    /// By column.
    pub rows: Vec<u16>,
    paths: Vec<Path>,
}

/// The best known way to a column in one augmentation.
#[derive(Clone, Copy)]
struct Path {
    length: i32,
    previous: u16,
    settled: bool,
}

impl Hungarian {
    /// Starts again with `size` columns and no row assigned.
    pub fn clear(&mut self, size: usize) {
        self.prices.clear();
        self.prices.resize(size, 0);
        self.rows.clear();
        self.rows.resize(size, NOBODY);
    }

    /// Frees the columns of the rows that are not `wanted`. The prices still hold.
    #[inline]
    pub fn keep(&mut self, mut wanted: impl FnMut(usize) -> bool) {
        for row in self.rows.iter_mut().filter(|row| **row != NOBODY) {
            if !wanted(usize::from(*row)) {
                *row = NOBODY;
            }
        }
    }

    /// Gives `row` a column, moving others as needed, in quadratic time. `costs` gives any row's
    /// cost for each column. Returns false, and changes nothing, if there is no way.
    #[inline]
    pub fn assign<'c>(&mut self, row: usize, costs: impl Fn(usize) -> &'c [u16]) -> bool {
        let Self { prices, rows, paths } = self;
        paths.clear();
        paths.resize(prices.len(), Path { length: INFINITE, previous: NOBODY, settled: false });
        let (mut column, mut from, mut offset) = (NOBODY, row, 0);
        let length = loop {
            let (mut nearest, mut length) = (NOBODY, INFINITE);
            for (next, ((path, &cost), &price)) in
                paths.iter_mut().zip(costs(from)).zip(&*prices).enumerate()
            {
                let through = if cost == FAR { INFINITE } else { offset + i32::from(cost) + price };
                if !path.settled {
                    if through < path.length {
                        (path.length, path.previous) = (through, column);
                    }
                    // Among equals a free column ends the search.
                    if path.length < length + i32::from(rows[next] == NOBODY) {
                        (nearest, length) = (next as u16, path.length);
                    }
                }
            }
            if length == INFINITE {
                return false;
            }
            column = nearest;
            let at = usize::from(column);
            paths[at].settled = true;
            if rows[at] == NOBODY {
                break length;
            }
            from = usize::from(rows[at]);
            offset = length - i32::from(costs(from)[at]) - prices[at];
        };
        for (price, path) in prices.iter_mut().zip(&*paths) {
            *price += if path.settled { length - path.length } else { 0 };
        }
        while column != NOBODY {
            let previous = paths[usize::from(column)].previous;
            rows[usize::from(column)] = rows.get(usize::from(previous)).map_or(row as u16, |&r| r);
            column = previous;
        }
        true
    }

    /// The cost of a complete matching.
    #[inline]
    pub fn total<'c>(&self, costs: impl Fn(usize) -> &'c [u16]) -> u32 {
        let cost = |(column, &row): (usize, &u16)| u32::from(costs(usize::from(row))[column]);
        self.rows.iter().enumerate().map(cost).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cheapest(costs: &[Vec<u16>], taken: u32) -> Option<u32> {
        let Some((row, rest)) = costs.split_first() else { return Some(0) };
        let free = (0..row.len()).filter(|&column| taken >> column & 1 == 0 && row[column] != FAR);
        free.filter_map(|column| {
            Some(cheapest(rest, taken | 1 << column)? + u32::from(row[column]))
        })
        .min()
    }

    #[test]
    fn it_agrees_with_trying_every_permutation() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in (1..=6).cycle().take(600) {
            let mut cost = || if random.u8(..4) == 0 { FAR } else { random.u16(..9) };
            let costs: Vec<Vec<_>> =
                (0..size).map(|_| (0..size).map(|_| cost()).collect()).collect();
            let mut matching = Hungarian::default();
            matching.clear(size);
            let complete = (0..size).all(|row| matching.assign(row, |row| &costs[row]));
            assert_eq!(complete.then(|| matching.total(|row| &costs[row])), cheapest(&costs, 0));
        }
    }
}
