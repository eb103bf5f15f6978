"""The house rules: what each does, and the same fight again under a change."""

import json
import shlex
from collections.abc import Sequence
from typing import Any

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.geometry import clamp
from textual.widgets import Static

from fistful.sim.lab.setup import set_flags
from fistful.sim.model.slots import Slot, record_slots
from fistful.sim.model.views import Entry
from fistful.sim.util.keys import dials_of
from fistful.sim.util.words import fold
from fistful.tui.screens.page import Page
from fistful.tui.session import Session
from fistful.tui.widgets.form import FieldRow
from fistful.tui.widgets.keybar import Hint, KeyBar, bindings
from fistful.tui.widgets.stepper import Stepper, format_value
from fistful.tui.widgets.text import bold, faint, heading, plain, stack

_RING = 12
"""How many numbers a rule offers when it can also be null, and so cannot be typed."""


def _choices(slot: Slot) -> Sequence[Any]:
    if slot.entry is not Entry.NUMBER:
        return slot.choices or (slot.value,)
    numbers = range(slot.note.low, slot.note.high + 1)
    return list(dict.fromkeys([None, *numbers[:_RING], slot.value])) if slot.optional else numbers


def _written(value: Any) -> str:
    return str(value) if isinstance(value, str) else json.dumps(value)


class _Rule(Vertical):
    def __init__(self, slot: Slot, default: Any) -> None:
        self.slot, self.default, self.stepper = slot, default, Stepper(_choices(slot), slot.value)
        about = plain(f"{slot.note.help} Default: {format_value(default)}.")
        super().__init__(FieldRow(slot.path[0], self.stepper, 23), Static(about, classes="help"))

    def on_click(self) -> None:
        self.stepper.focus()


class RulesScreen(Page):
    CSS_PATH = "rules.tcss"
    AUTO_FOCUS = "Stepper"
    HINTS = (
        Hint("↑↓", "Rule"),
        Hint("←→", "Change"),
        Hint("d", "Default", "default"),
        Hint("Enter", "Start again", "restart"),
        Hint("c", "Copy flags", "copy"),
        Hint("Esc", "Back", "back"),
    )
    BINDINGS = bindings(HINTS, {"q": "back", "↑ ↓": "rule({})", "PgUp PgDn": "rule({}, 8)"}, priority=True)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        dials = dials_of(session.game.rules_type)
        defaults = {(key,): attribute.default for key, (attribute, _) in dials.items()}
        slots = record_slots(session.state.rules)
        self._rules = [_Rule(slot, defaults[slot.path]) for slot in slots if slot.path in defaults]
        self._flags = Static(id="flags")

    def compose(self) -> ComposeResult:
        name, game = bold(self.session.fight.scenario.name), faint(f"  {self.session.game.title}")
        yield Static(Text.assemble(heading("House rules  "), name, game), classes="titlebar")
        yield VerticalScroll(*self._rules, can_focus=False)
        yield self._flags
        yield KeyBar(*self.HINTS)

    @property
    def overrides(self) -> list[str]:
        """The session's own, with those for the rules that have been changed here replaced."""
        touched = (rule for rule in self._rules if rule.stepper.value != rule.slot.value)
        changed = {f"rules.{rule.slot.path[0]}": _written(rule.stepper.value) for rule in touched}
        kept = (text for text in self.session.overrides if fold(text.partition("=")[0]) not in changed)
        return [*kept, *(f"{path}={value}" for path, value in changed.items())]

    @property
    def flags(self) -> str:
        return shlex.join(["--seed", str(self.session.fight.seed), *set_flags(self.overrides)])

    @on(events.Mount)
    @on(Stepper.Changed)
    def _show(self) -> None:
        about = "Enter starts the fight again in a new log, with these flags:"
        self._flags.update(stack(faint(about), heading(self.flags)))
        for rule in self._rules:
            rule.set_class(rule.stepper.value != rule.default, "unusual")

    def _place(self) -> int:
        return next((index for index, rule in enumerate(self._rules) if rule.stepper.has_focus), 0)

    def action_rule(self, way: int, rules: int = 1) -> None:
        rule = self._rules[clamp(self._place() + way * rules, 0, len(self._rules) - 1)]
        self.set_focus(rule.stepper, scroll_visible=False)
        rule.scroll_visible(animate=False)

    def action_default(self) -> None:
        rule = self._rules[self._place()]
        rule.stepper.value = rule.default

    def action_copy(self) -> None:
        self.app.copy(self.flags)

    def action_restart(self) -> None:
        with self.app.reporting():
            self.app.open_play(self.session.restarted(self.overrides))
