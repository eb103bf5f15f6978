"""The first screen: a list of scenarios and logs, a look at the one that is picked, and ways to open it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime
from enum import Enum
from functools import cache
from itertools import groupby, product
from pathlib import Path
from string import ascii_lowercase, digits
from typing import NamedTuple

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static
from textual.widgets.option_list import Option

from fistful.sim.games import DEFAULT
from fistful.sim.grid import Grid
from fistful.sim.log.lines import SUFFIX, is_log
from fistful.sim.log.reader import DamagedLog, read_log
from fistful.sim.log.store import recent_logs
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Control, Tactic
from fistful.sim.model.state import State
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario import bundled, load
from fistful.sim.scenario.starter import starter_text
from fistful.sim.scenario.text import read_outline
from fistful.sim.story import verdict
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import count
from fistful.tui.screens.page import Page
from fistful.tui.session import Session
from fistful.tui.theme import colours
from fistful.tui.widgets.cards import team_text
from fistful.tui.widgets.dialogs import Confirm, Menu, PickList, numbered
from fistful.tui.widgets.keybar import HELP, Hint, KeyBar, bindings
from fistful.tui.widgets.map.view import MapView
from fistful.tui.widgets.text import faint, heading, one_line, plain, spread, stack

_FIGHTERS = re.compile(r"""(?im)(?:^|[{,])\s*["']?fighters["']?\s*:""")
_RULESET = re.compile(r"""(?im)(?:^|[{,]\s*|^\s+(?="))["']?ruleset["']?\s*:\s*["']?([\w./-]+)""")
_TITLE = re.compile(r"""(?m)^game: *["']?([^"'#\n]+)""")
_FIRST = "duel"
"""The plainest fight, where a newcomer should begin."""
_RECENT = 20
_WAYS = {
    "simple": "attacks the nearest enemy",
    "smart": "picks its targets and its ground",
    "hold": "waits for you to come",
    "expert": "weighs the danger it walks into",
    "planner": "looks ahead with the real rules",
}
TACTICS = {"as the scenario sets it": ""} | {f"{each:9}{_WAYS.get(each, '')}": str(each) for each in Tactic}
"""By their lines in the menu."""
_LOG_BYTES = 1_000_000
"""A longer log would make the list slow to move through."""


class Shelf(Enum):
    OWN = "This folder"
    BUNDLED = "Scenarios"
    LOG = "Recent fights"


class ListedFile(NamedTuple):
    kind: Shelf
    path: Path
    name: str
    note: str = ""
    game: str = ""
    """The title of a scenario's game."""

    @property
    def is_log(self) -> bool:
        return self.kind is Shelf.LOG

    @property
    def heading(self) -> str:
        return " · ".join(filter(None, (self.kind.value.upper(), self.game)))


@cache
def game_title(name: str) -> str:
    """That of a bundled game, without the wait to load it."""
    return str(_TITLE.findall(bundled.bundled_games()[name].read_text(encoding="utf-8"))[0].strip())


def _game_of(path: Path) -> str:
    """The title of a scenario's game, or the name of its file. Empty for YAML that has no fighters."""
    try:
        text = read_outline(path) if path.suffix.lower() in bundled.SUFFIXES else ""
    except FistfulError:
        return ""
    if not _FIGHTERS.search(text):
        return ""
    name = next(iter(_RULESET.findall(text)), DEFAULT)
    return name if bundled.names_a_file(name) else game_title(bundled.bundled_name(name) or DEFAULT)


def _scenarios(kind: Shelf, files: Iterable[tuple[str, Path]]) -> list[ListedFile]:
    """Those of one game stand together, the default game's first."""
    found = [ListedFile(kind, path, name, game=game) for name, path in files if (game := _game_of(path))]
    return sorted(found, key=lambda offer: (offer.game != game_title(DEFAULT), offer.game))


def _files_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        if folder.resolve() != bundled.FOLDER.resolve():
            return sorted(filter(Path.is_file, folder.iterdir()), key=lambda path: path.name.casefold())
    return []


def _when(moment: datetime) -> str:
    return f"{moment:%H:%M}" if moment.date() == date.today() else f"{moment:%d %b}"


def offers(folder: Path) -> list[ListedFile]:
    """No file is loaded until it is picked."""
    files = _files_in(folder)
    shipped = sorted(bundled.bundled_scenarios().items(), key=lambda item: item[0] != _FIRST)
    return [
        *_scenarios(Shelf.OWN, ((path.name, path) for path in files)),
        *_scenarios(Shelf.BUNDLED, shipped),
        *(ListedFile(Shelf.LOG, path, path.name) for path in files if path.suffix == SUFFIX and is_log(path)),
        *(ListedFile(Shelf.LOG, log.path, log.name, _when(log.modified)) for log in recent_logs(_RECENT)),
    ]


def opposition(scenario: Scenario, tactic: str) -> list[str]:
    """The overrides that give a tactic to every team with no person in it, in each fight of a run.

    Those who are like a changed fighter would change with it, so the rest have their own tactics pinned.
    """
    ours = {sheet.team for sheet in scenario.cast if sheet.control is Control.HUMAN}
    overrides = []
    for stage, fight in enumerate(scenario.chain):
        listed = fight.document.get("fighters", {})
        for sheet in fight.fighters:
            entry = sheet.name if sheet.name in listed else re.sub(r"-[0-9]+$", "", sheet.name)
            if entry in listed and "=" not in entry:
                wanted = sheet.tactic if sheet.team in ours else tactic
                overrides.append(f"{'next.' * stage}fighters.{entry}.tactic={wanted}")
    return list(dict.fromkeys(overrides))


def _facts(state: State) -> str:
    board, fights = state.board, len(state.scenario.chain)
    facts = [state.game.title, f"{board.grid} {board.width}×{board.height}"]
    facts += ["a scene"] * (not state.contested) + [count(fights, "fight")] * (fights > 1)
    return " · ".join(facts)


def _teams(state: State) -> Iterator[Text]:
    for team in state.teams:
        members = [fighter for fighter in state.fighters.values() if fighter.team == team]
        player = "you" if any(fighter.control is Control.HUMAN for fighter in members) else "bots"
        names = one_line(", ".join(fighter.name for fighter in members))
        yield Text.assemble(team_text(state, team), faint(f" ({player}) "), names)


class FilePreview(Vertical):
    def __init__(self) -> None:
        self._about, self._teams = Static(id="about"), Static(id="teams")
        self._map = MapView(interactive=False)
        super().__init__(self._about, self._map, self._teams)

    def show(self, offer: ListedFile) -> None:
        try:
            if offer.is_log:
                self._show_log(offer)
            else:
                state = opening_state(load.load_scenario(offer.path))
                self._show(state, state.scenario.description)
        except FistfulError as error:
            self._show_words(offer, plain(error, colours().warning))

    def _show_log(self, offer: ListedFile) -> None:
        with suppress(OSError):  # reading it will say what is wrong
            if offer.path.stat().st_size > _LOG_BYTES:
                self._show_words(offer, Text("A long fight. Open it to see how it went."))
                return
        log = read_log(offer.path)
        state = log.timeline.state_at(log.timeline.last)
        self._show(state, f"{verdict(state)}. Seed {log.seed}, {count(log.timeline.last, 'step')}.")

    def _show_words(self, offer: ListedFile, words: Text) -> None:
        self._about.update(Text("\n\n").join([plain(offer.name, "bold"), words]))
        self._map.display = self._teams.display = False

    def _show(self, state: State, words: str) -> None:
        title = Text.assemble(heading(state.scenario.name), faint(f"  {_facts(state)}"))
        notice = Text(state.game.file.notice if state.contested else "", colours().gm)
        self._about.update(stack(title, plain(" ".join(words.split())), notice))
        self._teams.update(stack(*_teams(state)))
        self._map.display = self._teams.display = True
        self._map.show(state)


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
            shelf = Text("\n" * bool(options) + title, f"bold {colours().faint}")
            options.append(Option(shelf, disabled=True))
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
                overrides = opposition(load.load_scenario(path), self._tactic) if self._tactic else ()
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

        kinds = zip(digits[1:] + ascii_lowercase, product(bundled.bundled_games(), Grid), strict=False)
        items = [(key, f"{game_title(game)}, {grid} grid", (game, grid)) for key, (game, grid) in kinds]
        Menu("New scenario", items).open(chosen)
