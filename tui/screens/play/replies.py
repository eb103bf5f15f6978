"""A choice that an attack waits for, such as a defence."""

from rich.cells import cell_len
from rich.table import Column, Table
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import OptionList, Static

from fistful.sim.engine.choices import forms
from fistful.sim.engine.loop import refusal
from fistful.sim.model.commands import Command, Defend
from fistful.sim.model.state import State
from fistful.sim.model.views import Form
from fistful.sim.story import previews
from fistful.tui.theme import colours
from fistful.tui.widgets.form import CONFIRM, FieldRow, FormView, verdict_text
from fistful.tui.widgets.keybar import Hint, bindings
from fistful.tui.widgets.stepper import Stepper
from fistful.tui.widgets.text import heading, lines_of, one_line, plain


class Replies(Vertical):
    """Every answer with its odds, side by side. The MP to spend on dice is set once for all."""

    BINDINGS = bindings({"← →": "spend({})"}, priority=True)

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.forms = state, forms(state)
        inputs = [field for form in self.forms for field in form.inputs]
        self._mp = Stepper(range(max((field.high for field in inputs), default=0) + 1), 0)
        self._mp.can_focus = False
        self.fields = [FieldRow(field.label, self._mp) for field in inputs[:1]]
        self.asked_at = Message().time
        """On the clock of keys, to tell those that were pressed before the question showed."""
        self._indent = max(cell_len(form.title) for form in self.forms) + 4
        self.least_lines = len(self.forms) + len(self.fields)
        self._list = OptionList(compact=True)
        self._details = Static(classes="details")

    def lines(self, width: int, stacked: bool) -> int:
        rows = sum(lines_of(self._odds(form), width - self._indent) for form in self.forms)
        return rows + len(self.fields) + max(lines_of(self._sums(form), width) for form in self.forms)

    def hints(self) -> list[Hint]:
        hints = [Hint("↑↓", "Choose"), *(Hint("←→", field.label) for field in self.fields)]
        if isinstance(first := self.forms[0].command, Defend):
            always = Hint("A", f"Always the best for {first.who}", "always_best")
            return [*hints, Hint("Enter", "Defend", "confirm"), always]
        return [*hints, CONFIRM]

    def compose(self) -> ComposeResult:
        yield self._list
        yield from self.fields
        yield self._details

    def on_mount(self) -> None:
        self._list.add_options(map(self._row, self.forms))
        self._list.highlighted = 0
        self._list.focus()

    def _command(self, form: Form) -> Command:
        return form.fill({field.field: self._mp.value for field in form.inputs})

    def _odds(self, form: Form) -> Text:
        return Text(verdict_text(self.state, self._command(form), details=False).plain)

    def _row(self, form: Form) -> Table:
        row = Table.grid(Column(width=self._indent))
        title = Text.assemble(heading(f"{form.key or ' '} "), one_line(form.title))
        refused = refusal(self.state, self._command(form))
        row.add_row(title, self._odds(form), style=f"not bold {colours().faint}" if refused else None)
        return row

    def _sums(self, form: Form) -> Text:
        command = self._command(form)
        preview = None if refusal(self.state, command) else previews.preview(self.state, command)
        return plain("\n".join(preview.details if preview else ()))

    @on(OptionList.OptionHighlighted)
    def _explain(self) -> None:
        self._details.update(self._sums(self.forms[self._list.highlighted or 0]))

    def on_stepper_changed(self) -> None:
        for index, form in enumerate(self.forms):
            self._list.replace_option_prompt_at_index(index, self._row(form))
        self._explain()

    def on_key(self, event: events.Key) -> None:
        if form := next((form for form in self.forms if form.key == event.key), None):
            event.stop()
            self.action_submit(form)

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        self.action_submit(self.forms[message.option_index])

    def action_submit(self, form: Form | None = None) -> None:
        command = self._command(form or self.forms[self._list.highlighted or 0])
        self.post_message(FormView.Submitted(self, command))

    def action_spend(self, by: int) -> None:
        self._mp.action_step(by)
