//! Keeps the levels that wait for another pass on disk, so that memory does not grow with them.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::Mutex,
};

use serde::{Deserialize, Serialize};

use crate::{
    Level,
    batch::{best::Best, case::Case, history::Provenance, lock, stored::Start},
    run::{
        FolderError, Writing,
        row::{self, Encoder},
    },
    search::stats::Stats,
};

/// A file without a name, which goes with the process.
pub(super) struct Shelf {
    folder: PathBuf,
    file: Mutex<File>,
}

/// A [`Case`] as it is stored.
#[derive(Serialize, Deserialize)]
struct Stored {
    row: u64,
    level: String,
    record: String,
    best: Best,
    start: Option<Start>,
    warning: Option<String>,
    provenance: Provenance,
    stats: Option<Box<Stats>>,
}

impl Shelf {
    pub fn new(folder: &Path) -> Result<Self, FolderError> {
        let file = tempfile::tempfile_in(folder).writing(folder)?;
        Ok(Self { folder: folder.into(), file: Mutex::new(file) })
    }

    /// Stores a case, and says where.
    pub fn put(&self, case: Case) -> Result<Range<u64>, FolderError> {
        let Case { row, level, record, best, start, warning, provenance, stats, .. } = case;
        let record = String::from_utf8_lossy(Encoder::new().encode(&record)).into();
        let stored = Stored {
            row,
            // An empty row displays as a dash.
            level: level.to_string().replace('-', ""),
            record,
            best,
            start,
            warning,
            provenance,
            stats,
        };
        let append = || {
            let (bytes, mut file) = (serde_json::to_vec(&stored)?, lock(&self.file));
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(&bytes).map(|()| start..start + bytes.len() as u64)
        };
        append().writing(&self.folder)
    }

    pub fn get(&self, place: &Range<u64>) -> Result<Case, FolderError> {
        self.read(place).map_err(|error| FolderError::Read(self.folder.clone(), error))
    }

    fn read(&self, place: &Range<u64>) -> io::Result<Case> {
        let (mut bytes, mut file) = (vec![0; (place.end - place.start) as usize], lock(&self.file));
        file.seek(SeekFrom::Start(place.start))?;
        file.read_exact(&mut bytes)?;
        drop(file);
        let Stored { row, level, record, best, start, warning, provenance, stats } =
            serde_json::from_slice(&bytes)?;
        let level =
            Level::from_rows(&level.lines().collect::<Vec<_>>()).map_err(io::Error::other)?;
        // A reader would take a file name that starts like a byte-order mark for one.
        let mut cells = csv::Reader::from_reader(b"\n".chain(record.as_bytes()));
        let record =
            row::decode(cells.byte_headers()?, row::COLUMNS).ok_or(io::ErrorKind::InvalidData)?;
        Ok(Case { row, level, record, best, start, warning, provenance, stats, certificate: None })
    }
}
