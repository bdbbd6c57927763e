"""Values and labels against an exhaustive search that shares nothing with the package."""

import itertools
import pickle
import random
from collections import deque

import numpy as np
import pytest
from conftest import DETOUR, HARD, NO_PLAYER

from sokobatch import Level, LevelError, TooLarge, ValueTable, action_values, label, to_array

SIDE = 6
STEPS = [-SIDE, SIDE, -1, 1]


def random_board(rng):
    inner = [row * SIDE + column for row in range(1, SIDE - 1) for column in range(1, SIDE - 1)]
    floor = rng.sample(inner, rng.randint(12, 16))
    player, *boxes = rng.sample(floor, rng.randint(2, 3))
    return set(floor), frozenset(rng.sample(floor, len(boxes))), (player, frozenset(boxes))


def rows_of(floor, goals, state):
    def symbol(at):
        piece = 2 * (at == state[0]) + (at in state[1])
        return (".*+" if at in goals else " $@")[piece] if at in floor else "#"

    return ["".join(map(symbol, range(row * SIDE, (row + 1) * SIDE))) for row in range(SIDE)]


def after(floor, state, step):
    player, boxes = state
    near, far = player + step, player + 2 * step
    if near not in floor or (near in boxes and (far not in floor or far in boxes)):
        return state
    return near, (boxes - {near}) | {far} if near in boxes else boxes


def distance(floor, goals, start):
    seen, queue = {start: 0}, deque([start])
    while queue:
        state = queue.popleft()
        if state[1] == goals:
            return seen[state]
        for successor in {after(floor, state, step) for step in STEPS} - seen.keys():
            seen[successor] = seen[state] + 1
            queue.append(successor)
    return None


BOARDS = [random_board(random.Random(seed)) for seed in range(400)]


@pytest.mark.parametrize("node_limit", [None, 1])
def test_action_values_agree_with_exhaustive_search(node_limit):
    seen = set()
    for floor, goals, state in BOARDS:
        values = action_values(rows_of(floor, goals, state), node_limit=node_limit)
        for value, step in zip(values.values(), STEPS, strict=True):
            truth = distance(floor, goals, after(floor, state, step))
            assert value.blocked == (after(floor, state, step) == state)
            if value.status == "unknown":
                assert node_limit and (truth is None or value.lower_bound <= truth)
            else:
                assert (value.moves, value.status == "deadlock") == (truth, truth is None)
            seen.add((value.status, value.blocked))
    assert len(seen) == (6 if node_limit else 4)


def test_labels_agree_with_exhaustive_search():
    rows = [rows_of(*board) for board in BOARDS]
    labels = label(np.array([[list(row) for row in board] for board in rows]), jobs=3)
    for name, column in label(rows).columns().items():
        assert np.array_equal(column, labels.columns()[name])
    for at, (floor, goals, state) in enumerate(BOARDS):
        truth, action = distance(floor, goals, state), labels.action[at]
        wanted = ("unsolvable", -1) if truth is None else ("optimal", truth)
        assert (labels.status[at], labels.distance[at]) == wanted
        if truth:
            assert distance(floor, goals, after(floor, state, STEPS[action])) == truth - 1
        else:
            assert action == -1


def test_giving_up_is_no_deadlock():
    assert {value.status for value in action_values(HARD, node_limit=100).values()} == {"unknown"}
    labels = label([HARD], node_limit=100)
    assert (labels.status[0], labels.distance[0], labels.action[0]) == ("node_limit", -1, -1)
    assert labels.lower_bound[0] > 0


def truths(floor, goals, state):
    """The distance of a state and of its four successors, with -1 for dead."""
    states = [state, *(after(floor, state, step) for step in STEPS)]
    return [-1 if (it := distance(floor, goals, one)) is None else it for one in states]


def test_tables_and_labels_give_every_action_its_true_value():
    wanted = np.array([truths(*board) for board in BOARDS]).reshape(20, 20, 5)
    stack = to_array([rows_of(*board) for board in BOARDS], "jumanji").reshape(20, 20, SIDE, SIDE)
    # Its actions are up, right, down and left.
    here, values = wanted[..., 0], wanted[..., [1, 4, 2, 3]]
    best = (values >= 0) & (values == here[..., None] - 1)
    assert best.sum(-1).max() > 1 and (here == -1).any() and (here == 0).any()
    for found in [
        ValueTable(encoding="jumanji").lookup(stack),
        ValueTable(encoding="jumanji", memory_limit=20_000, jobs=3).lookup(stack.astype("uint8")),
        label(stack, encoding="jumanji", action_values=True),
    ]:
        assert np.array_equal(found.distance, here) and np.array_equal(found.action_values, values)
        assert np.array_equal(found.best, best)
        chosen = np.take_along_axis(best, np.maximum(found.action, 0)[..., None], -1)[..., 0]
        assert np.array_equal(chosen, here > 0) and np.array_equal(found.action < 0, here <= 0)


def test_a_table_lists_exactly_the_states_that_can_be_solved():
    table, listed = ValueTable(), 0
    for floor, goals, state in BOARDS[:25]:
        room, queue = {state[0]}, [state[0]]
        for at in queue:
            queue += (new := {at + step for step in STEPS} & floor - room)
            room |= new
        if not (state[1] | goals) <= room:
            continue
        sets = map(frozenset, itertools.combinations(room, len(goals)))
        every = [(player, boxes) for boxes in sets for player in room - boxes]
        wanted = {tuple(rows_of(floor, goals, it)): distance(floor, goals, it) for it in every}
        level = rows_of(floor, goals, state)
        states = [tuple(map("".join, board)) for board in table.states(level)]
        assert sorted(states) == sorted(it for it in wanted if wanted[it] is not None)
        distances = [wanted[it] for it in states]
        assert distances == sorted(distances) == table.lookup(states).distance.tolist()
        assert table.counts(level).tolist() == np.bincount(distances).tolist()
        listed += len(states)
    assert listed > 1000


def test_a_sample_is_seeded_and_within_its_distances():
    table = ValueTable(Level(DETOUR), encoding="gym-sokoban")
    boards = table.sample(Level(DETOUR), 200, (5, 7), seed=1)
    assert set(table.lookup(boards).distance) == {5, 6, 7} and len(table) == 1
    assert np.array_equal(
        boards, pickle.loads(pickle.dumps(table)).sample(boards[0], 200, range(5, 8), seed=1)
    )
    with pytest.raises(ValueError, match="the farthest has"):
        table.sample(boards[0], 1, 500)


def test_a_table_keeps_to_its_limits_and_names_what_it_cannot_take():
    with pytest.raises(TooLarge, match="over 1000 states"):
        ValueTable(HARD, state_limit=1000)
    table = ValueTable([DETOUR, HARD, NO_PLAYER], memory_limit=100_000)
    assert [*table.errors] == [1, 2] and "memory_limit" in table.errors[1]
    table.lookup([rows_of(*board) for board in BOARDS])
    assert 0 < table.nbytes <= 100_000 and len(table) < len(BOARDS) / 2
    boards = to_array([DETOUR] * 3)
    assert table.lookup(boards[0]).distance == table.lookup(DETOUR).distance == 20
    for symbol, cause in [("@", "2 players"), ("$", "2 boxes but 1 goal"), ("?", "no code")]:
        boards[2, 1, 1] = symbol
        with pytest.raises(LevelError, match=f"board 2: .*{cause}"):
            table.lookup(boards)


def test_rooms_that_share_their_walls_do_not_share_their_values():
    boards = ["#@$.#   #", "# $.#@  #", "#@ *#   #", "#  *#@  #", "#@ .# $ #"]
    levels = [f"  {'#' * 9}\n  {row}\n  {'#' * 9}" for row in boards]
    arrays = np.array([[list(row) for row in it.split("\n")] for it in levels])
    assert ValueTable().lookup(arrays).distance.tolist() == [1, -1, 0, 0, -1]


def test_a_label_has_pushes_and_nodes_also_for_repeats():
    labels = label([DETOUR, HARD, DETOUR], node_limit=5000, action_values=True)
    assert labels.pushes.tolist() == [6, -1, 6] and labels.nodes[0] == labels.nodes[2] > 0
    assert (labels.action_values[1] == -2).all() and not labels.best[1].any()
