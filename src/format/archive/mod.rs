//! Gzip streams, and the members of zip and tar archives.

mod gzip;
mod tar;
mod zip;

use std::{fs::File, path::Path, sync::Arc};

use foldhash::HashMap;

pub(super) use self::gzip::{gunzip, is_gzip_too_large};
use super::{
    ReadError,
    kind::{Kind, Stream},
};

/// A file in an archive. It opens without another look at the archive's directory.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub archive: Arc<Path>,
    /// Its path within the archive, with `/`, and without a part that leads out of it. No other
    /// member has the same.
    pub name: String,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Zip(zip::Packed),
    Tar(tar::Spooled),
}

/// The files in an archive, sorted by name, and the damage that the list ends with.
pub(super) struct Listing {
    pub members: Vec<Member>,
    pub damage: Option<ReadError>,
}

impl Listing {
    pub fn of_zip(path: &Path) -> Result<Self, ReadError> {
        Ok(Self::new(path, zip::list(path)?, None))
    }

    /// `path` is only for the members to name.
    pub fn of_tar(path: &Path, source: Stream<'_>) -> Result<Self, ReadError> {
        let mut files = Vec::new();
        match tar::unpack(source, &mut files) {
            Err(ReadError::TooLarge) => Err(ReadError::TooLarge),
            end => Ok(Self::new(path, files, end.err())),
        }
    }

    fn new(path: &Path, files: Vec<(String, Content)>, damage: Option<ReadError>) -> Self {
        let (archive, mut members) = (Arc::<Path>::from(path), Vec::new());
        let mut uses = HashMap::<String, u64>::default();
        for (name, content) in files {
            let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
            let parts = parts.map(|part| if part == ".." { "%2E%2E" } else { part });
            let mut name = parts.collect::<Vec<_>>().join("/");
            while let Some(count) = uses.get_mut(&name) {
                *count += 1;
                name = format!("{name}~{count}");
            }
            uses.insert(name.clone(), 1);
            members.extend((!name.is_empty()).then(|| Member {
                archive: archive.clone(),
                name,
                content,
            }));
        }
        members.sort_by(|a, b| a.name.cmp(&b.name));
        Self { members, damage }
    }
}

impl Member {
    /// The files in an archive, sorted by name. `None` if it is no archive, or is not sound.
    pub fn list(path: &Path) -> Option<Vec<Self>> {
        let (kind, source) = Kind::of(File::open(path).ok()?).ok()?;
        let listing = match kind {
            Kind::Zip => Listing::of_zip(path),
            Kind::Tar => Listing::of_tar(path, source),
            Kind::Gzip => match Kind::of(gunzip(source)).ok()? {
                (Kind::Tar, source) => Listing::of_tar(path, source),
                _ => return None,
            },
            _ => return None,
        };
        listing.ok().filter(|it| it.damage.is_none()).map(|it| it.members)
    }

    /// Whether it is a hidden file, or in a hidden folder.
    pub fn is_hidden(&self) -> bool {
        self.name.split('/').any(|part| part.starts_with('.'))
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 2 * self.name.len()
    }

    pub(super) fn open(&self) -> Result<Stream<'static>, ReadError> {
        match &self.content {
            Content::Zip(packed) => packed.open(&self.archive),
            Content::Tar(spooled) => Ok(Box::new(spooled.clone())),
        }
    }
}

fn damaged(cause: impl std::fmt::Display) -> ReadError {
    let cause = cause.to_string();
    // It can quote a name of any length.
    ReadError::Archive(format!("it is damaged: {}", &cause[..cause.floor_char_boundary(200)]))
}
