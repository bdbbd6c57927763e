//! Counts the sequences of pushes that solve a level with the fewest.

use foldhash::HashMap;
use num_bigint::BigUint;

use super::space::Space;
use crate::search::{meter::Meter, outcome::Limit, store::Charge};

pub struct Solutions {
    pub pushes: usize,
    pub count: BigUint,
    /// Whether some have other pushes than others, and not just another order.
    pub differ: bool,
}

/// The best ways from a position to the end.
struct Ways {
    count: BigUint,
    /// The pushes of one of them, sorted. Once any two differ, it is no longer kept up.
    pushes: Vec<u16>,
}

/// For a `space` whose last layer is the first with a solved position.
pub fn count(space: &Space, meter: &mut Meter) -> Result<Solutions, Limit> {
    let end = |&at: &usize| (at as u32, Ways { count: 1_u8.into(), pushes: Vec::new() });
    let (mut later, mut differ) = (HashMap::from_iter(space.solved.iter().map(end)), false);
    let mut _held = Charge::new(space.memory(), 0)?;
    for (pushes, layer) in space.layers().rev().enumerate().skip(1) {
        let mut now = HashMap::<u32, Ways>::default();
        for from in layer {
            for edge in space.edges(from) {
                let Some(rest) = later.get(&edge.to) else { continue };
                let (mut own, push) = (Vec::new(), edge.push.index() as u16);
                if !differ {
                    let (below, above) =
                        rest.pushes.split_at(rest.pushes.partition_point(|&it| it < push));
                    own = [below, &[push], above].concat();
                }
                let ways = now.entry(from as u32);
                let ways =
                    ways.or_insert_with(|| Ways { count: BigUint::ZERO, pushes: own.clone() });
                ways.count += &rest.count;
                differ |= ways.pushes != own;
            }
            meter.spend(1)?;
        }
        // Two layers, of which the next may be larger.
        _held = Charge::new(space.memory(), 3 * now.len() * (128 + 2 * pushes))?;
        later = now;
    }
    let count = later.remove(&0).map_or(BigUint::ZERO, |it| it.count);
    Ok(Solutions { pushes: space.layers().len() - 1, count, differ })
}
