"""The play screen's keys, and those of their actions that are not moves in the game."""

from textual.geometry import clamp

from fistful.sim.log.store import stored_scenario
from fistful.sim.model.commands import HandOver, NextFight
from fistful.sim.model.dice import fresh_seed
from fistful.sim.model.sheet import Control
from fistful.sim.scenario.document import yaml_text
from fistful.tui.screens.base import SessionScreen
from fistful.tui.screens.reading import HelpScreen, StoryPage
from fistful.tui.widgets.dialogs import Confirm, Menu
from fistful.tui.widgets.keybar import HELP, Hint, bindings

# The bindings, the menu and the help are all made from these tables.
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


PACES = (2.0, 1.0, 0.5, 0.2, 0.05, 0.0)


class Controls(SessionScreen):
    BINDINGS = bindings(*KEYS.values(), {"Shift+Tab Tab": "next_fighter({})", "- +": "pace({})"})
    BINDINGS += bindings({"=": "pace(1)"})

    def watching_hints(self) -> list[Hint]:
        """The bottom line while bots play, and once the fight is over."""
        session, state = self.session, self.state
        if session.unstarted:
            return [Hint("Enter", "Begin", "pause", chosen=True), Hint("B", "Take over", "hand_over")]
        if session.runs_itself:
            level = self._pace_level() + 1
            return [
                Hint("Space", "Go on" if session.paused else "Pause", "pause"),
                Hint(".", "Step", "step"),
                Hint("-", "Slower", "pace(-1)"),
                Hint("", "▰" * level + "▱" * (len(PACES) - level)),
                Hint("+", "Faster", "pace(1)"),
                Hint("B", "Take over", "hand_over"),
            ]
        return [
            *([Hint("c", "Camp", "camp")] if state.at_peace else []),
            *([Hint("n", "Next fight", "next_fight")] if state.can_go_on else []),
            Hint("V", "Replay", "replay"),
            Hint("N", "Again", "again"),
            Hint("L", "Lab", "lab"),
            Hint("q", "Leave", "leave"),
        ]

    # Bots

    def _pace_level(self) -> int:
        return min(range(len(PACES)), key=lambda level: abs(PACES[level] - self.app.pace))

    def action_pace(self, by: int) -> None:
        self.app.pace = PACES[clamp(self._pace_level() + by, 0, len(PACES) - 1)]
        self.changed()

    def action_pause(self) -> None:
        self.session.paused = self.session.runs_itself and not self.session.paused
        self.session.unstarted = False
        self.changed()

    def action_step(self) -> None:
        self.session.paused, self.session.unstarted = self.session.runs_itself, False
        self.advance()

    def action_hand_over(self) -> None:
        fighter = self.subject
        self.decide(HandOver(fighter.name, Control.HUMAN if fighter.control is Control.BOT else Control.BOT))

    def action_watch(self) -> None:
        """Hand people's fighters to bots. If bots have them all, take back those that a person began with."""
        fighters = list(self.state.fighters.values())
        people = [fighter for fighter in fighters if fighter.control is Control.HUMAN]
        once = [fighter for fighter in fighters if fighter.sheet.control is Control.HUMAN] or [self.subject]
        for fighter in people or once:
            self.decide(HandOver(fighter.name, Control.BOT if people else Control.HUMAN))

    def action_always_best(self) -> None:
        state, chosen = self.state, self.session.always_best
        name = state.pending.who if state.pending and not self.session.runs_itself else self.subject.name
        chosen ^= {name}
        if name in chosen:
            self.app.tell(f"{name} now makes the best defence unasked. A turns this off.")
        else:
            self.app.tell(f"You will be asked for {name}'s defence.")
        self.changed()

    # Other screens

    def action_menu(self) -> None:
        Menu("Menu", (hint[:3] for hint in MENU)).open(self.run_action)

    def action_help(self) -> None:
        writer = self.session.writer
        log = {"The log": [Hint("This fight", str(writer.path))]} if writer else {}
        HelpScreen({**KEYS, **log}, INTRO, self.state).open()

    def action_story(self) -> None:
        StoryPage(self.session.fight).open()

    def action_camp(self) -> None:
        self.app.open_camp(self.session)

    def action_next_fight(self) -> None:
        self.decide(NextFight())
        if not self.state.contested:
            self.action_scene()

    def action_scene(self) -> None:
        self.app.open_play(self.session)

    def action_who_wins(self) -> None:
        from fistful.tui.screens.who_wins import WhoWinsDialog

        fight = self.session.fight
        WhoWinsDialog(fight.scenario, fight.state, fight.timeline.last).open()

    def action_replay(self) -> None:
        if self.session.writer is None:
            self.refuse("this fight has no log to replay")
            return
        with self.app.reporting():
            self.app.open_replay(self.session.writer.path)

    def _scenario_text(self) -> str:
        return yaml_text(dict(self.session.fight.scenario.document))

    def action_lab(self) -> None:
        with self.app.reporting():
            if self.session.source is None:
                self.app.open_lab(stored_scenario(self._scenario_text()))
            else:
                self.app.open_lab(self.session.source, self.session.overrides)

    def action_edit(self) -> None:
        session = self.session
        if session.source is not None:
            self.edit(session.source)
        else:
            why = "This fight was taken up from a log, so you edit a copy of the scenario that the log holds."
            self.make_and_edit("Edit a copy", "my-fight.yaml", lambda _: self._scenario_text(), why)

    def action_again(self) -> None:
        if self.state.ended:
            self.restart(fresh_seed())
        else:
            confirm = Confirm("Start again?", "The fight so far stays in its log.", "Start again", "Play on")
            confirm.open(lambda _: self.restart(fresh_seed()))

    def action_leave(self) -> None:
        if self.session.writer is not None:
            self.app.action_leave()
        else:
            words = "This fight has no log, so it cannot be taken up again."
            Confirm("Leave?", words, "Leave", "Stay").open(lambda _: self.app.action_leave())
