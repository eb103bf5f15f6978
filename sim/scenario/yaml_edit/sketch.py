"""A scenario's map and fighters, read even from a text that has mistakes elsewhere."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from attrs import evolve, field, frozen

from fistful.sim.games import DEFAULT
from fistful.sim.grid import Board, Cell
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.game import Game
from fistful.sim.scenario import games, load
from fistful.sim.scenario.catalogue import TEMPLATES, Listing, catalogue_of
from fistful.sim.scenario.nodes import Node, Origin, Report, fights_in
from fistful.sim.scenario.yaml_edit.edits import Edits, Refused
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.words import fold


@frozen
class Piece:
    """A fighter on the editor's map."""

    sheet: Sheet
    """In a text with mistakes, it lacks the faulty keys, and may have no cell."""
    keys: Node = field(eq=False, repr=False)
    """The entry under `fighters` that makes it, once `like` is applied."""

    @property
    def entry(self) -> str:
        return self.keys.name

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def at(self) -> Cell | None:
        return self.sheet.at


@frozen(kw_only=True, slots=False)
class Sketch:
    text: str
    file: Path
    fight: int = 0
    """Which fight of the run the board and the pieces are of, from 0."""
    scenario: Scenario | None = None
    """The whole run, or None if the text has `problems`."""
    problems: tuple[Problem, ...] = ()
    fights: tuple[Node, ...] = field(default=(), eq=False, repr=False)
    """Each fight's keys, with its includes. There are none if the text cannot be parsed."""
    game: Game = field(factory=lambda: games.game_named(DEFAULT), eq=False)
    board: Board | None = None
    """None if the map cannot be read."""
    pieces: tuple[Piece, ...] = ()

    @property
    def shown(self) -> Scenario | None:
        return self.scenario.chain[self.fight] if self.scenario else None

    def section(self, key: str) -> Node:
        return self.fights[self.fight].child(key) if self.fights else Node(None, key, Origin(str(self.file)))

    def file_of(self, fight: int) -> Path:
        return Path(self.fights[fight].origin.name)

    def fight_at(self, line: int) -> int:
        """The fight that a line of the text belongs to."""
        return sum(line in lines for lines in self._later_lines)

    @cached_property
    def _later_lines(self) -> list[range]:
        """The lines of each fight that is written inside the one before."""
        with suppress(Refused):
            ends = [(each.key.start, each.end) for each in self.edits(0).fights if each.key]
            breaks = partial(self.text.count, "\n", 0)
            return [range(breaks(start) + 1, breaks(end) + 2) for start, end in ends]
        return []

    def edits(self, fight: int | None = None) -> Edits:
        return Edits(self.text, self.fight if fight is None else fight)

    def unsound(self, what: str) -> Refused:
        line = next((problem.line for problem in self.problems if problem.line), None)
        return Refused(f"{what}; mend the text first{f' (line {line})' if line else ''}")

    @property
    def ground(self) -> Board:
        """The board, for an edit that cannot do without one."""
        if self.board is None:
            raise self.unsound("the map cannot be read")
        return self.board

    def piece(self, name: str) -> Piece:
        for piece in self.pieces:
            if piece.name == name:
                return piece
        raise Refused(f"there is no fighter called '{name}'")

    @property
    def teams(self) -> tuple[str, ...]:
        party = [self.shown.party] if self.shown and self.fight else []
        return tuple(dict.fromkeys([*party, *(piece.sheet.team for piece in self.pieces)]))

    @cached_property
    def names(self) -> frozenset[str]:
        """The folded names that a new fighter cannot have. One from another fight would be that fighter."""
        entries = (name for fight in self.fights for name in fight.child("fighters").entries)
        sheets = (*(self.scenario.cast if self.scenario else ()), *(piece.sheet for piece in self.pieces))
        return frozenset([*entries, *(fold(sheet.name) for sheet in sheets)])

    def has_template(self, name: str) -> bool:
        return fold(name) in self.section(TEMPLATES).entries

    def followers(self, entry: str) -> list[str]:
        """The entries under `fighters` that are `like` this one."""
        others = () if self.has_template(entry) else self.section("fighters")
        return [other.name for other in others if fold(str(other.get("like", ""))) == fold(entry)]

    @cached_property
    def as_listings(self) -> list[Listing]:
        """The entries under `fighters`."""
        keys = {piece.entry: piece.keys.without("at", "count", "rating").plain() for piece in self.pieces}
        return [Listing("fighters", entry, found or {}, str(self.file)) for entry, found in keys.items()]

    @cached_property
    def catalogue(self) -> list[Listing]:
        with suppress(InputError):
            return catalogue_of(self.fights[self.fight], self.game) if self.fights else []
        return []

    def changed_to(self, text: str, may_add: Iterable[str] = ()) -> "Sketch":
        """The sketch of an edited text. The loader is the judge: an edit that adds a problem is refused."""
        after = sketch_of(text, self.file, self.fight)
        known = {*may_add, *(problem.message for problem in self.problems)}
        new = [problem for problem in after.problems if problem.message not in known]
        if new and (len(after.problems) > len(self.problems) or after.board is None):
            raise Refused(new[0].message)
        return after


def sketch_of(text: str, file: Path, fight: int = 0) -> Sketch:
    """Nothing in `text` can make this raise. Past the end of the run, `fight` is its last."""
    sketch, run = Sketch(text=text, file=file, fight=fight), None
    try:
        run = load.open_run(text, file, (), Report())
        sketch = evolve(sketch, scenario=run.scenario())
    except InputError as error:
        sketch = evolve(sketch, problems=error.problems)
    if run is None:
        return sketch
    fights = tuple(fights_in(run.tree))
    sketch = evolve(sketch, fights=fights, fight=min(fight, len(fights) - 1), game=run.game)
    if sketch.fight >= len(run.fights) or (shown := run.fights[sketch.fight]).board is None:
        return sketch
    pieces = (Piece(sheet, group.node) for group in shown.groups for sheet in group.sheets)
    return evolve(sketch, board=shown.board, pieces=tuple(pieces))
