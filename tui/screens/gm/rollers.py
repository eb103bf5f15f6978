"""Choosing whose dice are rolled at the table."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, OptionList, Static

from fistful.sim.model.sheet import Control
from fistful.sim.util.words import listed
from fistful.tui.session import Session
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.text import one_line


class Everyone(set[str]):
    """Also holds whoever comes later: a fighter that the GM adds, or one of the next fight."""

    def __contains__(self, name: object) -> bool:
        return True


def spell_rollers(session: Session) -> str:
    names = [name for name in session.state.fighters if name in session.typed]
    return "everyone" if len(names) == len(session.state.fighters) else listed(names) or "nobody"


class Rollers(Dialog[bool | None]):
    """Sets `session.typed`, and gives back None if cancelled."""

    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Tick"),
        Binding("e", "choose('everyone')", "Everyone"),
        Binding("p", "choose('players')", "Players"),
        Binding("n", "choose('nobody')", "Nobody"),
        Binding("enter", "done", "Done", priority=True),
        Binding("escape", "dismiss(None)", "Cancel"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._fighters = list(session.state.fighters.values())
        self._ticked = {fighter.name for fighter in self._fighters if fighter.name in session.typed}
        self._list = OptionList(compact=True)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Real dice", "Space tick  Enter done  Esc cancel"
            yield Static(
                "Whose rolls are typed in? Any one of them can still be left to the seed.", classes="question"
            )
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

    def _show(self) -> None:
        place = self._list.highlighted or 0
        self._list.set_options(
            Text(one_line(f" [{'x' if f.name in self._ticked else ' '}] {f.name}  ({f.team})"))
            for f in self._fighters
        )
        self._list.highlighted = place

    def action_tick(self) -> None:
        self._ticked ^= {self._fighters[self._list.highlighted or 0].name}
        self._show()

    def on_option_list_option_selected(self) -> None:
        self.action_tick()

    def action_choose(self, group: str) -> None:
        controls = {"everyone": tuple(Control), "players": (Control.HUMAN,), "nobody": ()}[group]
        self._ticked = {fighter.name for fighter in self._fighters if fighter.control in controls}
        self._show()

    def action_done(self) -> None:
        self.session.typed = (Everyone if len(self._ticked) == len(self._fighters) else set)(self._ticked)
        self.dismiss(True)
