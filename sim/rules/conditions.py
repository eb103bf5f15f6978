"""Conditions coming, going, and running out."""

from attrs import evolve

from fistful.sim.mechanics.definitions import Condition, parse_lasts
from fistful.sim.mechanics.kits import kit_of
from fistful.sim.model.effect_events import Afflicted, Relieved, Resisted, Ticked
from fistful.sim.model.state import Affliction, BaseFighter, Clock, Status
from fistful.sim.rules.play import AnyPlay
from fistful.sim.util.memo import reused

_TURN, _TURNS, _ROUNDS, _DEAD = Clock.TURN, Clock.TURNS, Clock.ROUNDS, Status.DEAD
_affliction = reused(Affliction)


def affliction(fighter: BaseFighter, name: str) -> Affliction | None:
    return next((each for each in fighter.conditions if each.name == name), None)


def afflict(
    play: AnyPlay,
    fighter: BaseFighter,
    condition: Condition,
    stacks: int,
    lasts: str | None,
    source: BaseFighter,
    cause: str | None,
) -> None:
    name, state = condition.name, play.state
    if shield := kit_of(state, fighter, ("immune",)).immune.get(name):
        play.emit(Resisted(fighter.name, name, shield))
        return
    had, (clock, left) = affliction(fighter, name), parse_lasts(lasts or condition.lasts)
    stacks = min(condition.stacks, stacks + (had.stacks if had else 0))
    fresh = clock is _TURNS and state.place == fighter.name
    play.emit(
        Afflicted(fighter.name, _affliction(name, stacks, source.name, clock, left, fresh), cause, False)
    )
    play.applied = (play.applied or {}) | {(fighter.name, name): play.in_hand}


def relieve(play: AnyPlay, fighter: BaseFighter, name: str, stacks: int | None, cause: str | None) -> None:
    """Take some stacks of a condition away, or with None, all."""
    had = affliction(fighter, name)
    if had and (stacks is None or stacks >= had.stacks):
        play.emit(Relieved(fighter.name, name, cause))
    elif had and stacks and stacks > 0:
        play.emit(Afflicted(fighter.name, evolve(had, stacks=had.stacks - stacks), cause, True))


def _count_down(play: AnyPlay, fighter: BaseFighter, due: list[Affliction]) -> None:
    if fighter.at is None or fighter.status is _DEAD:
        return
    kept = []
    for each in fighter.conditions:
        if each not in due:
            kept.append(each)
        elif left := max(0, each.left - (not each.fresh)):
            kept.append(_affliction(each.name, each.stacks, each.source, each.clock, left, False))
        else:
            play.emit(Relieved(fighter.name, each.name, each.name))
    if tuple(kept) != fighter.conditions:
        play.emit(Ticked(fighter.name, tuple(kept)))


def place_comes(play: AnyPlay, who: str | None) -> None:
    """Count a round off what `who` applied. None: off what was applied by those who have no place."""
    fighters, order = play.state.fighters.values(), play.state.order
    for fighter in (each for each in fighters if each.conditions):
        timed = [each for each in fighter.conditions if each.clock is _ROUNDS]
        if timed and (
            due := [each for each in timed if (each.source == who if who else each.source not in order)]
        ):
            _count_down(play, fighter, due)


def turn_ends(play: AnyPlay, who: str) -> None:
    for fighter in play.state.fighters.values():
        clocks = (_TURN, _TURNS) if fighter.name == who else (_TURN,)
        if fighter.conditions and (due := [each for each in fighter.conditions if each.clock in clocks]):
            _count_down(play, fighter, due)
