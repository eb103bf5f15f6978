"""What else a fighter could do in this turn: a designer's actions, cures and holds. A trial values each."""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import islice
from math import inf
from operator import itemgetter

from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.candidates import Candidate, volley
from fistful.sim.bots.planner.evaluation import TrialValue
from fistful.sim.bots.planner.profiles import Profile
from fistful.sim.bots.planner.reachable_cells import ReachableCells
from fistful.sim.bots.planner.side_effects import OF_THE_FIELD, of_action
from fistful.sim.bots.planner.situation import Situation, Unit, at_issue
from fistful.sim.bots.planner.trial_duel import Place, Trial
from fistful.sim.grid import BUILT_IN, Board, Cell, Mask, Terrain, areas, label
from fistful.sim.mechanics.definitions import Action, Aim, AttackKind, Side
from fistful.sim.model.commands import Act, Command
from fistful.sim.model.sheet import AttackOption
from fistful.sim.model.state import Status
from fistful.sim.rules.action_checks import covered, ready_in, uses_left
from fistful.sim.util import limits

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


TARGETS = 3
"""How many fighters it tries one action on."""
CAUGHT = 6
"""The most fighters in an area whom it weighs. Its own side comes first."""
Exchange = tuple[Unit, Trial, TrialValue]
"""An action's exchange with one fighter."""


class ActionValues:
    def __init__(self, seen: Situation, cells: ReachableCells, attacks: list[Candidate]) -> None:
        self.seen, self.cells, self.attacks = seen, cells, attacks
        self.board, self.values, self.me = seen.board, seen.values, seen.me

    def candidates(self) -> list[Candidate]:
        found = list(self._supports()) if self.me.fighter.ap else []
        for action in filter(self._is_ready, self.me.profile.actions):
            found += self._uses(action)
        return [each for each in found if each]

    def _is_ready(self, action: Action) -> bool:
        me, cost = self.me.fighter, action.cost
        if (cost["ap"].constant or 0 if "ap" in cost else 1) > me.ap or me.exertions >= limits.EXERTIONS:
            return False
        is_paid = "mp" not in cost or (cost["mp"].constant or 0) <= self.me.means[0]
        return is_paid and uses_left(me, action) != 0 and ready_in(me, action) <= self.seen.state.round

    def _uses(self, action: Action) -> Iterator[Candidate | None]:
        me, cells, verbs, weapons = self.me, self.cells, of_action(action).verbs, list[str | None]([None])
        if action.attack is AttackKind.WEAPON:
            arms = me.fighter.sheet.weapons or me.fighter.sheet.arms
            weapons = [each.name for each in sorted(arms, key=lambda each: action.name not in each.actions)]
        for act in (Act(using=action.name, weapon=each) for each in weapons[: 2 - action.spreads]):
            near, far = self.values.duels.span(me.profile, act)
            if action.target is Aim.CELL and verbs & {"place", "summon"}:
                yield self._at_free_cell(action, act, near, far)
            elif not action.spreads:
                people = self._people(action)
                stands = (cells.stops[0] if it is me else cells.within(it.cell, near, far) for it in people)
                for unit, within in islice(filter(itemgetter(1), zip(people, stands, strict=True)), TARGETS):
                    yield from self._at_fighter(action, act, unit, within)
            elif verbs - {"terrain"} or action.area or action.attack:
                for at in area_aims(self.seen, cells, action, near, far):
                    yield self._over_area(action, act, *at)

    def _people(self, action: Action) -> list[Unit]:
        """Of its own side, the worst hurt first."""
        seen, foes, team = self.seen, self.seen.foes, self.me.fighter.team
        if action.target in (Aim.SELF, Aim.ENEMY):
            return [self.me] if action.target is Aim.SELF else foes
        everyone = seen.state.in_turn_order()
        down = (seen.unit(f) for f in everyone if f.status is Status.DOWN and f.team == team and f.at)
        side = [self.me, *seen.allies, *islice(down, TARGETS)]
        side.sort(key=lambda each: (each.profile.life, not each.fighter.conditions))
        return side if action.target is Aim.ALLY else [*foes[:1], *side[:1], *foes[1:2], *side[1:]]

    def _tried(self, way: Command, unit: Unit, place: Place | None = None) -> list[Exchange]:
        found = self.values.tried(self.me.profile, way, None if unit is self.me else unit.profile, 0, place)
        return [(unit, *found)] if found else []

    def _tried_in_this_fight(self, way: Command, unit: Unit, stands: Mask) -> list[Exchange]:
        """For what depends on more than a trial duel holds. Nothing is remembered."""
        (state, me), cast = self.cells.arrived(stands), dict.fromkeys((self.me, unit))
        fighters = [me, unit.fighter][: len(cast)]
        profiles = tuple(each.profile for each in cast)
        trial = self.values.duels.run(state, profiles, fighters, way, fighters[-1])
        return [(unit, trial, self.values.result(trial))] if trial else []

    def _at_fighter(self, action: Action, act: Act, unit: Unit, stands: Mask) -> Iterator[Candidate | None]:
        seen, effects, bit = self.seen, of_action(action), self.board.layout.bit
        command = Act(self.me.name, act.using, unit.name, act.weapon)
        other = None if unit is self.me else unit
        spots = perilous_stands(seen, self.cells, stands, unit.cell) if "push" in effects.verbs else []
        stands = self.cells.soonest(stands)[0]
        if effects.reads & OF_THE_FIELD:
            stands = bit(self.cells.nearest(stands))
            yield self._candidate(command, self._tried_in_this_fight(act, unit, stands), stands, action)
        elif effects.radius:
            spots.append(self.cells.nearest(stands))
        elif effects.verbs != {"push"} or action.attack:
            yield self._candidate(command, self._tried(act, unit), stands, action)
        for cell in spots:
            parts = self._tried(act, unit, seen.place(cell, other, effects.radius))
            yield self._candidate(command, parts, bit(cell), action)

    def _over_area(self, action: Action, act: Act, name: str, aim: Cell, stands: Mask) -> Candidate | None:
        """Each exchange is followed apart, since together their ways multiply."""
        seen, team, bit = self.seen, self.me.fighter.team, self.board.layout.bit
        if not (stands := self.cells.soonest(stands)[0]):
            return None
        shape = shape_of(seen, action, stand := self.cells.nearest(stands), aim)
        inside = [f for f in seen.others if bit(f.cell) & shape and action.affects.takes(team, f.team)]
        caught = [seen.unit(each) for each in sorted(inside, key=lambda each: each.team != team)[:CAUGHT]]
        if (
            bit(stand) & shape
            and action.affects is not Side.ENEMIES
            and action.attack is not AttackKind.WEAPON
        ):
            caught.append(self.me)
        parts = [part for unit in caught for part in self._tried(act, unit)]
        return self._candidate(Act(self.me.name, act.using, name, act.weapon), parts, stands, action)

    def _at_free_cell(self, action: Action, act: Act, near: int, far: int) -> Candidate | None:
        """A summons is put toward the enemy. Where a leap goes is left to the choice of a cell to end in."""
        seen, board, me = self.seen, self.board, self.me
        free = board.band(me.cell, max(1, near), min(far, 12)) & board.passable
        free = board.seeing(me.cell, free & ~board.layout.mask([each.cell for each in seen.others]))
        cell = min(
            board.layout.cells(free), key=lambda c: board.bearing(me.cell, c, seen.facing), default=None
        )
        act = act.but(target=label(cell or me.cell))
        for _, trial, result in self._tried(act, me, seen.place(me.cell, None, 0)) if cell else ():
            actor, *newcomers = trial.likeliest.fighters.values()
            gain = result.own - self._kept_back(action) - seen.mp_price * trial.mp - 2 * weights.EFFORT
            gain += self._busy * weights.NEWCOMER * sum(min(2, f.hp_left / me.fighter.hp) for f in newcomers)
            if actor.at == cell or gain > 0:
                return Candidate(gain, seen.here, 0, act.but(who=me.name), lands=free * (actor.at == cell))
        return None

    def _kept_back(self, action: Action) -> float:
        """What a use of a limited action might be worth later in the fight."""
        left = uses_left(self.me.fighter, action)
        share = max(weights.LAST_USE / left if left else 0, weights.COOLDOWN * min(3, action.cooldown or 0))
        return share and share * at_issue(self.seen.state, self.values, self.me)

    @cached_property
    def _busy(self) -> float:
        """1 if blows could fall next turn, and less if not."""
        menace, me = self.seen.menace, self.me
        return 1 if any(menace(me, foe, 2) or menace(foe, me, 2) for foe in self.seen.foes) else weights.IDLE

    def _candidate(
        self, command: Command, parts: list[Exchange], stands: Mask, action: Action | None
    ) -> Candidate | None:
        """What the actor pays is counted once, however many `parts` there are."""
        if not parts:
            return None
        seen, me, (unit, trial, first) = self.seen, self.me, parts[0]
        stands, sprints = self.cells.soonest(stands)
        ap, mp = me.fighter.ap - sprints - trial.ap, me.means[0] - trial.mp
        if ap < 0 or mp < 0:
            return None
        gain = next((each.own for who, _, each in parts if who is me), first.own)
        health = wounds = 0.0
        for _, _, each in parts:
            gain, health, wounds = gain + each.others, health + each.health, wounds + max(0, each.wounds)
        if gain > health and not wounds:
            gain = health + (gain - health) * self._busy
        price = self._kept_back(action) if action else 0.0
        gain += wounds * (seen.boost - 1) - price - weights.EFFORT
        gain -= trial.mp and min(seen.mp_price * trial.mp, gain / 2 if wounds else inf)
        actor = trial.likeliest.fighters[trial.likeliest.active or ""]
        if (dash := actor.movement - me.fighter.sheet.speed) > 0:
            farther = self.cells.paths.within(self.cells.budgets[0] + dash) & self.cells.allowed
            return Candidate(gain, seen.here, 0, command, lands=farther)
        foe = unit if unit in seen.foes and not parts[1:] else None
        then, anyway, usual = self._sequel(trial, foe, stands, ap, mp)
        if gain <= 0 and first.exposure > 0.99 and gain + then <= anyway:
            return None
        repeats = trial.ap > 0 and not price and first.own >= 0 and trial.mp <= mp
        again = min(gain, wounds * seen.boost) * (ap // trial.ap) if repeats else 0.0
        blunted = {who.name: each.blunted for who, _, each in parts if each.blunted}
        if usual and then > again:
            stands &= usual.stands
            for name, share in usual.blunted.items():
                blunted[name] = blunted.get(name, 0) + share * then / usual.gain
        gain += max(then, again)
        return Candidate(gain, stands, sprints, command, foe, wounds + then > 0, blunted, first.exposure)

    def _sequel(
        self, trial: Trial, foe: Unit | None, stands: Mask, ap: int, mp: int
    ) -> tuple[float, float, Candidate | None]:
        """What attacks from the same cells gain after a trial and without it, and the usual one there."""
        seen, me, means = self.seen, self.me, (mp, self.me.means[1])
        usual = next((a for a in self.attacks if a.stands & stands and foe in (None, a.target)), None)
        target = foe or (usual.target if usual else next(iter(seen.foes), None))
        if ap <= 0 or target is None:
            return 0.0, 0.0, None
        cell, at = self.cells.nearest(stands & usual.stands if usual else stands), target.cell

        @cache
        def attack(actor: Profile, other: Profile) -> float:
            best = 0.0
            for it in self.values.estimates(actor, other, means) if actor.life else ():
                if isinstance(it.way, AttackOption) and self.board.reaches(cell, at, it.near, it.far):
                    best = max(best, volley(seen, it.gain, it.way, ap, mp))
            return best

        was = target.profile
        then = sum([p * attack(now[0], now[1].wounded_as(was) if foe else was) for p, now in trial.ends])
        anyway = attack(me.profile, was)  # as the place adds to the one, so to the other
        scale = 1.0
        if usual and anyway:
            scale = min(2, usual.gain / max(1, me.fighter.ap - usual.sprints) * ap / anyway)
        return then * scale, anyway * scale, usual

    # What the game's parts offer

    def _supports(self) -> Iterator[Candidate | None]:
        seen, me, cures = self.seen, self.me, 0
        for command, at, far, pursue in seen.supports:
            other = seen.state.fighters.get(getattr(command, "target", ""))
            stands = self.cells.stops[0] if other is me.fighter else self.cells.within(at, 0, far)
            if pursue or other is None or not stands:
                continue
            if other.team != me.fighter.team:
                yield from (self._hold(command, foe, stands) for foe in seen.foes if foe.fighter is other)
            elif (cures := cures + 1) <= 2 * TARGETS:
                unit = me if other is me.fighter else seen.unit(other)
                way = command.but(who="", target="")
                parts = [(unit, trial._replace(ap=1), result) for _, trial, result in self._tried(way, unit)]
                yield self._candidate(command, parts, stands, None)

    def _hold(self, command: Command, foe: Unit, stands: Mask) -> Candidate | None:
        """Taking or breaking a hold, by what each could do in the other's cell and outside it."""
        seen, me, (stands, sprints) = self.seen, self.me, self.cells.soonest(stands)
        worth = self._when_held(me, foe) - self._when_held(foe, me) - weights.PINNED * seen.hides
        worth *= -1 if me.fighter.held_by else 1
        if worth <= 0 or (ap := me.fighter.ap - sprints - 1) < 0:
            return None
        hit = sum(trial.hit for _, trial, _ in self._tried_in_this_fight(command, foe, stands))
        then = next((each.gain / me.fighter.ap * ap for each in self.attacks if each.target is foe), 0.0)
        gain = hit * worth * weights.HOLD + then
        return Candidate(gain, stands, sprints, command, foe, True) if hit else None

    def _when_held(self, one: Unit, other: Unit) -> float:
        """What a turn in a hold is worth to a fighter, against one out of it."""
        fighter, ways = one.fighter, self.values.estimates(one.profile, other.profile, one.means)
        can_share = fighter.sheet.size is not other.fighter.sheet.size
        inside = max([0.0, *(each.gain / each.ap for each in ways if not each.near)])
        outside = max([0.0, *(each.gain / each.ap for each in ways if each.far or can_share)])
        objective, flees_at = self.seen.state.scenario.victory.get(fighter.team), fighter.sheet.flees_at
        runs = bool(objective and objective.reach) or (flees_at is not None and fighter.tier >= flees_at)
        return one.profile.ap * (inside - outside) - weights.PINNED * runs
