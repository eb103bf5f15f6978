"""A turn that the planner suggests: its steps in words, and its course on the map."""

from rich.text import Text
from textual.containers import VerticalScroll
from textual.widgets import Static

from fistful.sim.bots.planner.suggestion import Foreseen, suggest
from fistful.sim.grid import Cell, label, parse_label
from fistful.sim.model.commands import Move
from fistful.sim.model.state import State
from fistful.sim.rules.movement import route_to
from fistful.sim.story import previews
from fistful.tui.widgets.form import CANCEL
from fistful.tui.widgets.keybar import Hint, bindings
from fistful.tui.widgets.map.tiles import Overlay
from fistful.tui.widgets.text import faint, heading, lines_of, one_line, stack


def format_step(step: Foreseen) -> str:
    command = step.command
    if isinstance(command, Move):
        return f"Move to {label(command.to)}"
    target, using, mp = (getattr(command, key, None) for key in ("target", "using", "mp"))
    aim = f" {target}" if target and target != step.state.active else ""
    action = command.kind.replace("_", " ").capitalize()
    if using:
        action = f"{using[0].upper()}{using[1:]} on" if aim else using.capitalize()
    return one_line(action + aim + (f", with {mp} MP" if mp else ""))


def _row(number: int, step: Foreseen) -> Text:
    preview = previews.preview(step.state, step.command)
    odds = f"  {one_line(preview.summary)}" if preview else ""
    return Text.assemble(heading(f"{number} "), format_step(step), faint(odds))


def _aimed_at(step: Foreseen) -> Cell | None:
    target = getattr(step.command, "target", "")
    return step.state.fighters[target].at if target in step.state.fighters else parse_label(target)


class Suggestion(VerticalScroll):
    HINTS = (Hint("Enter", "Play it", "confirm"), CANCEL)
    BINDINGS = bindings({"Enter": "screen.confirm", "Esc": "screen.cancel"})

    def __init__(self, state: State) -> None:
        self.steps = suggest(state)
        moves = [(step.state, step.command) for step in self.steps if isinstance(step.command, Move)]
        path = [cell for at, move in moves for cell in route_to(at, at.fighters[move.who], move.to).cells]
        self.overlay = Overlay(path=tuple(path), area=frozenset(filter(None, map(_aimed_at, self.steps))))
        self.end = moves[-1][1].to if moves else state.fighters[state.active or ""].cell
        """Where the turn would end."""
        self.title = f"A turn for {one_line(state.active or '')}"
        self._text = stack(*(_row(number, step) for number, step in enumerate(self.steps, 1)))
        super().__init__(Static(self._text))

    def lines(self, width: int, stacked: bool) -> int:
        return lines_of(self._text, width)

    def on_mount(self) -> None:
        self.focus()
