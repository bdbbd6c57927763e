import doctest
import itertools
import os
import pickle
import re
import zipfile

import pandas as pd
import polars as pl
import pytest
from conftest import CORNERED, DETOUR, HARD, NO_PLAYER, ROOT, STATEMENT

import sokobatch
from sokobatch import Level, LevelError, read, replay, solve, solve_many

# The twin key of the statement, which users keep.
KEY = "9b857ea7aa913e2099ac20652d64ba44"


@pytest.mark.parametrize(
    "level",
    [
        STATEMENT,
        STATEMENT.encode(),
        STATEMENT.split("\n"),
        STATEMENT.splitlines(keepends=True),
        [list(row) for row in STATEMENT.splitlines()],
        "\n  " + STATEMENT.replace("\n", "\r\n  "),
        "6 7\n" + STATEMENT,
        "; A title\n" + STATEMENT.replace(" ", "-"),
        Level(STATEMENT),
    ],
)
def test_a_level_comes_in_any_form(level):
    result = solve(level)
    assert (result.status, result.moves, result.pushes, result.lower_bound) == (
        "optimal",
        12,
        4,
        12,
    )
    assert result.actions == ["udlr".index(step) for step in result.solution.lower()]


def test_options_reach_the_search():
    assert solve(DETOUR, objective="pushes-moves").moves == 22
    assert solve(DETOUR, objective="any").status == "solved"
    assert solve(HARD, node_limit=100, proven_only=True).status == "node_limit"
    assert solve(HARD, time_limit=1e-3, proven_only=True).status == "timeout"
    assert solve(HARD, memory_limit=1, proven_only=True).status == "memory_limit"
    solved = "######\n#    #\n#@*  #\n#    #\n######"
    assert [solve(solved, require_push=it).pushes for it in (False, True)] == [0, 2]
    result = solve(CORNERED)
    assert (result.status, result.actions, result.moves) == ("unsolvable", None, None)
    assert "row 2, column 2" in result.message


@pytest.mark.parametrize(
    ("level", "cause"),
    [
        (NO_PLAYER, "no player"),
        ("", "no player"),
        ([], "no player"),
        ("#####\n#@$.\n#####", "the wall has a gap"),
        ("######\n#@$$.#\n######", "2 boxes but 1 goal"),
        (STATEMENT + "\n" + DETOUR, "second"),
        ("#\ud800", "Unicode"),
        (["###", 3], "some rows"),
        ([[0, 1], [0]], "differ in length"),
        ([[0, 1], [1, 0]], "name an encoding"),
        (None, "not NoneType"),
    ],
)
def test_a_bad_level_names_its_cause_and_costs_only_its_entry(level, cause):
    with pytest.raises(LevelError, match=cause):
        solve(level)
    before, bad, after = solve_many([STATEMENT, level, DETOUR])
    assert (before.moves, bad.status, after.moves) == (12, "invalid", 20)
    assert cause in bad.message


@pytest.mark.parametrize(
    "options",
    [{"objective": "speed"}, {"time_limit": -1}, {"node_limit": 0}, {"encoding": "x"}, {"jobs": 0}],
)
def test_a_bad_option_is_refused_at_once(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        solve_many([], **options)


def test_reading_has_the_readers_of_the_command(tmp_path):
    (tmp_path / "a.sok").write_text(f"; First\n{DETOUR}\n{NO_PLAYER}")
    (tmp_path / "README").write_text("No level here")
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("c.in", "6 7\n" + STATEMENT)
    rows = [(it.file, it.number, it.title, it.status) for it in solve_many(read(tmp_path))]
    assert rows == [
        ("a.sok", 1, "First", "optimal"),
        ("a.sok", 2, "", "invalid"),
        ("b.zip/c.in", 1, "", "optimal"),
    ]
    with pytest.raises(LevelError, match=r"a\.sok, level 2: line \d+: there is no player"):
        solve(list(read(tmp_path))[1])
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "absent")
    (tmp_path / "d.txt").write_text("#####\n#PXO#\n#####\n")
    assert next(read(tmp_path / "d.txt", symbols="player=P,box=X,goal=O")).rows[1] == "#@$.#"


def test_an_endless_stream_is_solved_in_order_and_in_bounded_memory():
    taken, counts = itertools.count(), []
    corridor = "{0}\n#@{1}$.#\n{0}".format
    levels = (corridor("#" * (5 + at % 7), " " * (at % 7)) for at in taken)
    results = itertools.islice(solve_many(levels, jobs=3, progress=counts.append), 5000)
    assert [result.moves for result in results] == [1 + at % 7 for at in range(5000)]
    assert next(taken) <= 5000 + 2 * 4096
    assert counts == sorted(set(counts)) and counts[-1] >= 5000


def test_a_failing_source_loses_no_result():
    def source():
        yield from (STATEMENT, DETOUR)
        raise KeyError("mine")

    results = solve_many(source())
    assert [next(results).moves, next(results).moves] == [12, 20]
    with pytest.raises(KeyError, match="mine"):
        next(results)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_results_go_into_a_frame(frame):
    table = frame(solve_many([CORNERED] * 200 + [STATEMENT, NO_PLAYER]))
    assert list(table["status"])[-3:] == ["unsolvable", "optimal", "invalid"]
    assert (table["moves"][200], len(table["actions"][200])) == (12, 12)
    assert list(frame(sokobatch.label([STATEMENT, CORNERED]).columns())["distance"]) == [12, -1]


def test_a_replay_says_where_it_fails():
    whole = replay(STATEMENT, "2d2ru2rdldlu")
    assert whole and (whole.steps, whole.moves, whole.pushes) == ("ddrRUrrdLdlU", 12, 4)
    assert [solve(it).moves for it in whole.positions] == list(range(12, -1, -1))
    for moves, failed_at, positions, cause in [
        ("ddl", 2, 3, "step 3 walks into a wall"),
        ([1, 1], None, 3, "left over"),
        ("down", 0, 1, "'o' is not a move"),
    ]:
        played = replay(STATEMENT, moves)
        assert (bool(played), played.failed_at, len(played.positions)) == (
            False,
            failed_at,
            positions,
        )
        assert cause in played.error
    with pytest.raises(ValueError, match="action 1 is 4"):
        replay(STATEMENT, [1, 4])


def test_moves_come_in_any_form_and_an_environment_forgives():
    level = sokobatch.Level("######\n#@$ .#\n######")
    assert replay(level, ["r", "R"]) and replay(level, ["right"] * 2) and replay(level, "3 3")
    assert replay(level, "11", encoding="jumanji") and not replay(level, "urr")
    played = replay(level, [1, 0, 8, 4, 4, 3], encoding="gym-sokoban")
    assert (played.solved, played.trace, played.moves, len(played.positions)) == (
        True,
        "---RR",
        2,
        6,
    )
    assert not replay(level, [1, 4, 4], encoding="gym-sokoban", max_steps=2)
    # That one looks only at the end.
    longer = sokobatch.Level("######\n#@$. #\n######")
    assert replay(longer, "RR", encoding="ragen") and not replay(
        longer, "RR", encoding="reasoning-gym"
    )


def test_a_level_has_its_stored_solutions_and_a_key_for_its_twins(tmp_path):
    (tmp_path / "a.sok").write_text(f"{STATEMENT}\nSolution\n2d2ru2rdldlu\n\nSolution\nuuuuuu\n")
    level = pickle.loads(pickle.dumps(next(read(tmp_path))))
    assert level.solutions == ["ddrRUrrdLdlU"] and "step 1" in level.solution_errors[0]
    board = sokobatch.to_array(level, "jumanji")
    twins = [board.T, board[::-1], replay(level, "ddd").positions[-1]]
    assert {sokobatch.twin_key(it, "jumanji") for it in twins} == {level.twin_key}
    assert replay(level, "ddrR").positions[-1].twin_key != level.twin_key == KEY


def test_the_manual_and_the_docstring_run(tmp_path, monkeypatch):
    os.symlink(ROOT / "levels", tmp_path / "levels")
    monkeypatch.chdir(tmp_path)
    recipes = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    for recipe in recipes:
        exec(recipe, {})
    assert len(recipes) == 7 and (tmp_path / "labels.npz").exists()
    assert tuple(doctest.testmod(sokobatch)) == (0, 3)
