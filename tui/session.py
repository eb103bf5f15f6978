"""A fight as the app plays it: with its log, where it came from, and who makes each decision."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from fistful.sim.bots.autoplay import choose, script_step, stops_after_script
from fistful.sim.engine.choices import forms
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.gm_forms import is_for_gm
from fistful.sim.engine.loop import refusal
from fistful.sim.lab.setup import Setup
from fistful.sim.log.awaited import AwaitedRoll, announce
from fistful.sim.log.store import new_log_path
from fistful.sim.log.verify import LoggedDice, decide_again
from fistful.sim.log.writer import LogWriter, record, resume
from fistful.sim.model.attack_events import Attacked, Struck
from fistful.sim.model.commands import Command, Defend, HandOver, Hide, Include, Move, Note, RealDice, Reveal
from fistful.sim.model.dice import TypedDice
from fistful.sim.model.die import Shown
from fistful.sim.model.effect_events import Acted
from fistful.sim.model.events import Rolled, RollersChosen, Source
from fistful.sim.model.hiding import Lookout
from fistful.sim.model.scenario import AfterScript
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import State
from fistful.sim.model.timeline import LogStep
from fistful.sim.rules.game import Game
from fistful.sim.scenario.bundled import locate
from fistful.sim.scenario.load import load_document, load_scenario
from fistful.sim.util.errors import FistfulError, IllegalAction

_NOBODY = RollersChosen((), everyone=False)
_SETTING_UP = (RealDice, HandOver, Hide, Reveal, Note)


@dataclass(eq=False)
class Session:
    """It draws nothing. Screens make their decisions through `SessionScreen`, which calls this."""

    fight: Fight
    writer: LogWriter | None = None
    source: Path | None = None
    """The scenario's file. None for a fight that was taken up from a log."""
    overrides: Sequence[str] = ()
    warnings: list[str] = field(default_factory=list)
    """What the first screen should tell the user."""
    unstarted: bool = False
    """Whether a newly opened fight is still to be given the key that lets its bots begin."""

    def __post_init__(self) -> None:
        self.always_best: set[str] = set()
        """The people's fighters that answer every attack without asking."""
        self.paused = False
        self._lookout = Lookout()
        self._saved_at = self._source_stamp()
        self._decisions = self._past_decisions()
        self._undone: list[tuple[list[LogStep], list[int]]] = []
        """For each undo that can be redone: its steps, and which of them were people's decisions."""
        self._plan: Iterator[Command] = iter(())
        self.planned: Command | None = None
        """The next command of a person's plan, such as the attack after a move."""
        self.opening_wanted = False
        """Whether to ask for the dice that the fight began with, now that it is known who rolls real ones."""

    @classmethod
    def load(cls, source: str | Path, seed: int | None = None, overrides: Iterable[str] = ()) -> Self:
        """A new fight that has no log yet."""
        setup = Setup.load(source, overrides)
        fight, warnings = Fight(setup.scenario, seed), list(map(str, setup.warnings()))
        return cls(fight, None, locate(source), setup.overrides, warnings, unstarted=True)

    @classmethod
    def start(cls, source: str | Path, seed: int | None = None, overrides: Iterable[str] = ()) -> Self:
        session = cls.load(source, seed, overrides)
        session.begin_log()
        return session

    @classmethod
    def resume(cls, path: Path) -> Self:
        fight, writer, warnings = resume(path)
        return cls(fight, writer, warnings=list(map(str, warnings)))

    def restarted(self, overrides: Iterable[str] | None = None, seed: int | None = None) -> Self:
        """The fight from its start, in a new log, with its file read again.

        `overrides` replace the session's own, and the seed stays the same unless one is given.
        """
        overrides = self.overrides if overrides is None else tuple(overrides)
        if self.source is None:
            scenario = load_document(self.fight.scenario.document, overrides)
        else:
            scenario = load_scenario(self.source, overrides)
        fight = Fight(scenario, self.fight.seed if seed is None else seed)
        session = type(self)(fight, None, self.source, overrides)
        if self.has_rollers:
            names = tuple(name for name in self.typed.rollers if name in session.state.fighters)
            session.decide(RealDice(names, self.typed.everyone), by_person=False)
        session.begin_log()
        return session

    @property
    def state(self) -> State:
        return self.fight.state

    @property
    def game(self) -> Game:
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
        self.await_roll(None)
        writer, self.writer, self.fight.journal = self.writer, None, None
        if writer is not None:
            with suppress(FistfulError):  # each step was flushed, and any failure reported, as it was made
                writer.close()

    def await_roll(self, roll: AwaitedRoll | None) -> None:
        """Let the players' views know whose real dice are wanted."""
        if self.writer is not None:
            announce(self.writer.path, roll)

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

    @property
    def typed(self) -> RollersChosen:
        """Holds the fighters whose dice are rolled at the table and typed in."""
        steps = (step for step in reversed(self.fight.steps) if isinstance(step.command, RealDice))
        choices = (event for step in steps for event in step.events if isinstance(event, RollersChosen))
        return next(choices, _NOBODY)

    @property
    def has_rollers(self) -> bool:
        return self.typed != _NOBODY

    def decide(
        self,
        command: Command,
        answers: Sequence[Shown | None] = (),
        by_person: bool = True,
        then: Iterable[Command] = (),
    ) -> LogStep:
        """Raises `IllegalAction` or `DiceWanted` with nothing changed, or `LogWriteError` after the step.

        `then` is the rest of a plan. Each of its commands is asked for when its time comes, and the first
        that is refused ends the plan. One undo takes a whole plan back.
        """
        number, waited_for, is_answer = len(self.fight.steps), not self.runs_itself, self.state.pending
        try:
            return self.fight.apply(command, TypedDice(self.typed, answers) if self.has_rollers else None)
        finally:
            if len(self.fight.steps) > number:
                self._undone.clear()
                self._follow(self._plan if is_answer or command is self.planned else then)
                if by_person:
                    self._decisions.append(number)
                    self.unstarted &= self.runs_itself
                    self.paused &= not waited_for and self.runs_itself
                self.opening_wanted = isinstance(command, RealDice) and self._can_open_again()

    def _follow(self, plan: Iterable[Command]) -> None:
        self._plan = iter(plan)
        self.planned = None if self.state.pending else next(self._plan, None)
        if self.planned and refusal(self.state, self.planned):  # a trap may have cut a move short
            self._follow(())

    def _can_open_again(self) -> bool:
        """Whether the seed rolled for one of them as the fight began, and nothing since would be lost."""
        fight, state, typed = self.fight, self.state, self.typed
        if (state.stage, state.round) != (0, 1) or fight.scenario.script or fight.reseeds:
            return False

        def rolls(step: LogStep) -> list[Rolled]:
            return [event for event in step.events if isinstance(event, Rolled) and event.dice]

        def is_no_loss(step: LogStep) -> bool:
            return isinstance(step.command, _SETTING_UP) or not (
                step.number in self._decisions
                or (step.command and is_for_gm(state, next(iter(state.fighters.values())), step.command))
                or any(roll.source is not Source.SEED for roll in rolls(step))
            )

        seeded = any(roll.who in typed and roll.source is Source.SEED for roll in rolls(fight.steps[0]))
        return seeded and all(map(is_no_loss, fight.steps[1:]))

    def open_again(self, answers: Sequence[Shown | None]) -> None:
        """Begin again in the same log, with typed initiative. Raises `DiceWanted` with nothing changed."""
        fight = Fight(self.fight.scenario, self.fight.seed, given=TypedDice(self.typed, answers))
        for command in (step.command for step in self.fight.steps):
            if isinstance(command, _SETTING_UP) and refusal(fight.state, command) is None:
                fight.apply(command)
        path = self.writer.path if self.writer else None
        self.close()
        self.fight, self._decisions, self._undone = fight, list(range(1, len(fight.steps))), []
        if path is not None:
            self.begin_log(path, force=True)

    @property
    def hidden(self) -> frozenset[str]:
        """Those whom the players' views leave out."""
        return self._lookout.hidden(self.fight.timeline)

    @property
    def scripted(self) -> bool:
        """Whether the next decision is the script's."""
        return self.state.script_left > 0

    def follow_script(self) -> None:
        self._undone.clear()
        script_step(self.fight)
        if not self.state.script_left and stops_after_script(self.fight, AfterScript.CONTINUE):
            self.paused = True

    @property
    def rolls_so_far(self) -> list[Rolled]:
        """Those of the attack that waits for a choice."""
        rolls: list[Rolled] = []
        if self.state.pending is not None:
            for event in (event for step in reversed(self.fight.steps) for event in reversed(step.events)):
                if isinstance(event, Attacked | Struck | Acted):
                    break
                rolls += [event] if isinstance(event, Rolled) else []
        return rolls[::-1]

    def _foregone(self) -> bool:
        """Whether the pending decision needs no one to make it."""
        state = self.state
        assert state.pending is not None
        legal = [form for form in forms(state) if refusal(state, form.command) is None]
        by_choice = isinstance(legal[0].command, Defend) and state.pending.who in self.always_best
        return by_choice or (len(legal) == 1 and not legal[0].inputs)

    @property
    def runs_itself(self) -> bool:
        """Whether the next decision is made without a person: by the script, a bot or a standing choice."""
        state, decider = self.state, self.state.decider
        if self.scripted or self.planned:
            return True
        by_bot = decider is not None and decider.control is Control.BOT
        if decider is not None and state.pending is not None:
            return by_bot or self._foregone()
        return by_bot and state.contested

    def automatic(self) -> Command | None:
        """The next decision, when the session `runs_itself` and no script is under way."""
        state, decider = self.state, self.state.decider
        if self.planned:
            return self.planned
        if decider is not None and decider.control is Control.HUMAN:
            return forms(state)[0].command
        return choose(state)

    def _past_decisions(self) -> list[int]:
        """The steps that people seem to have made, in a fight that was begun before this session."""
        found, by_person = [], False
        for step, state in self.fight.timeline.walk():
            if by_person:
                found.append(step.number)
            decider = state.decider
            by_bot = decider is not None and state.contested and decider.control is Control.BOT
            by_person = not (state.script_left or by_bot)
        return found

    # Going back

    @property
    def watching(self) -> bool:
        """Whether bots play everyone."""
        return all(fighter.control is Control.BOT for fighter in self.state.fighters.values())

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> list[LogStep]:
        """Go back to before a person's last decision. With only bots at play, go back one step and pause."""
        if self.watching and self.fight.timeline.last:
            back_to = self.fight.timeline.last - 1
        elif self._decisions:
            back_to = self._decisions[-1] - 1
        else:
            raise IllegalAction("there is nothing to undo")
        steps = self.fight.steps
        while all(isinstance(step.command, HandOver) for step in steps[back_to : back_to + 2]):
            back_to -= 1  # one key hands over a whole side
        if isinstance(steps[back_to].command, Include):
            back_to -= 1  # it came in for this change
        return self._go_back(back_to)

    def take_back(self, by_person: bool) -> list[LogStep]:
        """Undo the action whose dice are being asked for, with all that it has cost.

        A person who is answering a bot's action or a free attack, or has seen dice, only has the answer back.
        """
        timeline, pending, back_to = self.fight.timeline, self.state.pending, self.fight.timeline.last
        active = self.state.fighters.get(self.state.active or "")
        own_turn = active is not None and active.control is Control.HUMAN
        if by_person and pending and (pending.attack.free or pending.values or not own_turn):
            return []
        while back_to and timeline.state_at(back_to).pending is not None:
            back_to -= 1
        was_planned = own_turn and (self.planned or pending) and back_to + 1 not in self._decisions
        if was_planned and back_to in self._decisions and isinstance(timeline.steps[back_to].command, Move):
            back_to -= 1
        if back_to < timeline.last:
            return self._go_back(back_to)
        self._follow(())
        self.paused = self.runs_itself  # or the same question would come straight back
        return []

    def _go_back(self, back_to: int) -> list[LogStep]:
        steps = self.fight.steps[back_to + 1 :]
        self._undone.append((steps, [number for number in self._decisions if number > back_to]))
        self._decisions = [number for number in self._decisions if number <= back_to]
        self._follow(())
        try:
            self.fight.undo(back_to)
        finally:
            if self.state.pending is not None:  # the point of going back to a choice is to make it again
                self.always_best.discard(self.state.pending.who)
            self.paused = self.runs_itself
        return steps

    def redo(self) -> list[LogStep]:
        """Make again the steps of the last undo, with the dice that they had."""
        if not self._undone:
            raise IllegalAction("there is nothing to redo")
        steps, decisions = self._undone.pop()
        earlier, self._undone = self._undone, []  # they are void if one of these steps fails
        for step in steps:
            self._decisions += [step.number] * (step.number in decisions)
            decide_again(self.fight, step, LoggedDice(step))
        self._undone = earlier
        self.paused = self.runs_itself and (self.watching or self.can_redo)
        return steps
