"""Taking turns: the cursor, the forms and the choice of defence."""

from collections.abc import Iterator
from itertools import takewhile

from attrs import evolve
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.widget import AwaitMount

from fistful.sim.engine import aiming, loop
from fistful.sim.engine.gm_forms import gm_forms
from fistful.sim.grid import Cell
from fistful.sim.model.commands import Act, EndTurn, Flee
from fistful.sim.model.events import Moved
from fistful.sim.model.state import Fighter
from fistful.sim.model.views import Form, targets
from fistful.sim.story import previews, sheets
from fistful.sim.util.errors import IllegalAction
from fistful.tui.screens.play import words
from fistful.tui.screens.play.controls import MENU, WHILE_BOTS_PLAY, Controls
from fistful.tui.screens.play.panels import AimView, PlayLayout, Replies, ResultView, Suggestion, view_of
from fistful.tui.screens.play.pointer import Pointer
from fistful.tui.screens.type_ahead import Wanted
from fistful.tui.session import Session
from fistful.tui.theme import colours
from fistful.tui.widgets.dialogs import Confirm, Menu
from fistful.tui.widgets.form import FieldRow, FormView
from fistful.tui.widgets.keybar import Hint
from fistful.tui.widgets.map.tiles import Overlay
from fistful.tui.widgets.map.view import MapView
from fistful.tui.widgets.roster import Roster
from fistful.tui.widgets.search import Choice, SearchDialog, named
from fistful.tui.widgets.text import faint, heading, one_line, refused_text

_IN_ONE_VIEW = 4
"""An attacker this near is kept in view with the defender, on a map that scrolls."""


class PlayScreen(Controls):
    CSS_PATH = "play.tcss"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.panels = PlayLayout(self.story)
        self.pointer = Pointer(session.state, playing=False)
        self._result_wanted = True
        session.unstarted &= session.runs_itself
        session.paused |= session.unstarted
        self._shown: object = None
        self._turn: tuple[int, int, str | None, int] | None = None
        self._news: tuple[Text, object] | None = None
        """Words for the status line, and where the cursor was when they were said."""

    def compose(self) -> ComposeResult:
        yield self.panels

    # Showing the fight

    def show_state(self) -> None:
        session = self.session
        shown = (id(session.state), len(session.fight.steps), session.runs_itself)
        if shown != self._shown:  # a form that is half filled in outlives a look at the help
            self._shown, self._news = shown, None
            self.redraw()
        else:
            self._show_labels()

    def redraw(self) -> None:
        session, state, board = self.session, self.state, self.panels
        deciding = not session.runs_itself
        self.pointer = Pointer(state, deciding and state.active is not None and state.pending is None)
        board.brief(words.briefing(state))
        board.map.show(state, hidden=session.hidden)
        board.roster.show(state, hidden=session.hidden)
        board.story.show(session.fight.timeline, state)
        self._result_wanted |= not state.ended
        if deciding and state.pending is not None:
            board.set_panel(Replies(state))
        elif deciding and state.ended and self._result_wanted:
            board.set_panel(ResultView(session.fight.timeline, state))
        else:
            board.set_panel(None)
        self._follow_the_action()
        self._show_labels()

    def _follow_the_action(self) -> None:
        """Within a person's turn the cursor is left alone, so that it stays on the enemy just attacked."""
        state, was = self.state, self._turn
        self._turn = (state.stage, state.round, state.active, len(self.session.fight.steps))
        same_turn = was is not None and was[:3] == self._turn[:3] and was[3] <= self._turn[3]
        decider = state.decider
        if decider is not None and decider.at is not None and not (self.pointer.playing and same_turn):
            self.panels.map.move_cursor(decider.at)
            other = state.fighters[state.active].at if state.active else None
            if other and state.board.distance(decider.at, other) <= _IN_ONE_VIEW:
                self.panels.map.follow(((decider.at[0] + other[0]) // 2, (decider.at[1] + other[1]) // 2))

    @on(events.Resize)
    def _show_labels(self) -> None:
        """The title, the keys and the status line."""
        self.panels.title.update(words.title_text(self.session, self.app.size.width - 31), layout=False)
        self.panels.actions.show(*self._offered())
        self.panels.share_window()
        self._point()

    def _offered(self) -> Iterator[Hint]:
        session, panel = self.session, self.panels.panel
        if isinstance(panel, FormView | Suggestion):
            yield from panel.HINTS
        elif isinstance(panel, Replies):
            yield from panel.hints()
        else:
            yield from self.pointer.hints() if self.pointer.playing else self.watching_hints()
        if self.state.ended and not session.runs_itself:
            yield Hint("M", "Map" if panel else "Result", "result")
        if panel is None and self.panels.map.overflows:
            yield Hint("z", "Zoom", "zoom")
        if panel is None and not self.state.contested:
            yield Hint("S", "Scene", "scene")
        if session.can_redo and not isinstance(panel, FormView | Replies | Suggestion):
            yield Hint("U", "Redo", "redo")
        if not isinstance(panel, FormView | Replies):
            yield Hint("D", "Dice", "dice")
        if not isinstance(panel, FormView):
            yield Hint("G", "GM", "gm")

    def _point(self) -> None:
        """Show what the cursor is on. This runs on every move of it, so it does as little as it can."""
        board, state = self.panels, self.state
        if board.map.cursor is None:
            return
        overlay, status = self.pointer.look(board.map.cursor)
        if isinstance(board.panel, Replies) and state.pending is not None:
            overlay, status = Overlay(), words.request_text(state, state.pending)
        elif isinstance(board.panel, Suggestion):
            overlay, status = board.panel.overlay, heading(board.panel.title)
        elif isinstance(board.panel, FormView):
            overlay, status = self._aim_overlay(board.panel, overlay), self._form_title(board.panel.form)
        elif not self.pointer.playing:
            moves = [event for event in self.session.fight.steps[-1].events if isinstance(event, Moved)]
            overlay = overlay if self.session.paused else Overlay()
            overlay = evolve(overlay, path=moves[-1].path if moves else ())
            status = words.waiting_text(self.session)
        board.map.set_overlay(overlay)
        board.say(self._news[0] if self._news and self._news[1] == board.map.cursor else status)
        pointed = self.pointer.fighter_at(board.map.cursor)
        board.roster.select(pointed.name if pointed else None)

    def _aim_overlay(self, panel: FormView, usual: Overlay) -> Overlay:
        try:
            area = aiming.area_of(self.state, panel.command)
        except IllegalAction:
            area = frozenset()
        if isinstance(panel, AimView):
            return Overlay(reach=panel.range, area=area)
        return Overlay(threat=usual.threat, area=area)

    def _form_title(self, form: Form) -> Text:
        """It explains the field in hand, if that is a term of the game."""
        field = self.focused.parent if self.focused else None
        aside = f" ({one_line(form.note)})" if form.note else ""
        if isinstance(field, FieldRow) and (meaning := self.state.game.file.glossary.get(field.label)):
            aside += f"  {one_line(meaning)}"
        else:
            aside += "  A click on the map picks the target too." * bool(aiming.target_field(form))
            aside += "  Aim by arrows or mouse, or type a cell." * bool(aiming.cell_field(form))
        return Text.assemble(heading(form.title), faint(aside))

    def on_descendant_focus(self) -> None:
        if isinstance(self.panels.panel, FormView):
            self._point()

    def refuse(self, reason: str) -> None:
        self.panels.say(refused_text(reason))
        if not self.panels.status.display:
            super().refuse(reason)

    def report(self, news: str) -> None:
        """It stays on the status line until the cursor or the fight moves on."""
        self.show_state()
        if not self.panels.status.display:
            super().report(news)
        self._news = Text(one_line(news), colours().gm), self.cursor
        self._point()

    def wants(self, key: events.Key, kept: bool) -> Wanted:
        """Keys that are typed while bots move wait for a person's turn. So do they at a choice of defence."""
        session, state = self.session, self.state
        if session.runs_itself and not session.paused and not session.watching:
            urgent = key.key in ("escape", "ctrl+q", "f2", "f3", "pageup", "pagedown")
            control = key.character in WHILE_BOTS_PLAY and not self.app.type_ahead.kept
            return Wanted.NOW if not kept and (urgent or control) else Wanted.LATER
        if kept and (state.ended or session.runs_itself):
            return Wanted.NEVER
        if isinstance(self.panels.panel, Replies) and (kept or key.time < self.panels.panel.asked_at):
            answers = ("enter", "ctrl+q", *(form.key for form in self.panels.panel.forms))
            return Wanted.NOW if key.key in answers else Wanted.LATER
        return Wanted.NOW

    @property
    def cursor(self) -> Cell:
        return self.panels.map.cursor or (0, 0)

    @property
    def subject(self) -> Fighter:
        """The fighter under the cursor, or else the one who must decide."""
        state = self.state
        return self.pointer.fighter_at(self.cursor) or state.decider or next(iter(state.fighters.values()))

    # The map and the turn order

    def on_map_view_cursor_moved(self) -> None:
        self._news = None
        if isinstance(self.panels.panel, AimView):
            self.panels.panel.pick(self.cursor, None)
        self._point()

    def on_map_view_selected(self, message: MapView.Selected) -> None:
        cell, pointer, panel = message.cell, self.pointer, self.panels.panel
        fighter, enemy = pointer.fighter_at(cell), pointer.enemy_at(cell)
        attack, can_move = enemy and pointer.attack_on(enemy.name), cell in pointer.overlay.reach
        if self.session.unstarted:
            self.action_pause()
        elif isinstance(panel, Suggestion):
            self.action_cancel()
        elif isinstance(panel, FormView):
            panel.pick(cell, fighter)
            if isinstance(panel, AimView):
                panel.action_submit()
        elif pointer.ends_turn(cell):
            self.decide(EndTurn(self.state.active or ""))
        elif enemy and (way := pointer.approach_to(enemy.name)):
            self.decide(way.move, [way.form.command])
        elif attack and can_move:
            self._attack_or_move(attack, cell)
        elif attack:
            self._open(attack)
        elif pointer.playing and (can_move or fighter is None):
            self.decide(pointer.move_to(cell))
        elif fighter is not None:
            self.action_sheet(fighter.name)

    def _attack_or_move(self, attack: Form, cell: Cell) -> None:
        items = (attack.key or "", attack.title, True), ("m", "Move into its cell", False)
        menu = Menu("There is room for both of you", items)
        menu.open(lambda attacks: self._open(attack) if attacks else self.decide(self.pointer.move_to(cell)))

    def on_roster_picked(self, message: Roster.Picked) -> None:
        fighter = self.state.fighters[message.name]
        if isinstance(self.panels.panel, FormView):
            self.panels.panel.pick(fighter.at, fighter)
        elif fighter.at is None or fighter.at == self.cursor:
            self.action_sheet(fighter.name)
        else:
            self._point_at(fighter.at)

    def _point_at(self, cell: Cell) -> None:
        self.panels.map.move_cursor(cell)
        self._point()

    def action_next_fighter(self, by: int) -> None:
        state, me = self.state, self.pointer.me
        names = [*targets(state, me), me.name] if me else state.fighters
        cells = list(dict.fromkeys(filter(None, (state.fighters[name].at for name in names))))
        if cells:
            now = cells.index(self.cursor) if self.cursor in cells else -1
            self._point_at(cells[(now + by) % len(cells)])

    def action_zoom(self) -> None:
        self.panels.map.action_zoom()
        self.panels.share_window()

    def action_dice(self) -> None:
        self.panels.story.toggle_all()

    def action_result(self) -> None:
        self._result_wanted = not self._result_wanted
        self.redraw()

    def action_gm(self, entry: int | None = None) -> None:
        if isinstance(self.panels.panel, ResultView):  # the GM reads cells off the map
            self.action_result()
        super().action_gm(entry)

    # Actions

    def on_key(self, event: events.Key) -> None:
        own_keys = {*WHILE_BOTS_PLAY, *(hint.key for hint in self.panels.actions.hints), "/"}
        if self.session.unstarted and event.is_printable and event.character not in own_keys:
            event.prevent_default()
            self.action_pause()

    async def action_form(self, index: int) -> None:
        form = self.pointer.forms[index]
        legal = loop.refusal(self.state, form.command) is None
        if legal and isinstance(form.command, Flee):
            question = f"{form.command.who} leaves the map, and takes no more part in this fight."
            Confirm("Flee?", question, "Flee", "Stay").open(lambda _: self.decide(form.command))
        elif form.inputs or (legal and previews.preview(self.state, form.command)):
            # Waiting for the form lets keys that were typed ahead reach it.
            await self._open(self.pointer.aimed(form, self.cursor))
        else:
            self.decide(form.command)

    async def action_suggest(self) -> None:
        if self.pointer.playing:
            panel = Suggestion(self.state)
            self.panels.map.move_cursor(panel.end)
            await self._open(panel)
        else:
            self.refuse("a turn can be suggested only on a person's turn")

    def action_palette(self) -> None:
        offers = []
        for index, form in enumerate(self.pointer.forms):
            reason = loop.refusal(self.state, self.pointer.aimed(form, self.cursor).command)
            own = form.command.using if isinstance(form.command, Act) else None
            about = sheets.explained(self.state, self.state.mechanics.actions[own]) if own else ""
            listing = named(form.title, form.note)
            offers.append(Choice(listing, form.key or "", f"form({index})", reason, about))
        for index, form in enumerate(gm_forms(self.state, self.subject, self.cursor)):
            offers.append(Choice(named(f"GM: {form.title}"), f"G {form.key or ''}", f"gm({index})"))
        offers += [Choice(named(hint.words), hint.key, hint.action) for hint in MENU if hint.key != "/"]
        SearchDialog("What can be done", offers).open(lambda offer: self.run_action(offer.action))

    def _open(self, panel: Form | Suggestion | None) -> AwaitMount:
        self._news = None
        mounted = self.panels.set_panel(view_of(self.state, panel) if isinstance(panel, Form) else panel)
        self._show_labels()
        return mounted

    def on_form_view_changed(self, message: FormView.Changed) -> None:
        panel = self.panels.panel
        if isinstance(panel, FormView) and (field := aiming.target_field(panel.form)):
            target = self.state.fighters.get(getattr(message.command, field.field, ""))
            if target is not None and target.at is not None:
                self._point_at(target.at)
        elif isinstance(panel, AimView) and panel.cell in self.state.board:
            self._point_at(panel.cell)
        self.panels.share_window()
        self._point()

    def on_form_view_submitted(self, message: FormView.Submitted) -> None:
        if message.source is self.panels.panel:
            self.decide(message.command)

    def action_confirm(self) -> None:
        if isinstance(self.panels.panel, FormView | Replies):
            self.panels.panel.action_submit()
        elif isinstance(self.panels.panel, Suggestion):
            first, *rest = self.panels.panel.steps
            fitting = takewhile(lambda step: step.fits(self.state), rest)
            self.decide(first.command, (step.command for step in fitting))

    def action_cancel(self) -> None:
        if isinstance(self.panels.panel, FormView | Suggestion):
            self._open(None)
