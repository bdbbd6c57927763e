//! Hands attempts to the threads, until each level that was asked for has come of one.
//!
//! An attempt depends only on the seed, its slot and its round. Results are taken in the order in which the attempts
//! were handed out, and each brings on one more. So the threads change nothing but the speed.

use std::{
    collections::BTreeMap,
    thread,
    time::{Duration, Instant},
};

use fastrand::Rng;
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    GenerateError, Generated, Puzzle, Request, Shortfall, Trap,
    climb::{Climb, Miss},
    draft::pick,
    room::Model,
};
use crate::{
    Options, Solver, budget::Budget, collect::shape::Shape, ordered::Ordered, run::Settings,
};

/// The attempts that are under way at a time.
const WINDOW: usize = 256;
/// A trap in a level with a solution is given up after so many rounds.
const TRAP_ROUNDS: u32 = 24;
/// How often the clock is looked at.
const POLL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
struct Attempt {
    slot: usize,
    round: u32,
}

struct Slots<'a> {
    request: &'a Request,
    filled: BTreeMap<usize, (Miss, Puzzle)>,
    /// The puzzles that have been made or are excluded.
    taken: HashSet<Box<[u8]>>,
    /// The attempts handed out, other than to repeat one that failed.
    begun: usize,
    /// When the last new level came, and what has happened since.
    last_gain: Instant,
    shortfall: Shortfall,
    least_miss: Option<Miss>,
}

pub(super) fn fill(request: &Request, models: &[Model]) -> Result<Generated, GenerateError> {
    let Request { jobs, memory_limit, node_limit, .. } = *request;
    let (node_limit, time_limit) = (Some(node_limit), None);
    let settings = Settings {
        jobs,
        memory_limit,
        node_limit,
        time_limit,
        proven_only: true,
        ..Settings::default()
    };
    let (budget, start) = (Budget::new(&settings, 0)?, Instant::now());
    let options = budget.options(&settings);
    let mut slots = Slots {
        request,
        filled: BTreeMap::new(),
        taken: request.exclude.iter().map(|it| Shape::of(it).key()).collect(),
        begun: 0,
        last_gain: Instant::now(),
        shortfall: Shortfall::default(),
        least_miss: None,
    };
    let (attempts, queue) = Ordered::new();
    let serve = || {
        let mut solver = Solver::new();
        queue.serve(|attempt: Attempt| {
            (attempt, attempt.run(request, models, &mut solver, &options))
        });
    };
    thread::scope(|scope| {
        let mut attempts = attempts;
        for _ in 0..budget.workers {
            thread::Builder::new().spawn_scoped(scope, serve)?;
        }
        std::iter::from_fn(|| slots.next()).take(WINDOW).for_each(|it| attempts.add(it));
        while attempts.unfinished() > 0 {
            let (since, limit) = request
                .total_time
                .map_or((slots.last_gain, request.time_limit), |it| (start, Some(it)));
            if request.cancel.is_cancelled() || limit.is_some_and(|it| since.elapsed() >= it) {
                // What is under way ends at once, with the best that it has.
                options.cancel.cancel();
            }
            for (attempt, result) in Vec::from_iter(attempts.take(POLL)) {
                let is_over = options.cancel.is_cancelled();
                if result.is_some() || !is_over {
                    let next = slots.take(attempt, result).or_else(|| slots.next());
                    next.into_iter().filter(|_| !is_over).for_each(|it| attempts.add(it));
                }
            }
        }
        Ok::<_, GenerateError>(())
    })?;
    let shortfall = (slots.filled.len() < request.count).then_some(slots.shortfall);
    Ok(Generated { puzzles: slots.filled.into_values().map(|it| it.1).collect(), shortfall })
}

impl Attempt {
    fn run(
        self,
        request: &Request,
        models: &[Model],
        solver: &mut Solver,
        options: &Options,
    ) -> Option<(Miss, Puzzle)> {
        if options.cancel.is_cancelled() {
            return None;
        }
        let seed = [request.seed, self.slot as u64, self.round.into()].map(u64::to_le_bytes);
        let mut rng = Rng::with_seed(xxh3_64(seed.as_flattened()));
        let model = models[pick(&mut rng, models.len())];
        let trap = request.trap(self.slot).filter(|&trap| match trap {
            Trap::HiddenDeadlock => true,
            Trap::LeavesGoal if model.boxes == 1 => false,
            _ => self.round < TRAP_ROUNDS,
        });
        let result = Climb { request, model, trap, solver, options, rng, nodes: 0 }.run(self.round);
        // What was cut short depends on the clock, as only a total time may make it.
        result.filter(|it| {
            !options.cancel.is_cancelled() || request.total_time.is_some() || !it.0.fits()
        })
    }
}

impl Slots<'_> {
    /// The first attempt at the next slot. With a total time, the slots take turns for ever.
    fn next(&mut self) -> Option<Attempt> {
        let count = self.request.count;
        let (slot, round) = (self.begun.checked_rem(count)?, self.begun / count);
        self.begun += 1;
        (round == 0 || self.request.total_time.is_some())
            .then_some(Attempt { slot, round: round as u32 })
    }

    /// Takes the `result` of an attempt. Returns the next at its slot, if that has to follow.
    fn take(
        &mut self,
        Attempt { slot, round }: Attempt,
        result: Option<(Miss, Puzzle)>,
    ) -> Option<Attempt> {
        match result {
            Some((miss, puzzle)) if miss.fits() => {
                let is_gain =
                    |old: &(Miss, Puzzle)| miss.is_harder_than(&old.0) && puzzle.trap == old.1.trap;
                if !self.filled.get(&slot).is_none_or(is_gain) {
                    return None;
                } else if self.taken.insert(Shape::of(&puzzle.level).key()) {
                    if self.filled.insert(slot, (miss, puzzle)).is_none() {
                        (self.last_gain, self.shortfall, self.least_miss) =
                            (Instant::now(), Shortfall::default(), None);
                    }
                    return None;
                }
                self.shortfall.twins += 1;
            }
            result => {
                self.shortfall.misses += 1;
                if let Some((miss, puzzle)) =
                    result.filter(|it| self.least_miss.is_none_or(|least| it.0 < least))
                {
                    (self.least_miss, self.shortfall.closest) = (Some(miss), Some(puzzle));
                }
            }
        }
        self.request.total_time.is_none().then_some(Attempt { slot, round: round.wrapping_add(1) })
    }
}
