"""Changing the ground, for good or for a few rounds."""

from collections.abc import Callable, Iterable, Sequence

from attrs import evolve

from fistful.sim.grid import Cell
from fistful.sim.mechanics.definitions import Moment, OwnTerrain
from fistful.sim.model.effect_events import Patched, TerrainSet
from fistful.sim.model.state import Fighter, Patch, State, Status
from fistful.sim.rules.moments import fire
from fistful.sim.rules.play import Play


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
    patches += (
        Patch(cell, terrain, under[cell], source.name, rounds)
        for cell in covered
        if rounds and under[cell] != terrain
    )
    if tuple(patches) != state.patches:
        play.emit(Patched(tuple(patches)))


def wear_away(play: Play, is_due: Callable[[str], bool]) -> None:
    """Count a round off the patches of the sources that are due. One that ends has its moment first."""
    state = play.state
    counted = [evolve(each, left=each.left - is_due(each.source)) for each in state.patches]
    if tuple(counted) == state.patches:
        return
    play.emit(Patched(tuple(each for each in counted if each.left)))
    ending = [
        each for each in counted if not each.left and state.board.ground(each.cell).name == each.terrain
    ]
    sources = {each.cell: each.source for each in ending}
    for fighter in [each for each in map(state.fighters.__getitem__, state.order) if each.at in sources]:
        if fighter.at in sources:
            fire(
                play,
                fighter,
                Moment.EXPIRES,
                credit=sources[fighter.cell],
                only=lambda active: isinstance(active.trait, OwnTerrain),
            )
    for terrain, under in dict.fromkeys((each.terrain, each.under) for each in ending):
        cells = (
            each.cell
            for each in ending
            if (state.board.ground(each.cell).name, each.under) == (terrain, under)
        )
        play.emit(*repainted(state, cells, under, f"the end of {terrain}"))
