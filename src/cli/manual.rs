//! `sokobatch completions` and `sokobatch man`: the command's definition, for other programs.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Exit, Failure};

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(sokobatch completions bash)                              In ~/.bashrc
  sokobatch completions zsh > ~/.zfunc/_sokobatch                   A folder on $fpath
  sokobatch completions fish > ~/.config/fish/completions/sokobatch.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  sokobatch man | man -l -                   Read the main page
  sokobatch man -o ~/.local/share/man/man1   Install a page for each command";

/// Print the script that completes commands and options in a shell
#[derive(Debug, clap::Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub struct CompletionsArgs {
    /// The shell that will run the script
    shell: Shell,
}

/// Print the main man page, or write them all into a folder
#[derive(Debug, clap::Args)]
#[command(after_help = MAN_EXAMPLES)]
pub struct ManArgs {
    /// Write sokobatch.1, sokobatch-solve.1 and so on into this folder
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn completions(args: CompletionsArgs, mut command: Command) -> Result<Exit, Failure> {
    // The generator panics if a write fails, so it gets a buffer.
    let (mut script, name) = (Vec::new(), command.get_name().to_owned());
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    print(&script)
}

pub fn man(args: ManArgs, command: Command) -> Result<Exit, Failure> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let Some(folder) = args.out else { return print(&page(&command)?) };
    let write_all = || {
        fs::create_dir_all(&folder)?;
        [&command].into_iter().chain(command.get_subcommands()).try_for_each(|command| {
            fs::write(folder.join(Man::new(command.clone()).get_filename()), page(command)?)
        })
    };
    write_all()
        .map_err(|error| Failure::new(format!("cannot write {}: {error}", folder.display())))?;
    Ok(Exit::Good)
}

/// The usual sections, and then one for each block of text that follows the options in `--help`.
/// Left to the generator, those would be run together as prose.
fn page(command: &Command) -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    let source = concat!("sokobatch ", env!("CARGO_PKG_VERSION"));
    Man::new(command.clone().after_help(None)).source(source).render(&mut page)?;
    let after = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    for block in after.split("\n\n") {
        let Some((heading, lines)) = block.split_once(":\n") else { continue };
        writeln!(page, ".SH \"{}\"\n.nf", heading.to_uppercase())?;
        for line in lines.lines() {
            writeln!(page, "\\&{}", line.trim_start().replace('\\', "\\e").replace('-', "\\-"))?;
        }
        writeln!(page, ".fi")?;
    }
    Ok(page)
}

fn print(text: &[u8]) -> Result<Exit, Failure> {
    let mut out = io::stdout().lock();
    out.write_all(text)?;
    out.flush()?;
    Ok(Exit::Good)
}
