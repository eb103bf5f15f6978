"""What stands for a fighter on the map, in the turn order and in the story."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from string import ascii_letters, digits
from typing import NamedTuple
from unicodedata import normalize

from rich.cells import cell_len

from fistful.sim.model.state import State
from fistful.tui.theme import team_mark

TAG_WIDTH = 2


class Badge(NamedTuple):
    team: int
    """Its team's place among the teams, which picks the colour and the mark."""
    tag: str
    """A short form of its name that no one else has."""

    @property
    def token(self) -> str:
        return team_mark(self.team) + self.tag


def _letters(name: str) -> str:
    """The letters and digits of a name. Words in brackets come last, as they are seldom the name itself."""
    outside, inside, depth = "", "", 0
    for char in normalize("NFC", name):
        depth = max(0, depth + (char in "[(") - (char in "])"))
        if char.isalnum() and cell_len(char):
            outside, inside = (outside, inside + char) if depth else (outside + char, inside)
    return outside or inside or "?"


def _tags(name: str) -> Iterator[str]:
    letters = _letters(name)
    first = letters[0].upper()[0]
    number = letters[len(letters.rstrip("0123456789")) :]
    if number:
        yield from (first + number, number)
    yield from (first + letter.lower() for letter in letters[1:])
    yield from (first, *letters[1:])
    yield from (first + char for char in digits + ascii_letters)
    yield from map("".join, product(digits + ascii_letters, repeat=TAG_WIDTH))


@lru_cache(maxsize=32)
def badges_for(members: tuple[tuple[str, str], ...], cast: tuple[str, ...] = ()) -> dict[str, Badge]:
    """`members` are names with their teams. Those in `cast` have the first pick of the tags."""
    teams = {team: index for index, team in enumerate(dict.fromkeys(team for _, team in members))}
    names: dict[str, str] = {}
    for name in dict.fromkeys((*cast, *(name for name, _ in members))):
        names[next(tag for tag in _tags(name) if tag not in names and cell_len(tag) <= TAG_WIDTH)] = name
    tags = {name: tag for tag, name in names.items()}
    return {name: Badge(teams[team], tags[name]) for name, team in members}


def badges_of(state: State) -> dict[str, Badge]:
    """Those who have left play, or gone out of sight, keep their tags from anyone else."""
    members = tuple((fighter.name, fighter.team) for fighter in state.fighters.values())
    return badges_for(members, tuple(sheet.name for sheet in state.scenario.fighters))
