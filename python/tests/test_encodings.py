import json
import subprocess
import sys

import numpy as np
import pytest
from conftest import ALL_WAYS, DETOUR

from sokobatch import (
    ENCODINGS,
    Encoding,
    Level,
    LevelError,
    _arrays,
    action_values,
    label,
    replay,
    solve,
    to_array,
    to_level,
    to_text,
)

EVERY_CELL = Level("#######\n#+$ * #\n#######")


@pytest.mark.parametrize(
    ("name", "row", "actions"),
    [
        ("gym-sokoban", [0, 5, 4, 1, 3, 1, 0], [1, 4, 4, 2, 2, 2, 3]),
        ("jumanji", [1, 5, 4, 0, 6, 0, 1], [0, 1, 1, 2, 2, 2, 3]),
        ("envpool", [0, 6, 4, 1, 3, 1, 0], [0, 3, 3, 1, 1, 1, 2]),
        ("reasoning-gym", list("+%@-$-+"), list("URRDDDL")),
    ],
)
def test_each_encoding_has_its_codes(name, row, actions):
    board = [[row[0]] * 7, row, [row[0]] * 7]
    assert to_level(board, name) == EVERY_CELL
    assert to_array(EVERY_CELL, name).tolist() == board
    array = to_array(ALL_WAYS, name)
    assert solve(array, encoding=name).actions == actions
    assert label(array[None], encoding=name).action.tolist() == actions[:1]
    assert replay(array, np.array(actions), encoding=name)


@pytest.mark.parametrize("dtype", ["uint8", "int8", ">i4", "float32", "float64", "object"])
def test_an_array_may_have_any_element_type(dtype):
    board = to_array(DETOUR, "gym-sokoban").astype(dtype)
    assert to_level(board, "gym-sokoban") == Level(DETOUR)
    assert to_level(board.T, "gym-sokoban").rows[1] == "#    #"
    assert to_level(to_array(DETOUR).astype("S")) == Level(DETOUR)
    with pytest.raises(LevelError, match="row 1, column 1 holds no code"):
        to_level(np.full((3, 3), 44).astype(dtype), {300: "#", 1: "@"})


def test_pcgrl_gets_a_wall():
    assert solve([[4, 3, 2]], encoding="pcgrl").actions == [0]
    assert to_array("#####\n#.$@#\n#####", "pcgrl").tolist() == [[4, 3, 2]]
    with pytest.raises(LevelError, match="no code for a box on goal"):
        to_array(EVERY_CELL, "pcgrl")


def test_layers_pictures_and_spaced_text():
    moving, fixed = np.zeros((3, 7)), np.ones((3, 7))
    moving[1], fixed[1] = [0, 3, 4, 0, 4, 0, 0], [1, 2, 0, 0, 2, 0, 1]
    assert to_level(np.stack([moving, fixed], axis=-1), "jumanji") == EVERY_CELL
    picture = np.zeros((3, 5, 3), np.uint8)
    picture[1, 1:4] = [(160, 212, 56), (142, 121, 56), (254, 126, 125)]
    assert solve(picture, encoding="gym-sokoban").solution == "R"
    assert label(picture.transpose(2, 0, 1)[None], encoding="envpool").action.tolist() == [3]
    text = "+ + + + +  \n+ * @ X +  \n+ + + + +  \n\n"
    assert solve(text, encoding="reasoning-gym").actions == ["R"]


def test_a_mapping_of_ones_own():
    cells = {-1: "wall", 10: "player", 20: "$", 30: "goal"}
    board = [[-1] * 5, [-1, 10, 20, 30, -1], [-1] * 5]
    assert solve(board, encoding=cells).actions == [3]
    assert solve(board, encoding=Encoding(cells, ["n", "s", "w", "e"])).actions == ["e"]
    with pytest.raises(ValueError, match="'crate', which is no XSB symbol"):
        Encoding({1: "crate"})
    with pytest.raises(ValueError, match="four different"):
        Encoding(cells, [0, 0, 1, 2])


def test_a_bad_board_costs_only_its_label(monkeypatch):
    boards = np.stack([to_array(DETOUR, "jumanji")] * 5)
    monkeypatch.setattr(_arrays, "BLOCK", 2 * boards[0].nbytes)
    boards[1, 1, 1], boards[3, 2, 3] = 4, 300
    labels = label(np.asfortranarray(boards), encoding="jumanji", objective="pushes")
    assert labels.distance.tolist() == [4, -1, 4, -1, 4]
    assert labels.errors == {
        1: "2 boxes but 1 goal: their numbers must be equal",
        3: "row 3, column 4 holds no code of the encoding",
    }
    assert len(label(boards[:0], encoding="jumanji")) == 0
    with pytest.raises(ValueError, match="is no batch"):
        label(boards[0], encoding="jumanji")


def test_the_command_comes_with_it_and_has_the_same_actions(tmp_path):
    def command(words):
        line = [sys.executable, "-m", "sokobatch", *words]
        return subprocess.run(line, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout

    (tmp_path / "a.xsb").write_text(ALL_WAYS)
    command(["bench", "a.xsb", "-o", "run", "--prove", "--command", "echo urrdddl"])
    for name in ENCODINGS:
        line = json.loads(command(["report", "run", "-f", "jsonl", "--actions", name]))
        assert line["status"] == "optimal"
        assert line["actions"] == solve(Level(ALL_WAYS), encoding=name).actions


def test_ragen_has_text_and_numbers():
    text = "#######\n#SX_√_#\n#######"
    assert to_text(EVERY_CELL, "ragen") == text and to_text(EVERY_CELL) == str(EVERY_CELL).strip()
    for board in text, text.replace("_", " _ \t"), to_array(EVERY_CELL, "ragen"):
        assert to_level(board, "ragen") == EVERY_CELL


@pytest.mark.parametrize("name", ["gym-sokoban", "jumanji", "envpool"])
@pytest.mark.parametrize("dtype", ["uint8", "bool", "float32"])
def test_one_hot_goes_both_ways_though_the_board_is_as_wide_as_its_channels(name, dtype):
    hot, plain = to_array(EVERY_CELL, name, one_hot=True), to_array(EVERY_CELL, name)
    assert hot.shape == ((7, 3, 7) if name == "envpool" else (3, 7, 7)) and hot.sum() == 21
    assert to_level(hot.astype(dtype), name) == EVERY_CELL
    for board in hot.astype(dtype), plain:
        assert label(np.array([[board] * 7] * 2), encoding=name).status.shape == (2, 7)


def test_a_batch_is_filled_up_with_walls():
    rows = Level(DETOUR).rows
    for levels in [DETOUR, ALL_WAYS], iter([Level(DETOUR), ALL_WAYS]), [rows, ALL_WAYS]:
        stack = to_array(levels, "jumanji")
        assert stack.shape == (2, 6, 7) and (stack[1, :, 5:] == 1).all()
        assert label(stack, encoding="jumanji").distance.tolist() == [20, 7]
    assert to_array(rows).shape == to_array([list(it) for it in rows]).shape == (6, 7)
    assert to_array(DETOUR, size=(10, 8)).shape == (8, 10)
    with pytest.raises(LevelError, match="more than the size"):
        to_array(DETOUR, size=(5, 5))


def test_minus_zero_is_zero():
    board = np.where((plain := to_array(DETOUR, "jumanji")) == 0, -0.0, plain)
    assert (
        solve(board, encoding="jumanji").moves
        == label(board[None], encoding="jumanji").distance
        == 20
    )


def test_a_mistaken_board_gets_its_cause():
    stack = to_array([DETOUR, DETOUR], "jumanji")
    with pytest.raises(LevelError, match=r"is a stack of 6 by 7 boards.*use label"):
        action_values(stack, encoding="jumanji")
    for text in "#####\n#PXO#\n#####", "# # # # #\n# P X O #\n# # # # #":
        with pytest.raises(LevelError, match="encoding="):
            solve(text)
