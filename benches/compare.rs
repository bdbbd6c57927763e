//! Times `sokobatch compare` on two large runs against merely reading them with the csv crate.
//!
//! `cargo bench --bench compare [-- ROWS]`

use std::{
    error::Error,
    fs::File,
    hint::black_box,
    io::{self, BufWriter, Write},
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

const HEADER: &str = "file,level,title,fingerprint,width,height,boxes,objective,status,moves,\
                      pushes,lower_bound,nodes,time_ms,memory_kib,answer,solution,message";

/// Writes a report like that of Boxoban, whose `variant` decides the costs and the few timeouts.
fn write(path: &Path, rows: u64, folder: &str, per_file: u64, variant: u64) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    let (mut boards, mut costs) = (fastrand::Rng::with_seed(0), fastrand::Rng::with_seed(variant));
    writeln!(out, "{HEADER}")?;
    for row in 0..rows {
        let (file, level) = (format!("{folder}/{:07}.txt", row / per_file), row % per_file + 1);
        let (fingerprint, moves) = (boards.u64(3 << 62..), boards.usize(10..60));
        let cost =
            format!("{},0.{:03},{}", costs.u32(100..9000), costs.u32(..1000), costs.u32(8..99));
        write!(out, "{file},{level},{},{fingerprint:x},10,10,4,moves,", level - 1)?;
        match costs.u32(..1000) {
            0 => writeln!(out, "timeout,,,9,{cost},,,"),
            _ => writeln!(out, "optimal,{moves},9,{moves},{cost},,{},", "r".repeat(moves)),
        }?;
    }
    out.flush()
}

fn read(path: &Path) -> csv::Result<()> {
    let (mut reader, mut row) = (csv::Reader::from_path(path)?, csv::ByteRecord::new());
    while reader.read_byte_record(&mut row)? {
        black_box(&row);
    }
    Ok(())
}

fn compare(old: &Path, new: &Path, threads: &str) -> io::Result<()> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sokobatch"));
    command.arg("compare").args([old, new]).env("RAYON_NUM_THREADS", threads);
    let status = command.stdout(Stdio::null()).status()?;
    match status.code() {
        Some(0 | 1) => Ok(()),
        _ => Err(io::Error::other(format!("compare ended with {status}"))),
    }
}

fn best_of_three(mut work: impl FnMut() -> io::Result<()>) -> io::Result<f64> {
    let mut best = Duration::MAX;
    for _ in 0..3 {
        let start = Instant::now();
        work()?;
        best = best.min(start.elapsed());
    }
    Ok(best.as_secs_f64())
}

fn main() -> Result<(), Box<dyn Error>> {
    let rows = std::env::args().skip(1).find(|word| !word.starts_with("--"));
    let rows = rows.map_or(Ok(1_000_000), |rows| rows.parse())?;
    let folder = tempfile::tempdir()?;
    let [old, new] = ["old.csv", "new.csv"].map(|name| folder.path().join(name));
    println!(
        "{:<22}{:>10}{:>20}{:>20}",
        format!("2 × {rows} rows"),
        "csv",
        "one thread",
        "every core"
    );
    for (case, per_file, new_folder) in [
        ("packs of 1,000", 1000, "train"),
        ("every file renamed", 1000, "moved"),
        ("a file a level", 1, "train"),
    ] {
        write(&old, rows, "train", per_file, 1)?;
        write(&new, rows, new_folder, per_file, 2)?;
        let reading = best_of_three(|| Ok(read(&old).and_then(|()| read(&new))?))?;
        print!("{case:<22}{reading:>8.2} s");
        for threads in ["1", "0"] {
            let comparing = best_of_three(|| compare(&old, &new, threads))?;
            print!("{comparing:>10.2} s ({:.1} ×)", comparing / reading);
        }
        println!();
    }
    Ok(())
}
