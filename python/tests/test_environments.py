"""Our actions in the real environments. Jumanji and reasoning-gym need not be installed."""

import random

import numpy as np
import pytest
from conftest import ROOT
from gym_sokoban.envs import SokobanEnv

from sokobatch import ValueTable, generate, label, read, replay, solve, to_array, to_level

# Jumanji has boards of 10 by 10 with four boxes.
LEVELS = [it for it in read(ROOT / "levels/packs/4-hard.xsb") if max(it.width, it.height) <= 10]


def test_gym_sokoban_ends_solved():
    random.seed(1)
    np.random.seed(1)
    env = SokobanEnv(dim_room=(8, 8), num_boxes=2)
    for _ in range(20):
        env.reset()
        actions = solve(env.room_state, encoding="gym-sokoban").actions
        for left, action in zip(range(len(actions) - 1, -1, -1), actions, strict=True):
            picture, _, done, info = env.step(action, "tiny_rgb_array")
            assert to_level(picture, "gym-sokoban") == to_level(env.room_state, "gym-sokoban")
            assert (solve(picture, encoding="gym-sokoban").moves, done) == (left, left == 0)
        assert info["all_boxes_on_target"]


def episodes(name, levels, actions, step):
    """Plays 1,000 episodes with a fifth of the actions random, and holds each to its replay.

    `step` takes the board, or None to go on, and an action. It gives the board, whether the episode
    is over, and whether it is won.
    """
    rng, table, ends = random.Random(1), ValueTable(encoding=name), []
    for start in rng.choices(to_array(levels, name, size=(10, 10)), k=1000):
        boards, taken, is_over = [start], [], False
        while not is_over:
            best = int(table.lookup(boards[-1]).action)
            taken.append(rng.choice(actions) if rng.random() < 0.2 or best < 0 else best)
            board, is_over, is_won = step(None if len(taken) > 1 else start, taken[-1])
            boards.append(board)
        played = replay(start, taken + actions, encoding=name, max_steps=60)
        assert played.solved == is_won and played.failed_at is None
        assert played.positions == [to_level(it, name) for it in boards]
        ends.append(is_won)
    assert 50 < sum(ends) < 950


def test_replay_has_the_rules_of_gym_sokoban():
    env = SokobanEnv(max_steps=60, reset=False)
    env.render = lambda mode: None

    def step(start, action):
        if start is not None:
            goals = [it in ".*+" for it in "".join(to_level(start, "gym-sokoban").rows)]
            env.room_fixed = np.where(np.reshape(goals, start.shape), 2, start > 0)
            env.room_state, env.num_env_steps = start.copy(), 0
            env.player_position = np.argwhere(start == 5)[0]
        _, _, is_over, info = env.step(action)
        return env.room_state.copy(), is_over, info.get("all_boxes_on_target")

    levels = generate(30, size=(7, 7), boxes=2, moves=(8, 25)).levels
    episodes("gym-sokoban", levels, list(range(9)), step)


def test_replay_has_the_rules_of_jumanji():
    sokoban = pytest.importorskip("jumanji.environments.routing.sokoban")
    import jax
    from jumanji.environments.routing.sokoban import generator

    env = sokoban.Sokoban(generator.ToyGenerator(), time_limit=60)
    advance, states = jax.jit(env.step), [env.reset(jax.random.PRNGKey(0))[0]] * 2

    def step(start, action):
        state = states[1] if start is None else starting_at(states[0], start)
        states[1], timestep = advance(state, action)
        return (
            np.asarray(timestep.observation.grid),
            bool(timestep.last()),
            bool(timestep.extras["solved"]),
        )

    episodes("jumanji", generate(30, size=(8, 8), moves=(12, 25)).levels, list(range(4)), step)


def starting_at(state, cells):
    return state.replace(
        fixed_grid=np.array([0, 1, 2, 0, 0, 2, 2], np.uint8)[cells],
        variable_grid=np.array([0, 0, 0, 3, 4, 3, 4], np.uint8)[cells],
        agent_location=np.argwhere(np.isin(cells, (3, 5)))[0],
    )


def test_jumanji_ends_solved():
    sokoban = pytest.importorskip("jumanji.environments.routing.sokoban")
    import jax
    from jumanji.environments.routing.sokoban import generator

    env = sokoban.Sokoban(generator.ToyGenerator(), time_limit=1000)
    step = jax.jit(env.step)
    start, first = env.reset(jax.random.PRNGKey(0))
    games = [(start, solve(first.observation.grid, encoding="jumanji").actions)]
    for level in LEVELS:
        state = starting_at(start, to_array(level, "jumanji", size=(10, 10)))
        games.append((state, solve(level, encoding="jumanji").actions))
    assert len(games) > 10
    for state, actions in games:
        grids = []
        for action in actions:
            state, timestep = step(state, action)
            grids.append(timestep.observation.grid)
        assert timestep.last() and timestep.extras["solved"]
        distances = label(jax.numpy.stack(grids), encoding="jumanji").distance
        assert distances.tolist() == list(range(len(actions)))[::-1]


def test_reasoning_gym_accepts_our_answers():
    gym = pytest.importorskip("reasoning_gym")
    puzzles = gym.create_dataset("sokoban", size=20, seed=1, max_boxes=5)
    for entry in puzzles:
        result = solve(entry["metadata"]["gamestr"], encoding="reasoning-gym")
        assert puzzles.score_answer("".join(result.actions), entry) == 1.0
        assert result.moves <= len(entry["answer"])
