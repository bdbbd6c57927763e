//! A teacher's table of what each test is worth. It may come from a spreadsheet, as a report may.

use std::{fs::File, path::Path};

use super::{
    ReportError, ReportReader,
    header::{Column, Kind},
    text_of,
};
use crate::format::Encoding;

const POINTS: Kind = Kind {
    required: &[Column::File, Column::Points],
    lack: "not a table of points: no header row names the columns file and points",
};

/// One row of such a table.
#[derive(Debug)]
pub(crate) struct Worth {
    pub line: u64,
    pub file: String,
    /// `None` is each level of the file.
    pub level: Option<u64>,
    /// Of a point. Their sums are exact.
    pub thousandths: u64,
}

pub(crate) fn read_points(
    path: &Path,
    encoding: Option<Encoding>,
) -> Result<Vec<Worth>, ReportError> {
    let file = File::open(path).map_err(|cause| ReportError::Io { path: path.into(), cause })?;
    let (mut reader, mut rows) =
        (ReportReader::of_kind(path.into(), file, encoding, &POINTS)?, Vec::new());
    while reader.read_with(|cells, numbers| {
        let file = text_of(cells.get(Column::File)).trim().replace('\\', "/");
        if file.is_empty() || cells.is_labelled_total() {
            return Err("the file column is empty".into());
        }
        cells.check_width()?;
        let points = cells.parse(Column::Points, |cell| numbers.thousandths(cell))?;
        let level = cells.parse(Column::Level, |cell| numbers.whole(cell))?;
        rows.push(Worth {
            line: 0,
            file,
            level,
            thousandths: points.ok_or("the points are missing")?,
        });
        Ok(())
    })? {
        rows.last_mut().expect("it has just been read").line = reader.line();
    }
    let cause = "the table lists no test".into();
    if rows.is_empty() {
        Err(ReportError::Malformed { path: path.into(), line: 1, cause })
    } else {
        Ok(rows)
    }
}
