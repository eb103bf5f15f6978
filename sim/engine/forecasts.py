"""The exact odds of an attack or an action, with all that it sets off, in any game."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from attrs import evolve

from fistful.sim.engine.loop import decide
from fistful.sim.mechanics.active_traits import active_traits
from fistful.sim.model.attack_events import Struck
from fistful.sim.model.commands import Command
from fistful.sim.model.effect_events import Contested, Hurt
from fistful.sim.model.events import Event
from fistful.sim.model.state import State, Status
from fistful.sim.model.views import AttackOdds
from fistful.sim.rules.actions import begin
from fistful.sim.rules.aims import Plan
from fistful.sim.rules.outcomes import Branch, Branches, outcomes
from fistful.sim.rules.play import Play
from fistful.sim.rules.roll_odds import TooManyWays

TAIL = 1e-4
"""What a preview may leave out of the rarest ways, which is far less than it rounds away."""
GLANCE = 400
"""The most ways that a preview follows. Past that it goes by the likeliest, and says so."""
Run = Callable[[Play], None]


def making(command: Command) -> Run:
    """A command. Under `outcomes` its choices go by the defaults."""
    return lambda play: decide(play, command)


def succeeded(events: Sequence[Event], actor: str) -> bool:
    verdicts = (e for e in events if isinstance(e, (Struck, Contested)) and e.who == actor)
    return next((e.hit if isinstance(e, Struck) else e.success for e in verdicts), True)


def suffered(events: Sequence[Event], who: str) -> int:
    """The damage that a fighter took from any source, not cut to its HP."""
    struck = sum(each.damage for each in events if isinstance(each, Struck) and each.target == who)
    hurts = (each for each in events if isinstance(each, Hurt) and each.who == who)
    return struck + sum(each.damage for each in hurts if not each.is_a_fall)


def odds_of(
    branches: Sequence[Branch], actor: str, target: str, actions: int = 1, rolls: bool = True
) -> AttackOdds:
    hit = down = 0.0
    amounts, conditions = defaultdict[int, float](float), defaultdict[str, float](float)
    for chance, state, events in branches:
        after = state.fighters[target]
        hit += chance * (not rolls or succeeded(events, actor))
        down += chance * (after.status in (Status.DOWN, Status.DEAD) or not (after.at or after.hp_left))
        amounts[suffered(events, target)] += chance
        for each in after.conditions:
            conditions[each.name] += chance
    mean = sum(amount * chance for amount, chance in amounts.items())
    kept = {name: min(1.0, chance) for name, chance in sorted(conditions.items())}
    exact = not isinstance(branches, Branches) or branches.exact
    damage = dict(sorted(amounts.items()))
    return AttackOdds(min(1.0, hit), damage, mean, min(1.0, down), actions, kept, exact)


class Glance(NamedTuple):
    branches: list[Branch]
    whole: bool

    def marked(self, summary: str) -> str:
        return summary if self.whole else f"about {summary}"


def glance(state: State, run: Run, most: int = GLANCE) -> Glance:
    """The ways that something can go, quickly enough for a screen."""
    try:
        branches = outcomes(state, run, most, TAIL)
    except TooManyWays as error:
        branches = Branches(error.branches)
    seen = sum(branch.chance for branch in branches)
    scaled = [branch._replace(chance=branch.chance / seen) for branch in branches]
    return Glance(scaled, seen > 0.999 and branches.exact)


def against_one(state: State, planned: Plan, target: str | None) -> Run:
    """An action as it falls on one of its targets, as if the others were not there."""
    alone = planned._replace(underway=evolve(planned.underway, targets=(target,) if target else ()))
    return lambda play: begin(play, alone)


def glances(state: State, planned: Plan) -> dict[str, Glance]:
    """An action as it falls on each target.

    Each is followed alone, since together their ways multiply. If one exchange can change another, they are
    followed together, or where that is too much, the answers are not `whole`.
    """
    targets = planned.underway.targets
    most = max(40, GLANCE // max(1, len(targets)))
    apart = {name: glance(state, against_one(state, planned, name), most) for name in targets}
    if not any(_tells_on_later(state, planned, name, apart[name]) for name in targets[:-1]):
        return apart
    if prod(len(each.branches) for each in apart.values()) > GLANCE:
        return {name: each._replace(whole=False) for name, each in apart.items()}

    return dict.fromkeys(targets, glance(state, lambda play: begin(play, planned)))


def _tells_on_later(state: State, planned: Plan, target: str, seen: Glance) -> bool:
    """Whether the exchange with one target can leave the actor, or another target, otherwise than it was."""
    underway = planned.underway
    watched = [underway.who, *(name for name in underway.targets if name != target)]

    def bearing(after: State) -> object:
        fighters = map(after.fighters.__getitem__, watched)
        own = [(f.hp_left, f.at, f.conditions, f.numbers, active_traits(after, f).stacks) for f in fighters]
        return own, [bonus for bonus in after.bonuses if bonus.who in watched]

    untouched = bearing(glance(state, against_one(state, planned, None), 1).branches[0].state)
    return any(bearing(branch.state) != untouched for branch in seen.branches)
