"""Conditions coming, going, and running out."""

from attrs import evolve

from fistful.sim.mechanics.active_traits import active_traits
from fistful.sim.mechanics.definitions import Condition, Moment, parse_lasts
from fistful.sim.model.dice import INITIATIVE
from fistful.sim.model.effect_events import Afflicted, Relieved, Resisted, Ticked
from fistful.sim.model.state import Affliction, Clock, Fighter, State, Status
from fistful.sim.rules.ground import wear_away
from fistful.sim.rules.moments import fire
from fistful.sim.rules.play import Play

_TURN, _TURNS, _ROUNDS, _DEAD = Clock.TURN, Clock.TURNS, Clock.ROUNDS, Status.DEAD


def affliction(fighter: Fighter, name: str) -> Affliction | None:
    return next((each for each in fighter.conditions if each.name == name), None)


def afflict(
    play: Play,
    fighter: Fighter,
    condition: Condition,
    stacks: int,
    lasts: str | None,
    source: Fighter,
    cause: str | None,
) -> None:
    name, state = condition.name, play.state
    if shield := active_traits(state, fighter, ("immune",)).immune.get(name):
        play.emit(Resisted(fighter.name, name, shield))
        return
    had, (clock, left) = affliction(fighter, name), parse_lasts(lasts or condition.lasts)
    stacks = min(condition.stacks, stacks + (had.stacks if had else 0))
    fresh = clock is _TURNS and state.place == fighter.name
    play.emit(
        Afflicted(fighter.name, Affliction(name, stacks, source.name, clock, left, fresh), cause, False)
    )
    play.applied = (play.applied or {}) | {(fighter.name, name): play.in_hand}


def relieve(play: Play, fighter: Fighter, name: str, stacks: int | None, cause: str | None) -> None:
    """Take some stacks of a condition away, or with None, all."""
    had = affliction(fighter, name)
    if had and (stacks is None or stacks >= had.stacks):
        play.emit(Relieved(fighter.name, name, cause))
    elif had and stacks and stacks > 0:
        play.emit(Afflicted(fighter.name, evolve(had, stacks=had.stacks - stacks), cause, True))


def _count_down(play: Play, fighter: Fighter, due: list[Affliction]) -> None:
    if fighter.at is None or fighter.status is _DEAD:
        return
    if Moment.EXPIRES in play.state.mechanics.moments:
        last = {each.name for each in due if each.left <= (not each.fresh)}
        fire(play, fighter, Moment.EXPIRES, only=lambda active: active.trait.name in last)
        due = [
            each
            for each in fighter.conditions
            if evolve(each, stacks=0) in (evolve(old, stacks=0) for old in due)
        ]
    kept = []
    for each in fighter.conditions:
        if each not in due:
            kept.append(each)
        elif left := max(0, each.left - (not each.fresh)):
            kept.append(Affliction(each.name, each.stacks, each.source, each.clock, left, False))
        else:
            play.emit(Relieved(fighter.name, each.name, each.name))
    if tuple(kept) != fighter.conditions:
        play.emit(Ticked(fighter.name, tuple(kept)))


def _comes_with(state: State, source: str, who: str | None) -> bool:
    """Whether the place of a source that the GM removed comes just before that of `who`."""
    vacancy = next((each for each in state.vacancies if each.who == source), None)
    if vacancy is None:
        return who is None
    if vacancy.round == state.round:
        return who == vacancy.before and not vacancy.passed
    rolled = any(purpose == INITIATIVE for _, purpose in state.rolls)  # the absent roll none, and come last
    return who == (None if rolled else vacancy.before)


def place_comes(play: Play, who: str | None) -> None:
    """Count a round off what `who` applied. None: the round's last place has gone."""
    state = play.state

    def is_due(source: str) -> bool:
        return source == who if source in state.order else _comes_with(state, source, who)

    for fighter in [each for each in state.fighters.values() if each.conditions]:
        if due := [each for each in fighter.conditions if each.clock is _ROUNDS and is_due(each.source)]:
            _count_down(play, fighter, due)
    if state.patches:
        wear_away(play, is_due)


def turn_ends(play: Play, who: str) -> None:
    for fighter in list(play.state.fighters.values()):
        clocks = (_TURN, _TURNS) if fighter.name == who else (_TURN,)
        if fighter.conditions and (due := [each for each in fighter.conditions if each.clock in clocks]):
            _count_down(play, fighter, due)
