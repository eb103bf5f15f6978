"""A form over a screen on which it is not obvious whom the form is about."""

from fistful.sim.model.state import State
from fistful.sim.model.views import Form
from fistful.tui.widgets.form import FormModal, FormView
from fistful.tui.widgets.text import plain


class ActorForm(FormModal):
    """Its title names the fighter, unless one of its fields does."""

    def __init__(self, state: State, form: Form) -> None:
        super().__init__(state, form)
        asked = any(field.field == "who" for field in form.inputs)
        who = "" if asked else getattr(form.command, "who", "")
        self._title = f"{who}: {form.title}" if who else form.title

    def on_mount(self) -> None:
        self.query_one(FormView).border_title = plain(self._title)
