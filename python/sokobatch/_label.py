"""Labels a whole batch of boards, with NumPy in and out."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

from sokobatch import _native
from sokobatch._encoding import Action, EncodingLike, resolve
from sokobatch._levels import LevelLike, gather, stack_or_none
from sokobatch._solve import Objective, Status, checked_jobs

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# In the order of `Status::ALL`.
STATUSES = tuple(name for kind in get_args(Status) for name in get_args(kind))


@dataclass(slots=True, eq=False)
class Labels:
    """An entry for each board in each array, in the shape of the batch. What does not exist is -1.

    Attributes:
        status: As in a `Result`, as text: `labels.status == "optimal"` is a mask.
        distance: What the solution takes of the objective's first measure: moves, or pushes.
        action: Its first action. A board that is solved has none. For actions that are letters,
            none is "".
        lower_bound: What is proven for the distance, even without a solution.
        errors: By the board's index in the flattened batch, why it is "invalid" or an "error".
        pushes: Those of the solution.
        nodes: The work that the board takes.
        action_values: If asked for, a last axis with the fewest moves that remain after each of
            the four actions, in ascending order. A deadlock is -1, and -2 is not known.
        best: If asked for, the same axis with whether each action is proven to be a best one.
    """

    status: NDArray[np.str_]
    distance: NDArray[np.int32]
    action: NDArray[Any]
    lower_bound: NDArray[np.int32]
    errors: dict[int, str]
    pushes: NDArray[np.int32]
    nodes: NDArray[np.int64]
    action_values: NDArray[np.int32] | None = None
    best: NDArray[np.bool_] | None = None

    def __len__(self) -> int:
        return len(self.status)

    def columns(self) -> dict[str, NDArray[Any]]:
        """The arrays with one entry for each board, by name, for a data frame or `numpy.savez`."""
        names = "status", "distance", "action", "lower_bound", "pushes", "nodes"
        return {it: getattr(self, it) for it in names}


_CHOICES: dict[tuple[Action, ...], NDArray[Any]] = {}


def choices(values: tuple[Action, ...]) -> NDArray[Any]:
    """An array of the values, and then of none, which the index -1 picks."""
    if values not in _CHOICES:
        import numpy as np

        _CHOICES[values] = np.array([*values, "" if isinstance(values[0], str) else -1])
    return _CHOICES[values]


def label(
    boards: Iterable[LevelLike],
    *,
    encoding: EncodingLike = None,
    action_values: bool = False,
    jobs: int | None = None,
    objective: Objective = "moves",
    time_limit: float | None = 10.0,
    node_limit: int | None = None,
    memory_limit: int | None = None,
    proven_only: bool = True,
) -> Labels:
    """The status, the distance to go and a best action for each board, found on all cores.

    The arguments are those of `solve_many`, but by default every distance is proven. A board that
    is not playable is "invalid", and costs only its own entry. Equal boards are solved once.

    Args:
        boards: An array with any axes, such as time and environment, before the rows and columns,
            and an axis of channels if the encoding has them. Any iterable of levels will do too.
        action_values: Also give the value of every action, and the mask of the best. That takes up
            to three more searches for a board. For many states of few levels, use a `ValueTable`.
    """
    import numpy as np

    if action_values and not objective.startswith("moves"):
        raise ValueError("action_values are in moves, so the objective must start with those")
    codes, jobs = resolve(encoding), checked_jobs(jobs)
    search = _native.Search(objective, time_limit, node_limit, memory_limit, proven_only, False)
    stack = stack_or_none(boards, codes)
    if stack and not stack.shape:
        raise ValueError(
            f"the shape {stack.array.shape} is no batch: for one board, pass board[None]"
        )
    batch = stack.boards() if stack else gather(boards, codes)
    numbers, errors = _native.label(search, batch, action_values, jobs)
    # As `Label` in label.rs has them.
    table = np.frombuffer(numbers, np.int64).reshape(*(stack.shape if stack else [-1]), 10)
    labels = Labels(
        choices(STATUSES).take(table[..., 0]),
        table[..., 2 if objective.startswith("pushes") else 1].astype(np.int32),
        choices(tuple(codes.actions)).take(table[..., 5]),
        table[..., 3].astype(np.int32),
        dict(errors),
        table[..., 2].astype(np.int32),
        table[..., 4].copy(),
    )
    if action_values:
        labels.action_values = values = table[..., 6:].take(codes._order, -1).astype(np.int32)
        is_proven = (labels.status == "optimal")[..., None]
        labels.best = is_proven & (values >= 0) & (values < labels.distance[..., None])
    return labels
