//! The library's search, as its callers see it.

use std::time::Duration;

use sokobatch::{
    Cell, Direction, Level, Limit, MemoryPool, Objective, Options, Proof, Solution, Solver,
    Verdict, replay, solve,
};

fn level(rows: &str) -> Level {
    Level::from_rows(&rows.replace('-', " ").split('|').collect::<Vec<_>>()).unwrap()
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn optimal(level: &Level, options: &Options) -> Solution {
    match solve(level, options).verdict {
        Verdict::Optimal(solution) => solution,
        other => panic!("{other:?}"),
    }
}

const STATEMENT: &str = "#######|#@#.###|#--*--#|#--$--#|#-----#|#######";
const DETOUR: &str = "#######|#-.---#|#-#---#|#---$-#|#-@-#-#|#######";
/// Easy to solve, but the fewest moves are beyond any budget in these tests.
const HARD: &str = "###############|#.-----.-----.#|#-$-$-$-$-$-$-#|#--.---.---.--#|\
    #-$-$--@--$-$-#|#.-----------.#|#-$-$-$-$-$-$-#|#.-.-.---.-.-.#|#------.-.----#|###############";

/// An open square with a box in one corner and its goal in the other.
fn vast(side: usize) -> Level {
    let mut rows = vec![format!("#{}#", " ".repeat(side - 2)); side];
    (rows[0], rows[side - 1]) = ("#".repeat(side), "#".repeat(side));
    rows[1].replace_range(2..3, "@");
    rows[2].replace_range(2..3, "$");
    rows[side - 2].replace_range(2..3, ".");
    Level::from_rows(&rows).unwrap()
}

#[test]
fn the_statement_takes_twelve_steps() {
    assert_eq!(optimal(&level(STATEMENT), &Options::default()).moves(), 12);
}

#[test]
fn fewest_moves_and_fewest_pushes_differ() {
    let lengths = |objective| {
        let solution = optimal(&level(DETOUR), &options(|it| it.objective = objective));
        (solution.moves(), solution.pushes())
    };
    assert_eq!(lengths(Objective::Moves), (20, 6));
    assert_eq!(lengths(Objective::MovesPushes), (20, 6));
    assert_eq!(lengths(Objective::Pushes).1, 4);
    assert_eq!(lengths(Objective::PushesMoves), (22, 4));
}

#[test]
fn a_proof_names_the_cell_at_fault() {
    let proof = |rows| match solve(&level(rows), &Options::default()).verdict {
        Verdict::Unsolvable(proof) => proof,
        other => panic!("{other:?}"),
    };
    assert_eq!(
        proof("########|#@$.#$.#|########"),
        Proof::UnreachableBox(Cell { row: 1, column: 5 })
    );
    assert_eq!(
        proof("########|#@$$.#.#|########"),
        Proof::UnreachableGoal(Cell { row: 1, column: 6 })
    );
    assert_eq!(proof("#####|#$@.#|#####"), Proof::DeadBox(Cell { row: 1, column: 1 }));
    assert_eq!(proof("#######|#@$$..#|#######"), Proof::Exhausted);
}

#[test]
fn a_solved_start_takes_no_steps_unless_a_push_is_required() {
    let (room, required) =
        (level("#######|#-----#|#@*---#|#######"), options(|it| it.require_push = true));
    assert_eq!(optimal(&room, &Options::default()).moves(), 0);
    assert_eq!(optimal(&room, &required).to_lurd(), "RurrdL");
    for hopeless in ["#####|#@*-#|#####", "###|#@#|###"] {
        assert!(matches!(solve(&level(hopeless), &required).verdict, Verdict::Unsolvable(_)));
    }
}

#[test]
fn each_limit_gives_up_with_a_bound() {
    let cancelled = options(|it| it.cancel.cancel());
    let limits = [
        (options(|it| it.node_limit = Some(50_000)), Limit::Nodes),
        (options(|it| it.time_limit = Some(Duration::from_millis(1))), Limit::Time),
        (options(|it| it.memory = MemoryPool::new(2 << 20)), Limit::Memory),
        (cancelled, Limit::Cancelled),
    ];
    for (mut options, limit) in limits {
        options.proven_only = true;
        let outcome = solve(&level(HARD), &options);
        assert_eq!((outcome.verdict, outcome.stopped_by), (Verdict::GaveUp(limit), Some(limit)));
        assert!(outcome.lower_bound >= Some(12));
    }
}

#[test]
fn a_known_solution_is_beaten_confirmed_or_kept() {
    let (level, steps) =
        (level(STATEMENT), "drrlddruudrrul".chars().filter_map(Direction::from_lurd));
    let long = replay(&level, steps).unwrap();
    let mut options = options(|it| it.known_solution = Some(long.clone()));
    let short = optimal(&level, &options);
    assert_eq!((long.moves(), short.moves()), (14, 12));

    options.node_limit = Some(1);
    assert_eq!(solve(&level, &options).verdict, Verdict::Solved(long));
    options.proven_only = true;
    assert_eq!(solve(&level, &options).verdict, Verdict::GaveUp(Limit::Nodes));

    (options.known_solution, options.node_limit) = (Some(short.clone()), None);
    assert_eq!(optimal(&level, &options), short);
    assert_eq!(optimal(&self::level(DETOUR), &options).moves(), 20);
}

#[test]
fn spare_threads_and_earlier_levels_change_nothing() {
    let mut solver = Solver::new();
    for &objective in Objective::ALL {
        let options = options(|it| (it.objective, it.node_limit) = (objective, Some(500_000)));
        let alone = solve(&level(HARD), &options);
        options.spare_threads.add(3);
        let helped = solver.solve(&level(HARD), &options);
        assert_eq!(
            (alone.verdict, alone.lower_bound, alone.nodes),
            (helped.verdict, helped.lower_bound, helped.nodes)
        );
    }
}

#[test]
fn a_solution_survives_the_limit_that_stops_its_proof() {
    let (level, limited) = (level(HARD), |nodes| options(|it| it.node_limit = Some(nodes)));
    let mut moves = Vec::new();
    for options in
        [limited(400_000), limited(1_000_000), options(|it| it.memory = MemoryPool::new(12 << 20))]
    {
        let outcome = solve(&level, &options);
        let Verdict::Solved(solution) = &outcome.verdict else { panic!("{outcome:?}") };
        assert!(outcome.stopped_by.is_some());
        assert!(
            outcome.lower_bound.is_some_and(|bound| (12..solution.moves() as u64).contains(&bound))
        );
        moves.push(solution.moves());
    }
    assert!(moves[1] < moves[0], "{moves:?}");
}

#[test]
fn any_solution_is_never_called_optimal() {
    let any = options(|it| it.objective = Objective::Any);
    for rows in [STATEMENT, HARD, "####|#@*#|####"] {
        let outcome = solve(&level(rows), &any);
        assert!(matches!(outcome.verdict, Verdict::Solved(_)), "{outcome:?}");
        assert_eq!(outcome.stopped_by, None);
    }
    assert_eq!(
        solve(&level("#######|#@$$..#|#######"), &any).verdict,
        Verdict::Unsolvable(Proof::Exhausted)
    );
}

#[test]
fn the_largest_board_is_searched() {
    assert_eq!(optimal(&vast(Level::MAX_SIDE), &Options::default()).moves(), Level::MAX_SIDE - 4);
}

#[test]
fn an_observer_hears_of_each_better_solution_and_bound() {
    for proven_only in [false, true] {
        let (sender, news) = std::sync::mpsc::channel();
        let outcome = solve(
            &level(HARD),
            &options(|it| {
                (it.node_limit, it.proven_only) = (Some(700_000), proven_only);
                it.observer = Some(sokobatch::Observer::new(move |it| {
                    sender.send((it.solution.cloned(), it.lower_bound)).unwrap();
                }));
            }),
        );
        let (solutions, bounds): (Vec<_>, Vec<_>) = news.try_iter().unzip();
        let mut solutions: Vec<_> = solutions.into_iter().flatten().collect();
        assert!(bounds.len() > 1 && bounds.is_sorted(), "{bounds:?}");
        assert_eq!(bounds.last().copied(), outcome.lower_bound);
        assert!(solutions.is_sorted_by(|a, b| a.moves() > b.moves()));
        let last = solutions.pop().map_or(Verdict::GaveUp(Limit::Nodes), Verdict::Solved);
        assert_eq!((last, solutions.is_empty()), (outcome.verdict, proven_only));
    }
}

#[test]
fn an_outcome_can_be_serialised() {
    let outcome = solve(&level("######|#@$-.#|######"), &Options::default());
    let json = serde_json::to_value(&outcome).unwrap();
    assert_eq!((&json["verdict"]["optimal"], &json["lower_bound"]), (&"RR".into(), &2.into()));
}
