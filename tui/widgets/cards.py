"""A fighter on screen: as a badge, at a glance on a card, and in full."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from string import ascii_letters, digits
from textwrap import wrap
from typing import NamedTuple
from unicodedata import normalize

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.style import Style
from rich.table import Column, Table
from rich.text import Text

from fistful.sim.grid import label
from fistful.sim.log.view.records import card_of, format_hp, is_stranger
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import UP, Affliction, Fighter, State, Status
from fistful.sim.rules.scope import turn_number
from fistful.sim.story import effects, sheets
from fistful.tui.theme import colours, team_mark, team_style
from fistful.tui.widgets.text import faint, heading, one_line, spread

TAG_WIDTH = 2
_NARROW = 22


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


def _shrunk(tiers: tuple[str, ...], boxes: int) -> list[str]:
    """A track too long for its room, with each box standing for several. Any wound still shows."""
    total = sum(map(len, tiers))
    if total <= boxes:
        return list(tiers)
    sized = ((tier, max(1, len(tier) * boxes // total)) for tier in tiers)
    return ["".join(tier[box * len(tier) // size] for box in range(size)) for tier, size in sized]


def track_text(tiers: tuple[str, ...], width: int = 60) -> Text:
    """A damage track: `X` lethal, `/` non-lethal, and a box for each HP that is left."""
    fresh = (colours().good, colours().good, colours().gold, colours().warning)
    text = Text()
    for index, tier in enumerate(_shrunk(tiers, width - len(tiers) + 1)):
        text.append(faint("│" * (index > 0)))
        looks = {
            "X": ("X", Style(color=colours().harm, bold=True)),
            "/": ("/", Style(color=colours().warning, bold=True)),
            ".": ("▪", Style(color=fresh[min(index, 3)])),
        }
        for box in tier:
            text.append(*looks.get(box, (box, Style())))
    return text


def name_text(state: State, fighter: Fighter) -> Text:
    """Its token as on the map, and its name."""
    badge = badges_of(state)[fighter.name]
    up = fighter.status is UP
    colour = colours().team(badge.team)
    token = Text(badge.token, Style(color=colours().paper, bgcolor=colour, bold=True) if up else colour)
    token.align("left", 3)
    name = (one_line(fighter.name), team_style(badge.team) if up else Style(color=colours().faint))
    return Text.assemble(token, " ", name)


def team_text(state: State, team: str) -> Text:
    """Its mark as on the map, and its name."""
    if team not in state.teams:
        return Text(one_line(team))
    index = state.teams.index(team)
    return Text(one_line(f"{team_mark(index)} {team}"), team_style(index))


def _borne(fighter: Fighter) -> tuple[Affliction, ...]:
    """Those of the dead do nothing."""
    return () if fighter.status is Status.DEAD else fighter.conditions


def conditions(state: State, fighter: Fighter) -> list[str]:
    if fighter.status is Status.WAITING:
        return [f"arrives in round {fighter.sheet.arrives}"]
    notes = [] if fighter.status is UP else [str(fighter.status)]
    if state.is_surprised(fighter):
        notes.append("surprised")
    notes += [*map(effects.format_condition, _borne(fighter)), *card_of(state, fighter).notes]
    return notes + [f"{bonus.name} {bonus.value:+}" for bonus in state.bonuses if bonus.who == fighter.name]


def _flow(items: list[Text], width: int, gap: str) -> list[Text]:
    """Items laid along as few lines as will hold them, none split."""
    lines: list[Text] = []
    for item in items:
        if lines and lines[-1].cell_len + len(gap) + item.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], gap, item)
        else:
            lines.append(item)
    return lines


def card_lines(
    state: State, fighter: Fighter, width: int, detail: int = 2, hidden: bool = False
) -> list[Text]:
    """A card. `detail` 0 is one line, 1 adds the track and conditions, and 2 adds every number."""
    card = card_of(state, fighter)
    notes = conditions(state, fighter)
    player = "you " if fighter.control is Control.HUMAN and fighter.status is UP else ""
    score = format_hp(fighter) if fighter.status is UP else str(fighter.status)
    by_tier = colours().text, colours().gold, colours().warning, colours().harm, colours().faint
    name = name_text(state, fighter)
    if _borne(fighter) and (not detail or fighter.status is not UP):
        name.append(one_line(" *" + ",".join(each.name for each in fighter.conditions)), colours().warning)
    aside = ("hidden ", colours().gm) if hidden else faint(player)
    if width < _NARROW:  # the name matters more
        aside = ("◌ " * hidden, colours().gm)
    lines = [spread(name, Text.assemble(aside, (score, by_tier[min(fighter.tier, 4)])), width)]
    if not detail or fighter.status not in (UP, Status.WAITING):
        return lines
    pieces = (piece for note in notes if note != score for piece in wrap(one_line(note), max(1, width)))
    marks = _flow([Text(piece, colours().warning) for piece in pieces], width, ", ")
    if is_stranger(fighter):
        return lines + marks
    speed = turn_number(state, fighter, "speed")
    move = ("Move", f"{fighter.movement}/{speed}" if fighter.name == state.active else str(speed))
    stored = [fact for fact in card.facts if fact[0] != "HP"]
    stored += [(one_line(key), str(value)) for key, value in sheets.own_numbers(state, fighter)]
    first, *rest = (Text.assemble(faint(f"{key} "), value) for key, value in (*stored[:1], move, *stored[1:]))
    track = track_text(card.track, width)
    beside = fighter.status is UP and track.cell_len + first.cell_len < width
    lines.append(spread(track, first, width) if beside else track)
    if detail > 1 and fighter.status is UP:
        lines += _flow(rest if beside else [first, *rest], width, "  " if width > 28 else " ")
    return lines + marks


def sheet_of(state: State, fighter: Fighter) -> RenderableType:
    """The whole sheet. Unlike a card, it asks the rules for its numbers."""
    sheet = fighter.sheet
    player = "played by you" if fighter.control is Control.HUMAN else f"{sheet.tactic} bot"
    place = [label(fighter.at)] if fighter.at else []
    about = [f"team {fighter.team}", *place, f"size {sheet.size}", player]
    parts: list[RenderableType] = [Text.assemble(name_text(state, fighter), faint(f"  {', '.join(about)}"))]
    notes = (one_line(", ".join(conditions(state, fighter))), colours().warning)
    parts.append(Text.assemble(track_text(card_of(state, fighter).track), "  ", notes))
    sections = sheets.full_sheet(state, fighter)
    widest = max(len(key) for section in sections for key, _ in section.rows)
    for section in sections:
        keys = Column(style=colours().faint, width=min(widest, 20), overflow="fold")
        table = Table.grid(keys, Column(overflow="fold"), padding=(0, 1))
        for key, value in section.rows:
            table.add_row(Text(one_line(key)), Text(one_line(value), "" if key else colours().faint))
        parts += [heading(section.title), table]
    return Group(*parts)
