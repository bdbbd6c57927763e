"""Finds the moves in what a language model has written. It guesses none from prose."""

import re

from sokobatch._encoding import Encoding
from sokobatch._native import expand
from sokobatch._play import WORDS, letters_of

ARROWS = {"↑": "u", "↓": "d", "←": "l", "→": "r", "⬆": "u", "⬇": "d", "⬅": "l", "➡": "r"}
COMPASS = {"north": "u", "south": "d", "west": "l", "east": "r"}
FILLERS = {"and", "then", "move", "moves", "go", "push", "walk", "step"}
# What may stand between moves.
GAPS = re.compile(r"[\s,;:.!|/>\-\N{EN DASH}\N{EM DASH}\[\](){}\"'`*_$\ufe0f]+")
LIST_NUMBER = re.compile(
    r"(?:^|(?<=\s))(?:step\s*\d+\s*[.):]|\d+[.):])\s*(?=[^\W\d])", re.IGNORECASE
)


def letters_in(text: str, encoding: Encoding) -> str:
    """The actions of an answer, as `Level._play` takes them.

    Raises:
        ValueError: It has none, or something else among them.
    """
    text = re.split(r"</think>", text, flags=re.IGNORECASE)[-1]
    *before, last = re.split(r"<answer>", text, flags=re.IGNORECASE)
    if before:
        return _moves(re.split(r"</answer>", last, flags=re.IGNORECASE)[0], encoding)
    if re.search(r"<think>", text, flags=re.IGNORECASE):
        raise ValueError("the text ends within <think>")
    # The whole text; or else what is marked as the answer, or its last line.
    marked = [
        *re.findall(r"\\boxed\{(?:\\text\w*\{)?([^{}]*)", text)[-1:],
        *re.split(
            r"(?:answer|solution|moves|actions)(?: is| are|[*_]*:)", text, flags=re.IGNORECASE
        )[1:][-1:],
        *re.findall(r"```\w*\n(.*?)```", text, re.DOTALL)[-1:],
    ]
    lines = text.strip().splitlines()
    # One line of moves under others may be only the end of the answer.
    is_alone = len(lines) > 1 and not _has_moves(lines[-2], encoding)
    failure = None
    for part in [text, *marked, *(lines[-1:] if is_alone else [])]:
        try:
            return _moves(part, encoding)
        except ValueError as error:
            failure = error
    raise ValueError(str(failure))


def _has_moves(text: str, encoding: Encoding) -> bool:
    try:
        return bool(_moves(text, encoding))
    except ValueError:
        return False


def _moves(text: str, encoding: Encoding) -> str:
    text = LIST_NUMBER.sub(" ", text).lower()
    if re.search("[a-z]", text):
        # Among words, an arrow says "then".
        text = text.replace("→", " ")
    text = "".join(f" {ARROWS[it]} " if it in ARROWS else it for it in text)
    if re.search(r"-\d", text) and not re.search(r"\d-\d", text):
        raise ValueError("it has a number below 0")
    words = [it for it in GAPS.split(text) if it and it not in FILLERS]
    if not words:
        raise ValueError("there are no moves in it")
    if all(it.isdecimal() for it in words):
        return letters_of("".join(words), encoding)
    letters = []
    for word in words:
        letter = WORDS.get(word) or COMPASS.get(word)
        if not letter and not re.fullmatch(r"(?:\d{0,4}[udlr])+", word):
            raise ValueError(f"{word[:40]!r} is not a move")
        letters.append(letter or expand(word))
    return "".join(letters)
