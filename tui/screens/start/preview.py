"""A look at a scenario or a log before it is opened."""

from collections.abc import Iterator
from contextlib import suppress

from rich.text import Text
from textual.containers import Vertical
from textual.widgets import Static

from fistful.sim.log.reader import read_log
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import State
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.load import load_scenario
from fistful.sim.story import verdict
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import count
from fistful.tui.screens.start.catalogue import ListedFile
from fistful.tui.theme import colours
from fistful.tui.widgets.cards import team_text
from fistful.tui.widgets.map.view import MapView
from fistful.tui.widgets.text import faint, heading, one_line, plain, stack

_LOG_BYTES = 1_000_000
"""A longer log would make the list slow to move through."""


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
                state = opening_state(load_scenario(offer.path))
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
