//! The parts of the repair engine against plain code and known solutions.

use fastrand::Rng;

use super::{flow::Flow, shapes::Shapes, stranding::Stranding};
use crate::{
    Level, Options, Solution,
    search::{
        board::{Backward, Direction, Forward, Side},
        grid::{Grid, Position, Push, Square, Window},
        meter::{Clock, Meter},
        params::Params,
        proof::{
            bound::hungarian::{FAR, Hungarian},
            huge::{Shape, narrow},
        },
        store::Memory,
        tests::boards::level_with_solution,
    },
};

fn grid(level: &Level) -> Grid {
    narrow(Grid::of(level), &Params { fixed_boxes: false, ..Params::default() })
}

/// The positions along `solution`, each with the push that has led to it.
fn along(grid: &Grid, solution: &Solution) -> Vec<(Push, Position)> {
    let (mut position, mut all) = (grid.origin[Forward].clone(), Vec::new());
    for step in solution.steps() {
        let direction = Direction::from_index(step.direction as usize);
        let square = grid.next(position.player.unwrap(), direction);
        position.player = Some(square);
        if step.push {
            position.make(grid, Forward, Push::new(square, direction));
            all.push((Push::new(square, direction), position.clone()));
        }
    }
    all
}

fn is_dead(
    grid: &Grid,
    shapes: &mut Shapes,
    side: Side,
    push: Push,
    after: &Position,
) -> [bool; 2] {
    let shape = Shape::new(grid, side, Window::around(grid, grid.target(push)), &after.boxes);
    [shape.is_frozen(), shapes.is_dead(shape, push.direction(), &mut 0)]
}

#[test]
fn no_position_of_a_solution_has_a_dead_shape_and_many_beside_it_do() {
    let (mut random, mut found) = (Rng::with_seed(1), [[0; 2]; 2]);
    let mut shapes = Shapes::new(&Memory::unlimited()).unwrap();
    for _ in 0..80 {
        let side = random.usize(6..=11);
        let (level, solution) = level_with_solution(&mut random, side, 2 * side - 5);
        let grid = narrow(Grid::of(&level), &Params::default());
        let mut reach = grid.empty_set();
        for (push, after) in along(&grid, &solution) {
            let (pull, mut before) = (grid.reverse(push), after.clone());
            before.make(&grid, Backward, pull);
            assert!(grid.allows(Forward, push) && grid.allows(Backward, pull), "{level}");
            for (side, push, position) in [(Forward, push, after), (Backward, pull, before)] {
                assert_eq!(
                    is_dead(&grid, &mut shapes, side, push, &position),
                    [false; 2],
                    "{level}"
                );
                grid.find_reach(&mut reach, &position);
                let other = Push::new(grid.target(push), Direction::from_index(random.usize(..4)));
                let needed = [grid.target(other), grid.after(side, other)];
                let has_room =
                    needed.iter().all(|&it| it == other.from() || !position.boxes.has(it));
                if grid.allows(side, other) && reach.has(grid.before(side, other)) && has_room {
                    let mut astray = position;
                    astray.make(&grid, side, other);
                    let [is_frozen, is_dead] = is_dead(&grid, &mut shapes, side, other, &astray);
                    found[side][0] += usize::from(is_frozen);
                    found[side][1] += usize::from(is_dead && !is_frozen);
                }
            }
        }
    }
    assert!(found[Forward][0] > 10 && found.iter().all(|it| it[1] > 10), "{found:?}");
}

/// The matching, from a table of distances.
fn matching(grid: &Grid, boxes: Vec<Square>, targets: Vec<Square>) -> Option<i64> {
    let row = |&start: &Square| {
        let (mut distances, mut open) =
            (grid.table(FAR), std::collections::VecDeque::from([start]));
        distances[start] = 0;
        while let Some(square) = open.pop_front().filter(|&it| grid.live.has(it)) {
            for push in Direction::ALL.map(|it| Push::new(square, it)) {
                if grid.allows(Forward, push) && distances[grid.target(push)] == FAR {
                    distances[grid.target(push)] = distances[square] + 1;
                    open.push_back(grid.target(push));
                }
            }
        }
        targets.iter().map(|&target| distances[target]).collect::<Vec<_>>()
    };
    let (costs, mut hungarian) = (boxes.iter().map(row).collect::<Vec<_>>(), Hungarian::default());
    hungarian.clear(boxes.len());
    let is_whole = (0..boxes.len()).all(|row| hungarian.assign(row, |row| &costs[row]));
    is_whole.then(|| hungarian.total(|row| &costs[row]).into())
}

#[test]
fn the_flow_follows_the_matching_through_any_changes() {
    let (mut random, mut answers) = (Rng::with_seed(2), [0; 2]);
    let meter = &mut Meter::new(&Clock::start(&Options::default()), u64::MAX, u64::MAX);
    for side in (6..=15).chain(6..=15) {
        let grid = grid(&level_with_solution(&mut random, side, side).0);
        let (mut flow, live) = (Flow::new(&grid), grid.live.iter().collect::<Vec<_>>());
        let mut boxes = grid.origin.clone().map(|it| it.boxes);
        for _ in 0..30 {
            let expected = matching(&grid, boxes[0].iter().collect(), boxes[1].iter().collect());
            assert_eq!(flow.pushes(&grid, boxes.each_ref(), meter), Ok(expected));
            answers[usize::from(expected.is_some())] += 1;
            if expected.is_none() {
                boxes = grid.origin.clone().map(|it| it.boxes);
            }
            let moved = &mut boxes[random.usize(..2)];
            let from = random.choice(moved.iter().collect::<Vec<_>>()).unwrap();
            if moved.insert(live[random.usize(..live.len())]) {
                moved.remove(from);
            }
        }
    }
    assert!(answers.iter().all(|&count| count > 20), "{answers:?}");
}

#[test]
fn the_stranding_test_sees_a_goal_filled_too_early_and_a_turn_without_room() {
    let stranded = |rows: &[&str]| {
        let grid = grid(&Level::from_rows(rows).unwrap());
        let [start, end] = &grid.origin;
        Stranding::new(&grid).stranded(&grid, Backward, end, &start.boxes, &mut 0)
    };
    assert_eq!(
        stranded(&["##########", "#####    #", "#..  $$ @#", "#####    #", "##########"]),
        0
    );
    assert_eq!(
        stranded(&["##########", "#####    #", "#.*  $  @#", "#####    #", "##########"]),
        1
    );
    let bend = |corner| ["#######", corner, "#   $@#", "## ####", "##.####", "#######"];
    assert_eq!((stranded(&bend("#   ###")), stranded(&bend("## ####"))), (0, 1));
}

#[test]
fn every_delivery_can_be_made() {
    let (mut random, mut count) = (Rng::with_seed(3), 0);
    for round in 0..120 {
        let grid = grid(&level_with_solution(&mut random, 8 + round % 6, 8).0);
        let (mut stranding, mut reach) = (Stranding::new(&grid), grid.empty_set());
        for side in Side::BOTH {
            let (own, targets) = (&grid.origin[side], &grid.origin[side.opposite()].boxes);
            for end in targets.without(&own.boxes) {
                for pushes in stranding.deliveries(&grid, side, own, (targets, end), 3, &mut 0) {
                    let mut position = own.clone();
                    for push in pushes {
                        grid.find_reach(&mut reach, &position);
                        assert!(
                            reach.has(grid.before(side, push)) && position.boxes.has(push.from())
                        );
                        assert!(grid.allows(side, push) && !position.boxes.has(grid.target(push)));
                        position.make(&grid, side, push);
                        assert!(!position.boxes.has(grid.after(side, push)));
                    }
                    assert!(position.boxes.has(end));
                    count += 1;
                }
            }
        }
    }
    assert!(count > 500, "{count}");
}
