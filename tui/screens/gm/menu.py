"""The GM's menu: changes to the fight, real dice, and saving the position."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rich.text import Text
from textual import events, on, work
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, Static

from fistful.sim.engine.gm_forms import gm_forms
from fistful.sim.grid import Cell
from fistful.sim.model.commands import Command, HandOver, Hide, RealDice, Reveal
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import Fighter
from fistful.sim.model.views import Form
from fistful.sim.scenario.position import position_text
from fistful.sim.util.files import write_text
from fistful.sim.util.words import listed
from fistful.tui.screens.gm.bundled_items import BundledItems
from fistful.tui.screens.gm.players_view import PlayersView
from fistful.tui.screens.navigator import Navigator
from fistful.tui.session import Session
from fistful.tui.widgets.cards import card_lines
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.form import FieldRow, FormModal
from fistful.tui.widgets.keybar import CLOSE, Hint, bindings
from fistful.tui.widgets.picker import Picker
from fistful.tui.widgets.saving import ask_for_path
from fistful.tui.widgets.stepper import Stepper
from fistful.tui.widgets.text import heading, one_line, stack

_CARD_WIDTH = 52


class _Entry(NamedTuple):
    key: str
    title: str
    choose: Callable[[], object]


class GmMenu(Dialog[list[Command]]):
    """Gives back legal commands for the screen behind to make. It comes back if a form is cancelled."""

    app: Navigator

    CSS_PATH = "gm.tcss"
    AUTO_FOCUS = ""
    CLICK_AWAY = True
    HINTS = (Hint("←→", "Fighter"), Hint("↑↓ Enter", "Choose"), CLOSE)
    BINDINGS = bindings({"↑ ↓": "move({})", "← →": "fighter({})", "Enter": "choose"})

    def __init__(self, session: Session, fighter: Fighter, cell: Cell, entry: int | None = None) -> None:
        """`entry` is the place in `gm_forms` of a form to go straight to."""
        self._who = Stepper(tuple(session.state.fighters), fighter.name)
        self._card, self._columns = Static(id="card"), (OptionList(compact=True), OptionList(compact=True))
        for widget in (self._who, *self._columns):
            widget.can_focus = False
        entries = Horizontal(*self._columns, id="entries")
        super().__init__("Game master", Vertical(FieldRow("Fighter", self._who), self._card, entries))
        self.session, self._entry, self._cell = session, entry, cell
        self._place, self._hidden = 0, session.hidden
        self._entries: list[_Entry] = []

    def on_mount(self) -> None:
        self._show()
        if self._entry is not None:
            self.call_later(self._entries[self._entry].choose)

    def on_screen_suspend(self) -> None:
        self.add_class("behind")

    def on_screen_resume(self) -> None:
        self.remove_class("behind")

    @on(Stepper.Changed)
    def _show(self) -> None:
        state, typed = self.session.state, self.session.typed
        fighter = state.fighters[self._who.value]
        self._card.update(stack(*card_lines(state, fighter, _CARD_WIDTH)))
        bot, hidden = fighter.control is Control.BOT, fighter.name in self._hidden
        hand_over = partial(self.dismiss, [HandOver(fighter.name, Control.HUMAN if bot else Control.BOT)])
        hide = partial(self.dismiss, [(Reveal if hidden else Hide)((fighter.name,))])
        forms = gm_forms(state, fighter, self._cell)
        rollers = "everyone" if typed.everyone else listed(typed.rollers) or "nobody"
        self._entries = [
            *(_Entry(form.key or "", form.title, partial(self._fill_in, fighter, form)) for form in forms),
            _Entry("h", "Hand to a person" if bot else "Hand to a bot", hand_over),
            _Entry("H", "Choose whom people play", self._choose_players),
            _Entry("v", "Reveal to players" if hidden else "Hide from players", hide),
            _Entry("V", "Players' view: the command", self._show_command),
            _Entry("d", f"Real dice ({rollers})", self._choose_rollers),
            _Entry("s", "Save the position", self._save),
        ]
        rows = [Text.assemble(heading(f" {key:1}  "), one_line(title)) for key, title, _ in self._entries]
        self._columns[0].set_options(rows[: self._depth])
        self._columns[1].set_options(rows[self._depth :])
        self.action_move(0)

    @property
    def _depth(self) -> int:
        """How many entries the first column has."""
        return (len(self._entries) + 1) // 2

    def action_move(self, by: int) -> None:
        self._place = (self._place + by) % len(self._entries)
        side, row = divmod(self._place, self._depth)
        for index, column in enumerate(self._columns):
            column.highlighted = row if index == side else None

    def action_choose(self) -> None:
        self._entries[self._place].choose()

    def _fill_in(self, fighter: Fighter, form: Form) -> None:
        bundled = BundledItems(self.session, form)
        if bundled.trouble:
            self.app.warn(bundled.trouble)
        modal = FormModal(bundled.state, bundled.form(fighter.name, self._cell)).add_class("beside-map")
        modal.open(lambda command: self.dismiss(bundled.steps_for(command)))

    def _show_command(self) -> None:
        if self.session.writer is None:
            self.app.warn("this fight has no log for the players to watch")
        else:
            view = PlayersView(self.session.writer.path, self.session.state, self._hidden)
            view.open(lambda _: self.dismiss())

    def _choose_rollers(self) -> None:
        state, typed = self.session.state, self.session.typed

        def chosen(names: tuple[str, ...]) -> None:
            new = RealDice(everyone=True) if len(names) == len(state.fighters) else RealDice(names)
            self.dismiss([] if new == RealDice(typed.rollers, typed.everyone) else [new])

        words = "Whose rolls are typed in? Any can be left to the seed."
        Picker(state, "Real dice", words, typed).open(chosen)

    def _choose_players(self) -> None:
        state = self.session.state
        played = [name for name, fighter in state.fighters.items() if fighter.control is Control.HUMAN]

        def chosen(names: tuple[str, ...]) -> None:
            changed = (name for name in state.fighters if (name in names) != (name in played))
            self.dismiss([HandOver(who, Control.HUMAN if who in names else Control.BOT) for who in changed])

        Picker(state, "People and bots", "Whom do people play? Bots play the rest.", played).open(chosen)

    @work(exclusive=True)
    async def _save(self) -> None:
        def write(path: Path) -> None:
            write_text(path, position_text(state, self._hidden, self.session.fight.scenario), force=True)

        state, title = self.session.state, "Save the position as a new scenario"
        words = re.findall(r"\w+", state.scenario.name.lower())[:6]
        suggested = Path("-".join([*words, "round", str(state.round)]) + ".yaml")
        if path := await ask_for_path(title, suggested, write, keep=self.session.source):
            self.app.tell(f"Saved {path.absolute()}")
            self.dismiss()

    def action_fighter(self, by: int) -> None:
        self._who.action_step(by)

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        self._place = message.option_index + self._depth * self._columns.index(message.option_list)
        self.action_move(0)
        self.action_choose()

    def on_key(self, event: events.Key) -> None:
        if entry := next((entry for entry in self._entries if entry.key == event.character), None):
            event.stop()
            entry.choose()
