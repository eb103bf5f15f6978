"""Turning a form on a target, for any game. What is legal is found by asking `refusal`."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from attrs import evolve

from fistful.sim.engine.choices import variants
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Cell, Route, parse_label
from fistful.sim.mechanics.definitions import Action, Side
from fistful.sim.mechanics.in_play import effects_of
from fistful.sim.model.commands import Act, Command, Move
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.model.views import Entry, Form, Input
from fistful.sim.rules import action_checks, context, movement, step_odds
from fistful.sim.rules.attack_options import attack_options
from fistful.sim.rules.attacks import can_make

_WEIGHED = 300
"""The cells that are compared for an area, of those nearest to the enemy and the actor."""


def target_field(form: Form) -> Input | None:
    """The field that says whom it is done to. `who`, in the GM's forms, is no target."""
    return next((f for f in form.inputs if f.entry is Entry.FIGHTER and f.field != "who"), None)


def target_of(form: Form) -> Any:
    field = target_field(form)
    return getattr(form.command, field.field) if field else None


def workable(state: State, form: Form) -> Command | None:
    """The form's command if it is legal, or else the first with other choices, such as of weapon, that is."""
    choices = tuple(field for field in form.inputs if field.entry is Entry.CHOICE)
    tries = (form.command, *(variants(evolve(form, inputs=choices)) if choices else ()))
    return next((command for command in tries if refusal(state, command) is None), None)


def _pointed(form: Form, name: str) -> Form:
    field = target_field(form)
    return evolve(form, command=form.fill({field.field: name})) if field else form


def turned_on(state: State, form: Form, name: str) -> Form:
    """The form with this target, and with choices that work on it if there are any."""
    form = _pointed(form, name)
    return evolve(form, command=workable(state, form) or form.command)


def is_friendly(state: State, form: Form) -> bool:
    """Whether the game starts this form on one of the actor's own side."""
    actor = state.fighters.get(getattr(form.command, "who", ""))
    usual = state.fighters.get(target_of(form))
    return actor is not None and usual is not None and actor.team == usual.team


def _needs_help(state: State, fighter: Fighter) -> bool:
    noted = any(any(part.card_notes(fighter)) for part in state.game.parts)
    return fighter.hp_left < fighter.hp or noted or bool(fighter.ability)


def _promise(state: State, actor: Fighter, enemy: Fighter) -> float:
    """How much of what an enemy has left one action could be expected to take. Finishing it counts double."""
    left, best = max(1, enemy.hp_left), 0.0
    for option in (each for each in attack_options(state, actor) if can_make(state, actor, each, enemy)):
        amounts = step_odds.damage_odds(context.as_if_in_reach(state, actor, option, enemy)).items()
        share = sum(chance * (2 if amount >= left else amount / left) for amount, chance in amounts)
        best = max(best, share / max(1, option.ap))
    return round(best, 9)


def likely_targets(state: State, form: Form) -> list[str]:
    """Those it can be done to, best first. If none of the side it is meant for can, the likeliest leads.

    The dead are left out, and so is whoever needs no help while a friend is hurt.
    """
    field, actor = target_field(form), state.fighters.get(getattr(form.command, "who", ""))
    if field is None or actor is None:
        return []
    friendly = is_friendly(state, form)
    living = [f for f in map(state.fighters.get, field.choices) if f and f.status is not Status.DEAD]
    if friendly and living and living[0].hp_left < living[0].hp:
        living = [fighter for fighter in living if _needs_help(state, fighter)]
    legal = [fighter for fighter in living if workable(state, _pointed(form, fighter.name))]

    def meant(fighter: Fighter) -> bool:
        return fighter.team == actor.team if friendly else fighter.team != actor.team and fighter.status is UP

    best = list(filter(meant, legal))
    if not friendly and len(best) > 1:
        best.sort(key=lambda enemy: _promise(state, actor, enemy), reverse=True)
    ranked = [*(best or list(filter(meant, living))[:1]), *(f for f in legal if not meant(f))]
    return [fighter.name for fighter in ranked]


def cell_field(form: Form) -> Input | None:
    """The field that says which cell an action is aimed at."""
    return next((field for field in form.inputs if field.entry is Entry.AIM), None)


def _action_of(state: State, command: Command) -> tuple[Fighter, Action] | None:
    if not isinstance(command, Act):
        return None
    return state.fighters[command.who], state.mechanics.actions[command.using]


def _is_kindly(action: Action) -> bool:
    verbs = {effect.verb for effect in effects_of(action)}
    helps = bool(verbs & {"heal", "remove"}) and "damage" not in verbs and not action.attack
    return action.affects is Side.ALLIES or (action.affects is Side.EVERYONE and helps)


def _on_best_cell(state: State, form: Form, field: Input) -> Form:
    """Where it touches most of those it is meant for, and fewest of the rest.

    One that only changes the ground or puts someone there starts on a free cell, toward the enemy.
    """
    taken = _action_of(state, form.command)
    if taken is None or refusal(state, form.command):
        return form
    (actor, action), kindly = taken, _is_kindly(taken[1])
    builds = {effect.verb for effect in effects_of(action)} <= {"terrain", "summon", "place", "say"}
    occupied, foes = {each.at for each in state.standing()}, [each.cell for each in state.enemies(actor)]

    def score(choice: str) -> tuple[int, int]:
        cell = parse_label(choice) or actor.cell
        if builds and not action.area:
            return cell not in occupied, -min((state.board.distance(cell, foe) for foe in foes), default=0)
        within = action_checks.touched(state, actor, action, cell)
        return sum(2 if (each.team == actor.team) == kindly else -3 for each in within), 0

    best_first = sorted(field.choices[:_WEIGHED], key=score, reverse=True)
    tries = (form.fill({field.field: each}) for each in best_first)
    return evolve(form, command=next((each for each in tries if not refusal(state, each)), form.command))


def area_of(state: State, command: Command) -> frozenset[Cell]:
    """The cells that an action would fall on, without those of anyone standing there whom it would spare."""
    if (taken := _action_of(state, command)) is None or refusal(state, command):
        return frozenset()
    assert isinstance(command, Act)
    (actor, action), underway = taken, action_checks.plan(state, taken[0], command).underway
    cells = {each.name: each.cell for each in state.standing()}
    spared = {*cells.values()} - {cells.get(name) for name in underway.targets}
    return frozenset(action_checks.covered(state, actor.cell, action, underway.cell)) - spared


def on_best_target(state: State, form: Form) -> Form:
    if field := cell_field(form):
        return _on_best_cell(state, form, field)
    return next((turned_on(state, form, name) for name in likely_targets(state, form)), form)


class Approach(NamedTuple):
    """A move, and the action that it makes possible."""

    move: Move
    route: Route
    there: State
    """The fight as it would stand after the move."""
    form: Form


def approach(
    state: State, mover: Fighter, forms: Iterable[Form], danger: Callable[[Cell], int]
) -> Approach | None:
    """The cheapest move after which one of the forms is legal. Of equals, the one into least `danger`."""
    forms, there, costs = list(forms), state.copy(), movement.destinations(state, mover)
    for cell in sorted(costs, key=lambda cell: (costs[cell], danger(cell))) if forms else ():
        route = movement.route_to(state, mover, cell)
        there.fighters[mover.name] = mover.copy()
        movement.moved(mover, route).apply(there)
        for form in forms:
            if command := workable(there, form):
                return Approach(Move(mover.name, to=cell), route, there, evolve(form, command=command))
    return None
