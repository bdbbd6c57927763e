"""Arrays of codes to levels, and back. Only this module needs NumPy to be loaded."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sokobatch._encoding import ROLES, Code, Encoding
from sokobatch._native import Boards, Codes, Level, LevelError

# How many bytes of an array are copied at a time.
BLOCK = 1 << 24


class Stack(NamedTuple):
    """Boards of one size, with any channels last."""

    array: NDArray[Any]
    codes: Codes
    # The axes before those of a board.
    shape: tuple[int, ...]
    height: int
    width: int

    def blocks(self) -> Iterator[tuple[int, bytes]]:
        """The cells of some boards at a time, with the index of the first."""
        if self.array.nbytes <= BLOCK:
            yield 0, self.array.tobytes()
            return
        boards = self.array.reshape(-1, *self.array.shape[len(self.shape) :])
        step = max(1, BLOCK // boards[0].nbytes)
        for start in range(0, len(boards), step):
            yield start, boards[start : start + step].tobytes()

    def boards(self) -> Boards:
        boards = Boards()
        for _, cells in self.blocks():
            boards.add_array(self.codes, cells, self.height, self.width)
        return boards


def stack_of(array: NDArray[Any], encoding: Encoding) -> Stack:
    """An array of any number of boards, which has at least two axes."""
    if array.dtype.hasobject:
        array = np.array(array.tolist())
    if array.dtype.kind == "f":
        # That makes -0.0, whose bytes differ, into 0.0.
        array = array + array.dtype.type(0)
    channels = _channels(array, encoding)
    if channels and encoding.channels_first:
        array = np.moveaxis(array, -3, -1)
    codes = encoding._by_kind.get((array.dtype, channels))
    if codes is None:
        codes = encoding._by_kind[array.dtype, channels] = _codes(encoding, array.dtype, channels)
    rows = array.ndim - 2 - len(channels)
    return Stack(array, codes, array.shape[:rows], *array.shape[rows : rows + 2])


def _channels(array: NDArray[Any], encoding: Encoding) -> tuple[int, ...]:
    """The shape of one cell of the array."""
    count = array.shape[-3 if encoding.channels_first else -1] if array.ndim > 2 else 0
    if count not in encoding._channel_counts or array.dtype.kind in "US":
        return ()
    if count < 3 and not encoding.walled:
        return (count,)
    # Its boards may just be so wide. But then the player's code is there, which no pixel has.
    some = array.flat[:4096]
    is_plain = any((some == it).any() for it in encoding._player_codes)
    return () if is_plain or (array.ndim == 3 and not some.size) else (count,)


def _one_hot(encoding: Encoding) -> dict[Code, str]:
    """The codes with a channel for each number of the encoding, if those are 0, 1, 2 and so on."""
    count = encoding._numbers
    return {tuple(int(at == it) for at in range(count)): encoding.cells[it] for it in range(count)}


def _codes(encoding: Encoding, dtype: np.dtype[Any], channels: tuple[int, ...]) -> Codes:
    """The bytes that each code has in such an array, if that can hold it."""
    is_text, symbols = dtype.kind in "US", []
    for code, symbol in [*_one_hot(encoding).items(), *encoding.cells.items()]:
        if np.shape(code) == channels and isinstance(code, str) == is_text and not dtype.hasobject:
            if dtype.kind == "S" and not str(code).isascii():
                continue
            cell = np.array(code).astype(dtype)
            if np.array_equal(cell.astype(str) if is_text else cell, np.array(code)):
                symbols.append((cell.tobytes(), ord(symbol)))
    if not symbols:
        kind = f"{channels[0]} channels" if channels else "characters" if is_text else "numbers"
        raise LevelError(
            f"the board has {kind} for cells: name an encoding that has such codes, with encoding="
        )
    return Codes(symbols, encoding.walled, encoding.hides_goal)


def level_of(board: object, encoding: Encoding) -> Level:
    """One board as a level."""
    try:
        array = np.asarray(board)
    except ValueError:
        raise LevelError("the rows of the array differ in length") from None
    if array.ndim == 0:
        raise LevelError(f"a level is text, rows or an array, and not {type(board).__name__}")
    if array.ndim == 1:
        raise LevelError(f"an array of the shape {array.shape} is not one board")
    stack = stack_of(array, encoding)
    if stack.shape:
        raise LevelError(
            f"an array of the shape {array.shape} is a stack of {stack.height} by {stack.width} "
            "boards in this encoding, and this call takes one: use label or a ValueTable for many"
        )
    return stack.codes.level(stack.array.tobytes(), stack.width)


def symbols_of(levels: Sequence[Level], size: tuple[int, int] | None = None) -> NDArray[np.uint8]:
    """The XSB symbols of some levels, filled up with walls to one width and height."""
    width, height = (
        max([0, *(getattr(it, side) for it in levels)]) for side in ("width", "height")
    )
    if size and (width > size[0] or height > size[1]):
        raise LevelError(f"the levels take {width} by {height} cells, more than the size {size}")
    width, height = size or (width, height)
    texts = (
        "".join(row.ljust(width, "#") for row in it.rows).ljust(width * height, "#")
        for it in levels
    )
    return np.frombuffer("".join(texts).encode(), np.uint8).reshape(len(levels), height, width)


def encode(symbols: NDArray[np.uint8], encoding: Encoding, one_hot: bool = False) -> NDArray[Any]:
    """Boards of XSB symbols in the first code that each symbol has."""
    cells = _one_hot(encoding) if one_hot else encoding.cells
    if not cells:
        raise ValueError("one_hot needs an encoding whose codes are 0, 1, 2 and so on")
    codes = {symbol: code for code, symbol in reversed([*cells.items()])}
    if encoding.hides_goal and not (one_hot and "+" in codes):
        codes["+"] = codes["@"]
    if encoding.walled:
        symbols = symbols[..., 1:-1, 1:-1]
    for role, symbol in ROLES.items():
        if symbol not in codes and (symbols == ord(symbol)).any():
            raise LevelError(f"the encoding has no code for a {role.replace('-', ' ')}")
    places = np.zeros(128, np.uint8)
    places[[ord(it) for it in codes]] = range(len(codes))
    array = np.array([*codes.values()], np.uint8 if one_hot else None)[places[symbols]]
    return (
        np.moveaxis(array, -1, -3)
        if array.ndim > symbols.ndim and encoding.channels_first
        else array
    )
