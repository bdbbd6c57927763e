//! The textbook search: every position, one step at a time, with no pruning. It shares nothing
//! with the real search, and serves the tests as oracle and the benchmark as baseline.

use std::collections::{BTreeMap, HashSet};

use super::{Level, Objective};

/// The least [`Objective::cost`] of a solution, or `None` if there is no solution. Gives up, with
/// an error, after `budget` positions.
pub fn best(
    level: &Level,
    objective: Objective,
    require_push: bool,
    budget: usize,
) -> Result<Option<(u64, u64)>, ()> {
    let (tiles, width) = (level.tiles(), level.width() as isize);
    let boxes: Vec<usize> = (0..tiles.len()).filter(|&at| tiles[at].has_box()).collect();
    let player = level.player().row * level.width() + level.player().column;
    let (walk, push) = (objective.cost(1, 0), objective.cost(1, 1));
    let mut layers = BTreeMap::from([((0, 0), vec![(player, boxes, !require_push)])]);
    let mut seen = HashSet::new();
    while let Some((cost, layer)) = layers.pop_first() {
        for position in layer {
            if !seen.insert(position.clone()) {
                continue;
            }
            let (player, boxes, may_end) = position;
            if may_end && boxes.iter().all(|&at| tiles[at].is_goal()) {
                return Ok(Some(cost));
            }
            if seen.len() > budget {
                return Err(());
            }
            for offset in [-width, width, -1, 1] {
                let (next, mut boxes) = (player.wrapping_add_signed(offset), boxes.clone());
                let pushed = boxes.binary_search(&next);
                if !tiles[next].is_inside() {
                    continue;
                } else if let Ok(index) = pushed {
                    let beyond = next.wrapping_add_signed(offset);
                    if tiles[beyond].is_wall() || boxes.contains(&beyond) {
                        continue;
                    }
                    boxes[index] = beyond;
                    boxes.sort_unstable();
                }
                let step = if pushed.is_ok() { push } else { walk };
                let position = (next, boxes, may_end || pushed.is_ok());
                if !seen.contains(&position) {
                    layers.entry((cost.0 + step.0, cost.1 + step.1)).or_default().push(position);
                }
            }
        }
    }
    Ok(None)
}
