"""The list, and what can be done with the thing that is picked."""

from itertools import groupby, product
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from fistful.sim.grid import Grid
from fistful.sim.log.reader import DamagedLog
from fistful.sim.model.sheet import Tactic
from fistful.sim.rules.registry import PACKAGES, game_named
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.starter import starter_text
from fistful.tui.screens.help import HelpScreen, Keys
from fistful.tui.screens.navigator import Navigator
from fistful.tui.screens.new_file import edit, make_and_edit
from fistful.tui.screens.start.catalogue import Kind, Offer, offers
from fistful.tui.screens.start.opposition import format_tactic, opposition
from fistful.tui.screens.start.preview import Preview
from fistful.tui.session import Session
from fistful.tui.theme import palette_of
from fistful.tui.widgets.cards import spread
from fistful.tui.widgets.dialogs import Confirm, Item, Menu
from fistful.tui.widgets.keybar import Hint, KeyBar
from fistful.tui.widgets.text import one_line

_LOGO = """\
┏━╸╻┏━┓╺┳╸┏━╸╻ ╻╻
┣╸ ┃┗━┓ ┃ ┣╸ ┃ ┃┃
╹  ╹┗━┛ ╹ ╹  ┗━┛┗━╸"""
_INTRO = (
    "Pick a scenario to fight it out against bots. Every fight is logged, and turns up under Recent fights."
)
_HELP: Keys = {
    "Scenarios": (
        ("↑ ↓, click", "Pick one and see its map"),
        ("Enter", "Play it; a second click does the same"),
        ("o", "Choose the tactic of the bots that you play against"),
        ("e", "Edit it; a bundled one is first copied to this folder"),
        ("l", "Playtest it in the lab"),
        ("n", "Make a new one"),
    ),
    "Recent fights": (
        ("Tab", "Go to them, and back"),
        ("Enter", "Replay one"),
        ("r", "Play on from its end"),
    ),
}
_ALWAYS = (Hint("n", "New", "new"), Hint("?", "Help", "help"), Hint("q", "Quit", "app.quit"))


class Catalogue(OptionList):
    """The first click on a line picks it, so that the mouse sees the preview too. The second opens it."""

    async def _on_click(self, event: events.Click) -> None:
        index = event.style.meta.get("option")
        if index is not None and index != self.highlighted and not self.options[index].disabled:
            event.prevent_default()
            self.highlighted = index


class StartScreen(Screen[None]):
    app: Navigator

    CSS_PATH = "start.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "edit"),
        Binding("l", "lab"),
        Binding("n", "new"),
        Binding("r", "resume"),
        Binding("o", "opposition"),
        Binding("tab", "next_group"),
        Binding("question_mark", "help"),
        Binding("q", "app.quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._catalogue = Catalogue(compact=True)
        self._offers: dict[int, Offer] = {}
        self._tactic: Tactic | None = None

    def compose(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="menu"):
                yield Static(_LOGO, id="logo")
                yield self._catalogue
            yield Preview()
        yield KeyBar()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.on_screen_resume())

    @property
    def offer(self) -> Offer | None:
        index = self._catalogue.highlighted
        return None if index is None else self._offers.get(index)

    def on_screen_resume(self) -> None:
        """Another screen may have written a scenario or a log."""
        was, catalogue, palette = self.offer, self._catalogue, palette_of(self.app)
        options: list[Option] = []
        self._offers = {}
        for title, group in groupby(offers(Path()), lambda offer: offer.heading):
            heading = Text("\n" * bool(options) + title, f"bold {palette.faint}")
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
        self.query_one(Preview).show(offer)
        if offer.kind is Kind.LOG:
            hints = [Hint("Enter", "Replay", "open"), Hint("r", "Resume", "resume")]
        else:
            hints = [Hint("Enter", "Play", "open"), Hint("e", "Edit", "edit"), Hint("l", "Lab", "lab")]
            hints.insert(1, Hint("o", f"Foes: {self._tactic or 'as set'}", "opposition"))
        if any(each.kind is Kind.LOG for each in self._offers.values()):
            hints.append(Hint("Tab", "Scenarios" if offer.kind is Kind.LOG else "Recent", "next_group"))
        self.query_one(KeyBar).show(*([hint] for hint in (*hints, *_ALWAYS)))

    def on_option_list_option_selected(self) -> None:
        self.action_open()

    def action_next_group(self) -> None:
        in_logs = self.offer is not None and self.offer.kind is Kind.LOG
        others = (index for index, offer in self._offers.items() if (offer.kind is Kind.LOG) != in_logs)
        self._catalogue.highlighted = next(others, self._catalogue.highlighted)

    def action_open(self) -> None:
        if (offer := self.offer) is None:
            return
        with self.app.reporting():
            if offer.kind is not Kind.LOG:
                overrides = opposition(load_scenario(offer.path), self._tactic) if self._tactic else ()
                self.app.open_play(Session.start(offer.path, overrides=overrides))
                return
            try:
                self.app.open_replay(offer.path)
            except DamagedLog as error:
                confirm = Confirm("The log is damaged", str(error), "Replay what is sound")
                self.app.push_screen(confirm, lambda yes: self._salvage(offer.path) if yes else None)

    def action_opposition(self) -> None:
        tactics = [None, *Tactic]

        def chosen(index: int | None) -> None:
            if index is not None:
                self._tactic = tactics[index]
                self.on_option_list_option_highlighted()

        items = [Item(str(number), format_tactic(tactic)) for number, tactic in enumerate(tactics)]
        self.app.push_screen(Menu("The opposition's tactic", items), chosen)

    def _salvage(self, path: Path) -> None:
        with self.app.reporting():
            self.app.open_replay(path, salvage=True)

    def action_resume(self) -> None:
        if (offer := self.offer) and offer.kind is Kind.LOG:
            with self.app.reporting():
                self.app.open_play(Session.resume(offer.path))

    def action_lab(self) -> None:
        if (offer := self.offer) and offer.kind is not Kind.LOG:
            with self.app.reporting():
                self.app.open_lab(offer.path)

    def action_edit(self) -> None:
        if (offer := self.offer) and offer.kind is not Kind.LOG:
            edit(self.app, offer.path)

    def action_new(self) -> None:
        kinds = list(product(PACKAGES, Grid))

        def chosen(index: int | None) -> None:
            if index is not None:
                ruleset, grid = kinds[index]
                make_and_edit(
                    self.app, "New scenario", "my-fight.yaml", lambda file: starter_text(file, ruleset, grid)
                )

        titles = (f"{game_named(ruleset).title}, {grid} grid" for ruleset, grid in kinds)
        items = [Item(str(number), title) for number, title in enumerate(titles, 1)]
        self.app.push_screen(Menu("New scenario", items), chosen)

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen(_HELP, _INTRO))
