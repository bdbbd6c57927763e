"""Marks a language model's answer to a level."""

from __future__ import annotations

from dataclasses import dataclass

from sokobatch._answer import letters_in
from sokobatch._encoding import EncodingLike, resolve
from sokobatch._levels import LevelLike, convert
from sokobatch._native import Level, Search
from sokobatch._play import Replay, play


@dataclass(frozen=True, slots=True)
class Score:
    """How an answer has fared. What does not exist, or what a limit has left open, is None.

    Attributes:
        parsed: Whether the text has moves, and nothing else among them. If not, nothing was played.
        solved: Whether they solve the level.
        actions: How many were taken, also those of an environment that did nothing.
        best: The fewest moves of the level.
        excess: For a solution, its `actions` less the `best`.
        illegal_at: Without an environment, the index of the first move that is blocked. The answer
            ends there.
        fatal_at: The index of the action after which the level could no longer be solved.
        distance: The fewest moves that solve it from where the answer ends.
        decided: Whether no limit has left anything open.
        steps: The moves that were made, in LURD.
        error: Why the text has no moves, or why they are no solution.
    """

    parsed: bool
    solved: bool
    actions: int
    best: int | None
    excess: int | None
    illegal_at: int | None
    fatal_at: int | None
    distance: int | None
    decided: bool
    steps: str
    error: str | None


def score(
    level: LevelLike,
    text: str,
    *,
    encoding: EncodingLike = None,
    max_steps: int | None = None,
    time_limit: float | None = 10.0,
    node_limit: int | None = None,
    memory_limit: int | None = None,
) -> Score:
    """Find the moves in a text, play them as `replay` does, and say how good they are.

    The moves may be letters, words, arrows or the encoding's digits, with any marks between them.
    The last `<answer>` counts. Without one it is the whole text or else, in this order, its
    `\\boxed{}`, what follows "Answer:", its code block or its last line. The limits apply to
    each search.

    Raises:
        LevelError: The level is not playable.
    """
    codes = resolve(encoding)
    board = convert(level, codes)
    search = Search("moves", time_limit, node_limit, memory_limit, True, False)
    best, is_dead = _distance(board, search)
    decided = best is not None or is_dead
    try:
        letters = letters_in(text, codes)
    except ValueError as error:
        return Score(
            False, False, 0, best, None, None, None, None, decided, "", f"no answer: {error}"
        )
    played = play(board, letters[:max_steps], codes)
    left, ends_dead = (0, False) if played.solved else _distance(played.positions[-1], search)
    fatal_at = _fatal(played, search) if ends_dead and best is not None else None
    decided = decided and (left is not None or is_dead or fatal_at is not None)
    excess = len(played.trace) - best if played.solved and best is not None else None
    return Score(
        True,
        played.solved,
        len(played.trace),
        best,
        excess,
        played.failed_at,
        fatal_at,
        left,
        decided,
        played.steps,
        played.error,
    )


def _distance(position: Level, search: Search) -> tuple[int | None, bool]:
    """The fewest moves, and whether it is proven dead."""
    status, solution, *_ = search.solve(position)
    return None if solution is None else len(solution), status == "unsolvable"


def _fatal(played: Replay, search: Search) -> int | None:
    """The push that loses a game which could be won at its start, and cannot at its end."""
    pushes = [at for at, step in enumerate(played.trace) if step.isupper()]
    while len(pushes) > 1:
        half = len(pushes) // 2
        left, is_dead = _distance(played.positions[pushes[half - 1] + 1], search)
        if left is None and not is_dead:
            return None
        pushes = pushes[:half] if is_dead else pushes[half:]
    return pushes[0]
