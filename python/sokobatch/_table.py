"""Exact values for whole arrays of states, from one backward search for each level."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from sokobatch import _native
from sokobatch._encoding import Encoding, EncodingLike, resolve
from sokobatch._label import choices
from sokobatch._levels import LevelLike, convert, gather, is_batch_of_levels, stack_or_none
from sokobatch._solve import checked_jobs

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Range: TypeAlias = float | tuple[float | None, float | None] | range | None


def ends(wanted: Range, least: float = 0, most: float = math.inf) -> tuple[float, float]:
    """The least and the most of a range, both included."""
    if isinstance(wanted, range):
        return wanted.start, wanted.stop - 1
    low, high = wanted if isinstance(wanted, (tuple, list)) else (wanted, wanted)
    return least if low is None else low, most if high is None else high


def whole_ends(wanted: Range, least: int = 0) -> tuple[int, int]:
    """As `ends`, for a count."""
    low, high = ends(wanted, least)
    if min(low, high) < 0:
        raise ValueError(f"the range {wanted} goes below 0")
    return math.ceil(low), math.floor(min(high, 2**62))


@dataclass(slots=True, eq=False)
class Values:
    """What is proven of each state, in the shape of the batch.

    Attributes:
        distance: The fewest moves that solve it, or -1 if it is dead.
        action_values: On a last axis, the same after each of the `actions`. One that is blocked
            has the value of staying.
        actions: The encoding's four, in ascending order.
    """

    distance: NDArray[np.int32]
    action_values: NDArray[np.int32]
    actions: tuple[Any, ...]

    @property
    def dead(self) -> NDArray[np.bool_]:
        """Whether it has no solution."""
        return self.distance < 0

    @property
    def best(self) -> NDArray[np.bool_]:
        """On a last axis, whether each action is a best one. A dead or solved state has none."""
        return (self.action_values >= 0) & (self.action_values < self.distance[..., None])

    @property
    def action(self) -> NDArray[Any]:
        """One best action, or -1. For actions that are letters, none is ""."""
        best = self.best
        places: NDArray[np.intp] = best.argmax(-1) - ~best.any(-1)
        return choices(self.actions).take(places)


class ValueTable:
    """The fewest moves from every state of any number of levels.

    A state finds its level by its walls and goals. The table of a level is made when it is first
    met, and those that have been idle longest make way at the memory limit.

    Attributes:
        errors: By its index, why one of the `levels` has no table.
    """

    def __init__(
        self,
        levels: LevelLike | Iterable[LevelLike] = (),
        *,
        encoding: EncodingLike = None,
        state_limit: int | None = 20_000_000,
        memory_limit: int = 1 << 30,
        jobs: int | None = None,
    ) -> None:
        """Make the tables of some levels now, on all cores.

        Args:
            levels: One level, an array of boards, or any iterable of levels.
            encoding: Of all boards and actions.
            state_limit: The most states that can be solved which one level may have.
            memory_limit: In bytes, for all tables together.
            jobs: Threads for making tables. By default, one for each core.

        Raises:
            TooLarge: One level was given, and it is over a limit.
            LevelError: One level was given, and it is not playable.
        """
        if state_limit is not None and state_limit <= 0:
            raise ValueError("state_limit must be above 0, or None")
        self._codes, self._limits = resolve(encoding), (state_limit, memory_limit, jobs)
        search = _native.Search("moves", None, state_limit, memory_limit, True, False)
        self._tables = _native.Tables(search, memory_limit, checked_jobs(jobs))
        self._actions = tuple(self._codes.actions[it] for it in self._codes._order)
        self._columns = [1 + it for it in self._codes._order]
        batch, shape = self._batch(levels)
        faults = self._tables.look_up(batch)[1]
        if faults and shape == ():
            raise faults[0][1]
        self.errors = {at: str(fault) for at, fault in faults}

    def __reduce__(self) -> tuple[Any, ...]:
        # Its tables are quicker made again than sent.
        return _restore, (self._codes, *self._limits)

    def __len__(self) -> int:
        """How many tables it holds."""
        return self._tables.size()[0]

    @property
    def nbytes(self) -> int:
        """The memory that those take."""
        return self._tables.size()[1]

    def _batch(self, boards: Any) -> tuple[_native.Boards, tuple[int, ...]]:
        """Any boards, and the shape of their batch."""
        is_rows = isinstance(boards, (list, tuple)) and boards and not is_batch_of_levels(boards)
        if is_rows or isinstance(boards, (_native.Level, str, bytes)):
            return gather([boards], self._codes), ()
        stack = stack_or_none(boards, self._codes)
        return (stack.boards(), stack.shape) if stack else (gather(boards, self._codes), (-1,))

    def lookup(self, boards: LevelLike | Iterable[LevelLike]) -> Values:
        """The values of some states.

        Args:
            boards: An array with any axes before those of a board, one level, or an iterable of
                levels. An array is quickest.

        Raises:
            TooLarge: A board's level is over a limit. The message gives its flat index.
            LevelError: A board is not playable.
        """
        import numpy as np

        stack = stack_or_none(boards, self._codes) if hasattr(boards, "__array__") else None
        if stack:
            size, shape = (stack.height, stack.width), stack.shape
            parts = [
                self._tables.look_up_array(stack.codes, it, *size, at) for at, it in stack.blocks()
            ]
            numbers = parts[0] if len(parts) == 1 else bytearray().join(parts)
        else:
            batch, shape = self._batch(boards)
            numbers, faults = self._tables.look_up(batch)
            if faults:
                raise faults[0][1]
        table = np.frombuffer(numbers, np.int32).reshape(*shape, 5)
        return Values(table[..., 0], table.take(self._columns, -1), self._actions)

    def counts(self, level: LevelLike) -> NDArray[np.int64]:
        """By distance, how many states of a level have it, also beyond the reach of its start."""
        import numpy as np

        return np.array(self._tables.counts(convert(level, self._codes)), np.int64)

    def states(self, level: LevelLike, distance: Range = None) -> NDArray[Any]:
        """The boards of all states of a level that can be solved, the nearest to a solution first.

        Args:
            level: Any state of it.
            distance: Only those with this distance, or one from a (least, most).
        """
        return self._states(convert(level, self._codes), whole_ends(distance), None)

    def sample(
        self, level: LevelLike, count: int, distance: Range = (1, None), *, seed: Any = None
    ) -> NDArray[Any]:
        """So many of the `states`, each drawn evenly from all of them.

        Args:
            seed: Whatever `numpy.random.default_rng` takes, such as a number or a generator.

        Raises:
            ValueError: No state has such a distance.
        """
        import numpy as np

        board, (least, most) = convert(level, self._codes), whole_ends(distance)
        counts = self._tables.counts(board)
        if not (total := sum(counts[least : most + 1])):
            reach = f"the farthest has {len(counts) - 1}" if counts else "none can be solved"
            raise ValueError(f"no state has the distance {distance}: {reach}")
        chosen = np.random.default_rng(seed).integers(total, size=count).tolist()
        return self._states(board, (least, most), chosen)

    def _states(
        self, level: _native.Level, distances: tuple[int, int], chosen: list[int] | None
    ) -> NDArray[Any]:
        import numpy as np

        from sokobatch._arrays import encode

        symbols = np.frombuffer(self._tables.states(level, *distances, chosen), np.uint8)
        return encode(symbols.reshape(-1, level.height, level.width), self._codes)


def _restore(
    codes: Encoding, state_limit: int | None, memory_limit: int, jobs: int | None
) -> ValueTable:
    return ValueTable(encoding=codes, state_limit=state_limit, memory_limit=memory_limit, jobs=jobs)
