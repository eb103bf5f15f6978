"""A sparring ring, in which the real rules show what a fighter's traits and conditions do over a few turns.

The ring is a fight of two on a strip of open ground. All that is learnt there depends only on what is put
into it, so it can be remembered.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from attrs import evolve

from fistful.sim.bots.planner.imagined import Middling, futures, verbs_of
from fistful.sim.engine.forecasts import making
from fistful.sim.engine.loop import refusal, settle, step
from fistful.sim.grid import Board, Grid
from fistful.sim.grid.terrain import Ground
from fistful.sim.mechanics.definitions import Action, Aim, Moment, Onset
from fistful.sim.mechanics.kits import actions_of, kit_of
from fistful.sim.model.commands import Act, Command, EndTurn
from fistful.sim.model.dice import Dice
from fistful.sim.model.state import UP, AnyState, BaseFighter, copier
from fistful.sim.rules.aims import span
from fistful.sim.rules.movement import pinned
from fistful.sim.rules.play import Play
from fistful.sim.rules.playbook import Prospect
from fistful.sim.rules.registry import combat_of, game_of
from fistful.sim.rules.scope import turn_number

T = TypeVar("T")

TURNS = 3
"""How many of a fighter's turns are played."""
_LENGTH, _WAYS = 12, 8
_STRIKING = frozenset((Moment.HIT, Moment.MISS))
_STRUCK = frozenset((Moment.WAS_HIT, Moment.WAS_MISSED, Moment.DAMAGED))
_TICKING = frozenset((Moment.TURN_START, Moment.TURN_END))
_AFFLICTING = 0.1
"""What it supposes a condition to be worth when a blow in the ring passes one on."""


class Feat(NamedTuple):
    """An action of the designer's own, seen as a way to attack."""

    name: str
    near: int
    far: int
    ap: int
    points: int


class Showing(NamedTuple):
    """One round in the ring, in shares of fresh strength."""

    dealt: float
    taken: float


@lru_cache(maxsize=64)
def _strip(mark: str, own: tuple[Ground, ...]) -> Board:
    return Board(Grid.SQUARE, (mark + "." * _LENGTH,), own=own)


def _mend(ring: AnyState) -> None:
    for fighter in ring.fighters.values():
        if fighter.hp_left < fighter.hp:
            for event in combat_of(ring).mend(ring, fighter, fighter.hp):
                event.apply(ring)


def _loose(state: AnyState, fighter: BaseFighter) -> BaseFighter:
    """A copy that has no hold on anyone, and that nobody holds."""
    fighter = fighter.copy()
    if partings := game_of(state).displaced(state, fighter):
        state = state.copy()
        state.fighters[fighter.name] = fighter
        for event in partings:
            event.apply(state)
    return fighter


def _entered(state: AnyState, bearer: BaseFighter, partner: BaseFighter) -> AnyState:
    """The two alone, rested, and with the bearer on its own kind of ground. The partner has no conditions."""
    ring: AnyState = copier(type(state))(state)
    one, other, memo = _loose(state, bearer), _loose(state, partner), state.scenario.memo
    ring.scenario = memo.get("ring") or memo.setdefault(
        "ring", evolve(state.scenario, victory={}, max_rounds=3 * TURNS, next=None)
    )
    ground = state.board.ground(bearer.cell)
    ring.board = _strip(ground.mark if ground in state.board.own else ".", state.board.own)
    one.conditions = tuple(
        c if c.source == one.name else evolve(c, source=other.name) for c in one.conditions
    )
    other.conditions, other.status = (), UP
    first, second = (one, other) if state.active == bearer.name else (other, one)
    ring.fighters, ring.order = {one.name: one, other.name: other}, (first.name, second.name)
    ring.active, ring.place, ring.passed, ring.queue = first.name, first.name, (first.name,), (second.name,)
    ring.contested, ring.round, ring.rolls, ring.bonuses, ring.script_left = False, 2, {}, (), 0
    ring.pending = ring.interrupted = ring.underway = ring.ended = None
    for column, fighter in enumerate((one, other)):
        fighter.at, fighter.came_from, fighter.odd_diagonal, fighter.used = (column, 0), None, False, ()
        fighter.movement = fighter.moved = fighter.exertions = 0
        fighter.begin_turn()
        if (full := combat_of(state).most(fighter, "mp")) is not None:
            fighter.set_resource("mp", full)
    for event in game_of(state).refresh(ring):
        event.apply(ring)
    return ring


def _remembered(work: Callable[[AnyState], T], ring: AnyState) -> T:
    sheets = [fighter.sheet for fighter in ring.fighters.values()]
    fighters = tuple(fighter.key() for fighter in ring.fighters.values())
    key, memo = (
        (work, *map(id, sheets), fighters, ring.order, ring.board.rows, ring.rules),
        ring.mechanics.memo,
    )
    found: tuple[T, Any] = memo.get(key) or memo.keep(key, (work(ring), sheets))  # kept, so ids stay theirs
    return found[0]


def _pass_turn(ring: AnyState) -> None:
    dice = Dice(0, given=Middling())
    if ring.active and ring.fighters[ring.active].status is UP:
        step(ring, EndTurn(ring.active), dice)
    elif ring.active:
        settle(game_of(ring), Play(ring, dice))


# What lingers


def drift(state: AnyState, bearer: BaseFighter, partner: BaseFighter) -> tuple[int, ...]:
    """The HP that it would have after each of its coming turns if it were left alone. Empty if no change."""
    if _TICKING.isdisjoint(kit_of(state, bearer).on):
        return ()
    ring = _entered(state, bearer, partner)
    other = ring.fighters[partner.name]
    for event in combat_of(ring).mend(ring, other, other.hp):
        event.apply(ring)
    return _remembered(_drift, ring)


def _drift(ring: AnyState) -> tuple[int, ...]:
    bearer, found = next(iter(ring.fighters.values())), []
    for _ in range(TURNS):
        _pass_turn(ring)
        _pass_turn(ring)
        found.append(bearer.hp_left)
    return tuple(found)


def form(state: AnyState, bearer: BaseFighter, partner: BaseFighter) -> tuple[Showing, ...]:
    """What it would deal and take in each of the coming rounds, if both were unhurt."""
    ring = _entered(state, bearer, partner)
    _mend(ring)
    return _remembered(_form, ring)


def _form(ring: AnyState) -> tuple[Showing, ...]:
    (bearer, partner), found = ring.fighters.values(), list[Showing]()
    waits = ring.active == bearer.name
    while len(found) < TURNS:
        settled = not bearer.conditions and _TICKING.isdisjoint(kit_of(ring, bearer).on)
        _pass_turn(ring)
        _mend(ring)
        taken = _turn_against(ring, partner, bearer, bearer, _STRUCK)
        if waits:
            _pass_turn(ring)
            _mend(ring)
        if bearer.status is UP and partner.status is UP:
            _recover(ring, bearer, partner)
        found.append(Showing(_turn_against(ring, bearer, partner, bearer, _STRIKING), taken))
        if settled:
            return (*found, *found[-1:] * (TURNS - len(found)))
        if not waits:
            _pass_turn(ring)
    return tuple(found)


def _recover(ring: AnyState, bearer: BaseFighter, partner: BaseFighter) -> None:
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
    ring: AnyState,
    attacker: BaseFighter,
    target: BaseFighter,
    bearer: BaseFighter,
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


def _blow(ring: AnyState, attacker: BaseFighter, target: BaseFighter, in_full: bool) -> float:
    """What an action of its best attack takes. A fighter who is slowed lands fewer."""
    book = game_of(ring).playbook
    best = max(book.prospects(ring, attacker, target), key=lambda each: each.sap, default=None)
    sap = best.sap if best else 0.0
    if best and in_full:
        strike = book.efforts(ring, attacker, best.arm, target)[0].command
        if tried := _tried(ring, attacker.name, target.name, strike, best.arm.near, best.arm.far):
            sap = tried.sap
    best = max(
        (*filter(None, [best]), *_feats(ring, attacker, target)), key=lambda each: each.sap, default=None
    )
    if best is None:
        return 0.0
    if isinstance(best.arm, Feat):
        action = ring.mechanics.actions[best.arm.name]
        sap += max(0.0, best.sap - sap) / (1 + (action.cooldown or 0) + (action.uses is not None))
    speed = 0 if pinned(ring, attacker) else turn_number(ring, attacker, "speed")
    slowed = 1 - min(1.3, (speed + 1) / (attacker.sheet.speed + 1))
    return sap * (1 - slowed * (0.4 if best.arm.far <= 2 else 0.1))


# Actions as attacks


def feats(state: AnyState, attacker: BaseFighter, target: BaseFighter) -> list[Prospect]:
    """What each of its own actions that wounds without a weapon would do, if both were unhurt."""
    if not any(_wounding(state, attacker)):
        return []
    ring = _entered(state, attacker, target)
    _mend(ring)
    return _remembered(_own_feats, ring)


def _own_feats(ring: AnyState) -> list[Prospect]:
    return list(_feats(ring, *ring.fighters.values()))


def _wounding(state: AnyState, fighter: BaseFighter) -> Iterator[Action]:
    for action in map(state.mechanics.actions.__getitem__, actions_of(state, fighter)):
        aimed = action.area or action.target not in (Aim.SELF, Aim.ALLY)
        if aimed and action.attack is not Onset.WEAPON and "damage" in verbs_of(action):
            yield action


def _feats(ring: AnyState, attacker: BaseFighter, target: BaseFighter) -> Iterator[Prospect]:
    for action in _wounding(ring, attacker):
        (near, far), area = span(action, None), action.area
        burst = (area and area.burst) or 0
        aim = "" if action.target is Aim.SELF else target.name
        apart = min(far, burst + 1) if aim else 1
        if found := _tried(
            ring, attacker.name, target.name, Act(attacker.name, action.name, aim), apart, apart
        ):
            reach = (area and (area.line or area.cone)) or far + burst
            if found.sap > 0:
                yield found._replace(arm=found.arm._replace(name=action.name, near=near, far=reach))  # type: ignore[attr-defined]


def _tried(ring: AnyState, who: str, whom: str, command: Command, near: int, far: int) -> Prospect | None:
    """What a command takes from the target less what it costs its maker in wounds, for each action."""
    ring, book = ring.copy(), game_of(ring).playbook
    attacker, target = ring.fighters[who], ring.fighters[whom]
    ring.active = who
    max(attacker, target, key=lambda each: each.at).at = (min(_LENGTH, max(near, min(1, far))), 0)
    if refusal(ring, command):
        return None
    mine, theirs, finish, sap = book.vigour(ring, attacker), book.vigour(ring, target), 0.0, 0.0
    branches = futures(ring, command, _WAYS)
    for chance, after, _ in branches:
        one, other = after.fighters[who], after.fighters[whom]
        finish += chance * (1 - other.hp_left / target.hp_left + (not other.hp_left))
        sap += chance * (
            theirs[target.hp_left] - theirs[other.hp_left] - mine[attacker.hp_left] + mine[one.hp_left]
        )
        sap += chance * _AFFLICTING * (len(other.conditions) > len(target.conditions))
        sap -= chance * _AFFLICTING * (len(one.conditions) > len(attacker.conditions))
    spent = branches[0].state.fighters[who]
    ap = max(1, book.actions(attacker) - book.actions(spent))
    return Prospect(
        finish / ap, sap / ap, Feat("", near, far, ap, book.points(attacker) - book.points(spent))
    )
