//! The assignment problem, by shortest augmenting paths (the Hungarian method).

/// A distance that cannot be gone.
pub const FAR: u16 = u16::MAX;
const NOBODY: u16 = u16::MAX;
const INFINITE: i32 = i32::MAX / 2;

/// A cheapest way to give each row (a box) its own column (a target), with the prices that prove
/// it: every row has a column for which its cost plus the column's price is least.
#[derive(Default)]
pub struct Hungarian {
    /// By column, its price, which is never negative.
    pub prices: Vec<i32>,
    /// By column, the row that has it.
    pub rows: Vec<u16>,
    /// By column, in one augmentation: twice the length of the best known way there, plus one
    /// unless it is free, since among equals a free column ends the search.
    keys: Vec<i32>,
    /// By column: what is added to twice a length. For a settled column this is infinite.
    extras: Vec<i32>,
    /// By column, the one before it on that way.
    previous: Vec<u32>,
    /// The settled columns, with their lengths.
    settled: Vec<(usize, i32)>,
}

impl Hungarian {
    /// Starts again with `size` columns and no row assigned.
    pub fn clear(&mut self, size: usize) {
        self.prices.clear();
        self.prices.resize(size, 0);
        self.rows.clear();
        self.rows.resize(size, NOBODY);
        self.keys.resize(size, 0);
        self.extras.resize(size, 0);
        self.previous.resize(size, 0);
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
    #[inline(always)]
    pub fn assign<'c>(&mut self, row: usize, costs: impl Fn(usize) -> &'c [u16]) -> bool {
        let Self { prices, rows, keys, extras, previous, settled } = self;
        settled.clear();
        keys.fill(INFINITE);
        for ((extra, price), &row) in extras.iter_mut().zip(&*prices).zip(&*rows) {
            *extra = 2 * price + i32::from(row != NOBODY);
        }
        let (mut column, mut from, mut offset) = (usize::from(NOBODY), row, 0);
        let length = loop {
            // Without branches, so that it takes several columns at a time.
            let mut least = INFINITE;
            for (((key, previous), &extra), &cost) in
                keys.iter_mut().zip(&mut *previous).zip(&*extras).zip(costs(from))
            {
                let is_shut = (cost == FAR) | (extra == INFINITE);
                let through =
                    if is_shut { INFINITE } else { 2 * (offset + i32::from(cost)) + extra };
                *previous = if through < *key { column as u32 } else { *previous };
                *key = through.min(*key);
                least = least.min(*key);
            }
            match keys.iter().position(|&key| key == least) {
                Some(nearest) if least < INFINITE => column = nearest,
                _ => return false,
            }
            let length = least >> 1;
            if rows[column] == NOBODY {
                break length;
            }
            (keys[column], extras[column]) = (INFINITE, INFINITE);
            settled.push((column, length));
            from = usize::from(rows[column]);
            offset = length - i32::from(costs(from)[column]) - prices[column];
        };
        settled.iter().for_each(|&(column, own)| prices[column] += length - own);
        while let Some(&before) = previous.get(column) {
            rows[column] = rows.get(before as usize).map_or(row as u16, |&it| it);
            column = before as usize;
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
