"""The GM's menu: changes to the fight, real dice, and saving the position."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from rich.text import Text
from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import OptionList, Static

from fistful.sim.engine.choices import gm_forms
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
from fistful.tui.theme import palette_of
from fistful.tui.widgets.cards import card_lines
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.form import Field, FormModal
from fistful.tui.widgets.keybar import Hint
from fistful.tui.widgets.picker import Picker
from fistful.tui.widgets.saving import ask_for_path
from fistful.tui.widgets.stepper import Stepper
from fistful.tui.widgets.text import one_line

_CARD_WIDTH = 52


class _Entry(NamedTuple):
    key: str
    title: str
    choose: Callable[[], object]
    note: str = ""


class GmMenu(Dialog[Command | list[Command] | None]):
    """Gives back legal commands for the screen behind to make, or None."""

    app: Navigator

    CSS_PATH = "gm.tcss"
    AUTO_FOCUS = ""
    HINTS = (Hint("←→", "Fighter"), Hint("↑↓ Enter", "Choose"), Hint("Esc", "Close", "dismiss(None)"))
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss(None)", "Close"),
        Binding("up", "move(-1)", "Previous"),
        Binding("down", "move(1)", "Next"),
        Binding("enter", "choose", "Choose"),
        Binding("left", "fighter(-1)", "Previous fighter", priority=True),
        Binding("right", "fighter(1)", "Next fighter", priority=True),
    ]

    def __init__(self, session: Session, fighter: Fighter, cell: Cell, entry: int | None = None) -> None:
        """`entry` is the place in `gm_forms` of a form to go straight to."""
        super().__init__()
        self.session, self._entry = session, entry
        self._cell = cell
        self._who = Stepper(tuple(session.state.fighters), fighter.name)
        self._who.can_focus = False
        self._card, self._columns = Static(id="card"), (OptionList(compact=True), OptionList(compact=True))
        for column in self._columns:
            column.can_focus = False
        self._place, self._hidden = 0, session.hidden
        self._entries: list[_Entry] = []

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "Game master"
            yield Field("Fighter", self._who)
            yield self._card
            yield Horizontal(*self._columns, id="entries")

    def on_mount(self) -> None:
        self._show()
        if self._entry is not None:
            self.call_later(self._entries[self._entry].choose)

    def on_stepper_changed(self) -> None:
        self._show()

    def on_screen_suspend(self) -> None:
        self.add_class("behind")

    def on_screen_resume(self) -> None:
        self.remove_class("behind")

    def _show(self) -> None:
        session, palette = self.session, palette_of(self.app)
        fighter = session.state.fighters[self._who.value]
        self._card.update(Text("\n").join(card_lines(session.state, fighter, palette, _CARD_WIDTH)))
        bot = fighter.control is Control.BOT
        hand_over = HandOver(fighter.name, Control.HUMAN if bot else Control.BOT)
        hidden = fighter.name in self._hidden
        hiding = (Reveal if hidden else Hide)((fighter.name,))
        forms = gm_forms(session.state, fighter, self._cell)
        rollers = "everyone" if session.typed.everyone else listed(session.typed.rollers) or "nobody"
        self._entries = [
            *(_Entry(form.key or "", form.title, partial(self._fill_in, fighter, form)) for form in forms),
            _Entry("h", "Hand to a person" if bot else "Hand to a bot", partial(self.dismiss, hand_over)),
            _Entry("H", "Choose whom people play", self._choose_players),
            _Entry(
                "v", "Reveal to players" if hidden else "Hide from players", partial(self.dismiss, hiding)
            ),
            _Entry("V", "Players' view: the command", self._show_command),
            _Entry("d", "Real dice", self._choose_rollers, rollers),
            _Entry("s", "Save the position", self._save),
        ]
        rows = [
            Text.assemble(
                (f" {entry.key:1}  ", f"bold {palette.gold}"),
                one_line(entry.title),
                one_line(f" ({entry.note})" if entry.note else ""),
            )
            for entry in self._entries
        ]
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

    def _then(self, screen: Screen[Any], result: Callable[[Any], Command | list[Command] | None]) -> None:
        """Open a screen over this one. If it is cancelled the menu comes back; otherwise both close."""

        def answered(answer: object) -> None:
            if answer is not None:
                self.dismiss(result(answer))

        self.app.push_screen(screen, answered)

    def _fill_in(self, fighter: Fighter, form: Form) -> None:
        bundled = BundledItems(self.session, form)
        if bundled.trouble:
            self.app.warn(bundled.trouble)
        form = bundled.form(fighter.name, self._cell)
        self._then(FormModal(bundled.state, form).add_class("beside-map"), bundled.steps_for)

    def _show_command(self) -> None:
        if self.session.writer is None:
            self.app.warn("this fight has no log for the players to watch")
        else:
            view = PlayersView(self.session.writer.path, self.session.state, self._hidden)
            self._then(view, lambda _: None)

    def _choose_rollers(self) -> None:
        state, typed = self.session.state, self.session.typed

        def command(names: tuple[str, ...]) -> Command | None:
            new = RealDice(everyone=True) if len(names) == len(state.fighters) else RealDice(names)
            return None if new == RealDice(typed.rollers, typed.everyone) else new

        question = "Whose rolls are typed in? Any can be left to the seed."
        self._then(Picker(state, "Real dice", question, typed), command)

    def _choose_players(self) -> None:
        state = self.session.state
        played = [name for name, fighter in state.fighters.items() if fighter.control is Control.HUMAN]

        def commands(names: tuple[str, ...]) -> list[Command]:
            changed = (name for name in state.fighters if (name in names) != (name in played))
            return [HandOver(name, Control.HUMAN if name in names else Control.BOT) for name in changed]

        self._then(
            Picker(state, "People and bots", "Whom do people play? Bots play the rest.", played), commands
        )

    @work(exclusive=True)
    async def _save(self) -> None:
        state = self.session.state
        words = re.findall(r"\w+", state.scenario.name.lower())[:6]
        suggested = Path("-".join([*words, "round", str(state.round)]) + ".yaml")
        path = await ask_for_path(
            self.app,
            "Save the position as a new scenario",
            suggested,
            lambda path: write_text(
                path, position_text(state, self._hidden, self.session.fight.scenario), force=True
            ),
            keep=self.session.source,
        )
        if path is not None:
            self.app.tell(f"Saved {path.absolute()}")
            self.dismiss(None)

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

    def on_click(self, event: events.Click) -> None:
        if not self.query_one(".dialog").region.contains_point(event.screen_offset):
            self.dismiss(None)
