"""The exact odds of an attack or an action, with all that it sets off, in any game."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import NamedTuple

from attrs import evolve

from fistful.sim.engine.loop import decide
from fistful.sim.mechanics.active_traits import actions_of, active_traits
from fistful.sim.mechanics.definitions import Aim
from fistful.sim.mechanics.program import DEFENCE
from fistful.sim.model.attack_events import Struck
from fistful.sim.model.commands import Command
from fistful.sim.model.effect_events import Contested, Hurt
from fistful.sim.model.events import Event
from fistful.sim.model.state import Fighter, PendingAction, State, Status
from fistful.sim.model.views import AttackOdds
from fistful.sim.rules.actions import begin
from fistful.sim.rules.aims import Plan, action_context, find_action, options_for, span
from fistful.sim.rules.attacks import declare, require_nonlethal, resolve
from fistful.sim.rules.context import attack_context
from fistful.sim.rules.enlisting import attack_options
from fistful.sim.rules.game import game_of
from fistful.sim.rules.outcomes import Branch, Branches, outcomes
from fistful.sim.rules.play import Play
from fistful.sim.rules.prices import price_of
from fistful.sim.rules.roll_odds import TooManyWays
from fistful.sim.rules.scope import Scope
from fistful.sim.rules.step_odds import Policy
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold, hint, listed, match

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
    blows = (
        e
        for e in events
        if (isinstance(e, Struck) and e.target == who)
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
        hit += chance * (not rolls or succeeded(events, actor))
        down += chance * (after.status in (Status.DOWN, Status.DEAD) or not (after.at or after.hp_left))
        amounts[suffered(events, target)] += chance
        for each in after.conditions:
            conditions[each.name] += chance
    mean = sum(amount * chance for amount, chance in amounts.items())
    kept = {name: min(1.0, chance) for name, chance in sorted(conditions.items())}
    exact = not isinstance(branches, Branches) or branches.exact
    return AttackOdds(
        min(1.0, hit), dict(sorted(amounts.items())), mean, min(1.0, down), actions, kept, exact
    )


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
    return Glance(
        [branch._replace(chance=branch.chance / seen) for branch in branches], seen > 0.999 and branches.exact
    )


def against_one(state: State, planned: Plan, target: str | None) -> Run:
    """An action as it falls on one of its targets, as if the others were not there."""
    alone = planned._replace(deed=evolve(planned.deed, targets=(target,) if target else ()))
    return lambda play: begin(play, alone)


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

    return dict.fromkeys(targets, glance(state, lambda play: begin(play, planned)))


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


def _action_odds(
    state: State, actor: Fighter, target: Fighter, using: str, policy: Policy, nonlethal: bool
) -> AttackOdds:
    """An action on one target, whatever its `when` and its cost."""
    action = find_action(state, actor, using)
    options, aim = options_for(state, actor, action, None), target.at or target.sheet.at or (0, 0)
    distance = state.board.distance(actor.at or aim, aim)
    fits = (each for each in options if span(action, each)[0] <= distance <= span(action, each)[1])
    weapon = next(fits, options[0])
    scope = Scope(action_context(state, actor, action, weapon, target, aim), actor)
    price = price_of(scope, action.cost, weapon.ap if weapon else 1)
    deed = PendingAction(actor.name, action.name, (), aim, weapon.name if weapon else None, nonlethal, 0)
    on = actor if action.target is Aim.SELF and not action.spreads else target
    exchange = against_one(state, Plan(action, deed, on, price), on.name)

    def run(play: Play) -> None:
        play.in_the_open = True
        exchange(play)

    return odds_of(
        outcomes(state, run, policy=policy), actor.name, target.name, max(1, price["ap"]), action.rolls
    )


def _policy(state: State, choose: Mapping[str, str]) -> Policy:
    game = game_of(state)
    choices = [step.title for step in game.choices.values()]
    choices += (name for name, trait in state.mechanics.by_name.items() if trait.reaction)
    for name in choose:
        if not match(name, choices):
            lacks = f"choice called {name!r}{hint(name, choices)}"
            raise IllegalAction(f"{game.title} has no {'defences to choose' if name == DEFENCE else lacks}")
    return Policy(tuple((fold(name), option) for name, option in choose.items()))


def attack_odds(
    state: State,
    attacker: Fighter,
    target: Fighter,
    using: str | None = None,
    choose: Mapping[str, str] = {},
    nonlethal: bool = False,
) -> AttackOdds:
    """One attack or action as if in reach and in the open. By default, the first that is listed."""
    options, policy = (
        {each.name: each for each in reversed(attack_options(state, attacker))},
        _policy(state, choose),
    )
    require_nonlethal(state, nonlethal)
    name = (
        match(using, options)
        if using
        else next((each.name for each in attack_options(state, attacker)), None)
    )
    if name is None and (action := own_action(state, attacker, using)):
        return _action_odds(state, attacker, target, action, policy, nonlethal)
    if name is None:
        actions = actions_of(state, attacker)
        kinds = listed(
            ["weapon", *["harmful spell"] * bool(state.game.spell_command), *["action"] * bool(actions)], "or"
        )
        called = f" called '{using}'{hint(using, [*options, *actions])}" if using else ""
        raise IllegalAction(f"{attacker.name} has no {kinds}{called}")
    option = options[name]

    def run(play: Play) -> None:
        play.state.underway = play.state.pending = None
        striker, struck = (play.state.fighters[each.name] for each in (attacker, target))
        context = attack_context(play.state, striker, option, struck, nonlethal)
        context.stage(option.near, option.far)
        play.emit(declare(context))
        resolve(play, context)

    return odds_of(outcomes(state, run, policy=policy), attacker.name, target.name, max(1, option.ap))
