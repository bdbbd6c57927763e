"""`generate` and `analyze`, against the commands."""

import json
import subprocess
import sys

import numpy as np
import pytest
from conftest import CORNERED, DETOUR, HARD, NO_PLAYER, STATEMENT

from sokobatch import analyze, generate, label, read


def command(line, folder):
    words = [sys.executable, "-m", "sokobatch", *line.split()]
    done = subprocess.run(words, cwd=folder, check=False, stdout=subprocess.PIPE)
    return [json.loads(it) for it in done.stdout.splitlines()]


def test_generate_makes_the_levels_of_the_command(tmp_path):
    made = generate(
        5, size=(8, 7), boxes=2, moves=(12, 20), seed=3, unsolvable=0.2, encoding="jumanji"
    )
    lines = command(
        "generate --count 5 --size 8x7 --boxes 2 --moves 12-20 --seed 3 --unsolvable 20% -f jsonl",
        tmp_path,
    )
    assert [it.rows for it in made.levels] == [it["board"] for it in lines]
    assert made.boards.shape == (5, 7, 8) and (made.moves == -1).sum() == 1
    assert np.array_equal(label(made.boards, encoding="jumanji").distance, made.moves)
    others = generate(
        5, size=(8, 7), boxes=2, moves=(12, 20), seed=3, exclude=made.boards, encoding="jumanji"
    )
    assert not {it.twin_key for it in made.levels} & {it.twin_key for it in others.levels}


def test_a_request_that_cannot_be_met_says_why():
    with pytest.raises(ValueError, match="no room"):
        generate(size=(3, 3))
    with pytest.warns(UserWarning, match="made 0 of 2 levels"):
        made = generate(2, size=(5, 5), boxes=1, moves=(500, None), time_limit=0.05)
    assert made.boards.shape == (0, 5, 5) and made.shortfall


def test_analyze_has_the_findings_of_the_command(tmp_path):
    stored = f"{STATEMENT}\nSolution\nduddrRUrrdLdlU\n"
    (tmp_path / "a.sok").write_text("\n".join([stored, DETOUR, CORNERED, NO_PLAYER]))
    found, lines = analyze(read(tmp_path)), command("analyze a.sok -f jsonl", tmp_path)
    assert found.shortcut.tolist() == ["walk", "", "", ""] and len(found.columns()) == 10
    for at, line in enumerate(lines):
        assert found.status[at] == line["status"]
        for name in "moves", "fewest_pushes", "solutions_differ":
            assert getattr(found, name)[at] == (-1 if line[name] is None else line[name])
        for name in "difficulty", "solutions":
            np.testing.assert_equal(getattr(found, name)[at], np.float64(line[name]))
        for name in "dead_squares", "spare_floor", "unused_floor", "dead_boxes", "mends":
            mask = getattr(found, name)[at]
            assert (None if (mask < 0).all() else (np.argwhere(mask) + 1).tolist()) == line[name]
    assert not analyze([HARD], node_limit=100).decided[0]
