//! Where a command writes its one file.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};

use clap::ValueEnum;

use super::{Failure, signals::Signals};
use crate::run::{MANIFEST_FILE, REPORT_FILE, temporary::create_in as create_temporary};

/// Standard output, or a file that is replaced only once the new content is whole.
pub struct Destination {
    pub out: BufWriter<Box<dyn Write>>,
    /// The content so far, and the path that it is to have. The file has no name, so that it goes
    /// with the process however that ends.
    pending: Option<(File, PathBuf)>,
}

impl Destination {
    /// `None` and `-` are standard output.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = file(path) else { return Ok(Self::new(io::stdout().lock(), None)) };
        Self::create(path).map_err(|error| cannot_write(path, &error))
    }

    fn new(out: impl Write + 'static, pending: Option<(File, PathBuf)>) -> Self {
        Self { out: BufWriter::with_capacity(64 << 10, Box::new(out)), pending }
    }

    fn create(path: &Path) -> io::Result<Self> {
        // A device or a pipe must not be replaced, nor the file that `/dev/stdout` leads to.
        if is_descriptor(path) || fs::metadata(path).is_ok_and(|about| !about.is_file()) {
            return Ok(Self::new(File::options().append(true).open(path)?, None));
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let content = tempfile::tempfile_in(folder)?;
        Ok(Self::new(content.try_clone()?, Some((content, path))))
    }

    /// Puts the output in its place, unless that is a file of one of `runs`, or one of `inputs`.
    pub fn finish(mut self, runs: &[&Path], inputs: &[PathBuf]) -> Result<(), Failure> {
        let flushed = self.out.flush();
        let Some((content, path)) = self.pending else { return Ok(flushed?) };
        let of_run =
            |run: &&Path| [run.to_path_buf(), run.join(REPORT_FILE), run.join(MANIFEST_FILE)];
        let mut sources = runs.iter().flat_map(of_run).chain(inputs.iter().cloned());
        if path.exists() && sources.any(|source| fs::canonicalize(source).is_ok_and(|s| s == path))
        {
            let path = path.display();
            return Err(Failure::new(format!(
                "{path} is an input: choose another file for the output"
            )));
        }
        flushed.and_then(|()| replace(&path, content)).map_err(|error| cannot_write(&path, &error))
    }
}

/// Gives `path` the `content`. A signal waits until the temporary file has gone.
fn replace(path: &Path, mut content: File) -> io::Result<()> {
    let signals = Signals::catch()?;
    let replaced = create_temporary(path.parent().unwrap_or(path)).and_then(|mut temporary| {
        content.rewind()?;
        io::copy(&mut content, temporary.as_file_mut())?;
        Ok(temporary.persist(path).map(drop)?)
    });
    signals.release().and(replaced)
}

/// Whether the path, or a link that it leads through, names an open file of a process.
fn is_descriptor(path: &Path) -> bool {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    std::iter::successors(std::path::absolute(path).ok(), follow).take(MOST_LINKS).any(|path| {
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

/// The path's extension in lower case, from which a format can be guessed.
pub fn extension(path: Option<&Path>) -> String {
    path.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The format that was asked for, or else the one that the path's extension names.
pub fn format<F: ValueEnum>(asked: Option<F>, path: Option<&Path>) -> Option<F> {
    asked.or_else(|| F::from_str(&extension(path), true).ok())
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::new(format!("cannot write {}: {error}", path.display()))
}
