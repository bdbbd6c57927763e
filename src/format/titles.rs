//! Decides for a whole pack whether titles stand above or below their boards, and hands each level
//! its title, its solutions and its notes.

use std::mem;

use super::{
    Entry,
    gap::{Gap, Played, Title, is_label},
    moves::{Heading, Meaning},
    notes::{Note, Notes},
};

/// Where a pack has its titles. By default a `Title:` line is below its board, and other words
/// are above.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    keys_above: bool,
    words_below: bool,
}

impl Layout {
    /// The default, if the gaps before and after the first board leave no doubt about it.
    pub fn evident(gaps: &mut [Gap]) -> Option<Self> {
        let [head, first] = gaps else { return None };
        let keys_below = match &first.first_key {
            Some(key) => key.blanks == 0 && !first.touches_next(key),
            None => head.paragraph.key.is_none(),
        };
        (keys_below && (!has_only_words_under(first) || names_first_board(head, first)))
            .then(Self::default)
    }

    /// Judges by the gaps from the start of a file: all of them, or as many as can be held.
    pub fn of(gaps: &mut [Gap]) -> Self {
        let [head, gaps @ ..] = gaps else { return Self::default() };
        Self { keys_above: are_keys_above(head, gaps), words_below: are_words_below(head, gaps) }
    }
}

/// In how many gaps a title touches only the board above, and only the board below.
fn votes(gaps: &[Gap], title: impl Fn(&Gap) -> Option<&Title>) -> (usize, usize) {
    let touching = |wanted| {
        let sides =
            |gap: &Gap| title(gap).map(|title| (title.blanks == 0, gap.touches_next(title)));
        gaps.iter().filter(|gap| !gap.is_last && sides(gap) == Some(wanted)).count()
    };
    (touching((true, false)), touching((false, true)))
}

fn are_keys_above(head: &Gap, gaps: &[Gap]) -> bool {
    let (under, over) = votes(gaps, |gap| gap.first_key.as_ref());
    let last_has_one = gaps.last().filter(|gap| gap.is_last).map(|gap| gap.first_key.is_some());
    match &head.paragraph.key {
        _ if under > over || last_has_one == Some(true) && over == 0 => false,
        None => over > 0 && last_has_one == Some(false),
        // Set apart above a pack that has no others, it is the title of the pack.
        Some(key) => {
            let has_others = gaps.iter().any(|gap| gap.first_key.is_some());
            over > 0 || head.touches_next(key) || has_others && last_has_one.is_some()
        }
    }
}

fn are_words_below(head: &mut Gap, gaps: &[Gap]) -> bool {
    let (under, over) = votes(gaps, |gap| gap.first_words.as_ref());
    let lacking = gaps.iter().filter(|gap| !has_only_words_under(gap) && !gap.is_last).count();
    let last_lacks = gaps.last().is_none_or(|gap| gap.is_last && gap.first_words.is_none());
    if over > 0 || last_lacks || 10 * lacking > gaps.len() || names_first_board(head, &gaps[0]) {
        return false;
    }
    // What stands above the first board is then about the pack.
    head.words_above().is_none()
        || 2 * under >= gaps.len()
        || gaps[0].first_words.as_ref().is_some_and(is_one)
}

/// Whether a gap has words for the board above, and no later ones for the board below.
fn has_only_words_under(gap: &Gap) -> bool {
    let is_over = |words: &Title| words.blanks > 0 && gap.touches_next(words);
    gap.first_words.as_ref().is_some_and(|words| !is_over(words))
        && (gap.paragraphs == 1 || !gap.ends_in_words())
}

fn is_one(title: &Title) -> bool {
    let number = title.text.rsplit(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    number.trim_start_matches('0') == "1"
}

/// Whether the text before the first board can only be its title. `first` is the gap after it.
fn names_first_board(head: &mut Gap, first: &Gap) -> bool {
    let is_its_number = |words: &Title| {
        let is_under = words.blanks == 0 && !first.touches_next(words) && !first.is_last;
        is_under && is_one(words) && words.text.bytes().all(|byte| byte.is_ascii_digit())
    };
    let title = head.words_above().cloned();
    let title = title.filter(|_| !first.first_words.as_ref().is_some_and(is_its_number));
    title.is_some_and(|title| {
        head.touches_next(&title) || is_label(&title.text) && title.text.split(' ').count() <= 2
    })
}

/// Carries what a gap says of the board below it over to that level.
#[derive(Default)]
pub(super) struct Titles {
    /// Whether a `Title:` line gave the title.
    is_keyed: bool,
    title: String,
    notes: Notes,
    warning: Option<(u64, &'static str)>,
}

impl Titles {
    /// The level above a gap, finished. What is about the whole pack goes to `pack`.
    pub fn settle(&mut self, gap: &mut Gap, layout: Layout, pack: &mut Notes) -> Option<Entry> {
        let Self { is_keyed, mut title, mut notes, warning } = mem::take(self);
        self.warning = gap.early_warning;
        let is_first = gap.entry.is_none();
        let mut used = [0; 2];

        let next = match gap.paragraph.key.take_if(|_| layout.keys_above && !gap.is_last) {
            Some(key) => {
                self.is_keyed = true;
                Some((key.text, key.line))
            }
            None if layout.words_below || gap.is_last => None,
            None => gap.words_above().map(|words| (mem::take(&mut words.text), words.line)),
        };
        let next_start = if next.is_some() { gap.paragraph.start } else { u64::MAX };
        (self.title, used[0]) = next.unwrap_or_default();

        let key = gap.first_key.take().filter(|key| key.line != used[0]);
        let words = gap.first_words.take().filter(|_| layout.words_below);
        if let Some(own) = key.or(words).filter(|_| !is_keyed && !is_first) {
            if gap.remarks.is_some() && title != own.text {
                notes.add_comment(&title);
            }
            (title, used[1]) = (own.text, own.line);
        }

        if let Some(remarks) = &mut gap.remarks {
            remarks.retain(|it| !used.contains(&it.0));
            remarks.sort_by_key(|it| it.0);
            let mut rest = &remarks[..];
            let mut lines_from = |start: u64| {
                let lines;
                (rest, lines) = rest.split_at(rest.partition_point(|it| it.0 < start));
                Vec::from_iter(lines.iter().map(|it| it.1.as_str()))
            };
            self.notes = Notes::from_lines(&lines_from(next_start));
            let spans = Vec::from_iter(gap.played.iter().rev().map(|it| lines_from(it.start)));
            let own = if is_first { pack } else { &mut notes };
            own.append(Notes::from_lines(&lines_from(0)));
            for (played, lines) in gap.played.iter_mut().zip(spans.iter().rev()) {
                annotate(played, lines, is_first, own);
            }
        }
        let mut entry = gap.entry.take()?;
        entry.title = title;
        for Played { moves, meaning, .. } in gap.played.drain(..) {
            match meaning {
                Meaning::Solution => entry.solutions.push(moves),
                _ if moves.text.contains('[') => {}
                _ => entry.saved_game = Some(moves.text),
            }
        }
        notes.append(mem::take(&mut entry.notes));
        entry.notes = notes;
        warning.into_iter().for_each(|(line, warning)| entry.warn(line, warning));
        Some(entry)
    }
}

/// Gives moves the `lines` from their caption on as notes, but for those that only a level can have.
/// Those go to its `own` notes, and so does a saved game.
fn annotate(played: &mut Played, lines: &[&str], is_of_pack: bool, own: &mut Notes) {
    const OF_LEVELS: [&str; 5] =
        [Note::TITLE, Note::COPYRIGHT, Note::SOURCE, "Status", "Status check"];
    let Played { moves, meaning, .. } = played;
    if is_of_pack {
        own.append(Notes::from_lines(lines));
        return own.add_comment(&moves.text);
    }
    let (heading, lines) = match lines {
        [first, rest @ ..]
            if *meaning == Meaning::Snapshot && Heading::of(first) == Some(Heading::Snapshot) =>
        {
            (*first, rest)
        }
        _ => ("Snapshot", lines),
    };
    for note in Notes::from_lines(lines).0 {
        let is_first_author = note.is(Note::AUTHOR) && own.get(Note::AUTHOR).is_none();
        let is_own = is_first_author || OF_LEVELS.iter().any(|key| note.is(key));
        (if is_own { &mut *own } else { &mut moves.notes }).0.push(note);
    }
    if *meaning != Meaning::Solution {
        own.add_game(heading, &moves.text, &moves.notes);
    }
}
