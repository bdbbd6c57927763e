//! Switches for the techniques of the search. Only tests turn any off, to hold each one against
//! exhaustive search by itself.

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub dead_squares: bool,
    pub freeze: bool,
    pub capacity: bool,
    pub subsets: bool,
    pub corrals: bool,
    pub pi_corrals: bool,
    /// Needs `dead_squares`.
    pub potential: bool,
    pub symmetry: bool,
    /// Whether to use vector instructions where the processor has them.
    pub vectors: bool,
    /// Whether small boards get bitboards, or the engine for huge ones.
    pub bitboards: bool,
    /// Without it, the wave still stands in where `best_first` is on but does not apply.
    pub wave: bool,
    pub best_first: bool,
    /// Nodes after which a level counts as hard, and gets the costlier techniques.
    pub easy_nodes: u64,
    /// Nodes for the proof alone, before a search for any solution joins in.
    pub exact_nodes: u64,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            dead_squares: true,
            freeze: true,
            capacity: true,
            subsets: true,
            corrals: true,
            pi_corrals: true,
            potential: true,
            symmetry: true,
            vectors: true,
            bitboards: true,
            wave: true,
            best_first: true,
            easy_nodes: 30_000,
            exact_nodes: 200_000,
        }
    }
}
