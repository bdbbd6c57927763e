//! What every HTML page shares. Its frame is `templates/page.html`.

use askama::Template;

pub(super) const STYLE: &str = include_str!("assets/page.css");

/// A row of headline figures, each a label, a value and a remark.
#[derive(Template)]
#[template(config = "src/render/askama.toml", path = "cards.html")]
pub(super) struct Cards(pub Vec<[String; 3]>);
