//! Gives every level an answer file of its own, in a tree that mirrors the inputs.
//!
//! The judge input `a/b.in` gets `a/b.out`, and level 7 of the pack `a/c.xsb` gets `a/c.xsb/7.out`.
//! Names are settled before any file is read, so each file reserves one of either kind. Where two
//! would clash, even on a file system that ignores case, one of them gets a longer name.

use std::collections::HashMap;

use foldhash::HashSet;

use super::{InputFile, portable::portable};
use crate::{format::Format, run::names::name_hash};

/// The names of one input file, where they are not the usual ones.
#[derive(Debug, Default)]
pub(super) struct AnswerNames {
    /// The answer file, should it be a judge input.
    single: Option<Box<str>>,
    /// The folder of answer files, should it be a pack.
    folder: Option<Box<str>>,
}

impl AnswerNames {
    pub fn of(&self, name: &str, format: Format, number: u64) -> String {
        if format == Format::Judge && number == 1 {
            return self.single.as_deref().map_or_else(|| usual_single(name), String::from);
        }
        format!("{}/{number}.out", self.folder.as_deref().unwrap_or(&portable(name)))
    }
}

/// Settles the clashes among `files`.
pub(super) fn assign(files: &mut [InputFile]) {
    let mut taken = HashSet::default();
    let mut rivals = HashMap::<u64, u32>::new();
    for file in files.iter() {
        let name = portable(&file.name);
        taken.extend(name.rmatch_indices('/').map(|(at, _)| key(&name[..at])));
        if !has_extension(&name, "out") {
            *rivals.entry(key(&usual_single(&file.name))).or_default() += 1;
        }
    }
    let mut claim = |usual: Option<&str>, name: &str, ending: &str| {
        if usual.is_some_and(|usual| taken.insert(key(usual))) {
            return None;
        }
        let name = portable(name);
        let numbered = (2..).map(|number| format!("{name}~{number}{ending}"));
        let mut choices = [format!("{name}{ending}")].into_iter().chain(numbered);
        choices.find(|choice| taken.insert(key(choice))).map(String::into_boxed_str)
    };
    // `b.in` has the first right to `b.out`, whatever else is called `b`.
    for first in [true, false] {
        for file in files.iter_mut().filter(|file| has_extension(&file.name, "in") == first) {
            let usual = usual_single(&file.name);
            let alone = !has_extension(&file.name, "out") && rivals[&key(&usual)] == 1;
            file.answers.single = claim((first || alone).then_some(&usual), &file.name, ".out");
        }
    }
    for file in files {
        file.answers.folder = claim(Some(&portable(&file.name)), &file.name, "");
    }
}

/// Stands in for a name, to save memory. A collision costs no more than a longer name.
fn key(name: &str) -> u64 {
    name_hash(name, true)
}

fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.')
        .filter(|(stem, ending)| !ending.contains('/') && !stem.is_empty() && !stem.ends_with('/'))
        .unwrap_or((name, ""))
}

fn has_extension(name: &str, extension: &str) -> bool {
    split_extension(name).1.eq_ignore_ascii_case(extension)
}

fn usual_single(name: &str) -> String {
    format!("{}.out", portable(split_extension(name).0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Origin;

    fn answers(names: &[&str], format: Format) -> Vec<String> {
        let file = |name: &&str| InputFile::new(name.into(), name.to_string(), Origin::Walked);
        let mut files: Vec<_> = names.iter().map(file).collect();
        assign(&mut files);
        files.iter().map(|file| file.answer_name(format, 1)).collect()
    }

    #[test]
    fn the_tree_mirrors_the_inputs() {
        let judge = answers(&["a/b.in", "a.1/c", "d.txt"], Format::Judge);
        assert_eq!(judge, ["a/b.out", "a.1/c.out", "d.out"]);
        assert_eq!(
            answers(&["a/c.xsb", "a/c.sok"], Format::Xsb),
            ["a/c.xsb/1.out", "a/c.sok/1.out"]
        );
    }

    #[test]
    fn rivals_keep_their_extensions() {
        let names = ["B.txt", "b.in", "b.out", "screen.1", "screen.2"];
        let wanted = ["B.txt.out", "b.out", "b.out.out", "screen.1.out", "screen.2.out"];
        assert_eq!(answers(&names, Format::Judge), wanted);
        assert_eq!(answers(&["b.out", "b.txt"], Format::Judge)[1], "b.out");
    }

    #[test]
    fn a_file_never_stands_where_a_folder_must() {
        assert_eq!(answers(&["b.in", "b.out/c.in"], Format::Judge), ["b.in.out", "b.out/c.out"]);
        assert_eq!(answers(&["b.in", "b.out"], Format::Xsb)[1], "b.out~2/1.out");
    }

    #[test]
    fn names_that_another_system_would_confuse_stay_apart() {
        let names = ["a%3Ab.in", "a:b.in", "e\u{301}.in", "\u{e9}.in"];
        let wanted = ["a%3Ab.out", "a%3Ab.in.out", "e\u{301}.out", "\u{e9}.in.out"];
        assert_eq!(answers(&names, Format::Judge), wanted);
    }

    #[test]
    fn the_longest_names_leave_room_for_an_ending() {
        let names = ["é".repeat(127), "é".repeat(126) + "x"];
        let found = answers(&[&names[0], &names[1]], Format::Judge);
        assert!(found[0] != found[1] && found.iter().all(|name| name.len() <= 255));
    }
}
