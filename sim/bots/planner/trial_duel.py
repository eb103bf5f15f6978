"""What an attack or an action comes to, by the real rules. No die that the fight will roll is looked at."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from attrs import evolve

from fistful.sim.bots.planner.profiles import OPEN, Harm, Profile, Profiles
from fistful.sim.bots.planner.side_effects import (
    STRIKING,
    STRUCK,
    SideEffects,
    names_in,
    of_action,
    of_game,
    of_traits,
    reads_wounds,
)
from fistful.sim.engine.forecasts import Run, against_one, making, succeeded
from fistful.sim.grid import Board, Cell
from fistful.sim.mechanics.active_traits import gear_traits
from fistful.sim.mechanics.definitions import Aim, Moment
from fistful.sim.model.attack_events import ConsequenceKind
from fistful.sim.model.commands import Act, Command
from fistful.sim.model.gear import AttackOption
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.aims import plan, span
from fistful.sim.rules.attacks import attack_command, can_make
from fistful.sim.rules.context import as_if_in_reach
from fistful.sim.rules.moments import fire
from fistful.sim.rules.outcomes import outcomes
from fistful.sim.rules.play import Play
from fistful.sim.rules.roll_odds import TooManyWays
from fistful.sim.rules.step_odds import DEFAULTS, Policy, StepOdds, StepsOutcome, step_odds
from fistful.sim.util.errors import IllegalAction

WAYS, EVENTS, TAIL = 14, 280, 0.01
"""A trial follows this many ways or this many events, or until only this much chance is left."""
Cast = tuple[Profile, ...]
"""Who is in a trial. The first acts, and the second is its target, unless that is itself."""
Way = AttackOption | Command | tuple[Moment, ...]
"""An attack, a command that names the cast 0, 1 and so on, or moments that come to the first."""


class Trial(NamedTuple):
    before: Cast
    ends: tuple[tuple[float, Cast], ...]
    """Likeliest first."""
    hit: float
    ap: int
    mp: int
    likeliest: State | None = None
    """The trial's own fight, as it most often ends."""


def harm_of(outcome: StepsOutcome, side: int) -> Harm:
    return tuple([(c.name, c.amount) for c in outcome.consequences if c.side == side and c.kind in _HARMS])


_HARMS = (ConsequenceKind.DAMAGE, ConsequenceKind.HURT)


def _moved_on(actual: Profile, was: Profile, now: Profile) -> Profile:
    """What comes of `actual`, given what came of one that was `alike`."""
    if actual is was:
        return now
    more = was.health.hp_left - now.health.hp_left
    return now.table.hurt(now.but(wounds=actual.facts.wounds), (("", max(0, more)),))


class TrialDuels:
    def __init__(self, profiles: Profiles) -> None:
        self.profiles = profiles
        remember = lru_cache(1 << 14)
        self._odds, self._staged_trial = remember(self._work_out_odds), remember(self._run_staged)
        self._moved_on, self._side_effects = remember(_moved_on), remember(self._gather)

    def side_effects(self, actor: Profile, way: Way, target: Profile, mortal: bool = False) -> SideEffects:
        """All that might come of it besides an attack's own damage. `mortal` adds what a fall sets off."""
        return self._side_effects(actor.unhurt, way, target.unhurt, mortal)

    def _gather(self, actor: Profile, way: Way, target: Profile, mortal: bool) -> SideEffects:
        defined, found = self.profiles.blank.mechanics, of_game(self.profiles.game)
        if isinstance(way, AttackOption):
            gear = [way.gear] if way.gear else []
            found = found.plus(SideEffects(reads=names_in(way.gear)))
        elif isinstance(way, Act):
            gear = [each for each in actor.model.sheet.arms if each.name == way.weapon]
            found = found.plus(of_action(defined.actions[way.using]))
        else:
            return SideEffects(frozenset(["heal"]))
        for fighter, held, moments in (
            (actor, gear, STRIKING + (Moment.DOWNS,) * mortal),
            (target, target.model.sheet.weapons, STRUCK + (Moment.DOWNED,) * mortal),
        ):
            wielded = tuple(trait for each in held for trait in gear_traits(defined, each))
            found = found.plus(of_traits(fighter.traits.widened(wielded), moments))
        return found

    def might_fell(self, actor: Profile, option: AttackOption, target: Profile) -> bool:
        """Whether an attack is likely enough to set off what a fall does."""
        if Moment.DOWNS not in actor.traits.on and Moment.DOWNED not in target.traits.on:
            return False
        odds = self.odds(actor, option, target)
        return odds is not None and sum([chance for chance, now in odds.ends if not now[1].life]) > 0.03

    def _facing(self, actor: Profile, target: Profile, apart: int) -> tuple[Board, tuple[Cell, ...]]:
        marks = actor.facts.mark + OPEN * (apart - 1) + target.facts.mark * bool(apart)
        return self.profiles.strip(marks), ((0, 0), (apart, 0))

    # An attack's own damage, by its exact odds

    def odds(
        self, actor: Profile, option: AttackOption, target: Profile, dice: int = 0, policy: Policy = DEFAULTS
    ) -> Trial | None:
        """None if the attack cannot be made."""
        exact = reads_wounds(self.side_effects(actor, option, target).reads)
        found = self._odds(*((actor, target) if exact else (actor.alike, target.alike)), option, dice, policy)
        return self.landed((actor, target), found, option.ap, option.mp + dice) if found else None

    def _work_out_odds(
        self, actor: Profile, target: Profile, option: AttackOption, dice: int, policy: Policy
    ) -> list[tuple[float, bool, Harm, Harm]] | None:
        board, cells = self._facing(actor, target, _usual_range(option.near, option.far))
        state = self.profiles.staged(board, (actor, target), cells)
        one, other = state.fighters.values()
        if not can_make(state, one, option, other):
            return None
        try:
            return harms(
                step_odds(state.game.attack, as_if_in_reach(state, one, option, other, bought=dice), policy)
            )
        except IllegalAction:  # the policy's option cannot be had
            return None

    def landed(
        self, pair: Cast, ways: Iterable[tuple[float, bool, Harm, Harm]], ap: int = 0, mp: int = 0
    ) -> Trial:
        hurt, (actor, target), ends, hits = self.profiles.hurt, pair, [], 0.0
        for chance, hit, own, other in ways:
            ends.append(
                (chance, (hurt(actor, own) if own else actor, hurt(target, other) if other else target))
            )
            hits += chance * hit
        return Trial(pair, tuple(ends), hits, ap, mp)

    # Anything, with all that it sets off

    def duel(
        self,
        actor: Profile,
        way: Way,
        target: Profile | None,
        dice: int = 0,
        policy: Policy = DEFAULTS,
        mortal: bool = False,
    ) -> Trial | None:
        """A trial on open ground. With no target, it is aimed at the actor."""
        cast = (actor, target) if target else (actor,)
        effects = self.side_effects(actor, way, cast[-1], mortal)
        exact = mortal or "heal" in effects.verbs or reads_wounds(effects.reads)
        stand_ins = cast if exact else tuple([each.alike for each in cast])
        board, cells = self._facing(actor, cast[-1], _usual_range(*self.span(actor, way)) if target else 0)
        found = self._staged_trial(board, stand_ins, cells[: len(cast)], way, dice, policy)
        if found is None or stand_ins == cast:
            return found
        ends = tuple(
            [(chance, tuple(map(self._moved_on, cast, stand_ins, now))) for chance, now in found.ends]
        )
        return found._replace(before=cast, ends=ends)

    def on_map(
        self, board: Board, cast: Cast, cells: tuple[Cell, ...], way: Way, dice: int = 0
    ) -> Trial | None:
        """A trial in which the ground or bystanders matter."""
        return self._staged_trial(board, cast, cells, way, dice, DEFAULTS)

    def span(self, actor: Profile, way: Way) -> tuple[int, int]:
        """The nearest and the farthest that it is aimed from."""
        if isinstance(way, AttackOption):
            return way.near, way.far
        if not isinstance(way, Act):
            return 0, 1
        action = self.profiles.blank.mechanics.actions[way.using]
        weapon = next((each for each in actor.options if each.name == way.weapon), None)
        return (0, 1) if action.target is Aim.SELF else span(action, weapon)

    def _run_staged(
        self, board: Board, cast: Cast, cells: tuple[Cell, ...], way: Way, dice: int, policy: Policy
    ) -> Trial | None:
        state = self.profiles.staged(board, cast, cells)
        return self.run(state, cast, list(state.fighters.values()), way, dice, policy)

    def run(
        self,
        state: State,
        cast: Cast,
        fighters: list[Fighter],
        way: Way,
        dice: int = 0,
        policy: Policy = DEFAULTS,
    ) -> Trial | None:
        """Follow every way in this fight, in which `fighters` are the cast. None if the rules refuse it."""
        try:
            branches = list(outcomes(state, _playing(state, fighters, way, dice), WAYS, TAIL, EVENTS, policy))
        except TooManyWays as error:
            branches = error.branches
        except IllegalAction:
            return None
        ends, seen, hit = defaultdict[Cast, float](float), sum(each.chance for each in branches), 0.0
        for chance, after, events in branches:
            now = (
                self.profiles.of(
                    after, after.fighters[f.name], was.facts.stake, was.facts.gifts, was.facts.token
                )
                for f, was in zip(fighters, cast, strict=True)
            )
            ends[tuple(now)] += chance / seen
            hit += chance / seen * succeeded(events, fighters[0].name)
        actor, likeliest = fighters[0], branches[0].state
        spent = likeliest.fighters[actor.name]
        listed = tuple((chance, now) for now, chance in ends.items())
        return Trial(cast, listed, hit, actor.ap - spent.ap, actor.mp - spent.mp, likeliest)


def harms(odds: StepOdds) -> list[tuple[float, bool, Harm, Harm]]:
    """For each way: its chance, whether it hits, and what the attacker and the target suffer."""
    ways = defaultdict[tuple[bool, Harm, Harm], float](float)
    for outcome, chance in odds.ways:
        ways[outcome.hit, harm_of(outcome, 0), harm_of(outcome, 1)] += chance
    return [(chance, *way) for way, chance in ways.items() if chance > 1e-5 or len(ways) < 4]


def _usual_range(near: int, far: int) -> int:
    return max(near, min(far, 4))


def _playing(state: State, fighters: list[Fighter], way: Any, dice: int) -> Run:
    actor, target = fighters[0], fighters[:2][-1]
    if isinstance(way, AttackOption):
        return making(attack_command(state, actor, way, target, mp=dice))
    if isinstance(way, Act):
        action = state.mechanics.actions[way.using]
        aim = way.target or ("" if action.target is Aim.SELF else target.name)
        command = evolve(way, who=actor.name, target=aim, mp=dice)
        alone = action.spreads and not way.target
        return against_one(state, plan(state, actor, command), target.name) if alone else making(command)
    if isinstance(way, Command):
        return making(evolve(way, who=actor.name, target=target.name))  # type: ignore[misc]

    def come(play: Play) -> None:
        for moment in way:
            fire(play, play.state.fighters[actor.name], moment)

    return come
