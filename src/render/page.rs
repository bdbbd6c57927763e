//! What every HTML page has around its content.

use std::io::{self, Write};

use super::escape::markup;

const TEMPLATE: &str = include_str!("assets/page.html");
const STYLE: &str = include_str!("assets/page.css");

/// Writes a self-contained page. `style` is added to the style that all pages share.
pub(super) fn write(
    out: &mut dyn Write,
    title: &str,
    style: &str,
    mut content: impl FnMut(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    fill(out, TEMPLATE, |out, slot| match slot {
        "title" => write!(out, "{}", markup(title)),
        "style" => write!(out, "<style>\n{STYLE}{style}</style>"),
        "version" => write!(out, "{}", env!("CARGO_PKG_VERSION")),
        _ => content(out),
    })
}

/// Writes `template`, and lets `slot` write in place of each `{{name}}`. What it writes is not
/// searched for slots again, so a level's title cannot name one.
pub(super) fn fill(
    out: &mut dyn Write,
    template: &str,
    mut slot: impl FnMut(&mut dyn Write, &str) -> io::Result<()>,
) -> io::Result<()> {
    for part in template.split("}}") {
        let (text, name) = part.split_once("{{").unwrap_or((part, ""));
        out.write_all(text.as_bytes())?;
        if !name.is_empty() {
            slot(out, name)?;
        }
    }
    Ok(())
}

/// A row of headline figures, each a label, a value and a remark.
pub(super) fn write_cards(out: &mut dyn Write, cards: &[[String; 3]]) -> io::Result<()> {
    writeln!(out, "<dl class=\"cards\">")?;
    for card in cards {
        let [label, value, remark] = card.each_ref().map(|text| markup(text));
        writeln!(
            out,
            "<div class=\"panel\"><dt>{label}</dt><dd>{value}</dd><dd>{remark}</dd></div>"
        )?;
    }
    writeln!(out, "</dl>")
}
