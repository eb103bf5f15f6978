"""The play screen's widgets: the panels that open beside the map, and how all share the window."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import cast

from rich.cells import cell_len
from rich.console import Group
from rich.table import Column, Table
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical, VerticalScroll
from textual.geometry import Region, Size, clamp
from textual.message import Message
from textual.widget import AwaitMount, Widget
from textual.widgets import Input, OptionList, Static

from fistful.sim.bots.planner.suggestion import Foreseen, suggest
from fistful.sim.engine import aiming, choices, loop
from fistful.sim.grid import Cell, label, parse_label
from fistful.sim.log.summary import format_dealt, summarise
from fistful.sim.model.commands import Act, Command, Defend, Move
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.model.timeline import Timeline
from fistful.sim.model.views import Form
from fistful.sim.rules.movement import route_to
from fistful.sim.story import previews, verdict
from fistful.tui.theme import colours
from fistful.tui.widgets.cards import name_text, team_text
from fistful.tui.widgets.form import CANCEL, CONFIRM, FieldRow, FormView, verdict_text
from fistful.tui.widgets.keybar import HELP, Hint, KeyBar, bindings
from fistful.tui.widgets.map.tiles import Overlay
from fistful.tui.widgets.map.view import MapView
from fistful.tui.widgets.roster import Roster
from fistful.tui.widgets.stepper import Stepper
from fistful.tui.widgets.story import ResultLog
from fistful.tui.widgets.text import faint, heading, lines_of, one_line, plain, stack

_ROOMY = Size(110, 34)
_STORY_LINES, _LEAST_LINES = 4, 3
"""Under the map, the story gives up all but the least, if that lets the whole map show."""
_ROSTER_WIDTH, _LEAST_WIDTH = 26, 17
"""Beside the map, the turn order does the same."""


class AimView(FormView):
    """While its cell has the focus, the arrows move the map's cursor. The cell can be typed too."""

    HINTS = (Hint("Arrows", "Aim"), Hint("Tab", "Field"), CONFIRM, CANCEL)
    BINDINGS = bindings({"← →": "steer({}, 0)", "↑ ↓": "steer(0, {})"}, priority=True)

    def __init__(self, state: State, form: Form, field: str, cells: Iterable[str]) -> None:
        super().__init__(state, form)
        self._box = cast(Input, self.controls[field])
        self.range = frozenset(filter(None, map(parse_label, cells)))

    def pick(self, cell: Cell | None, fighter: Fighter | None) -> None:
        """The cell stays selected, so that typing replaces it."""
        if cell is not None:
            self._box.value = label(cell)
            self._box.select_all()

    def on_input_changed(self, message: Input.Changed) -> None:
        """A letter after a whole cell begins another."""
        if again := re.fullmatch(r"[A-Za-z]+[0-9]+([A-Za-z].*)", message.value):
            message.input.value = again[1]

    @property
    def cell(self) -> Cell:
        """Off the map while what is typed is no cell."""
        return parse_label(self._box.value) or (-1, -1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "steer" or self._box.has_focus

    def action_steer(self, across: int, down: int) -> None:
        self.screen.query_one(MapView).action_step(across, down)


def view_of(state: State, form: Form) -> FormView:
    """One with an area is `wide`, as its odds take a line for each fighter."""
    aim = aiming.cell_field(form)
    view = AimView(state, form, aim.field, aim.choices) if aim else FormView(state, form)
    wide = isinstance(form.command, Act) and state.mechanics.actions[form.command.using].spreads
    return view.set_class(wide and bool(form.inputs), "wide")


class Replies(Vertical):
    """Every answer with its odds, side by side. The MP to spend on dice is set once for all."""

    BINDINGS = bindings({"← →": "spend({})"}, priority=True)

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.forms = state, choices.forms(state)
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
        refused = loop.refusal(self.state, self._command(form))
        row.add_row(title, self._odds(form), style=f"not bold {colours().faint}" if refused else None)
        return row

    def _sums(self, form: Form) -> Text:
        command = self._command(form)
        preview = None if loop.refusal(self.state, command) else previews.preview(self.state, command)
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


def format_step(step: Foreseen) -> str:
    command = step.command
    if isinstance(command, Move):
        return f"Move to {label(command.to)}"
    target, using, mp = (getattr(command, key, None) for key in ("target", "using", "mp"))
    aim = f" {target}" if target and target != step.state.active else ""
    action = command.kind.replace("_", " ").capitalize()
    if using:
        action = f"{using[0].upper()}{using[1:]} on" if aim else using.capitalize()
    return one_line(action + aim + (f", with {mp} MP" if mp else ""))


def _row(number: int, step: Foreseen) -> Text:
    preview = previews.preview(step.state, step.command)
    odds = f"  {one_line(preview.summary)}" if preview else ""
    return Text.assemble(heading(f"{number} "), format_step(step), faint(odds))


def _aimed_at(step: Foreseen) -> Cell | None:
    target = getattr(step.command, "target", "")
    return step.state.fighters[target].at if target in step.state.fighters else parse_label(target)


class Suggestion(VerticalScroll):
    """A turn that the planner suggests: its steps in words, and its course on the map."""

    HINTS = (Hint("Enter", "Play it", "confirm"), CANCEL)
    BINDINGS = bindings({"Enter": "screen.confirm", "Esc": "screen.cancel"})

    def __init__(self, state: State) -> None:
        self.steps = suggest(state)
        moves = [(step.state, step.command) for step in self.steps if isinstance(step.command, Move)]
        path = [cell for at, move in moves for cell in route_to(at, at.fighters[move.who], move.to).cells]
        self.overlay = Overlay(path=tuple(path), area=frozenset(filter(None, map(_aimed_at, self.steps))))
        self.end = moves[-1][1].to if moves else state.fighters[state.active or ""].cell
        """Where the turn would end."""
        self.title = f"A turn for {one_line(state.active or '')}"
        self._text = stack(*(_row(number, step) for number, step in enumerate(self.steps, 1)))
        super().__init__(Static(self._text))

    def lines(self, width: int, stacked: bool) -> int:
        return lines_of(self._text, width)

    def on_mount(self) -> None:
        self.focus()


def _cost(timeline: Timeline, state: State, team: str) -> Text:
    """Wounds that its fighters began with are no cost of this fight."""
    members = [each for each in state.fighters.values() if each.team == team and not each.summoner]
    start = next((now for _, now in timeline.walk() if now.stage == state.stage), state).fighters
    had = sum(start[each.name].hp_left if each.name in start else each.hp for each in members)
    lost = max(0, had - sum(each.hp_left for each in members))
    counts = Counter(each.status for each in members)
    costs = [f" lost {lost} of {had} HP", f"{counts[UP]} of {len(members)} standing"]
    costs += [f"{counts[status]} {status}" for status in Status if status is not UP and counts[status]]
    return Text.assemble(team_text(state, team), ", ".join(costs))


class ResultView(VerticalScroll):
    def __init__(self, timeline: Timeline, state: State) -> None:
        teams = sorted(state.teams, key=lambda team: team != state.winner)
        costs, tallies = [_cost(timeline, state, team) for team in teams], summarise(timeline).fighters
        table = Table(box=None, header_style=f"not bold {colours().faint}", padding=(0, 2, 0, 0))
        table.add_column("In the run so far" if state.stage else "", no_wrap=True, max_width=24)
        for title in ("HP left", "Attacks hit", "Dealt", "Taken", "Luck"):
            table.add_column(title, justify="right")
        for fighter in sorted(state.fighters.values(), key=lambda each: each.team != state.winner):
            tally = tallies[fighter.name]
            health = f"{fighter.hp_left}/{fighter.hp}" if fighter.status is UP else fighter.status
            figures = f"{tally.hits} of {tally.attacks}", format_dealt(tally), str(tally.taken)
            table.add_row(name_text(state, fighter), health, *figures, f"{tally.luck:+z.1f}")
        super().__init__(Static(Group(heading(verdict(state)), "", *costs, "", table)))
        self._lines = len(teams) + len(state.fighters) + 6

    def lines(self, width: int, stacked: bool) -> int:
        return self._lines

    def on_mount(self) -> None:
        self.focus()


Panel = FormView | Replies | Suggestion | ResultView


class PlayLayout(Vertical):
    """A large window has the map on the left, and the rest in a column. A small one has a story below."""

    def __init__(self, story: ResultLog) -> None:
        super().__init__()
        self.title = Static(id="title", markup=False)
        self.map, self.roster, self.story = MapView(), Roster(), story
        self.status = Static(id="status")
        self.actions = KeyBar(id="actions")
        self.panel: Panel | None = None
        self._briefing = Static(id="briefing")
        self._briefing_text, self._status_lines = Text(), 1
        self._side = Container(id="side")

    def compose(self) -> ComposeResult:
        corner = Hint("/", "All", "palette"), Hint("u", "Undo", "undo"), Hint("m", "Menu", "menu"), HELP
        yield Horizontal(self.title, KeyBar(*corner, id="corner"), id="head")
        yield self._briefing
        yield Container(self.map, self.roster, self.status, self.story, self._side, id="main")
        yield self.actions

    def brief(self, text: Text) -> None:
        if text != self._briefing_text:
            self._briefing_text = text
            self._briefing.update(text)

    def say(self, words: Text) -> None:
        """The status line wraps, so that no figure is cut off."""
        self.status.update(words, layout=False)
        if (lines := min(3, lines_of(words, self.app.size.width - 2))) != self._status_lines:
            self._status_lines = lines
            self.share_window()

    def set_panel(self, panel: Panel | None) -> AwaitMount:
        """Put a form, a choice or a result in the panel. While one has the keys, the map does not."""
        if self.panel is not None:
            self.panel.display = False
            self.panel.remove()
        self.panel = panel
        self.map.can_focus = panel is None
        if panel is None:
            self.screen.set_focus(self.map)
        return self._side.mount(*filter(None, [panel]))

    def share_window(self) -> None:
        width, height = self.app.size
        roomy = width >= _ROOMY.width and height >= _ROOMY.height
        self.set_class(roomy, "roomy").set_class(not roomy, "cramped")
        self._briefing.display = bool(self._briefing_text)
        briefing = lines_of(self._briefing_text, width - 2) * self._briefing.display
        self.actions.styles.height = hints = self.actions.lines_at(width)  # `auto` can lag behind
        main = Region(0, 0, width, height - 1 - briefing - hints)
        places = self._in_a_column(main) if roomy else self._stacked(main)
        for widget in (self.map, self.roster, self.status, self.story, self._side):
            place = places.get(widget, Region())
            widget.display = place.width > 0 and place.height > 0
            if widget.display:
                widget.styles.offset, (widget.styles.width, widget.styles.height) = place.offset, place.size

    def _in_a_column(self, main: Region) -> dict[Widget, Region]:
        """The map keeps its place and its zoom whatever opens."""
        self.map.room = Size(main.width - clamp(main.width * 27 // 100, 38, 60), main.height - 1)
        side = clamp(main.width - self.map.extent_for(self.map.room).width - 2, 38, 64)
        field, column = main.split_horizontal(-1)[0].split_vertical(-side)
        status = main.split_horizontal(-self._status_lines)[1]
        column = column.shrink((0, 0, status.height - 1, 0))
        if isinstance(self.panel, ResultView):
            return {self._side: field, self.story: column, self.status: status}
        panel = min(self.panel.lines(side - 2, stacked=True) + 1, column.height - 6) if self.panel else 0
        column, under = column.split_horizontal(column.height - panel)
        roster, story = column.split_horizontal(min(self.roster.lines_wanted(side), column.height * 2 // 3))
        beside: dict[Widget, Region] = {self.roster: roster, self.story: story, self._side: under}
        return {self.map: field, self.status: status, **beside}

    def _stacked(self, main: Region) -> dict[Widget, Region]:
        """A panel takes the story's place, and then lines from the map, which scrolls."""
        free, spare = main.height - self._status_lines, main.width - self.map.least_width
        side = min(spare, _ROSTER_WIDTH) if spare >= _LEAST_WIDTH else _ROSTER_WIDTH * (main.width >= 60)
        room = Size(main.width - side, max(3, main.height - 1 - _STORY_LINES))
        needed = self.map.height_of_rows(Size(room.width, 0))
        if room.height < needed <= main.height - _LEAST_LINES:
            room = Size(room.width, needed)
        self.map.room = room
        drawn = self.map.extent_for(room).height
        panel = self.panel.lines(main.width - 3, stacked=False) if self.panel else 0
        if isinstance(self.panel, ResultView):
            above, below = main.split_horizontal(clamp(panel, 1, max(1, main.height - _LEAST_LINES)))
            return {self._side: above, self.story: below}
        whole = self.map.height_of_rows(room)
        if isinstance(self.panel, FormView | Replies) and self.panel.least_lines <= free - whole:
            self.panel.styles.min_height = panel
            panel = min(panel, free - whole)  # sums scroll before the map
        top = min(room.height, max(drawn, self.roster.lines_wanted(side or _ROSTER_WIDTH)))
        above, below = main.split_horizontal(max(3, min(top, free - panel)))
        field, roster = above.split_vertical(main.width - side)
        field = field.split_horizontal(min(drawn, field.height))[0]  # so it does not shift under the mouse
        status, below = below.split_horizontal(self._status_lines)
        places: dict[Widget, Region] = {self.map: field, self.roster: roster, self.status: status}
        if not panel or below.height - panel > 1:
            places[self.story], places[self._side] = below.split_horizontal(below.height - panel)
        else:
            places[self._side] = below
            if isinstance(self.panel, Replies) and roster.height > 8:  # the last attack bears on this choice
                places[self.roster], places[self.story] = roster.split_horizontal(-4)
        return places
