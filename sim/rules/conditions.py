"""Conditions and changes to the ground: how they come, go, and run out."""

from collections.abc import Callable, Iterable, Sequence

from attrs import evolve

from fistful.sim.grid import Cell
from fistful.sim.mechanics.definitions import Moment, parse_lasts
from fistful.sim.mechanics.traits import active_traits
from fistful.sim.model.dice import INITIATIVE
from fistful.sim.model.effect_events import Afflicted, Patched, Relieved, Resisted, TerrainSet, Ticked
from fistful.sim.model.state import Affliction, Clock, Fighter, Patch, State, Status
from fistful.sim.rules.moments import fire
from fistful.sim.rules.play import Play

_TURN, _TURNS, _ROUNDS, _DEAD = Clock.TURN, Clock.TURNS, Clock.ROUNDS, Status.DEAD


def affliction(fighter: Fighter, name: str) -> Affliction | None:
    return next((each for each in fighter.conditions if each.name == name), None)


def afflict(
    play: Play, to: Fighter, name: str, stacks: int, lasts: str | None, source: Fighter, cause: str | None
) -> None:
    state, condition = play.state, play.state.mechanics.conditions[name]
    if shield := active_traits(state, to, ("immune",)).immune.get(name):
        play.emit(Resisted(to.name, name, shield))
        return
    had, (clock, left) = affliction(to, name), parse_lasts(lasts or condition.lasts)
    stacks = min(condition.stacks, stacks + (had.stacks if had else 0))
    now = Affliction(name, stacks, source.name, clock, left, fresh=clock is _TURNS and state.place == to.name)
    play.emit(Afflicted(to.name, now, cause, False))
    play.applied = (play.applied or {}) | {(to.name, name): play.in_hand}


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
        were_due = [evolve(each, stacks=0) for each in due]
        due = [each for each in fighter.conditions if evolve(each, stacks=0) in were_due]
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
        _wear_away(play, is_due)


def turn_ends(play: Play, who: str) -> None:
    for fighter in list(play.state.fighters.values()):
        clocks = (_TURN, _TURNS) if fighter.name == who else (_TURN,)
        if fighter.conditions and (due := [each for each in fighter.conditions if each.clock in clocks]):
            _count_down(play, fighter, due)


def repainted(state: State, cells: Iterable[Cell], terrain: str, cause: str | None) -> list[TerrainSet]:
    """The event that turns cells into a terrain, if any of them changes."""
    board = state.board
    ground = next(each for each in board.legend.values() if each.name == terrain)
    occupied = {f.at for f in state.fighters.values() if f.status is not Status.DEAD and ground.cost is None}
    changed = tuple(cell for cell in cells if cell not in occupied and board.ground(cell) != ground)
    return [TerrainSet(changed, ground.mark, ground.name, cause)] if changed else []


def paint(play: Play, cells: Sequence[Cell], terrain: str, cause: str, source: Fighter, rounds: int) -> None:
    """With 0 `rounds` it lasts. A cell that was already covered for a time goes back to its first ground."""
    state = play.state
    under = {cell: state.board.ground(cell).name for cell in cells}
    under |= {each.cell: each.under for each in state.patches if under.get(each.cell) == each.terrain}
    play.emit(*repainted(state, cells, terrain, cause))
    covered = [cell for cell in cells if state.board.ground(cell).name == terrain]
    patches = [each for each in state.patches if each.cell not in covered]
    passing = (cell for cell in covered if rounds and under[cell] != terrain)
    patches += (Patch(cell, terrain, under[cell], source.name, rounds) for cell in passing)
    if tuple(patches) != state.patches:
        play.emit(Patched(tuple(patches)))


def _wear_away(play: Play, is_due: Callable[[str], bool]) -> None:
    """Count a round off the patches of the sources that are due. One that ends has its moment first."""
    state = play.state
    counted = [evolve(each, left=each.left - is_due(each.source)) for each in state.patches]
    if tuple(counted) == state.patches:
        return
    play.emit(Patched(tuple(each for each in counted if each.left)))
    ended = (each for each in counted if not each.left)
    ending = [each for each in ended if state.board.ground(each.cell).name == each.terrain]
    sources, grounds = {each.cell: each.source for each in ending}, state.mechanics.terrain.values()
    for fighter in [each for each in state.in_turn_order() if each.at in sources]:
        if fighter.at in sources:
            fire(play, fighter, Moment.EXPIRES, None, sources[fighter.cell], lambda it: it.trait in grounds)
    for terrain, under in dict.fromkeys((each.terrain, each.under) for each in ending):
        over = (each.cell for each in ending if each.under == under)
        cells = (cell for cell in over if state.board.ground(cell).name == terrain)
        play.emit(*repainted(state, cells, under, f"the end of {terrain}"))
