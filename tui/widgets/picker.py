"""Choosing some of the fighters: one by one, or a team at once."""

from collections.abc import Container

from rich.text import Text
from textual import on
from textual.containers import Vertical
from textual.widgets import Button, OptionList

from fistful.sim.model.sheet import Control
from fistful.sim.model.state import State
from fistful.tui.widgets.cards import team_text
from fistful.tui.widgets.dialogs import Dialog, buttons, question
from fistful.tui.widgets.keybar import Hint, bindings
from fistful.tui.widgets.stepper import Stepper
from fistful.tui.widgets.text import one_line

_GROUPS = {"everyone": tuple(Control), "players": (Control.HUMAN,), "nobody": ()}


def _teams(state: State) -> list[tuple[str, ...]]:
    return [tuple(f.name for f in state.fighters.values() if f.team == team) for team in state.teams]


class Picker(Dialog[tuple[str, ...]]):
    """Gives back the names that are ticked."""

    HINTS = (
        Hint("↑↓ Space", "Tick"),
        Hint("1-9", "A whole team"),
        Hint("Enter", "Accept"),
        Hint("Esc", "Back"),
    )
    BINDINGS = bindings(
        {"Space": "tick", "Enter": "done"},
        {group[0]: f"choose('{group}')" for group in _GROUPS},
        {str(index + 1): f"team({index})" for index in range(9)},
        priority=True,
    )

    def __init__(self, state: State, title: str, words: str, ticked: Container[str]) -> None:
        self._list = OptionList(compact=True)
        groups = {f"{group.capitalize()} ({group[0]})": f"choose('{group}')" for group in _GROUPS}
        super().__init__(title, Vertical(question(words), self._list, buttons({"Done": "done", **groups})))
        self._state, self._teams = state, _teams(state)
        self._ticked = {name for name in state.fighters if name in ticked}
        self._rows: list[tuple[str, ...]] = []
        """Whom each line of the list ticks."""

    def on_mount(self) -> None:
        for button in self.query(Button):
            button.can_focus = False
        self._show()

    def _box(self, names: tuple[str, ...]) -> str:
        ticked = self._ticked.intersection(names)
        return "[x]" if len(ticked) == len(names) else "[-]" if ticked else "[ ]"

    def _show(self) -> None:
        place, lines, self._rows = self._list.highlighted or 0, [], []
        for number, (team, names) in enumerate(zip(self._state.teams, self._teams, strict=True), 1):
            start = f" {number if number < 10 else ' '} {self._box(names)} "
            lines.append(Text.assemble(start, team_text(self._state, team)))
            self._rows.append(names)
            if names != (team,):
                lines += [Text(one_line(f"     {self._box((name,))} {name}")) for name in names]
                self._rows += zip(names)
        self._list.set_options(lines)
        self._list.highlighted = place

    def _toggle(self, names: tuple[str, ...]) -> None:
        self._ticked = self._ticked - {*names} if self._ticked >= {*names} else self._ticked | {*names}
        self._show()

    @on(OptionList.OptionSelected)
    def action_tick(self) -> None:
        self._toggle(self._rows[self._list.highlighted or 0])

    def action_team(self, index: int) -> None:
        if index < len(self._teams):
            self._toggle(self._teams[index])

    def action_choose(self, group: str) -> None:
        self._ticked = {f.name for f in self._state.fighters.values() if f.control in _GROUPS[group]}
        self._show()

    def action_done(self) -> None:
        self.dismiss(tuple(name for name in self._state.fighters if name in self._ticked))


class Several(Stepper):
    """A field for some fighters. The arrows go through each one and each team, and Space ticks any."""

    BINDINGS = bindings({"Space": "pick"})

    def __init__(self, state: State, value: tuple[str, ...], name: str) -> None:
        super().__init__(list(dict.fromkeys([*zip(state.fighters), *_teams(state), value])), value, name=name)
        self._state = state

    def action_pick(self) -> None:
        def picked(names: tuple[str, ...]) -> None:
            if names:
                self.choices = self.ring = list(dict.fromkeys([*self.choices, names]))
                self.value = names

        Picker(self._state, "Who", "Tick each one, or a whole team.", self.value).open(picked)
