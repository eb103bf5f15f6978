"""Running a designer's effects, and the moments that set them off. `verbs` says what each effect does."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from fistful.sim.grid import Cell
from fistful.sim.mechanics.active_traits import ActiveTrait, own_traits
from fistful.sim.mechanics.definition_set import MISHAPS
from fistful.sim.mechanics.definitions import AT_THE_TARGET, Condition, Effect, Group, Moment, Role
from fistful.sim.model.dice import Part
from fistful.sim.model.effect_events import Caught, Relieved, Remarked
from fistful.sim.model.formula import NoValue
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.rules.cases import as_they_stand, between
from fistful.sim.rules.combat import AttackContext, Verdict
from fistful.sim.rules.play import Play
from fistful.sim.rules.scope import NO_CASE, Scope, kit_in
from fistful.sim.util import limits

_DOWN, _DEAD = Status.DOWN, Status.DEAD
_WHILE_DOWN = (Moment.TURN_START, Moment.TURN_END, Moment.DOWNED)
_FRAMES = 30 * limits.EFFECTS
"""Each effect can set off the next, so the stack may grow by a few calls for each."""


class Tally:
    """What an action's own effects have done in one exchange."""

    def __init__(self, target: Fighter | None, boosts: bool, damage: int) -> None:
        self.target, self.damage = target, damage
        self.boosts = boosts
        """Whether the bearer's `damage` and `pierce` modifiers are still to be added."""
        self.counting = True
        """Whether damage counts toward the attack's total."""
        self.types: tuple[str, ...] = ()
        """Those of the damage that has counted."""

    @property
    def facts(self) -> AttackContext:
        return {"damage": self.damage, "type": self.types} if self.types else {"damage": self.damage}


class Context(NamedTuple):
    """Whose effects these are, and what they happen in."""

    bearer: Fighter
    cause: str
    case: AttackContext
    to: Fighter | None
    """Whom an effect happens to unless it says."""
    held: ActiveTrait | None = None
    tally: Tally | None = None
    """Only an action's own effects have one."""
    cell: Cell | None = None
    area: tuple[Cell, ...] = ()
    credit: str | None = None
    """Who brought this on the bearer, if no source did: whoever pushed it here."""

    def scope(self, play: Play) -> Scope:
        """Its names as the last effect left them."""
        case, held, state = self.case | self.tally.facts if self.tally else self.case, self.held, play.state
        if "distance" in case and "target" in case and "attacker" in case:
            case = as_they_stand(state, case)
        if held and isinstance(held.trait, Condition):
            held = own_traits(state, self.bearer).held.get(held.trait) or held._replace(stacks=0)
        return Scope(state, self.bearer, case, held)


Verb = Callable[[Play, Effect, Context, Scope, Fighter], None]
VERBS: dict[str, Verb] = {}
"""Filled by `verbs`. Each works out its formulas before it emits anything, as one may raise `NoValue`."""
_OF_THE_BEARER = ("place", "summon", "say")
_NOT_ON_IT = (*_OF_THE_BEARER, "terrain")


def in_order(state: State, fighters: Iterable[Fighter], centre: Cell) -> list[Fighter]:
    """Nearest first, and then in turn order."""
    return sorted(fighters, key=lambda f: (state.board.distance(centre, f.cell), state.place_of(f.name)))


def _members(play: Play, group: Group, scope: Scope) -> list[Fighter]:
    centre, team, reaches = scope.who(group.of), scope.bearer.team, play.state.board.reaches
    if centre.at is None:
        return []
    near = (
        other
        for other in play.state.standing()
        if other is not centre
        and group.affects.takes(team, other.team)
        and reaches(centre.at, other.at, 0, group.within)
    )
    return in_order(play.state, near, centre.at)[: group.most]


def _recipients(play: Play, effect: Effect, context: Context) -> Iterator[tuple[Context, Fighter]]:
    to = effect.to
    if to is None:
        if effect.verb in _OF_THE_BEARER or (effect.verb == "terrain" and context.area):
            yield context, context.bearer
        elif context.to:
            yield context, context.to
    elif isinstance(to, Role):
        yield context, context.scope(play).who(to)
    else:
        speaks = effect.verb in ("say", "test")  # the events of any other verb name the member
        for member in _members(play, to, context.scope(play)):
            play.emit(*[Caught(member.name)] * speaks)
            yield context._replace(case=context.case | {"target": member}), member
            play.emit(*[Caught(None)] * speaks)


def run(play: Play, effects: Iterable[Effect], context: Context) -> None:
    for effect in effects:
        if effect.to is None and context.to and effect.verb not in _NOT_ON_IT:  # as most are
            _run_one(play, effect, context, context.to)
            continue
        with suppress(NoValue):
            for each, recipient in _recipients(play, effect, context):
                _run_one(play, effect, each, recipient)


def _run_one(play: Play, effect: Effect, context: Context, recipient: Fighter) -> None:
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
    dice.part = Part.CAUSED if part is Part.OWN else part
    try:
        VERBS[effect.verb](play, effect, context, scope, recipient)
    except NoValue:
        pass
    finally:
        dice.part = part


def _has(fighter: Fighter, moment: Moment) -> bool:
    status = fighter.status
    return (
        status is UP
        or (status is _DOWN and moment in _WHILE_DOWN)
        or (status is _DEAD and moment is Moment.DOWNED)
    )


def fire(
    play: Play, bearer: Fighter, moment: Moment, case: AttackContext = NO_CASE, credit: str | None = None
) -> None:
    """Run a fighter's effects for a moment, and end the conditions that last until it."""
    state = play.state
    if state.mechanics is None:
        return
    kit = kit_in(state, bearer, case, (moment,))
    if moment not in kit.on:
        return
    seen = len(play.events)
    for trait in kit.on[moment]:
        if len(play.events) > seen:
            kit, seen = kit_in(state, bearer, case, (moment,)), len(play.events)
        to = case.get("target") if moment in AT_THE_TARGET else bearer
        held, mark = kit.held.get(trait), (bearer.name, trait.name, str(moment))
        if held is None or mark in play.firing or not _has(bearer, moment):
            continue
        if effects := trait.on.get(moment):
            outer, play.firing = play.firing, play.firing | {mark}
            run(play, effects, Context(bearer, trait.name, case, to, held, credit=credit))
            play.firing = outer
        if isinstance(trait, Condition) and moment in trait.until and trait in own_traits(state, bearer).held:
            just_now = play.in_hand and play.applied and play.applied.get(mark[:2]) is play.in_hand
            if not just_now:
                play.emit(Relieved(bearer.name, trait.name, trait.name))


def minds_mishaps(play: Play, fighter: Fighter, case: AttackContext) -> bool:
    """Whether a mishap of this fighter's could set anything off."""
    book = play.state.mechanics
    if book is None:
        return False
    return book.conditions_mind_mishaps or any(
        each in kit_in(play.state, fighter, case, MISHAPS).on for each in MISHAPS
    )


def fire_mishaps(play: Play, verdict: Verdict, case: AttackContext) -> None:
    for who, moment in verdict.mishaps:
        fire(play, play.state.fighters[who], Moment(moment), case)


def after_attack(play: Play, verdict: Verdict, case: AttackContext) -> None:
    """The moments that end an attack: the attacker's, the target's, and the mishaps."""
    fire(play, case["attacker"], Moment.HIT if verdict.success else Moment.MISS, case)
    fire(play, case["target"], Moment.WAS_HIT if verdict.success else Moment.WAS_MISSED, case)
    fire_mishaps(play, verdict, case)


def attack(play: Play, exchange: Callable[[], Verdict]) -> None:
    """An attack that is no part of an action: its exchange, and then its moments."""
    outer, play.in_hand = play.in_hand, object()
    verdict = exchange()
    after_attack(play, verdict, verdict.case)
    play.in_hand = outer


def falls(play: Play, victim: Fighter, attacker: Fighter | None, case: AttackContext | None = None) -> None:
    """The moments of a fighter who has just stopped standing."""
    case = case or (between(play.state, attacker, victim) if attacker else {"target": victim})
    fire(play, victim, Moment.DOWNED, case)
    if attacker:
        fire(play, attacker, Moment.DOWNS, case)
