"""The list, and what can be done with the thing that is picked."""

from itertools import groupby, product
from pathlib import Path
from string import ascii_lowercase, digits

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from fistful.sim.grid import Grid
from fistful.sim.log.reader import DamagedLog
from fistful.sim.scenario.bundled import bundled_games
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.starter import starter_text
from fistful.tui.screens.page import Page
from fistful.tui.screens.start.catalogue import ListedFile, Shelf, game_title, offers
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
        Hint("e", "Edit it; a bundled one is first copied to this folder", "edit"),
        Hint("l", "Playtest it in the lab", "lab"),
        Hint("n", "Make a new one", "new"),
    ),
    "Recent fights": (
        Hint("Tab", "Go to them, and back", "next_group"),
        Hint("Enter", "Replay one"),
        Hint("r", "Play on from its end", "resume"),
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
    def offer(self) -> ListedFile | None:
        index = self._catalogue.highlighted
        return None if index is None else self._offers.get(index)

    @on(events.ScreenResume)
    def redraw(self) -> None:
        """Another screen may have written a scenario or a log."""
        was, catalogue = self.offer, self._catalogue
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
        if (offer := self.offer) is None:
            return
        self.query_one(FilePreview).show(offer)
        if offer.kind is Shelf.LOG:
            hints = [Hint("Enter", "Replay", "open"), Hint("r", "Resume", "resume")]
        else:
            hints = [Hint("Enter", "Play", "open"), Hint("e", "Edit", "edit"), Hint("l", "Lab", "lab")]
            hints.insert(1, Hint("o", f"Foes: {self._tactic or 'as set'}", "opposition"))
        if any(each.kind is Shelf.LOG for each in self._offers.values()):
            hints.append(Hint("Tab", "Scenarios" if offer.kind is Shelf.LOG else "Recent", "next_group"))
        self.query_one(KeyBar).show(*hints, *_ALWAYS)

    def action_next_group(self) -> None:
        in_logs = self.offer is not None and self.offer.kind is Shelf.LOG
        others = (index for index, offer in self._offers.items() if (offer.kind is Shelf.LOG) != in_logs)
        self._catalogue.highlighted = next(others, self._catalogue.highlighted)

    @on(OptionList.OptionSelected)
    def action_open(self) -> None:
        if (offer := self.offer) is None:
            return
        with self.app.reporting():
            if offer.kind is not Shelf.LOG:
                overrides = opposition(load_scenario(offer.path), self._tactic) if self._tactic else ()
                self.app.open_play(Session.start(offer.path, overrides=overrides))
                return
            try:
                self.app.open_replay(offer.path)
            except DamagedLog as error:
                confirm = Confirm("The log is damaged", str(error), "Replay what is sound")
                confirm.open(lambda _: self._salvage(offer.path))

    def action_opposition(self) -> None:
        def chosen(tactic: str) -> None:
            self._tactic = tactic
            self.on_option_list_option_highlighted()

        numbered("The opposition's tactic", TACTICS, start=0).open(chosen)

    def _salvage(self, path: Path) -> None:
        with self.app.reporting():
            self.app.open_replay(path, salvage=True)

    def action_resume(self) -> None:
        if (offer := self.offer) and offer.kind is Shelf.LOG:
            with self.app.reporting():
                self.app.open_play(Session.resume(offer.path))

    def action_lab(self) -> None:
        if (offer := self.offer) and offer.kind is not Shelf.LOG:
            with self.app.reporting():
                self.app.open_lab(offer.path)

    def action_edit(self) -> None:
        if (offer := self.offer) and offer.kind is not Shelf.LOG:
            self.edit(offer.path)

    def action_new(self) -> None:
        def chosen(kind: tuple[str, Grid]) -> None:
            self.make_and_edit("New scenario", "my-fight.yaml", lambda file: starter_text(file, *kind))

        kinds = zip(digits[1:] + ascii_lowercase, product(bundled_games(), Grid), strict=False)
        items = [(key, f"{game_title(game)}, {grid} grid", (game, grid)) for key, (game, grid) in kinds]
        Menu("New scenario", items).open(chosen)
