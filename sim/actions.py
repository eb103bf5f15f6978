"""Commands as plain mappings, in the words of a scenario's script."""

from collections.abc import Mapping
from typing import Any

from sim import gm
from sim.commands import Command
from sim.engine import commands_of
from sim.errors import IllegalAction, InputError
from sim.game import AnyGame
from sim.games import game_of
from sim.given import ScriptedFaces
from sim.keys import keys_of
from sim.scenario.nodes import Node, Origin, Report, from_plain
from sim.scenario.scalars import Shelf
from sim.scenario.script import Step
from sim.scenario.shapes import record_of
from sim.state import AnyState, BaseFighter


def write_action(command: Command) -> dict[str, Any]:
    """Keys at their defaults are left out, and a cell is [column, row] as it is in an outcome."""
    keys = keys_of(type(command))
    action: dict[str, Any] = {"do": command.kind}
    for key, written in record_of(type(command)).write(command).items():
        value = getattr(command, keys[key][0].name)
        action[key] = list(value) if isinstance(value, tuple) else written
    return action


def read_action(game: AnyGame, action: Mapping[str, Any]) -> tuple[Command, ScriptedFaces | None]:
    """The one decision that a mapping stands for, and any dice that it gives."""
    report, shape = Report(), Step(commands_of(game))
    try:
        clean = shape.clean(from_plain(action, Node(None, "", Origin("")), report), report)
        report.finish()
        step = (clean and shape.build(clean, Shelf(report))) or report.stop()
    except InputError as error:
        raise IllegalAction("; ".join(problem.message for problem in error.problems)) from None
    if step.reply is not None and step.reply != type(step.reply)():
        raise IllegalAction(f"the defence is a decision of its own: give it next, as '{step.reply.kind}'")
    return step.command, step.dice


def is_for_gm(state: AnyState, fighter: BaseFighter, command: Command) -> bool:
    """Whether it is one of the GM's changes or the talk around them, and so no move of a player's."""
    own = (type(form.command) for form in game_of(state).gm_forms(state, fighter))
    return type(command) in gm.DECIDERS or type(command) in own
