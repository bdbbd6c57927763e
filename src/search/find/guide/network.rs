//! What an unsettled square weighs, by its view: a network with one hidden layer, in whole numbers.

use bytemuck::{Pod, Zeroable};

use super::views::{CONTENTS, PLACES, View};
use crate::search::board::Cpu;

/// The units of the hidden layer.
pub const UNITS: usize = 64;
/// What a weight of 1 is stored as.
pub const ONE: i32 = 256;

/// A little-endian `i16`.
type Weight = [u8; 2];

/// The weights for the squares of one [owner](View::owner).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Layers {
    /// By place and content, what it adds to each unit.
    inputs: [[[Weight; UNITS]; CONTENTS]; PLACES],
    outputs: [Weight; UNITS],
    bias: Weight,
}

/// The layers of both owners, as the trainer writes them.
static WEIGHTS: [u8; size_of::<[Layers; 2]>()] = *include_bytes!("weights.bin");

/// The weight of the square with this `view`, in sixteenths.
#[inline(never)]
pub fn weigh(cpu: Cpu, view: View) -> u8 {
    let layers: &[Layers; 2] = bytemuck::from_bytes(&WEIGHTS);
    let Layers { inputs, outputs, bias } = &layers[view.owner()];
    cpu.run(
        #[inline(always)]
        || {
            let mut units = [0_i16; UNITS];
            for (place, content) in view.contents() {
                for (unit, &weight) in units.iter_mut().zip(&inputs[place][content]) {
                    *unit = unit.saturating_add(i16::from_le_bytes(weight));
                }
            }
            let number = |weight| i32::from(i16::from_le_bytes(weight));
            let mut sum = ONE * number(*bias);
            for (&unit, &weight) in units.iter().zip(outputs) {
                sum = sum.wrapping_add(i32::from(unit.max(0)) * number(weight));
            }
            (sum / (ONE * ONE / 16)).clamp(0, u8::MAX.into()) as u8
        },
    )
}
