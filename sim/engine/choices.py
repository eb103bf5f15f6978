"""What can be done now. Screens and programs ask here, and work out no rule for themselves."""

from collections.abc import Iterator
from itertools import product

from fistful.sim.engine.attack_forms import action_forms, aimed_first, reply_forms, turn_forms
from fistful.sim.engine.loop import refusal
from fistful.sim.model import commands
from fistful.sim.model.commands import Command, EndTurn, Flee, Move, NextFight
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Entry, Form, Input
from fistful.sim.rules.movement import destinations


def forms(state: State) -> list[Form]:
    """The actions open to whoever must decide, besides moving: its replies, or those of its turn."""
    fighter = state.decider
    if fighter is None:
        return []
    if state.pending is not None:
        return reply_forms(state)
    leaving = Form("Flee", Flee(fighter.name), key="f"), Form("End turn", EndTurn(fighter.name), key="e")
    return [*turn_forms(state, fighter), *action_forms(state, fighter), *leaving]


def downtime_forms(state: State, fighter: Fighter) -> list[Form]:
    """What a fighter can do when there is no fight."""
    return aimed_first(form for part in state.game.parts for form in part.downtime_forms(state, fighter))


def table_forms(fighter: Fighter) -> list[Form]:
    """The talk around a check: describe, declare and narrate."""
    text = Input("text", "Text", Entry.TEXT)
    return [
        Form("Describe", commands.Describe(), (text,), "d"),
        Form("Declare", commands.Declare(fighter.name), (text,), "l"),
        Form("Narrate", commands.Narrate(), (text, Input("consequence", "Consequence", Entry.TEXT)), "n"),
    ]


def variants(form: Form) -> Iterator[Command]:
    """The form's command for every mix of its choices and flags. Numbers and text stay as they start."""
    options = {
        field.field: (False, True) if field.entry is Entry.FLAG else field.choices
        for field in form.inputs
        if field.entry in (Entry.FIGHTER, Entry.AIM, Entry.CHOICE, Entry.FLAG)
    }
    for values in product(*options.values()):
        yield form.fill(dict(zip(options, values, strict=True)))


def legal_commands(state: State) -> list[Command]:
    """Every move and every legal variant of every form. The GM's changes and talk are left out."""
    offered = forms(state)
    if state.at_peace and state.pending is None:
        offered += [form for fighter in state.standing() for form in downtime_forms(state, fighter)]
        offered.append(Form("Next fight", NextFight()))
    candidates = dict.fromkeys(command for form in offered for command in variants(form))
    legal = [command for command in candidates if refusal(state, command) is None]
    if state.pending is None and (mover := state.decider):
        legal += [Move(mover.name, to=cell) for cell in destinations(state, mover)]
    return legal
