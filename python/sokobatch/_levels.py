"""Levels from files, text, rows and arrays."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from sokobatch._encoding import ROLES, Encoding, EncodingLike, resolve
from sokobatch._native import Boards, Level, LevelError, Levels, unplayable

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from sokobatch._arrays import Stack


class Array(Protocol):
    """An array of NumPy, JAX, PyTorch or the like."""

    def __array__(self) -> NDArray[Any]: ...


LevelLike: TypeAlias = Level | str | bytes | Sequence[Any] | Array


def read(
    path: str | os.PathLike[str], *, symbols: str | None = None, charset: str | None = None
) -> Iterator[Level]:
    """The levels of a file, an archive or a folder, one at a time, in the order of a report.

    A level that is not playable comes in its place with an `error`, and so does a damaged file.

    Args:
        path: Anything that `sokobatch solve` takes.
        symbols: Those of the boards, if they are not the usual ones: "player=P,box=X,goal=O".
        charset: That of the files, such as "windows-1250". By default it is told by content.

    Raises:
        OSError: The path cannot be looked at.
    """
    return Levels(path, symbols, charset)


def to_level(level: LevelLike, encoding: EncodingLike = None) -> Level:
    """A level from XSB text, a list of rows, or an array in an encoding.

    Raises:
        LevelError: It is not playable.
    """
    return convert(level, resolve(encoding))


def to_array(
    level: LevelLike | Iterable[LevelLike],
    encoding: EncodingLike = None,
    *,
    one_hot: bool = False,
    size: tuple[int, int] | None = None,
) -> NDArray[Any]:
    """A level, or its XSB text or rows, as an array in an encoding. Several give one stack.

    Args:
        level: One level, or an iterable of them.
        encoding: Of the result.
        one_hot: Give each of the encoding's numbers a channel.
        size: The width and the height, up to which walls are added below and to the right. By
            default, the least that holds every level.

    Raises:
        LevelError: It is not playable, or has a cell that the encoding lacks.
    """
    from sokobatch._arrays import encode, symbols_of

    given: Any = list(level) if isinstance(level, Iterator) else level
    is_batch = is_batch_of_levels(given)
    symbols = symbols_of([to_level(it) for it in (given if is_batch else [given])], size)
    return encode(symbols if is_batch else symbols[0], resolve(encoding), one_hot)


def is_batch_of_levels(given: Any) -> bool:
    """Whether it holds levels, and not the rows of one."""
    if (
        isinstance(given, (Level, str, bytes))
        or not hasattr(given, "__getitem__")
        or not len(given)
    ):
        return False
    first = given[0]
    if isinstance(first, str):
        return "\n" in first.strip()
    if isinstance(first, (Level, bytes)):
        return True
    # A row is a list of single cells.
    return (
        hasattr(first, "__len__")
        and len(first) > 0
        and hasattr(first[0], "__len__")
        and len(first[0]) > 1
    )


def to_text(level: LevelLike, encoding: EncodingLike = None) -> str:
    """A level, or its XSB text or rows, in the characters of an encoding. XSB if that has none.

    Raises:
        LevelError: It is not playable.
    """
    characters = {ord(to): it for it, to in resolve(encoding).cells.items() if isinstance(it, str)}
    table = characters if len(characters) == len(ROLES) else {}
    return "\n".join(to_level(level).rows).translate(table)


def twin_key(level: LevelLike, encoding: EncodingLike = None) -> str:
    """The same text for all levels that differ only by rotation, mirroring and a walked start.

    It has 128 bits of a hash, and stays the same on every machine and in every release.

    Raises:
        LevelError: The level is not playable.
    """
    return to_level(level, encoding).twin_key


def stack_or_none(boards: object, encoding: Encoding) -> Stack | None:
    """The boards as a stack, unless they are levels that must be taken one by one."""
    if isinstance(boards, (str, bytes)):
        raise TypeError("boards is one text: pass [text] for a level, or read(path) for a file")
    if not hasattr(boards, "__array__"):
        return None
    import numpy as np

    import sokobatch._arrays

    array = np.asarray(boards)
    is_board = array.ndim == 2 and array.dtype.str[1:] in ("U1", "S1")
    if array.dtype.kind in "USO" and array.ndim < 3 and not is_board:
        return None
    if array.ndim < 2:
        raise ValueError(f"the shape {array.shape} is no batch of boards")
    return sokobatch._arrays.stack_of(array, encoding)


def gather(levels: Iterable[LevelLike], encoding: Encoding) -> Boards:
    """Levels of any kind and size as a batch."""
    boards = Boards()
    for level in levels:
        boards.add(convert_or_note(level, encoding))
    return boards


def convert(level: LevelLike, encoding: Encoding) -> Level:
    """As `to_level`. A `Level` comes back as it is, even if it is not playable."""
    if isinstance(level, Level):
        return level
    if isinstance(level, bytes):
        level = level.decode(errors="replace")
    elif isinstance(level, (list, tuple)) and (not level or isinstance(level[0], str)):
        try:
            level = "\n".join([row.rstrip("\r\n") for row in level])
        except (AttributeError, TypeError):
            raise LevelError("some rows are text, and some are not") from None
    if isinstance(level, str):
        try:
            return Level(
                level.translate(encoding._by_character) if encoding._by_character else level
            )
        except UnicodeEncodeError:
            raise LevelError("the text is not valid Unicode") from None
    # The command, and whoever has only text, need not wait for NumPy to load.
    import sokobatch._arrays

    return sokobatch._arrays.level_of(level, encoding)


def convert_or_note(level: LevelLike, encoding: Encoding) -> Level:
    """As `convert`, but a fault gives a level with an `error`."""
    try:
        return convert(level, encoding)
    except LevelError as error:
        return unplayable(str(error))
