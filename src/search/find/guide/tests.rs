//! The guide's running total against one that is worked out afresh.

use fastrand::Rng;

use super::{CONTENTS, Guide, OFFSETS, Spot, network};
use crate::{
    Cell, Level,
    search::{
        board::{Backward, Cpu, Forward, Side},
        grid::Grid,
        params::Params,
        proof::huge::narrow,
        store::Memory,
        tests::boards::level_with_solution,
    },
};

/// A guide that has the start and the goals of `level` in view, and the grid of that.
fn guide(level: &Level) -> (Guide, Grid) {
    let grid = narrow(Grid::of(level), &Params { fixed_boxes: false, ..Params::default() });
    let mut guide = Guide::new(&grid, Cpu::new(true), &Memory::unlimited()).unwrap();
    for side in Side::BOTH {
        let boxes = grid.origin[side].boxes.iter();
        guide.toggle(side, &Vec::from_iter(boxes.map(|it| guide.views.spot(grid.cell(it)))));
    }
    (guide, grid)
}

#[test]
fn a_view_holds_what_is_on_the_board() {
    let level = level_with_solution(&mut Rng::with_seed(1), 11, 20).0;
    let ((guide, grid), mut counts) = (guide(&level), [0; CONTENTS]);
    let content = |cell: Cell| {
        let square = grid.floor.iter().find(|&it| grid.cell(it) == cell);
        match square
            .map(|it| (grid.origin.each_ref().map(|own| own.boxes.has(it)), grid.live.has(it)))
        {
            Some(([true, false], _)) => Some(0),
            Some(([false, true], _)) => Some(1),
            Some(([true, true], _)) => Some(2),
            None => Some(3),
            Some((_, is_live)) => (!is_live).then_some(4),
        }
    };
    for centre @ Cell { row, column } in grid.floor.iter().map(|it| grid.cell(it)) {
        let cells = OFFSETS.map(|(rows, columns)| Cell {
            row: row.wrapping_add_signed(rows),
            column: column.wrapping_add_signed(columns),
        });
        let expected: Vec<_> =
            (0..).zip(cells).filter_map(|(place, it)| Some((place, content(it)?))).collect();
        assert_eq!(Vec::from_iter(guide.views.get(guide.views.spot(centre)).contents()), expected);
        expected.iter().for_each(|&(_, content)| counts[content] += 1);
    }
    assert!(!counts.contains(&0), "{counts:?}");
}

#[test]
fn the_total_follows_the_boxes_with_and_without_vectors() {
    let mut random = Rng::with_seed(2);
    for side in [Forward, Backward, Forward] {
        let (mut guide, grid) = guide(&level_with_solution(&mut random, 10, 14).0);
        let spots: Vec<Spot> = grid.live.iter().map(|it| guide.views.spot(grid.cell(it))).collect();
        for _ in 0..40 {
            let [from, to] = [(); 2].map(|()| *random.choice(&spots).unwrap());
            let before = guide.total;
            guide.lift(side, from);
            let foreseen = guide.total + guide.change(side, to);
            guide.put_back(side, from);
            assert_eq!(guide.total, before);
            guide.toggle(side, &[from, to]);
            let views = spots.iter().map(|&it| guide.views.get(it)).filter(|it| it.is_unsettled());
            let afresh: i32 = views.map(|it| i32::from(network::weigh(Cpu::new(false), it))).sum();
            assert!(guide.total == afresh && foreseen == afresh && afresh > 0);
        }
    }
}

/// The weight of the box in row 3 and `column`.
fn weight(guide: &Guide, column: usize) -> u8 {
    guide.weights[guide.views.spot(Cell { row: 3, column })]
}

#[test]
fn blame_holds_wherever_the_shape_recurs() {
    let level = Level::from_rows(&[
        "######################",
        "#@                   #",
        "#                    #",
        "#    $.    $.    $ . #",
        "#                    #",
        "#                    #",
        "######################",
    ]);
    let mut guide = guide(&level.unwrap()).0;
    let before = [5, 11, 17].map(|column| weight(&guide, column));
    let spots = [5, 6, 11, 12, 17, 19].map(|column| guide.views.spot(Cell { row: 3, column }));
    let (total, blames) = (guide.total, [20, 0, 0, 0, -20, 0]);
    guide.blame(spots.into_iter().zip(blames));
    assert_eq!(
        [5, 11, 17].map(|it| weight(&guide, it)),
        [before[0] + 10, before[1] + 10, before[2]]
    );
    assert_eq!(guide.total, total + 20);
}

#[test]
fn a_box_that_is_hemmed_in_weighs_more_than_one_that_is_free() {
    let total = |rows: [&str; 3]| {
        let rim = ["#########", "#@      #", "#       #"];
        let rows: Vec<_> = rim.into_iter().chain(rows).chain([rim[2], rim[2], rim[0]]).collect();
        guide(&Level::from_rows(&rows).unwrap()).0.total
    };
    let hemmed = total(["#  **   #", "#  *$.  #", "#       #"]);
    let free = total(["#       #", "#   $.  #", "#       #"]);
    assert!(hemmed > free + 16, "{hemmed} {free}");
}
