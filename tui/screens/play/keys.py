"""The play screen's keys. The bindings, the menu and the help are all made from these tables."""

from fistful.tui.widgets.keybar import HELP, Hint, bindings

MENU = (
    Hint("/", "Search everything that can be done now", "palette"),
    Hint("P", "Plan: suggest the rest of this turn", "suggest"),
    Hint("i", "Full sheet of the fighter under the cursor", "sheet"),
    Hint("D", "Dice and sums of attacks: open or close", "dice"),
    Hint("o", "Open the whole story", "story"),
    Hint("z", "Zoom the map", "zoom"),
    Hint("u", "Undo your last decision", "undo"),
    Hint("U", "Redo what was undone", "redo"),
    Hint("B", "Hand this fighter to or from a bot", "hand_over"),
    Hint("W", "Watch: hand everyone to bots, or back", "watch"),
    Hint("A", "Always the best defence for this fighter", "always_best"),
    Hint("G", "GM's changes, real dice, save position", "gm"),
    Hint("R", "House rules", "rules"),
    Hint("C", "Who wins from here?", "who_wins"),
    Hint("V", "Replay the log", "replay"),
    Hint("L", "Playtest in the lab", "lab"),
    Hint("E", "Edit the scenario", "edit"),
    Hint("N", "Start again with new dice", "again"),
    Hint("T", "Light or dark theme", "app.switch_theme"),
    HELP,
    Hint("q", "Leave the fight", "leave"),
)
WHILE_BOTS_PLAY = frozenset((*" .+=-", "m", *(hint.key for hint in MENU if hint.key not in "/P")))
"""These act at once. Any other key is kept until a person has the turn."""

INTRO = (
    "On your turn, pick a cell to move there, or an enemy to attack it, in any order. The bottom line has"
    " your other actions, and the line under the map says what Enter would do. A click does what a key does,"
    " and a click on an attack in the story opens its dice."
)
KEYS = {
    "On your turn": (
        Hint("Arrows", "Move the cursor; with Shift, five cells at a time"),
        Hint("Enter, click", "Move to the cell, or open the attack on an enemy in reach"),
        Hint("", "On an enemy farther off: move and roll at once. To choose how to attack, move first"),
        Hint("Tab", "Put the cursor on the next fighter, nearest enemy first"),
        Hint("1-9", "An action of the scenario's own. ✗ marks one that is refused: press it to see why"),
        Hint("e", "End the turn. So does Enter, once it has nothing left in it"),
    ),
    "In a form or a choice of defence": (
        Hint("↑ ↓", "Pick a field or a defence"),
        Hint("← →", "Change the field, or spend MP on dice; the odds follow"),
        Hint("3, +1, -2", "Type a number, or with a sign, a change to it"),
        Hint("Enter, Esc", "Confirm or cancel"),
    ),
    "While bots play": (
        Hint("Space", "Pause or go on", "pause"),
        Hint(".", "Make one step", "step"),
        Hint("+ -", "Faster or slower"),
        Hint("Other keys", "Are kept for your turn. Esc drops them"),
    ),
    "At any time": (
        Hint("m, Esc", "The menu, which has all of these", "menu"),
        Hint("PgUp, PgDn", "Scroll the story", "page({})"),
        *MENU,
    ),
}
BINDINGS = bindings(*KEYS.values(), {"Shift+Tab Tab": "next_fighter({})", "- +": "pace({})", "=": "pace(1)"})
