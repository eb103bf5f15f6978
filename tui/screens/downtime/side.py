"""The form that opens over a camp or a scene."""

from textual.widget import Widget

from fistful.sim.model.state import State
from fistful.sim.model.views import Form
from fistful.tui.widgets.form import FormModal, FormView


class SideForm(FormModal):
    """A form under the story, which leaves the people and the last lines in view while it is filled in."""

    def __init__(self, state: State, form: Form, story: Widget) -> None:
        super().__init__(state, form)
        self._story = story

    def on_form_view_changed(self) -> None:
        self.call_after_refresh(self._make_room)

    def _make_room(self) -> None:
        if self.is_active:
            self._story.styles.margin = (0, 0, self.query_one(FormView).outer_size.height, 0)

    def on_screen_suspend(self) -> None:
        self._story.styles.margin = 0
