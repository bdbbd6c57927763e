//! The checker accepts what the solver proves, and nothing that exhaustive search refutes.

use fastrand::Rng;

use super::{
    boards::{level_with_goal_room, level_with_solution, random_level, symmetric_level},
    eager, facts, naive, rounds,
};
use crate::{
    Level, Objective, Options, Verdict,
    certificate::{self, Certificate, Corral, Fault, Meter, Search, Side},
    search::{
        board::{Bitboard, Forward},
        findings::Findings,
        params::Params,
        proof::{Facts, deadlock::Pattern},
        schedule::run_on,
        stats::Counter,
    },
    solve,
};

const COUNTING: [Objective; 4] =
    [Objective::Moves, Objective::Pushes, Objective::MovesPushes, Objective::PushesMoves];

fn check(level: &Level, certificate: &Certificate) -> Result<(), Fault> {
    certificate::check(level, certificate, &mut Meter::new(&mut |_| true))
}

/// The verdict, and the certificate as a run would keep it.
fn certify(level: &Level, options: Options) -> (Verdict, Option<Certificate>) {
    let outcome = solve(level, &Options { certify: true, ..options });
    let trim = |mut it: Box<Certificate>| {
        certificate::trim(level, &mut it, &mut Meter::new(&mut |_| true)).unwrap();
        Certificate::parse(&serde_json::to_vec(&it).unwrap()).unwrap()
    };
    (outcome.verdict, outcome.certificate.map(trim))
}

fn small_level(random: &mut Rng, round: usize) -> Level {
    let boxes = random.usize(2..=4);
    match round % 4 {
        0 => symmetric_level(random),
        1 => random_level(random, 11, 9, boxes),
        2 => level_with_goal_room(random, boxes.min(3)),
        _ => random_level(random, 6, 6, boxes),
    }
}

/// Each kind of proof: by the searches for easy levels and for hard ones, by relaxation, and on a huge board.
fn settings() -> [Params; 4] {
    let eager =
        Params { corral_sightings: 1, corrals: 1000, subset_boxes: 2, group_delay: 0, ..eager() };
    let relaxing = Params { bidirectional: 1, astar: 1, relaxed: 2000, group_nodes: 300, ..eager };
    [Params::default(), eager, relaxing, Params { bitboards: false, ..Params::default() }]
}

/// The same certificate for the least claim that is false, if its own is the most that is true.
fn one_too_high(mut certificate: Certificate) -> Option<Certificate> {
    use certificate::Objective::{Moves, Pushes};
    let place = usize::from(!matches!(certificate.claim.objective, Moves | Pushes));
    certificate.claim.bound.as_mut()?[place] += 1;
    Some(certificate)
}

#[test]
fn every_proof_is_accepted_and_none_that_is_one_too_high() {
    let (mut random, mut seen) = (Rng::with_seed(51), [0; 4]);
    for round in 0..rounds(320) {
        let (level, objective) = (small_level(&mut random, round), COUNTING[random.usize(..4)]);
        let (params, require_push) = (settings()[round / 4 % 4], random.bool());
        let (verdict, certificate) =
            certify(&level, Options { objective, params, require_push, ..Options::default() });
        let certificate = certificate.unwrap_or_else(|| panic!("{verdict:?} on\n{level}"));
        assert_eq!(check(&level, &certificate), Ok(()), "{certificate:?} on\n{level}");
        assert_eq!(certificate.claim.bound.is_none(), matches!(verdict, Verdict::Unsolvable(_)));

        let Certificate { areas, groups, corrals, claim, .. } = &certificate;
        let has = [areas.len(), *groups, corrals.len(), claim.bound.is_none().into()];
        seen.iter_mut().zip(has).for_each(|(seen, has)| *seen += has.min(1));
        if let Some(mut forged) = one_too_high(certificate) {
            assert_eq!(check(&level, &forged), Err(Fault::Beaten), "{forged:?} on\n{level}");
            forged.claim.bound = None;
            assert_eq!(check(&level, &forged), Err(Fault::Beaten), "{forged:?} on\n{level}");
        }
    }
    assert!(seen.iter().all(|&count| count >= 3), "{seen:?}");
}

#[test]
fn the_bounds_of_relaxed_searches_and_their_sums_are_accepted() {
    let (mut random, mut counts) = (Rng::with_seed(56), [0; 3]);
    for round in 0..rounds(150) {
        let level = level_with_goal_room(&mut random, 4 + round % 3);
        let params = Params {
            bidirectional: 0,
            astar: 0,
            fess: 1,
            repair: 1,
            optimizer: 1,
            ..settings()[2]
        };
        let options = Options {
            objective: Objective::Pushes,
            params,
            node_limit: Some(20_000),
            ..Options::default()
        };
        let certificate = certify(&level, options).1.unwrap();
        assert_eq!(check(&level, &certificate), Ok(()), "{certificate:?} on\n{level}");
        counts[certificate.relaxations.len().min(2)] += 1;
    }
    assert!(counts.iter().all(|&count| count >= 3), "{counts:?}");
}

#[test]
fn the_bound_of_a_search_that_is_cut_short_is_accepted() {
    let (mut random, mut count) = (Rng::with_seed(52), 0);
    for round in 0..rounds(40) {
        let (level, objective) =
            (level_with_solution(&mut random, 8, 8).0, Objective::ALL[round % 5]);
        let options = Options {
            objective,
            params: settings()[round % 4],
            node_limit: Some(4000),
            ..Options::default()
        };
        if let (verdict, Some(certificate)) = certify(&level, options) {
            assert_eq!(check(&level, &certificate), Ok(()), "{certificate:?} on\n{level}");
            count += usize::from(!matches!(verdict, Verdict::Optimal(_)));
        }
    }
    assert!(count >= 20, "{count}");
}

/// Changes one hint by lot, to anything that the format allows on a board of so many squares.
fn tamper(it: &mut Certificate, size: usize, random: &mut Rng) {
    let (side, square) = (Side::BOTH[random.usize(..2)], random.usize(..size));
    let some = |random: &mut Rng, size: usize, odds: u8| {
        Vec::from_iter((0..size).filter(|_| random.u8(..odds) == 0))
    };
    it.heights.resize(size, [0; 4]);
    it.altitudes.resize(size, 0);
    match random.u8(..8) {
        0 => it.heights[square] = it.heights[square].map(|height| height.saturating_add(1)),
        1 => it.heights[square][random.usize(..4)] -= 2,
        2 => it.altitudes[square] += random.i32(-2..=2),
        3 => it.groups = random.usize(..5),
        4 => it.areas.push(certificate::Area { side, squares: some(random, size, 12) }),
        5 => it.corrals.push(Corral {
            side,
            player: square,
            boxes: some(random, size, 14),
            zone: some(random, size, 1),
        }),
        6 => it.search = Some(Search { side, radius: [random.u32(..12), random.u32(..9)] }),
        _ => {
            if let Some(last) = it.relaxations.last_mut() {
                last.waste = last.waste.map(|waste| waste + 2);
                last.charges.extend(some(random, 4 * size, 40).into_iter().map(|push| (push, 2)));
                last.sinks = some(random, size, 20);
            }
        }
    }
}

#[test]
fn no_hints_make_a_false_claim_pass() {
    let (mut random, mut searched) = (Rng::with_seed(53), 0);
    for round in 0..rounds(100) {
        let (level, objective) = (small_level(&mut random, round), COUNTING[random.usize(..4)]);
        let options = Options {
            objective,
            params: settings()[1 + round / 4 % 2],
            require_push: true,
            ..Options::default()
        };
        let Ok(Some(best)) = naive::best(&level, objective, true, 50_000) else { continue };
        let certificate = certify(&level, options).1.unwrap();
        assert_eq!(certificate.claim.bound, Some([best.0 as u32, best.1 as u32]));
        let (forged, size) = (
            one_too_high(certificate).unwrap(),
            level.tiles().iter().filter(|it| it.is_inside()).count(),
        );
        for _ in 0..10 {
            let mut forged = forged.clone();
            (0..random.usize(1..=3)).for_each(|_| tamper(&mut forged, size, &mut random));
            let fault = check(&level, &forged).expect_err(&format!("{forged:?} on\n{level}"));
            searched += usize::from(fault == Fault::Beaten);
        }
    }
    assert!(searched > 100, "{searched}");
}

/// Two boxes in a row that are in each other's way, which takes 2 pushes beyond the matching's 8.
fn two_in_a_row() -> (Level, Certificate) {
    let rows =
        ["#########", "#       #", "#       #", "#@$$  ..#", "#       #", "#       #", "#########"];
    let level = Level::from_rows(&rows).unwrap();
    let params = Params { bidirectional: 0, astar: 0, ..eager() };
    let certificate =
        certify(&level, Options { objective: Objective::Pushes, params, ..Options::default() })
            .1
            .unwrap();
    assert_eq!((certificate.claim.bound, certificate.relaxations.len()), (Some([10, 0]), 1));
    assert_eq!(check(&level, &certificate), Ok(()));
    (level, certificate)
}

#[test]
fn forgeries_are_named() {
    let (level, certificate) = two_in_a_row();
    let forged = |forge: &dyn Fn(&mut Certificate)| {
        let mut certificate = certificate.clone();
        forge(&mut certificate);
        check(&level, &certificate).unwrap_err()
    };
    assert_eq!(forged(&|it| it.claim.bound = Some([11, 0])), Fault::Beaten);
    assert_eq!(forged(&|it| (it.relaxations, it.search) = (Vec::new(), None)), Fault::FallsShort);
    assert_eq!(
        forged(&|it| it.relaxations.push(it.relaxations[0].clone())),
        Fault::Overcharged(certificate.relaxations[0].charges[0].0)
    );
    assert_eq!(forged(&|it| it.relaxations[0].waste = Some(3)), Fault::Relaxation(1));
    assert_eq!(forged(&|it| it.relaxations[0].waste = None), Fault::Relaxation(1));
    assert_eq!(
        forged(&|it| it.heights[15] = it.heights[15].map(|height| height + 2)),
        Fault::NegativeCost
    );
    assert_eq!(forged(&|it| it.heights[15][2] += 2), Fault::Faces);
    assert_eq!(forged(&|it| it.altitudes = (0..35).collect()), Fault::NegativeCost);
    let start =
        Corral { side: Side::Forward, player: 14, boxes: vec![15, 16], zone: (0..35).collect() };
    assert_eq!(forged(&|it| it.corrals = vec![start.clone()]), Fault::Corral(1));
    assert!(matches!(forged(&|it| it.relaxations[0].sinks.push(35)), Fault::Damaged(_)));
    assert!(matches!(forged(&|it| it.relaxations[0].boxes.push(0)), Fault::Damaged(_)));
    assert!(matches!(forged(&|it| it.heights.truncate(3)), Fault::Damaged(_)));

    // The boxes need no turns on this board, which has the same squares.
    let other = Level::from_rows(&Vec::from_iter(
        level
            .to_string()
            .replace("@$$  ..", "@$ $ . ")
            .replacen("#       #", "#      .#", 1)
            .lines(),
    ))
    .unwrap();
    assert_eq!(check(&other, &certificate), Err(Fault::OtherBoard));
    assert!(
        check(&other, &Certificate { board: other.fingerprint().to_string(), ..certificate })
            .is_err()
    );
}

/// A pair of boxes that may not leave its squares is dead only if all its pushes lead to pairs that are known to be.
#[test]
fn a_corral_that_rests_on_another_falls_without_it() {
    let (mut random, mut fallen) = (Rng::with_seed(54), 0);
    for _ in 0..rounds(8) {
        let level = level_with_solution(&mut random, 6, 3).0;
        let size = level.tiles().iter().filter(|it| it.is_inside()).count();
        let pairs = (0..size).flat_map(|one| (0..one).map(move |other| vec![other, one]));
        let pair = |boxes: Vec<usize>| Corral {
            side: Side::Forward,
            player: random.usize(..size),
            zone: boxes.clone(),
            boxes,
        };
        let narrow = Vec::from_iter(pairs.map(pair));
        let wide = narrow.iter().map(|it| Corral { zone: (0..size).collect(), ..it.clone() });
        let corrals = wide.chain(narrow.clone()).collect();
        let mut certificate =
            Certificate { corrals, ..certify(&level, Options::default()).1.unwrap() };
        certificate::trim(&level, &mut certificate, &mut Meter::new(&mut |_| true)).unwrap();
        assert_eq!(check(&level, &certificate), Ok(()), "{level}");
        certificate.corrals.retain(|it| it.zone.len() == 2);
        fallen += usize::from(matches!(check(&level, &certificate), Err(Fault::Corral(_))));
    }
    assert!(fallen > 0);
}

/// The certificate of a search whose facts have been falsified.
fn broken(
    level: &Level,
    objective: Objective,
    falsify: impl FnOnce(&mut Facts<2>),
) -> Option<Certificate> {
    let params = Params { fess: 0, repair: 0, optimizer: 0, ..eager() };
    let options = Options { objective, params, certify: true, ..Options::default() };
    let (mut facts, mut findings) = (facts::<2>(level, &options), Findings::new(level, &options));
    falsify(&mut facts);
    let end = run_on(&mut facts, &options, &mut findings);
    findings.conclude(end, 0).certificate.map(|it| *it)
}

#[test]
fn solvers_that_are_broken_on_purpose_are_caught() {
    let (mut random, mut caught) = (Rng::with_seed(55), [0; 3]);
    for round in 0..rounds(90) {
        let (level, objective) = (level_with_solution(&mut random, 6, 3).0, COUNTING[round % 4]);
        let Verdict::Optimal(best) =
            solve(&level, &Options { objective, ..Options::default() }).verdict
        else {
            panic!()
        };
        let certificate = broken(&level, objective, |facts| {
            let (board, push) = (&mut facts.board, best.pushes() / 2);
            let push = board.pushes(best.directions())[push];
            let (mut allowed, boxes) =
                (board.allowed[Forward], Bitboard::one(board.floor.target(push)));
            allowed[push.direction()] -= Bitboard::one(push.from());
            match round % 3 {
                // It overlooks a push, or calls a live square dead without telling, or does so and tells.
                0 => board.allow(allowed),
                kind => {
                    let (player, zone) =
                        (board.floor.reach(push.from(), boxes), board.floor.squares);
                    let pattern =
                        Pattern { side: Forward, boxes, player, zone, finder: Counter::Corrals };
                    facts.pruning.learn(board, &pattern).unwrap();
                    facts.lemmas.iter_mut().filter(|_| kind == 2).for_each(|it| it.add(&pattern));
                }
            }
        });
        let (first, second) = objective.cost(best.moves() as u64, best.pushes() as u64);
        if let Some(certificate) = certificate
            .filter(|it| it.claim.bound.is_none_or(|it| it > [first as u32, second as u32]))
        {
            assert!(check(&level, &certificate).is_err(), "{certificate:?} on\n{level}");
            caught[round % 3] += 1;
        }
    }
    assert!(caught.iter().all(|&count| count >= 5), "{caught:?}");
}
