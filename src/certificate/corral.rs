//! Pushes that can wait where walking is free, by the PI-corrals of Brian Damgaard and Matthias Meger.
//!
//! A *corral* is floor that the player is shut out of, with boxes that fence it. If one of those boxes has to
//! move, and whichever moves first goes inwards by a push that can be made now, then that push may come first.

use super::{
    Side::Forward,
    board::{Board, Step},
    set::Set,
};

/// The legal pushes, or just those of the PI-corral that has the fewest. An empty goal calls for opening a corral
/// only if the position `is_whole`: it has all the level's boxes.
pub fn worthwhile(board: &Board, boxes: &Set, reach: &Set, is_whole: bool) -> Vec<Step> {
    let (legal, goals) = (board.legal(Forward, boxes, reach), board.targets(Forward));
    let (mut tried, mut best) = (reach.clone(), None::<Vec<Step>>);
    tried.add(boxes);
    for seed in 0..board.size() {
        if tried.has(seed) {
            continue;
        }
        tried.add(&board.reach(boxes, seed));
        let Some(corral) = grow(board, boxes, reach, seed) else { continue };
        let is_unsettled =
            |it| if boxes.has(it) { !goals.has(it) } else { is_whole && goals.has(it) };
        let pushes = Vec::from_iter(legal.iter().copied().filter(|it| corral.has(it.from)));
        if corral.iter().any(is_unsettled) && best.as_ref().is_none_or(|it| pushes.len() < it.len())
        {
            best = Some(pushes);
        }
    }
    best.unwrap_or(legal)
}

/// The floor and the boxes of a corral around `seed` whose first push must go inwards from within `reach`.
fn grow(board: &Board, boxes: &Set, reach: &Set, seed: usize) -> Option<Set> {
    let (mut corral, mut missing) = (Set::new(board.size()), vec![seed]);
    while !missing.is_empty() {
        while let Some(square) = missing.pop() {
            if corral.insert(square) && !boxes.has(square) {
                missing.extend(board.next[square].into_iter().flatten());
            }
        }
        for step in
            boxes.iter().filter(|&it| corral.has(it)).flat_map(|it| board.steps(Forward, it))
        {
            if corral.has(step.stand) || corral.has(step.to) && boxes.has(step.to) {
                // Another box of the corral would have to move before.
            } else if !reach.has(step.stand) {
                missing.push(step.stand);
            } else if reach.has(step.to) {
                return None;
            } else if !corral.has(step.to) {
                missing.push(step.to);
            }
        }
    }
    Some(corral)
}
