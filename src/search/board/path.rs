//! From a solution's steps to its pushes, and back.

use super::{Board, Forward, Push};

impl<const W: usize> Board<W> {
    /// The pushes among the `steps` of a solution.
    pub fn pushes(&self, steps: impl IntoIterator<Item = crate::Direction>) -> Vec<Push> {
        let (mut boxes, mut player, mut pushes) = (self.origin[Forward], self.player, Vec::new());
        for direction in steps.into_iter().map(|it| self.layout.to_layout(it)) {
            player = self.floor.ahead(player, direction, 1);
            if boxes.has(player) {
                pushes.push(Push::new(player, direction));
                boxes = self.floor.toggle(boxes, Push::new(player, direction));
            }
        }
        pushes
    }

    /// The directions of a solution that makes `pushes` with the shortest walks between them.
    /// A push that the player cannot get to gets no walk, and so fails the replay.
    pub fn steps(&self, pushes: &[Push]) -> Vec<crate::Direction> {
        let floor = &self.floor;
        let (mut boxes, mut player) = (self.origin[Forward], self.player);
        let (mut steps, mut rings) = (Vec::with_capacity(4 * pushes.len()), Vec::with_capacity(32));
        for &push in pushes {
            floor.walk(player, floor.before(Forward, push), boxes, &mut rings, |direction, _| {
                steps.push(self.layout.to_level(direction))
            });
            steps.push(self.layout.to_level(push.direction()));
            (boxes, player) = (floor.toggle(boxes, push), push.from());
        }
        steps
    }
}
