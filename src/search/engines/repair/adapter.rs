//! The repair engine on a level that has bitboards.

use super::{Repair, Repaired};
use crate::search::{
    board::{Forward, Position, Push, Side},
    engine::{Context, Engine, Facts, Progress},
    grid::{self, Grid},
    outcome::Limit,
};

impl Repair {
    /// Its rows are the lines of the layout, so directions mean the same on both.
    pub fn on_board<const W: usize>(facts: &Facts<W>) -> Result<Self, Limit> {
        let (board, layout) = (&facts.board, &facts.board.layout);
        let size = (layout.lines, layout.stride);
        let make = || {
            let mut grid = Grid::new(size);
            for square in board.floor.squares {
                let own = grid.square(layout.coordinates(square));
                grid.add(own, board.origin.map(|boxes| boxes.has(square)));
                if !board.live.has(square) {
                    grid.live.remove(own);
                }
            }
            grid.origin[Forward].player = Some(grid.square(layout.coordinates(board.player)));
            grid
        };
        Self::new(size, &make, &facts.params, &facts.memory)
    }
}

impl<const W: usize> Engine<W> for Repair {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let (facts, board) = (cx.facts, cx.board());
        let end = self.work(cx.meter, &mut |name, nodes| cx.report.credit(name, nodes));
        cx.report.tally.merge(&self.take_tally());
        let square = |square: grid::Square| {
            let (line, place) = self.grid().coordinates(square);
            board.layout.square_at(line, place)
        };
        if cx.report.tally.is_wanted {
            for side in Side::BOTH {
                let (boxes, Some(player)) = (self.closest_boxes(side), self.closest[side].player)
                else {
                    continue;
                };
                let boxes = boxes.into_iter().map(square).collect();
                cx.report.note(
                    board,
                    Position { side, boxes, reach: board.floor.reach(square(player), boxes) },
                );
            }
        }
        match end? {
            Repaired::Paused => return Ok(Progress::Paused),
            Repaired::Retired => {}
            Repaired::Solved(pushes, name) => {
                let pushes: Vec<_> =
                    pushes.iter().map(|it| Push::new(square(it.from()), it.direction())).collect();
                cx.report.offer(facts.cost(&pushes), pushes, Some(name));
            }
        }
        Ok(Progress::Retired)
    }
}
