"""What an attack or an action comes to, by the real rules. No die that the fight will roll is looked at."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from fistful.sim.bots.planner import side_effects
from fistful.sim.bots.planner.profiles import OPEN, Harm, Kind, Profile, Profiles
from fistful.sim.bots.planner.side_effects import SideEffects, of_action
from fistful.sim.engine.forecasts import Run, against_one, making, succeeded
from fistful.sim.grid import Board, Cell
from fistful.sim.mechanics.definitions import Aim, Moment
from fistful.sim.mechanics.traits import gear_traits
from fistful.sim.model.commands import Act, Choose, Command
from fistful.sim.model.sheet import AttackOption
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules import attacks
from fistful.sim.rules.action_checks import plan, span
from fistful.sim.rules.context import as_if_in_reach
from fistful.sim.rules.moments import fire
from fistful.sim.rules.outcomes import outcomes
from fistful.sim.rules.play import Play
from fistful.sim.rules.roll_odds import TooManyWays
from fistful.sim.rules.step_odds import DEFAULTS, WOUNDING, Policy, StepOdds, step_odds
from fistful.sim.util.errors import IllegalAction

WAYS, EVENTS, TAIL = 14, 280, 0.01
"""A trial follows this many ways or this many events, or until only this much chance is left."""
Cast = tuple[Profile, ...]
"""Who is in a trial. The first acts, and the second is its target, unless that is itself."""
Way = AttackOption | Command | tuple[Moment, ...]
"""An attack, a command with no names in it, or moments that come to the actor."""
Harms = list[tuple[float, bool, Harm, Harm]]
"""For each way: its chance, whether it hits, and what the attacker and the target suffer."""


class Place(NamedTuple):
    """Where a trial is held, if the ground or bystanders matter."""

    board: Board
    cells: tuple[Cell, ...]
    bystanders: Cast = ()


class Trial(NamedTuple):
    before: Cast
    ends: Sequence[tuple[float, Cast]]
    hit: float
    ap: int
    mp: int
    likeliest: State
    """The trial's own fight, as it most often ends."""


@lru_cache(maxsize=1 << 12)
def harms(odds: StepOdds) -> Harms:
    ways = defaultdict[tuple[bool, Harm, Harm], float](float)
    for outcome, chance in odds.ways:
        blows = [each for each in outcome.consequences if each.kind in WOUNDING]
        own, other = (tuple([(c.name, c.amount) for c in blows if c.side == side]) for side in (0, 1))
        ways[outcome.hit, own, other] += chance
    return [(chance, *way) for way, chance in ways.items() if chance > 1e-5 or len(ways) < 4]


class TrialDuels:
    def __init__(self, profiles: Profiles) -> None:
        self.profiles, self._defined, remember = profiles, profiles.blank.mechanics, lru_cache(1 << 13)
        self._harms, self._staged = lru_cache(1 << 15)(self._work_out_harms), remember(self._run_staged)
        self._side_effects = remember(self._gather)

    def side_effects(self, actor: Profile, way: Way, target: Profile, mortal: bool = False) -> SideEffects:
        """All that might come of it besides an attack's own damage. `mortal` adds what a fall sets off."""
        return self._side_effects(actor.kind, way, target.kind, mortal)

    def _gather(self, actor: Kind, way: Way, target: Kind, mortal: bool) -> SideEffects:
        mine, theirs = (self.profiles.models[token].sheet for token, _ in (actor, target))
        if isinstance(way, AttackOption):
            gear, found = [way.gear] if way.gear else [], side_effects.of_sums(way.gear)
        elif isinstance(way, Act):
            gear = [each for each in mine.arms if each.name == way.weapon]
            found = of_action(self._defined.actions[way.using])
        else:
            return SideEffects(frozenset(["heal"]))
        for (_, traits), held, moments in (
            (actor, gear, side_effects.STRIKING + (Moment.DOWNS,) * mortal),
            (target, theirs.weapons, side_effects.STRUCK + (Moment.DOWNED,) * mortal),
        ):
            wielded = tuple(trait for each in held for trait in gear_traits(self._defined, each))
            found = found.plus(side_effects.of_traits(traits.widened(wielded), moments))
        return found.plus(side_effects.of_game(self.profiles.game))

    def might_fell(self, actor: Profile, option: AttackOption, target: Profile) -> bool:
        """Whether an attack is likely enough to set off what a fall does."""
        matters = Moment.DOWNS in actor.traits.on or Moment.DOWNED in target.traits.on
        odds = matters and self.odds(actor, option, target)
        return bool(odds and sum([chance for chance, now in odds.ends if not now[1].life]) > 0.03)

    def span(self, actor: Profile, way: Way) -> tuple[int, int]:
        """The nearest and the farthest that it is aimed from."""
        if isinstance(way, Act) and (action := self._defined.actions[way.using]).target is not Aim.SELF:
            return span(action, next((each for each in actor.options if each.name == way.weapon), None))
        return (way.near, way.far) if isinstance(way, AttackOption) else (0, 1)

    def _open_ground(self, cast: Cast, way: Way) -> Place:
        near, far = self.span(cast[0], way) if cast[1:] else (0, 0)
        apart = max(near, min(far, 4))
        marks = cast[0].facts.mark + OPEN * (apart - 1) + cast[-1].facts.mark * bool(apart)
        return Place(self.profiles.strip(marks), ((0, 0), (apart, 0))[: len(cast)])

    # An attack's own damage, by its exact odds

    def odds(
        self, actor: Profile, way: Way, target: Profile, dice: int = 0, policy: Policy = DEFAULTS
    ) -> Trial | None:
        """None if it is no attack that can be made."""
        if not isinstance(way, AttackOption):
            return None
        effects = self.side_effects(actor, way, target)
        exact = "has" in effects.sums_read or side_effects.reads_wounds(effects.sums_read)
        pair = (actor, target) if exact else (actor.for_odds, target.for_odds)
        found = self._harms(pair, way, dice, policy)
        return self.landed(actor, target, found) if found else None

    def _work_out_harms(self, pair: Cast, option: AttackOption, dice: int, policy: Policy) -> Harms:
        board, cells, _ = self._open_ground(pair, option)
        state = self.profiles.staged(board, pair, cells)
        one, other = state.fighters.values()
        with suppress(IllegalAction):  # the policy's option may not be open
            if attacks.can_make(state, one, option, other):
                context = as_if_in_reach(state, one, option, other, bought=dice)
                return harms(step_odds(state.game.attack, context, policy))
        return []

    def landed(self, actor: Profile, target: Profile, ways: Harms) -> Trial:
        hurt, hit = self.profiles.hurt, sum([way[0] for way in ways if way[1]])
        ends = [(chance, (hurt(actor, own), hurt(target, other))) for chance, _, own, other in ways]
        return Trial((actor, target), ends, hit, 0, 0, self.profiles.blank)

    # Anything, with all that it sets off

    def duel(
        self, actor: Profile, way: Way, target: Profile | None, dice: int = 0, policy: Policy = DEFAULTS,
        mortal: bool = False, place: Place | None = None,
    ) -> Trial | None:  # fmt: skip
        """With no target, it is aimed at the actor. None if the rules refuse it."""
        cast: Cast = (actor, target) if target else (actor,)
        effects = self.side_effects(actor, way, cast[-1], mortal)
        board, cells, bystanders = place or self._open_ground(cast, way)
        cast += bystanders
        exact = mortal or "heal" in effects.verbs or side_effects.reads_wounds(effects.reads)
        stand_ins = cast if exact else tuple([each.alike for each in cast])
        found = self._staged(Place(board, cells), stand_ins, way, dice, policy, bool(target))
        if found is None or stand_ins == cast:
            return found
        moved_on = self.profiles.moved_on
        ends = [(chance, tuple(map(moved_on, cast, stand_ins, now))) for chance, now in found.ends]
        return found._replace(before=cast, ends=ends)

    def _run_staged(
        self, place: Place, cast: Cast, way: Way, dice: int, policy: Policy, aimed: bool
    ) -> Trial | None:
        state = self.profiles.staged(place.board, cast, place.cells)
        fighters = list(state.fighters.values())
        return self.run(state, cast, fighters, way, fighters[aimed], dice, policy)

    def run(
        self, state: State, cast: Cast, fighters: list[Fighter], way: Way, target: Fighter, dice: int = 0,
        policy: Policy = DEFAULTS,
    ) -> Trial | None:  # fmt: skip
        """Follow every way in this fight, in which `fighters` are the cast."""
        actor, of = fighters[0], self.profiles.of
        try:
            playing = _playing(state, actor, way, target, dice)
            ways = list(outcomes(state, playing, WAYS, TAIL, EVENTS, policy))
        except TooManyWays as error:
            ways = error.branches
        except IllegalAction:
            return None
        ends, seen, hit = defaultdict[Cast, float](float), sum(each.chance for each in ways), 0.0
        for chance, after, events in ways:
            now = ((after.fighters[f.name], each.facts) for f, each in zip(fighters, cast, strict=True))
            ends[tuple([of(after, f, was.stake, was.gifts, was.token) for f, was in now])] += chance / seen
            hit += chance / seen * succeeded(events, actor.name)
        spent, listed = ways[0].state.fighters[actor.name], [(chance, now) for now, chance in ends.items()]
        return Trial(cast, listed, hit, actor.ap - spent.ap, actor.mp - spent.mp, ways[0].state)


def _playing(state: State, actor: Fighter, way: Any, target: Fighter, dice: int) -> Run:
    if isinstance(way, AttackOption):
        return making(attacks.attack_command(state, actor, way, target, mp=dice))
    if isinstance(way, Act):
        action = state.mechanics.actions[way.using]
        aim = way.target or ("" if action.target is Aim.SELF else target.name)
        command = way.but(who=actor.name, target=aim, mp=dice)
        alone = action.spreads and not way.target
        return against_one(state, plan(state, actor, command), target.name) if alone else making(command)
    if isinstance(way, Choose):
        return making(way)
    if isinstance(way, Command):
        return making(way.but(who=actor.name, target=target.name))

    def come(play: Play) -> None:
        for moment in way:
            fire(play, play.state.fighters[actor.name], moment)

    return come
