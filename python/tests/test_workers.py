"""Threads, processes and Ctrl-C."""

import multiprocessing
import os
import pickle
import signal
import threading
import time
from pathlib import Path

import pytest
from conftest import DETOUR, HARD, NO_PLAYER, STATEMENT

import sokobatch
from sokobatch import action_values, label, read, replay, solve, solve_many, to_array


def test_everything_pickles(tmp_path):
    (tmp_path / "a.sok").write_text(f"; First\n{DETOUR}\n{NO_PLAYER}")
    good, bad = read(tmp_path / "a.sok")
    things = [good, bad, solve(good), action_values(good), replay(good, "l")]
    things += sokobatch.ENCODINGS.values()
    copies = pickle.loads(pickle.dumps(things))
    assert copies == things and hash(copies[0]) == hash(good)
    assert (copies[0].title, copies[1].number, copies[1].error) == ("First", 2, bad.error)
    assert pickle.loads(pickle.dumps(label([good]))).distance.tolist() == [20]
    assert type(pickle.loads(pickle.dumps(sokobatch.LevelError("why")))) is sokobatch.LevelError


def in_a_worker(level):
    return solve(level), next(solve_many([level])).moves, label(to_array(level)[None]).distance[0]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_can_call_anything(method):
    levels = [sokobatch.Level(STATEMENT), sokobatch.Level(DETOUR)]
    in_a_worker(levels[0])
    with multiprocessing.get_context(method).Pool(2) as pool:
        answers = pool.map_async(in_a_worker, levels).get(120)
    assert [(result.moves, *rest) for result, *rest in answers] == [(12,) * 3, (20,) * 3]


def searching_threads():
    def name(task):
        try:
            return (task / "comm").read_text()
        except OSError:
            return None

    return [name(task) for task in Path("/proc/self/task").glob("*")].count("sokobatch\n")


ENDLESS = {
    "solve": lambda: solve(HARD, time_limit=60, proven_only=True),
    "solve_many": lambda: list(solve_many([HARD] * 9, time_limit=60, proven_only=True)),
    "label": lambda: label(to_array(HARD)[None], time_limit=60),
    "ValueTable": lambda: sokobatch.ValueTable(HARD, state_limit=None, memory_limit=8 << 30),
    "analyze": lambda: sokobatch.analyze([HARD], time_limit=60),
    "generate": lambda: sokobatch.generate(total_time=60),
    "action_values": lambda: action_values(HARD, time_limit=60),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_search(name):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    deadline = time.monotonic() + 50
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[name]()
    signal.signal(signal.SIGINT, previous)
    while searching_threads():
        time.sleep(0.01)
    assert time.monotonic() < deadline, "the search went on to its limit"
    assert solve(STATEMENT).moves == 12
