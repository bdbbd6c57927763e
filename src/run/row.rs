//! A record as a line of CSV, exactly as the report and the journal hold it.

use std::time::Duration;

use super::{Record, Status};
use crate::{
    Objective,
    format::text::{guard_formula, unguard_formula},
};

/// The header of the report, without its line end.
pub(crate) const HEADER: &str = "file,level,title,fingerprint,width,height,boxes,objective,status,\
    moves,pushes,lower_bound,nodes,time_ms,memory_kib,answer,solution,message,cpu_ms,\
    first_solution_ms,metrics,times_ms,cpu_times_ms";
/// How many columns it has, and how many the first release wrote.
pub(crate) const COLUMNS: usize = 23;
pub(super) const FIRST_COLUMNS: usize = 18;

/// Turns records into rows, reusing its memory.
pub(crate) struct Encoder {
    csv: csv_core::Writer,
    row: Vec<u8>,
}

impl Encoder {
    pub fn new() -> Self {
        Self { csv: csv_core::Writer::new(), row: Vec::new() }
    }

    /// The row, with its line end.
    pub fn encode(&mut self, record: &Record) -> &[u8] {
        self.row.clear();
        // The room that a very long solution took is not worth keeping.
        self.row.shrink_to(64 << 10);
        self.row.reserve(record.solution.len() + record.message.len() + 1024);
        self.text(&record.file);
        self.numbers([record.level]);
        self.text(&record.title);
        if let Some(fingerprint) = record.fingerprint {
            self.row.extend(hexadecimal(fingerprint.to_u64()));
        }
        self.row.push(b',');
        self.numbers([record.width, record.height, record.boxes]);
        self.text(record.objective.map_or("", Objective::name));
        self.text(record.status.name());
        self.numbers([record.moves, record.pushes, record.lower_bound, record.nodes]);
        self.milliseconds(record.time.as_slice());
        self.numbers([record.memory_kib]);
        self.text(&record.answer);
        self.text(&record.solution);
        self.text(&record.message);
        self.milliseconds(record.cpu.as_slice());
        self.milliseconds(record.first_solution.as_slice());
        self.text(&record.metrics);
        self.milliseconds(&record.times);
        self.milliseconds(&record.cpu_times);
        self.row.pop();
        self.row.push(b'\n');
        &self.row
    }

    fn numbers<const N: usize>(&mut self, numbers: [Option<u64>; N]) {
        for number in numbers {
            if let Some(number) = number {
                self.row.extend(itoa::Buffer::new().format(number).as_bytes());
            }
            self.row.push(b',');
        }
    }

    fn milliseconds(&mut self, times: &[Duration]) {
        for (at, micros) in times.iter().map(|time| time.as_micros() as u64).enumerate() {
            self.row.extend((at > 0).then_some(b' '));
            self.row.extend(itoa::Buffer::new().format(micros / 1000).as_bytes());
            self.row.push(b'.');
            self.row.extend([100, 10, 1].map(|unit| b'0' + (micros / unit % 10) as u8));
        }
        self.row.push(b',');
    }

    fn text(&mut self, text: &str) {
        let text = guard_formula(text);
        if self.csv.should_quote(text.as_bytes()) {
            self.row.extend(format!("\"{}\"", text.replace('"', "\"\"")).as_bytes());
        } else {
            self.row.extend(text.as_bytes());
        }
        self.row.push(b',');
    }
}

pub(super) fn hexadecimal(number: u64) -> [u8; 16] {
    std::array::from_fn(|at| b"0123456789abcdef"[(number >> (60 - 4 * at)) as usize & 15])
}

/// The record that [`Encoder::encode`] made the first so many `columns` from. Damage can give a
/// wrong record, so the caller needs a checksum.
pub(crate) fn decode(cells: &csv::ByteRecord, columns: usize) -> Option<Record> {
    let cell = |at: usize| str::from_utf8(cells.get(at).filter(|_| at < columns)?).ok();
    let time = |at| time_of(cell(at)?);
    let times = |at| cell(at).map(times_of).unwrap_or_default();
    let text = |at| cell(at).map(|cell| unguard_formula(cell).to_owned());
    let number = |at| cell(at)?.parse::<u64>().ok();
    Some(Record {
        file: text(0)?,
        level: number(1),
        title: text(2)?,
        fingerprint: cell(3)?.parse().ok(),
        width: number(4),
        height: number(5),
        boxes: number(6),
        objective: Objective::from_name(cell(7)?),
        status: Status::from_name(cell(8)?)?,
        moves: number(9),
        pushes: number(10),
        lower_bound: number(11),
        nodes: number(12),
        time: time(13),
        memory_kib: number(14),
        answer: text(15)?,
        solution: text(16)?,
        message: text(17)?,
        cpu: time(18),
        first_solution: time(19),
        metrics: text(20).unwrap_or_default(),
        times: times(21),
        cpu_times: times(22),
    })
}

fn time_of(text: &str) -> Option<Duration> {
    text.replace('.', "").parse().ok().map(Duration::from_micros)
}

/// The times in a cell that lists some. To a spreadsheet that is text, which it leaves alone.
pub(super) fn times_of(cell: &str) -> Vec<Duration> {
    cell.split_whitespace().filter_map(time_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::ReportReader;

    #[test]
    fn what_does_not_exist_is_empty() {
        let mut record = Record::new("a.xsb".into(), Some(2), Status::Timeout);
        record.time = Some(Duration::from_micros(12_034));
        assert_eq!(Encoder::new().encode(&record), b"a.xsb,2,,,,,,,timeout,,,,,12.034,,,,,,,,,\n");
    }

    #[test]
    fn any_text_reads_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let symbols = ['a', 'ő', ',', '"', '\n', '\r', '\t', '=', '\'', '-', ' ', ';'];
        for _ in 0..300 {
            let mut text = || -> String {
                (0..random.usize(..5)).filter_map(|_| random.choice(symbols)).collect()
            };
            let mut record = Record::new(text() + "f", Some(1), Status::Invalid);
            (record.title, record.message) = (text(), text());
            record.first_solution = Some(Duration::from_micros(random.u64(..5000)));
            record.cpu = Some(Duration::from_micros(random.u64(..5000)));
            record.times = vec![Duration::from_micros(random.u64(..5000)); random.usize(..3)];
            record.metrics = "steps=4 rate=0.5".into();
            record.fingerprint = "c000000000000a0f".parse().ok();
            let file = [HEADER.as_bytes(), b"\n", Encoder::new().encode(&record)].concat();
            let cells = csv::Reader::from_reader(&file[..]).byte_records().next().unwrap().unwrap();
            assert_eq!(decode(&cells, COLUMNS).unwrap(), record);
            assert_eq!(ReportReader::new("r", &file[..]).unwrap().next().unwrap().unwrap(), record);
        }
    }
}
