//! Which open level is searched next, and for how long. It is told the time, and reads no clock.
//!
//! A search that is stopped must start again, so a level's limits grow steeply, and are planned
//! backward from its share of the time that is left. Its earlier tries then cost little beside the
//! last. Shares allow for the tries that end early. The levels of a pass go in an order that looks
//! random, so that the first few tell how many those will be.
//!
//! Shares go by weight. Levels without an answer come first, and weigh less if they are larger than
//! any that has been answered. Those with an answer weigh more while they improve.

use std::{collections::BTreeMap, time::Duration};

/// How many times longer a level's try is than the one before.
const GROWTH: u32 = 32;
/// Until it is known better, tries are taken to use this part of their limits. The guess counts for
/// so many tries.
const USAGE_GUESS: (f64, f64) = (0.8, 8.0);
/// What a level without an answer weighs for each doubling of its boxes beyond the largest level
/// that has one, and for how many doublings at most.
const BEYOND: (f64, u32) = (0.5, 3);
/// While levels lack an answer, one part in so many of the time is kept for the others.
const KEPT_FOR_IMPROVING: u32 = 5;
/// The weight of a level whose last try improved it, where any other with an answer has 1.
const IMPROVING_WEIGHT: f64 = 4.0;
/// No try is shorter.
pub(super) const SHORTEST: Duration = Duration::from_millis(1);

/// Levels that have the same weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// With the logarithm of its boxes.
    Unanswered(u32),
    Improving,
    Stale,
}

impl Standing {
    pub fn is_answered(self) -> bool {
        !matches!(self, Self::Unanswered(_))
    }
}

/// A level that more search could tell more of.
#[derive(Debug)]
pub(super) struct Open<T> {
    pub level: T,
    pub standing: Standing,
    /// Its longest try for what it needs now.
    pub longest: Duration,
    /// The most time that it may still get.
    pub allowance: Duration,
}

/// A try that has been given out.
#[derive(Debug)]
pub(super) struct Turn<T> {
    pub open: Open<T>,
    pub limit: Duration,
    pub ticket: Ticket,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ticket {
    standing: Standing,
    rank: Rank,
    /// Whether the try takes all of the level's share.
    is_last: bool,
    starts: Duration,
    ends: Duration,
}

/// Levels go in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// How often it has had all its share. What others leave of theirs is shared out again.
    shares: u32,
    tries: u32,
    lot: u64,
}

/// The levels that wait for the same thing: an answer, or a better one.
struct Line<T> {
    waiting: BTreeMap<Rank, Open<T>>,
    /// How many of them have had so many shares, and have this standing.
    counts: BTreeMap<(u32, Standing), usize>,
    /// The number of last tries, and the sum of the parts of their limits that they used.
    usage: (f64, f64),
}

impl<T> Line<T> {
    fn new() -> Self {
        let usage = (USAGE_GUESS.1, USAGE_GUESS.0 * USAGE_GUESS.1);
        Self { waiting: BTreeMap::new(), counts: BTreeMap::new(), usage }
    }

    fn push(&mut self, open: Open<T>, rank: Rank) {
        *self.counts.entry((rank.shares, open.standing)).or_default() += 1;
        self.waiting.insert(rank, open);
    }

    fn pop(&mut self) -> Option<(Rank, Open<T>)> {
        let (rank, open) = self.waiting.pop_first()?;
        self.counts.entry((rank.shares, open.standing)).and_modify(|count| *count -= 1);
        self.counts.retain(|_, count| *count > 0);
        Some((rank, open))
    }
}

pub(super) struct Agenda<T> {
    workers: u32,
    /// When the last search must end. Times count from the start of the invocation.
    end: Duration,
    /// Those without an answer, and those with one.
    lines: [Line<T>; 2],
    running: Vec<Ticket>,
    /// The size of the largest level that has an answer.
    largest_answered: Option<u32>,
    added: u64,
}

impl<T> Agenda<T> {
    pub fn new(workers: usize, end: Duration) -> Self {
        let (workers, lines) = (workers as u32, [Line::new(), Line::new()]);
        Self { workers, end, lines, running: Vec::new(), largest_answered: None, added: 0 }
    }

    /// Notes that a level whose boxes have this logarithm has an answer.
    pub fn note_answer(&mut self, size: u32) {
        self.largest_answered = self.largest_answered.max(Some(size));
    }

    /// Adds a level that has had only the first pass.
    pub fn add(&mut self, open: Open<T>) {
        self.added += 1;
        // Multiples of the golden ratio spread evenly, and never repeat.
        let lot = self.added.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let line = &mut self.lines[usize::from(open.standing.is_answered())];
        let shares = line.waiting.keys().next().map_or(0, |rank| rank.shares);
        line.push(open, Rank { shares, tries: 0, lot });
    }

    /// The next try, unless the time is up or every open level is being searched.
    pub fn take(&mut self, now: Duration) -> Option<Turn<T>> {
        let answers_until = self.end - self.end / KEPT_FOR_IMPROVING;
        let can_improve = self.count(true) > 0;
        let choices = [
            (false, if can_improve { answers_until } else { self.end }),
            (true, self.end),
            (false, self.end),
        ];
        choices.into_iter().find_map(|(answered, end)| self.take_among(answered, now, end))
    }

    fn take_among(&mut self, answered: bool, now: Duration, end: Duration) -> Option<Turn<T>> {
        let left = end.checked_sub(now).filter(|&left| left >= SHORTEST)?;
        let line = &mut self.lines[usize::from(answered)];
        let ((rank, open), usage) = (line.pop()?, line.usage.1 / line.usage.0);
        let promised = self.running.iter().map(|it| it.ends.min(end).saturating_sub(now)).sum();
        let free = left.saturating_mul(self.workers).saturating_sub(promised);
        let (weight, others) = (self.weight(open.standing), self.weight_due(answered, rank.shares));
        let share = free.mul_f64(weight / (weight + usage * others));

        // The search would only repeat itself in no more time than it has had.
        let least = open.longest.saturating_mul(2).max(SHORTEST);
        let most = share.max(least).min(left).min(open.allowance);
        let mut limit = most;
        while limit / GROWTH >= least {
            limit /= GROWTH;
        }
        let (standing, is_last) = (open.standing, limit == most);
        let ticket = Ticket { standing, rank, is_last, starts: now, ends: now + limit };
        self.running.push(ticket);
        Some(Turn { open, limit, ticket })
    }

    /// Ends a try. `open` is the level, unless it needs no other.
    pub fn give_back(
        &mut self,
        ticket: Ticket,
        now: Duration,
        is_answered: bool,
        open: Option<Open<T>>,
    ) {
        let Ticket { standing, rank, is_last, starts, ends } = ticket;
        self.running.retain(|&running| running != ticket);
        if let (Standing::Unanswered(size), true) = (standing, is_answered) {
            self.note_answer(size);
        }
        let line = &mut self.lines[usize::from(standing.is_answered())];
        if is_last {
            let used = now.saturating_sub(starts).div_duration_f64((ends - starts).max(SHORTEST));
            line.usage = (line.usage.0 + 1.0, line.usage.1 + used.min(1.0));
        }
        match open {
            Some(open) if is_answered != standing.is_answered() => self.add(open),
            Some(open) if is_last => {
                line.push(open, Rank { shares: rank.shares + 1, tries: 0, ..rank })
            }
            Some(open) => line.push(open, Rank { tries: rank.tries + 1, ..rank }),
            None => {}
        }
    }

    /// How many open levels have an answer, or have none.
    pub fn count(&self, answered: bool) -> usize {
        let running = self.running.iter().filter(|it| it.standing.is_answered() == answered);
        self.lines[usize::from(answered)].waiting.len() + running.count()
    }

    /// Takes out every level that waits.
    pub fn drain(&mut self) -> impl Iterator<Item = T> + use<T> {
        let lines = std::mem::replace(&mut self.lines, [Line::new(), Line::new()]);
        lines.into_iter().flat_map(|line| line.waiting.into_values()).map(|open| open.level)
    }

    fn weight(&self, standing: Standing) -> f64 {
        match standing {
            Standing::Unanswered(size) => {
                let beyond =
                    self.largest_answered.map_or(0, |largest| size.saturating_sub(largest));
                BEYOND.0.powi(beyond.min(BEYOND.1) as i32)
            }
            Standing::Improving => IMPROVING_WEIGHT,
            Standing::Stale => 1.0,
        }
    }

    /// The weight of all levels that have yet to get their share for this time.
    fn weight_due(&self, answered: bool, shares: u32) -> f64 {
        let counts = self.lines[usize::from(answered)].counts.iter();
        let waiting = (counts.filter(|((had, _), _)| *had == shares))
            .map(|(&(_, standing), &count)| self.weight(standing) * count as f64);
        let running =
            self.running.iter().filter(|it| it.standing.is_answered() == answered && !it.is_last);
        waiting.chain(running.map(|it| self.weight(it.standing))).sum()
    }
}

#[cfg(test)]
mod tests;
