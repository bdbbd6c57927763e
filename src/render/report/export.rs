//! A level with its result, for other programs: a line of JSON, or a level of a `.sok` pack.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    time::Duration,
};

use serde::Serialize;

use super::actions::{Action, Actions};
use crate::{
    Game, Level,
    format::{
        notes::{Note, Notes},
        write::{write_board, write_solution, write_solution_notes},
    },
    input::boards::Board,
    run::{
        Record, Status,
        claims::{Claim, Claims},
        metrics_in,
    },
    units,
};

/// The columns of the report, less the answer's path, with the board and the actions added.
#[derive(Serialize)]
pub(super) struct Line<'a> {
    file: &'a str,
    level: Option<u64>,
    title: &'a str,
    fingerprint: Option<String>,
    width: Option<u64>,
    height: Option<u64>,
    boxes: Option<u64>,
    objective: Option<&'static str>,
    status: &'static str,
    moves: Option<u64>,
    pushes: Option<u64>,
    lower_bound: Option<u64>,
    nodes: Option<u64>,
    time_ms: Option<f64>,
    memory_kib: Option<u64>,
    message: &'a str,
    board: Option<Vec<String>>,
    solution: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cpu_ms: Option<f64>,
    first_solution_ms: Option<f64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    metrics: BTreeMap<&'a str, f64>,
}

impl<'a> Line<'a> {
    pub fn new(record: &'a Record, board: Option<&Board>) -> Self {
        let measured = |side: fn(&Level) -> usize| board.map(|board| side(&board.level) as u64);
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1e3;
        Self {
            file: &record.file,
            level: record.level,
            title: &record.title,
            fingerprint: record.fingerprint.map(|fingerprint| fingerprint.to_string()),
            width: measured(Level::width).or(record.width),
            height: measured(Level::height).or(record.height),
            boxes: measured(Level::boxes).or(record.boxes),
            objective: record.objective.map(|objective| objective.name()),
            status: record.status.name(),
            moves: record.moves,
            pushes: record.pushes,
            lower_bound: record.lower_bound,
            nodes: record.nodes,
            time_ms: record.time.map(milliseconds),
            memory_kib: record.memory_kib,
            message: &record.message,
            board: board.map(|board| Game::new(&board.level).rows()),
            solution: board.and_then(|board| Some(board.solution.as_ref()?.to_lurd())),
            cpu_ms: record.cpu.map(milliseconds),
            first_solution_ms: record.first_solution.map(milliseconds),
            metrics: metrics_in(&record.metrics).collect(),
        }
    }
}

pub(super) fn write_line(
    record: &Record,
    board: Option<&Board>,
    names: Actions,
    out: &mut dyn Write,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct WithActions<'a> {
        #[serde(flatten)]
        line: Line<'a>,
        actions: Option<Vec<Action>>,
    }
    let solution = board.and_then(|board| board.solution.as_ref());
    let actions = solution.map(|solution| solution.directions().map(|way| names.of(way)).collect());
    let mut text = serde_json::to_vec(&WithActions { line: Line::new(record, board), actions })?;
    text.push(b'\n');
    out.write_all(&text)
}

pub(super) fn sok(record: &Record, board: &Board) -> String {
    let origin = units::place((&record.file, record.level));
    let title = if record.title.trim().is_empty() { &origin } else { &record.title };
    // What an earlier run has said gives way to this one.
    let mut notes = board.notes.clone();
    let earlier = Claims::take_from(&mut notes);
    notes.0.retain(|note| !note.is("Status") || Status::from_name(note.text()).is_none());
    notes.add(Note::SOURCE, &origin);
    let mut of_solution = Notes::default();
    for stored in board.stored.iter().filter(|it| !it.notes.0.is_empty()) {
        match stored.replay(&board.level) {
            Ok(own) if board.solution.as_ref() == Some(&own) && own.moves() > 0 => {
                of_solution.append(stored.notes.clone());
            }
            Ok(other) => notes.add_orphans(other.length(), &stored.notes),
            Err(_) => notes.add_comment(&format!("Of moves that fail:\n{}", stored.notes.prose())),
        }
    }
    let mut text = String::new();
    write_board(&board.level, title, &mut text);
    notes.write(&mut text);
    let claim = Claim::of_row(record, &board.level, board.solution.as_ref());
    claim.iter().for_each(|claim| claim.write(&board.level, &mut text));
    earlier.write_effort(&mut text);
    if let Some(solution) = board.solution.as_ref().filter(|solution| solution.moves() > 0) {
        write_solution("Solution", &solution.to_lurd(), None, &mut text);
        write_solution_notes(&of_solution, &mut text);
    }
    notes.write_games(&mut text);
    text + "\n"
}
