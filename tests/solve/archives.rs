//! Packs that come in archives, in other symbols or through a pipe, and the reports on them.

use std::io::Write;

use flate2::{
    Compression, Crc,
    write::{DeflateEncoder, GzEncoder},
};
use predicates::str::contains;
use sokobatch::format::Reader;

use crate::{common::*, *};

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(content.as_ref()).unwrap();
    packer.finish().unwrap()
}

/// Its files are stored, and their names may be any bytes.
fn zip(files: &[(impl AsRef<[u8]>, &[u8])]) -> Vec<u8> {
    let (mut bytes, mut directory) = (Vec::new(), Vec::new());
    let size = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
    for (name, content) in files {
        let (name, mut crc) = (name.as_ref(), Crc::new());
        crc.update(content);
        let sizes = [crc.sum().to_le_bytes(), size(content), size(content), size(name)].concat();
        let about = [&[20, 0, 0, 0, 0, 0, 0, 0, 33, 0], &sizes[..]].concat();
        directory.extend([b"PK\x01\x02\x14\0", &about[..], &[0; 10], &size(&bytes), name].concat());
        bytes.extend([b"PK\x03\x04", &about[..], name, content].concat());
    }
    let count = (files.len() as u16).to_le_bytes();
    let end =
        [b"PK\x05\x06\0\0\0\0", &count[..], &count, &size(&directory), &size(&bytes), &[0; 2]];
    [bytes.clone(), directory.clone(), end.concat()].concat()
}

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_username("owner").unwrap();
        archive.append_data(&mut header, name, *content).unwrap();
    }
    archive.into_inner().unwrap()
}

/// The header of a tar member that is not there.
fn tar_header(kind: tar::EntryType, size: u64) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.set_path("a.xsb").unwrap();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header.as_bytes().into()
}

/// An archive with one deflated file, of which it declares this `size`.
fn deflated(content: &[u8], size: u32) -> Vec<u8> {
    let (mut packer, mut crc) =
        (DeflateEncoder::new(Vec::new(), Compression::default()), Crc::new());
    packer.write_all(content).unwrap();
    crc.update(content);
    let mut bytes = zip(&[("a.xsb", &packer.finish().unwrap())]);
    let directory = bytes.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    for method in [8, directory + 10] {
        bytes[method] = 8;
        bytes[method + 6..][..4].copy_from_slice(&crc.sum().to_le_bytes());
        bytes[method + 14..][..4].copy_from_slice(&size.to_le_bytes());
    }
    bytes
}

fn boards_in_report(sandbox: &Sandbox) -> usize {
    sandbox.run("report run -o boards.sok").code(0);
    Reader::open(sandbox.path("boards.sok")).flatten().count()
}

#[test]
fn archives_are_read_in_place_whatever_their_names() {
    let sandbox = Sandbox::new();
    let two = pack(&[ONE_PUSH, DETOUR]);
    let files: [(&str, &[u8]); 5] = [
        ("z/b.in", STATEMENT.as_bytes()),
        ("../up.xsb", two.as_bytes()),
        ("README", b"Hello"),
        ("__MACOSX/._b.in", ONE_PUSH.as_bytes()),
        ("dos\\c.xsb", ONE_PUSH.as_bytes()),
    ];
    sandbox.write("levels/download", zip(&files));
    sandbox.write("levels/b.zip", deflated(two.as_bytes(), two.len() as u32));
    sandbox.write("levels/c.gz", [gzip(ONE_PUSH), gzip(format!("\n{DETOUR}"))].concat());
    sandbox.run("solve levels -o run").code(0).stderr(contains("1 file without levels, 1 hidden"));
    assert_eq!(
        columns(&sandbox, "run", "file level moves"),
        [
            "b.zip/a.xsb 1 1",
            "b.zip/a.xsb 2 20",
            "c.gz 1 1",
            "c.gz 2 20",
            "download/%2E%2E/up.xsb 1 1",
            "download/%2E%2E/up.xsb 2 20",
            "download/dos/c.xsb 1 1",
            "download/z/b.in 1 12",
        ]
    );
    assert_eq!(boards_in_report(&sandbox), 8);
    sandbox.run("verify levels --run run").code(0);
    assert_eq!(Reader::open(sandbox.path("levels/download")).flatten().count(), 4);
    sandbox.command("solve - -o run").write_stdin(gzip(&two)).assert().code(0);
    assert_eq!(boards_in_report(&sandbox), 2);
}

#[test]
fn a_tar_archive_is_read_like_a_zip_archive() {
    let (sandbox, two) = (Sandbox::new(), pack(&[ONE_PUSH, DETOUR]));
    let long = format!("{}/b.in", "deep".repeat(26));
    let files: [(&str, &[u8]); 4] = [
        (&long, STATEMENT.as_bytes()),
        ("./a.xsb", two.as_bytes()),
        ("README", b"Hello"),
        ("._a.xsb", ONE_PUSH.as_bytes()),
    ];
    let (rows, packed) = ("file level title moves", tar(&files));
    sandbox.write("a", zip(&files)).run("solve a -o run").code(0);
    let wanted = columns(&sandbox, "run", rows);
    assert_eq!(wanted.len(), 3);
    for archive in [packed.clone(), gzip(&packed), [tar(&files[..1]), tar(&files[1..])].concat()] {
        sandbox.write("a", &archive).run("solve a -o run").code(0);
        assert_eq!(columns(&sandbox, "run", rows), wanted);
        assert_eq!(boards_in_report(&sandbox), 3);
        sandbox.command("solve - -o piped").write_stdin(archive).assert().code(0);
        assert_eq!(columns(&sandbox, "piped", "moves"), ["1", "20", "12"]);
    }
    // The members before the damage are read.
    let cut = [tar(&files[1..2]), tar_header(tar::EntryType::Regular, 100)].concat();
    sandbox.write("a", cut).run("solve a -o cut").code(1);
    assert_eq!(columns(&sandbox, "cut", "status"), ["optimal", "optimal", "invalid"]);
}

#[test]
fn odd_archives_lose_no_level() {
    let (sandbox, [one, twenty]) = (Sandbox::new(), [ONE_PUSH, DETOUR].map(str::as_bytes));
    sandbox.write("levels/padded.gz", [gzip(one), vec![0; 700]].concat());
    sandbox.write("levels/split.zip", [b"PK\x07\x08".into(), zip(&[("a.xsb", one)])].concat());
    sandbox.write("levels/twice.tar", tar(&[("a.xsb", one), ("a.xsb", twenty)]));
    sandbox.write("levels/twice.zip", zip(&[("a.xsb", one), ("a.xsb", twenty)]));
    sandbox.run("solve levels -o run").code(0);
    assert_eq!(
        columns(&sandbox, "run", "file moves"),
        [
            "padded.gz 1",
            "split.zip/a.xsb 1",
            "twice.tar/a.xsb 1",
            "twice.tar/a.xsb~2 20",
            "twice.zip/a.xsb 1",
            "twice.zip/a.xsb~2 20",
        ]
    );
    assert_eq!(boards_in_report(&sandbox), 6);
}

#[test]
fn a_name_in_a_code_page_keeps_its_characters() {
    let sandbox = Sandbox::new();
    for (bytes, name) in [
        (b"K\x94ln f\x81r Anf\x84nger".into(), "Köln für Anfänger"),
        (encoding_rs::IBM866.encode("Простые уровни").0, "Простые уровни"),
        (encoding_rs::SHIFT_JIS.encode("やさしい問題集").0, "やさしい問題集"),
        ("Könnyű".as_bytes().into(), "Könnyű"),
    ] {
        sandbox.write("a.zip", zip(&[(bytes, ONE_PUSH.as_bytes())]));
        sandbox.run("solve a.zip -o run").code(0);
        assert_eq!(columns(&sandbox, "run", "file"), [format!("a.zip/{name}")]);
    }
}

#[test]
fn a_file_of_another_kind_is_named_with_what_to_do() {
    let sandbox = Sandbox::new();
    let cases: [(&[u8], _, _); 6] = [
        (b"SQLite format 3\0\x10\0", "SQLite", "export its boards"),
        (b"PAR1\x15\x04\x15\0", "Parquet", "export its boards"),
        (b"\xfd7zXZ\0\0\x04", "(xz)", "unpack it first"),
        (b"7z\xbc\xaf\x27\x1c\0\x04", "(7z)", "unpack it first"),
        (b"\x93NUMPY\x01\0v\0", "NumPy", "sokobatch.label"),
        (b"<!DOCTYPE html>\n<html><body>Sign in</body></html>", "web page", "raw text"),
    ];
    for (bytes, kind, advice) in cases {
        sandbox.write("levels/a", bytes).write("levels/b.in", STATEMENT);
        sandbox.run("solve levels/a levels/b.in -o run").code(1);
        let message = columns(&sandbox, "run", "message").remove(0);
        assert!(message.contains(kind) && message.contains(advice), "{message}");
        // A folder of levels often comes with a web page, but the others may hide levels.
        sandbox.run("solve levels -o run").code(i32::from(kind != "web page"));
    }
}

#[test]
fn a_faulty_archive_costs_one_row() {
    let (sandbox, good) = (Sandbox::new(), zip(&[("a.xsb", ONE_PUSH.as_bytes())]));
    let mut changed = good.clone();
    changed[good.iter().position(|&byte| byte == b'@').unwrap() + 2] = b'*';
    // The flags and the method stand 6 and 8 bytes into the first header, and 2 further in the second.
    let with = |offset: usize, value| {
        let (mut bytes, directory) =
            (good.clone(), good.windows(4).position(|it| it == b"PK\x01\x02"));
        (bytes[offset], bytes[directory.unwrap() + offset + 2]) = (value, value);
        bytes
    };
    let cases = [
        (with(6, 1), "it has a password: unpack it first"),
        (with(8, 12), "the method is not deflate: unpack it first"),
        (good[..good.len() - 30].to_vec(), "it is damaged"),
        (changed, "checksum"),
        (gzip(DETOUR)[..30].to_vec(), "cannot read"),
        (zip(&[("inner.zip", &good)]), "within another archive"),
        (deflated(ONE_PUSH.as_bytes(), 3 << 29), "limit of 1 GiB"),
        (deflated(&vec![b'\n'; 1 << 20], 100), "Invalid size: expected 100,"),
        (tar(&[("inner.tar", &tar(&[("a.xsb", ONE_PUSH.as_bytes())]))]), "within another archive"),
        (gzip(tar_header(tar::EntryType::Regular, 3 << 29)), "limit of 1 GiB"),
        (tar_header(tar::EntryType::Regular, 100), "it is cut short"),
        (
            gzip([tar_header(tar::EntryType::GNULongName, 1 << 29), vec![b'a'; 3 << 20]].concat()),
            "limit of 1 MiB",
        ),
    ];
    for (bytes, complaint) in cases {
        sandbox.write("levels/a", bytes).write("levels/b.in", STATEMENT);
        sandbox.run("solve levels -o run").code(1).stderr(contains(complaint));
        assert_eq!(columns(&sandbox, "run", "status"), ["invalid", "optimal"]);
    }
    sandbox.command("solve - -o run").write_stdin(good).assert().stderr(contains("through a pipe"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_gzip_bomb_is_refused_before_its_first_level() {
    let sandbox = Sandbox::new();
    let part = gzip(format!("{ONE_PUSH}{}", "\n".repeat(1 << 20)));
    sandbox.write("bomb.gz", part.repeat(1100));
    let refused = sandbox.run_under("ulimit -d 200000", "solve bomb.gz -o run -j1");
    refused.code(1).stderr(contains("limit of 1 GiB"));
    assert_eq!(columns(&sandbox, "run", "status"), ["invalid"]);
}

#[test]
fn symbols_are_suggested_and_recorded() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "WWWWWW\nWm cgW\nWWWWWW\n");
    sandbox.run("solve a.txt -o run").code(1).stderr(contains("--symbols"));
    let symbols = "wall=W,player=m,box=c,goal=g";
    sandbox.run(&format!("solve a.txt -o run --symbols {symbols}")).code(0);
    assert_eq!(manifest(&sandbox, "run")["settings"]["symbols"], symbols);
    assert_eq!(boards_in_report(&sandbox), 1);
    for command in ["verify a.txt --run run", "solve --retry run -o again", "collect run -o b.sok"]
    {
        sandbox.run(command).code(0);
    }
    sandbox.run(&format!("show a.txt --symbols {symbols}")).stdout(contains("#@ $.#"));
    sandbox.run("solve a.txt --symbols crate=c").code(2).stderr(contains("not a role"));
}

#[test]
#[cfg(target_os = "linux")]
fn any_pipe_is_kept_for_reports() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", pack(&[ONE_PUSH, DETOUR]));
    for shard in 1..=2 {
        let solve = format!("solve pipe --shard {shard}/2 -o part{shard}");
        sandbox.run_under("mkfifo pipe && (cat a.xsb > pipe &)", &solve).code(0);
        std::fs::remove_file(sandbox.path("pipe")).unwrap();
    }
    sandbox.run("merge part1 part2 -o run").code(0);
    assert_eq!(boards_in_report(&sandbox), 2);
    sandbox.run("solve --retry run -o again").code(2).stderr(contains("pipe-1.txt"));
}

#[test]
fn our_own_json_lines_read_back() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", format!("; Hall\n{DETOUR}\n{CORNERED}"));
    sandbox.run("solve a.xsb -o run").code(0);
    sandbox.run("report run -o a.jsonl").code(0);
    sandbox.run("solve a.jsonl -o again").code(0);
    let names = "level title fingerprint status";
    assert_eq!(columns(&sandbox, "again", names), columns(&sandbox, "run", names));
    sandbox.run("verify a.jsonl").code(0).stderr(contains("1 valid"));
}
