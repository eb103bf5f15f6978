"""What stands for a fighter on the map, in the turn order and in the story."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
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
    """A short form of its name that, with the team's mark, no one else has."""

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
    yield from map(str, count(1))


@lru_cache(maxsize=32)
def _badges(members: tuple[tuple[str, str], ...]) -> dict[str, Badge]:
    teams = {team: index for index, team in enumerate(dict.fromkeys(team for _, team in members))}
    badges: dict[str, Badge] = {}
    taken: set[str] = set()
    for name, team in members:
        # Each team has its own bare numbers. Past 99 of them, two cells cannot hold a tag for each.
        tags = ((tag, f"{team} {tag}" if tag.isdigit() else tag) for tag in _tags(name))
        tag, claim = next(
            (tag, claim)
            for tag, claim in tags
            if claim not in taken and (cell_len(tag) <= TAG_WIDTH or tag.isdigit())
        )
        taken.add(claim)
        badges[name] = Badge(teams[team], tag[-TAG_WIDTH:])
    return badges


def badges_of(state: State) -> dict[str, Badge]:
    return _badges(tuple((fighter.name, fighter.team) for fighter in state.fighters.values()))
