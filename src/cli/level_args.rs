//! The levels of a command that reads them straight from their files.

use std::{error::Error, path::PathBuf};

use super::{Failure, dialect::DialectArgs};
use crate::{
    format::Dialect,
    input::{Walk, walk},
    run::LevelList,
};

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct LevelArgs {
    /// Level files and folders; - is standard input
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,

    /// Level numbers within each file: 1-10,42,100- [default: all]
    #[arg(long, value_name = "LIST")]
    pub levels: Option<LevelList>,

    #[command(flatten)]
    dialect: DialectArgs,
}

impl LevelArgs {
    pub fn walk(&self) -> Result<Walk, Failure> {
        files_under(&self.paths, &self.dialect.dialect())
    }

    /// The paths, as they were typed.
    pub fn names(&self) -> String {
        Vec::from_iter(self.paths.iter().map(|path| path.display().to_string())).join(", ")
    }

    /// What to say if there was no level.
    pub fn lack(&self) -> Failure {
        let which = self.levels.as_ref().map_or(String::new(), |it| format!(" with --levels {it}"));
        Failure::new(format!("no levels found in {}{which}", self.names()))
    }
}

pub fn files_under(paths: &[PathBuf], dialect: &Dialect) -> Result<Walk, Failure> {
    let mut found = walk(paths).map_err(|error| match (paths, error.source()) {
        ([path], Some(cause)) => {
            Failure::new(format!("{}: cannot read it: {cause}", path.display()))
        }
        _ => Failure::new(error),
    })?;
    found.set_dialect(dialect);
    Ok(found)
}

/// The files of a walk, which no output may replace.
pub fn inputs(found: &Walk) -> Vec<PathBuf> {
    found.files.iter().map(|file| file.on_disk().into()).collect()
}
