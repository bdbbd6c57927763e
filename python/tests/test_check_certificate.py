"""The second checker, examples/check_certificate.py, on the solver's certificates and forgeries."""

import importlib.util
import json
import subprocess
import sys

import pytest
from conftest import CORNERED, DETOUR, NO_PLAYER, ROOT

SCRIPT = ROOT / "examples" / "check_certificate.py"
spec = importlib.util.spec_from_file_location("check_certificate", SCRIPT)
checker = importlib.util.module_from_spec(spec)
spec.loader.exec_module(checker)

# 10 pushes, of which 4 are wasted on getting the boxes past each other.
CROWDED = "#######\n#    ##\n##$ ###\n# $   #\n#.*   #\n#+    #\n#######\n"
# No solution, though each box alone has one.
JAMMED = "########\n# #   ##\n#.$.   #\n# $.#  #\n## $   #\n##@   ##\n########\n"
CORRIDOR = "######\n#@ $.#\n######\n"
# The box has to be pushed out of the doorway and back through it.
DOORWAY = "#########\n#   #   #\n#@. $   #\n#   #   #\n#########\n"
# One push for each box. The squares are 0 to 4.
TWO_SIDES = "#######\n#.$@$.#\n#######\n"

GROUPS = ["easy_nodes=1", "subsets=10000", "subset_boxes=2", "small=0"]
CORRALS = ["easy_nodes=1", "proof_nodes=1", "corral_sightings=1", "corrals=1000", "subset_boxes=2"]
RELAXATIONS = [*CORRALS, "bidirectional=off"]


@pytest.fixture
def certify(tmp_path):
    def certify(board, objective, settings=()):
        level, run = tmp_path / "level.xsb", tmp_path / "run"
        level.write_text(board)
        command = ["sokobatch", "solve", level, "--certify", "--objective", objective, "-o", run]
        subprocess.run([*command, "-q", "-j1", *(f"--set={s}" for s in settings)], check=True)
        (file,) = (run / "certificates").iterdir()
        return json.loads(file.read_text())

    return certify


@pytest.fixture
def check(tmp_path, capsys):
    """Gives the one line that the checker prints, having compared it with the exit code."""

    def check(board, certificate):
        files = tmp_path / "board.xsb", tmp_path / "certificate.json"
        files[0].write_text(board)
        files[1].write_text(certificate if type(certificate) is str else json.dumps(certificate))
        code = checker.main([str(file) for file in files])
        (line,) = "".join(capsys.readouterr()).splitlines()
        assert line.startswith(["accepted: ", "rejected: ", "error: "][code])
        return line

    return check


def claim(objective, bound, require_push=False, **hints):
    stated = {"objective": objective, "bound": bound, "require_push": require_push}
    return {"sokobatch_certificate": 1, "board": "", "claim": stated, **hints}


@pytest.mark.parametrize(
    ("objective", "words"),
    [
        ("moves", "20 moves"),
        ("pushes", "4 pushes"),
        ("moves-pushes", "20 moves, or as many and fewer than 6 pushes"),
        ("pushes-moves", "4 pushes, or as many and fewer than 22 moves"),
    ],
)
def test_the_optimum_is_accepted_and_one_more_is_not(certify, check, objective, words):
    certificate = certify(DETOUR, objective)
    assert check(DETOUR, certificate) == f"accepted: no solution has fewer than {words}"
    a, b = certificate["claim"]["bound"]
    for bound in [a + 1, b], [a, b + 1], None:
        certificate["claim"]["bound"] = bound
        assert check(DETOUR, certificate).startswith("rejected")


@pytest.mark.parametrize("board", [CORNERED, JAMMED])
@pytest.mark.parametrize("settings", [[], RELAXATIONS])
def test_unsolvable_boards(certify, check, board, settings):
    assert check(board, certify(board, "pushes", settings)) == "accepted: there is no solution"


@pytest.mark.parametrize(
    ("objective", "settings", "hints"),
    [
        ("moves", GROUPS, ["groups", "areas", "altitudes", "heights", "search"]),
        ("pushes", RELAXATIONS, ["corrals", "areas", "relaxations"]),
    ],
)
def test_every_kind_of_hint(certify, check, objective, settings, hints):
    certificate = certify(CROWDED, objective, settings)
    assert [hint for hint in hints if certificate[hint]] == hints
    assert check(CROWDED, certificate).startswith("accepted")
    certificate["claim"]["bound"][0] += 1
    assert check(CROWDED, certificate).startswith("rejected")


@pytest.mark.parametrize("objective", ["moves", "pushes"])
def test_heights_that_differ_by_face(certify, check, objective):
    certificate = certify(DOORWAY, objective, ["easy_nodes=1"])
    _, _, left, right = certificate["heights"][9]  # The doorway.
    assert left != right
    assert check(DOORWAY, certificate).startswith("accepted")
    certificate["claim"]["bound"][0] += 1
    assert check(DOORWAY, certificate).startswith("rejected")


def test_only_the_face_that_the_player_ends_at_counts(check):
    board, flat = "#######\n#@ $. #\n#######\n", [0] * 4
    for far_face in -9, 9:
        heights = [flat, flat, [1] * 4, [0, 0, 0, far_face], flat]
        assert check(board, claim("moves", [1, 0], heights=heights)).startswith("accepted")
        assert check(board, claim("moves", [3, 0], heights=heights)).startswith("rejected")


def test_forged_relaxations(certify, check):
    certificate = certify(CROWDED, "pushes", RELAXATIONS)
    certificate["claim"]["bound"][0] += 2
    first = certificate["relaxations"][0]
    for forged, why in [
        ([first, first], "charged more than it costs"),
        ([{**first, "waste": first["waste"] + 2}], "wastes less"),
        ([{**first, "waste": None}], "wastes less"),
        ([{**first, "boxes": [0]}], "outside its origin"),
    ]:
        assert why in check(CROWDED, {**certificate, "relaxations": forged})


def test_wastes_add_up_only_if_no_box_pays_twice(check):
    left = {"side": "forward", "boxes": [1], "charges": [[6, 1], [15, 1]], "waste": 1}
    for other, verdict in [
        ({"boxes": [3]}, "accepted"),
        ({"boxes": [1]}, "rejected"),
        ({"side": "backward", "boxes": [0]}, "rejected"),
    ]:
        certificate = claim("moves", [2, 0], relaxations=[left, {**left, **other}])
        assert check(TWO_SIDES, certificate).startswith(verdict)


def test_a_push_that_is_charged_more_than_it_costs(check):
    def verdict(charges, waste, **hints):
        relaxation = {"side": "forward", "boxes": [2], "charges": charges, "waste": waste}
        return check(CORRIDOR, claim("moves", [waste, 0], relaxations=[relaxation], **hints))

    assert verdict([[11, 1]], 1).startswith("accepted")
    for charges in [[11, 3]], [[11, 1]] * 3:
        assert "charged more than it costs" in verdict(charges, 3)
    # It is the reduced cost that counts: 0 downhill, and 2 uphill.
    assert "charged more than it costs" in verdict([[11, 1]], 1, altitudes=[0, 0, -1, -1])
    assert "no search" in verdict([[11, 2]], 2, altitudes=[0, 0, 1, 1])


def test_a_false_corral(check):
    corral = {"side": "forward", "player": 0, "boxes": [2], "zone": [0, 1, 2, 3]}
    assert "can be cleared" in check(CORRIDOR, claim("moves", None, corrals=[corral]))
    assert "on a box" in check(CORRIDOR, claim("moves", None, corrals=[{**corral, "player": 2}]))


def test_a_changed_board(certify, check):
    easier = DETOUR.replace(".", " ").replace(" $", ".$")  # 7 moves.
    assert check(easier, certify(DETOUR, "moves")).startswith("rejected")


def test_forged_slopes(check):
    assert "too steeply" in check(CORRIDOR, claim("moves", [3, 0], altitudes=[0, -2, -3, -4]))
    flat = [0] * 4
    assert "negative" in check(
        CORRIDOR, claim("pushes", [3, 0], heights=[flat, flat, [3] * 4, flat])
    )
    assert "differ in height" in check(DETOUR, claim("moves", [3, 0], heights=[[0, 1, 2, 3]] * 18))


def test_a_board_that_starts_solved(check):
    board, search = "#######\n#     #\n# @*  #\n#     #\n#######\n", {"side": "forward"}
    assert check(board, claim("pushes", [0, 0])).startswith("accepted")
    assert check(board, claim("pushes", [2, 0])).startswith("rejected")
    for radius in [0, 0], [0, 5], [1, 0], [99, 0]:
        search["radius"] = radius
        assert "with a push" in check(board, claim("pushes", [2, 0], True, search=search))
        assert check(board, claim("pushes", [3, 0], True, search=search)).startswith("rejected")


@pytest.mark.parametrize(
    "flaw",
    [
        {"sokobatch_certificate": True},
        {"sokobatch_certificate": 2},
        {"claim": {"objective": "moves"}},
        {"claim": {"objective": ["moves"], "bound": [2, 0]}},
        {"claim": {"objective": "moves", "bound": [2.0, 0]}},
        {"claim": {"objective": "moves", "bound": [2, 0], "require_push": 0}},
        {"altitudes": [0, -1, -2]},
        {"altitudes": [False, -1, -2, -3]},
        {"altitudes": [float("nan")] * 4},
        {"altitudes": [10**400] * 4},
        {"heights": [0] * 4},
        {"groups": "1"},
        {"groups": -1},
        {"claim": {"objective": "moves", "bound": [2, -1]}},
        {"areas": [{"side": "forward", "squares": [-1]}]},
        {"areas": [{"side": "sideways", "squares": [0]}]},
        {"corrals": [None]},
        {"relaxations": [{"side": "forward", "ways": [16], "waste": 0}]},
        {"relaxations": [{"side": "forward", "charges": [[16, 1]], "waste": 0}]},
        {"relaxations": [{"side": "forward", "charges": [[11, -1]], "waste": 0}]},
        {"relaxations": [{"side": "forward", "charges": [11], "waste": 0}]},
        {"relaxations": [{"side": "forward", "boxes": [2]}]},
        {"search": {"side": "forward", "radius": None}},
        {"search": {"side": "forward", "radius": [-1, 0]}},
    ],
)
def test_a_flaw_of_form_is_rejected(check, flaw):
    sound = claim("moves", [2, 0], altitudes=[0, -1, -2, -3])
    assert check(CORRIDOR, sound).startswith("accepted")
    assert check(CORRIDOR, {**sound, **flaw}).startswith("rejected")


def test_files_that_cannot_be_read(check):
    for board in "", NO_PLAYER, f"{CORRIDOR}\n{CORRIDOR}", "#@$.#\n", "######\n#@$..#\n######\n":
        assert "board.xsb: " in check(board, claim("moves", [0, 0]))
    for text in "", "{", "[" * 100_000:
        assert "certificate.json: " in check(CORRIDOR, text)


def test_as_a_script(tmp_path):
    board, certificate = tmp_path / "board.xsb", tmp_path / "certificate.json"
    board.write_text(f"; Level #1\n{CORRIDOR}Title: Corridor\n")
    command = [sys.executable, SCRIPT, board, certificate]
    missing = subprocess.run(command, capture_output=True, text=True)
    assert (missing.returncode, missing.stderr.count("\n")) == (2, 1)
    certificate.write_text(json.dumps(claim("moves", [2, 0], altitudes=[0, -1, -2, -3])))
    output = subprocess.check_output(command, text=True)
    assert output == "accepted: no solution has fewer than 2 moves\n"
