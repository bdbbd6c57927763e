//! What every HTML page shares. Its frame is `templates/page.html`.

use askama::Template;

use super::chart::{Chart, Listing};

pub(super) const STYLE: &str = include_str!("assets/page.css");

/// A row of headline figures, each a label, a value and a remark.
#[derive(Template)]
#[template(config = "src/render/askama.toml", path = "cards.html")]
pub(super) struct Cards(pub Vec<[String; 3]>);

const PLOTS_SCRIPT: &str = concat!(
    include_str!("assets/common.js"),
    include_str!("assets/plot.js"),
    include_str!("assets/picked.js"),
);

/// The plots of a page that has no table of levels, with a script that lists the levels behind them.
#[derive(Template)]
#[template(config = "src/render/askama.toml", path = "plots.html")]
pub(super) struct Plots {
    pub charts: Vec<Chart>,
    pub listing: Listing,
}
