//! Zip archives, whose members are read where they are.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::Path,
};

use flate2::read::DeflateDecoder;
use oem_cp::{code_table::DECODING_TABLE_CP437, decode_string_complete_table};
use rawzip::{
    CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder,
    ZipFileHeaderRecord, extra_fields::ExtraFieldId,
};

use super::{Content, damaged};
use crate::format::{MAX_FILE, ReadError, decode::detect, kind::Stream};

#[derive(Clone, Debug)]
pub(super) struct Packed {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

pub(super) fn list(path: &Path) -> Result<Vec<(String, Content)>, ReadError> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let zip = ZipArchive::from_file(File::open(path)?, &mut buffer).map_err(damaged)?;
    let (mut entries, mut total) = (zip.entries(&mut buffer), 0_u64);
    let (mut names, mut contents) = (Vec::new(), Vec::new());
    while let Some(entry) = entries.next_entry().map_err(damaged)? {
        // Members may overlap, so the size of the file does not bound what there is to read.
        total =
            total.saturating_add(entry.uncompressed_size_hint().max(entry.compressed_size_hint()));
        if total > MAX_FILE {
            return Err(ReadError::TooLarge);
        } else if !entry.is_dir() && !entry.mode().is_symlink() {
            names.push(raw_name(&entry));
            contents.push(Content::Zip(Packed {
                place: entry.wayfinder(),
                method: entry.compression_method(),
                is_encrypted: entry.flags().is_encrypted(),
            }));
        }
    }
    Ok(decode(names).zip(contents).collect())
}

fn raw_name(entry: &ZipFileHeaderRecord<'_>) -> Vec<u8> {
    // In that field the name follows a version and a checksum.
    let unicode = entry.extra_fields().find(|field| field.0 == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    let unicode = unicode.and_then(|field| field.1.get(5..)).filter(|name| !name.is_empty());
    unicode.unwrap_or(entry.file_path().as_bytes()).into()
}

/// A name that is not UTF-8 is in the DOS code page of the machine that packed it. The detector
/// knows only those of scripts other than Latin, in which whole words are not ASCII.
fn decode(names: Vec<Vec<u8>>) -> impl Iterator<Item = String> {
    let legacy = Vec::from_iter(names.iter().filter(|it| str::from_utf8(it).is_err()).cloned());
    let legacy = legacy.join(&b'\n');
    let is_latin = !legacy.windows(3).any(|three| three.iter().all(|byte| !byte.is_ascii()));
    let guess = (!is_latin).then(|| detect(&legacy, true));
    names.into_iter().map(move |name| {
        String::from_utf8(name).unwrap_or_else(|name| match guess {
            Some(guess) => guess.decode_without_bom_handling(name.as_bytes()).0.into(),
            None => decode_string_complete_table(name.as_bytes(), &DECODING_TABLE_CP437),
        })
    })
}

impl Packed {
    /// Its content, which is held to the size and the checksum that the archive declares.
    pub fn open(&self, archive: &Path) -> Result<Stream<'static>, ReadError> {
        let refuse = |why| Err(ReadError::Archive(format!("{why}: unpack it first")));
        if self.is_encrypted {
            return refuse("it has a password");
        }
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let zip = ZipArchive::from_file(File::open(archive)?, &mut buffer).map_err(damaged)?;
        let entry = zip.get_entry(self.place).map_err(damaged)?;
        let ((start, end), mut file) = (entry.compressed_data_range(), File::open(archive)?);
        file.seek(SeekFrom::Start(start))?;
        let packed = file.take(end.saturating_sub(start));
        match self.method {
            CompressionMethod::STORE => Ok(Box::new(entry.verifying_reader(packed))),
            CompressionMethod::DEFLATE => {
                Ok(Box::new(entry.verifying_reader(DeflateDecoder::new(packed))))
            }
            _ => refuse("the method is not deflate"),
        }
    }
}
