//! Makes a solution of the ways in which the two ends have been cleared.
//!
//! That from the start is an *opening*, which frees one box after another. That from the goals, in
//! reverse, is a packing plan, which asks for one box after another. A best-first search interleaves
//! them, and delivers the free boxes to where they are asked for. If no delivery wastes a push, the
//! solution often meets the bound.

use std::{cmp::Reverse, collections::BinaryHeap, iter::successors};

use foldhash::HashSet;

use super::search::Step;
use crate::search::{
    board::{Bitboard, Forward, MacroMoves, Push, Square},
    outcome::Limit,
    proof::{Context, bound::waste::Waste},
    store::Charge,
};

/// What trying a step costs, in nodes. A delivery adds one for each square of the floor.
const STEP_WORK: u64 = 4;
/// The most actions that may be waiting.
const MOST_OPEN: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Action {
    Open,
    Deliver(Square),
    Pack,
}

#[derive(Clone)]
struct Node<const W: usize> {
    boxes: Bitboard<W>,
    reach: Bitboard<W>,
    /// The boxes that the opening has done with, and that have not been delivered.
    free: Bitboard<W>,
    /// The steps made of the opening, and of the packing plan.
    done: [usize; 2],
    /// What the deliveries have wasted.
    wasted: u32,
    parent: Option<usize>,
    /// The pushes from there.
    pushes: Vec<Push>,
}

pub struct Splice<const W: usize> {
    opening: Vec<Step<W>>,
    packing: Vec<Step<W>>,
    nodes: Vec<Node<W>>,
    seen: HashSet<(Bitboard<W>, usize, [usize; 2])>,
    /// The actions to try, each with the merit and the waste of its node, and that node.
    open: BinaryHeap<(i64, Reverse<u32>, usize, Action)>,
    /// What the deliveries of the best solution so far waste.
    least: u32,
    tries: u64,
    _lists: Charge,
}

impl<const W: usize> Splice<W> {
    /// Both plans are in pushes, and account for every box.
    pub fn new(cx: &mut Context<W>, [opening, packing]: [&[Step<W>]; 2]) -> Result<Self, Limit> {
        let (board, tries) = (cx.board(), cx.facts.params.splice_tries);
        let bytes = tries as usize * size_of::<Node<W>>() + 32 * MOST_OPEN;
        let mut this = Self {
            opening: opening.to_vec(),
            packing: packing.to_vec(),
            nodes: Vec::new(),
            seen: HashSet::default(),
            open: BinaryHeap::new(),
            least: u32::MAX,
            tries,
            _lists: Charge::new(&cx.facts.memory, bytes)?,
        };
        let (boxes, free, pushes) = (board.origin[Forward], Bitboard::EMPTY, Vec::new());
        let reach = board.floor.reach(board.player, boxes);
        this.add(cx, Node { boxes, reach, free, done: [0, 0], wasted: 0, parent: None, pushes });
        Ok(this)
    }

    /// Tries one action, and offers the solution if that makes one. Returns false if it is over.
    pub fn step(&mut self, cx: &mut Context<W>, waste: &Waste<W>) -> Result<bool, Limit> {
        let goes_on = self.tries > 0 && self.least > 0 && self.open.len() < MOST_OPEN;
        let Some((.., parent, action)) = self.open.pop().filter(|_| goes_on) else {
            return Ok(false);
        };
        self.tries -= 1;
        let (Node { done, wasted, .. }, mut work) = (&self.nodes[parent], STEP_WORK);
        let step = match action {
            Action::Open => self.opening.get(done[0]),
            _ => self.packing.get(done[1]),
        };
        let child = step.filter(|_| *wasted < self.least).and_then(|&step| {
            let child = Node { parent: Some(parent), pushes: Vec::new(), ..self.nodes[parent] };
            child.after(cx, waste, action, step, &mut work)
        });
        if let Some(child) = child.filter(|child| child.wasted < self.least) {
            self.add(cx, child);
        }
        cx.spend(work).map(|()| true)
    }

    fn add(&mut self, cx: &mut Context<W>, mut node: Node<W>) {
        while let Some(&Step::Vanish(square, _, _)) = self.opening.get(node.done[0]) {
            (node.free, node.done[0]) = (node.free | Bitboard::one(square), node.done[0] + 1);
        }
        if node.done[1] == self.packing.len() {
            let line = successors(Some(&node), |node| Some(&self.nodes[node.parent?]));
            let mut pushes: Vec<_> = line.flat_map(|it| it.pushes.iter().rev()).copied().collect();
            pushes.reverse();
            cx.offer(cx.facts.cost(&pushes), &pushes);
            self.least = node.wasted;
        } else if self.seen.insert((node.boxes, node.reach.first().index(), node.done)) {
            let merit = (node.done[0] + node.done[1]) as i64 - 2 * i64::from(node.wasted);
            let deliveries = node.free.into_iter().map(Action::Deliver);
            for action in deliveries.chain([Action::Open, Action::Pack]) {
                self.open.push((merit, Reverse(node.wasted), self.nodes.len(), action));
            }
            self.nodes.push(node);
        }
    }
}

impl<const W: usize> Node<W> {
    /// `None` if `action` is not the way to make `step`, or is illegal.
    fn after(
        mut self,
        cx: &Context<W>,
        waste: &Waste<W>,
        action: Action,
        step: Step<W>,
        work: &mut u64,
    ) -> Option<Self> {
        let (board, floor) = (cx.board(), &cx.board().floor);
        match (action, step) {
            (Action::Open | Action::Pack, Step::Push(push)) => {
                let is_legal = self.reach.has(floor.before(Forward, push))
                    && !self.boxes.has(floor.target(push));
                self.pushes.push(is_legal.then_some(push)?);
            }
            (Action::Deliver(from), Step::Vanish(to, reach, _)) => {
                self.free -= Bitboard::one(from);
                if from != to {
                    let others = self.boxes - Bitboard::one(from);
                    let moves = MacroMoves::new(floor, Forward, &board.allowed[Forward], others);
                    let arrivals = moves.arrivals(from, self.reach, work);
                    arrivals.iter().find(|it| it.has(to))?;
                    self.pushes = moves.route(from, self.reach.first(), to, reach);
                    self.pushes.first()?;
                    self.wasted += self.pushes.iter().map(|&push| waste.of(push)).sum::<u32>();
                    *work += floor.squares.len() as u64;
                }
            }
            _ => return None,
        }
        self.done[usize::from(action != Action::Open)] += 1;
        self.boxes = self.pushes.iter().fold(self.boxes, |boxes, &push| floor.toggle(boxes, push));
        self.reach = self.pushes.last().map_or(self.reach, |it| floor.reach(it.from(), self.boxes));
        Some(self)
    }
}
