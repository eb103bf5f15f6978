"""What every screen that plays a session shares: the one path by which a decision is made."""

from asyncio import TimerHandle
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from fistful.sim.grid import Cell
from fistful.sim.log.awaited import AwaitedRoll, opponent
from fistful.sim.log.writer import LogWriteError
from fistful.sim.model.commands import Command, DropScript, EndTurn, Include
from fistful.sim.model.dice import DiceWanted
from fistful.sim.model.die import Shown
from fistful.sim.model.events import Source
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.timeline import LogStep
from fistful.sim.rules.game import Game
from fistful.sim.story import Ink, line, tell_step
from fistful.sim.util.errors import FistfulError, IllegalAction
from fistful.sim.util.words import count
from fistful.tui.screens.page import Page
from fistful.tui.screens.reading import SheetPage
from fistful.tui.session import Session
from fistful.tui.widgets.dialogs import Ask, Confirm
from fistful.tui.widgets.keybar import bindings
from fistful.tui.widgets.story import ResultLog

_WATCH_SECONDS = 1.0
_SOON = 0.001
_Answers = tuple[Shown | None, ...]


def format_steps(steps: Sequence[LogStep], game: Game) -> str:
    """The first thing that happened in some steps, and how many more there were."""
    first, *rest = steps[1:] if isinstance(steps[0].command, Include) and steps[1:] else steps
    if isinstance(first.command, EndTurn):
        words = f"{first.command.who} ends the turn"
    else:
        told = tell_step(first, game)
        words = told[0].text.rstrip(".") if told else getattr(first.command, "kind", "").replace("_", " ")
    return words + (f", and {count(len(rest), 'step')} after it" if rest else "")


class SessionScreen(Page):
    """A subclass draws in `show_state`, and calls `decide`. Scripts and bots play by themselves."""

    BINDINGS = bindings({"u": "undo", "U": "redo"})

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        description = " ".join(session.fight.scenario.description.split())
        self.story = ResultLog([line((description, Ink.SPEECH), depth=0)] * bool(description))
        self.story.can_focus = False
        self._next_step: TimerHandle | None = None

    @property
    def state(self) -> State:
        return self.session.state

    @property
    def subject(self) -> Fighter:
        """The fighter that is pointed at."""
        raise NotImplementedError

    @property
    def cursor(self) -> Cell:
        return self.subject.at or (0, 0)

    def show_state(self) -> None:
        """Draw `self.state`. It is called when the screen comes to the front, and after every change."""

    def refuse(self, reason: str) -> None:
        """Say why something is not allowed."""
        self.app.warn(reason)

    def report(self, news: str) -> None:
        """Say what has just been done, where the story does not."""
        self.app.clear_notifications()
        self.app.tell(news)

    def on_mount(self) -> None:
        self.set_interval(_WATCH_SECONDS, self._watch_source)
        self.set_interval(_WATCH_SECONDS, self._watch_log)

    def on_unmount(self) -> None:
        """A session's log is closed with its last screen."""
        if self.session.writer and not (self.app.is_running and self.app.shows(self.session)):
            self.app.last_log = self.session.writer.path
            self.session.close()

    def on_screen_resume(self) -> None:
        while self.session.warnings:
            self.app.warn(self.session.warnings.pop(0))
        self.changed()

    def changed(self) -> None:
        """Redraw, and set the next automatic step going if one is due."""
        if self._next_step is not None:
            self._next_step.cancel()
        if not self.is_active:
            return
        self.show_state()
        if self.session.opening_wanted:
            self.session.opening_wanted = False
            self._with_dice(self.session.open_again, self.changed)
        else:
            self._next_step = self.schedule()

    def schedule(self) -> TimerHandle | None:
        """The timer for whatever happens next without a person."""
        if self.session.runs_itself and not self.session.paused:
            return self.after(self._reading_time(), self.advance)
        return None

    def _reading_time(self) -> float:
        """A step with dice to read stays in view for longer than one with nothing to tell."""
        if self.session.planned:
            return _SOON
        lines = len(tell_step(self.session.fight.steps[-1], self.session.game))
        return self.app.pace * min(0.4 + 0.5 * lines, 3) or _SOON

    def advance(self) -> None:
        """Make one decision that needs no person."""
        session = self.session
        if not self.is_active or not session.runs_itself:
            return
        if session.scripted:
            self._guarded(self._follow_script)
        elif command := session.automatic():
            self.decide(command, by_person=False)

    def _follow_script(self) -> None:
        try:
            self.session.follow_script()
        except LogWriteError:
            raise
        except FistfulError as error:
            self.app.warn(f"The script stops here. {error}")
            self.session.decide(DropScript(), by_person=False)

    def decide(self, command: Command, then: Iterable[Command] = (), by_person: bool = True) -> None:
        """Make a decision, asking for typed dice if any are wanted. `then` is the rest of a plan."""
        change = partial(self.session.decide, command, by_person=by_person, then=then)
        take_back = partial(self.session.take_back, by_person)
        self._with_dice(change, lambda: self._go(take_back, "Taken back"), command)

    def _with_dice(
        self,
        change: Callable[[_Answers], object],
        cancel: Callable[[], object],
        command: Command | None = None,
        answers: _Answers = (),
    ) -> None:
        """Try a change again and again, with one more typed roll each time that it wants one."""

        def answered(answer: Shown | Source | None) -> None:
            self.session.await_roll(None)
            if answer is None:
                cancel()
            else:
                typed = None if isinstance(answer, Source) else answer
                self._with_dice(change, cancel, command, (*answers, typed))

        try:
            self._guarded(lambda: change(answers))
        except DiceWanted as wanted:
            from fistful.tui.screens.dice import DicePrompt

            call = wanted.call
            against = opponent(self.state, command, call)
            self.session.await_roll(AwaitedRoll(call.who, call.pool.dice, against))
            prompt = DicePrompt(call, self.session.game, self.session.rolls_so_far, against)
            self.app.push_screen(prompt, answered)

    def _guarded(self, change: Callable[[], object]) -> None:
        try:
            change()
        except IllegalAction as error:
            self.refuse(str(error))
            return
        except LogWriteError as error:
            self._save_elsewhere(error)
        self.changed()

    def _save_elsewhere(self, error: FistfulError) -> None:
        def answered(path: str) -> None:
            try:
                self.session.begin_log(Path(path).expanduser())
            except FistfulError as again:
                self._save_elsewhere(again)

        self.session.close()
        words = f"{error}\n\nNothing is lost yet. Save the whole fight to another file?"
        Ask("The log cannot be written", words, "fight.jsonl", "Save", "Play on without a log").open(answered)

    def action_undo(self) -> None:
        self._go(self.session.undo, "Undone")

    def action_redo(self) -> None:
        self._go(self.session.redo, "Redone")

    def _go(self, travel: Callable[[], list[LogStep]], done: str) -> None:
        steps: list[LogStep] = []
        self._guarded(lambda: steps.extend(travel()))
        if steps:
            self.report(f"{done}: {format_steps(steps, self.session.game)}.")

    def action_gm(self, entry: int | None = None) -> None:
        from fistful.tui.screens.gm import GmMenu

        def decide_all(commands: list[Command]) -> None:
            for command in commands:
                self.decide(command)

        GmMenu(self.session, self.subject, self.cursor, entry).open(decide_all)

    def action_sheet(self, name: str | None = None) -> None:
        SheetPage(self.state, name or self.subject.name).open()

    def action_page(self, by: int) -> None:
        self.story.scroll_relative(y=by * max(1, self.story.size.height - 1), animate=False)

    def action_rules(self) -> None:
        from fistful.tui.screens.rules import RulesScreen

        self.app.push_screen(RulesScreen(self.session))

    def restart(self, seed: int | None = None) -> None:
        with self.app.reporting():
            self.app.open_play(self.session.restarted(seed=seed))

    def _watch_log(self) -> None:
        if self.is_active and self.session.writer is not None:
            try:
                self.session.writer.catch_up()
            except LogWriteError as error:
                self._save_elsewhere(error)

    def _watch_source(self) -> None:
        source = self.session.source
        if source is not None and self.is_active and self.session.source_was_saved():
            words = f"{source.name}, or a file it names, was saved."
            words += " Start the fight again from it? This one stays in its log."
            Confirm("The scenario has changed", words, "Reload", "Play on").open(lambda _: self.restart())
