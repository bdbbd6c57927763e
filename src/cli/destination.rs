//! Where a command writes its one file.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use clap::ValueEnum;

use super::{
    Failure,
    output::{WARN, say},
    signals::Signals,
};
use crate::{
    format::text::for_terminal,
    replace::{Kept, Output, ReplaceError, Replacement, links},
    run::{MANIFEST_FILE, REPORT_FILE},
};

/// The extensions that name no format.
const PLAIN: [&str; 3] = ["", "txt", "log"];

/// Standard output, or a file that is replaced only once the new content is whole.
pub struct Destination {
    pub out: BufWriter<Box<dyn Write>>,
    /// What is being written. It is a rendering unless the command says otherwise.
    pub output: Output,
    /// With the path as it was typed.
    pending: Option<(Replacement, PathBuf)>,
}

impl Destination {
    /// `None` and `-` are standard output.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = file(path) else { return Ok(Self::new(io::stdout().lock(), None)) };
        Self::create(path).map_err(|error| cannot_write(path, error))
    }

    fn new(out: impl Write + 'static, pending: Option<(Replacement, PathBuf)>) -> Self {
        let out = BufWriter::with_capacity(64 << 10, Box::new(out) as Box<dyn Write>);
        Self { out, output: Output::Rendering, pending }
    }

    fn create(path: &Path) -> Result<Self, ReplaceError> {
        // A device or a pipe must not be replaced, nor the file that `/dev/stdout` leads to.
        if is_descriptor(path) || fs::metadata(path).is_ok_and(|about| !about.is_file()) {
            return Ok(Self::new(File::options().append(true).open(path)?, None));
        }
        let replacement = Replacement::begin(path)?;
        Ok(Self::new(replacement.draft.try_clone()?, Some((replacement, path.into()))))
    }

    /// Puts the output in its place.
    pub fn finish(mut self) -> Result<(), Failure> {
        let flushed = self.out.flush();
        let Some((replacement, name)) = self.pending else { return Ok(flushed?) };
        flushed.map_err(|error| cannot_write(&name, error))?;
        // A signal waits until the temporary files have gone, and the user knows of any copy.
        let signals = Signals::catch()?;
        let kept = replacement.commit(self.output);
        kept.iter().flatten().for_each(|kept| mention(kept, &name));
        signals.release()?;
        kept.map(drop).map_err(|error| cannot_write(&name, error))
    }
}

/// Refuses an output that is a file of one of `runs`, or one of `inputs`.
pub fn check_apart(
    out: Option<&Path>,
    runs: &[impl AsRef<Path>],
    inputs: &[PathBuf],
) -> Result<(), Failure> {
    let Some(name) = file(out).filter(|path| path.is_file()) else { return Ok(()) };
    let of_run = |run: &Path| [run.to_path_buf(), run.join(REPORT_FILE), run.join(MANIFEST_FILE)];
    let mut sources = runs.iter().map(AsRef::as_ref).flat_map(of_run).chain(inputs.iter().cloned());
    let path = fs::canonicalize(name)?;
    if sources.any(|source| fs::canonicalize(source).is_ok_and(|source| source == path)) {
        let name = name.display();
        return Err(Failure::new(format!(
            "{name} is an input: choose another file for the output"
        )));
    }
    Ok(())
}

/// Refuses an output that is one of `inputs`.
pub fn check_not_among(out: Option<&Path>, inputs: &[PathBuf]) -> Result<(), Failure> {
    check_apart(out, &[] as &[&Path], inputs)
}

/// Says what has left the file, and where it is.
fn mention(Kept { copy, loss, is_recoded }: &Kept, name: &Path) {
    let reasons = [
        loss.counts().map(|counts| format!("had {counts} that the new one lacks")),
        loss.is_unread.then(|| "had more than could be read as levels".into()),
        is_recoded.then(|| "was not in UTF-8, so its text may have been misread".into()),
    ];
    let reasons = reasons.into_iter().flatten().collect::<Vec<_>>().join(", and ");
    let here = std::env::current_dir().and_then(dunce::canonicalize).unwrap_or_default();
    let (name, copy) = (name.display(), copy.strip_prefix(here).unwrap_or(copy).display());
    let text = format!("the old {name} {reasons}. It is kept as {copy}");
    say!("{WARN}kept:{WARN:#} {}", for_terminal(&text));
}

/// Whether the path, or a link that it leads through, names an open file of a process.
fn is_descriptor(path: &Path) -> bool {
    links(path).any(|path| {
        let is_in = |folder| path.starts_with(folder);
        (is_in("/dev") || is_in("/proc"))
            && !is_in("/dev/shm")
            && path.parent().is_some_and(|folder| folder.ends_with("fd"))
    })
}

/// The path, unless it means standard output.
pub fn file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| path.as_os_str() != "-")
}

/// The path's extension in lower case, unless it is one that names no format.
pub fn extension(path: Option<&Path>) -> Option<String> {
    let ending = path?.extension()?.to_string_lossy().to_lowercase();
    (!PLAIN.contains(&&*ending)).then_some(ending)
}

/// The format that was `asked` for, or else the one that the path's extension names, or else the
/// `usual` one. An extension that names another kind of file is refused.
pub fn format<F: ValueEnum>(asked: Option<F>, path: Option<&Path>, usual: F) -> Result<F, Failure> {
    let Some(ending) = extension(path).filter(|_| asked.is_none()) else {
        return Ok(asked.unwrap_or(usual));
    };
    F::from_str(&ending, true).map_err(|_| {
        let values = F::value_variants().iter().filter_map(F::to_possible_value);
        let names: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
        Failure::new(format!(
            "cannot write .{ending}: the formats are {}. Use the extension of one, or give --format",
            names.join(", ")
        ))
    })
}

pub fn cannot_write(path: &Path, error: impl std::fmt::Display) -> Failure {
    Failure::new(format!("cannot write {}: {error}", path.display()))
}
