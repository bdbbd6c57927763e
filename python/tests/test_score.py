"""The answers of language models."""

import random

import pytest
from conftest import CORNERED, HARD
from test_values import BOARDS, STEPS, after, distance, rows_of

from sokobatch import Level, score

# Right, right, down and left.
LEVEL = Level("######\n#@   #\n#.$  #\n######")


@pytest.mark.parametrize(
    "text",
    [
        "rrdL",
        "R, R, D, L",
        "2R D L.",
        "Right || Right || Down || Left",
        "right -> right → down -> left",
        "→→↓←",
        "4 4 2 3",
        "[4, 4, 2, 3]",
        '["Right", "Right", "Down", "Left"]',
        "1. Move right\n2. Move right\n3. Move down\n4. Push left",
        "- east\n- east\n- south\n- west",
        "<think>up? No, <answer>Up</answer> fails.</think><answer> R || R || D || L </answer> OK",
        "<answer>U</answer> Wait. <ANSWER>RRDL",
        "Going up is blocked, so I go round.\n\n**Answer:** RRDL",
        "The moves are simple.\n$\\boxed{\\text{RRDL}}$",
        "Like so:\n```text\nRR\nDL\n```\nThat should do.",
        "First I look at the box.\nRRDL\n",
    ],
)
def test_an_answer_is_found_in_any_dress(text):
    found = score(LEVEL, text, encoding="ragen")
    assert (found.parsed, found.solved, found.steps, found.excess, found.distance) == (
        True,
        True,
        "rrdL",
        0,
        0,
    )


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<answer></answer>",
        "I would go right and then perhaps down",
        "<answer>Right || Jump</answer>",
        "<think>So it is\nRRDL",
        "Let me see.\nRR\nDL",
        "4 4 9",
        "R 4",
        "-1",
    ],
)
def test_no_parse_error_looks_like_an_illegal_move(text):
    found = score(LEVEL, text)
    assert (found.parsed, found.illegal_at, found.distance, found.best) == (False, None, None, 4)
    assert found.error.startswith("no answer: ")


def test_a_blocked_move_ends_an_answer_unless_in_an_environment():
    strict, forgiven = score(LEVEL, "U RRDL"), score(LEVEL, "U RRDL UUU", encoding="ragen")
    assert (strict.parsed, strict.solved, strict.illegal_at, strict.distance) == (True, False, 0, 4)
    assert (forgiven.solved, forgiven.actions, forgiven.excess, forgiven.illegal_at) == (
        True,
        5,
        1,
        None,
    )


def test_the_fatal_step_and_the_distance_agree_with_exhaustive_search():
    rng, fatal = random.Random(1), 0
    for floor, goals, state in BOARDS:
        ways, distances = rng.choices(range(4), k=25), [distance(floor, goals, state)]
        level = Level("\n".join(rows_of(floor, goals, state)))
        for way in ways:
            state = after(floor, state, STEPS[way])
            distances.append(distance(floor, goals, state))
        found = score(level, "".join("UDLR"[it] for it in ways), encoding="reasoning-gym")
        lost = distances.index(None) - 1 if distances[0] is not None and None in distances else None
        assert (found.best, found.distance, found.fatal_at, found.decided) == (
            distances[0],
            distances[-1],
            lost,
            True,
        )
        fatal += lost is not None
    assert fatal > 20


def test_a_limit_leaves_things_open():
    found = score(HARD, "L", node_limit=100)
    assert (found.decided, found.best, found.fatal_at) == (False, None, None)
    assert score(CORNERED, "L").decided
