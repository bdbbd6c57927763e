//! What is done to the children of a hard level before they are filed.

use super::{
    Rules,
    scratch::{Child, Children},
};
use crate::search::{
    board::{Side, Successor, symmetry},
    outcome::Limit,
    proof::{Context, deadlock::Extent},
    stats::Counter,
};

/// Drops the children that are outside the vicinity.
#[inline(always)]
pub fn confine<const W: usize>(
    cx: &mut Context<W>,
    rules: &Rules<W>,
    children: &mut Children<W>,
) -> Result<(), Limit> {
    let (Some(vicinity), mut work) = (&rules.vicinity, 0) else { return Ok(()) };
    let (floor, before) = (&cx.board().floor, children.len());
    children.retain(
        #[inline(always)]
        |child| vicinity.holds(floor, child.boxes, &mut work),
    );
    cx.report.tally.add(Counter::Optimizer, before - children.len());
    cx.spend(work / 32)
}

/// Drops the dead children, keeps one for the learners, and turns each into its least image.
#[inline(always)]
pub fn prune<const W: usize>(
    cx: &mut Context<W>,
    side: Side,
    children: &mut Children<W>,
) -> Result<(), Limit> {
    let successor = |child: &Child<W>| Successor { side, boxes: child.boxes, push: child.push };
    children.retain(
        #[inline(always)]
        |child| !cx.rejects(successor(child), Extent::Whole),
    );
    let (count, samples) = (children.len(), &mut cx.report.lessons.samples);
    if count > 0 {
        samples.push(successor(&children[samples.len() % count]));
    }
    if cx.facts.symmetries.is_empty() { Ok(()) } else { normalise(cx, side, children) }
}

#[inline(never)]
fn normalise<const W: usize>(
    cx: &mut Context<W>,
    side: Side,
    children: &mut Children<W>,
) -> Result<(), Limit> {
    let (floor, symmetries) = (&cx.board().floor, &cx.facts.symmetries);
    for index in 0..children.len() {
        let Child { boxes, push, .. } = children[index];
        let (boxes, which) = symmetry::least(symmetries, boxes);
        cx.report.tally.add(Counter::Symmetry, usize::from(which & 1 == 0));
        for (nth, image) in symmetry::chosen(symmetries, which).enumerate() {
            let push = image.map_or(push, |image| image.push(push));
            let child = Child { boxes, push, player: floor.after(side, push) };
            if nth == 0 { children[index] = child } else { children.push(child)? }
        }
    }
    Ok(())
}
