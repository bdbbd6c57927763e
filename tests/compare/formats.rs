//! The five output formats.

use predicates::str::contains;
use quick_xml::events::Event;

use super::*;

const TITLE: &str = "<script>|*\x1b[2J&";

fn sandbox() -> Sandbox {
    reports(
        "file,level,title,fingerprint,status,moves,pushes,nodes,time_ms",
        "p,1,,A,solved,5,1,100,20 p,2,,B,optimal,3,1,10,1 p,3,,C,solved,3,1,10,1",
        &format!("p,1,{TITLE},A,solved,7,1,300,20 p,2,,B,optimal,3,1,10,1 p,3,,D,solved,3,1,10,1"),
    )
}

#[test]
fn the_table_ends_with_the_verdict() {
    let expected = "\
OLD is old.csv: 3 levels, 3 solved.
NEW is new.csv: 3 levels, 3 solved.

1 longer solution
  File  Level  Title           OLD         NEW         Note
  p         1  <script>|*[2J&  solved 5/1  solved 7/1  +2 moves

1 changed board
  File  Level  OLD         NEW
  p         3  solved 3/1  solved 3/1

Cost of the levels that both runs solved
  Cost   Levels    OLD    NEW  Total  Geometric mean
  nodes       2    110    310  ×2.82          +73.2%
  time        1  20 ms  20 ms     0%              0%
Timing leaves out 1 level under 10 ms in both runs.

1 level with more nodes
  File  Level  Title           OLD  NEW  Change
  p         1  <script>|*[2J&  100  300      ×3

Failed: 1 longer solution
1 level unchanged, 1 changed board.
";
    assert_eq!(stdout(&sandbox(), "compare old.csv new.csv", 1), expected);
}

#[test]
fn markdown_leads_with_the_verdict_and_escapes_titles() {
    let text = stdout(&sandbox(), "compare old.csv new.csv --format markdown", 1);
    assert!(text.starts_with("## Failed: 1 longer solution\n"), "{text}");
    assert!(
        text.contains(r"| p    |     1 | &lt;script&gt;\|\*\[2J&amp; | solved 5/1 |"),
        "{text}"
    );
}

#[test]
fn json_keeps_titles_as_they_are() {
    assert_eq!(json(&sandbox(), "old.csv new.csv", 1)["changes"][0]["new"]["title"], TITLE);
}

#[test]
fn junit_has_a_case_for_each_level_and_gate() {
    let sandbox = sandbox();
    for name in ["old.csv", "new.csv"] {
        sandbox.write(name, sandbox.read(name).replace("\np,", "\n<&'\x01>,"));
    }
    let xml = stdout(&sandbox, "compare old.csv new.csv -f junit --max-node-growth 5%", 1);
    let mut reader = quick_xml::Reader::from_str(&xml);
    let mut elements = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => elements.push(format!("{:?}", tag.name())),
            Event::Eof => break,
            _ => {}
        }
    }
    let count = |name: &str| elements.iter().filter(|element| element.contains(name)).count();
    assert_eq!(["testcase", "failure", "skipped"].map(count), [4, 2, 1]);
    assert!(xml.contains(r#"tests="3" failures="1" errors="0" skipped="1""#), "{xml}");
    assert!(
        xml.contains(r#"<testcase classname="levels.&lt;&amp;&apos;&gt;" name="level 1""#),
        "{xml}"
    );
}

#[test]
fn html_has_its_plots_and_only_its_own_script() {
    let sandbox = sandbox();
    sandbox
        .run("compare old.csv new.csv -o out/c.html")
        .code(1)
        .stdout("")
        .stderr(contains("Failed"));
    let page = sandbox.read("out/c.html");
    for part in ["Nodes, old against new", "p level 1: 100 → 300", "Solved over time", "&lt;script"]
    {
        assert!(page.contains(part), "{part}");
    }
    assert_eq!(page.matches("<script").count(), 1);
}

#[test]
fn long_lists_are_cut_unless_all_is_asked_for() {
    let rows = |status| (1..=25).map(|level| format!("p,{level},{status} ")).collect::<String>();
    let sandbox = reports("file,level,status", &rows("solved"), &rows("timeout"));
    let table = stdout(&sandbox, "compare old.csv new.csv", 1);
    assert_eq!((table.matches("timeout").count(), table.contains("And 5 more")), (20, true));
    assert_eq!(stdout(&sandbox, "compare old.csv new.csv --all", 1).matches("timeout").count(), 25);
}

#[test]
fn the_output_never_replaces_an_input() {
    let sandbox = sandbox();
    let before = sandbox.read("new.csv");
    sandbox.run("compare old.csv new.csv -o ./new.csv").code(2).stderr(contains("is an input"));
    assert_eq!(sandbox.read("new.csv"), before);
}

#[test]
fn every_format_gives_the_cause_of_an_error() {
    let sandbox = reports(
        "file,level,status,message",
        "p,1,solved, p,2,timeout,",
        "p,1,error,misstep p,2,error,segfault",
    );
    for format in ["table", "markdown", "json", "junit", "html"] {
        let text = stdout(&sandbox, &format!("compare old.csv new.csv -f {format}"), 1);
        assert!(text.contains("NEW: misstep") && text.contains("NEW: segfault"), "{text}");
    }
}
