"""The exact odds of an attack or an action, with all that it sets off, in any game."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from attrs import evolve

from fistful.sim.engine.loop import decide
from fistful.sim.mechanics.active_traits import actions_of, active_traits
from fistful.sim.mechanics.definitions import Aim
from fistful.sim.model.commands import Command
from fistful.sim.model.effect_events import Contested, Hurt
from fistful.sim.model.events import Event, Strike
from fistful.sim.model.state import Fighter, PendingAction, State
from fistful.sim.model.views import AttackOdds
from fistful.sim.rules.actions import begin
from fistful.sim.rules.aims import Plan, arms_for, case_of, find_action, span
from fistful.sim.rules.outcomes import Branch, TooManyWays, outcomes
from fistful.sim.rules.play import Play
from fistful.sim.rules.prices import price_of
from fistful.sim.rules.registry import combat_of, game_of
from fistful.sim.rules.scope import Scope
from fistful.sim.util import limits
from fistful.sim.util.words import match

TAIL = 1e-4
"""What a preview may leave out of the rarest ways, which is far less than it rounds away."""
GLANCE = 400
"""The most ways that a preview follows. Past that it goes by the likeliest, and says so."""
Run = Callable[[Play], None]


def answering(play: Play, defence: str | None = None) -> None:
    """Give every answer that is owed: this defence, or else the largest."""
    while play.state.pending is not None:
        combat_of(play.state).answer(play, defence)


def making(command: Command) -> Run:
    """A command, met by the largest defences."""

    def run(play: Play) -> None:
        game = game_of(play.state)
        decide(game, play, command)
        while play.state.pending is not None:
            decide(game, play, game.playbook.largest_reply(play.state))

    return run


def _succeeded(events: Sequence[Event], actor: str) -> bool:
    verdicts = (e for e in events if isinstance(e, (Strike, Contested)) and e.who == actor)
    return next((e.hit if isinstance(e, Strike) else e.success for e in verdicts), True)


def suffered(events: Sequence[Event], who: str) -> int:
    """The damage that a fighter took from any source, not cut to its HP."""
    blows = (
        e
        for e in events
        if (isinstance(e, Strike) and e.target == who)
        or (isinstance(e, Hurt) and e.who == who and not e.is_a_fall)
    )
    return sum(blow.damage for blow in blows)


def odds_of(
    branches: Sequence[Branch], actor: str, target: str, actions: int = 1, rolls: bool = True
) -> AttackOdds:
    hit = down = 0.0
    amounts, conditions = defaultdict[int, float](float), defaultdict[str, float](float)
    for chance, state, events in branches:
        after = state.fighters[target]
        hit += chance * (not rolls or _succeeded(events, actor))
        down += chance * (not after.hp_left)
        amounts[suffered(events, target)] += chance
        for each in after.conditions:
            conditions[each.name] += chance
    mean, plain = (
        sum(amount * chance for amount, chance in amounts.items()),
        branches[0].state.mechanics is None,
    )
    kept = None if plain else {name: min(1.0, chance) for name, chance in sorted(conditions.items())}
    return AttackOdds(min(1.0, hit), dict(sorted(amounts.items())), mean, min(1.0, down), actions, kept)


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
        branches = error.branches
    seen = sum(branch.chance for branch in branches)
    return Glance([branch._replace(chance=branch.chance / seen) for branch in branches], seen > 0.999)


def against_one(state: State, planned: Plan, target: str | None, defence: str | None = None) -> Run:
    """An action as it falls on one of its targets, as if the others were not there."""
    alone = planned._replace(deed=evolve(planned.deed, targets=(target,) if target else ()))

    def run(play: Play) -> None:
        begin(play, alone)
        answering(play, defence)

    return run


def glances(state: State, planned: Plan) -> dict[str, Glance]:
    """An action as it falls on each target.

    Each is followed alone, since together their ways multiply. If one exchange can change another, they are
    followed together, or where that is too much, the answers are not `whole`.
    """
    targets = planned.deed.targets
    most = max(40, GLANCE // max(1, len(targets)))
    apart = {name: glance(state, against_one(state, planned, name), most) for name in targets}
    if not any(_tells_on_later(state, planned, name, apart[name]) for name in targets[:-1]):
        return apart
    if prod(len(each.branches) for each in apart.values()) > GLANCE:
        return {name: each._replace(whole=False) for name, each in apart.items()}

    def run(play: Play) -> None:
        begin(play, planned)
        answering(play)

    return dict.fromkeys(targets, glance(state, run))


def _tells_on_later(state: State, planned: Plan, target: str, seen: Glance) -> bool:
    """Whether the exchange with one target can leave the actor, or another target, otherwise than it was."""
    deed = planned.deed
    watched = [deed.who, *(name for name in deed.targets if name != target)]

    def bearing(after: State) -> object:
        fighters = map(after.fighters.__getitem__, watched)
        own = [(f.hp_left, f.at, f.conditions, f.numbers, active_traits(after, f).stacks) for f in fighters]
        return own, [bonus for bonus in after.bonuses if bonus.who in watched]

    untouched = bearing(glance(state, against_one(state, planned, None), 1).branches[0].state)
    return any(bearing(branch.state) != untouched for branch in seen.branches)


def own_action(state: State, attacker: Fighter, using: str | None) -> str | None:
    return match(using, actions_of(state, attacker)) if using else None


def action_odds(
    state: State, actor: Fighter, target: Fighter, using: str, defence: str | None, nonlethal: bool
) -> AttackOdds:
    """An action on one target, as if in reach and in the open, whatever its `when` and its cost."""
    action = find_action(state, actor, using)
    arms, aim = arms_for(state, actor, action, None), target.at or target.sheet.at or (0, 0)
    distance = state.board.distance(actor.at or aim, aim)
    fits = (arm for arm in arms if span(action, arm)[0] <= distance <= span(action, arm)[1])
    arm = next(fits, arms[0])
    price = price_of(
        Scope(state, actor, case_of(state, actor, action, arm, target, aim)),
        action.cost,
        arm.ap if arm else 1,
    )
    deed = PendingAction(actor.name, action.name, (), aim, arm.gear.name if arm else None, nonlethal, 0)
    on = actor if action.target is Aim.SELF and not action.spreads else target
    exchange = against_one(state, Plan(action, deed, on, price), on.name, defence)

    def run(play: Play) -> None:
        play.in_the_open = True
        exchange(play)

    return odds_of(
        outcomes(state, run, limits.OUTCOMES), actor.name, target.name, max(1, price["ap"]), action.rolls
    )
