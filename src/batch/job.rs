//! The unit of work.

use crate::{
    Level,
    format::{Format, StoredSolution},
    input::InputFile,
    run::{Record, Status},
};

/// One future row of the report.
pub(super) struct Job {
    /// Its place in the report, from 0.
    pub row: u64,
    /// An index into the files.
    pub file: usize,
    /// `None` for a fault of the file as a whole.
    pub number: Option<u64>,
    pub title: String,
    pub task: Task,
}

pub(super) enum Task {
    Solve(Board),
    /// Report this status and message.
    Fault(Status, String),
    /// Repeat the earlier result of a level that cannot be read just now.
    Retain,
}

pub(super) struct Board {
    pub level: Level,
    pub format: Format,
    pub warning: Option<String>,
    /// Empty unless the run optimises them.
    pub stored: Vec<StoredSolution>,
}

impl Job {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let board = match &self.task {
            Task::Solve(Board { level, stored, .. }) => {
                level.tiles().len() + stored.iter().map(|it| it.text.len()).sum::<usize>()
            }
            _ => 0,
        };
        size_of::<Self>() + self.title.len() + board
    }

    /// Its row, but for what a search will tell.
    pub fn record(&self, file: &InputFile) -> Record {
        let mut record = Record::new(file.name.clone(), self.number, Status::Timeout);
        record.title.clone_from(&self.title);
        match &self.task {
            Task::Solve(Board { level, .. }) => {
                record.fingerprint = Some(level.fingerprint());
                [record.width, record.height, record.boxes] =
                    [level.width(), level.height(), level.boxes()].map(|size| Some(size as u64));
            }
            Task::Fault(status, message) => {
                (record.status, record.message) = (*status, message.clone());
            }
            Task::Retain => {}
        }
        record
    }
}
