//! One run, in each output format.

mod actions;
mod export;
mod html;
mod markdown;
mod selection;
mod summary;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

pub use self::{actions::Actions, html::write_analysis};
use self::{selection::Selection, summary::Summary};
use crate::{
    collect::hand_down,
    format::{Alphabet, Depth, Dialect, Encoding, notes::Notes},
    input::{
        WalkError,
        boards::{Boards, Gaps},
    },
    run::{Manifest, Record, ReportError, ReportReader, snapshot::Snapshot},
};

/// Why a run cannot be rendered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The report or the manifest cannot be read.
    #[error(transparent)]
    Report(#[from] ReportError),
    /// A path that was said to hold the levels cannot be read.
    #[error(transparent)]
    Inputs(#[from] WalkError),
    /// The output cannot be written.
    #[error("cannot write the output: {0}")]
    Write(#[from] io::Error),
}

/// A run to render, and the level files that its boards come from.
pub struct Source {
    path: PathBuf,
    manifest: Option<Manifest>,
    snapshot: Snapshot,
    /// The report, opened early so that a bad path fails before any output.
    reader: Option<ReportReader>,
    boards: Boards,
}

impl Source {
    /// Opens a run folder or a report file. `inputs`, unless empty, is where its levels are now.
    /// `encoding` is that of the report.
    pub fn open(
        path: &Path,
        inputs: &[PathBuf],
        encoding: Option<Encoding>,
        symbols: Option<Alphabet>,
    ) -> Result<Self, RenderError> {
        let snapshot = Snapshot::open(path)?.in_encoding(encoding);
        let (reader, manifest) = (Some(snapshot.rows()?), snapshot.manifest().cloned());
        let boards =
            Boards::new(snapshot.run.clone(), inputs, &Dialect { encoding: None, symbols })?;
        Ok(Self { path: path.into(), manifest, snapshot, reader, boards })
    }

    /// One self-contained page with a player. Above `most` levels, it lists a selection.
    pub fn write_html(&mut self, most: usize, out: &mut dyn Write) -> Result<(), RenderError> {
        let (summary, selection, records) = self.select(most)?;
        Ok(html::write(self, &summary, &selection, &records, out)?)
    }

    /// A summary and a table of levels. Above `most` levels, it lists a selection.
    pub fn write_markdown(&mut self, most: usize, out: &mut dyn Write) -> Result<(), RenderError> {
        let (summary, selection, records) = self.select(most)?;
        Ok(markdown::write(self, &summary, &selection, &records, out)?)
    }

    /// A line of JSON for each level.
    pub fn write_jsonl(
        &mut self,
        actions: Actions,
        out: &mut dyn Write,
    ) -> Result<(), RenderError> {
        for record in self.rows()? {
            let record = record?;
            export::write_line(&record, self.boards.find(&record).as_ref(), actions, out)?;
        }
        Ok(())
    }

    /// A pack of every playable level, with its notes, and its solution if it has one.
    pub fn write_sok(&mut self, out: &mut dyn Write) -> Result<(), RenderError> {
        self.boards.depth = Depth::Notes;
        let (mut file, mut pack) = (String::new(), Notes::default());
        for record in self.rows()? {
            let record = record?;
            if let Some(mut board) = self.boards.find(&record) {
                if file != record.file {
                    (file, pack) = (record.file.clone(), self.boards.take_pack_notes());
                }
                hand_down(&pack, &mut board.notes);
                out.write_all(export::sok(&record, &board).as_bytes())?;
            }
        }
        Ok(())
    }

    /// What the output so far had to go without.
    pub fn gaps(&self) -> &Gaps {
        &self.boards.gaps
    }

    /// The files that boards were taken from.
    pub fn level_files(&self) -> &[PathBuf] {
        &self.boards.used
    }

    fn rows(&mut self) -> Result<ReportReader, ReportError> {
        self.reader.take().map_or_else(|| self.snapshot.rows(), Ok)
    }

    /// Sums up every row, and keeps those that are to be listed.
    fn select(&mut self, most: usize) -> Result<(Summary, Selection, Vec<Record>), ReportError> {
        let (mut summary, mut records) = (Summary::default(), Vec::new());
        for record in self.rows()? {
            let record = record?;
            summary.add(&record);
            if records.len() < most {
                records.push(record);
            }
        }
        // Of a whole run, the rows tell which files have one level.
        let is_whole = self.manifest.as_ref().is_some_and(|run| {
            run.finished && run.settings.shard.is_whole() && run.settings.levels.is_none()
        });
        if !is_whole {
            let is_named_as_pack = |file: &str| {
                [".xsb", ".sok", ".slc"].iter().any(|it| file.to_lowercase().ends_with(it))
            };
            summary.find_packs(|file| self.boards.is_pack(file).unwrap_or(is_named_as_pack(file)));
        }
        let selection = Selection::of(&summary, most);
        if summary.levels() > most {
            records.clear();
            for (record, _) in self.rows()?.zip(&selection.chosen).filter(|(_, chosen)| **chosen) {
                records.push(record?);
            }
        }
        Ok((summary, selection, records))
    }

    /// What to call the run: its inputs, or else its own path.
    fn name(&self) -> String {
        let inputs = self.manifest.as_ref().map(|manifest| &manifest.inputs);
        let name = inputs.and_then(|inputs| match &inputs.paths[..] {
            [] => inputs.stdin.as_deref(),
            [path] if !matches!(path.as_str(), "" | ".") => Some(path.as_str()),
            _ => inputs.root.rsplit('/').find(|part| !part.is_empty()),
        });
        name.map_or_else(|| self.path.display().to_string(), String::from)
    }
}
