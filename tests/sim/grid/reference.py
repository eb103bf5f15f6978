"""The map's rules worked the slow and obvious way, sharing no code with `fistful.sim.grid`."""

from fractions import Fraction
from heapq import heappop, heappush

from fistful.sim.grid import Board, Diagonals, Grid

KINDS = [("hex", "one"), ("square", "one"), ("square", "alternating"), ("square", "none")]
COSTS = {".": 1, "~": 2, "+": 2}


def board_of(rows, grid="square", diagonals="one"):
    return Board(Grid(grid), tuple(rows), Diagonals(diagonals))


def random_rows(rng, marks, most=7):
    width, height = rng.randint(1, most), rng.randint(1, most)
    return ["".join(rng.choices(marks, k=width)) for _ in range(height)]


def cells_of(rows):
    return {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}


def steps_from(cell, cells, grid, diagonals):
    """Each neighbour that can be entered, and whether the step is a diagonal."""
    x, y = cell
    ways = [((x - 1, y), False), ((x + 1, y), False)]
    for row in (y - 1, y + 1):
        ways.append(((x, row), False))
        if grid == "hex":
            ways.append(((x + 1 if y % 2 else x - 1, row), False))
        elif diagonals != "none":
            beside = cells.get((x, row))
            ways += [((to, row), True) for to in (x - 1, x + 1) if "#" not in (beside, cells.get((to, y)))]
    return [(to, diagonal) for to, diagonal in ways if cells.get(to) in COSTS]


def step_cost(mark, diagonal, odd, diagonals):
    """The cost of entering a cell, and whether an odd number of diagonals has then been taken."""
    counted = diagonal and diagonals == "alternating"
    return COSTS[mark] + (counted and odd), odd != counted


def dijkstra(rows, grid, diagonals, start, odd=False, dead_ends=()):
    cells, queue, done, best = cells_of(rows), [(0, start, odd)], set(), {}
    while queue:
        cost, cell, odd = heappop(queue)
        if (cell, odd) in done:
            continue
        done.add((cell, odd))
        best.setdefault(cell, cost)
        if cell == start or cell not in dead_ends:
            for to, diagonal in steps_from(cell, cells, grid, diagonals):
                extra, now_odd = step_cost(cells[to], diagonal, odd, diagonals)
                heappush(queue, (cost + extra, to, now_odd))
    return best


def _centre(cell, grid):
    """Stretching the plane keeps lines straight, so these whole numbers do for hexes."""
    return (2 * cell[0] + cell[1] % 2, 3 * cell[1]) if grid == "hex" else (2 * cell[0], 2 * cell[1])


def _span(a, b, wall, grid):
    """Where the line from a to b is in the wall, edges included: from, to, and whether it goes inside."""
    (ax, ay), (bx, by), (wx, wy) = (_centre(cell, grid) for cell in (a, b, wall))
    slabs = [(1, 0, 1), (1, 1, 2), (1, -1, 2)] if grid == "hex" else [(1, 0, 1), (0, 1, 1)]
    low, high, on_edge = Fraction(0), Fraction(1), False
    for nx, ny, half in slabs:
        start, speed = nx * (ax - wx) + ny * (ay - wy), nx * (bx - ax) + ny * (by - ay)
        if speed:
            ends = Fraction(-half - start, speed), Fraction(half - start, speed)
            low, high = max(low, min(ends)), min(high, max(ends))
        elif abs(start) > half:
            return None
        else:
            on_edge |= abs(start) == half
    return (low, high, low < high and not on_edge) if low <= high else None


def sees(rows, grid, a, b):
    """Blocked by entering a wall, or by touching walls on both sides at one place."""
    (ax, ay), (bx, by), touched = _centre(a, grid), _centre(b, grid), ([], [])
    for wall in (cell for cell, mark in cells_of(rows).items() if mark == "#"):
        if span := _span(a, b, wall, grid):
            if span[2]:
                return False
            wx, wy = _centre(wall, grid)
            touched[(bx - ax) * (wy - ay) > (by - ay) * (wx - ax)].append(span)
    return not any(left[0] <= right[1] and right[0] <= left[1] for left in touched[0] for right in touched[1])
