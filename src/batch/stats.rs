//! The statistics file: a line of JSON for each level that is searched, as they end.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::{
    run::{FolderError, Record, Writing},
    search::stats::Stats,
};

/// How every line begins.
const OPENING: &[u8] = b"{\"file\":";

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    level: Option<u64>,
    title: &'a str,
    boxes: Option<u64>,
    status: &'a str,
    nodes: Option<u64>,
    microseconds: Option<u128>,
    #[serde(flatten)]
    stats: &'a Stats,
}

pub(super) struct StatsFile {
    path: PathBuf,
    out: BufWriter<File>,
}

impl StatsFile {
    /// Creates the file, or with `append` adds to it. It never takes the place of another kind.
    pub fn open(path: &Path, append: bool) -> Result<Self, FolderError> {
        let open = || {
            let mut start = Vec::new();
            if path.is_file() {
                File::open(path)?.take(OPENING.len() as u64).read_to_end(&mut start)?;
            }
            if !OPENING.starts_with(&start) {
                return Err(io::Error::other("it holds something other than statistics"));
            }
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            File::options().create(true).write(true).append(append).truncate(!append).open(path)
        };
        Ok(Self { out: BufWriter::new(open().writing(path)?), path: path.into() })
    }

    pub fn add(&mut self, record: &Record, stats: &Stats) -> Result<(), FolderError> {
        let &Record { ref file, level, ref title, boxes, status, nodes, time, .. } = record;
        let (status, microseconds) = (status.name(), time.map(|time| time.as_micros()));
        let line = Line { file, level, title, boxes, status, nodes, microseconds, stats };
        // In one piece, so that a kill leaves only whole lines.
        let line = serde_json::to_string(&line).map_err(io::Error::from);
        line.and_then(|line| self.out.write_all((line + "\n").as_bytes())).writing(&self.path)
    }

    pub fn flush(&mut self) -> Result<(), FolderError> {
        self.out.flush().writing(&self.path)
    }
}
