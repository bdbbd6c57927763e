//! Sums over every row of a run, however few of them are listed.

use std::{collections::BTreeMap, time::Duration};

use crate::{
    Objective,
    run::{Manifest, Record, Status},
    units,
};

/// How many levels have each status.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts([usize; Status::ALL.len()]);

impl Counts {
    pub fn of(&self, status: Status) -> usize {
        self.0[status as usize]
    }

    /// The statuses that occur, best first.
    pub fn found(&self) -> impl Iterator<Item = (Status, usize)> {
        Status::ALL.iter().map(|&status| (status, self.of(status))).filter(|&(_, count)| count > 0)
    }

    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }

    pub fn solved(&self) -> usize {
        self.of(Status::Optimal) + self.of(Status::Solved)
    }

    pub fn answered(&self) -> usize {
        self.found().filter(|(status, _)| status.is_answered()).map(|(_, count)| count).sum()
    }

    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }
}

/// What the plots and the selection need of one row.
pub(super) struct Brief {
    pub status: Status,
    pub microseconds: Option<u64>,
    /// The microseconds until its first solution.
    pub to_solve: Option<u64>,
    pub moves: Option<u64>,
}

/// A file of levels, or a folder's files of one level each.
pub(super) struct Pack {
    /// The file; or the folder, followed by `/*`.
    pub name: String,
    pub counts: Counts,
}

#[derive(Default)]
pub(super) struct Summary {
    pub counts: Counts,
    pub rows: Vec<Brief>,
    /// Each file, whether it is known to have several levels, and the number of its last.
    files: BTreeMap<String, (Counts, bool, u64)>,
    objective: Option<Objective>,
    moves: u64,
    pushes: u64,
    nodes: u64,
    time: Duration,
}

impl Summary {
    pub fn add(&mut self, record: &Record) {
        let status = record.status;
        self.counts.0[status as usize] += 1;
        let (counts, is_pack, last) = self.files.entry(record.file.clone()).or_default();
        counts.0[status as usize] += 1;
        *is_pack |= counts.total() > 1 || record.level > Some(1);
        *last = record.level.unwrap_or(0).max(*last);
        self.objective = self.objective.or(record.objective);
        let [moves, pushes] =
            [record.moves, record.pushes].map(|n| n.filter(|_| status.has_solution()));
        for (sum, value) in
            [(&mut self.moves, moves), (&mut self.pushes, pushes), (&mut self.nodes, record.nodes)]
        {
            *sum = sum.saturating_add(value.unwrap_or(0));
        }
        self.time = self.time.saturating_add(record.time.unwrap_or_default());
        let microseconds = record.time.map(|time| time.as_micros() as u64);
        let to_solve = record.time_to_solve().map(|time| time.as_micros() as u64);
        self.rows.push(Brief { status, microseconds, to_solve, moves });
    }

    pub fn levels(&self) -> usize {
        self.rows.len()
    }

    /// Each file of several levels, and the number of its last.
    pub fn last_levels(&self) -> impl Iterator<Item = (&str, u64)> {
        self.files.iter().filter(|it| it.1.1).map(|(file, &(.., last))| (&**file, last))
    }

    /// Asks of each file that has shown only its first level whether it has more.
    pub fn find_packs(&mut self, mut has_more: impl FnMut(&str) -> bool) {
        self.files
            .iter_mut()
            .for_each(|(file, (_, is_pack, _))| *is_pack = *is_pack || has_more(file));
    }

    /// The name of the pack that a file is counted in.
    pub fn pack_of(&self, file: &str) -> String {
        if self.files.len() == 1 || self.files.get(file).is_some_and(|&(_, is_pack, _)| is_pack) {
            return file.into();
        }
        units::folder_pack(file)
    }

    /// At most `most` packs by name, preferring those with the most levels unanswered, and then
    /// all others as one, if there are any.
    pub fn packs(&self, most: usize) -> (Vec<Pack>, Option<Pack>) {
        let mut packs = BTreeMap::<String, Counts>::new();
        for (file, (counts, ..)) in &self.files {
            packs.entry(self.pack_of(file)).or_default().add(counts);
        }
        let mut packs: Vec<_> =
            packs.into_iter().map(|(name, counts)| Pack { name, counts }).collect();
        if packs.len() <= most {
            return (packs, None);
        }
        packs.sort_by_key(|pack| std::cmp::Reverse(pack.counts.total() - pack.counts.answered()));
        let others = packs.split_off(most - 1);
        packs.sort_by(|a, b| a.name.cmp(&b.name));
        let mut counts = Counts::default();
        others.iter().for_each(|pack| counts.add(&pack.counts));
        (packs, Some(Pack { name: format!("{} other packs", units::count(others.len())), counts }))
    }

    /// The headline figures, each a label, a value and a remark.
    pub fn figures(&self, manifest: Option<&Manifest>) -> Vec<[String; 3]> {
        let (levels, answered) = (self.levels(), self.counts.answered());
        let (optimal, unproven) = (self.counts.of(Status::Optimal), self.counts.of(Status::Solved));
        let mut figures = vec![
            [
                "Answered".into(),
                units::share(answered, levels),
                format!("{} of {}", units::count(answered), units::levels(levels)),
            ],
            match self.objective {
                Some(Objective::Any) => [
                    "Solved".into(),
                    units::count(optimal + unproven),
                    "at any length, none proven best".into(),
                ],
                _ => [
                    "Proven optimal".into(),
                    units::count(optimal),
                    format!("{} solved without proof", units::count(unproven)),
                ],
            },
        ];
        if self.moves > 0 {
            let pushes = format!("{} of them pushes", units::count(self.pushes));
            let remark = if self.pushes > 0 { pushes } else { String::new() };
            figures.push(["Moves in all".into(), units::count(self.moves), remark]);
        }
        if !self.time.is_zero() {
            let nodes =
                (self.nodes > 0).then(|| format!("{} nodes", units::short_count(self.nodes)));
            let wall =
                manifest.and_then(|m| Duration::try_from_secs_f64(m.totals.wall_seconds).ok());
            let wall = wall.map(|wall| format!("{} on the clock", units::duration(wall)));
            let remark = nodes.into_iter().chain(wall).collect::<Vec<_>>().join(", ");
            figures.push(["Search time".into(), units::duration(self.time), remark]);
        }
        figures
    }

    /// How the run was made, as far as is known.
    pub fn conditions(&self, manifest: Option<&Manifest>) -> String {
        let mut parts = Vec::from_iter(self.objective.map(|name| format!("Objective: {name}")));
        if let Some(Manifest { settings, machine, started, program_version, .. }) = manifest {
            parts.extend(
                settings.time_limit.map(|time| format!("{} a level", units::duration(time))),
            );
            parts.extend(
                settings
                    .node_limit
                    .map(|nodes| format!("{} a level", units::counted(nodes, ("node", "nodes")))),
            );
            parts.extend(
                settings.total_time.map(|time| format!("{} in all", units::duration(time))),
            );
            let mixed = manifest.and_then(Manifest::mixed_limits);
            parts.extend(mixed.map(|limits| format!("rows had different limits ({limits})")));
            parts.extend(settings.levels.as_ref().map(|list| format!("levels {list}")));
            parts.extend((!settings.shard.is_whole()).then(|| format!("shard {}", settings.shard)));
            parts.extend(settings.optimize.then(|| "from stored solutions".into()));
            let threads = units::counted(machine.threads, ("thread", "threads"));
            parts.push(if machine.cpu.is_empty() {
                threads
            } else {
                format!("{threads} of {}", machine.cpu)
            });
            parts.push(started.replacen('T', " ", 1).replacen('Z', " UTC", 1));
            parts.push(format!("sokobatch {program_version}"));
        }
        parts.join(" · ")
    }
}

/// What a reader of an unfinished run's report must know.
pub(super) fn unfinished(manifest: Option<&Manifest>) -> Option<String> {
    let settings = &manifest.filter(|manifest| !manifest.finished)?.settings;
    let command = if settings.optimize { "optimize" } else { "solve" };
    Some(format!(
        "This run is unfinished. If it has stopped, sokobatch {command} --resume completes it."
    ))
}

/// What a status tells.
pub(super) fn meaning(status: Status) -> &'static str {
    match status {
        Status::Optimal => "solved, and proven best",
        Status::Solved => "solved, not proven best",
        Status::Unsolvable => "proven to have no solution",
        Status::Timeout => "gave up at the time limit",
        Status::NodeLimit => "gave up at the node limit",
        Status::MemoryLimit => "gave up at the memory limit",
        Status::Invalid => "not a playable level",
        Status::Error => "a crash, or a wrong answer",
    }
}
