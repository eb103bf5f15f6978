"""The GM's menu: changes to the fight, real dice, the players' view, and saving the position."""

import json
import os
import re
import shlex
from contextlib import suppress
from pathlib import Path
from subprocess import list2cmdline

from attrs import evolve
from rich.cells import set_cell_size
from textual import on, work
from textual.widgets import Static

from fistful.sim.engine.gm_forms import gm_forms
from fistful.sim.engine.loop import refusal, step
from fistful.sim.grid import Cell
from fistful.sim.model.commands import (
    AddFighter,
    Amend,
    Apply,
    Command,
    HandOver,
    Hide,
    Include,
    Paint,
    RealDice,
    Reveal,
)
from fistful.sim.model.dice import Dice
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Form
from fistful.sim.scenario.catalogue import bundled_include
from fistful.sim.scenario.position import position_text
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.files import write_text
from fistful.sim.util.words import fold, listed
from fistful.tui.session import Session
from fistful.tui.widgets.cards import card_lines
from fistful.tui.widgets.dialogs import Dialog, ask_for_path
from fistful.tui.widgets.form import FieldRow, FormModal, Picker
from fistful.tui.widgets.keybar import CLOSE, Hint, KeyBar, bindings
from fistful.tui.widgets.stepper import Stepper
from fistful.tui.widgets.text import plain, stack

_LIBRARIES = {AddFighter: "bestiary", Amend: "bestiary", Apply: "mechanics", Paint: "mechanics"}
_CARD_WIDTH, _ENTRY_WIDTH = 52, 28


class BundledItems:
    """The bundled creatures, conditions, gear or terrain for a form, even if the scenario lacks them."""

    def __init__(self, session: Session, form: Form) -> None:
        self._session, self._form, kind = session, form, _LIBRARIES.get(type(form.command))
        self._include: Include | None = bundled_include(session.game, kind) if kind else None
        self.state = session.state
        """The fight as it would be with the library."""
        self.trouble = ""
        """Why the library cannot be used, if the scenario's own names clash with it."""
        if self._include is not None and self.state.pending is None:
            try:
                self.state.scenario.including(self._include.definitions)
            except IllegalAction as error:
                self.trouble = f"{self._include.library} cannot be offered: {error}"
            with suppress(IllegalAction):
                step(included := self.state.copy(), self._include, Dice(0))
                self.state = included

    def form(self, fighter: str, cell: Cell) -> Form:
        """The scenario's own choices come first, and it starts as it would without the library."""
        plain, forms = self._form, gm_forms(self.state, self.state.fighters[fighter], cell)
        form = next(each for each in forms if each.key == plain.key)
        first, *rest = form.inputs
        if not first.about:
            return form
        about = dict(zip(first.choices, first.about, strict=True))
        if isinstance(form.command, AddFighter):
            about = self._described(about)
        own = [choice for choice in plain.inputs[0].choices if choice in about]
        choices = tuple(dict.fromkeys([*own, *about]))
        inputs = (evolve(first, choices=choices, about=tuple(map(about.__getitem__, choices))), *rest)
        return evolve(form, inputs=inputs, command=plain.command if own else form.command)

    def _described(self, gear: dict[str, str]) -> dict[str, str]:
        """Sheets do not hold a creature's description and rating, so they are read from its definition."""
        lent = json.loads(self._include.definitions) if self._include else {}
        own = self._session.fight.scenario.chain[self.state.stage].document
        templates = {**lent.get("templates", {}), **(own.get("templates") or {})}

        def about(name: str) -> str:
            keys = (name in self.state.scenario.templates and templates.get(name)) or {}
            rating = f"Rating {keys['rating']}." if keys.get("rating") is not None else ""
            return " ".join(filter(None, (rating, keys.get("description"), gear[name] and f"({gear[name]})")))

        return {name: about(name) for name in gear}

    def steps_for(self, command: Command) -> list[Command]:
        """The library is brought in only if the change needs it."""
        needed = self.state is not self._session.state and refusal(self._session.state, command)
        return [self._include, command] if needed and self._include else [command]


def players_team(state: State, hidden: frozenset[str]) -> str:
    """The party. If none is named, a team that people play, and by choice one with nobody hidden."""
    scenario = state.scenario
    if scenario.party in state.teams and (state.stage or scenario.document.get("party")):
        return scenario.party
    played = [fighter.team for fighter in state.fighters.values() if fighter.control is Control.HUMAN]
    hiding = {state.fighters[name].team for name in hidden}
    return min(played or state.teams, key=lambda team: (fold(team) != "party", team in hiding))


class PlayersView(Dialog[bool]):
    """The command that opens a players' view of the fight, for the GM to copy."""

    CSS = """
    PlayersView .dialog { width: 100%; max-width: 100%; padding: 1 0; border-left: none; border-right: none; }
    PlayersView #command { margin: 1 0; text-style: bold; }
    """
    HINTS = (Hint("←→", "Team"), Hint("c", "Copy", "copy"), Hint("Esc", "Close", "dismiss(True)"))
    BINDINGS = bindings(HINTS, {"Enter": "copy"}, priority=True)

    def __init__(self, log: Path, state: State, hidden: frozenset[str]) -> None:
        self._log, self._team = log, Stepper(tuple(state.teams), players_team(state, hidden))
        self._command = Static(plain(self.command), id="command")
        names = listed(name for name in state.fighters if name in hidden) or "nobody"
        hiding = Static(plain(f"Hidden now: {names}."))
        team = FieldRow("Run this in another terminal, for the team", self._team)
        # The box has no sides, so that a mouse can select the command.
        super().__init__("A view for the players", team, self._command, hiding)

    @property
    def command(self) -> str:
        words = ["fistful", "watch", str(self._log.absolute()), "--as", self._team.value]
        return list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def on_stepper_changed(self) -> None:
        self._command.update(plain(self.command))

    def action_copy(self) -> None:
        self.app.copy(self.command)


class GmMenu(Dialog[list[Command]]):
    """Gives back legal commands for the screen behind to make. It comes back if a form is cancelled."""

    CSS_PATH = "gm.tcss"
    CLICK_AWAY = True
    HINTS = (Hint("←→", "Fighter"), Hint("↑↓ Enter", "Choose"), CLOSE)
    BINDINGS = bindings({"↑ ↓": "move({})", "Enter": "choose"})

    def __init__(self, session: Session, fighter: Fighter, cell: Cell, entry: int | None = None) -> None:
        """`entry` is the place in `gm_forms` of a form to go straight to."""
        self._who = Stepper(tuple(session.state.fighters), fighter.name)
        self._card, self._menu = Static(id="card"), KeyBar(id="entries")
        super().__init__("Game master", FieldRow("Fighter", self._who), self._card, self._menu)
        self.session, self._entry, self._cell = session, entry, cell
        self._place, self._hidden = 0, session.hidden
        self._entries: list[Hint] = []

    @property
    def fighter(self) -> Fighter:
        return self.session.state.fighters[self._who.value]

    def on_mount(self) -> None:
        self._show()
        if self._entry is not None:
            self.call_later(self.action_form, self._entry)

    def on_screen_suspend(self) -> None:
        self.add_class("behind")

    def on_screen_resume(self) -> None:
        self.remove_class("behind")

    @on(Stepper.Changed)
    def _show(self) -> None:
        state, typed, fighter = self.session.state, self.session.typed, self.fighter
        self._card.update(stack(*card_lines(state, fighter, _CARD_WIDTH)))
        forms = gm_forms(state, fighter, self._cell)
        rollers = "everyone" if typed.everyone else listed(typed.rollers) or "nobody"
        self._entries = [
            *(Hint(form.key or "", form.title, f"form({index})") for index, form in enumerate(forms)),
            Hint("h", "Hand to a person" if fighter.control is Control.BOT else "Hand to a bot", "hand_over"),
            Hint("H", "Choose whom people play", "players"),
            Hint("v", "Reveal to players" if fighter.name in self._hidden else "Hide from players", "hide"),
            Hint("V", "Players' view: the command", "players_view"),
            Hint("d", f"Real dice ({rollers})", "real_dice"),
            Hint("s", "Save the position", "save"),
        ]
        self.action_move(0)

    def action_move(self, by: int) -> None:
        """The entries stand in two columns."""
        self._place, depth = (self._place + by) % len(self._entries), (len(self._entries) + 1) // 2
        cells: list[Hint | str] = [
            hint._replace(words=set_cell_size(hint.words, _ENTRY_WIDTH), chosen=index == self._place)
            for index, hint in enumerate(self._entries)
        ]
        self._menu.show(*(cells[row::depth] for row in range(depth)))

    async def action_choose(self) -> None:
        await self.run_action(self._entries[self._place].action)

    def action_hand_over(self) -> None:
        control = Control.HUMAN if self.fighter.control is Control.BOT else Control.BOT
        self.dismiss([HandOver(self.fighter.name, control)])

    def action_hide(self) -> None:
        self.dismiss([(Reveal if self.fighter.name in self._hidden else Hide)((self.fighter.name,))])

    def action_form(self, index: int) -> None:
        fighter = self.fighter
        form = gm_forms(self.session.state, fighter, self._cell)[index]
        bundled = BundledItems(self.session, form)
        if bundled.trouble:
            self.app.warn(bundled.trouble)
        modal = FormModal(bundled.state, bundled.form(fighter.name, self._cell)).add_class("beside-map")
        modal.open(lambda command: self.dismiss(bundled.steps_for(command)))

    def action_players_view(self) -> None:
        if self.session.writer is None:
            self.app.warn("this fight has no log for the players to watch")
        else:
            view = PlayersView(self.session.writer.path, self.session.state, self._hidden)
            view.open(lambda _: self.dismiss())

    def action_real_dice(self) -> None:
        state, typed = self.session.state, self.session.typed

        def chosen(names: tuple[str, ...]) -> None:
            new = RealDice(everyone=True) if len(names) == len(state.fighters) else RealDice(names)
            self.dismiss([] if new == RealDice(typed.rollers, typed.everyone) else [new])

        words = "Whose rolls are typed in? Any can be left to the seed."
        Picker(state, "Real dice", words, typed).open(chosen)

    def action_players(self) -> None:
        state = self.session.state
        played = [name for name, fighter in state.fighters.items() if fighter.control is Control.HUMAN]

        def chosen(names: tuple[str, ...]) -> None:
            changed = (name for name in state.fighters if (name in names) != (name in played))
            self.dismiss([HandOver(who, Control.HUMAN if who in names else Control.BOT) for who in changed])

        Picker(state, "People and bots", "Whom do people play? Bots play the rest.", played).open(chosen)

    @work(exclusive=True)
    async def action_save(self) -> None:
        def write(path: Path) -> None:
            write_text(path, position_text(state, self._hidden, self.session.fight.scenario), force=True)

        state, title = self.session.state, "Save the position as a new scenario"
        words = re.findall(r"\w+", state.scenario.name.lower())[:6]
        suggested = Path("-".join([*words, "round", str(state.round)]) + ".yaml")
        if path := await ask_for_path(title, suggested, write, keep=self.session.source):
            self.app.tell(f"Saved {path.absolute()}")
            self.dismiss()
