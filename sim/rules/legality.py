"""Who may act now. Every game's deciders start here."""

from fistful.sim.grid import Cell, label
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.util.errors import IllegalAction, OutOfTurn
from fistful.sim.util.words import count, known_name

_ABSENT = {
    Status.DOWN: "is down",
    Status.DEAD: "is dead",
    Status.FLED: "has fled",
    Status.WAITING: "has not arrived",
}


def named(state: State, who: str) -> Fighter:
    """The fighter called `who`, or with no name, whoever must decide."""
    fighter = state.fighter(who) if who else state.decider
    if fighter is None:
        raise IllegalAction("say who does this")
    return fighter


def require_no_request(state: State) -> None:
    if state.pending is not None:
        raise IllegalAction(f"{state.pending.who} must answer the attack first")


def require_up(fighter: Fighter) -> None:
    if fighter.status is not UP:
        raise IllegalAction(f"{fighter.name} {_ABSENT[fighter.status]}")


def require_present(fighter: Fighter) -> None:
    if fighter.at is None:
        raise IllegalAction(f"{fighter.name} {_ABSENT[fighter.status]}")


def on_turn(state: State, who: str) -> Fighter:
    """The fighter called `who`, if it is its turn."""
    if who == state.active and state.pending is None and state.fighters[who].status is UP:
        return state.fighters[who]
    require_no_request(state)
    if state.ended:
        raise IllegalAction("the fight is over")
    fighter = named(state, who)
    if fighter.status is not Status.WAITING:
        require_up(fighter)
    if fighter.name == state.active:
        return fighter
    raise OutOfTurn(f"it is {state.active}'s turn, not {fighter.name}'s")


def at_leisure(state: State, who: str) -> Fighter:
    """The fighter called `who`, if it may act. In peace there are no turns to wait for."""
    if not state.at_peace:
        return on_turn(state, who)
    require_no_request(state)
    fighter = named(state, who)
    require_up(fighter)
    return fighter


def require_peace(state: State, what: str) -> None:
    require_no_request(state)
    if not state.at_peace:
        raise IllegalAction(f"there is no time for {what} during a fight, while enemies are standing")


def target_of(state: State, actor: Fighter, name: str) -> Fighter:
    """Someone else on the map for `actor` to attack."""
    if not name:
        raise IllegalAction("say who the target is")
    target = state.fighter(name)
    if target is actor:
        raise IllegalAction(f"{actor.name} cannot be their own target")
    require_present(target)
    return target


def require_distance(distance: int, target: str, what: str, near: int, far: int, ranged: bool = True) -> None:
    away = f"{target} is {count(distance, 'cell')} away"
    if distance < near:
        raise IllegalAction(f"{away}, inside {what}'s minimum range of {near}")
    if distance > far:
        raise IllegalAction(f"{away}, beyond {what}'s {'range' if ranged else 'reach'} of {far}")


def require_reach(
    state: State, actor: Fighter, target: Fighter, what: str, near: int, far: int, ranged: bool
) -> None:
    if actor.at and target.at and state.board.reaches(actor.at, target.at, near, far):
        return
    require_present(target)
    require_distance(state.board.distance(actor.cell, target.cell), target.name, what, near, far, ranged)
    raise IllegalAction(f"a wall blocks the line of sight to {target.name} at {label(target.cell)}")


def require_footing(state: State, fighter: Fighter) -> None:
    """Only the dead can lie where nobody could stand, so such a body must be moved before it is revived."""
    if fighter.at and not state.board.is_passable(fighter.at):
        ground = state.board.ground(fighter.at).name
        raise IllegalAction(f"{fighter.name} lies in the {ground}; place it on open ground first")


def require_attribute(state: State, name: str) -> None:
    known_name(name, state.game.file.attributes, "there is no attribute")


def require_on_map(state: State, cell: Cell) -> None:
    if cell not in (board := state.board):
        raise IllegalAction(f"{list(cell)} is off the map, which is {board.width} by {board.height}")
