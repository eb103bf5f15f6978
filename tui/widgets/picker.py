"""Choosing some of the fighters: one by one, or a team at once."""

from collections.abc import Container

from rich.text import Text
from textual import on
from textual.events import Mount
from textual.widgets import OptionList

from fistful.sim.model.sheet import Control
from fistful.sim.model.state import State
from fistful.tui.widgets.cards import name_text
from fistful.tui.widgets.dialogs import Dialog, question
from fistful.tui.widgets.keybar import Hint, KeyBar, bindings
from fistful.tui.widgets.stepper import Stepper

_GROUPS = {"everyone": tuple(Control), "players": (Control.HUMAN,), "nobody": ()}


def _teams(state: State) -> list[tuple[str, ...]]:
    return [tuple(f.name for f in state.fighters.values() if f.team == team) for team in state.teams]


class Picker(Dialog[tuple[str, ...]]):
    """Gives back the names that are ticked."""

    HINTS = (Hint("↑↓ Space", "Tick"), Hint("Enter", "Done", "done"), Hint("Esc", "Back", "dismiss"))
    BINDINGS = bindings({"Space": "tick", "Enter": "done"}, priority=True)

    def __init__(self, state: State, title: str, words: str, ticked: Container[str]) -> None:
        groups = [Hint(group[0], group.capitalize(), f"only('{group}')") for group in _GROUPS]
        teams = [Hint(str(index + 1), team, f"team({index})") for index, team in enumerate(state.teams)]
        self._list = OptionList(compact=True)
        super().__init__(title, question(words), self._list, KeyBar(*teams, *groups))
        self._state, self._ticked = state, {name for name in state.fighters if name in ticked}

    @on(Mount)
    def _show(self) -> None:
        place = self._list.highlighted or 0
        self._list.set_options(
            Text.assemble("[x] " if name in self._ticked else "[ ] ", name_text(self._state, fighter))
            for name, fighter in self._state.fighters.items()
        )
        self._list.highlighted = place

    def _toggle(self, names: set[str]) -> None:
        self._ticked = self._ticked - names if names <= self._ticked else self._ticked | names
        self._show()

    @on(OptionList.OptionSelected)
    def action_tick(self) -> None:
        self._toggle({list(self._state.fighters)[self._list.highlighted or 0]})

    def action_team(self, index: int) -> None:
        self._toggle(set(_teams(self._state)[index]))

    def action_only(self, group: str) -> None:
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
