"""Running a designer's effects, and the moments that set them off. `verbs` says what each effect does."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from attrs import evolve

from fistful.sim.grid import Cell
from fistful.sim.mechanics.definitions import AT_THE_TARGET, Condition, Effect, Group, Moment, Role
from fistful.sim.mechanics.traits import ActiveTrait, own_traits
from fistful.sim.model.dice import RollPhase
from fistful.sim.model.effect_events import Caught, Relieved, Remarked
from fistful.sim.model.formula import NoValue
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.rules.context import APART, AttackContext
from fistful.sim.rules.play import Play
from fistful.sim.rules.scope import Scope
from fistful.sim.util import limits
from fistful.sim.util.classes import define

_DOWN, _DEAD = Status.DOWN, Status.DEAD
_WHILE_DOWN = (Moment.TURN_START, Moment.TURN_END, Moment.DOWNED, Moment.SOURCE_DOWNED, Moment.EXPIRES)
_FRAMES = 30 * limits.EFFECTS
"""Each effect can set off the next, so the stack may grow by a few calls for each."""


@define(eq=False)
class ActionDamage:
    """What an action's own effects have done in one exchange."""

    target: Fighter | None
    boosts: bool
    """Whether the bearer's `damage` and `pierce` modifiers are still to be added."""
    damage: int = 0
    counting: bool = True
    """Whether damage counts toward the attack's total."""
    types: tuple[str, ...] = ()
    """Those of the damage that has counted."""

    @property
    def facts(self) -> dict[str, Any]:
        return {"damage": self.damage, "type": self.types} if self.types else {"damage": self.damage}


class EffectContext(NamedTuple):
    """Whose effects these are, and what they happen in."""

    bearer: Fighter
    cause: str
    attack: AttackContext
    to: Fighter | None
    """Whom an effect happens to unless it says."""
    active: ActiveTrait | None = None
    dealt: ActionDamage | None = None
    """Only an action's own effects have one."""
    cell: Cell | None = None
    area: tuple[Cell, ...] = ()
    credit: str | None = None
    """Who brought this on the bearer, if no source did: whoever pushed it here."""

    def scope(self, play: Play) -> Scope:
        """Its names as the last effect left them."""
        attack, active = self.attack.having(**self.dealt.facts) if self.dealt else self.attack, self.active
        if active and isinstance(active.trait, Condition):
            active = own_traits(play.state, self.bearer).own.get(active.trait) or active._replace(stacks=0)
        return Scope(attack, self.bearer, active)


Verb = Callable[[Play, Effect, EffectContext, Scope, Fighter], None]
EFFECT_HANDLERS: dict[str, Verb] = {}
"""Filled when `actions` imports `verbs`. Each reads its formulas first, as one may raise `NoValue`."""
_OF_THE_BEARER = ("place", "summon", "say")


def in_order(state: State, fighters: Iterable[Fighter], centre: Cell) -> list[Fighter]:
    """Nearest first, and then in turn order."""
    return sorted(fighters, key=lambda f: (state.board.distance(centre, f.cell), state.place_of(f.name)))


def _members(state: State, group: Group, scope: Scope) -> list[Fighter]:
    centre, team = scope.who(group.of), scope.bearer.team
    if centre.at is None:
        return []
    side = (it for it in state.standing() if it is not centre and group.affects.takes(team, it.team))
    near = (each for each in side if state.board.reaches(centre.at, each.cell, 0, group.within))
    chosen = (it for it in near if evolve(scope, context=scope.context.aimed_at(it)).holds(group.when))
    return in_order(state, chosen, centre.at)[: group.most]


def _run_on_group(play: Play, effect: Effect, context: EffectContext, group: Group) -> None:
    speaks = effect.verb in ("say", "test")  # the events of any other verb name the member
    for member in _members(play.state, group, context.scope(play)):
        play.emit(*[Caught(member.name)] * speaks)
        _run_one(play, effect, context._replace(attack=context.attack.aimed_at(member)), member)
        play.emit(*[Caught(None)] * speaks)


def run(play: Play, effects: Iterable[Effect], context: EffectContext) -> None:
    for effect in effects:
        if effect.to is not None:
            with suppress(NoValue):
                if isinstance(effect.to, Role):
                    _run_one(play, effect, context, context.scope(play).who(effect.to))
                else:
                    _run_on_group(play, effect, context, effect.to)
        elif effect.verb in _OF_THE_BEARER or (effect.verb == "terrain" and context.area):
            _run_one(play, effect, context, context.bearer)
        elif context.to:
            _run_one(play, effect, context, context.to)


def _run_one(play: Play, effect: Effect, context: EffectContext, recipient: Fighter) -> None:
    scope = context.scope(play)
    if play.effects_run > limits.EFFECTS or not scope.holds(effect.when):
        return
    play.effects_run += 1
    if play.effects_run > limits.EFFECTS:
        text = f"This step has run {limits.EFFECTS:,} effects, which is the limit: the rest are dropped."
        play.emit(Remarked(context.bearer.name, text, context.cause))
        return
    if play.effects_run == 20 and sys.getrecursionlimit() < _FRAMES:
        sys.setrecursionlimit(_FRAMES)
    touches = effect.verb not in ("summon", "say", "terrain")
    if recipient.at is None or (touches and recipient.status is _DEAD):
        return
    dice, part = play.dice, play.dice.part
    dice.part = RollPhase.CAUSED if part is RollPhase.OWN else part
    try:
        EFFECT_HANDLERS[effect.verb](play, effect, context, scope, recipient)
    except NoValue:
        pass
    finally:
        dice.part = part


def _has(fighter: Fighter, moment: Moment) -> bool:
    if fighter.status is _DOWN:
        return moment in _WHILE_DOWN
    return fighter.status is UP or (fighter.status is _DEAD and moment is Moment.DOWNED)


def fire(
    play: Play,
    bearer: Fighter,
    moment: Moment,
    attack: AttackContext | None = None,
    credit: str | None = None,
    only: Callable[[ActiveTrait], bool] | None = None,
) -> None:
    """Run a fighter's effects for a moment, and end conditions that last until it. `only` picks traits."""
    state = play.state
    if moment not in state.mechanics.moments:
        return
    attack = attack or AttackContext(state)
    traits, seen = attack.traits_of(bearer, (moment,)), len(play.events)
    for trait in traits.on.get(moment, ()):
        if len(play.events) > seen:
            traits, seen = attack.traits_of(bearer, (moment,)), len(play.events)
        to = attack.target if moment in AT_THE_TARGET else bearer
        active, mark = traits.own.get(trait), (bearer.name, trait.name, str(moment))
        if active is None or mark in play.firing or not _has(bearer, moment) or (only and not only(active)):
            continue
        if effects := trait.on.get(moment):
            outer, play.firing = play.firing, play.firing | {mark}
            run(play, effects, EffectContext(bearer, trait.name, attack, to, active, credit=credit))
            play.firing = outer
        if isinstance(trait, Condition) and moment in trait.until and trait in own_traits(state, bearer).own:
            just_now = play.in_hand and play.applied and play.applied.get(mark[:2]) is play.in_hand
            if not just_now:
                play.emit(Relieved(bearer.name, trait.name, trait.name))


def falls(play: Play, victim: Fighter, attacker: Fighter | None, attack: AttackContext | None = None) -> None:
    """The moments of a fighter who has just stopped standing."""
    attack = attack or AttackContext(play.state, attacker, victim, APART)
    fire(play, victim, Moment.DOWNED, attack)
    if attacker:
        fire(play, attacker, Moment.DOWNS, attack)
    if Moment.SOURCE_DOWNED in play.state.mechanics.moments:
        for bearer in list(play.state.fighters.values()):
            fire(play, bearer, Moment.SOURCE_DOWNED, only=partial(_comes_from, victim, bearer))


def _comes_from(source: Fighter, bearer: Fighter, active: ActiveTrait) -> bool:
    """A summons's own traits have its summoner as their source."""
    return (active.source or bearer.summoner) == source.name
