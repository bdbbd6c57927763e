//! What one level file has that the file which replaces it lacks.
//!
//! Both files are read as they stand on the disk, so the answer does not depend on how the new one
//! came about. A board counts as it is drawn, and a solution or a note only with that very board.

use std::path::Path;

use xxhash_rust::xxh3::Xxh3Default;

use super::{hand_down, puzzle::place_in};
use crate::{
    budget::headroom::{Headroom, NoHeadroom},
    format::{
        Depth, Dialect, Entry, ReadError, Reader,
        notes::{Note, Notes},
        write::write_board,
    },
    run::{Status, claims::Claims},
    units,
};

/// How many things of the old file the new one lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Loss {
    pub levels: usize,
    pub solutions: usize,
    pub notes: usize,
    /// Whether the old file has any level, playable or not.
    pub has_levels: bool,
    /// Whether some or all of the old file could not be read as levels.
    pub is_unread: bool,
}

impl Loss {
    /// `1 level, 3 solutions and 1 note`, unless it is nothing.
    pub fn counts(&self) -> Option<String> {
        let parts = [
            (self.levels, ("level", "levels")),
            (self.solutions, ("solution", "solutions")),
            (self.notes, ("note", "notes")),
        ];
        let parts = parts.iter().filter(|it| it.0 > 0).map(|&(n, nouns)| units::counted(n, nouns));
        let mut parts: Vec<_> = parts.collect();
        let last = parts.pop()?;
        Some(if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) })
    }
}

/// Holds the file `old` against the file `new`.
pub(crate) fn measure(old: &Path, new: &Path) -> Result<Loss, NoHeadroom> {
    let mut loss = Loss::default();
    if matches!(open(old).next(), Some(Err(ReadError::NoLevel | ReadError::OtherKind { .. }))) {
        return Ok(Loss { is_unread: true, ..loss });
    }
    let (mut held, mut headroom) = (Vec::new(), Headroom::default());
    list(new, &mut |item| {
        headroom.take(size_of_val(item.keys) + size_of_val(item.others), size_of_val(&held[..]))?;
        held.extend(
            item.keys.iter().chain(item.others.iter().filter(|_| item.kind == Kind::Claim)),
        );
        Ok(())
    })?;
    held.sort_unstable();
    let holds =
        |keys: &[u128]| !keys.is_empty() && keys.iter().all(|it| held.binary_search(it).is_ok());
    let is_whole = list(old, &mut |Item { kind, keys, others }| {
        let is_held = keys.is_empty() || holds(keys) || kind == Kind::Solution && holds(others);
        *match kind {
            Kind::Level => &mut loss.levels,
            Kind::Solution => &mut loss.solutions,
            Kind::Note | Kind::Claim => &mut loss.notes,
        } += usize::from(!is_held);
        Ok(())
    })?;
    Ok(Loss { has_levels: true, is_unread: !is_whole, ..loss })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Level,
    Solution,
    Note,
    Claim,
}

/// Something that a file has.
struct Item<'a> {
    kind: Kind,
    /// A hash for each of its parts, all of which another file needs.
    keys: &'a [u128],
    /// Of a solution, those of its text as a comment, which will do instead. Of a claim, those of
    /// the weaker claims that it makes needless.
    others: &'a [u128],
}

type Visit<'a> = &'a mut dyn FnMut(Item) -> Result<(), NoHeadroom>;

fn open(path: &Path) -> Reader<'static> {
    Reader::of_file(path, &Dialect::default(), Depth::Notes)
}

/// Visits all that a file has. Returns whether it could be read whole.
fn list(path: &Path, visit: Visit) -> Result<bool, NoHeadroom> {
    let (mut reader, mut pack, mut is_whole) = (open(path), Notes::default(), true);
    while let Some(item) = reader.next() {
        pack.append(reader.take_notes());
        is_whole &= item.as_ref().is_ok_and(Entry::is_whole);
        if let Ok(mut entry) = item {
            hand_down(&pack, &mut entry.notes);
            list_entry(entry, visit)?;
        }
    }
    pack.append(reader.take_notes());
    Scope::default().list_notes(&pack, visit).map(|()| is_whole)
}

fn list_entry(entry: Entry, visit: Visit) -> Result<(), NoHeadroom> {
    let Entry { level, title, mut notes, solutions, .. } = entry;
    // A collection keeps a level that is not playable among the notes of the pack.
    let mut scope = Scope::default();
    if let Ok(level) = &level {
        let mut board = String::new();
        write_board(level, "", &mut board);
        scope = Scope(scope.key("board", &board));
        visit(Item { kind: Kind::Level, keys: &[scope.0], others: &[] })?;
    }
    let searched = scope.key("searched", "");
    for solution in &solutions {
        let mut comment = Notes::default();
        comment.add_comment(&solution.text);
        let lines: Vec<_> = comment.0.iter().flat_map(|note| scope.lines(note)).collect();
        let steps = solution.directions().map_or_else(
            |_| solution.text.clone(),
            |steps| steps.into_iter().map(|it| char::from(b'0' + it as u8)).collect(),
        );
        visit(Item { kind: Kind::Solution, keys: &[scope.key("steps", &steps)], others: &lines })?;
        visit(Item { kind: Kind::Claim, keys: &[], others: &[searched] })?;
        let source = solution.source.as_ref().map(|it| scope.key(Note::SOLUTION_SOURCE, it));
        visit(Item { kind: Kind::Note, keys: source.as_slice(), others: &[] })?;
        scope.list_notes(&solution.notes, visit)?;
    }
    // What runs have found out is not lost where a later run has found out more.
    let claims = Claims::take_from(&mut notes);
    for claim in &claims.all {
        let subject = if claim.status == Status::Optimal { claim.objective.name() } else { "" };
        let [said, proven] = ["said", "proven"].map(|it| scope.key(it, subject));
        let (keys, others) = match claim.status {
            Status::Solved | Status::Invalid => continue,
            _ if claim.is_unchecked => ([said], [said, said]),
            status if status.is_proof() => {
                ([if claims.has_checks() { proven } else { said }], [said, searched])
            }
            _ => ([searched], [searched, searched]),
        };
        visit(Item { kind: Kind::Claim, keys: &keys, others: &others })?;
    }
    let effort = claims.effort.map(|_| scope.key("effort", ""));
    visit(Item { kind: Kind::Claim, keys: effort.as_slice(), others: &[] })?;
    if place_in(&notes) != Some(&title) {
        notes.add(Note::TITLE, &title);
    }
    scope.list_notes(&notes, visit)
}

/// The hash of a board, or 0 for the pack as a whole.
#[derive(Clone, Copy, Default)]
struct Scope(u128);

impl Scope {
    fn key(self, name: &str, text: &str) -> u128 {
        let mut hash = Xxh3Default::new();
        for part in [&self.0.to_le_bytes(), name.as_bytes(), b"\n", text.as_bytes()] {
            hash.update(part);
        }
        hash.digest128()
    }

    fn lines(self, note: &Note) -> Vec<u128> {
        note.statements().map(|(name, line)| self.key(&name, line)).collect()
    }

    fn list_notes(self, notes: &Notes, visit: Visit) -> Result<(), NoHeadroom> {
        let item = |note| visit(Item { kind: Kind::Note, keys: &self.lines(note), others: &[] });
        notes.0.iter().try_for_each(item)
    }
}
