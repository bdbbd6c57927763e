//! The agenda on a fake clock, with levels whose needs are known.

use super::*;

const NEVER: f64 = 1e9;

#[derive(Clone, Debug, Default)]
struct Level {
    size: u32,
    /// The seconds in one try that answer it, and that prove it.
    answer: f64,
    proof: f64,
    improves: bool,
    answered_at: Option<f64>,
    is_proven: bool,
    spent: f64,
}

fn level(size: u32, answer: f64, proof: f64) -> Level {
    Level { size, answer, proof, ..Level::default() }
}

/// Runs two workers for up to `total` seconds, and gives the time at which they stop.
fn simulate(levels: &mut [Level], total: f64, cap: f64) -> f64 {
    let time = Duration::from_secs_f64;
    let mut agenda = Agenda::new(2, time(total));
    for (index, level) in levels.iter().enumerate() {
        let standing = Standing::Unanswered(level.size);
        agenda.add(Open { level: index, standing, longest: time(0.05), allowance: time(cap) });
    }
    agenda.note_answer(0);
    let (mut now, mut running) = (Duration::ZERO, Vec::<(Duration, Turn<usize>)>::new());
    loop {
        while running.len() < 2
            && let Some(turn) = agenda.take(now)
        {
            let level = &levels[turn.open.level];
            let needed = if level.answered_at.is_some() { level.proof } else { level.answer };
            running.push((turn.limit.min(time(needed)), turn));
            running.last_mut().unwrap().0 += now;
        }
        running.sort_by_key(|(ends, _)| std::cmp::Reverse(*ends));
        let Some((ends, Turn { mut open, limit, ticket })) = running.pop() else {
            return now.as_secs_f64();
        };
        let (level, used) = (&mut levels[open.level], ends - ticket.starts);
        (now, level.spent) = (ends, level.spent + used.as_secs_f64());
        (open.allowance, open.longest) = (open.allowance - used, open.longest.max(used));
        if level.answered_at.is_some() {
            level.is_proven = limit >= time(level.proof);
            open.standing = if level.improves { Standing::Improving } else { Standing::Stale };
        } else if limit >= time(level.answer) {
            (level.answered_at, level.is_proven) = (Some(now.as_secs_f64()), level.proof == 0.0);
            (open.standing, open.longest) = (Standing::Improving, time(0.05));
        }
        let is_open = !level.is_proven && open.allowance > open.longest;
        agenda.give_back(ticket, now, level.answered_at.is_some(), is_open.then_some(open));
    }
}

#[test]
fn it_ends_on_time_or_when_all_is_proven() {
    let mut hard = vec![level(3, 1.0, NEVER), level(4, NEVER, NEVER), level(3, NEVER, NEVER)];
    assert!((99.9..=100.0).contains(&simulate(&mut hard, 100.0, NEVER)));
    let mut easy = vec![level(3, 0.5, 2.0); 4];
    assert!(simulate(&mut easy, 3600.0, NEVER) < 10.0 && easy.iter().all(|it| it.is_proven));
}

#[test]
fn easy_levels_are_not_stuck_behind_hard_ones() {
    let mut levels = vec![level(3, NEVER, NEVER); 20];
    levels.push(level(3, 0.5, NEVER));
    simulate(&mut levels, 8.0 * 3600.0, NEVER);
    assert!(levels[20].answered_at.is_some_and(|at| at < 60.0), "{:?}", levels[20]);
}

#[test]
fn answers_come_before_proofs_but_do_not_starve_them() {
    let mut levels = vec![level(3, 0.2, NEVER); 10];
    levels.extend(vec![level(3, 10.0, NEVER); 5]);
    levels.extend(vec![level(3, NEVER, NEVER); 5]);
    simulate(&mut levels, 100.0, NEVER);
    assert!(levels[..15].iter().all(|level| level.answered_at.is_some()), "{levels:?}");
    assert!(levels[..10].iter().all(|level| level.spent > 1.0), "{levels:?}");
}

#[test]
fn levels_that_still_improve_get_more() {
    let mut levels = vec![level(3, 0.2, NEVER); 20];
    levels[10..].iter_mut().for_each(|level| level.improves = true);
    simulate(&mut levels, 1000.0, NEVER);
    let spent = |levels: &[Level]| levels.iter().map(|level| level.spent).sum::<f64>();
    assert!(spent(&levels[10..]) > 2.5 * spent(&levels[..10]), "{levels:?}");
}

#[test]
fn a_cap_holds_and_most_of_it_goes_to_one_try() {
    let mut levels = vec![level(3, 8.0, NEVER), level(3, NEVER, NEVER)];
    assert!(simulate(&mut levels, 1000.0, 10.0) < 11.0);
    assert!(levels[0].answered_at.is_some() && levels.iter().all(|it| it.spent <= 10.0));
}

#[test]
fn it_answers_as_many_as_the_best_fixed_limit_where_size_tells() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut levels: Vec<_> = (0..200)
        .map(|index| {
            let size = index % 4;
            let answer = 0.1 * 100_f64.powf(random.f64()) * 10_f64.powi(size as i32);
            level(size, answer, 0.0)
        })
        .collect();
    let fits = |&limit: &f64| levels.iter().map(|it| it.answer.min(limit)).sum::<f64>() <= 400.0;
    let fixed = (1..1000).map(|tenths| f64::from(tenths) / 10.0).rfind(fits).unwrap();
    let by_fixed = levels.iter().filter(|level| level.answer <= fixed).count();
    simulate(&mut levels, 200.0, NEVER);
    let by_passes = levels.iter().filter(|level| level.answered_at.is_some()).count();
    assert!(by_passes >= by_fixed, "{by_passes} against {by_fixed}");
}
