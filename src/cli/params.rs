//! `sokobatch params`, and the option `--set`.

use std::{collections::BTreeMap, io::Write};

use anstyle::Style;

use super::{Exit, Failure, output::stdout};
use crate::search::params::{PARAMS, Params};

const EXAMPLES: &str = "\
Examples:
  sokobatch params                              Every name, default, range and meaning
  sokobatch solve pack.xsb --set corrals=off    Solve without one technique";

/// List the parameters of the search that --set changes
///
/// They are for experiments, and any release may rename or remove them. No value can make a proof
/// unsound.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

pub fn run(_: Args) -> Result<Exit, Failure> {
    let (mut out, bold, defaults) = (stdout(), Style::new().bold(), Params::default());
    let width = PARAMS.iter().map(|param| param.name.len()).max().unwrap_or(0);
    writeln!(out, "Name, default, range and meaning. Any release may change these.")?;
    for group in PARAMS.chunk_by(|one, other| one.group == other.group) {
        writeln!(out, "\n{bold}{}{bold:#}", group[0].group)?;
        for param in group {
            let (name, default, range) = (param.name, param.value(&defaults), param.range());
            writeln!(out, "  {name:width$}  {default:>7}  {range:12}  {}", param.meaning())?;
        }
    }
    out.flush()?;
    Ok(Exit::Good)
}

/// Checks and splits `NAME=VALUE`.
pub fn parse_setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as freeze=off")?;
    Params::with([(name, value)]).map_err(|error| error.to_string())?;
    Ok((name.into(), value.into()))
}

/// The settings that change anything, in one spelling, so that runs can be compared by them.
pub fn changes(settings: &[(String, String)]) -> Result<BTreeMap<String, String>, Failure> {
    let params = Params::with(settings.iter().map(|(name, value)| (&**name, &**value)))?;
    Ok(params.changes().map(|(name, value)| (name.into(), value)).collect())
}
