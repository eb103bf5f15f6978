"""The editor's keys, their hints and their help."""

from fistful.tui.widgets.keybar import Hint, Hints, bindings

FOOTER: Hints = [
    Hint("Tab", "Pane", "app.focus_next"),
    Hint("^s", "Save", "save"),
    Hint("^p", "Play", "play"),
    Hint("^z", "Undo", "undo"),
    Hint("^y", "Redo", "redo"),
    Hint("F4", "View", "view"),
    Hint("F1", "Help", "help"),
    Hint("Esc", "Back", "escape"),
]

INTRO = (
    "The text is the scenario. Whatever you do on the map is written into it, and nothing else in it changes."
)
_ANYWHERE = (
    Hint("Tab", "Between the map, the text and the problems"),
    Hint("Ctrl+S", "Save", "save"),
    Hint("Ctrl+O", "Save under another name", "save(True)"),
    Hint("Ctrl+P", "Play the text as it stands, saved or not", "play"),
    Hint("Ctrl+Z Ctrl+Y", "Undo and redo"),
    Hint("F4", "Beside the text: the map, the numbers or nothing", "view"),
    Hint("F8", "Go to the next problem; or click it", "next_problem"),
    Hint("Esc", "Put a fighter back; return to the map; leave", "escape"),
)
_ON_THE_MAP = (
    Hint("Arrows", "Move the cursor; with Shift, by five cells"),
    Hint("1 2 3 4 5", "Pick a brush: open, wall, rough, cover or chasm"),
    Hint("t", "Pick a brush of your own terrain, or a bundled one"),
    Hint(". # ~ + _", "Write that mark in the cell"),
    Hint("Enter, Space", "Paint; pick a fighter up; put it down", "select"),
    Hint("Click, drag", "The same, by mouse"),
    Hint("d", "Draw: the cursor paints as it moves, until d again"),
    Hint("f", "Choose a fighter to place"),
    Hint("a", "Search creatures, gear and traits, and add one"),
    Hint("e", "Edit the fighter's sheet in a form"),
    Hint("x, Delete", "Delete the fighter", "screen.remove_fighter"),
    Hint("[ ]", "Go to the previous or the next fighter", "jump({})"),
    Hint("n", "Show the next fight of a run", "screen.next_fight"),
    Hint("r", "Resize the map"),
    Hint("g", "Switch between squares and hexes"),
    Hint("z", "Zoom"),
    Hint("u p ?", "Undo, play and help"),
)
_IN_A_SHEET = (
    Hint("Letters", "Find a key by its first letters"),
    Hint("← → digits", "Change a number or a choice; +2 adds 2"),
    Hint("Enter", "Pick gear or a trait, or type a text"),
    Hint("Delete", "Take the key out, so that it is inherited again"),
    Hint("*", "Give this value to the whole team"),
)
KEYS = {"Anywhere": _ANYWHERE, "On the map": _ON_THE_MAP, "In a sheet": _IN_A_SHEET}
BINDINGS = bindings(_ANYWHERE, {"F5": "play", "F1": "help"})
BINDINGS += bindings({"^z": "undo", "^y": "redo"}, priority=True)
MAP_BINDINGS = bindings(_ON_THE_MAP, {"u": "screen.undo", "p": "screen.play", "?": "screen.help"})
