//! `sokobatch verify --checker`: the arguments, feedback and exit codes of contest systems.

use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
};

use quick_xml::escape::escape;

use super::{Exit, output::say};
use crate::{
    format::{Dialect, text::for_terminal},
    run::Settings,
    verify::contest::{Case, Ruling},
};

/// The exit status of a checker that could not do its job. To testlib, our usual 2 blames the
/// contestant.
pub const FAILED: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum System {
    /// INPUT OUTPUT ANSWER [REPORT [-appes]]; exits with 0, 1, 2 or 3
    Testlib,
    /// INPUT ANSWER FEEDBACK_DIR < OUTPUT; exits with 42, 43 or 3
    Kattis,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Contests", about = None, long_about = None)]
pub struct ContestArgs {
    /// Act as the checker of a contest system, which gives the paths
    #[arg(long, value_name = "SYSTEM", conflicts_with_all = ["run", "answers", "out", "levels"])]
    pub checker: Option<System>,

    /// Hold inputs to the limits of KöMaL S.4 (15×15, three boxes), and answers to its exact format
    #[arg(long, conflicts_with = "run")]
    pub contest: bool,

    /// Write testlib's report as XML. It is spelt -appes.
    #[arg(long, hide = true, requires = "checker")]
    appes: bool,

    /// Testlib's systems name the test, which makes no difference here.
    #[arg(long, hide = true, requires = "checker")]
    testset: Option<String>,

    #[arg(long, hide = true, requires = "checker")]
    group: Option<String>,
}

/// Whether a command line is that of a checker. If so, it becomes one that clap can take: `-appes`
/// is spelt anew, and the flags that a Kattis problem has for other validators are left out.
pub fn adapt(arguments: &mut Vec<OsString>, is_for_kattis: impl Fn(&[OsString]) -> bool) -> bool {
    let is_option = |word: &OsString| word.to_string_lossy().split('=').next() == Some("--checker");
    if arguments.get(1).is_none_or(|it| it != "verify") || !arguments.iter().any(is_option) {
        return false;
    }
    for word in arguments.iter_mut().filter(|word| word.eq_ignore_ascii_case("-appes")) {
        *word = "--appes".into();
    }
    if let Some(least) = (0..arguments.len()).find(|&end| is_for_kattis(&arguments[..end])) {
        let mut flags = &arguments.split_off(least)[..];
        while !flags.is_empty() {
            // An option of ours is one word, or two with its value.
            let is_ours =
                |&words: &usize| is_for_kattis(&[&arguments[..], &flags[..words]].concat());
            let ours = (1..=flags.len().min(2)).find(is_ours);
            arguments.extend_from_slice(&flags[..ours.unwrap_or(0)]);
            flags = &flags[ours.unwrap_or(1)..];
        }
    }
    true
}

impl ContestArgs {
    pub fn check(
        &self,
        system: System,
        paths: &[PathBuf],
        dialect: Dialect,
        settings: Settings,
    ) -> Exit {
        let (input, output, jury, feedback) = match (system, paths) {
            (System::Testlib, [input, output, jury, report @ ..]) if report.len() < 2 => {
                (input, Some(output.clone()), jury, report.first())
            }
            // Any others are the problem's flags for the default validator.
            (System::Kattis, [input, jury, folder, ..]) => (input, None, jury, Some(folder)),
            (System::Testlib, _) => return fail("expected INPUT OUTPUT ANSWER [REPORT [-appes]]"),
            (System::Kattis, _) => return fail("expected INPUT ANSWER FEEDBACK_DIR"),
        };
        let (input, jury, is_strict) = (input.clone(), jury.clone(), self.contest);
        let skips_mark = system == System::Testlib;
        let (ruling, why) =
            Case { input, output, jury, dialect, settings, is_strict, skips_mark }.rule();
        let why = for_terminal(&why);
        let (words, outcome, testlib, kattis) = match ruling {
            Ruling::Accepted => ("ok", "accepted", 0, 42),
            Ruling::WrongAnswer => ("wrong answer", "wrong-answer", 1, 43),
            Ruling::WrongFormat => ("wrong output format", "presentation-error", 2, 43),
            Ruling::Failure => ("FAIL", "fail", FAILED, FAILED),
        };
        let write = |path: &Path| match system {
            System::Kattis => {
                let name =
                    if ruling == Ruling::Failure { "judgeerror.txt" } else { "judgemessage.txt" };
                fs::write(path.join(name), format!("{words} {why}\n"))
            }
            System::Testlib if self.appes => fs::write(path, as_xml(outcome, &why)),
            System::Testlib => fs::write(path, &*why),
        };
        let written: io::Result<()> = feedback.map_or(Ok(()), |path| write(path));
        if let (Err(error), Some(path)) = (written, feedback) {
            return fail(&format!("cannot write to {}: {error}", path.display()));
        }
        say!("{words} {why}");
        Exit::Code(if system == System::Testlib { testlib } else { kattis })
    }
}

fn as_xml(outcome: &str, why: &str) -> String {
    let declaration = r#"<?xml version="1.0" encoding="utf-8"?>"#;
    format!("{declaration}<result outcome = \"{outcome}\">{}</result>\n", escape(why))
}

fn fail(why: &str) -> Exit {
    say!("FAIL {}", for_terminal(why));
    Exit::Code(FAILED)
}
