//! Seeded random levels that exhaustive search can get through.

use fastrand::Rng;

use crate::Level;

/// A level whose floor spans exactly `width` by `height`. Play happens in a small room at a
/// random place, so on any word boundary; a corridor runs round two sides to stretch the board.
/// Boxes are pulled off their goals, so most levels have a solution, but some are then misplaced.
pub fn random_level(random: &mut Rng, width: usize, height: usize, boxes: usize) -> Level {
    loop {
        if let Some(level) = attempt(random, width, height, boxes) {
            return level;
        }
    }
}

fn attempt(random: &mut Rng, width: usize, height: usize, boxes: usize) -> Option<Level> {
    let stride = width + 2;
    let mut floor = vec![false; stride * (height + 2)];
    let room_width = random.usize(3..=7).min(width);
    let room_height = random.usize(3..=(32 / room_width).min(7)).min(height);
    let (left, top) =
        (random.usize(1..=width - room_width + 1), random.usize(1..=height - room_height + 1));
    let mut room = Vec::new();
    for row in top..top + room_height {
        room.extend(
            (left..left + room_width)
                .map(|column| row * stride + column)
                .filter(|_| random.u8(..5) > 0),
        );
    }
    room.iter().for_each(|&at| floor[at] = true);
    if room_width < width {
        (1..=width).for_each(|column| floor[top * stride + column] = true);
    }
    if room_height < height {
        (1..=height).for_each(|row| floor[row * stride + left] = true);
    }

    random.shuffle(&mut room);
    let (&start, rest) = room.split_first()?;
    let goals = rest.get(..boxes)?.to_vec();
    let (mut player, mut at) = (start, goals.clone());
    for _ in 0..random.usize(..400) {
        let offset = [1, -1, stride as isize, -(stride as isize)][random.usize(..4)];
        let next = player.wrapping_add_signed(offset);
        if room.contains(&next) && !at.contains(&next) {
            if let Some(pulled) =
                at.iter_mut().find(|at| **at == player.wrapping_add_signed(-offset))
            {
                *pulled = if random.u8(..4) > 0 { player } else { *pulled };
            }
            player = next;
        }
    }
    if random.u8(..3) == 0 {
        at[0] = *room.iter().rev().find(|square| !at.contains(square) && **square != player)?;
    }

    let symbol =
        |square: usize| match (goals.contains(&square), at.contains(&square), square == player) {
            _ if !floor[square] => b'#',
            (goal, _, true) => b"@+"[usize::from(goal)],
            (goal, true, _) => b"$*"[usize::from(goal)],
            (goal, ..) => b" ."[usize::from(goal)],
        };
    let symbols: Vec<u8> = (0..floor.len()).map(symbol).collect();
    let level = Level::from_rows(&symbols.chunks(stride).collect::<Vec<_>>()).ok()?;
    let layout = crate::search::layout::Layout::of(&level);
    (layout.area() == width * height).then_some(level)
}
