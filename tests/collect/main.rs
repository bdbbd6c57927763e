//! `sokobatch collect`, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod claims;
mod command;
mod peers;
mod properties;
mod replacing;
mod sequences;

use common::Sandbox;
use sokobatch::{
    format::{Entry, parse},
    replay,
};

fn entries(sandbox: &Sandbox, file: &str) -> Vec<Entry> {
    parse(sandbox.read(file)).unwrap()
}

/// The moves and pushes of each stored solution, which must all replay.
fn lengths(entry: &Entry) -> Vec<(usize, usize)> {
    let level = entry.level.as_ref().unwrap();
    let solutions =
        entry.solutions.iter().map(|it| replay(level, it.directions().unwrap()).unwrap());
    solutions.map(|solution| (solution.moves(), solution.pushes())).collect()
}

/// The hidden files in the sandbox, in order: the copies of old packs, and any litter.
fn hidden(sandbox: &Sandbox) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path("")).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.starts_with('.'));
    names.sort();
    names
}
