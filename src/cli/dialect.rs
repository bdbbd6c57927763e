//! The options that say how level files are spelt.

use crate::{
    format::{Alphabet, Dialect, Encoding},
    run::Settings,
};

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct DialectArgs {
    /// The encoding of the level files, such as windows-1250 [default: told by content]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,

    /// The symbols of the boards, if they are not the usual ones: player=P,box=X,goal=O
    ///
    /// The roles are wall, floor, goal, box, box-on-goal, player and player-on-goal. A usual symbol
    /// that is not named keeps its meaning.
    #[arg(long, value_name = "LIST")]
    symbols: Option<Alphabet>,
}

impl DialectArgs {
    pub fn dialect(&self) -> Dialect {
        self.or_those_of(&Settings::default())
    }

    /// What is not given is as in a run.
    pub fn or_those_of(&self, run: &Settings) -> Dialect {
        let mut dialect = Dialect::from(self.encoding.or(run.encoding));
        dialect.symbols = self.symbols.clone().or(run.symbols.clone());
        dialect
    }
}
