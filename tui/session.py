"""A fight as the app plays it: with its log, where it came from, and who makes each decision."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Self

from fistful.sim.bots.autoplay import script_step, stops_after_script
from fistful.sim.bots.tactics import choose
from fistful.sim.engine.choices import forms
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.loop import refusal
from fistful.sim.log.store import new_log_path
from fistful.sim.log.writer import LogWriter, record, resume
from fistful.sim.model.commands import Command, HandOver
from fistful.sim.model.entered_dice import TypedDice
from fistful.sim.model.faces import Shown
from fistful.sim.model.scenario import AfterScript
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import AnyState
from fistful.sim.model.timeline import Step
from fistful.sim.rules.game import AnyGame
from fistful.sim.scenario.bundled import locate
from fistful.sim.scenario.load import load_document, load_scenario
from fistful.sim.util.errors import FistfulError, IllegalAction


class Session:
    """It draws nothing. Screens make their decisions through `SessionScreen`, which calls this."""

    def __init__(
        self,
        fight: Fight,
        writer: LogWriter | None = None,
        source: Path | None = None,
        overrides: Iterable[str] = (),
    ) -> None:
        self.fight = fight
        self.writer = writer
        self.source = source
        """The scenario's file. None for a fight that was taken up from a log."""
        self.overrides = tuple(overrides)
        self.typed: set[str] = set()
        """The fighters whose dice are rolled at the table and typed in."""
        self.always_best: set[str] = set()
        """The people's fighters that answer every attack without asking."""
        self.warnings: list[str] = []
        """What the first screen should tell the user."""
        self.paused = False
        self._saved_at = self._source_stamp()
        self._decisions = self._past_decisions()

    @classmethod
    def start(cls, source: str | Path, seed: int | None = None, overrides: Iterable[str] = ()) -> Self:
        overrides = tuple(overrides)
        session = cls(Fight(load_scenario(source, overrides), seed), None, locate(source), overrides)
        session.begin_log()
        return session

    @classmethod
    def resume(cls, path: Path) -> Self:
        fight, writer, warnings = resume(path)
        session = cls(fight, writer)
        session.warnings += map(str, warnings)
        return session

    def restarted(self, overrides: Iterable[str] | None = None, seed: int | None = None) -> Self:
        """The fight from its start, in a new log, with its file read again.

        `overrides` replace the session's own, and the seed stays the same unless one is given.
        """
        overrides = self.overrides if overrides is None else tuple(overrides)
        if self.source is None:
            scenario = load_document(self.fight.scenario.document, overrides)
        else:
            scenario = load_scenario(self.source, overrides)
        session = type(self)(
            Fight(scenario, self.fight.seed if seed is None else seed), None, self.source, overrides
        )
        session.typed = copy(self.typed)
        session.begin_log()
        return session

    @property
    def state(self) -> AnyState:
        return self.fight.state

    @property
    def game(self) -> AnyGame:
        return self.fight.game

    # The log and the scenario's file

    def begin_log(self, path: Path | None = None, force: bool = False) -> None:
        """Write the fight so far, and each step from now on. With no path, it goes in the data directory."""
        self.close()
        if path is not None:
            self.writer = record(self.fight, path, force=force)
            return
        try:
            self.writer = record(self.fight, new_log_path(self.fight.scenario.name))
        except FistfulError as error:
            self.warnings.append(f"This fight is not being logged: {error}")

    def close(self) -> None:
        """Stop logging."""
        writer, self.writer, self.fight.journal = self.writer, None, None
        if writer is not None:
            with suppress(FistfulError):  # each step was flushed, and any failure reported, as it was made
                writer.close()

    def _source_stamp(self) -> list[int] | None:
        files = (self.source, *self.fight.scenario.files) if self.source else ()
        try:
            return [file.stat().st_mtime_ns for file in files]
        except OSError:
            return None

    def source_was_saved(self) -> bool:
        """Whether the scenario's file, or one that it names, has changed since the last time of asking."""
        stamp = self._source_stamp()
        if stamp is None or stamp == self._saved_at:
            return False
        self._saved_at = stamp
        return True

    # Decisions

    def decide(self, command: Command, answers: Sequence[Shown | None] = (), by_person: bool = True) -> Step:
        """Raises `IllegalAction` or `DiceWanted` with nothing changed, or `LogWriteError` after the step."""
        number, waited_for = len(self.fight.steps), not self.runs_itself
        try:
            return self.fight.apply(command, TypedDice(self.typed, answers) if self.typed else None)
        finally:
            if by_person and len(self.fight.steps) > number:
                self._decisions.append(number)
                self.paused &= not waited_for

    @property
    def scripted(self) -> bool:
        """Whether the next decision is the script's."""
        return self.state.script_left > 0

    def follow_script(self) -> None:
        script_step(self.fight)
        if not self.state.script_left and stops_after_script(self.fight, AfterScript.CONTINUE):
            self.paused = True

    def _foregone(self) -> bool:
        """Whether the pending decision needs no one to make it."""
        state = self.state
        assert state.pending is not None
        legal = [form for form in forms(state) if refusal(state, form.command) is None]
        return state.pending.who in self.always_best or (len(legal) == 1 and not legal[0].inputs)

    @property
    def runs_itself(self) -> bool:
        """Whether the next decision is made without a person: by the script, a bot or a standing choice."""
        state, decider = self.state, self.state.decider
        if self.scripted:
            return True
        if decider is None:
            return False
        if state.pending is not None:
            return decider.control is Control.BOT or self._foregone()
        return decider.control is Control.BOT and state.contested

    def automatic(self) -> Command | None:
        """The next decision, when the session `runs_itself` and no script is under way."""
        state, decider = self.state, self.state.decider
        if decider is not None and decider.control is Control.HUMAN:
            return self.game.playbook.largest_reply(state)
        return choose(state)

    def _past_decisions(self) -> list[int]:
        """The steps that people seem to have made, in a fight that was begun before this session."""
        found, by_person = [], False
        for step, state in self.fight.timeline.walk():
            if by_person:
                found.append(step.number)
            decider = state.decider
            by_person = not state.script_left and (
                decider is None or not state.contested or decider.control is Control.HUMAN
            )
        return found

    def undo(self) -> None:
        """Go back to before a person's last decision. With only bots at play, go back one step and pause."""
        watching = all(fighter.control is Control.BOT for fighter in self.state.fighters.values())
        if watching and self.fight.timeline.last:
            back_to = self.fight.timeline.last - 1
        elif self._decisions:
            back_to = self._decisions[-1] - 1
        else:
            raise IllegalAction("there is nothing to undo")
        steps = self.fight.steps
        while all(isinstance(step.command, HandOver) for step in steps[back_to : back_to + 2]):
            back_to -= 1  # one key hands over a whole side
        self._decisions = [number for number in self._decisions if number <= back_to]
        try:
            self.fight.undo(back_to)
        finally:
            if self.state.pending is not None:  # the point of going back to a choice is to make it again
                self.always_best.discard(self.state.pending.who)
            self.paused = self.runs_itself
