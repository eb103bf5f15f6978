"""The forms of a designer's own actions."""

from fistful.sim.engine.attack_forms import mp_inputs
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Cell, label
from fistful.sim.mechanics.active_traits import actions_of
from fistful.sim.mechanics.definitions import Action, Aim, Onset
from fistful.sim.mechanics.words import format_price
from fistful.sim.model.commands import Act
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.model.views import Entry, Form, Input, targets
from fistful.sim.rules.aims import cost_of, options_for, plan, ready_in, span, uses_left
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.enlisting import weapon_options
from fistful.sim.rules.prices import Price
from fistful.sim.util.errors import IllegalAction

_TRIED = 300


def _people(state: State, actor: Fighter, action: Action) -> tuple[str, ...]:
    """Whom it could be aimed at, likeliest first."""
    others = [state.fighters[name] for name in targets(state, actor)]
    living = [fighter for fighter in others if fighter.status is not Status.DEAD]
    if action.target is Aim.ENEMY:
        return tuple(fighter.name for fighter in living if fighter.team != actor.team)
    if action.target is Aim.ANYONE:
        return (*(fighter.name for fighter in living), actor.name)
    side = (actor, *(fighter for fighter in living if fighter.team == actor.team))
    return tuple(fighter.name for fighter in sorted(side, key=lambda f: f.hp_left - f.hp))


def cells_in_range(state: State, actor: Fighter, action: Action) -> list[Cell]:
    """The cells that it could be aimed at: those of standing enemies first, and then the nearest."""
    board, here = state.board, actor.cell
    try:
        far = max(span(action, arm)[1] for arm in options_for(state, actor, action, None))
    except IllegalAction:
        return []
    enemies = {fighter.at for fighter in state.enemies(actor)}
    cells = (cell for cell in board.around(here, far) if board.in_view(here, cell))
    return sorted(cells, key=lambda cell: (cell not in enemies, cell == here, board.distance(here, cell)))


def format_limits(state: State, actor: Fighter, action: Action) -> list[str]:
    """Its uses left, and the round in which it is ready again."""
    left, ready = uses_left(actor, action), ready_in(actor, action)
    return [f"{left} left"] * (left is not None) + [f"ready in round {ready}"] * (ready > state.round)


def _price(state: State, actor: Fighter, action: Action, command: Act) -> Price:
    """One that is refused has the cost that can be known without a target or a weapon."""
    try:
        return plan(state, actor, command).price
    except IllegalAction:
        return cost_of(action, AttackContext(state, actor))


def _action_form(state: State, actor: Fighter, action: Action) -> Form:
    inputs = []
    choices: tuple[str, ...] = ()
    if action.target is Aim.CELL:
        choices = tuple(map(label, cells_in_range(state, actor, action)))
        inputs.append(Input("target", "Cell", Entry.AIM, choices))
    elif action.target is not Aim.SELF and (choices := _people(state, actor, action)):
        inputs.append(Input("target", "Target", Entry.FIGHTER, choices))
    if action.attack is Onset.WEAPON:
        weapons = tuple(each.name for each in weapon_options(state, actor))
        inputs += [Input("weapon", "Weapon", Entry.CHOICE, (None, *weapons))] * (len(weapons) > 1)
    tries = [Act(actor.name, action.name, target) for target in choices[:_TRIED] or ("",)]
    command = next((each for each in tries if refusal(state, each) is None), tries[0])
    price = _price(state, actor, action, command)
    inputs += mp_inputs(state, actor, price.get("mp", 0)) if action.rolls else ()
    costs = [format_price({what: amount}) for what, amount in price.items() if amount] or ["free"]
    note = ", ".join([*costs, *format_limits(state, actor, action)])
    return Form(action.name[:1].upper() + action.name[1:], command, tuple(inputs), note=note)


def action_forms(state: State, actor: Fighter) -> list[Form]:
    names = actions_of(state, actor) if actor.status is UP else ()
    return [_action_form(state, actor, state.mechanics.actions[name]) for name in names]
