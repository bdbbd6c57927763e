"""How environments number their cells and their actions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from types import MappingProxyType
from typing import Any, TypeAlias

from sokobatch._native import Codes

Action: TypeAlias = int | str
Code: TypeAlias = int | str | tuple[int, ...]

DIRECTIONS = "udlr"
ROLES = {
    "wall": "#",
    "floor": " ",
    "goal": ".",
    "box": "$",
    "box-on-goal": "*",
    "player": "@",
    "player-on-goal": "+",
}


@dataclass(frozen=True)
class Rules:
    """How an environment plays. In each, an action that is blocked does nothing.

    Attributes:
        idle: The actions that never do anything.
        walks: Those for up, down, left and right that never push, if it has such.
        ends_solved: Whether an episode ends as soon as every box is on a goal.
    """

    idle: tuple[Action, ...] = ()
    walks: tuple[Action, ...] = ()
    ends_solved: bool = True


@dataclass(frozen=True)
class Encoding:
    """What the cells of a board stand for, and what the four actions are called.

    Attributes:
        cells: For each code, its XSB symbol or its role, such as "$" or "box". A code is a number,
            a character, or a tuple with a number for each channel of an image.
        actions: The actions for up, down, left and right, in that order.
        channels_first: Whether an image has its channels before its rows, and not last.
        walled: Whether a board lacks its outer wall, which is then added.
        hides_goal: Whether the player's code may hide a goal. It does where one goal is missing.
        rules: Those of its environment. Without any, a move that is blocked is an error.
    """

    cells: Mapping[Any, str] = field(default_factory=lambda: {it: it for it in ROLES.values()})
    actions: Sequence[Action] = (0, 1, 2, 3)
    channels_first: bool = False
    walled: bool = False
    hides_goal: bool = False
    rules: Rules | None = None
    # From any action to a letter for `Level._play`.
    _letters: dict[Action, str] = field(init=False, repr=False, compare=False)
    # The places of up, down, left and right, in the order of their actions.
    _order: tuple[int, ...] = field(init=False, repr=False, compare=False)
    # How many codes count up from 0, the channels that a cell may have, and the player's codes.
    _numbers: int = field(init=False, repr=False, compare=False)
    _channel_counts: frozenset[int] = field(init=False, repr=False, compare=False)
    _player_codes: tuple[int, ...] = field(init=False, repr=False, compare=False)
    # From a letter of LURD to its action, and from a character of the encoding to its symbol.
    _by_letter: dict[str, Action] = field(init=False, repr=False, compare=False)
    _by_character: dict[int, str | None] = field(init=False, repr=False, compare=False)
    # The first of those as a table of bytes, which is quicker, if the actions fit.
    _by_byte: bytes | None = field(init=False, repr=False, compare=False)
    # For each element type and number of channels that it has met.
    _by_kind: dict[object, Codes] = field(init=False, repr=False, compare=False)

    def __reduce__(self) -> tuple[object, ...]:
        flags = self.channels_first, self.walled, self.hides_goal, self.rules
        return Encoding, (self.cells, self.actions, *flags)

    def __post_init__(self) -> None:
        cells = {code: ROLES.get(str(to).replace("_", "-"), to) for code, to in self.cells.items()}
        for code, symbol in cells.items():
            if symbol not in ROLES.values():
                raise ValueError(
                    f"the code {code!r} stands for {symbol!r}, which is no XSB symbol "
                    f"and none of {', '.join(ROLES)}"
                )
        if len(self.actions) != 4 or len(set(self.actions)) != 4:
            raise ValueError("actions must be four different ones: up, down, left and right")
        by_letter = dict(zip(DIRECTIONS + DIRECTIONS.upper(), [*self.actions] * 2, strict=True))
        characters: dict[int, str | None] = {
            ord(code): to for code, to in cells.items() if isinstance(code, str) and len(code) == 1
        }
        if all(chr(code) == to for code, to in characters.items()):
            characters = {}
        elif " " not in cells:
            # Where a blank is no cell, it parts the cells.
            characters |= {ord(" "): None, ord("\t"): None}
        players = tuple(
            it for it, to in cells.items() if to in "@+" and not isinstance(it, (str, tuple))
        )
        numbers = next(it for it in range(len(cells) + 1) if it not in cells)
        # A one-hot cell must not hold the player's code, or it could not be told from a row.
        numbers = numbers if players and min(players) > 1 and numbers > 2 else 0
        channels = {len(it) for it in cells if isinstance(it, tuple)} | {numbers}
        rules = self.rules or Rules()
        letters = dict.fromkeys(rules.idle, "-")
        letters |= zip(rules.walks, DIRECTIONS.upper(), strict=bool(rules.walks))
        letters |= zip(self.actions, DIRECTIONS, strict=True)
        small = bytes(it for it in by_letter.values() if type(it) is int and 0 <= it < 256)
        table = bytes.maketrans("".join(by_letter).encode(), small) if len(small) == 8 else None
        for name, value in [
            ("cells", cells),
            ("actions", tuple(self.actions)),
            ("_numbers", numbers),
            ("_channel_counts", frozenset(channels - {0})),
            ("_player_codes", players),
            ("_letters", letters),
            (
                "_order",
                tuple(
                    sorted(range(4), key=lambda it: (str(type(self.actions[it])), self.actions[it]))
                ),
            ),
            ("_by_letter", by_letter),
            ("_by_character", characters),
            ("_by_byte", table),
            ("_by_kind", {}),
        ]:
            object.__setattr__(self, name, value)

    def _actions_of(self, lurd: str) -> list[Any]:
        if self._by_byte:
            return list(lurd.encode().translate(self._by_byte))
        return [self._by_letter[letter] for letter in lurd]


EncodingLike: TypeAlias = Encoding | str | Mapping[Any, str] | None

_GYM_CODES: dict[Code, str] = dict(enumerate("# .*$@+"))
_GYM_COLOURS: dict[Code, str] = {
    (0, 0, 0): "#",
    (243, 248, 238): " ",
    (254, 126, 125): ".",
    (254, 95, 56): "*",
    (142, 121, 56): "$",
    (160, 212, 56): "@",
    (219, 212, 56): "+",
}
_JUMANJI_CODES: dict[Code, str] = dict(enumerate(" #.@$+*"))
# What moves, and then what is fixed.
_JUMANJI_LAYERS: dict[Code, str] = {
    (0, 0): " ",
    (0, 1): "#",
    (0, 2): ".",
    (3, 0): "@",
    (3, 2): "+",
    (4, 0): "$",
    (4, 2): "*",
}

_GYM_RULES = Rules(idle=(0,), walks=(5, 6, 7, 8))
_RAGEN_TEXT: dict[Code, str] = dict(zip("#_O√XPS", "# .*$@+", strict=True))
_REASONING_TEXT: dict[Code, str] = dict(zip("+-X$@*%", "# .*$@+", strict=True))

ENCODINGS: Mapping[str, Encoding] = MappingProxyType(
    {
        "gym-sokoban": Encoding(
            _GYM_CODES | _GYM_COLOURS, (1, 2, 3, 4), hides_goal=True, rules=_GYM_RULES
        ),
        "ragen": Encoding(
            _GYM_CODES | _RAGEN_TEXT, (1, 2, 3, 4), hides_goal=True, rules=_GYM_RULES
        ),
        "jumanji": Encoding(
            _JUMANJI_CODES | _JUMANJI_LAYERS, (0, 2, 3, 1), rules=Rules(idle=(-1,))
        ),
        "envpool": Encoding(_GYM_CODES | _GYM_COLOURS, channels_first=True, rules=Rules()),
        "reasoning-gym": Encoding(_REASONING_TEXT, "UDLR", rules=Rules(ends_solved=False)),
        "pcgrl": Encoding(dict(enumerate(" #@$.")), (2, 3, 0, 1), walled=True, rules=Rules()),
    }
)
"""The named encodings."""

XSB = Encoding()
# A mapping that comes with every call is worked through only once.
_of_cells = lru_cache(lambda cells: Encoding(dict(cells)))


def resolve(encoding: EncodingLike) -> Encoding:
    """The encoding that a name or a mapping of cells stands for."""
    if encoding is None:
        return XSB
    if isinstance(encoding, str):
        if named := ENCODINGS.get(encoding.replace("_", "-")):
            return named
        raise ValueError(f"the encoding {encoding!r} is none of {', '.join(ENCODINGS)}")
    return encoding if isinstance(encoding, Encoding) else _of_cells(tuple(encoding.items()))
