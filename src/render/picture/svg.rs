//! A sheet as SVG.

use std::io::Write;

use quick_xml::escape::escape;

use super::{
    LETTER, PictureError, Sheet,
    shapes::{PALETTE, Placed, Shape},
};
use crate::format::text::for_terminal;

pub fn write_svg(sheet: &Sheet<'_>, out: &mut dyn Write) -> Result<(), PictureError> {
    let [width, height] = sheet.size;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="monospace" font-size="15">"#
    )?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    for Placed { shape, corner: [x, y], colour } in sheet.shapes() {
        let [red, green, blue] = PALETTE[colour as usize];
        let fill = format_args!(r##"fill="#{red:02x}{green:02x}{blue:02x}""##);
        match shape {
            Shape::Square(side, radius) => writeln!(
                out,
                r#"<rect x="{x}" y="{y}" width="{side}" height="{side}" rx="{radius}" {fill}/>"#
            )?,
            Shape::Text(text) if text.is_empty() => {}
            Shape::Text(text) => {
                // XML has no way to write these two.
                let text = escape(for_terminal(&text).replace(['\u{fffe}', '\u{ffff}'], ""));
                writeln!(out, r#"<text x="{x}" y="{}" {fill}>{text}</text>"#, y + LETTER.1 - 4)?;
            }
        }
    }
    Ok(writeln!(out, "</svg>")?)
}
