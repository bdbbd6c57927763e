//! Paths on the command line of Windows, whose shells expand no wildcards and allow either slash.

use std::{
    any::TypeId,
    ffi::OsString,
    path::{MAIN_SEPARATOR_STR, PathBuf},
};

use clap::{
    Command, Parser,
    builder::{PathBufValueParser, TypedValueParser},
};

/// Parses a command line. On Windows, its wildcards are expanded and its paths get backslashes.
pub fn parse<P: Parser>(arguments: &[OsString]) -> Result<P, clap::Error> {
    if !cfg!(windows) {
        return P::try_parse_from(arguments);
    }
    let mut command = with_native_paths(P::command());
    let mut matches = command.try_get_matches_from_mut(arguments.iter().flat_map(expand))?;
    P::from_arg_matches_mut(&mut matches).map_err(|error| error.format(&mut command))
}

fn with_native_paths(command: Command) -> Command {
    let native = |path: PathBuf| match path.to_str() {
        Some(text) => text.replace('/', MAIN_SEPARATOR_STR).into(),
        None => path,
    };
    command.mut_subcommands(with_native_paths).mut_args(|argument| {
        match argument.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
            true => argument.value_parser(PathBufValueParser::new().map(native)),
            false => argument,
        }
    })
}

/// The paths that a word with `*` or `?` matches. A word that matches none stays as it is.
fn expand(word: &OsString) -> Vec<OsString> {
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    // Windows has no other wildcards, and brackets are common in names.
    let pattern =
        word.to_str().filter(|it| it.contains(['*', '?'])).map(|it| it.replace('[', "[[]"));
    let paths = pattern.and_then(|pattern| glob::glob_with(&pattern, options).ok());
    let found = Vec::from_iter(paths.into_iter().flatten().flatten().map(PathBuf::into_os_string));
    if found.is_empty() { vec![word.clone()] } else { found }
}
