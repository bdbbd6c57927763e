//! A comparison as JUnit XML, which CI services show as test results.

use std::io::{self, Write};

use foldhash::{HashMap, HashSet};
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
    writer::ElementWriter,
};

use super::{
    costs::{amounts, gate, movers, with_interval},
    note, result,
};
use crate::{
    compare::{Change, Class, Comparison, Cost, Gate, Metric},
    render::escape::printable,
    units,
};

type Xml<'a> = Writer<&'a mut dyn Write>;
type Element<'a, 'b> = ElementWriter<'a, &'b mut dyn Write>;

/// A test case for each level and for each limit on cost. A regression is a failure, and a
/// changed board or an inconclusive gate is skipped.
pub fn write_junit(comparison: &Comparison, rows: usize, out: &mut dyn Write) -> io::Result<()> {
    let gates: Vec<_> = comparison.costs.iter().filter(|cost| cost.limit.is_some()).collect();
    let levels = [
        comparison.levels().count(),
        comparison.regressions(),
        comparison.count(Class::BoardChanged),
    ];
    let limits = [
        gates.len(),
        gates.iter().filter(|cost| cost.is_over_limit()).count(),
        gates.iter().filter(|cost| cost.gate() == Some(Gate::Inconclusive)).count(),
    ];
    let all = [0, 1, 2].map(|at| levels[at] + limits[at]);

    let mut xml = Writer::new_with_indent(out, b' '.into(), 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    // The schema of Jenkins has no count of the skipped at the top.
    suite(xml.create_element("testsuites"), "sokobatch compare", &all[..2]).write_inner_content(
        |xml| {
            suite(xml.create_element("testsuite"), "levels", &levels).write_inner_content(
                |xml| {
                    write_levels(comparison, xml)?;
                    write_movers(comparison, rows, xml)?;
                    write_text("system-err", &comparison.warnings().join(" "), xml)
                },
            )?;
            if !gates.is_empty() {
                suite(xml.create_element("testsuite"), "cost", &limits).write_inner_content(
                    |xml| gates.iter().try_for_each(|it| write_gate(it, xml)),
                )?;
            }
            Ok(())
        },
    )?;
    writeln!(xml.into_inner())
}

/// `counts` are the tests, the failures and, if it has a third, the skipped.
fn suite<'a, 'b>(element: Element<'a, 'b>, name: &str, counts: &[usize]) -> Element<'a, 'b> {
    let counts: Vec<_> = counts.iter().map(ToString::to_string).collect();
    element
        .with_attributes([
            ("name", name),
            ("tests", &counts[0]),
            ("failures", &counts[1]),
            ("errors", "0"),
        ])
        .with_attributes(counts.get(2).map(|skipped| ("skipped", &**skipped)))
}

fn case<'a, 'b>(xml: &'a mut Xml<'b>, class: &str, name: &str) -> Element<'a, 'b> {
    xml.create_element("testcase").with_attributes([("classname", class), ("name", name)])
}

/// A class for each file. Jenkins groups by what stands before the last dot, so that is the folder:
/// `packs/easy.xsb` is `levels.packs.easy_xsb`. GitLab drops a test whose class and name it has seen.
#[derive(Default)]
struct Classes<'a> {
    of_file: HashMap<&'a str, String>,
    taken: HashSet<String>,
}

impl<'a> Classes<'a> {
    fn of(&mut self, file: &'a str) -> &str {
        self.of_file.entry(file).or_insert_with(|| {
            let plain =
                format!("levels.{}", printable(file).replace('.', "_").replace(['/', '\\'], "."));
            let numbered = (2..).map(|number| format!("{plain}~{number}"));
            let mut names = std::iter::once(plain.clone()).chain(numbered);
            names.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
        })
    }
}

fn write_levels(comparison: &Comparison, xml: &mut Xml) -> io::Result<()> {
    let mut classes = Classes::default();
    comparison
        .levels()
        .try_for_each(|change| write_level(&change, classes.of(change.latest().file()), xml))
}

fn write_movers(comparison: &Comparison, rows: usize, xml: &mut Xml) -> io::Result<()> {
    let lines = comparison.costs.iter().flat_map(|cost| {
        movers(cost, rows).into_iter().flatten().map(|mover| {
            let (metric, [old, new]) = (cost.name, amounts(cost, mover));
            let (place, ratio) = (units::place(mover.level.place()), units::ratio(mover.ratio));
            format!("{metric} of {place}: {old} in OLD, {new} in NEW, {ratio}\n")
        })
    });
    write_text("system-out", &lines.collect::<String>(), xml)
}

/// An element with some lines of text, unless there are none.
fn write_text(name: &str, text: &str, xml: &mut Xml) -> io::Result<()> {
    let lines: Vec<_> = text.lines().map(printable).collect();
    if !lines.is_empty() {
        xml.create_element(name).write_text_content(BytesText::new(&lines.join("\n")))?;
    }
    Ok(())
}

fn write_level(change: &Change, class: &str, xml: &mut Xml) -> io::Result<()> {
    let side = change.latest();
    let mut name =
        side.level().map_or_else(|| "whole file".into(), |level| format!("level {level}"));
    if change.new.is_none() {
        // Another level may have its number now, and test names must differ.
        name.push_str(" of OLD");
    }
    let mut case = case(xml, class, &name);
    if let Some(time) = change.new.and_then(|new| new.cost(Metric::Time)) {
        case = case.with_attribute(("time", format!("{:.3}", time as f64 / 1e6).as_str()));
    }
    let Some(class) = change.class else { return case.write_empty().map(drop) };
    let [old, new] = [change.old, change.new].map(|side| side.map_or("absent".into(), result));
    let mut message = format!("{}: {old} in OLD, {new} in NEW", class.nouns().0);
    let note = note(change);
    if !note.is_empty() {
        message = format!("{message}; {note}");
    }
    let failure = class.is_regression().then_some(class.name());
    write_outcome(case, failure, class == Class::BoardChanged, &message)
}

fn write_gate(cost: &Cost, xml: &mut Xml) -> io::Result<()> {
    let mut message = format!("limit {}", gate(cost).unwrap_or_default());
    if let Some((total, mean)) = cost.total.zip(cost.mean) {
        let [total, mean] = [total, mean].map(with_interval);
        message = format!("total {total}, geometric mean {mean}; {message}");
    }
    let failure = cost.is_over_limit().then_some("over_limit");
    write_outcome(
        case(xml, "cost.limits", cost.name),
        failure,
        cost.gate() == Some(Gate::Inconclusive),
        &message,
    )
}

fn write_outcome(
    case: Element,
    failure: Option<&str>,
    skipped: bool,
    message: &str,
) -> io::Result<()> {
    let message = &*printable(message);
    case.write_inner_content(|xml| {
        match failure {
            Some(kind) => xml
                .create_element("failure")
                .with_attributes([("type", kind), ("message", message)])
                .write_text_content(BytesText::new(message)),
            None if skipped => {
                xml.create_element("skipped").with_attribute(("message", message)).write_empty()
            }
            None => xml.create_element("system-out").write_text_content(BytesText::new(message)),
        }
        .map(drop)
    })
    .map(drop)
}
