"""Any `Form`, with the odds of its command, or the reason it is refused, kept up to date."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, ClassVar

from attrs import evolve
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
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
from fistful.tui.theme import Palette, palette_of
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import Hint
from fistful.tui.widgets.palette import Searchable
from fistful.tui.widgets.picker import Several
from fistful.tui.widgets.stepper import Choice, Stepper
from fistful.tui.widgets.text import lines_of, one_line, plain, refused_text

_FIELDS_WIDTH = 35
"""The columns that fields take when their odds stand beside them."""


def verdict_text(state: State, command: Command, palette: Palette, details: bool = True) -> Text:
    """A command's odds, or why it is not allowed."""
    if reason := refusal(state, command):
        return refused_text(reason, palette)
    preview = previews.preview(state, command)
    if preview is None:
        return Text()
    lines = [Text(one_line(line), palette.faint) for line in preview.details if details]
    return Text("\n").join([Text(one_line(preview.summary), f"bold {palette.gold}"), *lines])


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
    return Choice((False, True) if field.entry is Entry.FLAG else field.choices, value, name=field.field)


class Field(Horizontal):
    """One row of any form: a label, padded to `width`, and the control that sets the value."""

    DEFAULT_CLASSES = "field"

    def __init__(self, label: str, control: Stepper | TextBox, width: int = 0) -> None:
        super().__init__(Label(plain(f"{label.ljust(width)} ")), control)
        self.label, self.control = label, control


def field_rows(rows: Iterable[tuple[str, Stepper | TextBox]]) -> list[Field]:
    """Labelled controls, lined up."""
    rows = list(rows)
    return [Field(label, control, max(len(label) for label, _ in rows)) for label, control in rows]


class FormView(Vertical):
    """Up and down pick a field, left and right change it, Enter submits and Escape cancels."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,shift+tab", "field(-1)", "Field", show=False),
        Binding("down,tab", "field(1)", "Field", key_display="↑↓"),
        Binding("enter", "submit", "Confirm"),
        Binding("escape", "cancel", "Cancel"),
    ]

    class Changed(Message):
        def __init__(self, command: Command) -> None:
            super().__init__()
            self.command = command

    class Submitted(Message):
        """The command is legal as it stands."""

        def __init__(self, command: Command) -> None:
            super().__init__()
            self.command = command

    class Cancelled(Message):
        pass

    def __init__(self, state: State, form: Form, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.state, self.form = state, form
        self.controls = {field.field: self._control(field) for field in form.inputs}
        self._target = self.controls[aim.field] if (aim := target_field(form)) else None
        if isinstance(self._target, Stepper):
            self._target.ring = likely_targets(state, form) or self._target.choices
        self.border_title = plain(form.title)
        self._verdict, self._verdict_text = Static(classes="verdict"), Text()
        self._submit = Button(plain(form.title), "primary", classes="submit", compact=True)
        self._cancel = Button("Cancel", classes="cancel", compact=True)

    def _control(self, field: Input) -> Stepper | TextBox:
        value = self.form.start(field.field)
        if field.field == "who" and isinstance(value, tuple):
            return Several(self.state, value, field.field)
        return control_for(field, value)

    def compose(self) -> ComposeResult:
        rows = field_rows((field.label, self.controls[field.field]) for field in self.form.inputs)
        yield Vertical(*rows, classes="fields")
        yield self._verdict
        with Horizontal(classes="buttons"):
            yield self._submit
            yield self._cancel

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
        palette = palette_of(self.app)
        try:
            command = self.command
        except IllegalAction as error:
            self._verdict.update(refused_text(str(error), palette))
            self._submit.add_class("refused")
            return None
        legal = refusal(self.state, command) is None
        about = (each.about for each in self.controls.values() if isinstance(each, Searchable))
        lines = (
            verdict_text(self.state, command, palette),
            *(Text(one_line(each), palette.faint) for each in about),
        )
        self._verdict_text = Text("\n").join(filter(None, lines))
        self._verdict.update(self._verdict_text)
        self._submit.set_class(not legal, "refused")
        self.post_message(self.Changed(command))
        return command if legal else None

    @on(Stepper.Changed)
    @on(TextBox.Changed)
    def _changed(self, message: Message) -> None:
        message.stop()
        if self._target is not None and message.control is self._target:
            self._suit_choices_to(self._target.value)
        if self.form.suit and (changed := message.control) and changed.name:
            for name, value in self.form.suit(changed.name, self.controls[changed.name].value).items():
                self.controls[name].value = value
        self._review()

    def _suit_choices_to(self, target: str) -> None:
        """Change the weapon or spell, if the new target needs another."""
        with suppress(IllegalAction):
            suited = turned_on(self.state, evolve(self.form, command=self.command), target).command
            for field in self.form.inputs:
                if field.entry is Entry.CHOICE:
                    self.controls[field.field].value = getattr(suited, field.field)

    def on_button_pressed(self, message: Button.Pressed) -> None:
        message.stop()
        if message.button is self._cancel:
            self.action_cancel()
        else:
            self.action_submit()

    def on_input_submitted(self, message: TextBox.Submitted) -> None:
        message.stop()
        self.action_submit()

    def action_field(self, by: int) -> None:
        buttons = (self._submit, self._cancel) if self.query_one(".buttons").display else ()
        ring = [*self.controls.values(), *buttons]
        now = next((index for index, widget in enumerate(ring) if widget.has_focus), -by)
        self.screen.set_focus(ring[(now + by) % len(ring)])

    def action_submit(self) -> None:
        if command := self._review():
            self.post_message(self.Submitted(command))
        else:
            self.app.bell()

    def action_cancel(self) -> None:
        self.post_message(self.Cancelled())


class FormModal(Dialog[Command | None]):
    """A form over the screen. It gives back a legal command, or None.

    Its title names the fighter, unless one of its fields does.
    """

    HINTS = (Hint("↑↓", "Field"), Hint("←→", "Change"), Hint("Enter", "Confirm"), Hint("Esc", "Back"))

    def __init__(self, state: State, form: Form) -> None:
        super().__init__()
        self._state, self._form = state, form

    def hints(self) -> tuple[Hint, ...]:
        searchable = any(field.about for field in self._form.inputs)
        return (*self.HINTS, *[Hint("a-z", "Find"), Hint("Space", "List")] * searchable)

    def compose(self) -> ComposeResult:
        form, view = self._form, FormView(self._state, self._form)
        if "who" not in view.controls and (who := getattr(form.command, "who", "")):
            view.border_title = plain(f"{who}: {form.title}")
        yield view.add_class("dialog")

    def on_form_view_submitted(self, message: FormView.Submitted) -> None:
        self.dismiss(message.command)

    def on_form_view_cancelled(self) -> None:
        self.dismiss(None)
