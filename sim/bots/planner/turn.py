"""Planning a turn: where to stand, what to do there, and where to end.

It keeps no memory, and plans afresh after each step. In any cell it takes the candidate that ranks highest
there, and it plans on no other, so it does on arrival what it walked there for.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from fistful.sim.bots.footwork import Footwork
from fistful.sim.bots.planner import profiles, side_effects, weights
from fistful.sim.bots.planner.action_values import ActionValues
from fistful.sim.bots.planner.candidates import Candidate, attacks, preferred
from fistful.sim.bots.planner.positions import Positions, hazards, surroundings
from fistful.sim.bots.planner.reachable_cells import HORIZON, SPRINTS, ReachableCells, rings_round
from fistful.sim.bots.planner.situation import Situation, has_arrived
from fistful.sim.bots.planner.trial_duel import Place
from fistful.sim.bots.simple import may_be_refused
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import BUILT_IN, Ground, Mask, Terrain, label
from fistful.sim.mechanics.definitions import Aim, AttackKind
from fistful.sim.mechanics.traits import actions_of
from fistful.sim.model.commands import Act, Command, EndTurn
from fistful.sim.model.sheet import AttackOption, Tactic
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.attacks import attack_command


class TurnPlan(NamedTuple):
    value: float
    cells: ReachableCells
    sprints: int
    ends: Mask
    """The cells that it would as soon end in."""
    candidate: Candidate | None = None


def plan_turn(state: State, me: Fighter, tactic: Tactic = Tactic.PLANNER) -> Command:
    """The next step of the best turn."""
    may_act = me.ap or me.sheet.has_priced_weapon or actions_of(state, me)
    if not may_act and has_arrived(state, me):
        return EndTurn(me.name)
    seen = Situation(state, me, weights.FORESIGHT[tactic])
    return _Turn(seen, tactic is Tactic.HOLD).choose() or EndTurn(me.name)


class _Turn:
    def __init__(self, seen: Situation, holds: bool) -> None:
        self.seen, self.board, self.me = seen, seen.board, seen.me.fighter
        entered = hazards(seen) if seen.board.hazards else ()
        self.harmful = [(cells, gain) for cells, gain in entered if gain < -weights.EFFORT]
        self.still = holds and not self._is_stirred()
        stride, shunned = self.me.movement + SPRINTS * seen.values.pace, sum([it[0] for it in self.harmful])
        near = shunned and shunned & self.board.band(self.me.cell, 1, stride)
        self.cells, self.has_detour = ReachableCells(seen, near, self.still), bool(near)

    def _is_stirred(self) -> bool:
        """Whether it has moved already, an enemy is in range, or it hurts to stay."""
        seen, me = self.seen, self.seen.me
        for foe in seen.foes:
            ways = seen.values.estimates(me.profile, foe.profile, me.means)
            if any(self.board.reaches(me.cell, foe.cell, way.near, way.far) for way in ways):
                return True
        gains = (gain for layer in surroundings(seen) for cells, gain in layer if cells & seen.here)
        return self.me.moved > 0 or any(gain < -weights.EFFORT for gain in gains)

    def choose(self) -> Command | None:
        seen, cells = self.seen, self.cells
        if seen.goal and (won := cells.soonest(seen.goal & ~cells.here))[0]:
            return cells.toward(*won)
        if seen.supports and (command := self._task()):
            return command
        candidates = attacks(seen, cells)
        if seen.supports or seen.me.profile.actions:
            candidates = preferred(seen, candidates + ActionValues(seen, cells, candidates).candidates())
        candidates = self._ranked(candidates)
        if not (seen.runs or seen.hides):
            for each in takewhile(lambda c: c.stands & seen.here and c.is_plain, candidates):
                if command := self._command(each):
                    return command  # acting first leaves every cell to end in
        doors = self._doors() if self.board.own_shown else {}
        stays = has_arrived(seen.state, self.me) or cells.stops[-1] == cells.here
        if stays and not (candidates or doors or self.has_detour):
            return None
        is_far = self.board.distance(self.me.cell, seen.facing) > HORIZON
        if is_far and not (candidates or seen.runs or seen.hides or seen.post != -1):
            foes = self.board.layout.mask([foe.cell for foe in seen.foes])
            stops, span = cells.stops[-1], self.board.width + self.board.height
            rings = () if self.board.is_winding else rings_round(self.board, foes, (), stops, span)
            return cells.toward(*cells.soonest(rings[0][1])) if rings else self._march(0)
        daring = ReachableCells(seen, 0, self.still) if self.has_detour else cells
        stops = daring.stops[-1] | cells.stops[-1]
        for each in candidates:
            stops |= each.lands
        positions = Positions(seen, stops, self._tolls(doors))
        plans = list(self._plans(positions, cells, candidates + self._openings(doors, positions)))
        if daring is not cells:
            around = self.board.band(self.me.cell, 1, HORIZON)
            toll = min(gain for kind, gain in self.harmful if kind & around)
            bold = self._plans(positions, daring, [] if candidates else self._ranked(attacks(seen, daring)))
            plans += [each._replace(value=each.value + toll) for each in bold]
        plans.sort(key=lambda plan: -round(plan.value - weights.EFFORT * plan.sprints, weights.PLACES))
        for plan in plans:
            if plan.candidate is None:
                march = self._march(positions.target) if positions.lost else None
                return march or plan.cells.toward(plan.ends)
            if command := self._carry_out(plan, plan.candidate):
                return command
        return None

    def _ranked(self, candidates: list[Candidate]) -> list[Candidate]:
        """Best first, with some of the harm that each would avert."""
        if len(candidates) < 2:
            return candidates
        seen = self.seen
        menace = {foe.name: seen.menace(foe, seen.me) for foe in seen.foes}
        shelter = weights.SHELTER * min(1.0, seen.foresight.danger)
        danger = min(sum(menace.values()), seen.values.worth(seen.me.profile).total)

        def score(each: Candidate) -> float:
            averted = danger * (1 - each.exposure)
            for name, share in each.blunted.items():
                averted += menace.get(name, 0.0) * min(1.0, share)
            return -round(each.gain + shelter * averted - weights.EFFORT * each.sprints, weights.PLACES)

        return sorted(candidates, key=score)

    def _plans(
        self, positions: Positions, cells: ReachableCells, ranked: list[Candidate]
    ) -> Iterator[TurnPlan]:
        seen, outranked = self.seen, 0
        for sprints, stops in enumerate(cells.stops):
            if not sprints or stops != cells.stops[sprints - 1]:
                value, best = positions.best(stops)
                yield TurnPlan(value, cells, sprints, best)
        for each in ranked:
            stands = each.stands if each.lands else each.stands & ~outranked
            if not stands:
                continue
            outranked |= stands if each.is_plain else 0
            ends = each.lands or cells.ends(stands, each.sprints)
            value, best = positions.best(ends, each.blunted, each.exposure)
            foe = each.target
            may_draw_blow = seen.values.free_attacks and foe in seen.foes
            if foe and may_draw_blow and not positions.parting_blow(foe, cells.here):
                for away, cost in positions.parting_blow(foe, stands):
                    staying = positions.best(ends & ~away, each.blunted, each.exposure)
                    value, best = max((value + cost * bool(best & away), best), staying)
            # No haste is a reason to run in place of doing something that is worth doing.
            unrun = seen.values.pace * self.me.ap * (each.gain > weights.STANDING)
            value += each.gain + seen.urgency * max(each.wounds, unrun)
            yield TurnPlan(value, cells, each.sprints, best, each._replace(stands=stands))

    def _carry_out(self, plan: TurnPlan, candidate: Candidate) -> Command | None:
        way, actions, facing = candidate.way, self.seen.state.mechanics.actions, self.seen.facing
        if candidate.lands and isinstance(way, Act) and actions[way.using].target is Aim.CELL:
            ends = self.board.layout.cells(plan.ends)
            cell = min(ends, key=lambda each: self.board.bearing(self.me.cell, each, facing))
            return self._command(candidate._replace(way=way.but(target=label(cell))))
        return plan.cells.toward(candidate.stands, plan.sprints, plan.ends) or self._command(candidate)

    def _command(self, candidate: Candidate) -> Command | None:
        """From where the fighter stands, with as many bought dice as repay their price. None if refused."""
        seen, me, way, target = self.seen, self.seen.me, candidate.way, candidate.target
        state, values = seen.state, seen.values
        spare = self.me.sheet.tuning.spare and state.game.first_track.nonlethal
        if isinstance(way, AttackOption):
            assert target
            mp, dice = me.means[0], 0
            if mp:
                dice = values.dice_to_buy(me.profile, way, target.profile, mp, round(seen.mp_price, 3))
            command = attack_command(state, self.me, way, target.fighter, spare, dice)
            if way.ap and not may_be_refused(state, self.me):
                return command
        elif isinstance(command := way, Act):
            action = state.mechanics.actions[command.using]
            target = target or next((foe for foe in seen.foes if foe.name in candidate.blunted), None)
            command = command.but(nonlethal=spare and action.attack is AttackKind.WEAPON)
            if action.rolls and me.means[0] and target:
                price = round(seen.mp_price / max(1, len(candidate.blunted)), 3)
                act = Act(using=command.using, weapon=command.weapon)
                dice = values.dice_to_buy(me.profile, act, target.profile, me.means[0], price)
                command = command.but(mp=dice)
        return None if refusal(state, command) else command

    # Getting about

    def _task(self) -> Command | None:
        """What its sheet sets it to do, or the step that leads there."""
        seen, cells = self.seen, self.cells
        for command, at, far, _ in (each for each in seen.supports if each.pursue):
            goal = self.board.band(at, 0, far) & seen.post
            if refusal(seen.state, command) is None:
                return command
            stands = cells.within(at, 0, far) if self.board.is_passable(at) else goal & cells.stops[-1]
            if step := cells.toward(*cells.soonest(stands)) if stands else goal and self._march(goal):
                return step
            if goal:
                found = attacks(seen, ReachableCells(seen, still=True))
                return next(filter(None, map(self._command, found)), EndTurn(self.me.name))
        return None

    def _march(self, goal: Mask) -> Command | None:
        """Toward these cells, or else the nearest enemies whom it could harm, however far."""
        seen, board = self.seen, self.board
        if self.still or (seen.post != -1 and seen.post & self.cells.here and not goal & seen.post):
            return None
        feet, pace = Footwork(seen.state, self.me), seen.values.pace * (len(self.cells.budgets) > 1)
        if goal and (way := feet.way_to(goal)):
            return feet.follow(way, pace, self.me.ap)
        goals = (
            (board.band(foe.cell, each.near, each.far), foe.cell)
            for foe in map(seen.unit, seen.enemies[:20])
            for each, _ in seen.threats(seen.me, foe)[:1]
            if board.can_get_within(self.me.cell, foe.cell, each.near, each.far)
        )
        ways = feet.ways_to(goals, feet.movement + pace * self.me.ap)
        return next(filter(None, (feet.follow(way, pace, self.me.ap) for way in ways)), None)

    def _doors(self) -> dict[Ground, str]:
        """The kinds of ground that bar its way but that it could clear, each with the action that does."""
        seen, profile, found = self.seen, self.seen.me.profile, {}
        for action in (each for each in profile.actions if "terrain" in side_effects.of_action(each).verbs):
            for ground in (each for each in self.board.own_shown if not each.cost):
                strip = seen.values.profiles.strip(profiles.OPEN + ground.mark)
                act = Act(using=action.name, target="B1")
                trial = seen.values.duels.duel(profile, act, None, place=Place(strip, ((0, 0),)))
                if trial and trial.likeliest.board.is_passable((1, 0)):
                    found[ground] = action.name
        return found

    def _tolls(self, doors: dict[Ground, str]) -> tuple[tuple[int, Mask], ...]:
        tolls = [(min(20, 3 - int(20 * gain)), cells) for cells, gain in self.harmful]
        if doors:
            tolls.append((3, self.board.marked(doors)))
        actions = self.seen.me.profile.actions
        if any(each.target is Aim.CELL and "place" in side_effects.of_action(each).verbs for each in actions):
            tolls.append((3, self.board.marked([BUILT_IN[Terrain.CHASM]])))
        return tuple(tolls)

    def _openings(self, doors: dict[Ground, str], positions: Positions) -> list[Candidate]:
        """Clearing the door beside it that is nearest to where it is going, if that is nearer than it is."""
        seen, board, here = self.seen, self.board, self.cells.here
        beside = board.marked(doors) & board.band(self.me.cell, 1, 1) if doors and self.me.ap else 0
        rings = rings_round(board, positions.target, positions.tolls, beside | here) if beside else []
        if not rings or rings[0][1] & here:
            return []
        cell = board.layout.cells(rings[0][1])[0]
        act = Act(self.me.name, doors[board.ground(cell)], label(cell))
        return [Candidate(2 * (weights.PULL + seen.urgency + weights.RACE * seen.runs), here, 0, act)]
