"""What a question asks for. The fields are shared, so a value carries from one question to the next."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.suggester import SuggestFromList
from textual.widgets import Input

from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.suggestions import measures_to_try, suggestions
from fistful.tui.screens.lab.topics import A_COPY, GOALS, Topic, Typed
from fistful.tui.widgets.dialogs import Menu
from fistful.tui.widgets.form import FieldRow
from fistful.tui.widgets.keybar import bindings
from fistful.tui.widgets.stepper import Stepper


class _Field(FieldRow):
    """One with `offers` can be filled in from a list."""

    BINDINGS = bindings({"↓": "offer"})

    def __init__(self, key: str, label: str, control: Input | Stepper, offers: Sequence[str] = ()) -> None:
        super().__init__(label, control, width=7)
        self.id, self.offers = key, offers

    def action_offer(self) -> None:
        def picked(offer: str) -> None:
            self.control.value = offer
            self.control.focus()

        if self.offers:
            menu = Menu("Things to try", [("", each, each) for each in self.offers])
            menu.add_class("lab-ideas").open(picked)


def _box(key: str, label: str, hint: str, offers: Sequence[str] = ()) -> _Field:
    suggester = SuggestFromList(offers, case_sensitive=False) if offers else None
    return _Field(key, label, Input("", hint, suggester=suggester, compact=True), offers)


class LabFields(Vertical):
    def __init__(self, setup: Setup) -> None:
        super().__init__()
        scenario, found = setup.scenario, suggestions(setup.scenario)
        axes = [str(axis) for axis, _ in found]
        rules_first = sorted(found, key=lambda idea: not idea[0].path.startswith("rules."))
        changes = [axis.setting(value) for axis, now in rules_first for value in axis.values if value != now]
        names = [sheet.name for sheet in scenario.fighters]
        self._wide = [
            _box("vary", "Vary", "PATH=1..6, or PATH=mail,plate", axes),
            _box("across", "And", "a second, for a heat map", axes),
            _box("change", "Change", "PATH=VALUE, or another scenario", changes),
            _box("prices", "Prices", "a file with a budget, and what each value costs"),
            _box("measure", "Measure", "win, or a formula such as deaths >= 1", measures_to_try(setup)),
        ]
        self._narrow = [
            _Field("team", "Team", Stepper(setup.teams, team_named(None, setup))),
            _Field("fighter", "Fighter", Stepper(names, setup.fighters(None)[0])),
            _Field("against", "Against", Stepper([A_COPY, *names], A_COPY)),
            _Field("goal", "Goal", Stepper(GOALS, GOALS[0])),
            _box("target", "Target", "50%"),
            _box("fights", "Fights", ""),
            _box("seed", "Seed", ""),
        ]
        self._seed = scenario.seed

    def compose(self) -> ComposeResult:
        yield from self._wide
        yield Horizontal(*self._narrow, id="narrow")

    def show(self, topic: Topic) -> None:
        seed = topic.seed if self._seed is None else str(self._seed)
        self.query_one("#fights Input", Input).placeholder = topic.amount
        self.query_one("#seed Input", Input).placeholder = seed
        for field in (*self._wide, *self._narrow):
            field.display = field.id in topic.fields
        self.display = bool(topic.fields)

    @property
    def typed(self) -> Typed:
        return {
            str(field.id): str(field.control.value).strip() for field in self.query(_Field) if field.display
        }

    @property
    def has_ideas(self) -> bool:
        """Whether the field in hand can be filled in from a list."""
        return any(field.control is self.screen.focused and field.offers for field in self._wide)
