//! `sokobatch judge`.

use std::io::{self, Write};

use super::{
    Exit, Failure,
    output::{BAD, say},
};
use crate::{
    Verdict,
    budget::Budget,
    format::{read_one, write_answer},
    run::Settings,
};

const EXAMPLES: &str = "\
Examples:
  sokobatch judge < board.in > board.out
  sokobatch < board.in                     The same, for a contest that passes no arguments";

/// Answer one judge input, from standard input to standard output
///
/// The input is a line `HEIGHT WIDTH` and the rows of a board. The output is the number of steps of
/// a shortest solution and then the steps (F up, L down, B left, J right), or NINCS if there is no
/// solution. There is no time limit.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Exit, Failure> {
    let level =
        read_one(io::stdin()).map_err(|error| Failure::new(format!("standard input: {error}")))?;
    let settings = Settings { time_limit: None, proven_only: true, ..Settings::default() };
    let budget = Budget::for_one_search()?;
    let options = budget.options_alone(&settings);

    let verdict = crate::solve(&level, &options).verdict;
    verdict.fault().map_or(Ok(()), |fault| Err(Failure::new(fault)))?;
    let answer = match verdict {
        Verdict::Optimal(solution) => write_answer(Some(&solution)),
        Verdict::Unsolvable(_) => write_answer(None),
        _ => {
            let limit = bytesize::ByteSize(budget.memory_limit);
            say!("{BAD}no answer:{BAD:#} the search needs more than {limit} of memory");
            return Ok(Exit::Findings);
        }
    };
    let mut out = io::stdout().lock();
    out.write_all(answer.as_bytes())?;
    out.flush()?;
    Ok(Exit::Good)
}
