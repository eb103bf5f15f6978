"""The form of an action that is aimed at a cell."""

import re
from typing import cast

from textual.widgets import Input

from fistful.sim.engine.aiming import cell_field
from fistful.sim.grid import Cell, label, parse_label
from fistful.sim.model.commands import Act
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Form
from fistful.tui.widgets.form import CANCEL, CONFIRM, FormView
from fistful.tui.widgets.keybar import Hint, bindings
from fistful.tui.widgets.map.view import MapView


class AimView(FormView):
    """While its cell has the focus, the arrows move the map's cursor. The cell can be typed too."""

    HINTS = (Hint("Arrows", "Aim"), Hint("Tab", "Field"), CONFIRM, CANCEL)
    BINDINGS = bindings({"← →": "steer({}, 0)", "↑ ↓": "steer(0, {})"}, priority=True)

    def __init__(self, state: State, form: Form) -> None:
        super().__init__(state, form)
        field = cell_field(form)
        assert field
        self._box = cast(Input, self.controls[field.field])
        self.range = frozenset(filter(None, map(parse_label, field.choices)))

    def pick(self, cell: Cell | None, fighter: Fighter | None) -> None:
        """The cell stays selected, so that typing replaces it."""
        if cell is not None:
            self._box.value = label(cell)
            self._box.select_all()

    def on_input_changed(self, message: Input.Changed) -> None:
        """A letter after a whole cell begins another."""
        if again := re.fullmatch(r"[A-Za-z]+[0-9]+([A-Za-z].*)", message.value):
            message.input.value = again[1]

    @property
    def cell(self) -> Cell:
        """Off the map while what is typed is no cell."""
        return parse_label(self._box.value) or (-1, -1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "steer" or self._box.has_focus

    def action_steer(self, across: int, down: int) -> None:
        self.screen.query_one(MapView).action_step(across, down)


def view_of(state: State, form: Form) -> FormView:
    """One with an area is `wide`, as its odds take a line for each fighter."""
    view = AimView(state, form) if cell_field(form) else FormView(state, form)
    wide = isinstance(form.command, Act) and state.mechanics.actions[form.command.using].spreads
    return view.set_class(wide and bool(form.inputs), "wide")
