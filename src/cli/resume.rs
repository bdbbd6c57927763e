//! The command that continues a run which was stopped.

use std::{borrow::Cow, ffi::OsString};

/// The command line as it was `typed`, with `--resume` and ready for a shell.
pub fn resume_command(typed: &[OsString]) -> String {
    let mut words: Vec<_> = typed.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let operands =
        words.split_off(words.iter().position(|word| word == "--").unwrap_or(words.len()));
    words.retain(|word| word != "--force" && word != "--resume");
    words.push("--resume".into());
    words.iter().chain(&operands).map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// `word` as one argument to a shell.
pub fn quoted(word: &str) -> Cow<'_, str> {
    let plain =
        |c: char| c.is_alphanumeric() || "-_./,=:+@".contains(c) || c == std::path::MAIN_SEPARATOR;
    if !word.is_empty() && word.chars().all(plain) {
        word.into()
    } else if cfg!(windows) {
        format!("\"{word}\"").into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}
