//! Holds each finding against a search of every position, on seeded boards.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;

use super::*;
use crate::{Direction, Game, Tile, replay};

/// The player and the boxes.
type State = (usize, BTreeSet<usize>);

/// A board on which the boxes may be fewer than the goals.
#[derive(Clone)]
struct Plain {
    width: usize,
    floor: BTreeSet<usize>,
    goals: BTreeSet<usize>,
    start: State,
}

impl Plain {
    fn of(level: &Level) -> Self {
        let set = |wanted: fn(Tile) -> bool| {
            level.cells(wanted).into_iter().map(|it| level.index(it)).collect()
        };
        let start = (level.player_index(), set(Tile::has_box));
        Self {
            width: level.width(),
            floor: set(|it| !it.is_wall()),
            goals: set(Tile::is_goal),
            start,
        }
    }

    fn step(&self, (player, boxes): &State, way: usize) -> Option<State> {
        let ahead = |at: usize| {
            at.wrapping_add([self.width.wrapping_neg(), self.width, usize::MAX, 1][way])
        };
        let (next, mut boxes) = (ahead(*player), boxes.clone());
        let can_push =
            !boxes.remove(&next) || self.floor.contains(&ahead(next)) && boxes.insert(ahead(next));
        (self.floor.contains(&next) && can_push).then_some((next, boxes))
    }

    /// The fewest moves, or pushes if a walk costs nothing.
    fn least(&self, walk: usize) -> Option<usize> {
        let (mut open, mut seen) = (VecDeque::from([(0, self.start.clone())]), BTreeSet::new());
        while let Some((cost, state)) = open.pop_front() {
            if state.1.is_subset(&self.goals) {
                return Some(cost);
            } else if seen.insert(state.clone()) {
                for next in (0..4).filter_map(|way| self.step(&state, way)) {
                    match next.1 == state.1 && walk == 0 {
                        true => open.push_front((cost, next)),
                        false => open.push_back((cost + 1, next)),
                    }
                }
            }
        }
        None
    }

    fn from(&self, start: State) -> Self {
        Self { start, ..self.clone() }
    }

    /// Each push that can be made after a walk, and where it leads.
    fn pushes(&self, state: &State) -> BTreeMap<(usize, usize), State> {
        let (mut open, mut seen, mut pushes) =
            (vec![state.0], BTreeSet::from([state.0]), BTreeMap::new());
        while let Some(at) = open.pop() {
            for (way, next) in
                (0..4).filter_map(|it| Some((it, self.step(&(at, state.1.clone()), it)?)))
            {
                if next.1 != state.1 {
                    pushes.insert((next.0, way), next);
                } else if seen.insert(next.0) {
                    open.push(next.0);
                }
            }
        }
        pushes
    }

    /// The chance of the simple player, as the manual describes it.
    fn chance(&self) -> f64 {
        let offsets = [self.width.wrapping_neg(), self.width, usize::MAX, 1];
        let ahead = |at: usize, way: usize| {
            Some(at.wrapping_add(offsets[way])).filter(|it| self.floor.contains(it))
        };
        let mut distances = BTreeMap::from_iter(self.goals.iter().map(|&it| (it, 0)));
        for distance in 1..self.floor.len() {
            let gains = |at, way| {
                ahead(at, way ^ 1).and(ahead(at, way)).is_some_and(|it| distances.contains_key(&it))
            };
            let ring = self
                .floor
                .iter()
                .filter(|&&at| !distances.contains_key(&at) && (0..4).any(|way| gains(at, way)));
            distances.extend(Vec::from_iter(ring.map(|&at| (at, distance))));
        }
        let is_plainly_dead = |boxes: &BTreeSet<usize>| {
            let mut frozen = boxes.clone();
            for _ in boxes {
                let free = |at, way| ahead(at, way).filter(|it| !frozen.contains(it));
                let can_go = |at, way| {
                    free(at, way ^ 1)
                        .and(free(at, way))
                        .is_some_and(|it| distances.contains_key(&it))
                };
                frozen = frozen
                    .iter()
                    .copied()
                    .filter(|&at| !(0..4).any(|way| can_go(at, way)))
                    .collect();
            }
            !frozen.is_subset(&self.goals)
        };
        let (mut chances, mut won) = (BTreeMap::from([(self.start.clone(), 1.0)]), 0.0);
        for _ in 0..=2 * self.least(0).unwrap() + 8 {
            for (state, chance) in std::mem::take(&mut chances) {
                if state.1 == self.goals {
                    won += chance;
                    continue;
                }
                let liked =
                    self.pushes(&state).into_iter().filter(|it| !is_plainly_dead(&it.1.1)).map(
                        |((at, way), next)| {
                            (
                                2_f64
                                    .powi(distances[&at].cmp(&distances[&ahead(at, way).unwrap()])
                                        as i32),
                                next,
                            )
                        },
                    );
                let liked = Vec::from_iter(liked);
                let all: f64 = liked.iter().map(|it| it.0).sum();
                liked.into_iter().for_each(|(own, next)| {
                    *chances.entry(next).or_default() += chance * own / all
                });
            }
        }
        won
    }

    /// The sequences of so many `pushes` that solve it, counted by their sorted pushes.
    fn sequences(&self, pushes: usize) -> BTreeMap<Vec<(usize, usize)>, u64> {
        let mut layer = BTreeMap::from([((self.start.clone(), Vec::new()), 1)]);
        for _ in 0..pushes {
            for ((state, made), count) in std::mem::take(&mut layer) {
                for (push, next) in self.pushes(&state) {
                    let mut made = [&made[..], &[push]].concat();
                    made.sort_unstable();
                    *layer.entry((next, made)).or_default() += count;
                }
            }
        }
        let mut ends = BTreeMap::new();
        for ((_, made), count) in layer.into_iter().filter(|it| it.0.0.1 == self.goals) {
            *ends.entry(made).or_default() += count;
        }
        ends
    }
}

fn random_level(random: &mut Rng) -> Level {
    loop {
        let (width, height, boxes) =
            (random.usize(5..=7), random.usize(5..=6), random.usize(1..=3));
        let mut symbols = vec![b'#'; width * height];
        let mut floor = Vec::from_iter(
            (1..height - 1).flat_map(|row| (1..width - 1).map(move |it| row * width + it)),
        );
        floor.retain(|_| random.u8(..8) > 0);
        floor.iter().for_each(|&at| symbols[at] = b' ');
        random.shuffle(&mut floor);
        floor.iter().take(boxes).for_each(|&at| symbols[at] = b'.');
        // Most boxes start where they can be pushed.
        random.shuffle(&mut floor);
        let walls = |at: usize| {
            [at - 1, at + 1, at - width, at + width]
                .map(|it| symbols[it])
                .iter()
                .filter(|&&it| it == b'#')
                .count()
        };
        floor.sort_by_cached_key(|&at| walls(at) > 1);
        for (&at, kinds) in floor.iter().zip([b"$*"].repeat(boxes).into_iter().chain([b"@+"])) {
            symbols[at] = kinds[usize::from(symbols[at] == b'.')];
        }
        if let Ok(level) = Level::from_rows(&Vec::from_iter(symbols.chunks(width))) {
            return level;
        }
    }
}

/// So many levels that have a solution with a push, or that have none.
fn levels(seed: u64, count: usize, are_solvable: bool) -> impl Iterator<Item = (Level, Plain)> {
    let mut random = Rng::with_seed(seed);
    let all = std::iter::repeat_with(move || random_level(&mut random))
        .map(|it| (it.clone(), Plain::of(&it)));
    all.filter(move |it| !it.0.starts_solved() && it.1.least(1).is_some() == are_solvable)
        .take(count)
}

fn with(objective: Objective) -> Options {
    Options { objective, ..Options::default() }
}

#[test]
fn the_best_solutions_are_counted_and_told_apart() {
    let mut kinds = BTreeSet::new();
    for (level, plain) in levels(1, 120, true) {
        let (found, fewest) = (analyze(&level, None, &Options::default()), plain.least(0).unwrap());
        let sequences = plain.sequences(fewest);
        assert_eq!((found.fewest_pushes, found.stopped_by), (Some(fewest as u64), None), "{level}");
        assert_eq!(found.solutions.unwrap().to_u64(), Some(sequences.values().sum()), "{level}");
        assert_eq!(found.solutions_differ, Some(sequences.len() > 1), "{level}");
        kinds.insert((sequences.len() > 1, sequences.values().sum::<u64>() > 1));
    }
    assert_eq!(kinds.len(), 3);
}

#[test]
fn a_count_may_outgrow_any_word() {
    let lane = format!("# ${}.#", " ".repeat(29));
    let (wall, top) = ("#".repeat(lane.len()), format!("#@{}#", " ".repeat(lane.len() - 3)));
    let between = format!("# {}", "#".repeat(lane.len() - 2));
    let level =
        Level::from_rows(&[&wall, &top, &between, &lane, &between, &lane, &between, &lane, &wall])
            .unwrap();
    let found = analyze(&level, None, &with(Objective::Pushes));
    // 90! / (30!)³
    assert_eq!(found.solutions.unwrap().to_string(), "79607789567531236214574346454361782651136");
    assert_eq!(found.solutions_differ, Some(false));
}

#[test]
fn useless_parts_are_those_that_change_nothing() {
    let mut seen = [0; 4];
    for (round, (level, plain)) in levels(2, 120, true).enumerate() {
        let (objective, walk) = [(Objective::Pushes, 0), (Objective::Moves, 1)][round % 2];
        let (found, least) = (analyze(&level, None, &with(objective)), plain.least(walk));
        let without = |cells: &[Cell]| {
            let mut walled = plain.clone();
            for set in [&mut walled.floor, &mut walled.goals, &mut walled.start.1] {
                set.retain(|&at| !cells.contains(&level.cell(at)));
            }
            walled.least(walk)
        };
        let spare = |kind: fn(Tile) -> bool| {
            let cells = level.cells(|it| it.is_inside() && kind(it)).into_iter();
            Vec::from_iter(cells.filter(|&it| it != level.player() && without(&[it]) == least))
        };
        assert_eq!(found.spare_floor, Some(spare(|it| !it.has_box() && !it.is_goal())), "{level}");
        assert_eq!(found.idle_boxes, Some(spare(|it| it.has_box() && it.is_goal())), "{level}");
        assert_eq!(without(found.unused_floor.as_ref().unwrap()), least, "{level}");

        let (steps, mut pairs) = (found.solution().unwrap().steps(), Vec::new());
        let starts = level.cells(|it| it.is_inside() && it.has_box());
        for &start in starts.iter().filter(|_| starts.len() > 1) {
            let (mut at, mut smaller, mut cost) = (level.index(start), plain.clone(), 0);
            smaller.start.1.remove(&at);
            let mut state = smaller.start.clone();
            for push in line::pushes_of(&level, steps) {
                if push.from == at {
                    at = level.neighbour(at, push.direction);
                    continue;
                }
                let next = smaller.pushes(&state)[&push.key()].clone();
                let behind = level.neighbour(push.from, push.direction.opposite());
                let mut ring = BTreeSet::from([state.0]);
                while !ring.contains(&behind) {
                    let steps = ring
                        .iter()
                        .flat_map(|&it| Direction::ALL.map(|way| level.neighbour(it, way)));
                    ring = steps
                        .filter(|it| smaller.floor.contains(it) && !state.1.contains(it))
                        .collect();
                    cost += walk;
                }
                (state, cost) = (next, cost + 1);
            }
            smaller.goals.remove(&at);
            pairs.extend((smaller.least(walk) == Some(cost)).then_some((start, level.cell(at))));
        }
        assert_eq!(found.spare_pairs.as_ref(), Some(&pairs), "{level}");
        seen[0] += usize::from(found.spare_floor != found.unused_floor);
        seen[1] += found.idle_boxes.unwrap().len();
        seen[2] += pairs.len();
        seen[3] += usize::from(starts.len() > pairs.len().max(1));
    }
    assert!(seen.iter().all(|&count| count > 2), "{seen:?}");
}

#[test]
fn dead_squares_are_those_from_which_a_lone_box_gets_nowhere() {
    let corridors =
        ["#########", "#  #    #", "#    ## #", "#  #. $@#", "## #### #", "##      #", "#########"];
    let all = levels(3, 80, false).map(|it| it.0).chain([Level::from_rows(&corridors).unwrap()]);
    for level in all {
        let (plain, floor) = (Plain::of(&level), level.cells(Tile::is_inside));
        let is_dead = |cell: &&Cell| {
            let start = |player: &Cell| (level.index(*player), [level.index(**cell)].into());
            !level.tiles()[level.index(**cell)].is_goal()
                && floor
                    .iter()
                    .filter(|it| it != cell)
                    .all(|it| plain.from(start(it)).least(1).is_none())
        };
        assert_eq!(
            dead_squares::of(&level),
            Vec::from_iter(floor.iter().filter(is_dead).copied()),
            "{level}"
        );
    }
}

#[test]
fn dead_boxes_are_as_few_as_can_be_and_every_mend_is_found() {
    let (mut sizes, mut mended) = (BTreeSet::new(), 0);
    for (level, plain) in levels(4, 200, false) {
        let found = analyze(&level, None, &Options::default());
        let dead =
            BTreeSet::from_iter(found.dead_boxes.unwrap().into_iter().map(|it| level.index(it)));
        let is_dead = |boxes| plain.from((plain.start.0, boxes)).least(1).is_none();
        assert!(dead.is_subset(&plain.start.1) && is_dead(dead.clone()), "{level}");
        assert!(dead.iter().all(|&at| !is_dead(&dead - &[at].into())), "{level}");

        let mut mends = level.cells(Tile::is_wall);
        mends.retain(|&Cell { row, column }| {
            let mut opened = plain.clone();
            opened.floor.insert(row * level.width() + column);
            (1..level.height() - 1).contains(&row)
                && (1..level.width() - 1).contains(&column)
                && opened.least(1).is_some()
        });
        mended += mends.len();
        assert_eq!(found.mends, Some(mends), "{level}");
        sizes.insert(dead.len());
    }
    assert!(sizes.len() == 3 && mended > 10, "{sizes:?}, {mended}");
}

/// Some legal moves, and the state after each.
fn wander(random: &mut Rng, plain: &Plain, moves: usize) -> (Vec<Direction>, Vec<State>) {
    let (mut ways, mut states) = (Vec::new(), vec![plain.start.clone()]);
    for way in std::iter::repeat_with(|| random.usize(..4)).take(moves) {
        if let Some(next) = plain.step(&states[ways.len()], way) {
            ways.push(Direction::ALL[way]);
            states.push(next);
        }
    }
    (ways, states)
}

#[test]
fn a_hint_is_a_best_push_or_the_first_fatal_one() {
    let (mut random, mut seen) = (Rng::with_seed(5), [0; 2]);
    for (level, plain) in levels(5, 150, true) {
        let (moves, states) = wander(&mut random, &plain, 24);
        let rests = Vec::from_iter(states.iter().map(|it| plain.from(it.clone()).least(1)));
        match hint(&level, moves.iter().copied(), &Options::default()).unwrap() {
            Hint::Push { rest, cell, direction, is_best } => {
                assert_eq!((Some(rest.len()), is_best), (rests[moves.len()], true), "{level}");
                assert!(
                    replay(&level, moves.iter().copied().chain(rest.iter().map(|it| it.direction)))
                        .is_ok()
                );
                assert!(
                    plain
                        .pushes(&states[moves.len()])
                        .contains_key(&(level.index(cell), direction as usize))
                );
                seen[0] += 1;
            }
            Hint::Lost { step, push, cell, direction } => {
                assert_eq!(rests.iter().position(Option::is_none), Some(step), "{level}");
                assert_eq!(
                    states[..=step].windows(2).filter(|it| it[0].1 != it[1].1).count(),
                    push
                );
                assert_eq!((level.index(cell), direction), (states[step].0, moves[step - 1]));
                seen[1] += 1;
            }
            other => assert_eq!((other, rests[moves.len()]), (Hint::Solved, Some(0)), "{level}"),
        }
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
    let (level, _) = levels(5, 1, false).next().unwrap();
    assert_eq!(hint(&level, [], &Options::default()), Ok(Hint::Unsolvable));
}

#[test]
fn a_shortcut_keeps_to_the_stored_pushes_for_as_long_as_a_best_solution_can() {
    let (mut random, mut kinds) = (Rng::with_seed(6), Vec::new());
    for (level, plain) in levels(6, 300, true) {
        let (moves, _) = wander(&mut random, &plain, 12);
        let Ok(Hint::Push { rest, .. }) =
            hint(&level, moves.iter().copied(), &with(Objective::Pushes))
        else {
            continue;
        };
        let stored =
            replay(&level, moves.into_iter().chain(rest.iter().map(|it| it.direction))).unwrap();
        let (least, found) =
            (plain.least(1), analyze(&level, Some(&stored), &Options::default()).shortcut.unwrap());
        assert_eq!(found.is_some(), Some(stored.moves()) > least, "{level}");
        let Some(Shortcut { solution, kind, after }) = found else { continue };
        assert_eq!(Some(solution.moves()), least);

        let steps = line::walked(&level, &line::pushes_of(&level, stored.steps())).unwrap();
        let (mut game, mut kept) = (Game::new(&level), 0);
        for (made, step) in (1..).zip(&steps) {
            game.step(step.direction).unwrap();
            kept += usize::from(
                step.push && Plain::of(&game.position()).least(1).map(|it| it + made) == least,
            );
        }
        assert_eq!(kind == ShortcutKind::Walk, kept == stored.pushes(), "{level}");
        assert!(kind == ShortcutKind::Walk || after == kept, "{level}");
        kinds.push(kind);
    }
    assert!([ShortcutKind::Walk, ShortcutKind::Idea].iter().all(|it| kinds.contains(it)));

    let level = Level::from_rows(&["#########", "#.$@  $.#", "#########"]).unwrap();
    let stored = replay(&level, crate::format::parse_lurd("rrRlllL").unwrap()).unwrap();
    let found = analyze(&level, Some(&stored), &Options::default()).shortcut.flatten().unwrap();
    assert_eq!(
        (found.kind, found.after, found.solution.to_lurd()),
        (ShortcutKind::Order, 0, "LrrrR".into())
    );
}

#[test]
fn the_difficulty_is_the_halvings_of_the_simple_players_chance() {
    let rate = |rows: &[&str]| difficulty(&Level::from_rows(rows).unwrap(), &Options::default());
    assert_eq!(rate(&["######", "#@$ .#", "######"]), Some(0.0));
    assert_eq!(rate(&["#####", "#@* #", "#####"]), Some(0.0));
    assert_eq!(rate(&["#####", "#$@.#", "#####"]), None);

    for (level, plain) in levels(7, 60, true) {
        let rows = Game::new(&level).rows();
        let turned = Vec::from_iter(
            (0..level.width())
                .map(|at| Vec::from_iter(rows.iter().rev().map(|it| it.as_bytes()[at]))),
        );
        let found = [Objective::Moves, Objective::Pushes]
            .map(|it| analyze(&level, None, &with(it)).difficulty);
        assert_eq!(
            found,
            [difficulty(&Level::from_rows(&turned).unwrap(), &Options::default()); 2],
            "{level}"
        );
        assert!((found[0].unwrap() + plain.chance().log2()).abs() < 0.006, "{level}");
    }
}

#[test]
fn what_a_limit_leaves_undecided_is_empty() {
    let rows = ["########", "#  . . #", "# $$#$ #", "#.  @  #", "# $  . #", "########"];
    let level = Level::from_rows(&rows).unwrap();
    let whole = analyze(&level, None, &Options::default());
    assert_eq!(whole.stopped_by, None);
    let mut gaps = 0;
    for nodes in [1, 100, 1000, 3000, 10_000, 30_000] {
        let found =
            analyze(&level, None, &Options { node_limit: Some(nodes), ..Options::default() });
        assert!(found.difficulty.is_none() || found.difficulty == whole.difficulty);
        assert!(found.solutions.is_none() || found.solutions == whole.solutions);
        assert!(found.spare_floor.is_none() || found.spare_floor == whole.spare_floor);
        assert_eq!(found.stopped_by.is_none(), found == whole, "{nodes}");
        gaps += usize::from(found.stopped_by == Some(Limit::Nodes));
    }
    assert!(gaps > 2);
}
