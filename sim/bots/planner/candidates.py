"""What a fighter could do next in this turn, and what each would gain with the attacks that could follow."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from math import inf
from typing import NamedTuple

from attrs import evolve

from fistful.sim.bots.flight import preference
from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.aiming import area_aims, perilous_stands, shape_of
from fistful.sim.bots.planner.evaluation import Result, boost
from fistful.sim.bots.planner.profiles import OPEN, Profile
from fistful.sim.bots.planner.reachable_cells import ReachableCells
from fistful.sim.bots.planner.side_effects import OF_THE_FIELD, of_action, of_game
from fistful.sim.bots.planner.situation import CLOSE, Situation, Unit, at_issue
from fistful.sim.bots.planner.trial_duel import Trial, Way, harms
from fistful.sim.grid import Cell, label
from fistful.sim.grid.masks import Mask
from fistful.sim.mechanics.definitions import Action, Aim, Onset, Side
from fistful.sim.model.commands import Act, Command, EndTurn
from fistful.sim.model.gear import AttackOption
from fistful.sim.model.sheet import Targeting
from fistful.sim.model.state import Fighter, State, Status, copier
from fistful.sim.rules.aims import ready_in, uses_left
from fistful.sim.rules.context import as_if_in_reach
from fistful.sim.rules.enlisting import threatened_cells
from fistful.sim.rules.step_odds import step_odds
from fistful.sim.util import limits

TARGETS = 3
"""How many fighters it tries one action on."""
CAUGHT = 6
"""The most fighters in an area whom it weighs. Its own side comes first."""
LOOKED_INTO = 0.6
"""An attack is tried in full if its estimate is this share of the best that has been."""


class Candidate(NamedTuple):
    gain: float
    stands: Mask
    """The cells from which it should do alike."""
    sprints: int
    way: AttackOption | Command
    target: Unit | None = None
    wounds: bool = False
    """Whether it brings the end of the fight nearer."""
    exposure: float = 1.0
    blunted: Mapping[str, float] = {}
    """The share of its harm that each enemy loses."""
    lands: Mask = 0
    """Where it could end the turn, if this takes it there."""


class Candidates:
    def __init__(self, seen: Situation, cells: ReachableCells) -> None:
        self.seen, self.cells, self.board, self.values, self.me = (
            seen,
            cells,
            seen.board,
            seen.values,
            seen.me,
        )
        self.boost = boost(self.me.means[0]) if seen.values.most_dice else 1.0
        self.attacks = self._looked_into(
            sorted(self._attacks(), key=lambda each: -round(each.gain, weights.PLACES))
        )

    def all(self) -> list[Candidate]:
        found = [*self.attacks, *self._supports()] if self.me.fighter.ap else list(self.attacks)
        for action in self.me.profile.actions:
            if self._is_ready(action):
                found += filter(None, self._uses(action))
        return self.preferred(found)

    def preferred(self, found: list[Candidate]) -> list[Candidate]:
        """Less those at enemies whom its tuning puts second, and those that a wary fighter must walk to."""
        seen, here, targeting = self.seen, self.cells.here, self.me.fighter.sheet.tuning.target
        if seen.wary:
            found = [each._replace(stands=here) for each in found if each.stands & here]
        if targeting is Targeting.BEST:
            return found
        aimed_at = (foe for foe in seen.foes if any(each.target is foe for each in found))
        ranks = {foe: preference(seen.state, self.me.fighter, foe.fighter) for foe in aimed_at}
        second = {
            foe for foe in ranks if ranks[foe] < max(ranks.values()) and foe.name != seen.objective.down
        }
        return [each for each in found if each.target not in second]

    # Attacks

    def _attacks(self) -> Iterator[Candidate]:
        me, cells, distance = self.me, self.cells, self.board.distance
        if not me.fighter.ap and all(option.ap for option in me.profile.options):
            return
        for foe in self.seen.foes:
            if (gap := distance(me.cell, foe.cell) - cells.budgets[-1]) > me.profile.farthest:
                continue
            for each in self.values.estimates(me.profile, foe.profile, me.means):
                if each.far >= gap and type(each.way) is AttackOption:
                    stands, sprints = cells.soonest(cells.within(foe.cell, each.near, each.far))
                    if stands and each.way.ap <= me.fighter.ap - sprints:
                        yield self._attack(each.gain, each.way, foe, stands, sprints)

    def _attack(self, once: float, option: AttackOption, foe: Unit, stands: Mask, sprints: int) -> Candidate:
        gain = self._volley(once, option.ap, option.mp, self.me.fighter.ap - sprints, self.me.means[0])
        blunted = {foe.name: gain / self.values.worth(foe.profile).total}
        return Candidate(gain, stands, sprints, option, foe, True, 1.0, blunted)

    def _volley(self, once: float, ap: int, mp: int, ap_left: int, mp_left: int) -> float:
        """What the same attack gains, made as often as it can pay for."""
        times = ap_left // ap if ap else max(1, ap_left)
        if mp > 0:
            times, once = (
                min(times, mp_left // mp),
                once - min(once / 2, self.seen.mp_price * mp / self.boost),
            )
        return once * self.boost * times

    def _looked_into(self, attacks: list[Candidate]) -> list[Candidate]:
        """The best few, with what they set off and what the place that they are made from adds."""
        if not (
            self.seen.state.mechanics.by_name
            or self.values.game_reads_field
            or of_game(self.seen.state.game).verbs
        ):
            return [each for each in attacks if each.gain > 0]
        found, best = list[Candidate](), 0.0
        for each in self.preferred(attacks):
            if each.gain > LOOKED_INTO * best or not best:
                tried = [each for each in self._in_full(each) if each.gain > 0]
                found, best = found + tried, max([best, *(each.gain for each in tried)])
        return found

    def _in_full(self, attack: Candidate) -> Iterator[Candidate]:
        values, me, foe, option = self.values, self.me, attack.target, attack.way
        assert foe and isinstance(option, AttackOption)
        mortal = values.duels.might_fell(me.profile, option, foe.profile)
        effects = values.duels.side_effects(me.profile, option, foe.profile, mortal)
        in_field = values.reads_field(me.profile) or values.reads_field(foe.profile)
        for stands, actor in self._by_place(
            attack.stands, foe, effects.radius, in_field and option.far > CLOSE
        ):
            dice = (
                0
                if values.attack(actor, option, foe.profile, 0, bool(effects.verbs), mortal)
                else self._all_in(option)
            )
            once = values.attack(actor, option, foe.profile, dice, bool(effects.verbs), mortal) or 0.0
            if effects.radius or "push" in effects.verbs:
                trial = self._on_map(actor, option, foe, self.cells.nearest(stands), effects.radius, dice)
                once = values.gain(trial)[0] if trial else 0.0
            if in_field:
                once += self._by_the_field(actor, option, foe, stands)
            yield self._attack(once / (4 if dice else 1), option, foe, stands, attack.sprints)

    def _all_in(self, option: AttackOption) -> int:
        return max(0, min(self.values.most_dice, self.me.means[0] - option.mp))

    def _by_place(
        self, stands: Mask, foe: Unit, radius: int, crowded: bool
    ) -> Iterator[tuple[Mask, Profile]]:
        """The parts of some cells that differ for an attack, and the planner as it would be in each."""
        board, state, parts = self.board, self.seen.state, [(stands, self.me.profile.on(OPEN))]
        for ground in board.own_shown:
            if state.mechanics.by_mark[ground.mark].modify and (cells := stands & board.marked([ground])):
                parts = [
                    (parts[0][0] & ~cells, parts[0][1]),
                    *parts[1:],
                    (cells, self.me.profile.on(ground.mark)),
                ]
        zones = [board.band(foe.cell, 0, radius)] * bool(radius)
        if crowded:
            zones.append(
                board.layout.mask([c for f in self.seen.foes for c in threatened_cells(state, f.fighter)])
            )
        for zone in zones:
            parts = [(cells & side, actor) for cells, actor in parts for side in (~zone, zone)]
        return (part for part in parts if part[0])

    def _arrived(self, stands: Mask) -> tuple[State, Fighter]:
        """The fight with the planner in the nearest of these cells. Nothing in it may be changed."""
        state, me = self.seen.state, self.me.fighter
        if stands & self.cells.here:
            return state, me
        (cost, cell), state, me = next(self.cells.by_cost(stands)), copier(State)(state), me.copy()
        me.at, me.moved, me.movement = cell, me.moved + cost, max(0, me.movement - cost)
        state.fighters = {**state.fighters, me.name: me}
        return state, me

    def _by_the_field(self, actor: Profile, option: AttackOption, foe: Unit, stands: Mask) -> float:
        """What an attack gains by where everyone stands, such as by flanking."""
        (state, me), values = self._arrived(stands), self.values
        odds = step_odds(state.game.attack, as_if_in_reach(state, me, option, foe.fighter))
        there = values.gain(values.duels.landed((actor, foe.profile), harms(odds)))[0]
        apart = values.attack(actor, option, foe.profile, 0, False) or 0.0
        return max(there - apart, -apart * 0.99)  # it must still roll to be rid of a penalty to its next roll

    def _on_map(
        self, actor: Profile, way: Way, target: Unit | None, stand: Cell, radius: int, dice: int = 0
    ) -> Trial | None:
        near = self.board.band(stand, 0, radius) | (self.board.band(target.cell, 0, radius) if target else 0)
        others = (f for f in self.seen.others[:12] if self.board.layout.bit(f.cell) & near) if radius else ()
        units = [
            *([target] if target else []),
            *(self.seen.unit(f) for f in others if not target or f is not target.fighter),
        ]
        cast, cells = (actor, *(each.profile for each in units)), (stand, *(each.cell for each in units))
        return self.values.duels.on_map(self.board, cast, cells, way, dice)

    # A designer's actions

    def _is_ready(self, action: Action) -> bool:
        me, cost = self.me.fighter, action.cost
        ap, mp = (
            cost[what].constant or 0 if what in cost else usual for what, usual in (("ap", 1), ("mp", 0))
        )
        if ap > me.ap or mp > self.me.means[0] or me.exertions >= limits.EXERTIONS:
            return False
        return uses_left(me, action) != 0 and ready_in(me, action) <= self.seen.state.round

    def _uses(self, action: Action) -> Iterator[Candidate | None]:
        seen, me, verbs, acts = self.seen, self.me, of_action(action).verbs, [Act(using=action.name)]
        if action.attack is Onset.WEAPON:
            sheet = me.fighter.sheet
            weapons = sorted(sheet.weapons or sheet.arms, key=lambda each: action.name not in each.actions)
            acts = [
                Act(using=action.name, weapon=each.name) for each in weapons[: 1 if action.spreads else 2]
            ]
        for act in acts:
            near, far = self.values.duels.span(me.profile, act)
            if action.target is Aim.CELL and verbs & {"place", "summon"}:
                yield self._at_free_cell(action, act, near, far)
            elif action.spreads:
                for name, aim, stands in (
                    area_aims(seen, self.cells, action, near, far)
                    if verbs - {"terrain"} or action.area or action.attack
                    else ()
                ):
                    yield self._over_area(action, act, name, aim, stands)
            else:
                reachable = (
                    (unit, stands)
                    for unit in self._people(action)
                    if (
                        stands := self.cells.stops[0]
                        if unit is me
                        else self.cells.within(unit.cell, near, far)
                    )
                )
                for unit, stands in islice(reachable, TARGETS):
                    yield from self._at_fighter(action, act, unit, stands)

    def _side(self) -> list[Unit]:
        """Itself and its allies, the fallen too, worst hurt first."""
        seen, team = self.seen, self.me.fighter.team
        down = (
            f
            for f in map(seen.state.fighters.__getitem__, seen.state.order)
            if f.status is Status.DOWN and f.team == team and f.at
        )
        side = [self.me, *seen.allies, *map(seen.unit, islice(down, TARGETS))]
        return sorted(side, key=lambda each: (each.profile.life, not each.fighter.conditions))

    def _people(self, action: Action) -> list[Unit]:
        if action.target in (Aim.SELF, Aim.ENEMY):
            return [self.me] if action.target is Aim.SELF else self.seen.foes
        side, foes = self._side(), self.seen.foes
        return side if action.target is Aim.ALLY else [*foes[:1], *side[:1], *foes[1:2], *side[1:]]

    def _at_fighter(self, action: Action, act: Act, unit: Unit, stands: Mask) -> Iterator[Candidate | None]:
        values, me, effects, bit = self.values, self.me, of_action(action), self.board.layout.bit
        target, command = None if unit is me else unit, evolve(act, who=me.name, target=unit.name)
        pushes = "push" in effects.verbs
        trials: list[tuple[Mask, tuple[Trial, Result] | None]] = []
        for cell in perilous_stands(self.seen, self.cells, stands, unit.cell) if pushes else ():
            trials.append(
                (
                    bit(cell),
                    values.weighed(self._on_map(me.profile.on(OPEN), act, target, cell, effects.radius)),
                )
            )
        stands = self.cells.soonest(stands)[0]
        if effects.reads & OF_THE_FIELD:
            state, arrived = self._arrived(stands)
            cast = (me.profile, unit.profile) if target else (me.profile,)
            trial = values.duels.run(state, cast, [arrived, unit.fighter][: len(cast)], act)
            trials.append((bit(arrived.cell), values.weighed(trial)))
        elif effects.radius:
            cell = self.cells.nearest(stands)
            trials.append(
                (bit(cell), values.weighed(self._on_map(me.profile, act, target, cell, effects.radius)))
            )
        elif effects.verbs != {"push"} or action.attack:
            trials.append((stands, values.tried(me.profile, act, target and target.profile)))
        for cells, tried in trials:
            if tried:
                yield self._candidate(command, [(unit, *tried)], cells, self._kept_back(action))

    def _over_area(self, action: Action, act: Act, name: str, aim: Cell, stands: Mask) -> Candidate | None:
        """Each exchange is followed apart, since together their ways multiply."""
        seen, me, bit = self.seen, self.me, self.board.layout.bit
        if not (stands := self.cells.soonest(stands)[0]):
            return None
        stand, team = self.cells.nearest(stands), me.fighter.team
        shape = shape_of(seen, action, stand, aim)
        inside = [f for f in seen.others if bit(f.cell) & shape and action.affects.takes(team, f.team)]
        caught = [seen.unit(each) for each in sorted(inside, key=lambda each: each.team != team)[:CAUGHT]]
        if bit(stand) & shape and action.affects is not Side.ENEMIES and action.attack is not Onset.WEAPON:
            caught.append(me)
        tried = (
            (unit, self.values.tried(me.profile, act, None if unit is me else unit.profile))
            for unit in caught
        )
        parts = [(unit, *found) for unit, found in tried if found]
        return (
            self._candidate(evolve(act, who=me.name, target=name), parts, stands, self._kept_back(action))
            if parts
            else None
        )

    def _at_free_cell(self, action: Action, act: Act, near: int, far: int) -> Candidate | None:
        """A summons is put toward the enemy. Where a leap goes is left to the choice of a cell to end in."""
        board, me = self.board, self.me
        taken = board.layout.mask([me.cell, *(each.cell for each in self.seen.others)])
        if not (
            free := board.seeing(me.cell, board.band(me.cell, near, min(far, 12)) & board.passable & ~taken)
        ):
            return None
        cell = min(board.layout.cells(free), key=lambda each: board.bearing(me.cell, each, self.cells.facing))
        act = evolve(act, target=label(cell))
        if not (tried := self.values.weighed(self._on_map(me.profile, act, None, me.cell, 0))):
            return None
        trial, result = tried
        assert trial.likeliest
        actor, *newcomers = trial.likeliest.fighters.values()
        gain = result.own - self._kept_back(action) - self.seen.mp_price * trial.mp - 2 * weights.EFFORT
        gain += sum(
            self._busy * weights.NEWCOMER * min(2.0, each.hp_left / me.fighter.hp) for each in newcomers
        )
        leaps = actor.at == cell
        return (
            Candidate(gain, self.cells.here, 0, evolve(act, who=me.name), lands=free * leaps)
            if leaps or gain > 0
            else None
        )

    def _kept_back(self, action: Action) -> float:
        """What a use of a limited action might be worth later in the fight."""
        left = uses_left(self.me.fighter, action)
        share = max(weights.LAST_USE / left if left else 0.0, weights.COOLDOWN * min(3, action.cooldown or 0))
        return share and share * at_issue(self.seen.state, self.me)

    @cached_property
    def _busy(self) -> float:
        """1 if blows could fall next turn, and less if not."""
        seen, me = self.seen, self.me
        return (
            1.0
            if any(seen.menace(me, foe, 2) or seen.menace(foe, me, 2) for foe in seen.foes)
            else weights.IDLE
        )

    def _candidate(
        self, command: Command, parts: list[tuple[Unit, Trial, Result]], stands: Mask, price: float
    ) -> Candidate | None:
        """`parts` are its exchange with each fighter. What the actor pays is counted once."""
        me, cells = self.me, self.cells
        (unit, trial, first), (stands, sprints) = parts[0], cells.soonest(stands)
        ap_left, mp_left = me.fighter.ap - sprints - trial.ap, me.means[0] - trial.mp
        if ap_left < 0 or mp_left < 0:
            return None
        own = next((each.own for who, _, each in parts if who is me), first.own)
        gain = own + sum([each.others for _, _, each in parts])
        health, wounds = (
            sum([each.health for _, _, each in parts]),
            sum([each.wounds for _, _, each in parts]),
        )
        if gain > health and not wounds:
            gain = health + (gain - health) * self._busy
        gain += max(0.0, wounds) * (self.boost - 1) - price - weights.EFFORT
        gain -= min(self.seen.mp_price * trial.mp, gain / 2 if wounds > 0 else inf) if trial.mp else 0.0
        blunted = {who.name: each.blunted for who, _, each in parts if each.blunted}
        foe = unit if unit in self.seen.foes and len(parts) == 1 else None
        then, anyway, sequel = self._sequel(trial, foe, stands, sprints, ap_left, mp_left)
        assert trial.likeliest
        if (
            dash := trial.likeliest.fighters[trial.likeliest.active or ""].movement - me.fighter.sheet.speed
        ) > 0:
            return Candidate(
                gain,
                cells.here,
                0,
                command,
                lands=cells.paths.within(cells.budgets[0] + dash) & cells.allowed,
            )
        if gain <= 0 and first.exposure > 0.99 and gain + then <= anyway:
            return None
        again = (
            wounds * self.boost * (ap_left // trial.ap)
            if trial.ap > 0 and not price and first.own >= 0 and trial.mp <= mp_left
            else 0.0
        )
        if sequel and then > again:
            stands = stands & sequel.stands or stands
            assert sequel.target
            name = sequel.target.name
            blunted[name] = blunted.get(name, 0.0) + then / self.values.worth(sequel.target.profile).total
        return Candidate(
            gain + max(then, min(again, gain * ap_left)),
            stands,
            sprints,
            command,
            foe,
            wounds > 0 or then > 0,
            first.exposure,
            blunted,
        )

    def _sequel(
        self, trial: Trial, foe: Unit | None, stands: Mask, sprints: int, ap: int, mp: int
    ) -> tuple[float, float, Candidate | None]:
        """What attacks from the same cells gain after a trial and without it, and where they are made."""
        me, values, means = self.me, self.values, (mp, self.me.means[1])
        usual = next(
            (each for each in self.attacks if each.stands & stands and foe in (None, each.target)), None
        )
        target = foe or (usual.target if usual else self.seen.foes[0] if self.seen.foes else None)
        if ap <= 0 or target is None:
            return 0.0, 0.0, None
        if usual and usual.stands & stands:
            stands &= usual.stands
        cell = self.cells.nearest(stands)

        def best(actor: Profile, other: Profile) -> float:
            ways = (each for each in values.estimates(actor, other, means) if type(each.way) is AttackOption)
            usable = (e for e in ways if e.ap <= ap and self.board.reaches(cell, target.cell, e.near, e.far))
            return max([0.0, *(self._volley(each.gain, each.ap, each.mp, ap, mp) for each in usable)])

        setups: dict[tuple[Profile, Profile], float] = {}
        for chance, now in trial.ends:
            pair = now[0], values.profiles.with_wounds_of(now[1], target.profile) if foe else target.profile
            setups[pair] = setups.get(pair, 0.0) + chance * bool(now[0].life)
        then, anyway = (
            sum([chance * best(*pair) for pair, chance in setups.items() if chance]),
            best(me.profile, target.profile),
        )
        if usual and anyway:  # as the place adds to the one, so to the other
            scale = min(2.0, usual.gain / max(1, me.fighter.ap - usual.sprints) * ap / anyway)
            then, anyway = then * scale, anyway * scale
        return then, anyway, Candidate(then, stands, sprints, EndTurn(), target)

    # What the game's parts offer

    def _supports(self) -> Iterator[Candidate]:
        seen, me, cells, cures = self.seen, self.me, self.cells, 0
        for command, at, far, pursue in seen.supports:
            other = seen.state.fighters.get(getattr(command, "target", ""))
            if pursue or other is None:
                continue
            if other.team != me.fighter.team:
                if found := self._hold(command, other, at, far):
                    yield found
            elif other.hp_left < other.hp and (
                stands := cells.stops[0] if other is me.fighter else cells.within(at, 0, far)
            ):
                unit, cures = me if other is me.fighter else seen.unit(other), cures + 1
                way = evolve(command, who="", target="")  # type: ignore[misc]
                if cures <= 2 * TARGETS and (
                    tried := self.values.tried(me.profile, way, None if unit is me else unit.profile)
                ):
                    trial = tried[0]._replace(ap=max(1, tried[0].ap))
                    if found := self._candidate(command, [(unit, trial, tried[1])], stands, 0.0):
                        yield found

    def _hold(self, command: Command, other: Fighter, at: Cell, far: int) -> Candidate | None:
        """Taking or breaking a hold, by what each could do in the other's cell and outside it."""
        seen, me = self.seen, self.me
        foe = next((each for each in seen.foes if each.fighter is other), None)
        held = seen.state.game.pinned(me.fighter) is not None
        if foe is None or not (
            held or me.profile.minds_range or foe.profile.minds_range or seen.stakes or other.sheet.flees_at
        ):
            return None

        def closer(one: Unit, two: Unit) -> float:
            ways = self.values.estimates(one.profile, two.profile, one.means)
            shares = one.fighter.sheet.size is not two.fighter.sheet.size
            inside = max([0.0, *(each.gain / each.ap for each in ways if not each.near)])
            return one.profile.ap * (
                inside - max([0.0, *(each.gain / each.ap for each in ways if each.far or shares)])
            )

        def would_run(unit: Unit) -> bool:
            objective, flees_at = (
                seen.state.scenario.victory.get(unit.fighter.team),
                unit.fighter.sheet.flees_at,
            )
            return bool(objective and objective.reach) or (
                flees_at is not None and unit.fighter.tier >= flees_at
            )

        worth = (
            closer(me, foe)
            - closer(foe, me)
            + weights.PINNED * (would_run(foe) - (would_run(me) or seen.hides))
        )
        stands, sprints = self.cells.soonest(self.cells.within(at, 0, far))
        if (worth := -worth if held else worth) <= 0 or not stands or sprints >= me.fighter.ap:
            return None
        state, arrived = self._arrived(stands)
        trial = self.values.duels.run(state, (me.profile, foe.profile), [arrived, other], command)
        if trial is None or not trial.hit:
            return None
        sequel = next((each.gain / me.fighter.ap for each in self.attacks if each.target is foe), 0.0)
        gain = trial.hit * worth * weights.HOLD + sequel * (me.fighter.ap - sprints - 1)
        return Candidate(gain, stands, sprints, command, foe, True)
