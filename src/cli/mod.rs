//! Arguments, messages and exit statuses: one module for each command.

mod advice;
mod analyze;
mod baseline;
mod batch;
mod bench;
mod checker;
mod collect;
mod compare;
mod conduct;
mod destination;
mod dialect;
mod draw;
mod exit;
mod gates;
mod generate;
mod hint;
mod judge;
mod level_args;
mod limits;
mod manual;
mod merge;
mod output;
mod params;
mod paths;
mod picture;
mod program_args;
mod progress;
mod rank;
mod report;
mod resume;
mod run_args;
mod run_target;
mod show;
mod shrink;
mod signals;
mod solve;
mod summary;
mod unfinished;
mod values;
mod verify;

use std::{
    ffi::OsString,
    io::{self, IsTerminal},
};

use clap::{CommandFactory, Parser, Subcommand};

use exit::{Exit, Failure};

const EXAMPLES: &str = "\
Examples:
  sokobatch solve levels               Solve a folder into results/latest
  sokobatch judge < board.in           Answer one judge input
  sokobatch compare old/ new/          Check a run against an earlier one

Exit status:
  0      All good
  1      Finished, but a level has no answer, an answer is wrong, or there is a regression
  2      Could not do the job
  128+N  Stopped by signal N

Environment:
  NO_COLOR        No colours, even on a terminal
  CLICOLOR_FORCE  Colours, even into a pipe or file";

/// Solves whole collections of Sokoban levels, with proven shortest answers.
///
/// Without a command, and with standard input redirected, it acts as `sokobatch judge`.
#[derive(Debug, Parser)]
#[command(name = "sokobatch", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    Solve(solve::SolveArgs),
    Optimize(solve::OptimizeArgs),
    Judge(judge::Args),
    Verify(verify::Args),
    Bench(bench::Args),
    Shrink(shrink::Args),
    Compare(compare::Args),
    Rank(rank::Args),
    Report(report::Args),
    Collect(collect::Args),
    Merge(merge::Args),
    Show(show::Args),
    Analyze(analyze::Args),
    Generate(generate::Args),
    Params(params::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

/// Runs a command line, from the name of the command on, and gives its exit status. `program` has
/// the words that start this program again: a package for another language may stand between.
pub fn main(mut arguments: Vec<OsString>, program: &[OsString]) -> u8 {
    if arguments.get(1).is_some_and(|word| word == program_args::KEEPER) {
        return exit::conclude(program_args::keep());
    }
    output::settle_colours();
    let is_checker = checker::adapt(&mut arguments, |words| match Cli::try_parse_from(words) {
        Ok(Cli { command: Some(Command::Verify(args)) }) => args.is_whole_call_of_kattis(),
        _ => false,
    });
    let cli = match paths::parse::<Cli>(&arguments) {
        Ok(cli) => cli,
        Err(error) => {
            // As for any other message, there is nowhere to say that it cannot be shown.
            let _ = error.print();
            return if is_checker && error.use_stderr() {
                checker::FAILED
            } else {
                error.exit_code() as u8
            };
        }
    };
    let result = match cli.command {
        Some(Command::Solve(args)) => solve::solve(args, &arguments),
        Some(Command::Optimize(args)) => solve::optimize(args, &arguments),
        Some(Command::Judge(args)) => judge::run(args),
        Some(Command::Verify(args)) => verify::run(args),
        Some(Command::Bench(args)) => bench::run(args, &arguments, program),
        Some(Command::Shrink(args)) => shrink::run(args, program),
        Some(Command::Compare(args)) => compare::run(args),
        Some(Command::Rank(args)) => rank::run(args),
        Some(Command::Report(args)) => report::run(args),
        Some(Command::Collect(args)) => collect::run(args),
        Some(Command::Show(args)) => show::run(args),
        Some(Command::Analyze(args)) => analyze::run(args),
        Some(Command::Generate(args)) => generate::run(args),
        Some(Command::Params(args)) => params::run(args),
        Some(Command::Merge(args)) => merge::run(args),
        Some(Command::Completions(args)) => manual::completions(args, Cli::command()),
        Some(Command::Man(args)) => manual::man(args, Cli::command()),
        None if io::stdin().is_terminal() => {
            output::say!("{}", Cli::command().render_help().ansi());
            return exit::FAILED;
        }
        None => judge::run(judge::Args {}),
    };
    exit::conclude(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn every_command_has_examples_and_they_parse() {
        let main = Cli::command();
        for command in main.get_subcommands().chain([&main]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.starts_with("Examples:\n"), "{command}");
            for line in help.lines().skip(1).take_while(|line| !line.is_empty()) {
                let line = &line[line.find("sokobatch").expect(line)..];
                let words = line.split("  ").next().unwrap().split(['<', '>', '|', ')']).next();
                // What stands in quotation marks is one word.
                let parts = words.unwrap().split('"').enumerate();
                let words = parts.flat_map(|(at, part)| match at % 2 {
                    0 => part.split_whitespace().collect(),
                    _ => vec![part],
                });
                let parsed = Cli::try_parse_from(words);
                assert!(parsed.is_ok(), "{line}: {parsed:?}");
            }
        }
    }
}
