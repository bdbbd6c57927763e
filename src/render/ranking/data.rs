//! A ranking for spreadsheets and scripts.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::scores;
use crate::{
    compare::Side,
    format::text::guard_formula,
    rank::{Ranking, Score, Tally},
};

/// A [`Tally`] under the names that both formats have.
#[derive(Serialize)]
struct Figures {
    levels: usize,
    solved: usize,
    optimal: usize,
    unsolvable: usize,
    errors: usize,
    only: usize,
    within_1s: Option<usize>,
    within_10s: Option<usize>,
    within_60s: Option<usize>,
    best_in_moves: usize,
    moves_over_best: Option<f64>,
    best_in_pushes: usize,
    pushes_over_best: Option<f64>,
    right: usize,
    too_long: usize,
    points: f64,
}

impl From<&Tally> for Figures {
    fn from(tally: &Tally) -> Self {
        let &Tally { levels, solved, optimal, unsolvable, errors, only, .. } = tally;
        let [within_1s, within_10s, within_60s] = tally.within();
        let [moves, pushes] = tally.lengths;
        let rounded = |ratio: f64| (ratio * 1e6).round() / 1e6;
        Self {
            levels,
            solved,
            optimal,
            unsolvable,
            errors,
            only,
            within_1s,
            within_10s,
            within_60s,
            best_in_moves: moves.best,
            moves_over_best: moves.mean_ratio().map(rounded),
            best_in_pushes: pushes.best,
            pushes_over_best: pushes.mean_ratio().map(rounded),
            right: tally.right,
            too_long: tally.too_long,
            points: tally.points as f64 / 1e3,
        }
    }
}

/// A row for each run with an empty `pack`, and then one for each run and pack.
pub fn write_csv(ranking: &Ranking, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Key<'a> {
        run: &'a str,
        pack: &'a str,
    }
    #[derive(Serialize)]
    struct Place {
        rank: Option<usize>,
    }
    let ranks = ranking.runs.iter().map(|run| Some(run.rank)).chain([None]);
    let totals =
        scores(ranking).zip(ranks).map(|((run, score), rank)| (run, "", &score.total, rank));
    let packs = scores(ranking).flat_map(|(run, score)| {
        score.packs.iter().map(move |(pack, tally)| (run, &**pack, tally, None))
    });
    let mut table = csv::Writer::from_writer(out);
    for (run, pack, tally, rank) in totals.chain(packs) {
        let key = Key { run: &guard_formula(run), pack: &guard_formula(pack) };
        table.serialize((key, Figures::from(tally), Place { rank }))?;
    }
    table.flush()
}

/// One object, with every list whole.
pub fn write_json(ranking: &Ranking, out: &mut dyn Write) -> io::Result<()> {
    let level =
        |side: &Side| json!({"file": side.file(), "level": side.level(), "title": side.title()});
    let figures = |score: &Score| {
        let mut value = json!(Figures::from(&score.total));
        let packs = score.packs.iter().map(|(pack, it)| (pack.clone(), json!(Figures::from(it))));
        value["packs"] = Value::Object(packs.collect());
        value
    };
    let runs = ranking.runs.iter().map(|run| {
        let mut value = figures(&run.score);
        value["name"] = json!(run.name);
        value["rank"] = json!(run.rank);
        value["path"] = json!(run.results.name);
        value["command"] =
            json!(run.results.manifest.as_ref().and_then(|it| it.settings.command()));
        value["only_levels"] = run.only.iter().map(level).collect();
        value
    });
    let contradictions = ranking.contradictions.iter().map(|(side, why)| {
        let mut value = level(side);
        value["reason"] = json!(why);
        value
    });
    let whole = json!({
        "format_version": 1,
        "runs": runs.collect::<Value>(),
        "together": figures(&ranking.together),
        "contradictions": contradictions.collect::<Value>(),
        "warnings": ranking.warnings,
    });
    writeln!(out, "{whole:#}")
}
