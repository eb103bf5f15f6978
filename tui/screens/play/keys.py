"""The play screen's keys. The bindings, the menu and the help are all made from these tables."""

from typing import NamedTuple

from textual.binding import Binding, BindingType

from fistful.tui.screens.help import Keys


class Key(NamedTuple):
    key: str
    action: str
    title: str


MENU = (
    Key("/", "palette", "Search everything that can be done now"),
    Key("P", "suggest", "Plan: suggest the rest of this turn"),
    Key("i", "sheet", "Full sheet of the fighter under the cursor"),
    Key("D", "dice", "Dice and sums of attacks: open or close"),
    Key("o", "story", "Open the whole story"),
    Key("z", "zoom", "Zoom the map"),
    Key("u", "undo", "Undo your last decision"),
    Key("U", "redo", "Redo what was undone"),
    Key("B", "hand_over", "Hand this fighter to or from a bot"),
    Key("W", "watch", "Watch: hand everyone to bots, or back"),
    Key("A", "always_best", "Always the best defence for this fighter"),
    Key("G", "gm", "GM's changes, real dice, save position"),
    Key("R", "rules", "House rules"),
    Key("C", "who_wins", "Who wins from here?"),
    Key("V", "replay", "Replay the log"),
    Key("L", "lab", "Playtest in the lab"),
    Key("E", "edit", "Edit the scenario"),
    Key("N", "again", "Start again with new dice"),
    Key("T", "app.switch_theme", "Light or dark theme"),
    Key("?", "help", "Help"),
    Key("q", "leave", "Leave the fight"),
)
_OTHERS = (
    Key("m,escape", "menu", "Menu"),
    Key("tab", "next_fighter(1)", "Next fighter"),
    Key("shift+tab", "next_fighter(-1)", "Previous fighter"),
    Key("space", "pause", "Pause"),
    Key("full_stop", "step", "Step"),
    Key("plus,equals_sign", "pace(1)", "Faster"),
    Key("minus", "pace(-1)", "Slower"),
    Key("pageup", "scroll_story(-1)", "Story up"),
    Key("pagedown", "scroll_story(1)", "Story down"),
)
BINDINGS: list[BindingType] = [Binding(*key, show=False) for key in (*MENU, *_OTHERS)]

WHILE_BOTS_PLAY = frozenset((*" .+=-", "m", *(key.key for key in MENU if key.key not in "/P")))
"""These act at once. Any other key is kept until a person has the turn."""

INTRO = (
    "On your turn, pick a cell to move there, or an enemy to attack it, in any order. The bottom line has"
    " your other actions, and the line under the map says what Enter would do. A click does what a key does,"
    " and a click on an attack in the story opens its dice."
)
HELP: Keys = {
    "On your turn": (
        ("Arrows", "Move the cursor; with Shift, five cells at a time"),
        ("Enter, click", "Move to the cell, or open the attack on an enemy in reach"),
        ("", "On an enemy farther off: move and roll at once. To choose how to attack, move first"),
        ("Tab", "Put the cursor on the next fighter, nearest enemy first"),
        ("1-9", "An action of the scenario's own. ✗ marks one that is refused: press it to see why"),
        ("e", "End the turn. So does Enter, once it has nothing left in it"),
    ),
    "In a form or a choice of defence": (
        ("↑ ↓", "Pick a field or a defence"),
        ("← →", "Change the field, or spend MP on dice; the odds follow"),
        ("3, +1, -2", "Type a number, or with a sign, a change to it"),
        ("Enter, Esc", "Confirm or cancel"),
    ),
    "While bots play": (
        ("Space", "Pause or go on"),
        (".", "Make one step"),
        ("+ -", "Faster or slower"),
        ("Other keys", "Are kept for your turn. Esc drops them"),
    ),
    "At any time": (
        ("m, Esc", "The menu, which has all of these"),
        ("PgUp, PgDn", "Scroll the story"),
        *((key.key, key.title) for key in MENU),
    ),
}
