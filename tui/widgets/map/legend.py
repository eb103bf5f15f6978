"""What the marks of a designer's own terrain mean."""

from rich.text import Text
from textual.geometry import Size
from textual.widgets import Static

from fistful.sim.grid import UNSEEN, Board, Ground
from fistful.sim.model.state import State
from fistful.sim.story.sheets import explained
from fistful.tui.theme import colours
from fistful.tui.widgets.map.tiles import Look, tile
from fistful.tui.widgets.text import faint, one_line


def format_ground(state: State, ground: Ground) -> str:
    """A team's view has no definitions, and knows only what the map does."""
    if ground.mark in state.mechanics.by_mark:
        return one_line(f"{ground.name}: {explained(state, state.mechanics.by_mark[ground.mark])}")
    if ground == UNSEEN:
        return "Ground that the team has not seen"
    facts = ["blocks movement" if ground.cost is None else f"costs {ground.cost} to enter"]
    facts += ["blocks sight"] * ground.opaque + ["acts on whoever enters"] * ground.hazard
    return one_line(f"{ground.name}: {', '.join(facts)}")


def sample(look: Look, width: int) -> Text:
    """A cell as the map draws it, one line high."""
    segments = tile(look, Size(width, 1), colours()).lines[0]
    return Text.assemble(*((part.text, part.style or "") for part in segments))


def legend_text(board: Board) -> Text:
    """Each own terrain that the map shows, as it is drawn and by name."""
    entries = (sample(Look(each.like, own=each), 1) + faint(f" {each.name}") for each in board.own_shown)
    return Text("  ").join(entries)


class Legend(Static):
    """It is hidden while the map has no such terrain."""

    def show(self, board: Board) -> None:
        self.set_class(not board.own_shown, "-empty")
        if board.own_shown:
            self.update(legend_text(board))
