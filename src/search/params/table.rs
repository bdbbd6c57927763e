//! Every switch and tunable number of the search.
//!
//! No value within its range can make a proof unsound. What a step costs in nodes is not here:
//! that defines the unit, and stands beside the step.

use std::ops::RangeInclusive;

use super::{Param, Value, parameters};

const MANY: u64 = 1 << 40;
const SHARE: RangeInclusive<u64> = 0..=10_000;

parameters! {
    "Pruning rules" => {
        /// Forbid pushes that no lone box can make between a start and a goal
        dead_squares: bool = true;
        /// Take boxes that can never leave their goals for walls; needs dead_squares
        fixed_boxes: bool = true;
        /// Drop positions with a box frozen off the goals
        freeze: bool = true;
        /// Drop positions whose frozen boxes wall off a box or a goal; needs freeze
        cut_off: bool = true;
        /// Drop positions whose frozen boxes leave no order to fill the other goals; needs freeze
        peel: bool = true;
        /// Drop positions with more boxes than goals in an area that no box can leave
        capacity: bool = true;
        /// The most boxes in a group that the learner of subsets tries
        subset_boxes: u64 = 9, 1..=16;
        /// Sightings of a corral before it is searched
        corral_sightings: u64 = 4, 1..=1024;
        /// Positions that the search of a corral may expand, for each sighting
        corral_positions: u64 = 8, 1..=4096;
        /// Positions that the search of a corral may expand in all
        corral_most_positions: u64 = 2048, 1..=8192;
        /// In the repair engine, drop positions that are dead in a window of 8×8 squares
        shapes: bool = true;
        /// Try only the pushes of a PI-corral, where walking is free
        pi_corrals: bool = true;
        /// Keep one of the positions that are images of each other
        symmetry: bool = true;
        /// Dead positions in a sample of 128 that make a purge of a whole queue worthwhile
        purge_threshold: u64 = 20, 0..=129;
    }
    "Bounds" => {
        /// Charge a push only what it wastes against the matching; needs dead_squares
        potential: bool = true;
        /// Where moves count first, let the potential count walking too; needs potential
        slope: bool = true;
        /// On a hard level, let heights depend on the face of a box that the player is at; needs potential
        faces: bool = true;
        /// Tries without a gain after which the slope optimizer ends, for each square of the floor
        slope_patience: u64 = 20, 1..=MANY;
        /// The search starts again on a new slope if that gains one part in so many of its own way
        slope_restart: u64 = 16, 1..=MANY;
        /// Round the bidirectional search's bound up to the parity of the pushes; needs potential
        parity: bool = true;
        /// Run the relaxed search from the goals too
        relaxed_backward: bool = true;
        /// Add what the relaxed searches find from both ends, charging no push twice
        relaxed_sum: bool = true;
        /// When a relaxed search has cleared the board, start again without the sinks that it has used
        relaxed_sinks: bool = true;
        /// Fit prices to a search from the goals, which shows what it takes to park boxes; starts with the groups
        parking: bool = true;
        /// Add up what groups of boxes waste, where the relaxed search of all takes long
        groups: bool = true;
        /// Nodes of the relaxed searches after which the groups start
        group_delay: u64 = 100_000, 0..=MANY;
        /// Nodes for a group at first
        group_nodes: u64 = 40_000, 1..=MANY;
        /// Later, a group gets one part in so many of what all have had
        group_trials: u64 = 12, 1..=MANY;
        /// Steps tried in making a solution of what the relaxed searches have found, or 0 for off
        splice_tries: u64 = 4000, 0..=8192;
    }
    "Engines: the percentage of its usual share of the nodes that each gets, or 0 for off" => {
        /// The exact search from both ends
        bidirectional: u64 = 100, SHARE;
        /// A quicker form of that search for an easy level within 64 squares and one measure; needs slope or potential
        small: u64 = 100, SHARE;
        /// The exact search for huge boards
        huge: u64 = 100, SHARE;
        /// The learner of every dead group of one, two, three and more boxes
        subsets: u64 = 100, SHARE;
        /// The learner of dead groups from corrals; with 0, FESS learns none either
        corrals: u64 = 100, SHARE;
        /// The search for a slope with a higher bound; needs slope
        slope_optimizer: u64 = 100, SHARE;
        /// The searches of easier levels that raise the bound on pushes
        relaxed: u64 = 100, SHARE;
        /// A* on the matching, for the fewest pushes
        astar: u64 = 100, SHARE;
        /// A second bidirectional search that counts only pushes, until there is a solution
        fewest_pushes: u64 = 100, SHARE;
        /// The feature-space search for any solution
        fess: u64 = 100, SHARE;
        /// The search for any solution by ruin and repair, on a board of any size
        repair: u64 = 100, SHARE;
        /// The sweeps and searches that shorten a solution
        optimizer: u64 = 100, SHARE;
        /// The search that shortens a solution on a huge board, a segment at a time
        segments: u64 = 100, SHARE;
    }
    "Schedule" => {
        /// Use bitboards up to 1,024 squares; off takes every board for a huge one
        bitboards: bool = true;
        /// Use AVX2 and AVX-512 where the processor has them; this changes nothing but the speed
        vectors: bool = true;
        /// Varies what FESS and repair draw by lot
        seed: u64 = 0, 0..=1 << 30;
        /// Under a node limit, the most workers of FESS and of repair; otherwise they follow the threads
        workers: u64 = 2, 1..=256;
        /// FESS and repair each get one more worker for so many nodes of the level
        worker_nodes: u64 = 500_000, 1..=MANY;
        /// Let the shares follow how the bounds have risen
        prospects: bool = true;
        /// Nodes after which a level is hard, and gets the costlier rules and engines
        easy_nodes: u64 = 30_000, 1..=MANY;
        /// Nodes for the proof alone, before the searches for any solution join in
        proof_nodes: u64 = 200_000, 0..=MANY;
        /// Nodes in the longest round, after which the engines share what they have learnt
        longest_round: u64 = 1 << 20, 1..=MANY;
        /// Nodes in a round that is worth the spare threads; this changes nothing but the speed
        parallel_round: u64 = 1 << 16, 0..=MANY;
        /// Box sets from which a bidirectional search is split into shards
        shard_sets: u64 = 200_000, 0..=MANY;
        /// Nodes that its layers must take for that split
        shard_breadth: u64 = 20_000, 0..=MANY;
        /// The number of shards, and so of the threads that such a search can use
        shards: u64 = 16, 1..=64;
        /// Between two exchanges of children, the shards spend a node for each so many box sets
        step_parts: u64 = 16, 1..=MANY;
        /// The fewest nodes between two exchanges
        shortest_step: u64 = 8192, 1..=MANY;
        /// The most nodes between two exchanges
        longest_step: u64 = 1 << 17, 1..=1 << 20;
    }
    "Optimizer" => {
        /// Let two stretches of the solution change places
        rearrange: bool = true;
        /// Give other ends to one or two macro moves of the solution
        reroute: bool = true;
        /// The most pushes that such a change may span
        horizon: u64 = 2000, 1..=1 << 20;
        /// Find other pushes for one part of the board at a time
        patches: bool = true;
        /// The most squares of such a patch at first
        patch_squares: u64 = 24, 2..=1024;
        /// The search of a patch spans so many of the solution's visits before and after a push
        patch_visits: u64 = 8, 0..=1024;
        /// The beam: positions that a patch expands on a visit at first
        patch_beam: u64 = 50, 1..=4096;
        /// What is added to the beam after a descent that gains little, in hundredths
        beam_widening: u64 = 20, 1..=1000;
        /// The squares that a patch gains each time that the beam has doubled
        patch_growth: u64 = 3, 0..=1024;
        /// The beam at which the patches end
        widest_beam: u64 = 10_000, 0..=1 << 14;
        /// A stage ends when so many quarters of the pushes have been searched again without a gain
        patch_patience: u64 = 20, 1..=1024;
        /// Nodes of the patches for each one of the sweeps
        patches_per_sweep: u64 = 3, 0..=1024;
        /// Nodes that the sweeps are ahead by, since they gain most at first
        sweep_head_start: u64 = 150_000, 0..=MANY;
        /// Nodes of the vicinity searches for each hundred of the sweeps and patches
        vicinity_share: u64 = 25, 1..=10_000;
        /// Search the positions near the solution
        vicinity: bool = true;
        /// The width of the first vicinity; a box one step out of place counts 3
        vicinity_width: u64 = 4, 1..=1000;
        /// What is added to the width after a pass that gains little
        vicinity_widening: u64 = 2, 1..=1000;
        /// A pass gains little if it gains at most one part in so many
        little_gain: u64 = 100, 1..=MANY;
        /// The optimizer is stale once the nodes have doubled since its last gain, and grown by this many
        stale_nodes: u64 = 2_000_000, 0..=MANY;
        /// On a huge board, the nodes for each box of a segment at first
        segment_nodes: u64 = 10_000, 1..=MANY;
    }
    "FESS" => {
        /// The fewest boxes for which legs use the learnt guide
        guided_boxes: u64 = 16, 0..=MANY;
        /// What it weighs in a leg's score, where 64 is one step of progress
        guide_weight: u64 = 27, 0..=1024;
        /// What each box that is not on a target weighs beside it
        box_weight: u64 = 20, 0..=1024;
        /// What a region of the floor weighs, at the least
        region_weight: u64 = 72, 0..=1024;
        /// What a push of the matching weighs in a typical leg with the guide
        push_weight: u64 = 10, 0..=256;
        /// What a lost way round an obstacle weighs, in half of the legs
        mobility_weight: u64 = 14, 0..=256;
        /// What a shape gains in the guide when a leg is stuck with it, and loses when one settles it; 0 for off
        blame: u64 = 1, 0..=64;
        /// Legs in a hundred that move only the boxes near a setback, until that is made up
        focus_percent: u64 = 60, 0..=100;
        /// A box's moves are listed only if they last promised so much more than the best one found
        outlook_margin: u64 = 80, 0..=1024;
        /// How strongly the better cells are favoured; with 1, all get as many turns
        cell_bias: u64 = 10, 1..=32;
        /// Pincers in a hundred whose first leg spreads the boxes out
        spread_percent: u64 = 70, 0..=100;
        /// Nodes without progress after which such a leg ends
        spread_patience: u64 = 8000, 1000..=1 << 30;
        /// Nodes without progress after which a leg ends
        leg_patience: u64 = 12_000, 1000..=1 << 30;
        /// Legs without a gain after which the pincer ends
        failed_legs: u64 = 4, 1..=1000;
        /// A leg heads for a position up to this percentage of the way back from the last one's best
        back_off_percent: u64 = 70, 0..=100;
        /// A leg also starts from so many positions of its side that are near its target
        near_roots: u64 = 6, 0..=256;
        /// It goes back from each of those by up to this percentage of the way there
        root_back_off_percent: u64 = 50, 0..=100;
        /// Pincers in a hundred that go on from where an earlier search has ended
        resume_percent: u64 = 30, 0..=100;
    }
    "Repair" => {
        /// An attempt ends once its nodes have grown by half since its last record, and by this many
        repair_patience: u64 = 300_000, 1..=MANY;
        /// The strategies that have come closest get so many times their share
        repair_favour: u64 = 3, 1..=100;
        /// Attempts in a hundred that take over the closest positions so far, and do not start afresh
        repair_relay_percent: u64 = 50, 0..=100;
    }
}
