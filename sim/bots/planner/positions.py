"""What each cell is worth to end a turn in, given what everyone could do next."""

from collections.abc import Iterator, Mapping
from math import inf
from operator import itemgetter

from fistful.sim.bots.planner import side_effects, weights
from fistful.sim.bots.planner.profiles import OPEN, Profile
from fistful.sim.bots.planner.reachable_cells import HORIZON, rings_round, strike_zones
from fistful.sim.bots.planner.situation import CLOSE, Situation, Unit, has_arrived
from fistful.sim.grid import BUILT_IN, Mask, Paths, Route, Terrain
from fistful.sim.mechanics.definitions import Moment
from fistful.sim.model.state import Fighter
from fistful.sim.rules.action_checks import span
from fistful.sim.rules.attack_options import threatened_cells

Layer = list[tuple[Mask, float]]
"""Amounts for sets of cells. A cell has that of the first set that it is in, or else 0."""
_PROBED = 8
"""How many cells of an intruder's route it thinks of standing in."""


def hazards(seen: Situation) -> Layer:
    """What it gains by entering each kind of ground that does something."""
    grounds = (each for each in seen.board.own_shown if each.hazard and each.cost)
    me, moment = seen.me.profile, seen.values.moment
    return [(seen.board.marked([g]), moment(me.but(mark=g.mark), (Moment.ENTER,), None)) for g in grounds]


def surroundings(seen: Situation) -> Iterator[Layer]:
    """What it gains by staying on a designer's ground, in an aura, or by whoever affects neighbours."""
    values, board, me = seen.values, seen.board, seen.me
    if not seen.state.mechanics.by_name:
        return
    plain = me.profile.but(mark=OPEN, gifts=())

    def gain(unit: Unit, was: Profile, now: Profile) -> float:
        before, after = values.worth(was), values.worth(now)
        change = after.total - before.total
        if unit is me and now.facts.mark != OPEN:
            change -= after.guard - before.guard
        return weights.STAYING * change * (1 if unit.fighter.team == me.fighter.team else -1)

    if board.own_shown:
        grounds = (each for each in board.own_shown if each.cost)
        yield [(board.marked([each]), gain(me, plain, plain.but(mark=each.mark))) for each in grounds]
    own = me.profile.traits
    for other in (*seen.foes, *seen.allies):
        friend = other.fighter.team == me.fighter.team
        for bearer, traits, unit in ((other, other.profile.traits, me), (me, own, other)):
            for aura in traits.auras:
                if aura.affects.takes(me.fighter.team, other.fighter.team):
                    bare = plain if unit is me else other.profile.but(gifts=())
                    amount = gain(unit, bare, bare.but(gifts=(aura.gives,))) * (1 if unit is me else 0.5)
                    yield [(board.band(other.cell, 0, aura.within), amount)]
            if traits.on and (radius := side_effects.of_traits(traits, side_effects.TICKING).radius):
                amount = values.moment(bearer.profile, side_effects.TICKING, unit.profile)
                yield [(board.band(other.cell, 0, radius), amount if unit is me or friend else -amount / 2)]


class Positions:
    def __init__(self, seen: Situation, stops: Mask, tolls: tuple[tuple[int, Mask], ...] = ()) -> None:
        """`tolls` are cells that cost more or less than the map says."""
        self.seen, self.stops, self.board, self.me = seen, stops, seen.board, seen.me
        self.teams: dict[str, Mask] = {}
        """Where everyone else who is near stands."""
        bit = self.board.layout.bit
        for other in seen.others[:40]:
            self.teams[other.team] = self.teams.get(other.team, 0) | bit(other.cell)
        self.taken = self._against("")
        self.tolls = ((2 * self.me.fighter.sheet.speed + 1, self._against(self.me.fighter.team)), *tolls)
        self.life = seen.values.worth(self.me.profile).total
        self.caution = max(2.0, 2 * seen.foresight.danger) if seen.hides else seen.foresight.danger
        is_restless = (seen.overdue > 2 or not seen.foresight.patience) and not seen.hides
        if is_restless and not any(seen.threats(f, foe) for f in seen.side for foe in seen.foes):
            self.caution = 0.0  # its side can harm nobody, and it does not run for ever
        elif seen.idle:
            self.caution *= weights.NERVE**seen.impatience
        self.target: Mask = 0
        """The cells that it is making for."""
        self.lost = False
        """Whether what it is making for is too far off to be weighed."""
        grounds = seen.by_ground(stops, self.board.cover_mask)
        self.threats = {foe.name: self._threat(foe, grounds) for foe in seen.foes}
        self.slope = self._heading()
        self.patches = [(stops, 0.0, 0.0)]
        """Cells that are alike to it, with their merit and their danger."""
        for layer in filter(None, self.threats.values()):
            self._lay(layer, 0, 1)
        for layer in self._merits():
            for cells, _ in layer:
                if cells & stops:
                    self._lay(layer, 1, 0)
                    break

    def _against(self, team: str) -> Mask:
        cells = 0
        for other, theirs in self.teams.items():
            if other != team:
                cells |= theirs
        return cells

    def _lay(self, layer: Layer, as_merit: int, as_danger: int) -> None:
        patches = []
        for rest, merit, danger in self.patches:
            for cells, amount in layer:
                if shared := rest & cells:
                    patches.append((shared, merit + as_merit * amount, danger + as_danger * amount))
                    if not (rest := rest ^ shared):
                        break
            else:
                patches.append((rest, merit, danger))
        self.patches = patches

    def best(
        self, ends: Mask, blunted: Mapping[str, float] = {}, exposure: float = 1.0
    ) -> tuple[float, Mask]:
        """The best of these cells and their worth, once foes have lost these shares of their harm."""
        top, found, life, caution, slope = -inf, 0, self.life, self.caution, self.slope
        reliefs = [(self.threats.get(name, ()), min(1.0, share)) for name, share in blunted.items()]
        for cells, merit, danger in self.patches:
            if cells := cells & ends:
                for threat, share in reliefs:
                    for zone, harm in threat:
                        if zone & cells:
                            danger -= share * harm
                            break
                danger *= exposure
                value = merit - caution * ((danger if danger < life else life) + weights.OVERKILL * danger)
                if value + slope[0][1] > top - 1e-9:
                    for ring, amount in slope:
                        if ring & cells:
                            if (value := value + amount) > top + 1e-9:
                                top, found = value, ring & cells
                            elif value > top - 1e-9:
                                found |= ring & cells
                            break
        return top, found

    # Danger

    def _threat(self, foe: Unit, grounds: list[tuple[Mask, Profile]]) -> Layer:
        """What it could do to the planner in each cell."""
        seen, board, values, cell, profile = self.seen, self.board, self.seen.values, foe.cell, foe.profile
        stride = (profile.speed or 0) + (profile.ap - 1) * values.pace
        if not board.band(cell, 0, stride + max(1, profile.farthest)) & self.stops:
            return []
        taken = self.taken & board.band(cell, 0, stride)
        bars = taken & ~self.teams.get(foe.fighter.team, 0)
        speed = None if foe.fighter.held_by else profile.speed
        by_harm: dict[float, Mask] = {}
        for ground, me in grounds:
            for way, harms in values.threats(profile, me, foe.means):
                ap = profile.ap
                for zone in strike_zones(board, cell, speed, values.pace, ap - way.ap, way.far, bars, taken):
                    if zone & ground:
                        by_harm[harms[ap]] = by_harm.get(harms[ap], 0) | zone & ground
                    ap -= 1
        layer = [(cells, harm) for harm, cells in by_harm.items()]
        for action in profile.actions:
            if "push" in side_effects.of_action(action).verbs:
                plain, diagonal = board.spread(board.marked([BUILT_IN[Terrain.CHASM]]))
                cells = (plain | diagonal) & board.band(cell, 0, (speed or 0) + span(action, None)[1])
                layer.append((cells, weights.SHOVED * self.life + seen.turn_harm(foe, self.me) / 2))
        return sorted(layer, key=itemgetter(1), reverse=True)

    def parting_blow(self, foe: Unit, start: Mask) -> Layer:
        """What it costs to leave a foe's reach, if `start` is within it."""
        seen = self.seen
        zone = self.board.layout.mask(threatened_cells(seen.state, foe.fighter))
        threats = seen.threats(foe, self.me)
        blows = [harm[way.ap] for way, harm in threats if way.far <= CLOSE and way.ap < len(harm)]
        return [(~zone, -blows[0])] if blows and not (start & ~zone or foe.fighter.free_attack_used) else []

    # Where it is going

    def _heading(self) -> Layer:
        """A layer that falls, and that covers every cell."""
        seen, me = self.seen, self.me
        if seen.runs and not seen.wary:
            stride = me.fighter.sheet.speed + me.profile.ap * seen.values.pace
            return self._slope(seen.goal, weights.RACE, in_sight=stride)
        if seen.post != -1:
            return self._slope(self.board.layout.bit(me.fighter.sheet.at or me.cell), weights.PULL / 4)
        if seen.hides or (me.name in seen.stakes and seen.allies and not seen.overdue):
            return self._distance_kept()
        prey = [(foe, ways[0][0]) for foe in seen.foes if (ways := seen.threats(me, foe))]
        goal, board = 0, self.board
        for foe, way in [each for each in prey if each[0].name in seen.stakes] or prey:
            near = self.stops | board.band(foe.cell, 0, 3) if way.far > 3 else -1
            goal |= board.seeing(foe.cell, board.band(foe.cell, way.near, way.far) & near)
        if not goal:
            self.lost = len(seen.enemies) > len(seen.foes)
            return [(-1, 0.0)] if seen.overdue or not seen.foes else self._distance_kept()
        is_keen = seen.idle and (seen.overdue > 3 or not seen.foresight.patience)
        gentle = weights.CLOSER + is_keen * seen.urgency / 20
        # At first it comes only near enough that whoever strikes must spend an action on running.
        level = me.fighter.sheet.speed + (seen.overdue == 1) * seen.values.pace
        return self._slope(goal & ~self.taken or goal, weights.PULL + seen.urgency, level, gentle)

    def _slope(
        self, goal: Mask, steep: float, level: int = 0, gentle: float = 0.0, in_sight: int = -1
    ) -> Layer:
        """Less for each cell from the goal: `steep` for each beyond `level`, and `gentle` for all."""
        is_near = goal & self.board.band(self.me.cell, 0, HORIZON)
        rings = rings_round(self.board, goal, self.tolls, self.stops) if is_near else []
        self.target, self.lost = goal, not rings
        costs = [*rings, (rings[-1][0] + 1 if rings else HORIZON, -1)]
        return [
            (cells, weights.IN_SIGHT * (cost <= in_sight) - steep * max(0, cost - level) - gentle * cost)
            for cost, cells in costs
        ]

    def _distance_kept(self) -> Layer:
        foes = self.board.layout.mask([foe.cell for foe in self.seen.foes])
        rings = rings_round(self.board, foes, self.tolls, self.stops)
        beyond = self.stops & ~sum(cells for _, cells in rings)
        return [(beyond, 0.0), *((cells, weights.PULL * (cost - HORIZON)) for cost, cells in reversed(rings))]

    # Everything else

    def _merits(self) -> Iterator[Layer]:
        seen, me, board, here = self.seen, self.me, self.board, self.seen.here
        if not seen.hides:
            yield self._openings()
        for ally in seen.friends[: weights.ALLIES]:
            beside, near = board.band(ally.cell, 0, 1), board.band(ally.cell, 0, 2)
            yield [(beside, weights.TOGETHER), (near, weights.TOGETHER / 2)]
        yield [(here, weights.SETTLED if has_arrived(seen.state, me.fighter) else weights.INERTIA)]
        yield from surroundings(seen)
        if board.hazards:
            yield [(cells & ~here, gain) for cells, gain in hazards(seen) if gain > 0]
        if seen.overdue:
            yield from self._room_for_allies()
        if seen.stakes:
            yield from (self._in_the_way(*intruder) for intruder in seen.intruders())
        if seen.values.free_attacks:
            yield from (self.parting_blow(foe, here) for foe in seen.foes)

    def _openings(self) -> Layer:
        """Where it could attack from next turn."""
        seen, board, layer = self.seen, self.board, []
        for foe in seen.foes:
            for way, harms in seen.threats(self.me, foe)[:1]:
                reach = self.me.fighter.sheet.speed + way.far
                if (zone := board.band(foe.cell, 0, reach)) & self.stops:
                    zone = zone if way.far > CLOSE else board.paths(foe.cell, False, 0).within(reach)
                    layer.append((zone, weights.OPENING * harms[-1]))
        return sorted(layer, key=itemgetter(1), reverse=True)

    def _paths(self, fighter: Fighter, barred: Mask = 0) -> Paths:
        return self.board.paths(fighter.cell, False, self._against(fighter.team) | barred)

    def _room_for_allies(self) -> Iterator[Layer]:
        """It keeps out of the one cell from which a stronger ally could attack."""
        seen, foe = self.seen, self.seen.foes[0]
        mine = seen.turn_harm(self.me, foe)
        for ally in seen.allies:
            more = seen.turn_harm(ally, foe) - mine
            if more > mine and (way := seen.threats(ally, foe)[0][0]).far <= CLOSE:
                walk = self._paths(ally.fighter).within(4 * ally.fighter.sheet.speed + 2)
                in_reach = self.board.band(foe.cell, max(1, way.near), way.far)
                cells = self.board.seeing(foe.cell, in_reach & walk)
                if (cells & ~self.taken).bit_count() == 1 and not cells & self.board.layout.bit(ally.cell):
                    yield [(cells & ~self.taken, -more - 2 * seen.urgency)]

    def _route(self, fighter: Fighter, goal: Mask, barred: Mask = 0) -> Route | None:
        paths, board, here = self._paths(fighter, barred), self.board, fighter.cell
        if not (found := paths.first(goal & ~barred & ~self._against(fighter.team), 0, HORIZON)):
            return None
        return paths.route(min(board.layout.cells(found[1]), key=lambda at: board.bearing(here, at, here)))

    def _in_the_way(self, intruder: Fighter, goal: Mask) -> Layer:
        """The cells of an enemy's route, by how much longer it would be with the planner standing there."""
        if not (route := self._route(intruder, goal)):
            return []
        bit, layer, turn = self.board.layout.bit, [], intruder.sheet.speed + 2
        for cell in [cell for cell in reversed(route.cells) if bit(cell) & self.stops][:_PROBED]:
            around = self._route(intruder, goal, bit(cell))
            delay = min(2 * turn, around.cost - route.cost) if around else 3 * turn
            layer.append((bit(cell), weights.RACE * (delay + 0.3)))
        return layer
