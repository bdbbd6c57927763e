"""Checks a Sokoban certificate by the rules of docs/certificates.md, without the solver.

Usage: python examples/check_certificate.py BOARD.xsb CERTIFICATE.json

BOARD holds one walled board in plain XSB; other lines around it are ignored. Prints
`accepted: <the claim>` and exits with 0, or `rejected: <why>` and exits with 1. If a file cannot be
read as a board or as JSON, it prints `error: <why>` and exits with 2. It suits small levels.

Inside, a square is the index of its cell in the grid, and a set of squares is the bits of an int.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import combinations
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

Cost = tuple[float, float]  # Whole numbers, but for `inf`.
Entries = dict[int, list[tuple[int, Cost]]]  # By the boxes: the player's square and the cost.

# What a step on foot costs, and what a push costs.
OBJECTIVES = {
    "moves": ((1, 0), (1, 0)),
    "pushes": ((0, 0), (1, 0)),
    "moves-pushes": ((1, 0), (1, 1)),
    "pushes-moves": ((0, 1), (1, 1)),
}


class Rejected(Exception):
    """The certificate does not show its claim."""


class NoSolution(Exception):
    """The board has no solution, which makes every claim true."""


def require(condition: object, why: str) -> None:
    if not condition:
        raise Rejected(why)


def bits(squares: Iterable[int]) -> int:
    return sum(1 << square for square in set(squares))


def each(squares: int) -> Iterator[int]:
    while squares:
        yield (squares & -squares).bit_length() - 1
        squares &= squares - 1


def add(a: Cost, b: Cost) -> Cost:
    return a[0] + b[0], a[1] + b[1]


class Board:
    def __init__(self, text: str) -> None:
        lines = [line.rstrip() for line in text.splitlines()]
        at = [i for i, line in enumerate(lines) if "#" in line and set(line) <= set("#@+$*. -_")]
        if not at or at[-1] - at[0] >= len(at):
            raise ValueError("expected one board, with no other line between its rows")
        self.width = max(len(lines[i]) for i in at) + 2
        rows = ["", *(lines[i] for i in at), ""]
        grid = "".join(f"~{row}".ljust(self.width, "~") for row in rows)
        players, self.boxes, self.goals, self.floor, outside = (
            bits(i for i, cell in enumerate(grid) if cell in symbols)
            for symbols in ("@+", "$*", ".*+", "@+$*. -_", "~")
        )
        if players.bit_count() != 1 or self.boxes.bit_count() != self.goals.bit_count():
            raise ValueError("a board needs one player, and as many boxes as goals")
        self.start = next(each(players))
        self.floor = self.reach(self.start, 0)
        if self.around(self.floor) & outside:
            raise ValueError("the walls do not enclose the player")
        self.solved = self.boxes == self.goals
        self.stranded = (self.boxes ^ self.goals) & ~self.floor
        self.boxes &= self.floor
        self.goals &= self.floor
        self.squares = list(each(self.floor))
        self.offsets = (-self.width, self.width, -1, 1)

    def around(self, squares: int) -> int:
        return squares << 1 | squares >> 1 | squares << self.width | squares >> self.width

    def rings(self, player: int, boxes: int) -> Iterator[int]:
        """The squares that the player gets to in 0, 1, 2 and more steps on foot."""
        ring, free = 1 << player, self.floor & ~boxes
        while ring:
            yield ring
            free &= ~ring
            ring = self.around(ring) & free

    def reach(self, player: int, boxes: int) -> int:
        return sum(self.rings(player, boxes))

    def regions(self, players: int, boxes: int) -> set[int]:
        return {self.reach(player, boxes) for player in each(players)}

    def distances(self, player: int, boxes: int) -> dict[int, int]:
        return {s: far for far, ring in enumerate(self.rings(player, boxes)) for s in each(ring)}


class Step(NamedTuple):
    push: int
    box: int
    to: int  # Where the box goes.
    before: int  # Where the player stands.
    after: int
    room: int  # The squares that other boxes must leave free.

    def made(self, boxes: int) -> int:
        return boxes ^ 1 << self.box | 1 << self.to


class Relaxation(NamedTuple):
    side: "Side"
    boxes: int
    sinks: int
    ways: set[int]
    charges: Counter[int]  # By the push.
    waste: float


class Side:
    def __init__(self, board: Board, forward: bool) -> None:
        self.board, self.forward = board, forward
        self.origin = board.boxes if forward else board.goals
        self.targets = board.goals if forward else board.boxes
        self.outsets = 1 << board.start if forward else board.floor & ~board.goals
        self.areas: list[int] = []
        self.patterns: dict[int, list[int]] = defaultdict(list)  # By a push that leads into them.
        self.steps: dict[int, list[Step]] = {square: [] for square in board.squares}  # If allowed.
        for s in board.squares:
            for direction, d in enumerate(board.offsets):
                if s + d in self.steps and s - d in self.steps:
                    move = (s, s + d, s - d, s) if forward else (s + d, s, s, s - d)
                    step = Step(4 * s + direction, *move, room=bits([move[1], s - d]))
                    self.steps[step.box].append(step)

    def legal(self, movers: int, boxes: int, region: int = -1) -> list[Step]:
        """The allowed steps of `movers` that are open among `boxes` and begin in `region`."""
        steps = (step for box in each(movers) for step in self.steps[box])
        return [step for step in steps if not step.room & boxes and region >> step.before & 1]

    def frozen(self, boxes: int) -> int:
        while loose := bits(step.box for step in self.legal(boxes, boxes)):
            boxes ^= loose
        return boxes

    def roam(self, first: list[Step], others: int, ways: set[int] | None = None) -> set[Step]:
        """The steps that one box can make, from one of `first` on, while `others` stay."""
        made: set[Step] = set()
        todo = list(first)
        while todo:
            step = todo.pop()
            if step not in made and (ways is None or step.push in ways):
                made.add(step)
                box = 1 << step.to
                todo += self.legal(box, others, self.board.reach(step.after, others | box))
        return made

    def overfills(self, boxes: int, area: int) -> bool:
        return (boxes & area).bit_count() > (self.targets & area).bit_count()

    def drops(self, step: Step, boxes: int) -> bool:
        """Whether the position is dead in which `step` has left `boxes`."""
        if not self.legal(1 << step.to, boxes) and self.frozen(boxes) & ~self.targets:
            return True
        entered = (area for area in self.areas if area >> step.to & 1 > area >> step.box & 1)
        return any(self.overfills(boxes, area) for area in entered) or any(
            pattern & boxes == pattern for pattern in self.patterns[step.push]
        )

    def add_area(self, area: int) -> None:
        while more := bits(step.to for step in self.legal(area, 0)) & ~area:
            area |= more
        if self.overfills(self.origin, area):
            raise NoSolution
        self.areas.append(area)

    def add_pattern(self, boxes: int, squares: int) -> None:
        if not boxes & ~self.origin and not self.outsets & ~squares:
            raise NoSolution
        for step in self.legal(self.board.around(boxes) & self.board.floor, 0):
            if boxes >> step.to & 1 and squares >> step.after & 1:
                self.patterns[step.push].append(boxes)

    def explore(self, size: int) -> dict[int, int]:
        """For each set of `size` boxes that the side gets to, the squares that the player had."""
        had: dict[int, int] = defaultdict(int)
        groups = map(bits, combinations(each(self.origin), size))
        todo = [(boxes, player) for boxes in groups for player in each(self.outsets)]
        while todo:
            boxes, player = todo.pop()
            if not had[boxes] >> player & 1:
                region = self.board.reach(player, boxes)
                had[boxes] |= region
                for step in self.legal(boxes, boxes, region):
                    if not self.drops(step, step.made(boxes)):
                        todo.append((step.made(boxes), step.after))
        return had

    def pi_corral(self, corral: int, boxes: int, region: int) -> int:
        """The PI-corral that grows from `corral`, or 0 if there is none."""
        while True:
            while more := self.board.around(corral & ~boxes) & self.board.floor & ~corral:
                corral |= more
            for push in self.legal(corral & boxes, corral & boxes, ~corral):
                more |= 1 << (push.to if region >> push.before & 1 else push.before)
            if more & region:
                return 0
            if not more & ~corral:
                return corral
            corral |= more

    def urgent(self, boxes: int, region: int, whole: bool) -> list[Step]:
        """The legal steps, less the pushes that can wait. `whole` is for the last search."""
        choices = []
        seeds = self.board.floor & ~boxes & ~region if self.forward else 0
        while seeds:
            seed = next(each(seeds))
            seeds &= ~self.board.reach(seed, boxes)  # These would all grow the same corral.
            corral = self.pi_corral(1 << seed, boxes, region)
            if corral & boxes & ~self.targets or (whole and corral & ~boxes & self.targets):
                choices.append(self.legal(corral & boxes, boxes, region))
        return min(choices, key=len) if choices else self.legal(boxes, boxes, region)

    def escapee(self, boxes: int, region: int, sinks: int, ways: set[int]) -> int:
        """A box that is on a sink or can get to one by the ways, as a set; or 0."""
        for box in (1 << square for square in each(boxes)):
            steps = self.roam(self.legal(box, boxes, region), boxes ^ box, ways) if ways else set()
            if (box | bits(step.to for step in steps)) & sinks:
                return box
        return 0

    def clears(self, task: Relaxation, players: int) -> bool:
        """The relaxed search."""
        heap = [(0, task.boxes, player) for player in each(players)]
        had: dict[int, int] = defaultdict(int)
        while heap and heap[0][0] < task.waste:
            cost, boxes, player = heappop(heap)
            if not boxes & ~self.targets:
                return True
            if had[boxes] >> player & 1:
                continue
            region = self.board.reach(player, boxes)
            had[boxes] |= region
            if not (gone := self.escapee(boxes, region, task.sinks, task.ways)):
                steps = self.urgent(boxes, region, whole=False)
                steps = [step for step in steps if not self.drops(step, step.made(boxes))]
                free = (s for s in steps if task.sinks >> s.to & 1 and not task.charges[s.push])
                gone = next((1 << step.box for step in free), 0)
            if gone:
                heappush(heap, (cost, boxes ^ gone, player))
                continue
            for step in steps:
                heappush(heap, (cost + task.charges[step.push], step.made(boxes), step.after))
        return False


def typed(value: Any, kind: type, what: str, signed: bool = False) -> Any:
    """Refuses every other type, even `bool` for `int`."""
    names = {int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}
    require(type(value) is kind, f"{what} must be {names[kind]}")
    require(kind is not int or abs(value) < 2**64, f"{what} is too large")
    require(kind is not int or signed or value >= 0, f"{what} must not be negative")
    return value


def numbers(value: Any, what: str, length: int | None = None, signed: bool = False) -> list[int]:
    found = [typed(item, int, f"each of {what}", signed) for item in typed(value, list, what)]
    require(length in (None, len(found)), f"{what} must have {length} numbers")
    return found


def objects(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return [typed(item, dict, f"each of {key}") for item in typed(parent.get(key, []), list, key)]


class Checker:
    def __init__(self, board: Board, certificate: Any) -> None:
        """Reads all of the certificate, so that no flaw of form goes unnoticed."""
        self.board, self.forward, self.backward = board, Side(board, True), Side(board, False)
        top = typed(certificate, dict, "a certificate")
        version = typed(top.get("sokobatch_certificate"), int, "sokobatch_certificate")
        require(version == 1, f"version {version} is unknown")
        claim = typed(top.get("claim"), dict, "claim")
        self.objective = claim.get("objective")
        require(self.objective in list(OBJECTIVES), "the objective is unknown")
        self.foot, self.push = OBJECTIVES[self.objective]
        self.require_push = typed(claim.get("require_push", False), bool, "require_push")
        bound = claim.get("bound", "missing")
        self.bound = None if bound is None else numbers(bound, "bound", 2)
        self.areas = [(self.side(a), self.squares(a, "squares")) for a in objects(top, "areas")]
        self.groups = typed(top.get("groups", 0), int, "groups")
        self.corrals = [self.corral(item) for item in objects(top, "corrals")]
        count = len(board.squares)
        altitudes = numbers(top.get("altitudes", []), "altitudes", signed=True) or [0] * count
        heights = typed(top.get("heights", []), list, "heights") or [[0] * 4] * count
        require(len(altitudes) == len(heights) == count, "each square needs altitude and heights")
        self.altitude = dict(zip(board.squares, altitudes, strict=True))
        self.height: dict[tuple[int, int], int] = {}  # By the box's square and the player's.
        for box, four in zip(board.squares, heights, strict=True):
            for direction, height in enumerate(numbers(four, "a square's heights", 4, signed=True)):
                self.height[box, box + board.offsets[direction]] = height
        self.relaxations = [self.relaxation(item) for item in objects(top, "relaxations")]
        self.radius = None
        if (search := top.get("search")) is not None:
            side = self.side(typed(search, dict, "search"))
            self.radius = side, numbers(search.get("radius"), "radius", 2)
        self.price: dict[int, int] = {}  # The first number of each allowed push's reduced cost.

    def side(self, item: dict[str, Any]) -> Side:
        require(item.get("side") in ("forward", "backward"), "a side must be forward or backward")
        return self.forward if item["side"] == "forward" else self.backward

    def square(self, value: Any) -> int:
        number: int = typed(value, int, "a square")
        require(number < len(self.board.squares), "a square or push is not on the board")
        return self.board.squares[number]

    def squares(self, item: dict[str, Any], key: str) -> int:
        return bits(map(self.square, numbers(item.get(key, []), key)))

    def grid_push(self, push: int) -> int:
        return 4 * self.square(push // 4) + push % 4

    def corral(self, item: dict[str, Any]) -> tuple[Side, int, int, int]:
        boxes, zone = self.squares(item, "boxes"), self.squares(item, "zone")
        return self.side(item), self.square(item.get("player")), boxes, zone

    def relaxation(self, item: dict[str, Any]) -> Relaxation:
        boxes, sinks = self.squares(item, "boxes"), self.squares(item, "sinks")
        ways = set(map(self.grid_push, numbers(item.get("ways", []), "ways")))
        charges: Counter[int] = Counter()
        for pair in typed(item.get("charges", []), list, "charges"):
            push, amount = numbers(pair, "a charge", 2)
            charges[self.grid_push(push)] += amount
        waste = inf if item.get("waste", 0) is None else typed(item.get("waste"), int, "waste")
        return Relaxation(self.side(item), boxes, sinks, ways, charges, waste)

    def claim(self) -> str:
        subject = "no solution with a push" if self.require_push else "no solution"
        if self.bound is None:
            return f"there is {subject}"
        (a, b), (first, _, second) = self.bound, self.objective.partition("-")
        if second:
            return f"{subject} has fewer than {a} {first}, or as many and fewer than {b} {second}"
        return f"{subject} has fewer than {a + (b > 0)} {first}"

    def check(self) -> None:
        """Returns or raises `NoSolution` to accept, and raises `Rejected` otherwise."""
        if self.board.solved and not self.require_push:
            return require(self.bound == [0, 0], "the board starts solved")
        if self.board.stranded:
            raise NoSolution
        self.forbid_pushes()
        self.find_dead_positions()
        ends, slack = self.reduce_costs()
        if (self.waste(), 0) < slack:
            self.search(ends, slack)

    def forbid_pushes(self) -> None:
        sides = self.forward, self.backward
        before = None
        while (allowed := self.forward.legal(self.board.floor, 0)) != before:
            before = allowed
            if any(side.frozen(side.origin) & ~side.targets for side in sides):
                raise NoSolution
            fixed = self.forward.frozen(self.board.boxes) | self.backward.frozen(self.board.goals)
            for side in sides:
                made = {s.push for s in side.roam(side.legal(side.origin & ~fixed, fixed), fixed)}
                for steps in (*self.forward.steps.values(), *self.backward.steps.values()):
                    steps[:] = [step for step in steps if step.push in made]

    def find_dead_positions(self) -> None:
        for side, area in self.areas:
            side.add_area(area)
        for size in range(1, min(self.groups, self.board.boxes.bit_count()) + 1):
            ahead, back = self.forward.explore(size), self.backward.explore(size)
            for side, own, other in (self.forward, ahead, back), (self.backward, back, ahead):
                for boxes, squares in own.items():
                    side.add_pattern(boxes, squares & ~other.get(boxes, 0))
        for i, (side, player, boxes, zone) in enumerate(self.corrals):
            require(not boxes >> player & 1, f"corral {i} has the player on a box")
            task = Relaxation(side, boxes, ~zone, set(), Counter(), inf)
            require(not side.clears(task, 1 << player), f"corral {i} can be cleared")
            side.add_pattern(boxes, self.board.reach(player, boxes))

    def total(self, boxes: int, player: int) -> int:
        board = self.board
        faces = ((b, board.around(1 << b) & board.reach(player, 1 << b)) for b in each(boxes))
        return self.altitude[player] + sum(self.height[b, next(each(near))] for b, near in faces)

    def reduce_costs(self) -> tuple[dict[int, int], Cost]:
        """Sets the prices. Returns the cost of ending on each of the ends, and the slack."""
        board, altitude, height = self.board, self.altitude, self.height
        for number, box in enumerate(board.squares):
            faces = board.around(1 << box) & board.floor
            gentle = all(altitude[box] - altitude[face] <= self.foot[0] for face in each(faces))
            require(gentle, f"the altitude falls too steeply from square {number}")
            for region in board.regions(faces, 1 << box):
                level = len({height[box, face] for face in each(faces & region)}) == 1
                require(level, f"connected faces of square {number} differ in height")
        for s in self.forward.legal(board.floor, 0):
            gain = height[s.to, s.after] - height[s.box, s.before]
            self.price[s.push] = self.push[0] + altitude[s.after] - altitude[s.before] + gain
            require(self.price[s.push] >= 0, "a push has a negative reduced cost")
        pulls = self.backward.legal(board.goals, board.goals)
        ends = {pull.before: self.total(board.goals, pull.before) for pull in pulls}
        top = max(ends.values(), default=0)
        fall = self.total(board.boxes, board.start) - top
        first, second = self.bound or (inf, 0)
        colours = sum(sum(divmod(s, board.width)) for s in each(board.boxes ^ board.goals))
        if self.bound and self.objective == "pushes" and first % 2 == colours % 2 and second == 0:
            first -= 1
        return {end: top - total for end, total in ends.items()}, (first - fall, second)

    def waste(self) -> float:
        bills: dict[tuple[Side, int], Counter[int]] = defaultdict(Counter)  # By side and box.
        for i, r in enumerate(self.relaxations):
            require(not r.boxes & ~r.side.origin, f"relaxation {i} has a box outside its origin")
            require(not r.side.clears(r, r.side.outsets), f"relaxation {i} wastes less than stated")
            for box in each(r.boxes):
                bills[r.side, box] += r.charges
        sides = self.forward, self.backward
        for push, price in self.price.items():
            most = sum(max(bills[side, box][push] for box in each(side.origin)) for side in sides)
            require(most <= price, "a push is charged more than it costs")
        return sum(relaxation.waste for relaxation in self.relaxations)

    def walk(self, side: Side, start: int, end: int, far: int) -> Cost:
        gain = (self.altitude[end] - self.altitude[start]) * (1 if side.forward else -1)
        return far * self.foot[0] + gain, far * self.foot[1]

    def dijkstra(
        self, side: Side, first: dict[int, int], radius: Cost, kept: Entries, slack: Cost
    ) -> Entries:
        """Returns the entries that it expands, and rejects if a child meets one of `kept`."""
        heap: list[tuple[Cost, int, int]]
        heap = sorted(((cost, 0), side.origin, player) for player, cost in first.items())
        expanded: Entries = defaultdict(list)
        while heap:
            cost, boxes, player = heappop(heap)
            far = self.board.distances(player, boxes)
            rivals = ((s, c) for s, c in expanded[boxes] if s in far)
            if any(add(c, self.walk(side, s, player, far[s])) <= cost for s, c in rivals):
                continue
            expanded[boxes].append((player, cost))
            if self.objective == "pushes":
                steps = side.urgent(boxes, bits(far), whole=True)
            else:
                steps = side.legal(boxes, boxes, bits(far))
            for step in steps:
                paid = add(cost, self.walk(side, player, step.before, far[step.before]))
                paid, child = add(paid, (self.price[step.push], self.push[1])), step.made(boxes)
                onward = self.board.distances(step.after, child) if child in kept else {}
                for s, rest in (entry for entry in kept.get(child, []) if entry[0] in onward):
                    total = add(add(paid, rest), self.walk(side, step.after, s, onward[s]))
                    require(total >= slack, "the search finds a solution below the slack")
                if paid < radius and not side.drops(step, child):
                    heappush(heap, (paid, child, step.after))
        return expanded

    def search(self, ends: dict[int, int], slack: Cost) -> None:
        if self.radius is None:
            raise Rejected("the hints fall short of the bound, and there is no search")
        side, (a, b) = self.radius
        own = min((a, b), slack)
        rest = add(slack, (-own[0], -own[1]))
        ahead, back = (own, rest) if side.forward else (rest, own)
        kept = self.dijkstra(self.backward, ends, back, {}, slack)
        self.dijkstra(self.forward, {self.board.start: 0}, ahead, kept, slack)


def main(arguments: list[str]) -> int:
    if len(arguments) != 2:
        print("usage: check_certificate.py BOARD.xsb CERTIFICATE.json", file=sys.stderr)
        return 2
    try:
        board = Board(Path(path := arguments[0]).read_text("utf-8-sig", errors="replace"))
        certificate = json.loads(Path(path := arguments[1]).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        print(f"error: {path}: {getattr(error, 'strerror', error)}", file=sys.stderr)
        return 2
    try:
        checker = Checker(board, certificate)
        checker.check()
    except NoSolution:
        pass
    except Rejected as why:
        print(f"rejected: {why}")
        return 1
    print(f"accepted: {checker.claim()}")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
