//! What the fuzzer calls. It is built into the library, since not all of the readers are public.

use std::fs;

use crate::{
    Level,
    certificate::{self, Certificate, Meter},
    format::{Depth, Dialect, Reader, parse, parse_answer},
    run::ReportReader,
};

/// Gives `bytes` to the reader of this name. A level file's kind is told by its content.
pub fn read(reader: &str, bytes: &[u8]) {
    match reader {
        "certificate" => certificate(bytes),
        "report" => report(bytes),
        // A zip archive cannot be a stream.
        "archive" => {
            let file = tempfile::NamedTempFile::new().unwrap();
            fs::write(&file, bytes).unwrap();
            levels(|depth| Reader::of_file(file.path(), &Dialect::default(), depth));
        }
        _ => levels(|depth| Reader::of_stream(bytes, &Dialect::default(), depth)),
    }
}

/// Keeping the notes must change neither a level nor its title.
fn levels<'a>(open: impl Fn(Depth) -> Reader<'a>) {
    let [plain, noted] = [Depth::Levels, Depth::Notes].map(|depth| {
        Vec::from_iter(open(depth).flatten().map(|entry| {
            entry.notes.write(&mut String::new());
            entry.solutions.iter().for_each(|it| drop(it.directions()));
            (entry.number, entry.title, entry.level.ok())
        }))
    });
    assert_eq!(plain, noted);
}

fn report(bytes: &[u8]) {
    drop(parse_answer(bytes));
    if let Ok(rows) = ReportReader::new("report.csv", bytes) {
        rows.take_while(Result::is_ok).for_each(drop);
    }
}

/// A certificate is held against each of the seeds' levels that it names.
fn certificate(bytes: &[u8]) {
    static LEVELS: std::sync::LazyLock<Vec<Level>> = std::sync::LazyLock::new(|| {
        let entries = parse(include_str!("certified.xsb")).unwrap();
        entries.into_iter().map(|entry| entry.level.unwrap()).collect()
    });
    let Ok(certificate) = Certificate::parse(bytes) else { return };
    for level in &*LEVELS {
        let mut ticks = 0;
        let mut may_go_on = |bytes: usize| {
            ticks += 1;
            ticks < 2_000 && bytes < 256 << 20
        };
        drop(certificate::check(level, &certificate, &mut Meter::new(&mut may_go_on)));
    }
}
