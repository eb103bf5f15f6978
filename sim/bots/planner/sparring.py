"""What a fighter's traits, conditions and ground do over a few turns in the ring."""

from typing import NamedTuple

from fistful.sim.bots.planner.feats import Feat, exchanged, feats_in
from fistful.sim.bots.planner.imagined import Middling, futures, verbs_of
from fistful.sim.bots.planner.ring import TURNS, entered, mend, pass_turn, remembered
from fistful.sim.engine.forecasts import making
from fistful.sim.engine.loop import refusal
from fistful.sim.mechanics.active_traits import actions_of, active_traits
from fistful.sim.mechanics.definitions import Moment
from fistful.sim.model.commands import Act
from fistful.sim.model.dice import Dice
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.movement import pinned
from fistful.sim.rules.play import Play
from fistful.sim.rules.registry import combat_of, game_of
from fistful.sim.rules.scope import turn_number

_STRIKING = frozenset((Moment.HIT, Moment.MISS))
_STRUCK = frozenset((Moment.WAS_HIT, Moment.WAS_MISSED, Moment.DAMAGED))
_TICKING = frozenset((Moment.TURN_START, Moment.TURN_END))


class Showing(NamedTuple):
    """One round in the ring, in shares of fresh strength."""

    dealt: float
    taken: float


def drift(state: State, bearer: Fighter, partner: Fighter) -> tuple[int, ...]:
    """The HP that it would have after each of its coming turns if it were left alone. Empty if no change."""
    if _TICKING.isdisjoint(active_traits(state, bearer).on):
        return ()
    ring = entered(state, bearer, partner)
    other = ring.fighters[partner.name]
    for event in combat_of(ring).mend(ring, other, other.hp):
        event.apply(ring)
    return remembered(_drift, ring)


def _drift(ring: State) -> tuple[int, ...]:
    bearer, found = next(iter(ring.fighters.values())), []
    for _ in range(TURNS):
        pass_turn(ring)
        pass_turn(ring)
        found.append(bearer.hp_left)
    return tuple(found)


def form(state: State, bearer: Fighter, partner: Fighter) -> tuple[Showing, ...]:
    """What it would deal and take in each of the coming rounds, if both were unhurt."""
    ring = entered(state, bearer, partner)
    mend(ring)
    return remembered(_form, ring)


def _form(ring: State) -> tuple[Showing, ...]:
    (bearer, partner), found = ring.fighters.values(), list[Showing]()
    waits = ring.active == bearer.name
    while len(found) < TURNS:
        settled = not bearer.conditions and _TICKING.isdisjoint(active_traits(ring, bearer).on)
        pass_turn(ring)
        mend(ring)
        taken = _turn_against(ring, partner, bearer, bearer, _STRUCK)
        if waits:
            pass_turn(ring)
            mend(ring)
        if bearer.status is UP and partner.status is UP:
            _recover(ring, bearer, partner)
        found.append(Showing(_turn_against(ring, bearer, partner, bearer, _STRIKING), taken))
        if settled:
            return (*found, *found[-1:] * (TURNS - len(found)))
        if not waits:
            pass_turn(ring)
    return tuple(found)


def _recover(ring: State, bearer: Fighter, partner: Fighter) -> None:
    """It takes an action that rids it of a condition, if it then hits harder."""
    for name in actions_of(ring, bearer) if bearer.conditions and ring.active == bearer.name else ():
        act = Act(bearer.name, name, bearer.name)
        if "remove" in verbs_of(ring.mechanics.actions[name]) and not refusal(ring, act):
            after = futures(ring, act, 1)[0].state
            pair = after.fighters[bearer.name], after.fighters[partner.name]
            if (
                pair[0].hp_left
                and pair[1].hp_left
                and _blow(after, *pair, False) > _blow(ring, bearer, partner, False)
            ):
                making(act)(Play(ring, Dice(0, given=Middling())))
                return


def _turn_against(
    ring: State,
    attacker: Fighter,
    target: Fighter,
    bearer: Fighter,
    moments: frozenset[Moment],
) -> float:
    """What a turn of attacks takes. The bearer loses whatever lasts only until one of these moments."""
    if attacker.status is not UP or target.status is not UP:
        return 0.0
    book, defined = game_of(ring).playbook, ring.mechanics.conditions
    actions = book.actions(attacker) if ring.active == attacker.name else turn_number(ring, attacker, "ap")
    sets_off = any(not moments.isdisjoint(defined[each.name].on) for each in bearer.conditions)
    first = later = _blow(ring, attacker, target, sets_off)
    kept = tuple(each for each in bearer.conditions if moments.isdisjoint(defined[each.name].until))
    if kept != bearer.conditions:
        bearer.conditions = kept
        later = _blow(ring, attacker, target, False)
    return first + later * (actions - 1) if actions else 0.0


def _blow(ring: State, attacker: Fighter, target: Fighter, in_full: bool) -> float:
    """What an action of its best attack takes. A fighter who is slowed lands fewer."""
    book = game_of(ring).playbook
    best = max(book.prospects(ring, attacker, target), key=lambda each: each.sap, default=None)
    sap = best.sap if best else 0.0
    if best and in_full:
        strike = book.efforts(ring, attacker, best.arm, target)[0].command
        if tried := exchanged(
            ring, attacker.name, target.name, strike, max(best.arm.near, min(1, best.arm.far))
        ):
            sap = tried.sap
    best = max(
        (*filter(None, [best]), *feats_in(ring, attacker, target)), key=lambda each: each.sap, default=None
    )
    if best is None:
        return 0.0
    if isinstance(best.arm, Feat):
        action = ring.mechanics.actions[best.arm.name]
        sap += max(0.0, best.sap - sap) / (1 + (action.cooldown or 0) + (action.uses is not None))
    speed = 0 if pinned(ring, attacker) else turn_number(ring, attacker, "speed")
    slowed = 1 - min(1.3, (speed + 1) / (attacker.sheet.speed + 1))
    return sap * (1 - slowed * (0.4 if best.arm.far <= 2 else 0.1))
