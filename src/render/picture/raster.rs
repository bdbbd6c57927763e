//! A sheet as PNG, and a solution as GIF.

use std::{borrow::Cow, convert::Infallible, io::Write, time::Duration};

use embedded_graphics::{
    mono_font::{MonoTextStyle, iso_8859_1::FONT_9X18},
    pixelcolor::Gray8,
    prelude::*,
    primitives::{PrimitiveStyle, Rectangle, RoundedRectangle},
    text::{Baseline, Text},
};

use super::{
    PictureError, Sheet,
    shapes::{self, PALETTE, Placed, Shape},
};
use crate::{Cell, Game, Solution};

/// How long a GIF shows its first and its last position, in hundredths of a second.
const PAUSE: u16 = 100;

/// A part of a picture, in numbers of colours.
struct Canvas {
    area: Rectangle,
    pixels: Vec<u8>,
}

fn point([x, y]: [u32; 2]) -> Point {
    Point::new(x as i32, y as i32)
}

impl Canvas {
    fn new(
        corner: [u32; 2],
        [width, height]: [u32; 2],
        shapes: impl Iterator<Item = Placed>,
    ) -> Self {
        let area = Rectangle::new(point(corner), Size::new(width, height));
        let mut canvas = Self { area, pixels: vec![0; (width * height) as usize] };
        for Placed { shape, corner, colour } in shapes {
            let (corner, colour) = (point(corner), Gray8::new(colour as u8));
            let Ok(()) = match shape {
                Shape::Square(side, radius) => {
                    let square = Rectangle::new(corner, Size::new_equal(side));
                    let rounded =
                        RoundedRectangle::with_equal_corners(square, Size::new_equal(radius));
                    rounded.into_styled(PrimitiveStyle::with_fill(colour)).draw(&mut canvas)
                }
                Shape::Text(text) => {
                    let style = MonoTextStyle::new(&FONT_9X18, colour);
                    Text::with_baseline(&text, corner, style, Baseline::Top)
                        .draw(&mut canvas)
                        .map(drop)
                }
            };
        }
        canvas
    }

    fn frame(&self, delay: u16) -> gif::Frame<'_> {
        let Rectangle { top_left, size } = self.area;
        let (left, top) = (top_left.x as u16, top_left.y as u16);
        let (width, height, buffer) =
            (size.width as u16, size.height as u16, Cow::from(&self.pixels));
        gif::Frame { delay, left, top, width, height, buffer, ..gif::Frame::default() }
    }
}

impl Dimensions for Canvas {
    fn bounding_box(&self) -> Rectangle {
        self.area
    }
}

impl DrawTarget for Canvas {
    type Color = Gray8;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Gray8>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, colour) in pixels.into_iter().filter(|it| self.area.contains(it.0)) {
            let Point { x, y } = at - self.area.top_left;
            self.pixels[y as usize * self.area.size.width as usize + x as usize] = colour.luma();
        }
        Ok(())
    }
}

pub fn write_png(sheet: &Sheet<'_>, out: &mut dyn Write) -> Result<(), PictureError> {
    let mut encoder = png::Encoder::new(out, sheet.size[0], sheet.size[1]);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(PALETTE.as_flattened());
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&Canvas::new([0; 2], sheet.size, sheet.shapes()).pixels)?;
    Ok(writer.finish()?)
}

/// Plays a `solution` of the first level of a `sheet`, with this `delay` for each step, over and over.
pub fn write_gif(
    sheet: &Sheet<'_>,
    solution: &Solution,
    delay: Duration,
    out: &mut dyn Write,
) -> Result<(), PictureError> {
    // Browsers slow down anything quicker.
    let delay = (delay.as_millis() / 10).clamp(2, u16::MAX.into()) as u16;
    let ((level, _, corner), [width, height]) = (sheet.boards[0], sheet.size.map(|it| it as u16));
    let mut encoder = gif::Encoder::new(out, width, height, PALETTE.as_flattened())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    encoder
        .write_frame(&Canvas::new([0; 2], sheet.size, sheet.shapes()).frame(PAUSE.max(delay)))?;
    let mut game = Game::new(level);
    for (moves, step) in (1..).zip(solution.steps()) {
        // A frame has only the cells that change.
        let mut changed = vec![level.index(game.player())];
        game.step(step.direction).expect("a solution has been replayed before");
        changed.push(level.index(game.player()));
        changed.extend(step.push.then(|| level.neighbour(changed[1], step.direction)));
        changed.sort_unstable();
        let [first, last] = [changed[0], changed[changed.len() - 1]].map(|at| level.cell(at));
        let pixels = |Cell { row, column }| [column, row].map(|it| it as u32 * sheet.cell);
        let (start, end) = (pixels(first), pixels(last));
        let shapes = changed
            .iter()
            .flat_map(|&at| shapes::of(&game, level, level.cell(at), corner, sheet.cell));
        let canvas = Canvas::new(
            [0, 1].map(|it| corner[it] + start[it]),
            [0, 1].map(|it| end[it] - start[it] + sheet.cell),
            shapes,
        );
        let delay = if moves == solution.moves() { PAUSE.max(delay) } else { delay };
        encoder.write_frame(&canvas.frame(delay))?;
    }
    Ok(encoder.into_inner().map(drop)?)
}
