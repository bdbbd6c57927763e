"""New levels, and what there is to know about levels, with arrays out."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sokobatch import _native
from sokobatch._encoding import EncodingLike, resolve
from sokobatch._levels import LevelLike, convert, convert_or_note
from sokobatch._native import Level
from sokobatch._solve import Objective, checked_jobs
from sokobatch._table import Range, ends, whole_ends

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(slots=True, eq=False)
class Puzzles:
    """New levels, no two of which are twins. What does not exist is -1, or NaN for a difficulty.

    Attributes:
        levels: Each has its best solution in `solutions`, unless it is proven to have none.
        boards: The same as one array in the encoding, filled up with walls.
        moves: The fewest.
        pushes: Those of that solution.
        fewest_pushes: Known if `pushes` was asked for.
        difficulty: Known if that was asked for, or a `total_time`.
        shortfall: Why they are fewer than were asked for, if they are.
    """

    levels: list[Level]
    boards: NDArray[Any]
    moves: NDArray[np.int32]
    pushes: NDArray[np.int32]
    fewest_pushes: NDArray[np.int32]
    difficulty: NDArray[np.float64]
    shortfall: str | None

    def __len__(self) -> int:
        return len(self.levels)


def _counts(values: Iterable[int | None]) -> NDArray[np.int32]:
    import numpy as np

    return np.array([-1 if it is None else it for it in values], np.int32)


def _lengths(solutions: list[str | None]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The moves and the pushes."""
    moves = _counts(None if it is None else len(it) for it in solutions)
    return moves, _counts(None if it is None else sum(map(str.isupper, it)) for it in solutions)


def generate(
    count: int = 10,
    *,
    size: tuple[int, int] | None = None,
    boxes: int | None = None,
    moves: Range = None,
    pushes: Range = None,
    difficulty: Range = None,
    seed: int = 0,
    like: Iterable[LevelLike] = (),
    exclude: Iterable[LevelLike] = (),
    unsolvable: float = 0.0,
    encoding: EncodingLike = None,
    total_time: float | None = None,
    time_limit: float | None = 10.0,
    node_limit: int | None = None,
    memory_limit: int | None = None,
    jobs: int | None = None,
) -> Puzzles:
    """Make levels on all cores, as `sokobatch generate` does: the same for the same arguments.

    A range is a (least, most), where None is open, or a single value. If the request cannot be
    met, it gives the levels so far and warns.

    Args:
        count: How many.
        size: The width and the height, with the outer walls. By default 10 by 10.
        boxes: By default 4.
        moves: A range for the fewest moves.
        pushes: A range for the fewest pushes.
        difficulty: A range for that. A single value stands for all that rounds to it.
        seed: Another gives other levels.
        like: Levels to take the size, the boxes and the share of walls from.
        exclude: Levels of which no twin is made, such as a test set.
        unsolvable: The share of levels, from 0 to 1, that have no solution.
        encoding: Of the boards, in and out.
        total_time: Go on for so many seconds, and keep the hardest levels.
        time_limit: Without a total time, give up when no new level has come for so long.
        node_limit: For the proof of each draft. By default 500,000.

    Raises:
        ValueError: No level can meet the request.
    """
    import numpy as np

    from sokobatch._arrays import encode, symbols_of

    codes, hardness = resolve(encoding), None
    if difficulty is not None:
        least, most = ends(difficulty)
        hardness = (least - 0.5, most + 0.5) if least == most else (least, most)
    wish = {
        "count": count,
        "size": size and tuple(size),
        "boxes": boxes,
        "moves": whole_ends(moves, 1),
        "pushes": None if pushes is None else whole_ends(pushes, 1),
        "difficulty": hardness,
        "seed": seed,
        "like": [convert(it, codes) for it in like],
        "exclude": [convert(it, codes) for it in exclude],
        "unsolvable": unsolvable,
        "total_time": total_time,
        "memory_limit": memory_limit,
        "jobs": checked_jobs(jobs),
    }
    search = _native.Search("moves", time_limit, node_limit, memory_limit, True, False)
    puzzles, shortfall = _native.generate(search, wish)
    if shortfall:
        warnings.warn(f"made {len(puzzles)} of {count} levels: {shortfall}", stacklevel=2)
    levels = [it[0] for it in puzzles]
    return Puzzles(
        levels,
        encode(symbols_of(levels, size), codes),
        *_lengths([next(iter(it.solutions), None) for it in levels]),
        _counts(it[1] for it in puzzles),
        np.array([it[2] for it in puzzles], np.float64),
        shortfall,
    )


@dataclass(slots=True, eq=False)
class Analyses:
    """An entry for each level in each array, as the columns of `sokobatch analyze` have them.

    What does not apply, or what a limit has left undecided, is -1, NaN or "". A mask has the shape
    of `to_array(levels)`, with 1 for its cells and 0 for the others, or -1 throughout.

    Attributes:
        status: As in a `Result`.
        decided: Whether every question that applies has its answer.
        moves: With `pushes`, of the best solution for the objective.
        fewest_pushes: Of any solution.
        difficulty: One more for each halving of a simple player's chance.
        solutions: How many sequences of pushes solve it with the fewest.
        solutions_differ: 1 if those differ in more than their order.
        shortcut: What beats the stored solution: "none", "walk", "order" or "idea".
        message: Why it is unsolvable or invalid.
        dead_squares: The floor from which a box gets to no goal.
        idle_boxes: The boxes that need never move.
        spare_floor: Any one of these can become a wall, and the best solution gets no longer.
        unused_floor: All of these can at once.
        spare_boxes: With `spare_goals`, the pairs that can go.
        dead_boxes: For an unsolvable level, boxes that are lost even without the others.
        mends: The walls of which any one can become floor to give it a solution.
    """

    status: NDArray[np.str_]
    decided: NDArray[np.bool_]
    moves: NDArray[np.int32]
    pushes: NDArray[np.int32]
    fewest_pushes: NDArray[np.int32]
    difficulty: NDArray[np.float64]
    solutions: NDArray[np.float64]
    solutions_differ: NDArray[np.int32]
    shortcut: NDArray[np.str_]
    message: NDArray[np.str_]
    dead_squares: NDArray[np.int8]
    idle_boxes: NDArray[np.int8]
    spare_floor: NDArray[np.int8]
    unused_floor: NDArray[np.int8]
    spare_boxes: NDArray[np.int8]
    spare_goals: NDArray[np.int8]
    dead_boxes: NDArray[np.int8]
    mends: NDArray[np.int8]

    def __len__(self) -> int:
        return len(self.status)

    def columns(self) -> dict[str, NDArray[Any]]:
        """The arrays with one entry for each level, by name, for a data frame or `numpy.savez`."""
        arrays = {it: getattr(self, it) for it in self.__slots__}
        return {name: array for name, array in arrays.items() if array.ndim == 1}


def analyze(
    levels: Iterable[LevelLike],
    *,
    encoding: EncodingLike = None,
    objective: Objective = "moves",
    time_limit: float | None = 10.0,
    node_limit: int | None = None,
    memory_limit: int | None = None,
    jobs: int | None = None,
) -> Analyses:
    """Rate and explain levels on all cores, as `sokobatch analyze` does.

    The arguments are those of `solve_many`. A limit is for all questions about one level together.
    """
    import numpy as np

    if isinstance(levels, (str, bytes)):
        raise TypeError("levels is one text: pass [text] for a level, or read(path) for a file")
    codes = resolve(encoding)
    search = _native.Search(objective, time_limit, node_limit, memory_limit, False, False)
    boards = [convert_or_note(it, codes) for it in levels]
    found = _native.analyze(search, boards, checked_jobs(jobs))
    height, width = (
        max([0, *(getattr(it, side) for it in boards if not it.error)])
        for side in ("height", "width")
    )

    def mask(name: str) -> NDArray[np.int8]:
        marks = np.full((len(found), height, width), -1, np.int8)
        for board, findings in zip(marks, found, strict=True):
            if findings[name] is not None:
                board[...] = 0
                for cell in findings[name]:
                    board[cell] = 1
        return marks[:, 1:-1, 1:-1] if codes.walled else marks

    def column(name: str, kind: type) -> NDArray[Any]:
        return np.array([it[name] for it in found], kind)

    return Analyses(
        column("status", str),
        column("decided", bool),
        *_lengths([it["solution"] for it in found]),
        _counts(it["fewest_pushes"] for it in found),
        column("difficulty", float),
        column("solutions", float),
        _counts(it["solutions_differ"] for it in found),
        column("shortcut", str),
        column("message", str),
        *map(mask, Analyses.__slots__[10:]),
    )
