"""Moving on the map, in every game."""

from collections.abc import Sequence
from operator import attrgetter

from fistful.sim.grid import Cell, Mask, Paths, Route, label, walk
from fistful.sim.mechanics.definitions import Moment
from fistful.sim.mechanics.traits import forbidden
from fistful.sim.model.commands import Command, Flee, Move, Sprint
from fistful.sim.model.events import Fled, Interrupted, Moved, Sprinted
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules import attacks, legality, moments, prices, scope
from fistful.sim.rules.play import Play
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import listed

_AT = attrgetter("at")


def paths_of(state: State, mover: Fighter, budget: int = 0) -> Paths:
    """Its cheapest ways from where it stands.

    It may pass through allies, but not enemies: having entered one's cell, it can only step back. The paths
    ignore enemies too far away to touch a move of its speed, its movement or `budget`, so that most positions
    share their paths with others.
    """
    board, here, team = state.board, mover.cell, mover.team
    enemies = [other.cell for other in state.fighters.values() if other.team != team and other.status is UP]
    stride = mover.movement if mover.movement > mover.sheet.speed else mover.sheet.speed
    barred = board.layout.mask(enemies) & board.band(here, 0, (budget if budget > stride else stride) - 1)
    if mover.came_from and here in enemies:
        return board.paths(here, mover.odd_diagonal, barred, board.layout.bit(mover.came_from))
    return board.paths(here, mover.odd_diagonal, barred)


def room_for(state: State, mover: Fighter) -> Mask:
    """The cells that nobody of its own size stands in."""
    size, fighters = mover.sheet.size, state.fighters.values()
    return ~state.board.layout.mask([f.cell for f in fighters if f.status is UP and f.sheet.size is size])


def pinned(state: State, mover: Fighter) -> str | None:
    """Why the fighter cannot move."""
    if cause := forbidden(state, mover, "move"):
        return f"{mover.name} cannot move because of {cause}"
    return f"{mover.name} is held by {listed(mover.held_by)}, and cannot move" if mover.held_by else None


def crowded(state: State, mover: Fighter) -> dict[Cell, str]:
    """The cells it cannot end a move in, and who of its own size stands in each."""
    alike = (other for other in state.standing() if other.sheet.size is mover.sheet.size)
    return {other.cell: other.name for other in alike if other is not mover}


def destinations(state: State, mover: Fighter, budget: int | None = None) -> dict[Cell, int]:
    """The other cells it can end a move in, cheapest first, with their costs."""
    if mover.status is not UP or pinned(state, mover):
        return {}
    layout, budget = state.board.layout, mover.movement if budget is None else budget
    paths, free = paths_of(state, mover, budget), room_for(state, mover)
    return {cell: cost for cost, ring in paths.rings(budget) for cell in layout.cells(ring & free)}


def has_room(state: State, mover: Fighter, cell: Cell) -> bool:
    return state.board.is_passable(cell) and cell not in crowded(state, mover)


def require_way_out(state: State, mover: Fighter, first: Cell | None) -> None:
    """Refuse a `first` step that would take it through an enemy whose cell it has entered."""
    back, enemy = mover.came_from, next((each for each in state.enemies(mover) if each.at == mover.at), None)
    if back and enemy and first != back:
        way_back = f"only go back to {label(back)}"
        raise IllegalAction(f"{mover.name} cannot pass through the enemy {enemy.name}, {way_back}")


def require_room(state: State, mover: Fighter, cell: Cell) -> None:
    legality.require_on_map(state, cell)
    if not state.board.is_passable(cell):
        raise IllegalAction(f"{label(cell)} is a {state.board.ground(cell).name}")
    if occupant := crowded(state, mover).get(cell):
        raise IllegalAction(f"{label(cell)} is occupied by {occupant}")


def require_free_to_move(state: State, mover: Fighter) -> None:
    if reason := pinned(state, mover):
        raise IllegalAction(reason)


def require_movement(state: State, mover: Fighter, route: Route) -> None:
    if route.cost > mover.movement:
        left = f"{mover.movement} left of a speed of {scope.turn_number(state, mover, 'speed')}"
        end = label(route.cells[-1])
        raise IllegalAction(f"{end} costs {route.cost} to reach, and {mover.name} has {left}")


def route_to(state: State, mover: Fighter, to: Cell) -> Route:
    """The path that a move would take."""
    require_free_to_move(state, mover)
    if to == mover.at:
        raise IllegalAction(f"{mover.name} is already at {label(to)}")
    if not state.board.is_passable(to) or to in map(_AT, state.fighters.values()):
        require_room(state, mover, to)
    paths = paths_of(state, mover)
    route = paths.safest(to, mover.movement) if state.board.hazards else paths.route(to)
    if route is None:
        require_way_out(state, mover, None)
        raise IllegalAction(f"there is no path to {label(to)}: terrain or enemies block the way")
    require_movement(state, mover, route)
    return route


def moved(mover: Fighter, route: Route) -> Moved:
    return Moved(mover.name, route.cells, route.cost, mover.movement - route.cost, route.odd_diagonal)


def travel(play: Play, mover: Fighter, route: Route, command: Command) -> bool:
    """Follow a route, and say whether it got there.

    If a step provokes an attack it stops short, and ends on `Interrupted(command)`. It also stops where the
    ground that it enters leaves it unable to go on.
    """
    state, cells = play.state, route.cells
    game, board, here, done = state.game, state.board, mover.cell, 0

    watched = game.free_attacks(state.rules)

    def go(upto: int) -> None:
        is_whole = upto - done == len(cells)
        part = route if is_whole else walk(board, mover.cell, cells[done:upto], mover.odd_diagonal)
        if part and part.cells:
            play.emit(*game.displaced(mover), moved(mover, part))

    for index, there in enumerate(cells):
        if watched and (attack := attacks.provoked(state, mover, here, there)):
            go(index)
            attacks.make_free_attack(play, attack, None)
            play.emit(Interrupted(command))
            return False
        here = there
        if board.hazards and board.ground(there).hazard:
            go(index + 1)
            done = index + 1
            moments.fire(play, mover, Moment.ENTER)
            board, cells = state.board, (*cells[:done], *_still_open(state, mover, there, cells[done:]))
            if len(cells) < len(route.cells):
                break
    if done < len(cells):
        go(len(cells))
    moments.fire(play, mover, Moment.MOVE)
    return mover.at == route.cells[-1]


def _still_open(state: State, mover: Fighter, here: Cell, rest: Sequence[Cell]) -> Sequence[Cell]:
    """The rest of a route, or nothing if what has just happened `here` stops the mover."""
    if mover.at != here or mover.status is not UP or pinned(state, mover):
        return ()
    route, enemies = walk(state.board, here, rest, mover.odd_diagonal), {f.at for f in state.enemies(mover)}
    if not (rest and route and route.cost <= mover.movement) or enemies.intersection(rest[:-1]):
        return ()
    return rest if has_room(state, mover, rest[-1]) else ()


def decide_move(play: Play, command: Move) -> None:
    mover = legality.on_turn(play.state, command.who)
    travel(play, mover, route_to(play.state, mover, command.to), command)


def decide_flee(play: Play, command: Flee) -> None:
    state = play.state
    runner, game = legality.on_turn(state, command.who), state.game
    require_free_to_move(state, runner)
    if not state.board.on_edge(runner.cell):
        raise IllegalAction(f"{runner.name} must reach the map's edge to flee")
    if game.free_attacks(state.rules) and (attack := attacks.provoked(state, runner, runner.cell, None)):
        attacks.make_free_attack(play, attack, None)
        play.emit(Interrupted(command))
    else:
        play.emit(*game.displaced(runner), Fled(runner.name))


def decide_sprint(play: Play, command: Sprint) -> None:
    state = play.state
    runner, cells = legality.on_turn(state, command.who), state.game.sprint_cells(state.rules)
    require_free_to_move(state, runner)
    prices.require_allowed(state, runner, "sprint", "act")
    play.emit(Sprinted(runner.name, cells, prices.ap_after(runner), runner.movement + cells))
