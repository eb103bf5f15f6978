"""Reading a log. It folds the events that were written down, and calls no rule."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from fistful.sim.engine.codec import Malformed, Seed, decode, shown
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.outcome import Outcome, outcome_of
from fistful.sim.log.format1 import fold_migrated, migrated_fighters, migrated_scenario
from fistful.sim.log.header import FORMAT, Parent, Reseed
from fistful.sim.log.lines import NOT_A_LOG, Lines, Tail, Torn, is_log
from fistful.sim.log.soundness import check_fighters, fold_checked
from fistful.sim.model.commands import Command
from fistful.sim.model.events import Event
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Fighter
from fistful.sim.model.timeline import Step, Timeline
from fistful.sim.rules.stages import state_with
from fistful.sim.scenario.load import load_document
from fistful.sim.scenario.text import unreadable
from fistful.sim.story import heading
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.words import printable

__all__ = ["DamagedLog", "Log", "is_log", "read_log"]

_HEADER_KEYS = frozenset(("log", "format", "seed", "parent", "reseeds", "scenario", "fighters", "events"))
_STEP_KEYS = frozenset(("step", "command", "events"))
_UNDO_KEYS = frozenset(("undo",))
_MARKS = frozenset(("migrated",))
_EVENTS = tuple[Event, ...]


class DamagedLog(InputError):
    """A line cannot be read, but those before it can: `read_log(path, salvage=True)` opens them."""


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
    warnings: tuple[Problem, ...]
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
        timeline = Timeline(self.timeline.opening)
        timeline.steps += self.timeline.steps[: self.checked(step) + 1]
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
            return read_open(file, Path(path), salvage)
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None


@contextmanager
def _without_collection() -> Iterator[None]:
    """Reading makes no garbage to collect, but looking for it costs more with every step that is kept."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def read_open(file: BufferedReader, path: Path, salvage: bool = False) -> Log:
    return Reading(file, path, salvage).log


class Reading:
    """A log that has been read, and can be read on as it grows."""

    @_without_collection()
    def __init__(self, file: BufferedReader, path: Path, salvage: bool = False) -> None:
        self._path, self._salvage = path, salvage
        self._lines = lines = Lines(file, str(path))
        records = iter(lines)
        try:
            self._play = _Play(next(records), lines.number)
        except StopIteration:
            raise InputError(Problem(str(path), 1, "this file is empty")) from None
        except Torn:
            raise InputError(self._at("the first line stops short, so there is no fight to open")) from None
        except Malformed as error:
            raise InputError(self._at(error)) from None
        self.log = self._take(records)

    def read_on(self, file: BufferedReader) -> bool:
        """Take in the lines that have been added, if that is the only way in which the file has changed."""
        if not self._lines.go_on_in(file):
            return False
        self.log = self._take(iter(self._lines))
        return True

    def _at(self, message: object) -> Problem:
        return Problem(str(self._path), self._lines.number, printable(str(message)))

    def _take(self, records: Iterator[dict[str, Any]]) -> Log:
        play, lines, warnings = self._play, self._lines, []
        try:
            for fields in records:
                play.take(fields, lines.number)
        except Torn:
            warnings.append(self._at(f"this line is torn, so the log ends at step {play.timeline.last}"))
        except Malformed as error:
            last = play.timeline.last
            if not self._salvage:
                way = f"`fistful replay --salvage` opens what precedes it, up to step {last}"
                raise DamagedLog(self._at(f"{error}; {way}")) from None
            warnings.append(self._at(f"{error}; what precedes it is open, up to step {last}"))
        play.timeline.state_at(play.timeline.last)  # lays the checkpoints, so that no seek is slow
        return Log(
            path=self._path,
            scenario=play.scenario,
            seed=play.seed,
            reseeds={reseed.step: reseed.seed for reseed in play.reseeds},
            parent=play.parent,
            timeline=play.timeline,
            lines=play.lines,
            warnings=tuple(warnings),
            tail=lines.tail,
            format=play.format,
        )


def _require_keys(fields: Mapping[str, Any], keys: frozenset[str]) -> None:
    if fields.keys() - _MARKS != keys:
        if missing := keys - fields.keys():
            raise Malformed(f"this line lacks the key '{min(missing)}'")
        raise Malformed(f"this line has the unknown key {shown(min(fields.keys() - _MARKS - keys))}")


def _format_in(fields: Mapping[str, Any]) -> int:
    number = decode(None, fields.get("format"), int, "format")
    if number > FORMAT:
        raise Malformed(
            f"this log is in format {shown(number)}, which is newer than the format {FORMAT} that this "
            "version reads; upgrade Fistful to open it"
        )
    if number < 1:
        raise Malformed(f"there is no log format {shown(number)}")
    return number


def _scenario_in(document: Any) -> Scenario:
    if not isinstance(document, dict):
        raise Malformed(f"'scenario' must be an object, not {shown(document)}")
    try:
        return load_document(document, checked=False)
    except InputError as error:
        raise Malformed(f"in the log's scenario, {error.problems[0].message}") from None


class _Play:
    """The line of play, as it stands after each line of the file."""

    def __init__(self, header: Mapping[str, Any], line: int) -> None:
        if header.get("log") != "fistful":
            raise Malformed(
                "the log's first line, with the scenario, is missing" if "step" in header else NOT_A_LOG
            )
        self.format = _format_in(header)
        _require_keys(header, _HEADER_KEYS)
        self.seed = decode(None, header["seed"], Seed, "seed")
        self.parent = None if header["parent"] is None else decode(None, header["parent"], Parent, "parent")
        self.reseeds = decode(None, header["reseeds"], tuple[Reseed, ...], "reseeds")
        document, fighters = header["scenario"], header["fighters"]
        if self.format < FORMAT:
            document, fighters = migrated_scenario(document), migrated_fighters(fighters)
        self.scenario = _scenario_in(document)
        fighters = decode(self.scenario.game, fighters, tuple[Fighter, ...], "fighters")
        check_fighters(fighters, state_with(evolve(self.scenario, saved=None), {}))
        self.timeline = Timeline(state_with(self.scenario, {fighter.name: fighter for fighter in fighters}))
        self.lines: list[int] = []
        self._state = self.timeline.opening.copy()
        self._add(None, header, line)

    def take(self, fields: Mapping[str, Any], line: int) -> None:
        if "undo" in fields:
            _require_keys(fields, _UNDO_KEYS)
            self._undo(decode(None, fields["undo"], int, "undo"))
            return
        if "log" in fields:
            raise Malformed("another log begins here; keep each in a file of its own")
        if fields.keys() == {"format"}:
            self.format = _format_in(fields)
            return
        _require_keys(fields, _STEP_KEYS)
        number, due = fields["step"], len(self.lines)
        if type(number) is not int or number != due:
            raise Malformed(f"this is step {shown(number)}, where step {due} is due")
        self._add(decode(self.scenario.game, fields["command"], Command, "command"), fields, line)

    def _add(self, command: Command | None, fields: Mapping[str, Any], line: int) -> None:
        number, old = len(self.lines), self.format < FORMAT
        if old:
            events = fold_migrated(self._state, fields["events"])
        else:
            events = decode(self.scenario.game, fields["events"], _EVENTS, "events")
            fold_checked(self._state, events)
        step = Step(
            number, command, events, old or decode(None, fields.get("migrated", False), bool, "migrated")
        )
        self.timeline.steps.append(step)
        self.lines.append(line)

    def _undo(self, back_to: int) -> None:
        if not 0 <= back_to < self.timeline.last:
            raise Malformed(f"an undo at step {self.timeline.last} cannot go back to step {shown(back_to)}")
        self._state = self.timeline.state_at(back_to)
        self.timeline.truncate(back_to)
        del self.lines[back_to + 1 :]
