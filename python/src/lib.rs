//! The native part of the Python package. `sokobatch/_native.pyi` describes it.

mod boards;
mod codes;
mod design;
mod label;
mod level;
mod pool;
mod read;
mod search;
mod table;

use std::{
    ffi::OsString,
    io::{self, Write},
    panic::{AssertUnwindSafe, catch_unwind},
};

use pyo3::{exceptions::PyRuntimeError, prelude::*};

pyo3::create_exception!(
    sokobatch,
    LevelError,
    pyo3::exceptions::PyValueError,
    "A board is not a playable level. The message says why."
);

pyo3::create_exception!(
    sokobatch,
    TooLarge,
    pyo3::exceptions::PyValueError,
    "A level has too many states for a table of values. The message names the limit."
);

/// What `work` gives, or the message of its panic.
fn unless_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        format!("a fault in sokobatch itself: {}", text.unwrap_or("no message"))
    })
}

/// Makes a panic an ordinary exception. PyO3's own would pass through `except Exception`.
fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    unless_panic(work).map_err(PyRuntimeError::new_err)?
}

/// Runs the command, and gives its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>, program: Vec<OsString>) -> PyResult<u8> {
    let status = guarded(|| Ok(py.detach(|| sokobatch::cli::main(arguments, &program))));
    // Python's exit knows nothing of this buffer. A command reports its own failures to write.
    let _ = io::stdout().flush();
    status
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        LevelError, TooLarge,
        boards::Boards,
        codes::Codes,
        design::{analyze, generate},
        label::label,
        level::{Level, expand, unplayable},
        main,
        pool::Pool,
        read::Levels,
        search::Search,
        table::Tables,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
