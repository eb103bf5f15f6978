"""Any `Form`, with the odds of its command, or the reason it is refused, kept up to date."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from attrs import evolve
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.events import Mount
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input as TextBox
from textual.widgets import Label, OptionList, Static

from fistful.sim.engine import aiming, loop
from fistful.sim.grid import Cell, label, parse_label
from fistful.sim.model.commands import Command
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Entry, Form, Input
from fistful.sim.story import previews
from fistful.sim.util.errors import IllegalAction
from fistful.tui.widgets.cards import name_text
from fistful.tui.widgets.dialogs import Dialog, question
from fistful.tui.widgets.keybar import Hint, KeyBar, bindings
from fistful.tui.widgets.search import Choice, SearchDialog, named
from fistful.tui.widgets.stepper import ChoiceStepper, Stepper
from fistful.tui.widgets.text import faint, heading, lines_of, plain, refused_text, stack

_GROUPS = {"everyone": tuple(Control), "players": (Control.HUMAN,), "nobody": ()}
_FIELDS_WIDTH = 35
"""The columns that fields take when their odds stand beside them."""
CONFIRM, CANCEL = Hint("Enter", "Confirm", "confirm"), Hint("Esc", "Cancel", "cancel")
FIELD_HINTS = Hint("↑↓", "Field"), Hint("←→", "Change")
NEXT_FIELD = {"↑ Shift+Tab": "app.focus_previous", "↓ Tab": "app.focus_next"}


def _teams(state: State) -> list[tuple[str, ...]]:
    return [tuple(f.name for f in state.fighters.values() if f.team == team) for team in state.teams]


class Picker(Dialog[tuple[str, ...]]):
    """Gives back the names that are ticked."""

    HINTS = (Hint("↑↓ Space", "Tick"), Hint("Enter", "Done", "done"), Hint("Esc", "Back", "dismiss"))
    BINDINGS = bindings({"Space": "tick", "Enter": "done"}, priority=True)

    def __init__(self, state: State, title: str, words: str, ticked: Container[str]) -> None:
        groups = [Hint(group[0], group.capitalize(), f"only('{group}')") for group in _GROUPS]
        teams = [Hint(str(index + 1), team, f"team({index})") for index, team in enumerate(state.teams)]
        self._list = OptionList(compact=True)
        super().__init__(title, question(words), self._list, KeyBar(*teams, *groups))
        self._state, self._ticked = state, {name for name in state.fighters if name in ticked}

    @on(Mount)
    def _show(self) -> None:
        place = self._list.highlighted or 0
        self._list.set_options(
            Text.assemble("[x] " if name in self._ticked else "[ ] ", name_text(self._state, fighter))
            for name, fighter in self._state.fighters.items()
        )
        self._list.highlighted = place

    def _toggle(self, names: set[str]) -> None:
        self._ticked = self._ticked - names if names <= self._ticked else self._ticked | names
        self._show()

    @on(OptionList.OptionSelected)
    def action_tick(self) -> None:
        self._toggle({list(self._state.fighters)[self._list.highlighted or 0]})

    def action_team(self, index: int) -> None:
        self._toggle(set(_teams(self._state)[index]))

    def action_only(self, group: str) -> None:
        self._ticked = {f.name for f in self._state.fighters.values() if f.control in _GROUPS[group]}
        self._show()

    def action_done(self) -> None:
        self.dismiss(tuple(name for name in self._state.fighters if name in self._ticked))


class Several(Stepper):
    """A field for some fighters. The arrows go through each one and each team, and Space ticks any."""

    BINDINGS = bindings({"Space": "pick"})

    def __init__(self, state: State, value: tuple[str, ...], name: str) -> None:
        super().__init__(list(dict.fromkeys([*zip(state.fighters), *_teams(state), value])), value, name=name)
        self._state = state

    def action_pick(self) -> None:
        def picked(names: tuple[str, ...]) -> None:
            if names:
                self.choices = self.ring = list(dict.fromkeys([*self.choices, names]))
                self.value = names

        Picker(self._state, "Who", "Tick each one, or a whole team.", self.value).open(picked)


def verdict_text(state: State, command: Command, details: bool = True) -> Text:
    """A command's odds, or why it is not allowed."""
    if reason := loop.refusal(state, command):
        return refused_text(reason)
    preview = previews.preview(state, command)
    return stack(heading(preview.summary), *map(faint, preview.details * details)) if preview else Text()


class Searchable(ChoiceStepper):
    """A field with many choices. Space lists them all, each with what it is."""

    BINDINGS = bindings({"Space": "search"})

    def __init__(self, field: Input, value: str) -> None:
        super().__init__(field.choices, value, name=field.field)
        self._label, self.about = field.label, dict(zip(field.choices, field.about, strict=True))

    def action_search(self) -> None:
        def chosen(choice: Choice) -> None:
            self.value = choice.listing.name

        SearchDialog(self._label, (Choice(named(*each)) for each in self.about.items())).open(chosen)


def _control(state: State, field: Input, value: Any) -> Stepper | TextBox:
    match field.entry:
        case Entry.TEXT:
            return TextBox("" if value is None else str(value), name=field.field, compact=True)
        case Entry.FIGHTER if isinstance(value, tuple):
            return Several(state, value, field.field)
        case Entry.CHOICE if field.about:
            return Searchable(field, value)
        case Entry.CELL | Entry.AIM:
            text = value if isinstance(value, str) else label(value) if value else ""
            return TextBox(text, "such as C4", name=field.field, compact=True)
        case Entry.NUMBER:
            return Stepper(range(field.low, max(field.low, field.high) + 1), value or 0, name=field.field)
    choices = (False, True) if field.entry is Entry.FLAG else field.choices
    return ChoiceStepper(choices, value, name=field.field)


class FieldRow(Horizontal):
    """One row of any form: a label, padded to `width`, and the control that sets the value."""

    DEFAULT_CLASSES = "field"

    def __init__(self, label: str, control: Stepper | TextBox, width: int = 0) -> None:
        super().__init__(Label(plain(f"{label.ljust(width)} ")), control)
        self.label, self.control = label, control


def field_rows(rows: Sequence[tuple[str, Stepper | TextBox]]) -> list[FieldRow]:
    """Labelled controls, lined up."""
    return [FieldRow(label, control, max(len(label) for label, _ in rows)) for label, control in rows]


class FormView(Vertical):
    """Up and down pick a field, left and right change it, Enter submits and Escape cancels."""

    HINTS = (*FIELD_HINTS, CONFIRM, CANCEL)
    BINDINGS = bindings(NEXT_FIELD, {"Enter": "submit", "Esc": "screen.cancel"})

    @dataclass
    class Changed(Message):
        command: Command

    @dataclass
    class Submitted(Message):
        """The command is legal as it stands."""

        source: Widget
        command: Command

    def __init__(self, state: State, form: Form) -> None:
        super().__init__()
        self.state, self.form = state, form
        self.controls = {each.field: _control(state, each, form.start(each.field)) for each in form.inputs}
        self._target = self.controls[aim.field] if (aim := aiming.target_field(form)) else None
        if isinstance(self._target, Stepper):
            self._target.ring = aiming.likely_targets(state, form) or self._target.choices
        self._verdict, self._verdict_text = Static(classes="verdict"), Text()
        self.can_focus = not self.controls

    def compose(self) -> ComposeResult:
        rows = field_rows([(field.label, self.controls[field.field]) for field in self.form.inputs])
        yield Vertical(*rows, classes="fields")
        yield self._verdict

    @property
    def least_lines(self) -> int:
        """An area's odds take a line for each fighter, and none of those can be spared."""
        wide = self.has_class("wide")
        return self.lines(self.app.size.width, False) if wide else max(1, len(self.controls))

    def lines(self, width: int, stacked: bool) -> int:
        """The height at which nothing is cut off. `stacked` puts the odds under the fields, not beside."""
        fields = len(self.controls)
        if stacked:
            return fields + 2 + lines_of(self._verdict_text, width)
        if self.has_class("wide"):
            return 1 + lines_of(self._verdict_text, width)
        return max(fields, lines_of(self._verdict_text, width - _FIELDS_WIDTH))

    def on_mount(self) -> None:
        self._review()
        self.screen.set_focus(next(iter(self.controls.values()), self))

    @property
    def command(self) -> Command:
        """The command as filled in. Raises `IllegalAction` if a cell cannot be read."""
        values = {name: control.value for name, control in self.controls.items()}
        for field in self.form.inputs:
            if field.entry in (Entry.CELL, Entry.AIM):
                cell = parse_label(values[field.field])
                if cell is None:
                    raise IllegalAction("a cell is a column and a row, such as C4")
                values[field.field] = label(cell) if field.entry is Entry.AIM else cell
            elif field.entry is Entry.TEXT and self.form.start(field.field) is None:
                values[field.field] = values[field.field].strip() or None
        return self.form.fill(values)

    def pick(self, cell: Cell | None, fighter: Fighter | None) -> None:
        """Take what has been picked on the map as the target."""
        if self._target is not None and fighter is not None:
            self._target.value = fighter.name

    def _review(self) -> Command | None:
        """Show what would come of the command, and return it if it is legal."""
        try:
            command = self.command
        except IllegalAction as error:
            self._verdict.update(refused_text(str(error)))
            return None
        searchable = (each for each in self.controls.values() if isinstance(each, Searchable))
        about = (faint(each.about[each.value]) for each in searchable)
        self._verdict_text = stack(verdict_text(self.state, command), *about)
        self._verdict.update(self._verdict_text)
        self.post_message(self.Changed(command))
        return None if loop.refusal(self.state, command) else command

    @on(Stepper.Changed)
    @on(TextBox.Changed)
    def _changed(self, message: Stepper.Changed | TextBox.Changed) -> None:
        message.stop()
        changed = str(message.name if isinstance(message, Stepper.Changed) else message.input.name)
        if self.controls[changed] is self._target:
            self._suit_choices_to(self.controls[changed].value)
        if self.form.suit:
            for name, value in self.form.suit(changed, self.controls[changed].value).items():
                self.controls[name].value = value
        self._review()

    def _suit_choices_to(self, target: str) -> None:
        """Change the weapon or spell, if the new target needs another."""
        with suppress(IllegalAction):
            suited = aiming.turned_on(self.state, evolve(self.form, command=self.command), target).command
            for field in self.form.inputs:
                if field.entry is Entry.CHOICE:
                    self.controls[field.field].value = getattr(suited, field.field)

    @on(TextBox.Submitted)
    def action_submit(self) -> None:
        if command := self._review():
            self.post_message(self.Submitted(self, command))
        else:
            self.app.bell()


class FormModal(Dialog[Command]):
    """A form over the screen. Its title names the fighter, unless one of its fields does."""

    def __init__(self, state: State, form: Form) -> None:
        self._view = view = FormView(state, form)
        who = "" if "who" in view.controls else getattr(form.command, "who", "")
        super().__init__(f"{who}: {form.title}" if who else form.title, view)
        search = [Hint("a-z", "Find"), Hint("Space", "List")] * any(field.about for field in form.inputs)
        self.keys.show(*view.HINTS, *search)

    def on_form_view_submitted(self, message: FormView.Submitted) -> None:
        self.dismiss(message.command)

    def action_confirm(self) -> None:
        self._view.action_submit()

    def action_cancel(self) -> None:
        self.dismiss()
