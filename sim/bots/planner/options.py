"""Where and at what to try a designer's own actions. These are guesses: `trials` says what each is worth."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from fistful.sim.bots.planner.imagined import verbs_of
from fistful.sim.bots.planner.legs import Legs
from fistful.sim.bots.planner.worth import Worth
from fistful.sim.grid import Cell, areas, label
from fistful.sim.grid.masks import Mask
from fistful.sim.mechanics.active_traits import actions_of
from fistful.sim.mechanics.definitions import Action, Aim, Onset, Side
from fistful.sim.model.commands import Act, Command
from fistful.sim.model.state import Fighter, Status
from fistful.sim.rules import aims
from fistful.sim.rules.combat import Arm
from fistful.sim.util.errors import IllegalAction

TARGETS = 3
"""How many fighters or cells it tries one action on."""
_STANDS, _SHOVED = 16, 4


class Option(NamedTuple):
    command: Command
    stands: Mask
    """The cells from which it should do alike."""
    sprints: int


class Options:
    def __init__(self, worth: Worth, legs: Legs) -> None:
        self.worth, self.legs = worth, legs
        self.state, self.me, self.board = worth.state, worth.me, worth.state.board

    def cures(self) -> Iterator[Option]:
        for command, at, far, _ in self.worth.book.cures(self.state, self.me)[:TARGETS]:
            itself = getattr(command, "target", "") == self.me.name
            yield from self._from(command, self.legs.here) if itself else self._at(command, at, 0, far)

    def actions(self) -> Iterator[Iterator[Option]]:
        """For each action that is ready, the ways to take it, likeliest first."""
        for name in actions_of(self.state, self.me):
            action = self.state.mechanics.actions[name]
            try:
                aims.require_ready(self.state, self.me, action)
                arms = aims.arms_for(self.state, self.me, action, None)
            except IllegalAction:
                continue
            yield self._ways(action, arms[:2])

    def _ways(self, action: Action, arms: list[Arm | None]) -> Iterator[Option]:
        spare = self.me.sheet.tuning.spare and action.attack is Onset.WEAPON
        for arm in arms[:1] if action.spreads else arms:
            if arm is not arms[0] and arm and arm.gear not in self.me.sheet.gear:
                continue
            weapon, (near, far) = arm.gear.name if arm else None, aims.span(action, arm)
            if action.spreads:
                for aim, stands in self._areas(action, near, far):
                    yield from self._from(Act(self.me.name, action.name, aim, weapon, spare), stands)
                continue
            found = (
                self._on(action, Act(self.me.name, action.name, f.name, weapon, spare), f, near, far)
                for f in self._people(action)
            )
            for options in islice(filter(None, map(list, found)), TARGETS):
                yield from options

    def _from(self, command: Command, cells: Mask) -> Iterator[Option]:
        """From those of the cells that take the fewest sprints, if any are in reach."""
        for sprints, stops in enumerate(self.legs.stops):
            if cells & stops:
                yield Option(command, cells & stops, sprints)
                return

    def _within(self, at: Cell, near: int, far: int) -> Mask:
        return self.board.seeing(at, self.board.band(at, near, far) & self.legs.stops[-1])

    def _at(self, command: Command, at: Cell, near: int, far: int) -> Iterator[Option]:
        return self._from(command, self._within(at, near, far))

    # At a fighter

    def _people(self, action: Action) -> list[Fighter]:
        worth, me = self.worth, self.me
        down = (f for f in map(self.state.fighters.__getitem__, self.state.order) if f.status is Status.DOWN)
        side = [me, *worth.allies, *(fighter for fighter in down if fighter.team == me.team)]
        side.sort(key=lambda fighter: (fighter.hp_left / fighter.hp, not fighter.conditions))
        mixed = [*worth.foes[:1], *side[:1], *worth.foes[1:2], *side[1:]]
        return {Aim.SELF: [me], Aim.ENEMY: worth.foes, Aim.ALLY: side}.get(action.target, mixed)

    def _on(self, action: Action, command: Act, target: Fighter, near: int, far: int) -> Iterator[Option]:
        if target is self.me:
            for cells in dict.fromkeys((self._front(), self.legs.here)):
                yield from self._from(command, cells)
            return
        stands = self._within(target.cell, near, far)
        if "push" in verbs_of(action):
            telling = (
                c for _, c in islice(self.legs.by_cost(stands), _STANDS) if self._perilous(c, target.cell)
            )
            for cell in islice(telling, 2):
                yield from self._from(command, self.board.layout.bit(cell))
            stands = self.legs.nearest(stands)
        yield from self._from(command, stands)

    def _front(self) -> Mask:
        """The cells from which it could make its best plain attack on an enemy within a move."""
        for foe in self.worth.foes[:TARGETS]:
            for each in self.worth.book.prospects(self.state, self.me, foe)[:2]:
                if cells := self._within(foe.cell, each.arm.near, each.arm.far) & self.legs.stops[0]:
                    return cells
        return 0

    def _perilous(self, stand: Cell, at: Cell) -> bool:
        """Whether a push or a pull from here leads to anything but plain ground and walls."""
        board = self.board
        ways = (islice(areas.shoved(board, stand, at, toward), _SHOVED) for toward in (False, True))
        grounds = (board.ground(cell) for way in ways for cell in way)
        return any(each in board.own or not (each.cost or each.opaque) for each in grounds)

    # At an area or a cell

    def _areas(self, action: Action, near: int, far: int) -> Iterator[tuple[str, Mask]]:
        """What to aim at, and from where."""
        verbs, area, board = verbs_of(action), action.area, self.board
        if action.target is Aim.CELL and not verbs.isdisjoint(("terrain", "place", "summon")):
            for cell, stands in self._spots(verbs, near, far):
                yield label(cell), stands
            if verbs <= {"place", "summon", "say"}:
                return
        radius = (area and area.burst) or 0
        if action.target is Aim.SELF:
            cells = [cell for _, cell in self.legs.by_cost(self.legs.stops[-1])]
            for cell in self._fullest(action, {cell: board.band(cell, 1, radius) for cell in cells}):
                yield "", board.layout.bit(cell)
        elif area and not radius and (area.line or area.cone):
            yield from self._sweeps(action, area.line or area.cone or 0, far)
        elif action.target is Aim.CELL:
            around = 0
            for fighter in (self.me, *self.worth.allies, *self.worth.foes):
                around |= board.band(fighter.cell, 0, min(2, radius))
            around &= board.band(self.me.cell, 0, far + self.legs.budgets[0]) & board.passable
            cells = sorted(
                board.layout.cells(around), key=lambda c: board.bearing(self.legs.facing, c, self.me.cell)
            )
            for cell in self._fullest(action, {cell: board.band(cell, 0, radius) for cell in cells}, 3):
                stands = self._within(cell, near, far)
                yield label(cell), stands & ~board.band(cell, 0, radius) or stands
                if stands & board.band(cell, 0, radius) and "damage" not in verbs:
                    yield label(cell), stands & board.band(cell, 0, radius)
        else:
            for fighter in self._people(action)[:TARGETS]:
                stands = self._within(fighter.cell, near, far)
                yield fighter.name, stands & ~board.band(fighter.cell, 0, radius) or stands

    def _fullest(self, action: Action, shapes: dict[Cell, Mask], most: int = 1) -> list[Cell]:
        """Those whose shapes hold most enemies and fewest allies, and then the other way about."""
        mask, worth = self.board.layout.mask, self.worth
        friends = (f.cell for f in self.state.standing() if f.team == self.me.team and f is not self.me)
        ours = mask(friends) | (0 if action.target is Aim.SELF else self.legs.here)
        ours = 0 if action.affects is Side.ENEMIES else ours
        theirs = 0 if action.affects is Side.ALLIES else mask([enemy.cell for enemy in worth.enemies])
        found = []
        for wanted, unwanted in ((theirs, ours), (ours, theirs))[: 1 if "damage" in verbs_of(action) else 2]:
            catches: dict[Mask, Cell] = {}
            for cell, shape in shapes.items():
                if shape & wanted:
                    catches.setdefault(shape & (ours | theirs), cell)
            ranked = sorted(
                catches,
                key=lambda c: 3 * (c & unwanted).bit_count() - 2 * (c & wanted).bit_count(),
            )
            found += [catches[catch] for catch in ranked[:most]]
        return found or ([self.me.cell] if action.target is Aim.SELF else [])

    def _sweeps(self, action: Action, length: int, far: int) -> Iterator[tuple[str, Mask]]:
        """For a line or a cone: toward each of the nearest, from the cell that catches most."""
        board = self.board
        for fighter in (self.worth.allies if action.affects is Side.ALLIES else self.worth.foes)[:2]:
            aims_at, shapes = {}, {}
            for _, stand in islice(self.legs.by_cost(self._within(fighter.cell, 1, length)), _STANDS // 2):
                aim = min(
                    board.around(stand, min(far, length)), key=lambda c: board.bearing(stand, c, fighter.cell)
                )
                if aim != stand and (aim == fighter.at or action.target is Aim.CELL):
                    aims_at[stand] = label(aim) if action.target is Aim.CELL else fighter.name
                    shapes[stand] = (
                        board.layout.mask(aims.covered(self.state, stand, action, aim)) & ~self.legs.here
                    )
            for stand in self._fullest(action, shapes):
                yield aims_at[stand], board.layout.bit(stand)

    def _spots(self, verbs: frozenset[str], near: int, far: int) -> Iterator[tuple[Cell, Mask]]:
        """Cells to change, to go to or to put someone in, and where to stand for each."""
        board, here, facing = self.board, self.me.cell, self.legs.facing
        if "terrain" in verbs:
            for ground in board.own_shown:
                cells = board.marked([ground]) & board.band(here, 0, far + self.legs.budgets[-1])
                ranked = sorted(board.layout.cells(cells), key=lambda c: board.bearing(facing, c, here))
                usable = ((cell, self._within(cell, max(1, near), far)) for cell in ranked[:_STANDS])
                yield from islice((spot for spot in usable if spot[1]), 2)
        taken = board.layout.mask([fighter.cell for fighter in self.state.standing()])
        free = board.layout.cells(
            board.seeing(here, board.band(here, near, min(far, 12)) & board.passable & ~taken)
        )
        goals = board.layout.cells(self.worth.aims.goal)[:1] if self.worth.aims.runs else []
        picks = [
            min(free, key=lambda c: board.bearing(here, c, goal), default=None) for goal in (*goals, facing)
        ]
        if "place" in verbs:
            picks.append(max(free, key=lambda cell: board.bearing(here, cell, facing), default=None))
        yield from ((cell, self.legs.here) for cell in dict.fromkeys(picks) if cell)
