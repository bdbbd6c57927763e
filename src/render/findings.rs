//! What `analyze` has found, as a row of a table, in sentences, and as marks on the board.

use foldhash::HashSet;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::{
    Cell, Game, Level, Limit,
    analysis::{Analysis, Shortcut, ShortcutKind, pack::Analyzed},
    format::text::guard_formula,
    units,
};

/// A row and a column, counted from 1.
type Place = [usize; 2];

fn place(cell: Cell) -> Place {
    [cell.row + 1, cell.column + 1]
}

/// A level's findings. In JSON what is undecided or does not apply is `null`.
#[derive(Serialize)]
pub struct Row<'a> {
    file: &'a str,
    level: Option<u64>,
    title: &'a str,
    fingerprint: Option<String>,
    boxes: Option<u64>,
    objective: Option<&'static str>,
    status: &'static str,
    decided: Option<bool>,
    moves: Option<u64>,
    pushes: Option<u64>,
    fewest_pushes: Option<u64>,
    difficulty: Option<f64>,
    solutions: Option<Box<RawValue>>,
    solutions_differ: Option<bool>,
    shortcut: Option<&'static str>,
    shortcut_after: Option<usize>,
    dead_squares: Option<Vec<Place>>,
    idle_boxes: Option<Vec<Place>>,
    spare_floor: Option<Vec<Place>>,
    unused_floor: Option<Vec<Place>>,
    spare_pairs: Option<Vec<[Place; 2]>>,
    dead_boxes: Option<Vec<Place>>,
    mends: Option<Vec<Place>>,
    solution: Option<&'a str>,
    shortcut_solution: Option<String>,
    message: &'a str,
}

impl<'a> Row<'a> {
    pub const HEADER: &'static str = "file,level,title,fingerprint,boxes,objective,status,decided,moves,pushes,\
        fewest_pushes,difficulty,solutions,solutions_differ,shortcut,shortcut_after,dead_squares,idle_boxes,\
        spare_floor,unused_floor,spare_pairs,dead_boxes,mends,solution,shortcut_solution,message";

    pub fn of(Analyzed { record, found }: &'a Analyzed) -> Self {
        let found = found.as_ref().map(|it| &it.1);
        let places = |cells: fn(&Analysis) -> Option<&Vec<Cell>>| {
            found.and_then(cells).map(|it| it.iter().copied().map(place).collect())
        };
        let shortcut = found.and_then(|it| it.shortcut.as_ref());
        let pairs = found.and_then(|it| it.spare_pairs.as_ref());
        Self {
            file: &record.file,
            level: record.level,
            title: &record.title,
            fingerprint: record.fingerprint.map(|it| it.to_string()),
            boxes: record.boxes,
            objective: record.objective.map(|it| it.name()),
            status: record.status.name(),
            decided: found.map(|it| it.stopped_by.is_none()),
            moves: record.moves,
            pushes: record.pushes,
            fewest_pushes: found.and_then(|it| it.fewest_pushes),
            difficulty: found.and_then(|it| it.difficulty),
            solutions: found
                .and_then(|it| RawValue::from_string(it.solutions.as_ref()?.to_string()).ok()),
            solutions_differ: found.and_then(|it| it.solutions_differ),
            shortcut: shortcut.map(|it| it.as_ref().map_or("none", |it| it.kind.name())),
            shortcut_after: shortcut.and_then(|it| Some(it.as_ref()?.after)),
            dead_squares: places(|it| Some(&it.dead_squares)),
            idle_boxes: places(|it| it.idle_boxes.as_ref()),
            spare_floor: places(|it| it.spare_floor.as_ref()),
            unused_floor: places(|it| it.unused_floor.as_ref()),
            spare_pairs: pairs
                .map(|it| it.iter().map(|&(from, to)| [from, to].map(place)).collect()),
            dead_boxes: places(|it| it.dead_boxes.as_ref()),
            mends: places(|it| it.mends.as_ref()),
            solution: record.moves.map(|_| &*record.solution),
            shortcut_solution: shortcut.and_then(|it| Some(it.as_ref()?.solution.to_lurd())),
            message: &record.message,
        }
    }

    /// Its cells in a CSV file. A place is `r3c4`, which no spreadsheet takes for a time, and an empty list is `none`.
    pub fn cells(&self) -> [String; 26] {
        fn plain(value: Option<impl ToString>) -> String {
            units::or_empty(value, |it| it.to_string())
        }
        fn list<T>(items: &Option<Vec<T>>, show: impl Fn(&T) -> String) -> String {
            let words = |items: &Vec<T>| Vec::from_iter(items.iter().map(show)).join(" ");
            units::or_empty(
                items.as_ref(),
                |it| if it.is_empty() { "none".into() } else { words(it) },
            )
        }
        let (text, yes) = (|it| guard_formula(it).into_owned(), |it| if it { "yes" } else { "no" });
        let place = |[row, column]: &Place| format!("r{row}c{column}");
        [
            text(self.file),
            plain(self.level),
            text(self.title),
            plain(self.fingerprint.as_ref()),
            plain(self.boxes),
            plain(self.objective),
            self.status.into(),
            plain(self.decided.map(yes)),
            plain(self.moves),
            plain(self.pushes),
            plain(self.fewest_pushes),
            plain(self.difficulty),
            plain(self.solutions.as_ref()),
            plain(self.solutions_differ.map(yes)),
            plain(self.shortcut),
            plain(self.shortcut_after),
            list(&self.dead_squares, place),
            list(&self.idle_boxes, place),
            list(&self.spare_floor, place),
            list(&self.unused_floor, place),
            list(&self.spare_pairs, |[from, to]| format!("{}>{}", place(from), place(to))),
            list(&self.dead_boxes, place),
            list(&self.mends, place),
            plain(self.solution),
            plain(self.shortcut_solution.as_ref()),
            text(self.message),
        ]
    }
}

/// One kind of finding on a board.
pub struct Marks {
    pub symbol: char,
    pub cells: Vec<Cell>,
    pub meaning: &'static str,
}

/// The kinds that a level has. A cell that has two gets the later.
pub fn marks(found: &Analysis) -> Vec<Marks> {
    let pairs = found.spare_pairs.iter().flatten();
    let kinds = [
        ('x', Some(found.dead_squares.clone()), "a box here gets to no goal"),
        ('w', found.spare_floor.clone(), "any one of these can be a wall"),
        ('W', found.unused_floor.clone(), "all of these can be walls at once"),
        (
            'P',
            Some(pairs.clone().map(|it| it.0).collect()),
            "this box can go with its goal, and the rest stays the same",
        ),
        (
            'p',
            Some(pairs.filter(|it| it.0 != it.1).map(|it| it.1).collect()),
            "the goal of such a box",
        ),
        ('I', found.idle_boxes.clone(), "this box need never move"),
        ('D', found.dead_boxes.clone(), "these boxes are lost even without the others"),
        ('M', found.mends.clone(), "without any one of these walls, there is a solution"),
    ];
    let (mut marks, mut taken) = (Vec::new(), HashSet::default());
    for (symbol, cells, meaning) in kinds.into_iter().rev() {
        let cells = Vec::from_iter(cells.into_iter().flatten().filter(|&it| taken.insert(it)));
        marks.extend((!cells.is_empty()).then_some(Marks { symbol, cells, meaning }));
    }
    marks.reverse();
    marks
}

/// The rows of a board with these `marks` on it.
pub fn marked(level: &Level, marks: &[Marks]) -> Vec<String> {
    let mut rows =
        Vec::from_iter(Game::new(level).rows().iter().map(|it| Vec::from_iter(it.chars())));
    for Marks { symbol, cells, .. } in marks {
        cells.iter().for_each(|cell| rows[cell.row][cell.column] = *symbol);
    }
    rows.into_iter().map(String::from_iter).collect()
}

/// The findings that are no marks, each with its subject.
pub fn sentences(found: &Analysis) -> Vec<(&'static str, String)> {
    let mut lines = Vec::from_iter(found.difficulty.map(|it| ("Difficulty", format!("{it:.2}"))));
    if let Some(pushes) = found.fewest_pushes {
        let pushes = units::counted(pushes, units::PUSHES);
        lines.push((
            "Fewest pushes",
            match (&found.solutions, found.solutions_differ) {
                (Some(count), _) if count.to_u64() == Some(1) => {
                    format!("{pushes}, in just one way")
                }
                (Some(count), Some(false)) => {
                    format!("{pushes}, in {count} ways that differ only in order")
                }
                (Some(count), _) => {
                    format!("{pushes}, in {count} ways that differ in more than order")
                }
                (None, _) => pushes,
            },
        ));
    }
    lines.extend(found.shortcut.as_ref().map(|it| {
        ("Shortcut", it.as_ref().map_or("none: the stored solution is a best one".into(), shortcut))
    }));
    if found.mends.as_ref().is_some_and(Vec::is_empty) {
        lines.push(("Mends", "no single wall".into()));
    }
    let undecided = |limit| match limit {
        Limit::NoEngine => "the board is too large for some questions",
        Limit::Nodes => "some questions; raise --node-limit",
        Limit::Memory | Limit::SharedMemory => "some questions; raise --memory-limit",
        _ => "some questions; raise --time-limit",
    };
    lines.extend(found.stopped_by.map(|limit| ("Undecided", undecided(limit).into())));
    lines
}

fn shortcut(Shortcut { solution, kind, after }: &Shortcut) -> String {
    let place = if *after == 0 { "from the start".into() } else { format!("after push {after}") };
    let how = match kind {
        ShortcutKind::Walk => "the same pushes with a shorter walk",
        ShortcutKind::Order => "the same pushes in another order",
        ShortcutKind::Idea => "another idea",
    };
    format!("{how} {place}, in {}: {solution}", units::length(solution.length()))
}
