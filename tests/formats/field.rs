//! Layouts that people's own files have.

use sokobatch::{
    Level, Options, Verdict,
    format::{Format, ReadError, parse, parse_lurd},
    solve,
};

use crate::{ROOM, TINY, invalid, level, only, reads_as, titles};

/// A file in which `A` and `Z` alone on a line stand for two boards.
fn file(layout: &str) -> String {
    let line = |line| match line {
        "A" => TINY.into(),
        "Z" => ROOM.into(),
        _ => format!("{line}\n"),
    };
    layout.split('/').map(line).collect()
}

#[test]
fn a_file_has_its_titles_above_or_below() {
    let cases: [(&str, &[&str]); 26] = [
        ("```txt/A/; 1//Z/; 2/```", &["1", "2"]),
        ("A/; 1//Z/; 2", &["1", "2"]),
        ("A//; 1//Z//; 2", &["1", "2"]),
        ("A/Hall/Z/Yard", &["Hall", "Yard"]),
        ("A/Hall", &["Hall"]),
        ("My own levels//A/Hall//Z/Yard//A/Shed", &["Hall", "Yard", "Shed"]),
        ("My own levels//A//Level 1//Z//Level 2", &["Level 1", "Level 2"]),
        ("; 1//A//; 2//Z//The end", &["1", "2"]),
        ("; 0/A//; 1/Z", &["0", "1"]),
        ("Hall/A/Yard/Z/The end", &["Hall", "Yard"]),
        ("Hall//A/Easy//Yard//Z/Hard", &["Hall", "Yard"]),
        ("A//Yard/Z//The end", &["", "Yard"]),
        ("Title: Hall/A//Title: Yard/Z", &["Hall", "Yard"]),
        ("Title: Hall//A//Title: Yard//Z", &["Hall", "Yard"]),
        ("; Title: Hall/; Author: Ann/A/; Title: Yard/; Author: Ann/Z", &["Hall", "Yard"]),
        ("A//Title: Yard/Z", &["", "Yard"]),
        ("Title: Pack//A//Title: Hall//Z//Title: Yard", &["Hall", "Yard"]),
        ("Title: Pack//A/Title: Hall//Z", &["Hall", ""]),
        ("Level 1/'Hall'/A//; 2/'Yard'//Z", &["Level 1", "2"]),
        ("Hall/Author: Ann/A//Author: Ann/Level 2/Z", &["Hall", "Level 2"]),
        ("; My own levels/; 1/A/=====/Z", &["1", ""]),
        ("# My levels//## Hall//```/A/```//**Yard**/~~~text/Z/~~~", &["Hall", "Yard"]),
        ("Hall/[code]/A/[code]//Yard/<pre>/Z", &["Hall", "Yard"]),
        ("; once 7; took me 0:20/'Hall'/A//; once 9; took me 0:25/\"Yard\"/Z", &["Hall", "Yard"]),
        ("# 1/A//# 2/Z", &["# 1", "# 2"]),
        ("Hall/Solution/R/A//Yard/Z", &["Hall", "Yard"]),
    ];
    for (layout, wanted) in cases {
        assert_eq!(titles(file(layout)), wanted, "{layout}");
    }
}

#[test]
fn the_layout_holds_beyond_what_can_be_held() {
    let pack: String = (1..=9000).map(|number| format!("{TINY}; {number}\n\n")).collect();
    assert!(titles(pack).into_iter().eq((1..=9000).map(|number| number.to_string())));
}

#[test]
fn a_title_has_no_control_characters() {
    assert_eq!(titles(file("A/Title: a\x1b[2Jb\x07\tc\u{202e}")), ["a[2Jb c"]);
    assert_eq!(titles(crate::collection(&crate::element("a&#27;b", TINY))), ["ab"]);
}

#[test]
fn nul_bytes_part_boards() {
    for gap in ["\n\0\n", "\n\0\n\0\n", "\n\0", "\0\n", "\0", "\n\0\0\0"] {
        let pack = format!("\0One\n{}{gap}{ROOM}\0", TINY.trim_end());
        reads_as(&pack, &[TINY, ROOM]);
        assert_eq!(titles(&pack), ["One", ""], "{gap:?}");
    }
    assert_eq!(parse(format!("{TINY}\0{ROOM}")).unwrap()[1].line, 4);
}

#[test]
fn a_ruled_line_parts_closed_boards() {
    for rule in ["-", "-----", "__________", "=====", "*******", "~~~", "-----/-----"] {
        let pack = file(&format!("A/{rule}/Z/{rule}/A/{rule}"));
        let entries = parse(&pack).unwrap();
        let players = entries.iter().map(|entry| entry.level.as_ref().map(Level::player));
        assert!(players.eq([TINY, ROOM, TINY].map(|it| Ok(level(it).player()))), "{rule}");
        assert_eq!(titles(&pack), ["", "", ""]);
    }
    let entries = parse(file("A/-----/#####/# $.#/#####")).unwrap();
    assert!(entries[0].level == Ok(level(TINY)) && entries[1].level.is_err());
}

#[test]
fn a_note_beside_a_row_is_no_part_of_it() {
    for board in ["##### ; easy\n#@$.#\n#####", "#####\n#@$.#; #1 is $5\n#####\t;; ő"] {
        reads_as(board, &[TINY]);
        reads_as(format!("3 5\n{board}"), &[TINY]);
    }
    invalid("#######\n#@$.#;#\n#######", "line 2: ';'");
}

#[test]
fn whatever_looks_like_a_board_keeps_its_number() {
    for (board, suggests_symbols) in [
        ("######/#M  O#/# C  #/######", true),
        ("#######/#PXXOO#/# #   #/#######", true),
        ("WWWWW/WpcgW/W W W/WWWWW", true),
        ("11111/12341/11111", true),
        ("█████/█☺□·█/█████", true),
        ("#####  easy/#@$ #/#####", false),
        ("#####/#@$ #/#####  the end", false),
    ] {
        let entries = parse(file(&format!("A//{board}//Z"))).unwrap();
        assert_eq!(entries.len(), 3, "{board}");
        let message = entries[1].level.as_ref().unwrap_err().to_string();
        assert_eq!(message.contains("--symbols"), suggests_symbols, "{message}");
    }
}

#[test]
fn comments_in_source_code_are_no_boards() {
    for comment in [
        "# @ @ @ @ @ @/#   NOT USED/# @ @ @ @ @ @",
        "#++++++++++#/#  Helpers #/#++++++++++#",
        "# $ $ $ $/#/# $ $ $ $",
        "#..........#/#..........#/#..........#",
        "##########/# + one/# + two/##########",
        "#########/# SETUP #/#########",
        "=========/= Notes =/=========",
    ] {
        let source = file(&format!("x = 1//{comment}/y = 2"));
        assert!(matches!(parse(source), Err(ReadError::NoLevel)), "{comment}");
    }
}

#[test]
fn two_numbers_that_fit_no_side_are_a_note() {
    let entries = parse(file("2 90/Z//Next/A")).unwrap();
    assert_eq!((entries[0].format, &entries[0].level), (Format::Xsb, &Ok(level(ROOM))));
    assert_eq!(titles(file("70 1/Z//Next/A")), ["", "Next"]);
    invalid(file("9 6/Z"), "line 6: the header gives a height of 9");
    invalid("2 90\n#####\n#@$.#", "line 3: the wall has a gap");
    assert_eq!(only(file("4 9/A/")).format, Format::Judge);
}

#[test]
fn boxes_that_can_never_move_close_a_wall() {
    let closed = level("##**###\n# **  #\n#@ $ .#\n#######");
    assert_eq!(closed.fingerprint(), level("#######\n# ##  #\n#@ $ .#\n#######").fingerprint());
    // The second is too large for bitboards.
    let hall = format!("**{}**\n", " ".repeat(40)).repeat(30);
    let (edge, last) = ("*".repeat(44), format!("**@$ .{}**", " ".repeat(36)));
    for board in [closed, level(&format!("{edge}\n{edge}\n{hall}{last}\n{edge}\n{edge}"))] {
        let Verdict::Optimal(solution) = solve(&board, &Options::default()).verdict else {
            panic!()
        };
        assert_eq!(solution.pushes(), 2);
    }
}

#[test]
fn boxes_on_goals_that_could_only_leave_the_board_close_a_wall() {
    let walled = level("#######\n#     #\n#@ $ .#\n#######").fingerprint();
    for top in ["###*###", "##***##"] {
        let board = only(format!("{top}\n#     #\n#@ $ .#\n#######")).level.unwrap();
        assert_eq!(board.fingerprint(), walled);
        assert!(sokobatch::replay(&board, parse_lurd("urrU").unwrap()).is_err());
    }
    // The box is wanted inside, or another is wanted outside.
    invalid("###$###\n#  .  #\n#@ $ .#\n#######", "line 1: the wall has a gap");
    invalid("  #.#\n###*###\n#  $  #\n#@ $ .#\n#######", "line 1: the wall has a gap");
}

#[test]
fn words_and_tags_outside_the_walls_are_no_part_of_a_row() {
    for board in [
        "#####  easy\n#@$.#\n#####",
        "#####\n#@$.#  <- push this\n#####",
        "#####\n#@$.#\n#####. STOP",
        "[code]#####\n#@$.#\n#####[/code]",
        "<pre>#####\n#@$.#\n#####</pre>",
        "Try this: #####\n#@$.#\n#####",
        "\"#####\",\n\"#@$.#\",\n\"#####\"",
    ] {
        let pack = format!("{ROOM}\n{board}\n\n{ROOM}");
        for text in [serde_json::json!([ROOM, {"said": board}, ROOM]).to_string(), pack] {
            let read = parse(text).unwrap().into_iter().map(|it| it.level.unwrap().fingerprint());
            assert!(read.eq([ROOM, TINY, ROOM].map(|it| level(it).fingerprint())), "{board}");
        }
    }
    reads_as("# A comment\n".repeat(300) + "\n[code]#####\n#@$.#\n#####", &[TINY]);
    // A heading stays one.
    assert_eq!(titles(format!("##### Hall\n{TINY}")), ["Hall"]);
}

#[test]
fn a_first_row_gets_its_indent_back_where_that_is_certain() {
    for text in [ROOM.trim().into(), serde_json::json!({"board": ROOM.trim()}).to_string()] {
        let entry = only(text);
        assert_eq!(entry.level.unwrap().fingerprint(), level(ROOM).fingerprint());
        assert!(entry.warning.unwrap().contains("lost its indent"));
    }
    // The goal could be over either of the two gaps.
    invalid("#.#\n# # # #\n#@ $  #\n#######", "line ");
}

#[test]
fn a_solution_belongs_to_the_neighbour_that_it_solves() {
    let (short, long) = ("######/#@ $.#/######", "#######/#@  $.#/#######");
    for layout in [
        format!("Solution: rR/{short}//Solution: rrR/{long}"),
        format!("Hall/Solution/rR//{short}//Yard/Solution/rrR//{long}"),
        format!("{short}/Solution/rR/{long}/Solution/rrR"),
        format!("```/{short}/```/Solution: `rR`//```/{long}/```/Solution:/```/rrR/```"),
    ] {
        let entries = parse(file(&layout)).unwrap();
        let stored =
            entries.iter().map(|it| Vec::from_iter(it.solutions.iter().map(|it| &*it.text)));
        assert_eq!(Vec::from_iter(stored), [["rR"], ["rrR"]], "{layout}");
    }
}

#[test]
fn saved_games_and_titles_are_no_solutions() {
    for (notes, title) in [
        ("/Halfway/lrlrlrlrlr/", ""),
        ("/Reverse game/[r]Llrlr/l[r]lrlrlr/lrlrlrlrlr/", ""),
        ("/Reverse solution/uuuuuuuuu/", ""),
        (
            "Solution name: Dull/Own solution: dull/Solution comment:/Lull/Solution comment end:/",
            "",
        ),
        ("Solution date: 1999//2D/", "2D"),
        ("Rudder", "Rudder"),
        ("Dull", "Dull"),
        ("/LuLu/", "LuLu"),
        ("/DullDull", "DullDull"),
    ] {
        let pack = file(&format!("First/######/#@ $.#/######/Solution/rR/{notes}/Z"));
        let entries = parse(pack).unwrap();
        let stored: Vec<_> = entries[0].solutions.iter().map(|it| it.text.as_str()).collect();
        assert_eq!((stored, &*entries[1].title), (vec!["rR"], title), "{notes}");
    }
    assert_eq!(only(file("A/Solution/lu/Solution name: Mine")).solutions[0].text, "lu");
}
