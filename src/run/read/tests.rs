use std::time::Duration;

use proptest::prelude::*;

use super::*;

const CLEAN: &str = "\
file,level,title,fingerprint,objective,status,moves,nodes,time_ms,solution,message
a/é.xsb,1,\"'=1+1, twice\",fa7664997fb1405e,moves-pushes,optimal,1,1200,1.250,R,
a/é.xsb,2,'tis,,moves-pushes,node_limit,,5,0.004,,\"two
lines\"
";

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Record>, String> {
    ReportReader::new("r.csv", bytes.as_ref())
        .and_then(Iterator::collect)
        .map_err(|error| error.to_string())
}

#[test]
fn a_clean_report_gives_its_values() {
    let rows = read(CLEAN).unwrap();
    let mut first = Record::new("a/é.xsb".into(), Some(1), Status::Optimal);
    first.title = "=1+1, twice".into();
    first.fingerprint = "fa7664997fb1405e".parse().ok();
    first.objective = Some(Objective::MovesPushes);
    (first.moves, first.nodes) = (Some(1), Some(1200));
    first.time = Some(Duration::from_micros(1250));
    first.solution = "R".into();
    assert_eq!(rows[0], first);
    assert_eq!((rows[1].title.as_str(), rows[1].message.as_str()), ("'tis", "two\nlines"));
    assert_eq!((rows[1].status, rows[1].moves), (Status::NodeLimit, None));
}

#[test]
fn a_spreadsheet_changes_nothing() {
    let saved = "sep=;\r\nMonday's run;;\r\n\r\n\
        Status;Mine;File;Level;Title;Fingerprint;Objective;Moves;Nodes;Time (ms);Solution;Message\r\n\
        Optimal;x;a/é.xsb;1;'=1+1, twice;FA7664997FB1405E;moves-pushes;1,0;1.200;1,25;R\r\n\
        ;;;;;;;;;;;\r\n\
        Node limit;;a/é.xsb;2;'tis;;moves-pushes;N/A; 5 ;4E-03;;\"two\nlines\";;\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = read(CLEAN);
    assert_eq!(read(format!("\u{feff}{saved}")), expected);
    assert_eq!(read(saved.replace(';', "\t").replace("\r\n", "\r")), expected);
    assert_eq!(read(encoding_rs::WINDOWS_1252.encode(saved).0), expected);
    assert_eq!(read(utf16), expected);
}

#[test]
fn a_code_page_is_recognised_however_late_it_shows() {
    let title = "Kőfejtő a hűvös erdő mögött, hosszú és szűk folyosóval";
    for before in [0, 20_000] {
        let rows = "a,1,solved,\n".repeat(before);
        let text = format!("file,level,status,title\n{rows}a,2,solved,\"{title}\"\n");
        assert_eq!(read(encoding_rs::WINDOWS_1250.encode(&text).0).unwrap()[before].title, title);
    }
}

#[test]
fn a_given_encoding_outranks_the_guess() {
    let bytes = &b"file,level,status\nt\xfbz,1,solved"[..];
    for (label, file) in [("windows-1250", "tűz"), ("windows-1252", "tûz")] {
        let mut rows = ReportReader::with_encoding("r.csv", bytes, label.parse().ok()).unwrap();
        assert_eq!(rows.next().unwrap().unwrap().file, file);
    }
}

#[test]
fn files_that_are_no_text_are_named() {
    assert!(read(b"\xd0\xcf\x11\xe0\xa1\xb1").unwrap_err().contains("a workbook"));
    assert!(read(b"\x1f\x8b\x08\0").unwrap_err().contains("a gzip archive"));
}

#[test]
fn blanks_are_padding_only_if_the_header_has_them_too() {
    assert_eq!(read("level, file , status\n1,     a.xsb, solved").unwrap()[0].file, "a.xsb");
    assert_eq!(read("level,file,status\n1, a.xsb,solved").unwrap()[0].file, " a.xsb");
}

#[test]
fn errors_name_the_line_whatever_ends_it() {
    for ending in ["\n", "\r\n", "\r"] {
        for last in [ending, ""] {
            let lines = ["A title", "file,level,status,moves", "a,1,solved,3", "a,2,solved,many"];
            assert_eq!(
                read(lines.join(ending) + last).unwrap_err(),
                "r.csv, line 4: moves \"many\" is not a number from 0 up"
            );
        }
    }
    assert!(read(format!("{CLEAN}\nb,1,,,,won,,,,,\n")).unwrap_err().starts_with("r.csv, line 6:"));
}

#[test]
fn each_fault_is_named() {
    for (text, cause) in [
        ("", "the file is empty"),
        ("#####\n#@$.#\n", "not a report"),
        ("PK\x03\x04", "save the report as CSV"),
        ("file,level,result\n", "no column named status"),
        ("file,level,status,moves,Moves\n", "two columns named moves"),
        ("file,level,status\na,1,won\n", "status \"won\" is none of optimal, solved,"),
        ("file,level,status,moves\na,1,solved\n", "cut short"),
        ("file,level,status,time_ms\na,1,solved,1,5\n", "has 5 cells but the header has 4"),
        ("file,level,status,fingerprint\na,1,solved,12\n", "16 hexadecimal digits"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damage_gives_rows_or_an_error_with_a_line(
        edits in prop::collection::vec((0..CLEAN.len(), any::<u8>()), 1..6),
    ) {
        let mut bytes = CLEAN.as_bytes().to_vec();
        for (at, byte) in edits {
            bytes[at] = byte;
        }
        if let Err(error) = read(bytes) {
            prop_assert!(error.starts_with("r.csv, line "), "{error}");
        }
    }
}
