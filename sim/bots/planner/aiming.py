"""Where to aim an area, and from where. These are guesses: a trial says what each is worth."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from fistful.sim.bots.planner.reachable_cells import ReachableCells
from fistful.sim.bots.planner.side_effects import of_action
from fistful.sim.bots.planner.situation import Situation
from fistful.sim.grid import BUILT_IN, Board, Cell, Mask, Terrain, areas, label
from fistful.sim.mechanics.definitions import Action, Aim, Side
from fistful.sim.rules.aims import covered

_STANDS, _SHOVED = 20, 4


def area_aims(
    seen: Situation, cells: ReachableCells, action: Action, near: int, far: int
) -> Iterator[tuple[str, Cell, Mask]]:
    """What to name as the target, the cell that this is, and the cells to do it from."""
    board, area = seen.board, action.area
    radius, harms = (area and area.burst) or 0, "damage" in of_action(action).verbs
    people = seen.allies if action.affects is Side.ALLIES else seen.foes
    if action.target is Aim.SELF:
        bursts = {cell: board.band(cell, 1, radius) for _, cell in cells.by_cost(cells.stops[0])}
        for cell in _fullest(seen, action, bursts, 1) or [seen.me.cell]:
            yield "", cell, board.layout.bit(cell)
    elif area and not radius and (length := area.line or area.cone):
        for unit in people[:2]:
            aims, shapes = {}, {}
            for _, stand in islice(cells.by_cost(cells.within(unit.cell, 1, length)), _STANDS):
                aim = unit.cell
                if board.distance(stand, aim) > far:
                    aim = min(board.around(stand, far), key=lambda c: board.bearing(stand, c, unit.cell))
                if aim != stand and (aim == unit.cell or action.target is Aim.CELL):
                    aims[stand], shapes[stand] = aim, shape_of(seen, action, stand, aim) & ~cells.here
            for stand in _fullest(seen, action, shapes, 1):
                aim = aims[stand]
                yield label(aim) if action.target is Aim.CELL else unit.name, aim, board.layout.bit(stand)
    else:
        named = {unit.cell: unit.name for unit in (seen.allies if action.target is Aim.ALLY else people)}
        around = board.layout.mask(named)
        if action.target is Aim.CELL:
            for unit in people if harms else (seen.me, *seen.allies, *seen.foes):
                around |= board.band(unit.cell, 0, min(2, radius)) & board.passable
        around &= board.band(seen.me.cell, 0, far + cells.budgets[0])
        spots = sorted(board.layout.cells(around), key=lambda c: board.bearing(seen.facing, c, seen.me.cell))
        for cell in _fullest(seen, action, {cell: board.band(cell, 0, radius) for cell in spots}, 3):
            stands, blast = cells.within(cell, near, far), board.band(cell, 0, radius)
            for part in (stands & ~blast, stands & blast):
                if part and (part == stands or not part & blast or not harms):
                    yield label(cell) if action.target is Aim.CELL else named[cell], cell, part


def shape_of(seen: Situation, action: Action, origin: Cell, aim: Cell) -> Mask:
    area = action.area
    key = shape_of, seen.board, action, origin if area and (area.line or area.cone) else None, aim
    found: Mask | None = seen.values.memo.get(key)
    return found or seen.values.memo.keep(
        key, seen.board.layout.mask(covered(seen.state, origin, action, aim))
    )


def _fullest(seen: Situation, action: Action, shapes: dict[Cell, Mask], most: int) -> list[Cell]:
    """Those whose shapes hold most enemies and fewest allies, and then the other way about."""
    mask, team = seen.board.layout.mask, seen.me.fighter.team
    ours = 0 if action.affects is Side.ENEMIES else mask([f.cell for f in seen.others if f.team == team])
    theirs = 0 if action.affects is Side.ALLIES else mask([enemy.cell for enemy in seen.enemies])
    found, harms = [], "damage" in of_action(action).verbs
    for wanted, unwanted in [(theirs, ours)] + [(ours, theirs)] * (not harms):
        catches: dict[Mask, Cell] = {}
        for cell, shape in shapes.items():
            if shape & wanted:
                catches.setdefault(shape & (ours | theirs), cell)
        ranked = sorted(catches, key=lambda c: 3 * (c & unwanted).bit_count() - 2 * (c & wanted).bit_count())
        found += [catches[catch] for catch in ranked[:most]]
    return found


def perilous_stands(seen: Situation, cells: ReachableCells, stands: Mask, at: Cell) -> list[Cell]:
    """The nearest from which a push or a pull leads to anything but plain ground and walls."""
    board = seen.board
    if not board.band(at, 1, _SHOVED) & board.marked([BUILT_IN[Terrain.CHASM], *board.own_shown]):
        return []
    nearest = islice(cells.by_cost(stands), _STANDS)
    return list(islice((cell for _, cell in nearest if _is_perilous(board, cell, at)), 3))


@lru_cache(maxsize=4096)
def _is_perilous(board: Board, stand: Cell, at: Cell) -> bool:
    ways = (islice(areas.shoved(board, stand, at, toward), _SHOVED) for toward in (False, True))
    grounds = (board.ground(cell) for way in ways for cell in way)
    return stand != at and any(each.hazard or not (each.cost or each.opaque) for each in grounds)
