"""Choosing some of the fighters: one by one, or a team at once."""

from collections.abc import Container
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, OptionList, Static

from fistful.sim.model.sheet import Control
from fistful.sim.model.state import State
from fistful.tui.theme import palette_of, team_mark, team_style
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import Hint
from fistful.tui.widgets.stepper import Stepper
from fistful.tui.widgets.text import one_line, plain


class Picker(Dialog[tuple[str, ...] | None]):
    """Gives back the names that are ticked, or None if cancelled."""

    AUTO_FOCUS = "OptionList"
    HINTS = (
        Hint("↑↓ Space", "Tick"),
        Hint("1-9", "A whole team"),
        Hint("Enter", "Accept"),
        Hint("Esc", "Back"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Tick"),
        Binding("e", "choose('everyone')", "Everyone"),
        Binding("p", "choose('players')", "Players"),
        Binding("n", "choose('nobody')", "Nobody"),
        Binding("enter", "done", "Done", priority=True),
        Binding("escape", "dismiss(None)", "Cancel"),
    ]

    def __init__(self, state: State, title: str, question: str, ticked: Container[str]) -> None:
        super().__init__()
        self._state, self._title, self._question = state, title, question
        self._ticked = {name for name in state.fighters if name in ticked}
        self._teams = [[f.name for f in state.fighters.values() if f.team == team] for team in state.teams]
        self._rows: list[list[str]] = []
        """Whom each line of the list ticks."""
        self._list = OptionList(compact=True)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = plain(self._title)
            yield Static(plain(self._question), classes="question")
            yield self._list
            with Horizontal(classes="buttons"):
                yield Button("Done", "primary", id="done", action="screen.done", compact=True)
                for group in ("everyone", "players", "nobody"):
                    label = f"{group.capitalize()} ({group[0]})"
                    yield Button(label, id=group, action=f"screen.choose('{group}')", compact=True)

    def on_mount(self) -> None:
        for button in self.query(Button):
            button.can_focus = False
        self._show()

    def _box(self, names: list[str]) -> str:
        ticked = self._ticked.intersection(names)
        return "[x]" if len(ticked) == len(names) else "[-]" if ticked else "[ ]"

    def _show(self) -> None:
        place, palette, lines = self._list.highlighted or 0, palette_of(self.app), []
        self._rows = []
        for index, (team, names) in enumerate(zip(self._state.teams, self._teams, strict=True)):
            title = (one_line(f"{team_mark(index)} {team}"), team_style(palette, index))
            lines.append(Text.assemble(f" {index + 1 if index < 9 else ' '} {self._box(names)} ", title))
            self._rows.append(names)
            if names != [team]:
                lines += [Text(one_line(f"     {self._box([name])} {name}")) for name in names]
                self._rows += [[name] for name in names]
        self._list.set_options(lines)
        self._list.highlighted = place

    def _toggle(self, names: list[str]) -> None:
        self._ticked = self._ticked - {*names} if self._ticked >= {*names} else self._ticked | {*names}
        self._show()

    def action_tick(self) -> None:
        self._toggle(self._rows[self._list.highlighted or 0])

    def on_option_list_option_selected(self) -> None:
        self.action_tick()

    def on_key(self, event: events.Key) -> None:
        if event.key in tuple("123456789")[: len(self._teams)]:
            self._toggle(self._teams[int(event.key) - 1])

    def action_choose(self, group: str) -> None:
        controls = {"everyone": tuple(Control), "players": (Control.HUMAN,), "nobody": ()}[group]
        self._ticked = {f.name for f in self._state.fighters.values() if f.control in controls}
        self._show()

    def action_done(self) -> None:
        self.dismiss(tuple(name for name in self._state.fighters if name in self._ticked))


class Several(Stepper):
    """A field for some fighters. The arrows go through each one and each team, and Space ticks any."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "pick", show=False)]

    def __init__(self, state: State, value: tuple[str, ...], name: str) -> None:
        teams = (tuple(f.name for f in state.fighters.values() if f.team == team) for team in state.teams)
        super().__init__(list(dict.fromkeys([*zip(state.fighters), *teams, value])), value, name=name)
        self._state = state

    def action_pick(self) -> None:
        def picked(names: tuple[str, ...] | None) -> None:
            if names:
                self.choices = self.ring = list(dict.fromkeys([*self.choices, names]))
                self.value = names

        self.app.push_screen(
            Picker(self._state, "Who", "Tick each one, or a whole team.", self.value), picked
        )
