"""The list, and what can be done with the thing that is picked."""

from itertools import groupby, product
from pathlib import Path
from string import ascii_lowercase, digits

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static
from textual.widgets.option_list import Option

from fistful.sim.grid import Grid
from fistful.sim.log.reader import DamagedLog
from fistful.sim.scenario.bundled import bundled_games
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.starter import starter_text
from fistful.tui.screens.page import Page
from fistful.tui.screens.start.catalogue import ListedFile, game_title, offers
from fistful.tui.screens.start.opposition import TACTICS, opposition
from fistful.tui.screens.start.preview import FilePreview
from fistful.tui.session import Session
from fistful.tui.theme import colours
from fistful.tui.widgets.dialogs import Confirm, Menu, PickList, numbered
from fistful.tui.widgets.keybar import HELP, Hint, KeyBar, bindings
from fistful.tui.widgets.text import one_line, spread

_LOGO = """\
┏━╸╻┏━┓╺┳╸┏━╸╻ ╻╻
┣╸ ┃┗━┓ ┃ ┣╸ ┃ ┃┃
╹  ╹┗━┛ ╹ ╹  ┗━┛┗━╸"""
_KEYS = {
    "Scenarios": (
        Hint("↑ ↓, click", "Pick one and see its map"),
        Hint("Enter", "Play it; a second click does the same"),
        Hint("o", "Choose the tactic of the bots that you play against", "opposition"),
        Hint("e", "Edit it; a bundled one is first copied to this folder"),
        Hint("l", "Playtest it in the lab"),
        Hint("n", "Make a new one", "new"),
    ),
    "Recent fights": (
        Hint("Tab", "Go to them, and back", "next_group"),
        Hint("Enter", "Replay one"),
        Hint("r", "Play on from its end"),
    ),
}
_ALWAYS = (Hint("n", "New", "new"), HELP, Hint("q", "Quit", "app.quit"))


class StartScreen(Page):
    CSS_PATH = "start.tcss"
    INTRO = "Pick a scenario to fight it out against bots. "
    INTRO += "Every fight is logged, and turns up under Recent fights."
    KEYS, BINDINGS = _KEYS, bindings(*_KEYS.values(), _ALWAYS)

    def __init__(self) -> None:
        super().__init__()
        self._catalogue = PickList(compact=True)
        self._offers: dict[int, ListedFile] = {}
        self._tactic = ""

    def compose(self) -> ComposeResult:
        yield Horizontal(Vertical(Static(_LOGO, id="logo"), self._catalogue, id="menu"), FilePreview())
        yield KeyBar()

    @property
    def offer(self) -> ListedFile:
        return self._offers[self._catalogue.highlighted or 0]

    @on(events.ScreenResume)
    def redraw(self) -> None:
        """Another screen may have written a scenario or a log."""
        was, catalogue = self.offer if self._offers else None, self._catalogue
        options: list[Option] = []
        self._offers = {}
        for title, group in groupby(offers(Path()), lambda offer: offer.heading):
            heading = Text("\n" * bool(options) + title, f"bold {colours().faint}")
            options.append(Option(heading, disabled=True))
            for offer in group:
                self._offers[len(options)] = offer
                name = Text(one_line(f" {offer.name}"))
                options.append(Option(spread(name, Text(offer.note, "dim"), 23) if offer.note else name))
        catalogue.set_options(options)
        places = (index for index, offer in self._offers.items() if was and offer.path == was.path)
        catalogue.highlighted = next(places, next(iter(self._offers), None))

    def on_option_list_option_highlighted(self) -> None:
        offer = self.offer
        self.query_one(FilePreview).show(offer)
        if offer.is_log:
            hints = [Hint("Enter", "Replay", "open"), Hint("r", "Resume", "resume")]
        else:
            hints = [Hint("Enter", "Play", "open"), Hint("e", "Edit", "edit"), Hint("l", "Lab", "lab")]
            hints.insert(1, Hint("o", f"Foes: {self._tactic or 'as set'}", "opposition"))
        if any(each.is_log for each in self._offers.values()):
            hints.append(Hint("Tab", "Scenarios" if offer.is_log else "Recent", "next_group"))
        self.query_one(KeyBar).show(*hints, *_ALWAYS)

    def action_next_group(self) -> None:
        others = (index for index, offer in self._offers.items() if offer.is_log != self.offer.is_log)
        self._catalogue.highlighted = next(others, self._catalogue.highlighted)

    def on_option_list_option_selected(self) -> None:
        self.action_open()

    def action_open(self, salvage: bool = False) -> None:
        path = self.offer.path
        with self.app.reporting():
            if not self.offer.is_log:
                overrides = opposition(load_scenario(path), self._tactic) if self._tactic else ()
                self.app.open_play(Session.start(path, overrides=overrides))
                return
            try:
                self.app.open_replay(path, salvage=salvage)
            except DamagedLog as error:
                Confirm("The log is damaged", str(error), "Replay what is sound").open(self.action_open)

    def action_opposition(self) -> None:
        def chosen(tactic: str) -> None:
            self._tactic = tactic
            self.on_option_list_option_highlighted()

        numbered("The opposition's tactic", TACTICS, start=0).open(chosen)

    def action_resume(self) -> None:
        with self.app.reporting():
            self.app.open_play(Session.resume(self.offer.path))

    def action_lab(self) -> None:
        with self.app.reporting():
            self.app.open_lab(self.offer.path)

    def action_edit(self) -> None:
        self.edit(self.offer.path)

    def action_new(self) -> None:
        def chosen(kind: tuple[str, Grid]) -> None:
            self.make_and_edit("New scenario", "my-fight.yaml", lambda file: starter_text(file, *kind))

        kinds = zip(digits[1:] + ascii_lowercase, product(bundled_games(), Grid), strict=False)
        items = [(key, f"{game_title(game)}, {grid} grid", (game, grid)) for key, (game, grid) in kinds]
        Menu("New scenario", items).open(chosen)
