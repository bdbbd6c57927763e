//! The levels of a file or folder, one at a time.

use std::{
    error::Error,
    io,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use pyo3::{exceptions::PyValueError, prelude::*};
use sokobatch::{
    format::{Dialect, Entry, ReadError},
    input::{InputFile, walk},
};

use crate::{
    guarded,
    level::{Level, in_our_words},
};

/// An iterator over the levels under a path.
#[pyclass(frozen, module = "sokobatch._native")]
pub struct Levels(Mutex<Box<dyn Iterator<Item = Level> + Send>>);

fn levels_of(file: InputFile) -> impl Iterator<Item = Level> {
    file.open().filter_map(move |item| {
        let level = match item {
            Ok(Entry { level, title, number, solutions, .. }) => {
                let board = level.map(Arc::new).map_err(|error| in_our_words(&error, "symbols="));
                let stored = solutions.into_iter().map(|it| it.text).collect();
                Level { title, number: Some(number), stored, ..Level::of(board) }
            }
            Err(ReadError::NoLevel) if !file.is_named() => return None,
            Err(error) => Level::of(Err(in_our_words(&error, "symbols="))),
        };
        Some(Level { file: Some(file.name.clone()), ..level })
    })
}

fn option<T: std::str::FromStr<Err: ToString>>(text: Option<&str>) -> PyResult<Option<T>> {
    text.map(str::parse::<T>).transpose().map_err(|error| PyValueError::new_err(error.to_string()))
}

#[pymethods]
impl Levels {
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        symbols: Option<&str>,
        charset: Option<&str>,
    ) -> PyResult<Self> {
        let mut dialect = Dialect::from(option(charset)?);
        dialect.symbols = option(symbols)?;
        guarded(|| {
            let mut found = py.detach(|| walk(&[path])).map_err(|error| {
                let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
                io::Error::new(
                    cause.map_or(io::ErrorKind::Other, io::Error::kind),
                    error.to_string(),
                )
            })?;
            found.set_dialect(&dialect);
            Ok(Self(Mutex::new(Box::new(found.files.into_iter().flat_map(levels_of)))))
        })
    }

    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Level>> {
        guarded(|| Ok(py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner).next())))
    }
}
