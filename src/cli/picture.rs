//! `sokobatch show -o`.

use std::{path::Path, time::Duration};

use super::{
    Exit, Failure,
    destination::{self, Destination},
    hint::Moves,
    level_args::{LevelArgs, inputs},
    output::{BAD, say},
};
use crate::{
    Level, Solution,
    format::{Entry, text::for_terminal},
    input::Walk,
    render::picture::{PictureError, Sheet, write_gif, write_png, write_svg},
    units,
};

/// Gives the solution to animate.
type Solve<'a> = &'a dyn Fn(&Entry, &Level) -> Option<Solution>;

/// Draws the levels into `out`, as they are `after` some moves.
pub fn draw(
    (input, found): (&LevelArgs, &Walk),
    after: Option<&Moves>,
    out: &Path,
    (solve, delay): (Solve<'_>, Duration),
) -> Result<Exit, Failure> {
    let format =
        destination::extension(Some(out)).filter(|it| ["svg", "png", "gif"].contains(&&**it));
    let format = format.ok_or_else(|| {
        Failure::new(format!(
            "cannot draw {}: its name has to end in .svg, .png or .gif",
            out.display()
        ))
    })?;
    destination::check_not_among(Some(out), &inputs(found))?;
    let (mut levels, mut last, mut exit, mut cells) = (Vec::new(), None, Exit::Good, 0);
    for (file, entry) in found.entries(input.levels.as_ref()) {
        let place = units::place((&file.name, entry.as_ref().ok().map(|it| it.number)));
        let read = entry.map_err(|it| it.to_string()).and_then(|entry| {
            let level = entry.level.clone().map_err(|it| it.to_string())?;
            let level = after.map_or(Ok(level.clone()), |it| it.position(&level));
            Ok((level.map_err(|it| it.to_string())?, entry))
        });
        match read {
            Ok((level, entry)) => {
                cells += level.tiles().len();
                levels
                    .push((level, caption(&entry, (found.files.len() > 1).then_some(&*file.name))));
                last = Some(entry);
            }
            Err(why) => {
                say!("{BAD}invalid:{BAD:#} {}", for_terminal(&format!("{place}: {why}")));
                exit = Exit::Findings;
            }
        }
        if format == "gif" && levels.len() > 1 {
            return Err(Failure::new("a .gif shows one level: choose it with --levels"));
        } else if cells > Sheet::MOST_CELLS {
            return Err(PictureError::TooLarge.into());
        }
    }
    let last = last.ok_or_else(|| input.lack())?;
    if let [(_, caption)] = &mut levels[..] {
        caption.clear();
    }
    let (sheet, mut destination) = (Sheet::new(&levels)?, Destination::open(Some(out))?);
    match &*format {
        "svg" => write_svg(&sheet, &mut destination.out),
        "png" => write_png(&sheet, &mut destination.out),
        _ => {
            let lack =
                || Failure::new("there is no solution to animate: `show` without -o says why");
            write_gif(
                &sheet,
                &solve(&last, &levels[0].0).ok_or_else(lack)?,
                delay,
                &mut destination.out,
            )
        }
    }?;
    destination.finish().map(|()| exit)
}

/// The level's number and title, or without a title its `file`, if there are several.
fn caption(Entry { number, title, .. }: &Entry, file: Option<&str>) -> String {
    let name = Some(&**title).filter(|it| !it.is_empty() && *it != number.to_string());
    let name = name.or(file.and_then(|it| it.rsplit('/').next()));
    name.map_or(number.to_string(), |name| format!("{number}. {}", for_terminal(name)))
}
