//! Boards in the cells of a table.

use std::io::{self, Read};

use sokobatch::format::{Format, Reader, parse};

use crate::{ROOM, TINY, level, reads_as, titles};

fn table(separator: char) -> String {
    format!("name,board,solution\nHall,\"{TINY}\",R\nYard,\"{ROOM}\",\n")
        .replace(',', &separator.to_string())
}

#[test]
fn a_cell_is_a_board_however_the_table_was_saved() {
    for table in [',', ';', '\t'].map(table) {
        let windows = format!("\u{feff}{table}").replace('\n', "\r\n");
        for text in [format!("My levels\n\n{table}\n\n"), windows, table] {
            reads_as(&text, &[TINY, ROOM]);
            assert_eq!(titles(&text), ["Hall", "Yard"]);
        }
    }
    reads_as(format!("\"{TINY}\"\n\"{ROOM}\"\n"), &[TINY, ROOM]);
    reads_as("1,5#|#@$.#|5#\n2,#####\\n#@$.#\\n#####\n", &[TINY, TINY]);
}

#[test]
fn a_row_has_its_solution_and_a_fault_its_line() {
    let entries = parse(table(',') + "Shed,\"#####\n#@$.\n#####\",\nEnd,5#|#@$.#|5#,\n").unwrap();
    assert_eq!((entries[0].format, &*entries[0].solutions[0].text), (Format::Table, "R"));
    let fault = entries[2].level.as_ref().unwrap_err().to_string();
    assert!(fault.starts_with("line 13: the wall has a gap"), "{fault}");
    assert_eq!((entries[3].line, &entries[3].level), (15, &Ok(level(TINY))));
}

#[test]
fn quotation_marks_make_no_table_of_a_pack() {
    reads_as(format!("\"Hall, the first\n{TINY}\nYard\n{ROOM}"), &[TINY, ROOM]);
    assert_eq!(parse(format!("\"Hall\", by Ann\n{TINY}")).unwrap()[0].format, Format::Xsb);
}

#[test]
fn a_table_is_streamed_and_limited() {
    let text = format!("7,\"{TINY}\"\n").repeat(20_000);
    let mut unread = text.as_bytes();
    assert!(Reader::new(unread.by_ref()).next().unwrap().is_ok());
    assert!(unread.len() > text.len() / 2);
    let start = table(',') + "Shed,\"";
    let items = Vec::from_iter(Reader::new(start.as_bytes().chain(io::repeat(b'x'))));
    assert!(items[2].as_ref().unwrap_err().to_string().contains("limit of 16 MiB"));
}
