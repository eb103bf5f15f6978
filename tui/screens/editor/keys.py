"""The editor's keys, their hints and their help. The map's own keys are in `MapEditor`."""

from textual.binding import Binding

from fistful.sim.scenario.yaml_edit import Sketch
from fistful.tui.screens.editor.map_editor import BRUSHES, Brush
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
        ("1 2 3 4 5", "Pick a brush: open, wall, rough, cover or chasm"),
        ("t", "Pick a brush of your own terrain, or a bundled one"),
        (". # ~ + _", "Write that mark in the cell"),
        ("Enter, Space", "Paint; pick a fighter up; put it down"),
        ("Click, drag", "The same, by mouse"),
        ("d", "Draw: the cursor paints as it moves, until d again"),
        ("f", "Choose a fighter to place"),
        ("a", "Search creatures, gear and traits, and add one"),
        ("e", "Edit the fighter's sheet in a form"),
        ("x, Delete", "Delete the fighter"),
        ("[ ]", "Go to the previous or the next fighter"),
        ("n", "Show the next fight of a run"),
        ("r", "Resize the map"),
        ("g", "Switch between squares and hexes"),
        ("z", "Zoom"),
        ("u p ?", "Undo, play and help"),
    ),
    "In a sheet": (
        ("Letters", "Find a key by its first letters"),
        ("← → digits", "Change a number or a choice; +2 adds 2"),
        ("Enter", "Pick gear or a trait, or type a text"),
        ("Delete", "Take the key out, so that it is inherited again"),
        ("*", "Give this value to the whole team"),
    ),
}


def tool_hints(brush: Brush, pen: bool, sketch: Sketch) -> list[list[Hint]]:
    board, own = sketch.board, brush not in BRUSHES
    hints = [
        *(
            Hint(str(index + 1), each.name.capitalize(), f"brush({index})", each == brush)
            for index, each in enumerate(BRUSHES)
        ),
        Hint("t", brush.name[:12].capitalize() if own else "Terrain", "terrain", own),
        Hint("d", "Draw", "pen", pen),
        Hint("r", f"{board.width}×{board.height}" if board else "Size", "resize"),
        Hint("g", board.grid.capitalize() if board else "Grid", "grid"),
        Hint("a", "Add", "browse"),
        Hint("e", "Sheet", "edit_sheet"),
        Hint("x", "Delete", "remove_fighter"),
        Hint("f", "Place", "pick_fighter"),
    ]
    if len(sketch.fights) > 1:
        hints.append(Hint("n", f"Fight {sketch.fight + 1}/{len(sketch.fights)}", "next_fight"))
    return [[hint] for hint in hints]
