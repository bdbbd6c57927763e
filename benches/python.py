"""The speed of value tables, and what the Python package adds to a search.

It takes a path to boards of one size.
"""

import sys
import time
import timeit
from collections import deque
from collections.abc import Callable, Iterable

import numpy as np

import sokobatch


def per_level(name: str, count: int, work: Callable[[], Iterable[sokobatch.Result]]) -> None:
    """Print the time that a level takes beyond its search, which the Rust side clocks."""
    start = time.perf_counter()
    searching = sum(result.seconds for result in work())
    added = time.perf_counter() - start - searching
    print(f"{name}: {searching / count * 1e6:.1f} µs of search, {added / count * 1e6:.1f} µs more")


def in_all(name: str, work: Callable[[], object]) -> None:
    start = time.perf_counter()
    work()
    print(f"{name}: {time.perf_counter() - start:.2f} s")


def tables(levels: list[sokobatch.Level]) -> None:
    """Print what a table takes to make, and how fast 256 environments get their values from it."""
    seconds = []
    for level in levels[:4000]:
        start = time.perf_counter()
        sokobatch.ValueTable(level, jobs=1)
        seconds.append(time.perf_counter() - start)
    median, most = np.median(seconds) * 1e3, max(seconds) * 1e3
    print(f"a table: {median:.2f} ms in the median, {most:.1f} ms at most")
    for name, kind in ("jumanji", np.uint8), ("gym-sokoban", np.int64):
        table = sokobatch.ValueTable(levels[:256], encoding=name, jobs=1)
        # Every step has other states, from all over each table.
        steps = np.stack([table.sample(it, 400, seed=1) for it in levels[:256]], 1).astype(kind)
        start = time.perf_counter()
        for boards in steps:
            table.lookup(boards)
        rate = steps.shape[0] * steps.shape[1] / (time.perf_counter() - start)
        print(
            f"lookup, {name}: {rate / 1e6:.2f} million states a second, in {table.nbytes >> 20} MiB"
        )


def one_board() -> None:
    board = sokobatch.to_array("#####\n#@$.#\n#####", "jumanji")
    for name, work in [
        ("solve", lambda: sokobatch.solve(board, encoding="jumanji")),
        ("label", lambda: sokobatch.label(board[None], encoding="jumanji")),
    ]:
        print(f"{name}, one trivial board: {timeit.timeit(work, number=10_000) * 100:.1f} µs")


def main(path: str) -> None:
    levels = list(sokobatch.read(path))
    tables(levels)
    one_board()
    texts, rows = [str(level) for level in levels], [level.rows for level in levels]
    boards = sokobatch.to_array(levels, "jumanji").astype(np.uint8)
    count = len(levels)
    per_level("solve, Level", count, lambda: map(sokobatch.solve, levels))
    per_level("solve, text", count, lambda: map(sokobatch.solve, texts))
    per_level("solve, rows", count, lambda: map(sokobatch.solve, rows))
    per_level(
        "solve, array", count, lambda: (sokobatch.solve(it, encoding="jumanji") for it in boards)
    )
    in_all("label", lambda: sokobatch.label(boards, encoding="jumanji"))
    in_all("solve_many", lambda: deque(sokobatch.solve_many(sokobatch.read(path)), 0))


if __name__ == "__main__":
    main(sys.argv[1])
