//! Headings, sentences and tables, built once and written as plain text, Markdown or HTML.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use askama::Template;
use console::{Alignment, measure_text_width, pad_str};

use super::escape::markdown;
use crate::{format::text::for_terminal, units};

/// Whether something is good news. The words must say so too.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tone {
    Plain,
    Good,
    Bad,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new().bold(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
        }
    }

    fn class(self) -> &'static str {
        ["plain", "good", "bad"][self as usize]
    }
}

/// A part of a document. All text is raw, and escaped when it is written.
pub(super) enum Block {
    Title(Tone, String),
    Heading(Tone, String),
    Text(String),
    Warning(String),
    Table(Table),
}

pub(super) struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<Cell>>,
}

#[derive(Clone)]
pub(super) struct Column {
    heading: String,
    alignment: Alignment,
    /// Whether it is a part of what the row is about. A page joins those, and keeps them in view.
    is_name: bool,
}

pub(super) fn words(heading: &str) -> Column {
    Column { heading: heading.into(), alignment: Alignment::Left, is_name: false }
}

pub(super) fn numbers(heading: &str) -> Column {
    Column { alignment: Alignment::Right, ..words(heading) }
}

/// The columns that name a level.
pub(super) fn level_columns() -> [Column; 3] {
    [words("File"), numbers("Level"), words("Title")].map(Column::naming)
}

impl Column {
    pub fn naming(self) -> Self {
        Self { is_name: true, ..self }
    }
}

#[derive(Clone, Default)]
pub(super) struct Cell {
    text: String,
    /// If it stands out.
    tone: Option<Tone>,
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self { text, tone: None }
    }
}

impl Cell {
    pub fn new(text: impl Into<String>, tone: Option<Tone>) -> Self {
        Self { text: text.into(), tone }
    }
}

/// What stands under a list that was cut.
pub(super) fn and_more(count: usize) -> Block {
    Block::Text(format!("And {} more; --all lists every one.", units::count(count)))
}

impl Block {
    /// A table without the columns that are empty throughout.
    pub fn table(
        columns: &[Column],
        rows: impl IntoIterator<Item: IntoIterator<Item: Into<Cell>>>,
    ) -> Self {
        let mut rows = Vec::from_iter(
            rows.into_iter().map(|row| Vec::from_iter(row.into_iter().map(Into::<Cell>::into))),
        );
        let mut columns = columns.to_vec();
        for column in (0..columns.len()).rev() {
            if rows.iter().all(|row| row[column].text.is_empty()) {
                columns.remove(column);
                rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        Self::Table(Table { columns, rows })
    }
}

impl Table {
    /// How many columns at its start name the rows.
    fn names(&self) -> usize {
        self.columns
            .iter()
            .take_while(|column| column.is_name)
            .count()
            .max(1)
            .min(self.columns.len())
    }

    /// Those parts of a row, or of the headings, in one.
    fn name<'a>(&self, cells: impl Iterator<Item = &'a String>) -> String {
        Vec::from_iter(cells.take(self.names()).map(String::as_str).filter(|it| !it.is_empty()))
            .join(" · ")
    }

    fn heading(&self) -> String {
        self.name(self.columns.iter().map(|column| &column.heading))
    }

    fn name_of(&self, row: &[Cell]) -> String {
        self.name(row.iter().map(|cell| &cell.text))
    }

    /// The headings and then each row, escaped and padded to line up.
    fn aligned(&self, escape: impl Fn(&Cell) -> String) -> Vec<Vec<String>> {
        const WIDEST: usize = 60;
        let headings = self.columns.iter().map(|it| escape(&it.heading.clone().into())).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(&escape).collect());
        let mut lines: Vec<Vec<String>> = [headings].into_iter().chain(rows).collect();
        for (column, &Column { alignment, .. }) in self.columns.iter().enumerate() {
            let widths = lines.iter().map(|line| measure_text_width(&line[column]));
            let width = widths.filter(|&width| width <= WIDEST).max().unwrap_or(0);
            for line in &mut lines {
                line[column] = pad_str(&line[column], width, alignment, None).into_owned();
            }
        }
        lines
    }
}

/// Writes for a terminal, with colours if `styled`.
pub(super) fn write_text(blocks: &[Block], styled: bool, out: &mut dyn Write) -> io::Result<()> {
    let shown = |style| if styled { style } else { Style::new() };
    for (index, block) in blocks.iter().enumerate() {
        if index > 0 && matches!(block, Block::Title(..) | Block::Heading(..)) {
            writeln!(out)?;
        }
        let mut line = |style: Style, text: &str| {
            let style = shown(style);
            writeln!(out, "{style}{}{style:#}", for_terminal(text).trim_end())
        };
        match block {
            Block::Title(tone, text) | Block::Heading(tone, text) => line(tone.style(), text)?,
            Block::Text(text) => line(Style::new(), text)?,
            Block::Warning(text) => {
                line(AnsiColor::Yellow.on_default(), &format!("warning: {text}"))?;
            }
            Block::Table(table) => {
                let lines = table.aligned(|cell| {
                    let style = shown(cell.tone.map(Tone::style).unwrap_or_default());
                    format!("{style}{}{style:#}", for_terminal(&cell.text))
                });
                for (index, cells) in lines.iter().enumerate() {
                    let style =
                        shown(if index == 0 { Style::new().dimmed() } else { Style::new() });
                    writeln!(out, "{style}  {}{style:#}", cells.join("  ").trim_end())?;
                }
            }
        }
    }
    Ok(())
}

pub(super) fn write_markdown(blocks: &[Block], out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match block {
            Block::Title(_, text) => writeln!(out, "## {}", markdown(text))?,
            Block::Heading(_, text) => writeln!(out, "### {}", markdown(text))?,
            Block::Text(text) => writeln!(out, "{}", markdown(text))?,
            Block::Warning(text) => writeln!(out, "> **Warning:** {}", markdown(text))?,
            Block::Table(table) => {
                let mut lines = table.aligned(|cell| match cell.tone {
                    Some(Tone::Plain) => format!("**{}**", markdown(&cell.text)),
                    _ => markdown(&cell.text),
                });
                let rule = lines[0].iter().zip(&table.columns).map(|(heading, column)| {
                    let end = if column.alignment == Alignment::Right { ':' } else { '-' };
                    format!("{}{end}", "-".repeat(heading.len().max(3) - 1))
                });
                lines.insert(1, rule.collect());
                for cells in lines {
                    writeln!(out, "| {} |", cells.join(" | "))?;
                }
            }
        }
    }
    Ok(())
}

/// Blocks as a part of a page.
#[derive(Template)]
#[template(config = "src/render/askama.toml", path = "blocks.html")]
pub(super) struct HtmlBlocks(pub Vec<Block>);
