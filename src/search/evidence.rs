//! Gathers the arguments of the engines, and makes a [certificate](crate::certificate) of the best.

use crate::{
    Level,
    certificate::{self, Certificate, Claim, Fault, Meter, Search, Side},
    search::{
        engine::{Argument, Costs},
        meter::Clock,
        options::{Objective, Options},
        outcome::{Limit, Verdict},
    },
};

#[derive(Default)]
pub struct Evidence {
    /// The deadlocks that the search has learnt. All else is filled in at the end.
    pub deadlocks: Certificate,
    /// The highest bound with its argument, and the same among the searches.
    best: (u64, Argument),
    search: (u64, Argument),
}

impl Evidence {
    /// Whether an argument for `bound` may be of use.
    pub fn wants(&self, bound: u64) -> bool {
        bound > self.search.0
    }

    /// Takes note of the `argument` that no solution costs less than `bound`.
    pub fn offer(&mut self, bound: u64, argument: Argument) {
        if argument.frontiers.is_some() && bound > self.search.0 {
            self.search = (bound, argument.clone());
        }
        if bound > self.best.0 {
            self.best = (bound, argument);
        }
    }

    /// The certificate for a search that has ended in `verdict`, and has proven `lower` in [`Costs`].
    pub fn conclude(
        self,
        level: &Level,
        options: &Options,
        verdict: &Verdict,
        lower: u64,
    ) -> Option<Certificate> {
        let (costs, objective) = (Costs::of(options.objective), options.objective);
        let (objective, cost) = match verdict {
            Verdict::Unsolvable(_) => (Objective::Pushes, u64::MAX),
            Verdict::Optimal(best) => (objective, costs.total(best.moves(), best.pushes())),
            Verdict::Solved(_) | Verdict::GaveUp(_)
                if self.best.0 / costs.unit >= (lower / costs.unit).max(1) =>
            {
                (objective.first_measure(), lower / costs.unit * costs.unit)
            }
            _ => return None,
        };
        // Where the proof has no argument of its own, the checker takes a search the rest of the way.
        let (bound, argument) =
            if self.best.0 >= cost || self.search.0 == 0 { self.best } else { self.search };
        let Argument { altitudes, heights, relaxations, frontiers } = argument;
        let [forward, backward] = frontiers.unwrap_or_default();
        let side = if forward < backward { Side::Forward } else { Side::Backward };
        let radius = match cost {
            u64::MAX => 0,
            _ => forward.min(backward).min(cost) + cost.saturating_sub(bound) / 2,
        };
        let measures = |cost: u64| [cost / costs.unit, cost % costs.unit].map(|it| it as u32);
        let require_push = options.require_push && level.starts_solved();
        let claim = Claim {
            objective: objective.into(),
            bound: (cost < u64::MAX).then(|| measures(cost)),
            require_push,
        };
        let mut certificate = Certificate {
            sokobatch_certificate: certificate::VERSION,
            board: level.fingerprint().to_string(),
            claim,
            altitudes,
            heights,
            relaxations,
            search: Some(Search { side, radius: measures(radius) }),
            ..self.deadlocks
        };
        if cost == u64::MAX {
            // Any costs will do, and those of the pushes alone make the smallest search.
            (certificate.altitudes, certificate.heights) = Default::default();
            certificate.relaxations.retain(|it| it.waste.is_none());
            certificate.relaxations.iter_mut().for_each(|it| it.charges.clear());
        }
        Some(certificate)
    }
}

impl From<Objective> for certificate::Objective {
    fn from(objective: Objective) -> Self {
        match objective {
            Objective::Moves => Self::Moves,
            Objective::Pushes | Objective::Any => Self::Pushes,
            Objective::MovesPushes => Self::MovesPushes,
            Objective::PushesMoves => Self::PushesMoves,
        }
    }
}

/// Holds the checker's `work` to the limits of `options`. Each piece of it counts as a node.
pub fn within_limits(
    options: &Options,
    work: impl FnOnce(&mut Meter) -> Result<(), Fault>,
) -> Result<Result<(), Fault>, Limit> {
    /// Memory is reserved in such steps, after the first. The clock is read once in so many nodes.
    const STEP: u64 = 1 << 20;
    const POLL: u64 = 64;
    let (clock, mut nodes, mut reserved, mut end) = (Clock::start(options), 0, Vec::new(), Ok(()));
    let mut go_on = |held: usize| {
        nodes += 1;
        while (reserved.len() as u64) < held as u64 / STEP {
            let is_too_much = held as u64 > options.memory.limit();
            reserved.push(
                options
                    .memory
                    .reserve(STEP)
                    .map_err(|it| if is_too_much { Limit::Memory } else { it })?,
            );
            clock.allow_for(held);
        }
        match options.node_limit {
            Some(limit) if nodes > limit => Err(Limit::Nodes),
            _ if nodes % POLL == 0 => clock.check(),
            _ => Ok(()),
        }
    };
    let result = work(&mut Meter::new(&mut |held| {
        end = go_on(held);
        end.is_ok()
    }));
    end.map(|()| result)
}
