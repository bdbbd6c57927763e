use std::{fs::File, io::BufReader};

use common::{CORNERED, DETOUR, NO_PLAYER, ONE_PUSH, pack};

use super::*;

const ROOM: &str = "######\n#    #\n#@$ .#\n#    #\n######\n";

#[test]
fn a_hint_is_the_next_push_or_the_one_that_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", ROOM);
    for (moves, code, hint) in [
        (
            "R",
            0,
            "# @$.#\n#    #\n######\nHint: push the box at row 3, column 4 right; the best way to the end has 1 move and 1 push",
        ),
        (
            "urDlu",
            0,
            "Hint: the game was lost by push 1, which is move 3 and took the box at row 3, column 3 down",
        ),
        ("2R", 0, "Hint: the level is solved"),
        ("l", 1, "Illegal: step 1 walks into a wall"),
    ] {
        sandbox.run(&format!("show a.xsb --after {moves}")).code(code).stdout(contains(hint));
    }
    sandbox.run("show a.xsb --after north").code(2).stderr(contains("is not a move"));
}

#[test]
fn a_saved_game_gets_a_hint_and_the_output_stays_a_pack() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sok", format!("{ROOM}\nSavegame\nur*D\n\n{ROOM}\nSnapshot\nurD\n"));
    let text = stdout(&sandbox.run("show a.sok").code(0));
    assert!(text.contains(
        "Hint: after the 2 moves of the saved game, push the box at row 3, column 3 right"
    ));
    assert!(
        text.contains("Hint: after the 3 moves of the saved game, the game was lost by push 1")
    );
    sandbox.write("shown.sok", text);
    sandbox.run("verify shown.sok").code(0).stderr(contains("2 valid"));
}

#[test]
fn a_sheet_has_every_playable_level_and_its_title_as_text() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.sok", pack(&[&format!("{DETOUR}Title: <a>&\u{ffff}ő\n"), NO_PLAYER, ONE_PUSH]));
    sandbox.run("show a.sok -o a.svg").code(1).stderr(contains("a.sok level 2"));
    let svg = sandbox.read("a.svg");
    assert!(svg.contains(">1. &lt;a&gt;&amp;ő</text>") && svg.contains(">3</text>"), "{svg}");
    assert_eq!(svg.matches("#eaa63f").count(), 2);

    sandbox.run("show a.sok --levels 3 -o a.png").code(0);
    let mut png = png::Decoder::new(BufReader::new(File::open(sandbox.path("a.png")).unwrap()))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    let frame = png.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (5 * 32 + 24, 3 * 32 + 24));
    let on_the_box = usize::from(pixels[(12 + 32 + 8) * 184 + 12 + 64 + 8]);
    assert_eq!(png.info().palette.as_ref().unwrap()[3 * on_the_box..][..3], [0xea, 0xa6, 0x3f]);
    sandbox.run("show a.sok -o a.jpg").code(2).stderr(contains(".svg, .png or .gif"));
}

/// The frames of a GIF, and what they add up to.
fn played(sandbox: &Sandbox, name: &str) -> (usize, Vec<u8>) {
    let mut gif = gif::Decoder::new(File::open(sandbox.path(name)).unwrap()).unwrap();
    let (width, mut frames) = (usize::from(gif.width()), 0);
    let mut pixels = vec![0; width * usize::from(gif.height())];
    while let Some(frame) = gif.read_next_frame().unwrap() {
        for (row, part) in (usize::from(frame.top)..).zip(frame.buffer.chunks(frame.width.into())) {
            pixels[row * width + usize::from(frame.left)..][..part.len()].copy_from_slice(part);
        }
        frames += 1;
    }
    (frames, pixels)
}

#[test]
fn an_animation_has_a_frame_for_each_move_and_ends_solved() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", pack(&[DETOUR, CORNERED]));
    let moves = stdout(&sandbox.run("show a.xsb --levels 1")).lines().last().unwrap().to_owned();
    sandbox.run("show a.xsb --levels 1 -o a.gif").code(0);
    sandbox.run(&format!("show a.xsb --levels 1 --after {moves} -o end.gif")).code(0);
    assert_eq!(played(&sandbox, "a.gif"), (21, played(&sandbox, "end.gif").1));
    sandbox.run("show a.xsb -o b.gif").code(2).stderr(contains("one level"));
    sandbox.run("show a.xsb --levels 2 -o b.gif").code(2).stderr(contains("no solution"));
}
