//! Reads level files, folders and runs into a collection.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use foldhash::HashSet;

use super::{
    CollectError, Collection, Collector,
    header::hand_down,
    problem::Problem,
    puzzle::{Sighting, bytes_of},
};
use crate::{
    format::{
        Depth, Dialect, Entry, ReadError,
        notes::{Note, Notes, plain},
    },
    input::{InputFile, Origin, boards::Boards, walk},
    run::{
        Manifest, ManifestError, ReportReader, Status,
        claims::{Claim, Claims},
        names::path_to_name,
        snapshot::Snapshot,
    },
    units,
};

/// What to collect.
#[derive(Debug, Default)]
pub struct Sources {
    /// Level files, folders, run folders and reports. Of twins and equal solutions, the first counts.
    pub paths: Vec<PathBuf>,
    /// Where the level files of the runs are now, if they have moved.
    pub inputs: Vec<PathBuf>,
    /// Level files and folders whose puzzles are marked as excluded, and not added.
    pub exclude: Vec<PathBuf>,
    /// Of the level files.
    pub dialect: Dialect,
    /// The file that the collection will replace.
    pub target: Option<PathBuf>,
    /// Whether to keep a list of the twins.
    pub lists_twins: bool,
}

impl Sources {
    /// Reads them all.
    pub fn collect(&self) -> Result<Collection, CollectError> {
        let mut collector = Collector { lists_twins: self.lists_twins, ..Collector::default() };
        let target = self.target.as_ref().and_then(|path| fs::canonicalize(path).ok());
        let mut own_files = HashSet::default();
        for path in &self.paths {
            if is_run(path) {
                self.read_run(path, &mut collector)?;
                continue;
            }
            let mut found = walk(&[path])?;
            found.set_dialect(&self.dialect);
            let skipped = &mut collector.collection.skipped;
            skipped.hidden += found.skipped.hidden;
            skipped.run_folders += found.skipped.run_folders;
            skipped.special += found.skipped.special;
            for file in &found.files {
                let on_disk = fs::canonicalize(file.on_disk()).ok();
                let is_target = target.is_some() && on_disk == target;
                read_file(file, &name_of(file, path), is_target, &mut collector)?;
                own_files.extend(on_disk);
            }
        }
        for path in &self.exclude {
            let mut found = walk(&[path])?;
            found.set_dialect(&self.dialect);
            // A source may lie in a folder that it is held against.
            let is_own = |it: &InputFile| {
                fs::canonicalize(it.on_disk()).is_ok_and(|it| own_files.contains(&it))
            };
            found.files.retain(|it| !(path.is_dir() && is_own(it)));
            for (file, entry) in found.entries(None) {
                let entry =
                    entry.map_err(|why| CollectError::Excluded(name_of(file, path), why))?;
                let place = || units::place((&name_of(file, path), Some(entry.number)));
                entry.level.iter().for_each(|level| collector.exclude(level, place));
            }
        }
        Ok(collector.collection)
    }

    fn read_run(&self, path: &Path, collector: &mut Collector) -> Result<(), CollectError> {
        let snapshot = Snapshot::open(path)?;
        let mut boards = Boards::new(snapshot.run.clone(), &self.inputs, &self.dialect)?;
        boards.depth = Depth::Notes;
        let run = path_to_name(&label(path));
        let (mut file, mut pack) = (String::new(), Notes::default());
        for row in snapshot.rows()? {
            let row = row?;
            let place = units::place((&row.file, row.level));
            if row.status == Status::Invalid {
                collector.make_room(&place, row.message.len())?;
                let problem = Problem::warning(&format!("{run}: {place}"), &row.message);
                collector.collection.problems.push(problem);
            }
            let Some(mut board) = boards.find(&row) else { continue };
            if file != row.file {
                (file, pack) = (row.file.clone(), boards.take_pack_notes());
                collector.collection.header.add(&file, &pack);
            }
            hand_down(&pack, &mut board.notes);
            let claim = Claim::of_row(&row, &board.level, board.solution.as_ref());
            let sighting = Sighting {
                level: board.level,
                title: plain(&row.title).trim().into(),
                notes: board.notes,
                stored: board.stored,
                found: board
                    .solution
                    .map(|solution| (solution, format!("{place} in the run {run}"))),
                claims: Claims::new(claim, row.nodes),
                place,
                is_of_run: true,
                is_in_target: false,
            };
            collector.make_room(&sighting.place, sighting.bytes())?;
            let is_new = collector.add(sighting);
            collector.collection.header.has_others |= is_new && pack.0.is_empty();
        }
        let gaps = boards.gaps.warnings().into_iter().map(|gap| Problem::at(&run, gap));
        collector.collection.problems.extend(gaps);
        collector.collection.run_inputs.append(&mut boards.used);
        Ok(())
    }
}

fn is_run(path: &Path) -> bool {
    use ManifestError::{Damaged, Newer};
    match path.is_dir() {
        true => matches!(Manifest::load(path), Ok(_) | Err(Newer(..) | Damaged(..))),
        false => path.is_file() && ReportReader::open(path).is_ok(),
    }
}

/// What to call a source in a pack that may be passed on: as it was typed, or the end of that if it
/// would tell the layout of this machine.
fn label(path: &Path) -> PathBuf {
    let is_name = |part: &Component| matches!(part, Component::Normal(_));
    let names: Vec<_> = path.components().filter(is_name).collect();
    names[if path.is_absolute() { names.len().saturating_sub(2) } else { 0 }..].iter().collect()
}

/// What to call a `file` of the source at `path`.
fn name_of(file: &InputFile, path: &Path) -> String {
    let source = label(path);
    let folder = if path.is_dir() { &*source } else { source.parent().unwrap_or(&source) };
    match file.origin {
        Origin::Stdin | Origin::Stream => file.name.clone(),
        _ => path_to_name(&folder.join(&file.name)),
    }
}

fn read_file(
    file: &InputFile,
    name: &str,
    is_target: bool,
    collector: &mut Collector,
) -> Result<(), CollectError> {
    let (mut reader, mut pack) = (file.open_to(Depth::Notes), Notes::default());
    let (mut has_levels, mut has_new, mut is_whole) = (false, false, true);
    let mut unplayable = Notes::default();
    while let Some(item) = reader.next() {
        pack.append(reader.take_notes());
        let collection = &mut collector.collection;
        let entry = match item {
            Ok(entry) => entry,
            Err(ReadError::NoLevel) => {
                is_whole = fs::metadata(file.on_disk()).is_ok_and(|about| about.len() == 0);
                match file.is_named() && !(is_target && is_whole) {
                    true => collection.problems.push(Problem::at(name, ReadError::NoLevel)),
                    false => collection.skipped.without_levels += 1,
                }
                break;
            }
            Err(error) => {
                collection.problems.push(Problem::at(name, error));
                is_whole = false;
                break;
            }
        };
        has_levels = true;
        is_whole &= entry.is_whole();
        let Entry { number, title, level, solutions, warning, mut notes, .. } = entry;
        let place = units::place((name, Some(number)));
        collection.problems.extend(warning.map(|warning| Problem::warning(&place, warning)));
        let level = match level {
            Ok(level) => level,
            Err(why) => {
                let problem =
                    Problem::at(&place, format!("{why}; it is kept as a comment at the top"));
                collection.problems.push(problem);
                collector.make_room(&place, 4 * bytes_of(&notes, &solutions))?;
                // Whatever was proven, it was not of this board.
                Claims::take_from(&mut notes);
                notes.demote_games();
                unplayable.add(Note::PACK, &format!("{place}, which is not playable"));
                unplayable.add(Note::TITLE, &title);
                unplayable.append(notes);
                for solution in &solutions {
                    unplayable.add_comment(&format!(
                        "{}\n{}",
                        solution.text,
                        solution.notes.prose()
                    ));
                }
                continue;
            }
        };
        hand_down(&pack, &mut notes);
        let sighting = Sighting {
            level,
            place,
            title,
            notes,
            stored: solutions,
            found: None,
            claims: Claims::default(),
            is_of_run: false,
            is_in_target: is_target,
        };
        collector.make_room(&sighting.place, sighting.bytes())?;
        has_new |= collector.add(sighting);
    }
    let collection = &mut collector.collection;
    pack.append(reader.take_notes());
    collection.header.has_others |= has_new && pack.0.is_empty();
    if has_levels {
        collection.header.add(name, &pack);
        collection.header.add(name, &unplayable);
        collection.problems.extend(reader.doubtful_encoding().map(|encoding| {
            let why =
                format!("it was read as {encoding}, which is a guess or does not fit every byte");
            Problem::warning(name, format!("{why}; if its text looks wrong, give --encoding"))
        }));
    }
    if is_target && (has_levels || file.is_named() || !is_whole) {
        collection.target = Some(is_whole && collection.target != Some(false));
    }
    Ok(())
}
