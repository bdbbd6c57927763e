//! Where `report` and `compare` write.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use sokobatch::run::{MANIFEST_FILE, REPORT_FILE};
use tempfile::{Builder, TempPath};

use super::Failure;

/// Standard output, or a file that is replaced only once the new content is whole.
pub struct Destination {
    pub out: BufWriter<Box<dyn Write>>,
    /// The temporary file, and the path that it is to have.
    pending: Option<(TempPath, PathBuf)>,
}

impl Destination {
    /// `None` and `-` are standard output.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = file(path) else { return Ok(Self::new(io::stdout().lock(), None)) };
        Self::create(path).map_err(|error| cannot_write(path, &error))
    }

    fn new(out: impl Write + 'static, pending: Option<(TempPath, PathBuf)>) -> Self {
        Self { out: BufWriter::with_capacity(64 << 10, Box::new(out)), pending }
    }

    fn create(path: &Path) -> io::Result<Self> {
        // A device or a pipe must not be replaced, nor the file that `/dev/stdout` leads to.
        if path.starts_with("/dev") || fs::metadata(path).is_ok_and(|about| !about.is_file()) {
            return Ok(Self::new(File::options().append(true).open(path)?, None));
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        // Made by `File`, it gets the usual permissions and not those of a secret.
        let temporary =
            Builder::new().prefix(".sokobatch-").make_in(folder, |name| File::create_new(name))?;
        let (file, name) = temporary.into_parts();
        Ok(Self::new(file, Some((name, path))))
    }

    /// Puts the output in its place, unless that is a file of one of `runs`, or one of `inputs`.
    pub fn finish(mut self, runs: &[&Path], inputs: &[PathBuf]) -> Result<(), Failure> {
        let flushed = self.out.flush();
        let Some((temporary, path)) = self.pending else { return Ok(flushed?) };
        drop(self.out);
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
        flushed
            .and_then(|()| Ok(temporary.persist(&path)?))
            .map_err(|error| cannot_write(&path, &error))
    }
}

/// The path, unless it means standard output.
pub fn file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| path.as_os_str() != "-")
}

/// The path's extension in lower case, from which a format can be guessed.
pub fn extension(path: Option<&Path>) -> String {
    path.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase()
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::new(format!("cannot write {}: {error}", path.display()))
}
