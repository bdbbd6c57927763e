//! What is to blame for a level without a solution, and what would mend it.

use super::inquiry::Inquiry;
use crate::{Cell, Direction, Level, Tile};

/// Boxes that are dead without the others, and not with any one less. It is one or two if any so few are.
pub(super) fn dead_boxes(inquiry: &mut Inquiry<'_>, level: &Level) -> Option<Vec<Cell>> {
    if let Some(&cell) = level.cells(|it| !it.is_inside() && it.has_box() && !it.is_goal()).first()
    {
        return Some(vec![cell]);
    }
    let mut boxes = level.cells(|it| it.is_inside() && it.has_box());
    let pairs = (0..boxes.len()).flat_map(|last| (0..last).map(move |first| vec![first, last]));
    for few in (0..boxes.len()).map(|it| vec![it]).chain(pairs) {
        let few = Vec::from_iter(few.into_iter().map(|at| boxes[at]));
        if !inquiry.can_finish(level, &few)? {
            return Some(few);
        }
    }
    // Fewer boxes never hinder, so a box that is needed now is needed in the end.
    for at in (0..boxes.len()).rev() {
        let cell = boxes.remove(at);
        if inquiry.can_finish(level, &boxes)? {
            boxes.insert(at, cell);
        }
    }
    Some(boxes)
}

/// The walls of which any one can become floor to give the level a solution, and leave it enclosed.
pub(super) fn mends(inquiry: &mut Inquiry<'_>, level: &Level) -> Option<Vec<Cell>> {
    let floor = level.cells(Tile::is_inside).into_iter().map(|it| level.index(it));
    let mut walls =
        Vec::from_iter(floor.flat_map(|at| Direction::ALL.map(|it| level.neighbour(at, it))));
    walls.retain(|&at| level.tiles()[at].is_wall());
    walls.sort_unstable();
    walls.dedup();
    let mut mends = Vec::new();
    for cell in walls.into_iter().map(|at| level.cell(at)) {
        inquiry.may_go_on()?;
        if let Some(opened) = level.edited(&[(cell, b' ')])
            && inquiry.is_solvable(&opened)?
        {
            mends.push(cell);
        }
    }
    Some(mends)
}
