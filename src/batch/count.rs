//! Counts the rows of a run in the background, for the progress bar.

use std::{
    sync::{Arc, OnceLock},
    thread,
};

use crate::{
    Cancel,
    format::{ReadError, reader::count_levels},
    input::{InputFile, Origin},
    run::{LevelList, Settings},
};

/// A count that may still be going on. Dropping it stops the counting.
pub(super) struct Count {
    rows: Arc<OnceLock<u64>>,
    stop: Cancel,
}

impl Count {
    pub fn start(files: Arc<[InputFile]>, settings: &Settings) -> Self {
        let (levels, shard) = (settings.levels.clone(), settings.shard);
        let count = Self { rows: Arc::default(), stop: Cancel::default() };
        let (rows, stop) = (count.rows.clone(), count.stop.clone());
        if !files.iter().any(InputFile::is_stream) {
            // Without the thread the bar merely has no total.
            let _ = thread::Builder::new().name("count".into()).spawn(move || {
                let files = files.iter().take_while(|_| !stop.is_cancelled());
                rows.set(shard.count_among(files.map(|file| rows_of(file, levels.as_ref())).sum()))
            });
        }
        count
    }

    pub fn get(&self) -> Option<u64> {
        self.rows.get().copied()
    }
}

impl Drop for Count {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

fn rows_of(file: &InputFile, chosen: Option<&LevelList>) -> u64 {
    if let Origin::Unreadable(_) = file.origin {
        return 1;
    }
    let (levels, error) = count_levels(&file.path);
    let reaches_end = chosen.is_none_or(|chosen| levels < chosen.last());
    let is_fault =
        error.is_some_and(|error| file.is_named() || !matches!(error, ReadError::NoLevel));
    chosen.map_or(levels, |chosen| chosen.count_among(levels)) + u64::from(is_fault && reaches_end)
}
