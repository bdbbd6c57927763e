"""Optimal Sokoban labels, action values and solvability checks, by the million.

>>> import sokobatch
>>> result = sokobatch.solve(["######", "#@ $.#", "######"], encoding="jumanji")
>>> result.status, result.solution, result.actions
('optimal', 'rR', [1, 1])

`optimal` and `unsolvable` are proofs, and every solution has passed a replay.
"""

from sokobatch._design import Analyses, Puzzles, analyze, generate
from sokobatch._encoding import ENCODINGS, Encoding, Rules
from sokobatch._label import Labels, label
from sokobatch._levels import read, to_array, to_level, to_text, twin_key
from sokobatch._native import Level, LevelError, TooLarge, __version__
from sokobatch._play import ActionValue, Replay, action_values, replay
from sokobatch._score import Score, score
from sokobatch._solve import Result, solve, solve_many
from sokobatch._table import Values, ValueTable

__all__ = [
    "ENCODINGS",
    "ActionValue",
    "Analyses",
    "Encoding",
    "Labels",
    "Level",
    "LevelError",
    "Puzzles",
    "Replay",
    "Result",
    "Rules",
    "Score",
    "TooLarge",
    "ValueTable",
    "Values",
    "__version__",
    "action_values",
    "analyze",
    "generate",
    "label",
    "read",
    "replay",
    "score",
    "solve",
    "solve_many",
    "to_array",
    "to_level",
    "to_text",
    "twin_key",
]
