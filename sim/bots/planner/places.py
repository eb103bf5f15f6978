"""What each cell is worth to end a turn in, given what everyone could do next."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.ground import Footing, Layer
from fistful.sim.bots.planner.reach import HORIZON, Reach, distinct
from fistful.sim.bots.planner.worth import Worth
from fistful.sim.grid.masks import Mask
from fistful.sim.model.state import Fighter
from fistful.sim.rules.playbook import PLACES
from fistful.sim.rules.registry import game_of

_PROBED = 8
"""How many cells of an intruder's route it thinks of standing in."""


class Patch(NamedTuple):
    """Cells that are alike to it."""

    cells: Mask
    merit: float
    danger: float


class Places:
    def __init__(self, worth: Worth, footing: Footing, stops: Mask) -> None:
        self.worth, self.footing, self.stops = worth, footing, stops
        self.reach = Reach(worth.book, worth.state, worth.me)
        if worth.state.board.own_shown:
            harmful = [
                (3 - int(20 * gain), cells) for cells, gain in footing.entering if cells & footing.harmful
            ]
            self.reach.tolls += [(3, footing.doors), *((min(toll, 20), cells) for toll, cells in harmful)]
        self.state, self.me, self.board, self.aims = worth.state, worth.me, worth.state.board, worth.aims
        self.life = worth.alive(self.me, self.me.hp_left)
        self.threats = {foe.name: self._threat(foe) for foe in worth.foes}
        self.caution = weights.DANGER * (2 if self.aims.hides else 1)
        if worth.overdue > 2 and not any(
            worth.best(f, foe) for f in (self.me, *worth.allies) for foe in worth.foes
        ):
            self.caution = 0.0  # its side can harm nobody, and it does not run for ever
        self.lost = False
        """Whether what it is making for is too far off to be weighed."""
        self.patches = [Patch(stops, 0.0, 0.0)]
        for layer in self.threats.values():
            self._lay(layer, 0, 1)
        for layer in self._merits():
            self._lay(layer, 1, 0)

    def _lay(self, layer: Layer, as_merit: int, as_danger: int) -> None:
        layer, patches = [(cells, amount) for cells, amount in layer if cells & self.stops], []
        for rest, merit, danger in self.patches if layer else ():
            for cells, amount in layer:
                if shared := rest & cells:
                    patches.append(Patch(shared, merit + as_merit * amount, danger + as_danger * amount))
                    if not (rest := rest ^ shared):
                        break
            else:
                patches.append(Patch(rest, merit, danger))
        self.patches = patches or self.patches

    def best(
        self, ends: Mask, blunted: Mapping[str, float] = {}, exposure: float = 1.0
    ) -> tuple[float, Mask]:
        """The best of these cells and their worth, once foes have lost these shares of their harm."""
        top, found, life = float("-inf"), 0, self.life
        reliefs = [(self.threats.get(name, ()), min(1.0, share)) for name, share in blunted.items()]
        for cells, merit, danger in self.patches:
            if cells & ends:
                for threat, share in reliefs:
                    danger -= share * next((harm for zone, harm in threat if zone & cells), 0.0)
                danger *= exposure
                value = round(merit - self.caution * (min(danger, life) + weights.OVERKILL * danger), PLACES)
                if value >= top:
                    top, found = value, cells | (found if value == top else 0)
        return top, found & ends

    def _threat(self, foe: Fighter) -> Layer:
        """What it could do in each cell, beyond what it would do to an ally anyway."""
        worth, me = self.worth, self.me
        layer, instead = [], None
        for prospect in distinct(worth.prospects(foe, me)):
            for actions, zone in self.reach.zones(foe, prospect.arm):
                if not zone & self.stops:
                    continue
                if instead is None:
                    instead = weights.INSTEAD * self._elsewhere(foe)
                harm = worth.harm(foe, me, prospect, actions)
                for cells, share in self.reach.shelter(foe, prospect, zone & self.stops):
                    layer.append((cells, max(0.0, harm * share - instead)))
        return sorted(layer, key=lambda each: -each[1])

    def _elsewhere(self, foe: Fighter) -> float:
        worth, bit, most = self.worth, self.board.layout.bit, 0.0
        for ally in worth.allies:
            if best := worth.best(foe, ally):
                for actions, zone in self.reach.zones(foe, best.arm):
                    if zone & bit(ally.cell):
                        most = max(most, worth.harm(foe, ally, best, actions))
                        break
        return most

    def _merits(self) -> Iterator[Layer]:
        aims, me = self.aims, self.me
        if aims.runs and not aims.wary:
            stride = me.sheet.speed + self.worth.book.full_actions(me) * self.worth.book.pace(self.state)
            yield self._slope(aims.goal, weights.RACE)
            yield [
                (cells, weights.IN_SIGHT)
                for cost, cells in self.reach.rings_round(aims.goal, self.stops)
                if cost <= stride
            ]
        elif aims.post != -1:
            yield self._slope(self.board.layout.bit(me.sheet.at or me.cell), weights.PULL / 4)
        elif aims.hides or (me.name in aims.stakes and self.worth.allies and not self.worth.overdue):
            yield self._distance_kept()
        else:
            yield self._pull()
        if not aims.hides:
            yield self._openings()
        if me.moved:
            yield [(self.board.layout.bit(me.cell), weights.SETTLED)]
        yield from self._looming()
        yield self.footing.staying
        yield [
            (cells & ~self.board.layout.bit(me.cell), gain)
            for cells, gain in self.footing.entering
            if gain > 0
        ]
        yield from self._room_for_allies()
        yield from (self._in_the_way(*intruder) for intruder in aims.intruders)
        if self.worth.book.leaving_hurts(self.state):
            yield from (self.parting_blow(foe, self.board.layout.bit(me.cell)) for foe in self.worth.foes)

    def _slope(self, goal: Mask, steep: float, level: int = 0, gentle: float = 0.0) -> Layer:
        """Less for each cell from the goal: `steep` for each beyond `level`, and `gentle` for all."""
        rings = self.reach.rings_round(goal, self.stops)
        self.lost = not rings
        costs = [*rings, (rings[-1][0] + 1 if rings else HORIZON, -1)]
        return [(cells, -steep * max(0, cost - level) - gentle * cost) for cost, cells in costs]

    def _pull(self) -> Layer:
        """Toward where it could attack next turn, and harder the longer the fight has hung fire."""
        worth, me, aims, goal = self.worth, self.me, self.aims, 0
        prey = [foe for foe in worth.foes if worth.best(me, foe)]
        wanted = [foe for foe in prey if foe.name in aims.stakes]
        for foe in wanted or prey:
            best = worth.best(me, foe)
            assert best
            goal |= self.reach.stands(foe.cell, best.arm, self.stops | self.board.band(foe.cell, 0, 3))
        if not goal:
            self.lost = len(worth.enemies) > len(worth.foes)
            return [] if self.worth.overdue else self._distance_kept()
        idle = worth.book.actions(me) == worth.book.full_actions(me) or me.movement > me.sheet.speed
        steep = weights.PULL + self.worth.urgency
        gentle = weights.CLOSER + idle * (worth.overdue > 3) * worth.urgency / 20
        # At first it comes only near enough that whoever strikes must spend an action on running.
        level = me.sheet.speed + (worth.overdue == 1) * worth.book.pace(self.state)
        return self._slope(goal & self.reach.free or goal, steep, level, gentle)

    def _distance_kept(self) -> Layer:
        foes = self.board.layout.mask([foe.cell for foe in self.worth.foes])
        rings = self.reach.rings_round(foes, self.stops)
        return [(cells, weights.PULL * (cost - HORIZON)) for cost, cells in rings]

    def _openings(self) -> Layer:
        worth, me, layer = self.worth, self.me, []
        for foe in worth.foes:
            if best := worth.best(me, foe):
                zone = self.reach.striking_distance(foe, best.arm)
                layer.append((zone, weights.OPENING * worth.turn_harm(me, foe)))
        return sorted(layer, key=lambda each: -each[1])

    def _looming(self) -> Iterator[Layer]:
        """With the longer weapon, every cell farther from a foe puts off the day that it arrives."""
        worth, me = self.worth, self.me
        for foe in worth.foes:
            mine, its = worth.best(me, foe), worth.best(foe, me)
            if mine and its and mine.arm.far > its.arm.far + 1:
                harm, speed = weights.LOOMING * worth.turn_harm(foe, me) / len(worth.foes), foe.sheet.speed
                radii = (its.arm.far + speed * steps // 2 + 1 for steps in (1, 2, 3, 4))
                yield [(self.board.band(foe.cell, 0, r), -harm * (4 - n) / 2) for n, r in enumerate(radii)]

    def _room_for_allies(self) -> Iterator[Layer]:
        """It keeps out of the one cell from which a stronger ally could attack."""
        worth = self.worth
        for foe in worth.foes[:1]:
            mine = worth.turn_harm(self.me, foe)
            for ally in worth.allies:
                best = worth.best(ally, foe)
                if best and best.arm.far <= 2 and (more := worth.turn_harm(ally, foe) - mine) > mine:
                    cells = self.reach.stands(foe.cell, best.arm, self.reach.walk(ally, 3 * ally.sheet.speed))
                    if cells.bit_count() == 1:
                        yield [(cells, -more - 2 * self.worth.urgency)]

    def _in_the_way(self, intruder: Fighter, goal: Mask) -> Layer:
        """The cells of an enemy's route, by how much longer it would be with the planner standing there."""
        route = self.reach.route(intruder, goal)
        if not route:
            return []
        bit, layer, turn = self.board.layout.bit, [], intruder.sheet.speed + 2
        cells = [cell for cell in reversed(route.cells) if bit(cell) & self.stops]
        for cell in cells[:_PROBED]:
            around = self.reach.route(intruder, goal, bit(cell))
            delay = min(2 * turn, around.cost - route.cost) if around else 3 * turn
            layer.append((bit(cell), weights.RACE * (delay + 0.3)))
        return layer

    def parting_blow(self, foe: Fighter, start: Mask) -> Layer:
        """What it costs to leave a foe's reach, if `start` is within it."""
        zone = self.board.layout.mask(game_of(self.state).threatens(self.state, foe))
        best = self.worth.best(foe, self.me)
        if not best or start & ~zone:
            return []
        return [(~zone, -self.worth.harm(foe, self.me, best, max(1, best.arm.ap)))]
