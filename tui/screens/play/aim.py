"""The form of an action that is aimed at a cell."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from fistful.sim.grid import Cell, parse_label
from fistful.sim.model.state import AnyState
from fistful.sim.model.views import Entry, Form
from fistful.tui.widgets.form import FormView


class AimView(FormView):
    """While its cell has the focus, the arrows move the map's cursor. The cell can be typed too."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "steer(-1, 0)", priority=True),
        Binding("right", "steer(1, 0)", priority=True),
        Binding("up", "steer(0, -1)", priority=True),
        Binding("down", "steer(0, 1)", priority=True),
    ]

    class Steered(Message):
        def __init__(self, by: tuple[int, int]) -> None:
            super().__init__()
            self.by = by

    def __init__(self, state: AnyState, form: Form, cursor: Cell) -> None:
        super().__init__(state, form)
        self._box = next(self.controls[field.field] for field in form.inputs if field.entry is Entry.CELL)
        self._cursor = cursor

    def on_mount(self) -> None:
        """The game chooses where it starts, unless the cursor has been put somewhere."""
        if self.state.decider is not None and self._cursor != self.state.decider.at:
            self.fill(Entry.CELL, self._cursor)
        self.call_later(self._box.focus)

    @property
    def cell(self) -> Cell:
        """Off the map while what is typed is no cell."""
        return parse_label(self._box.value) or (-1, -1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "steer" or self._box.has_focus

    def action_steer(self, across: int, down: int) -> None:
        self.post_message(self.Steered((across, down)))


def view_of(state: AnyState, form: Form, cursor: Cell) -> FormView:
    at_a_cell = any(field.entry is Entry.CELL for field in form.inputs)
    return AimView(state, form, cursor) if at_a_cell else FormView(state, form)
