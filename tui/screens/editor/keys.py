"""The editor's keys, their hints and their help. The map's own keys are in `MapEditor`."""

from textual.binding import Binding

from fistful.sim.grid import Board, Terrain
from fistful.tui.widgets.keybar import Hint

BINDINGS = (
    Binding("ctrl+s", "save"),
    Binding("ctrl+o", "save_as"),
    Binding("ctrl+p,f5", "play"),
    Binding("ctrl+z", "undo", priority=True),
    Binding("ctrl+y", "redo", priority=True),
    Binding("f4", "view"),
    Binding("f8", "next_problem"),
    Binding("f1", "help"),
    Binding("escape", "back"),
)
FOOTER = (
    Hint("Tab", "Pane", "app.focus_next"),
    Hint("^s", "Save", "save"),
    Hint("^p", "Play", "play"),
    Hint("^z", "Undo", "undo"),
    Hint("^y", "Redo", "redo"),
    Hint("F4", "View", "view"),
    Hint("F1", "Help", "help"),
    Hint("Esc", "Back", "back"),
)

INTRO = (
    "The text is the scenario. Whatever you do on the map is written into it, and nothing else in it changes."
)
HELP = {
    "Anywhere": (
        ("Tab", "Between the map, the text and the problems"),
        ("Ctrl+S", "Save"),
        ("Ctrl+O", "Save under another name"),
        ("Ctrl+P", "Play the text as it stands, saved or not"),
        ("Ctrl+Z Ctrl+Y", "Undo and redo"),
        ("F4", "Beside the text: the map, the numbers or nothing"),
        ("F8", "Go to the next problem; or click it"),
        ("Esc", "Put a fighter back; return to the map; leave"),
    ),
    "On the map": (
        ("Arrows", "Move the cursor; with Shift, by five cells"),
        ("1 2 3 4 5", "Paint open, wall, rough, cover or chasm"),
        (". # ~ + _", "The same, by the marks that the text uses"),
        ("Enter, Space", "Paint again; pick a fighter up; put it down"),
        ("Click, drag", "The same, by mouse"),
        ("d", "Draw: the cursor paints as it moves, until d again"),
        ("f", "Choose a fighter to place"),
        ("a", "Add a fighter, like another or a template"),
        ("r", "Resize the map"),
        ("g", "Switch between squares and hexes"),
        ("z", "Zoom"),
        ("u p ?", "Undo, play and help"),
    ),
}


def tool_hints(brush: Terrain, pen: bool, board: Board | None) -> list[list[Hint]]:
    hints = [
        *(
            Hint(str(number), terrain.name.capitalize(), f"brush('{terrain}')", terrain is brush)
            for number, terrain in enumerate(Terrain, 1)
        ),
        Hint("d", "Draw", "pen", pen),
        Hint("f", "Place", "pick_fighter"),
        Hint("a", "Add", "add_fighter"),
        Hint("r", f"{board.width}×{board.height}" if board else "Size", "resize"),
        Hint("g", board.grid.capitalize() if board else "Grid", "grid"),
    ]
    return [[hint] for hint in hints]
