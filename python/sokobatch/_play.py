"""What comes of taking actions: their values, and a replay."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from sokobatch._encoding import DIRECTIONS, Action, Encoding, EncodingLike, resolve
from sokobatch._levels import LevelLike, convert
from sokobatch._native import Level, Search, expand


@dataclass(frozen=True, slots=True)
class ActionValue:
    """The position that an action leads to.

    Attributes:
        status: "optimal" if `moves` is proven, "deadlock" if it is proven to have no solution, and
            "unknown" if a limit came first.
        moves: The fewest moves that remain, not counting the action itself.
        lower_bound: What is proven for them, unless it is a deadlock.
        blocked: Whether a wall or a box is in the way. The position then stays as it is, as it
            does in the environments.
    """

    status: Literal["optimal", "deadlock", "unknown"]
    moves: int | None
    lower_bound: int | None
    blocked: bool


def action_values(
    level: LevelLike,
    *,
    encoding: EncodingLike = None,
    time_limit: float | None = 10.0,
    node_limit: int | None = None,
    memory_limit: int | None = None,
) -> dict[Any, ActionValue]:
    """For each of the four actions, in ascending order, the value of the position it leads to.

    The arguments are those of `solve`. The limits apply to each of up to four searches.

    Raises:
        LevelError: The level is not playable.
    """
    codes = resolve(encoding)
    board = convert(level, codes)
    search = Search("moves", time_limit, node_limit, memory_limit, True, False)
    reached = {way: _value(it, search) for way in DIRECTIONS for it in board._after(way)}
    _, _, unsolved = board._play("", False, False)
    stay = _one_before(reached.values()) if unsolved else ActionValue("optimal", 0, 0, True)
    values = {codes._by_letter[way]: reached.get(way, stay) for way in DIRECTIONS}
    return {action: values[action] for action in sorted(values)}


def _value(position: Level, search: Search) -> ActionValue:
    status, solution, _, bound, *_ = search.solve(position)
    if status == "optimal" and solution is not None:
        return ActionValue("optimal", len(solution), len(solution), False)
    if status == "unsolvable":
        return ActionValue("deadlock", None, None, False)
    return ActionValue("unknown", None, bound or 0, False)


def _one_before(successors: Iterable[ActionValue]) -> ActionValue:
    """The value of staying in an unsolved position, from those of all that it can reach."""
    alive = [value for value in successors if value.status != "deadlock"]
    if not alive:
        return ActionValue("deadlock", None, None, True)
    least = min(value.lower_bound or 0 for value in alive)
    if any(value.moves == least for value in alive):
        return ActionValue("optimal", least + 1, least + 1, True)
    return ActionValue("unknown", None, least + 1, True)


@dataclass(frozen=True)
class Replay:
    """What became of some moves. It is true if they solve the level.

    Attributes:
        level: Where they started.
        solved: Whether no move is illegal, and every box is on a goal after the last that counts.
        steps: The moves that were made, in LURD, where capitals push.
        failed_at: The index of the first move that is not legal. It is 0 for text that is no LURD.
            In an environment, every action is legal.
        error: Why they are no solution. Its steps, rows and columns count from 1.
        trace: The `steps`, with a "-" for each action of an environment that did nothing. Actions
            after the end of the episode are left out.
    """

    level: Level
    solved: bool
    steps: str
    failed_at: int | None
    error: str | None
    trace: str = ""

    def __bool__(self) -> bool:
        return self.solved

    @property
    def moves(self) -> int:
        """How many steps were taken."""
        return len(self.steps)

    @property
    def pushes(self) -> int:
        """How many of them pushed a box."""
        return sum(map(str.isupper, self.steps))

    @cached_property
    def positions(self) -> list[Level]:
        """The level, and then the position after each action of the `trace`."""
        positions, after = [self.level], iter(self.level._after(self.steps))
        for step in self.trace:
            positions.append(positions[-1] if step == "-" else next(after))
        return positions


WORDS = {"up": "u", "down": "d", "left": "l", "right": "r"} | {it: it for it in DIRECTIONS}


def letters_of(actions: Iterable[Any], encoding: Encoding) -> str:
    """Actions of an encoding, or directions by name or letter, as `Level._play` takes them."""
    letters = []
    for at, action in enumerate(actions):
        letter = encoding._letters.get(action)
        if letter is None and isinstance(action, str):
            letter = WORDS.get(action.lower())
            letter = letter or (encoding._letters.get(int(action)) if action.isdecimal() else None)
        if letter is None:
            known = sorted(encoding._letters, key=str)
            raise ValueError(f"action {at} is {action!r}, which is none of {known}")
        letters.append(letter)
    return "".join(letters)


def play(level: Level, letters: str, encoding: Encoding) -> Replay:
    rules = encoding.rules
    trace, has_failed, error = level._play(letters, bool(rules), bool(rules and rules.ends_solved))
    return Replay(
        level,
        error is None,
        trace.replace("-", ""),
        len(trace) if has_failed else None,
        error,
        trace,
    )


def replay(
    level: LevelLike,
    moves: str | Iterable[Action],
    *,
    encoding: EncodingLike = None,
    max_steps: int | None = None,
) -> Replay:
    """Play moves on a level, with code that the search has no part in.

    In a named environment its rules hold: a blocked action does nothing, and as a rule the episode
    ends once it is solved. Without one, a blocked move is an error.

    Args:
        level: As for `solve`.
        moves: LURD in any case, with or without run lengths; or actions in the encoding, also as
            a text of digits; or the letters or names of directions.
        encoding: As for `solve`.
        max_steps: The episode ends after so many actions.

    Raises:
        LevelError: The level is not playable.
        ValueError: An action is none of the encoding's.
    """
    codes = resolve(encoding)
    board = convert(level, codes)
    if not isinstance(moves, str):
        # The elements of a JAX or PyTorch array cannot be looked up.
        letters = letters_of(moves.tolist() if hasattr(moves, "tolist") else moves, codes)
    elif re.fullmatch(r"[\d\s,]+", moves):
        letters = letters_of(re.findall(r"\d", moves), codes)
    else:
        try:
            letters = expand(moves)
        except ValueError as error:
            return Replay(board, False, "", 0, str(error))
    return play(board, letters[:max_steps], codes)
