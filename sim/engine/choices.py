"""What can be done now. Screens and programs ask here, and work out no rule for themselves."""

from collections.abc import Iterator
from itertools import product

from fistful.sim.engine.attack_forms import action_forms, aimed_first, number_forms, reply_forms, turn_forms
from fistful.sim.engine.hand_forms import hand_forms, newcomer_form
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Cell
from fistful.sim.model import commands
from fistful.sim.model.commands import Command, EndTurn, Flee, Move, NextFight
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Entry, Form, Input
from fistful.sim.rules.movement import destinations
from fistful.sim.rules.placement import nearest_free
from fistful.sim.util import limits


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


def gm_forms(state: State, fighter: Fighter, cell: Cell) -> list[Form]:
    """The GM's changes, set up for one fighter and one cell, or the nearest that is free."""
    taken = {other.at for other in state.fighters.values() if other.at}
    free = (cell in state.board and nearest_free(state.board, cell, taken)) or cell
    name = fighter.name
    who = Input("who", "Fighter", Entry.FIGHTER, tuple(state.fighters))
    place = state.order.index(name) + 1 if name in state.order else 1
    bonus = (
        Input("name", "Name", Entry.TEXT),
        Input("value", "Value", Entry.NUMBER, low=-20, high=20),
        Input("rounds", "Rounds (0: next roll)", Entry.NUMBER, high=limits.ROUNDS),
    )
    position = Input("position", "Place", Entry.NUMBER, low=1, high=len(state.order))
    return [
        *hand_forms(state, fighter, cell),
        *number_forms(state, fighter),
        Form("Bonus or penalty", commands.Grant(name, value=1), (*bonus, who), "b"),
        Form("Move anyone", commands.Place(name, to=free), (who, Input("to", "Cell", Entry.CELL)), "m"),
        Form("Turn order", commands.Reorder(name, place), (who, position), "o"),
        newcomer_form(state, free),
        Form("Remove a fighter", commands.RemoveFighter(name), (who,), "x"),
        Form("Write a note", commands.Note(), (Input("text", "Note", Entry.TEXT),), "n"),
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
