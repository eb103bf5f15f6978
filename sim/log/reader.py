"""Reading a log. It folds the events that were written down, and calls no rule."""

from collections.abc import Iterable, Mapping
from io import BufferedReader
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from fistful.sim.engine.codec import Malformed, Seed, decode, shown
from fistful.sim.engine.fight import Fight, Outcome, outcome_of
from fistful.sim.log import format1, soundness
from fistful.sim.log.lines import NOT_A_LOG, LogLines, Tail, Torn
from fistful.sim.model.commands import Command
from fistful.sim.model.events import Event
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Fighter
from fistful.sim.model.timeline import LogStep, Timeline
from fistful.sim.rules.stages import state_with
from fistful.sim.scenario import load, text
from fistful.sim.story import heading
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.memo import seldom_sweeping
from fistful.sim.util.words import printable

FORMAT = 2
_HEADER_KEYS = {"log", "format", "seed", "parent", "reseeds", "scenario", "fighters", "events"}
_STEP_KEYS = {"step", "command", "events"}
_MARKS = {"migrated"}
_EVENTS = tuple[Event, ...]


class DamagedLog(InputError):
    """A line cannot be read, but those before it can: `read_log(path, salvage=True)` opens them."""


@frozen
class Parent:
    """Where a what-if branched off. `log` is a file's name for people to read; nothing opens it."""

    log: str
    step: int

    def __str__(self) -> str:
        return f"A what-if, from step {self.step} of {self.log}."


@frozen
class Reseed:
    """From `step` on, the dice come from `seed`."""

    step: int
    seed: Seed


@frozen(kw_only=True)
class Log:
    path: Path
    scenario: Scenario
    seed: int
    reseeds: Mapping[int, int]
    parent: Parent | None
    timeline: Timeline = field(repr=False)
    """The line of play that stands."""
    lines: list[int] = field(repr=False)
    """The line of the file that holds each step."""
    warnings: tuple[Problem, ...] = ()
    tail: Tail
    format: int
    """That of its last lines."""
    viewer: str | None = None
    """The team whose view of the fight this is, if it is not the whole."""

    @property
    def introduction(self) -> list[str]:
        """Its title, and then what else a reader should know before its story."""
        if self.viewer is not None:  # the seed foretells the dice, and a description is for the GM
            game = self.scenario.game
            about = (f"As {self.viewer} saw it.", game.file.notice)
            return [f"{self.scenario.name} ({game.title})", *filter(None, about)]
        title, *notices = heading(self.scenario, self.seed)
        return [title, *filter(None, (self.scenario.description, *notices, str(self.parent or "")))]

    def fight(self, step: int | None = None) -> Fight:
        """A fight that goes on from after `step`, by default the last. Playing it does not change the log."""
        timeline = Timeline(self.timeline.opening, self.timeline.steps[: self.checked(step) + 1])
        fight = Fight(self.scenario, self.seed, timeline)
        fight.reseeds = dict(self.reseeds)
        return fight

    def outcome(self, step: int | None = None) -> Outcome:
        step = self.checked(step)
        return outcome_of(self.timeline.state_at(step), step, self.seed)

    def checked(self, step: int | None) -> int:
        """The number of a step that someone asked for. None stands for the last."""
        last = self.timeline.last
        if step is not None and not 0 <= step <= last:
            raise self.error(f"this log has steps 0 to {last}, not {step}")
        return last if step is None else step

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(Problem(str(self.path), line, message))


def read_log(path: Path | str, salvage: bool = False) -> Log:
    """With `salvage`, a damaged line ends the log with a warning, as a torn last line always does."""
    try:
        with Path(path).open("rb") as file:
            return LogReader(file, Path(path), salvage).log
    except (OSError, ValueError) as error:
        raise text.unreadable(path, error) from None


def _require_keys(fields: Mapping[str, Any], keys: set[str]) -> None:
    if fields.keys() - _MARKS != keys:
        if missing := keys - fields.keys():
            raise Malformed(f"this line lacks the key '{min(missing)}'")
        raise Malformed(f"this line has the unknown key {shown(min(fields.keys() - _MARKS - keys))}")


def _format_in(fields: Mapping[str, Any]) -> int:
    number = decode(None, fields.get("format"), int, "format")
    if number > FORMAT:
        newer = f"newer than the format {FORMAT} that this version reads; upgrade Fistful to open it"
        raise Malformed(f"this log is in format {shown(number)}, which is {newer}")
    if number < 1:
        raise Malformed(f"there is no log format {shown(number)}")
    return number


def _scenario_in(document: Any) -> Scenario:
    if not isinstance(document, dict):
        raise Malformed(f"'scenario' must be an object, not {shown(document)}")
    try:
        return load.load_document(document, checked=False)
    except InputError as error:
        raise Malformed(f"in the log's scenario, {error.problems[0].message}") from None


class LogReader:
    """A log that has been read, and can be read on as it grows."""

    @seldom_sweeping()
    def __init__(self, file: BufferedReader, path: Path, salvage: bool = False) -> None:
        self._path, self._salvage, self._lines = path, salvage, LogLines(file, str(path))
        records = iter(self._lines)
        try:
            self._begin(next(records))
        except StopIteration:
            raise InputError(Problem(str(path), 1, "this file is empty")) from None
        except Torn:
            raise InputError(self._at("the first line stops short, so there is no fight to open")) from None
        except Malformed as error:
            raise InputError(self._at(error)) from None
        self._take_all(records)

    def read_on(self, file: BufferedReader) -> bool:
        """Take in the lines that have been added, if that is the only way in which the file has changed."""
        if has_only_grown := self._lines.go_on_in(file):
            self._take_all(self._lines)
        return has_only_grown

    def _at(self, message: object) -> Problem:
        return Problem(str(self._path), self._lines.number, printable(str(message)))

    def _begin(self, header: Mapping[str, Any]) -> None:
        if header.get("log") != "fistful":
            missing = "the log's first line, with the scenario, is missing"
            raise Malformed(missing if "step" in header else NOT_A_LOG)
        number, document, fighters = _format_in(header), header.get("scenario"), header.get("fighters")
        _require_keys(header, _HEADER_KEYS)
        seed = decode(None, header["seed"], Seed, "seed")
        parent = None if header["parent"] is None else decode(None, header["parent"], Parent, "parent")
        reseeds = decode(None, header["reseeds"], tuple[Reseed, ...], "reseeds")
        if number < FORMAT:
            document, fighters = format1.migrated_scenario(document), format1.migrated_fighters(fighters)
        scenario = _scenario_in(document)
        fighters = decode(scenario.game, fighters, tuple[Fighter, ...], "fighters")
        soundness.check_fighters(fighters, state_with(evolve(scenario, saved=None), {}))
        self.log = Log(
            path=self._path,
            scenario=scenario,
            seed=seed,
            reseeds={reseed.step: reseed.seed for reseed in reseeds},
            parent=parent,
            timeline=Timeline(state_with(scenario, {fighter.name: fighter for fighter in fighters})),
            lines=[],
            tail=self._lines.tail,
            format=number,
        )
        self._state = self.log.timeline.opening.copy()
        self._add(None, header)

    def _take_all(self, records: Iterable[dict[str, Any]]) -> None:
        timeline, warnings = self.log.timeline, []
        try:
            for fields in records:
                self._take(fields)
        except Torn:
            warnings.append(self._at(f"this line is torn, so the log ends at step {timeline.last}"))
        except Malformed as error:
            if not self._salvage:
                way = f"`fistful replay --salvage` opens what precedes it, up to step {timeline.last}"
                raise DamagedLog(self._at(f"{error}; {way}")) from None
            warnings.append(self._at(f"{error}; what precedes it is open, up to step {timeline.last}"))
        timeline.state_at(timeline.last)  # lays the checkpoints, so that no seek is slow
        self.log = evolve(self.log, warnings=tuple(warnings), tail=self._lines.tail)

    def _take(self, fields: Mapping[str, Any]) -> None:
        if "undo" in fields:
            _require_keys(fields, {"undo"})
            self._undo(decode(None, fields["undo"], int, "undo"))
        elif "log" in fields:
            raise Malformed("another log begins here; keep each in a file of its own")
        elif fields.keys() == {"format"}:
            self.log = evolve(self.log, format=_format_in(fields))
        else:
            _require_keys(fields, _STEP_KEYS)
            number, due = fields["step"], len(self.log.lines)
            if type(number) is not int or number != due:
                raise Malformed(f"this is step {shown(number)}, where step {due} is due")
            self._add(decode(self.log.scenario.game, fields["command"], Command, "command"), fields)

    def _add(self, command: Command | None, fields: Mapping[str, Any]) -> None:
        log = self.log
        if log.format < FORMAT:
            events, migrated = format1.fold_migrated(self._state, fields["events"]), True
        else:
            events = decode(log.scenario.game, fields["events"], _EVENTS, "events")
            soundness.fold_checked(self._state, events)
            migrated = decode(None, fields.get("migrated", False), bool, "migrated")
        log.timeline.steps.append(LogStep(len(log.lines), command, events, migrated))
        log.lines.append(self._lines.number)

    def _undo(self, back_to: int) -> None:
        timeline = self.log.timeline
        if not 0 <= back_to < timeline.last:
            raise Malformed(f"an undo at step {timeline.last} cannot go back to step {shown(back_to)}")
        self._state = timeline.state_at(back_to)
        timeline.truncate(back_to)
        del self.log.lines[back_to + 1 :]
