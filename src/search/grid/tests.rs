use fastrand::Rng;

use super::{Grid, Window};
use crate::{Cell, search::board::Direction};

/// A floor with so many walls in a hundred squares.
fn random_grid(random: &mut Rng, size: (usize, usize), walls: u8) -> Grid {
    let mut grid =
        Grid::new([Cell { row: 0, column: 0 }, Cell { row: size.0 - 1, column: size.1 - 1 }]);
    for cell in (0..size.0).flat_map(|row| (0..size.1).map(move |column| Cell { row, column })) {
        assert_eq!(grid.cell(grid.square(cell)), cell);
        if random.u8(..100) >= walls {
            grid.add(grid.square(cell), [random.u8(..10) == 0, false]);
        }
    }
    grid
}

#[test]
fn a_flood_gets_where_single_steps_do() {
    let mut random = Rng::with_seed(1);
    // The last has more blocks waiting than a flood keeps at hand.
    for (size, walls) in
        [((1, 70), 2), ((8, 8), 20), ((17, 9), 25), ((64, 65), 30), ((300, 300), 5)]
    {
        let grid = random_grid(&mut random, size, walls);
        let boxes = &grid.origin[0].boxes;
        for seed in random.choose_multiple(grid.floor.without(boxes), 4) {
            let (mut reach, mut expected, mut open) =
                (grid.empty_set(), grid.empty_set(), vec![seed]);
            grid.flood(&mut reach, seed, boxes);
            while let Some(square) = open.pop() {
                if grid.floor.has(square) && !boxes.has(square) && expected.insert(square) {
                    open.extend(Direction::ALL.map(|it| grid.next(square, it)));
                }
            }
            assert_eq!(reach, expected);
        }
    }
}

#[test]
fn a_window_shows_the_squares_around_its_centre() {
    let grid = random_grid(&mut Rng::with_seed(2), (16, 19), 40);
    for centre in grid.floor.iter() {
        let (window, Cell { row, column }) = (Window::around(&grid, centre), grid.cell(centre));
        let (mut word, mut squares, mut painted) = (0, grid.empty_set(), grid.empty_set());
        for square in grid.floor.iter() {
            let Cell { row: down, column: right } = grid.cell(square);
            let (down, right) = ((down + 3).wrapping_sub(row), (right + 3).wrapping_sub(column));
            if down < 8 && right < 8 {
                word |= 1 << (8 * down + right);
                squares.insert(square);
            }
        }
        window.paint(&mut painted, word);
        assert_eq!((window.of(&grid.floor), painted), (word, squares));
    }
}
