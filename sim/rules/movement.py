"""Moving on the map, in every game."""

from fistful.sim.grid import Cell, label
from fistful.sim.grid.masks import Mask
from fistful.sim.grid.paths import Paths, Route, walk
from fistful.sim.model.commands import Command, Flee, Move
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event, Fled, Interrupted, Moved
from fistful.sim.model.state import UP, AnyState, BaseFighter
from fistful.sim.rules.legality import on_turn
from fistful.sim.rules.registry import game_of
from fistful.sim.util.errors import IllegalAction


def paths_and_room(state: AnyState, mover: BaseFighter, budget: int = 0) -> tuple[Paths, Mask]:
    """Its cheapest ways from where it stands, and the cells that nobody of its own size stands in.

    It may pass through allies, but not enemies. The paths ignore enemies too far away to touch a move of
    its speed, its movement or `budget`, so that most positions share their paths with others.
    """
    board, here, team, size = state.board, mover.cell, mover.team, mover.sheet.size
    enemies, taken, mask = [], [], board.layout.mask
    for other in state.fighters.values():
        if other.status is UP:
            if other.team != team:
                enemies.append(other.at)
            if other.sheet.size is size:
                taken.append(other.at)
    near = board.band(here, 0, max(budget, mover.movement, mover.sheet.speed) - 1)
    return board.paths(here, mover.odd_diagonal, mask(enemies) & near), ~mask(taken)


def crowded(state: AnyState, mover: BaseFighter) -> dict[Cell, str]:
    """The cells it cannot end a move in, and who of its own size stands in each."""
    size = mover.sheet.size
    return {
        other.at: other.name
        for other in state.fighters.values()
        if other.status is UP and other.sheet.size is size and other is not mover
    }


def destinations(state: AnyState, mover: BaseFighter, budget: int | None = None) -> dict[Cell, int]:
    """The other cells it can end a move in, cheapest first, with their costs."""
    if mover.status is not UP or game_of(state).pinned(mover):
        return {}
    layout, budget = state.board.layout, mover.movement if budget is None else budget
    paths, free = paths_and_room(state, mover, budget)
    return {cell: cost for cost, ring in paths.rings(budget) for cell in layout.cells(ring & free)}


def require_room(state: AnyState, mover: BaseFighter, cell: Cell) -> None:
    board = state.board
    if cell not in board:
        raise IllegalAction(f"{list(cell)} is off the map, which is {board.width} by {board.height}")
    if not board.is_passable(cell):
        raise IllegalAction(f"{label(cell)} is a {board.ground(cell).name}")
    if occupant := crowded(state, mover).get(cell):
        raise IllegalAction(f"{label(cell)} is occupied by {occupant}")


def require_free_to_move(state: AnyState, mover: BaseFighter) -> None:
    if reason := game_of(state).pinned(mover):
        raise IllegalAction(reason)


def require_movement(mover: BaseFighter, route: Route) -> None:
    if route.cost > mover.movement:
        raise IllegalAction(
            f"{label(route.cells[-1])} costs {route.cost} to reach, and {mover.name} has {mover.movement}"
            f" left of a speed of {mover.sheet.speed}"
        )


def route_to(state: AnyState, mover: BaseFighter, to: Cell) -> Route:
    """The path that a move would take."""
    require_free_to_move(state, mover)
    if to == mover.at:
        raise IllegalAction(f"{mover.name} is already at {label(to)}")
    paths, free = paths_and_room(state, mover)
    if not (state.board.is_passable(to) and state.board.layout.bit(to) & free):
        require_room(state, mover, to)
    route = paths.route(to)
    if route is None:
        raise IllegalAction(f"there is no path to {label(to)}: terrain or enemies block the way")
    require_movement(mover, route)
    return route


def travel(state: AnyState, mover: BaseFighter, route: Route, command: Command) -> list[Event]:
    """Follow a route. If a step provokes an attack, stop short, and end on `Interrupted(command)`."""
    game, here = game_of(state), mover.cell
    stop: list[Event] = []
    for index, there in enumerate(route.cells):
        if request := game.provoked(state, mover, here, there):
            stop = [*request, Interrupted(command)]
            route = walk(state.board, mover.cell, route.cells[:index], mover.odd_diagonal) or route
            break
        here = there
    if not route.cells:
        return stop
    moved = Moved(mover.name, route.cells, route.cost, mover.movement - route.cost, route.odd_diagonal)
    return [*game.displaced(state, mover), moved, *stop]


def decide_move(state: AnyState, command: Move, dice: Dice) -> list[Event]:
    mover = on_turn(state, command.who)
    return travel(state, mover, route_to(state, mover, command.to), command)


def decide_flee(state: AnyState, command: Flee, dice: Dice) -> list[Event]:
    runner, game = on_turn(state, command.who), game_of(state)
    require_free_to_move(state, runner)
    if not state.board.on_edge(runner.cell):
        raise IllegalAction(f"{runner.name} must reach the map's edge to flee")
    if request := game.provoked(state, runner, runner.cell, None):
        return [*request, Interrupted(command)]
    return [*game.displaced(state, runner), Fled(runner.name)]
