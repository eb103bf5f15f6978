"""Any `Form`, with the odds of its command, or the reason it is refused, kept up to date."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from attrs import evolve
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Label, Static
from textual.widgets import Input as TextBox

from fistful.sim.engine.aiming import likely_targets, target_field, turned_on
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import label, parse_label
from fistful.sim.model.commands import Command
from fistful.sim.model.state import State
from fistful.sim.model.views import Entry, Form, Input
from fistful.sim.story import previews
from fistful.sim.util.errors import IllegalAction
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import Hint, KeyBar, bindings
from fistful.tui.widgets.picker import Several
from fistful.tui.widgets.search import Choice, SearchDialog, named
from fistful.tui.widgets.stepper import ChoiceStepper, Stepper
from fistful.tui.widgets.text import faint, heading, lines_of, plain, refused_text, stack

_FIELDS_WIDTH = 35
"""The columns that fields take when their odds stand beside them."""

CONFIRM, CANCEL = Hint("Enter", "Confirm", "confirm"), Hint("Esc", "Cancel", "cancel")


def verdict_text(state: State, command: Command, details: bool = True) -> Text:
    """A command's odds, or why it is not allowed."""
    if reason := refusal(state, command):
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


def control_for(field: Input, value: Any) -> Stepper | TextBox:
    match field.entry:
        case Entry.TEXT:
            return TextBox("" if value is None else str(value), name=field.field, compact=True)
        case Entry.CHOICE if field.about:
            return Searchable(field, value)
        case Entry.CELL | Entry.AIM:
            text = value if isinstance(value, str) else label(value) if value else ""
            return TextBox(text, "such as C4", name=field.field, compact=True)
        case Entry.NUMBER:
            return Stepper(range(field.low, max(field.low, field.high) + 1), value or 0, name=field.field)
    return ChoiceStepper(
        (False, True) if field.entry is Entry.FLAG else field.choices, value, name=field.field
    )


class FieldRow(Horizontal):
    """One row of any form: a label, padded to `width`, and the control that sets the value."""

    DEFAULT_CLASSES = "field"

    def __init__(self, label: str, control: Stepper | TextBox, width: int = 0) -> None:
        super().__init__(Label(plain(f"{label.ljust(width)} ")), control)
        self.label, self.control = label, control


def field_rows(rows: Iterable[tuple[str, Stepper | TextBox]]) -> list[FieldRow]:
    """Labelled controls, lined up."""
    rows = list(rows)
    return [FieldRow(label, control, max(len(label) for label, _ in rows)) for label, control in rows]


class FormView(Vertical):
    """Up and down pick a field, left and right change it, Enter submits and Escape cancels."""

    HINTS = (Hint("↑↓", "Field"), Hint("←→", "Change"), CONFIRM, CANCEL)
    BINDINGS = bindings({"↑ ↓ Shift+Tab Tab": "field({})", "Enter": "submit", "Esc": "screen.cancel"})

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
        self.controls = {field.field: self._control(field) for field in form.inputs}
        self._target = self.controls[aim.field] if (aim := target_field(form)) else None
        if isinstance(self._target, Stepper):
            self._target.ring = likely_targets(state, form) or self._target.choices
        self.border_title = plain(form.title)
        self._verdict, self._verdict_text = Static(classes="verdict"), Text()
        self._submit = Button(plain(form.title), "primary", classes="submit", compact=True)
        self._cancel = Button("Cancel", action="screen.cancel", compact=True)

    def _control(self, field: Input) -> Stepper | TextBox:
        value = self.form.start(field.field)
        if field.field == "who" and isinstance(value, tuple):
            return Several(self.state, value, field.field)
        return control_for(field, value)

    def compose(self) -> ComposeResult:
        rows = field_rows((field.label, self.controls[field.field]) for field in self.form.inputs)
        yield Vertical(*rows, classes="fields")
        yield self._verdict
        yield Horizontal(self._submit, self._cancel, classes="buttons")

    @property
    def least_lines(self) -> int:
        """An area's odds take a line for each fighter, and none of those can be spared."""
        return self.lines(self.app.size.width, False) if self.has_class("wide") else len(self.controls) + 1

    def lines(self, width: int, stacked: bool) -> int:
        """The height at which nothing is cut off. `stacked` puts the odds under the fields, not beside."""
        fields = len(self.controls)
        if stacked:
            return fields + 3 + lines_of(self._verdict_text, width)
        if self.has_class("wide"):
            return 1 + lines_of(self._verdict_text, width)
        return max(fields + 1, lines_of(self._verdict_text, width - _FIELDS_WIDTH))

    def on_mount(self) -> None:
        self._review()
        self.screen.set_focus(next(iter(self.controls.values()), self._submit))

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
        return self.form.fill(values)

    def fill(self, entry: Entry, value: Any) -> None:
        """Set the first field of a kind, as when a fighter or a cell is picked on the map."""
        if field := next((field for field in self.form.inputs if field.entry is entry), None):
            self.controls[field.field].value = label(value) if entry in (Entry.CELL, Entry.AIM) else value

    def _review(self) -> Command | None:
        """Show what would come of the command, and return it if it is legal."""
        try:
            command = self.command
        except IllegalAction as error:
            self._verdict.update(refused_text(str(error)))
            self._submit.add_class("refused")
            return None
        legal = refusal(self.state, command) is None
        about = (
            faint(each.about[each.value]) for each in self.controls.values() if isinstance(each, Searchable)
        )
        self._verdict_text = stack(verdict_text(self.state, command), *about)
        self._verdict.update(self._verdict_text)
        self._submit.set_class(not legal, "refused")
        self.post_message(self.Changed(command))
        return command if legal else None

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
            suited = turned_on(self.state, evolve(self.form, command=self.command), target).command
            for field in self.form.inputs:
                if field.entry is Entry.CHOICE:
                    self.controls[field.field].value = getattr(suited, field.field)

    def action_field(self, by: int) -> None:
        buttons = (self._submit, self._cancel) if self.query_one(".buttons").display else ()
        ring = [*self.controls.values(), *buttons]
        now = next((index for index, widget in enumerate(ring) if widget.has_focus), -by)
        self.screen.set_focus(ring[(now + by) % len(ring)])

    @on(Button.Pressed)
    @on(TextBox.Submitted)
    def action_submit(self) -> None:
        if command := self._review():
            self.post_message(self.Submitted(self, command))
        else:
            self.app.bell()


class FormModal(Dialog[Command]):
    """A form over the screen. Its title names the fighter, unless one of its fields does."""

    def __init__(self, state: State, form: Form) -> None:
        view = FormView(state, form)
        who = "" if "who" in view.controls else getattr(form.command, "who", "")
        super().__init__(f"{who}: {form.title}" if who else form.title, view)
        search = [Hint("a-z", "Find"), Hint("Space", "List")] * any(field.about for field in form.inputs)
        self.keys = KeyBar(*view.HINTS[:2], Hint("Enter", "Confirm"), Hint("Esc", "Back"), *search)

    def on_form_view_submitted(self, message: FormView.Submitted) -> None:
        self.dismiss(message.command)

    def action_cancel(self) -> None:
        self.dismiss()
