"""Commands as plain mappings, in the words of a scenario's script."""

from collections.abc import Mapping
from typing import Any

from fistful.sim.engine.gm_forms import gm_forms
from fistful.sim.model.commands import Choose, Command, Defend
from fistful.sim.model.die import ScriptedFaces
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules import gm
from fistful.sim.rules.game import Game
from fistful.sim.scenario.nodes import Node, Report, as_refusal, from_plain
from fistful.sim.scenario.scalars import Context
from fistful.sim.scenario.script import StepShape
from fistful.sim.scenario.shapes import plain_keys
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import keys_of


def write_action(command: Command) -> dict[str, Any]:
    """Keys at their defaults are left out, and a cell is [column, row] as it is in an outcome."""
    keys = keys_of(type(command))
    action: dict[str, Any] = {"do": command.kind}
    for key, written in plain_keys(command).items():
        value = getattr(command, keys[key][0].name)
        action[key] = list(value) if isinstance(value, tuple) else written
    return action


def read_action(game: Game, action: Mapping[str, Any]) -> tuple[Command, ScriptedFaces | None]:
    """The one decision that a mapping stands for, and any dice that it gives."""
    report, shape = Report(), StepShape(game)
    with as_refusal():
        clean = shape.clean(from_plain(action, Node.empty(), report), report)
        report.finish()
        step = (clean and shape.build(clean, Context(report))) or report.stop()
    if step.defend not in (None, Defend()):
        raise IllegalAction(f"the defence is a decision of its own: give it next, as '{Defend.kind}'")
    if step.choose:
        raise IllegalAction(f"a choice is a decision of its own: give it next, as '{Choose.kind}'")
    return step.command, step.dice


def is_for_gm(state: State, fighter: Fighter, command: Command) -> bool:
    """Whether it is one of the GM's changes or the talk around them, and so no move of a player's."""
    own = (type(form.command) for form in gm_forms(state, fighter, (0, 0)))
    return type(command) in (*gm.DECIDERS, *own)
