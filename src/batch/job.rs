//! The unit of work.

use crate::{
    Level, Solution,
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
    /// The level, or the status and the message of its row.
    pub board: Result<Board, (Status, String)>,
    /// The solution of a search that other searches left short of memory.
    pub found_when_crowded: Option<Solution>,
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
        let board = self.board.as_ref().map_or(0, |Board { level, stored, .. }| {
            level.tiles().len() + stored.iter().map(|it| it.text.len()).sum::<usize>()
        });
        let found = self.found_when_crowded.as_ref().map_or(0, |it| size_of_val(it.steps()));
        size_of::<Self>() + self.title.len() + board + found
    }

    /// Its row, but for what a search will tell.
    pub fn record(&self, file: &InputFile) -> Record {
        let mut record = Record::new(file.name.clone(), self.number, Status::Error);
        record.title.clone_from(&self.title);
        match &self.board {
            Ok(Board { level, .. }) => {
                record.fingerprint = Some(level.fingerprint());
                [record.width, record.height, record.boxes] =
                    [level.width(), level.height(), level.boxes()].map(|size| Some(size as u64));
            }
            Err((status, message)) => (record.status, record.message) = (*status, message.clone()),
        }
        record
    }
}
