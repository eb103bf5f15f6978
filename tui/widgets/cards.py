"""A fighter at a glance, and in full."""

from textwrap import wrap

from rich.console import Group, RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text

from fistful.sim.grid import label
from fistful.sim.log.view.records import card_of, format_hp, is_stranger
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import UP, Affliction, Fighter, State, Status
from fistful.sim.rules.scope import turn_number
from fistful.sim.story.effects import format_condition
from fistful.sim.story.sheets import full_sheet, own_numbers
from fistful.tui.theme import colours, team_mark, team_style
from fistful.tui.widgets.badges import badges_of
from fistful.tui.widgets.text import faint, one_line, spread

_NARROW = 22


def _shrunk(tiers: tuple[str, ...], boxes: int) -> list[str]:
    """A track too long for its room, with each box standing for several. Any wound still shows."""
    total = sum(map(len, tiers))
    if total <= boxes:
        return list(tiers)
    sizes = [max(1, len(tier) * boxes // total) for tier in tiers]
    return [
        "".join(tier[box * len(tier) // size] for box in range(size))
        for tier, size in zip(tiers, sizes, strict=True)
    ]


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
    notes += [*map(format_condition, _borne(fighter)), *card_of(state, fighter).notes]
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
    hurt = (colours().text, colours().gold, colours().warning, colours().harm, colours().faint)[
        min(fighter.tier, 4)
    ]
    name = name_text(state, fighter)
    if _borne(fighter) and (not detail or fighter.status is not UP):
        name.append(one_line(" *" + ",".join(each.name for each in fighter.conditions)), colours().warning)
    aside = ("hidden ", colours().gm) if hidden else faint(player)
    if width < _NARROW:  # the name matters more
        aside = ("◌ " * hidden, colours().gm)
    lines = [spread(name, Text.assemble(aside, (score, hurt)), width)]
    if not detail or fighter.status not in (UP, Status.WAITING):
        return lines
    pieces = (piece for note in notes if note != score for piece in wrap(one_line(note), max(1, width)))
    marks = _flow([Text(piece, colours().warning) for piece in pieces], width, ", ")
    if is_stranger(fighter):
        return lines + marks
    speed = turn_number(state, fighter, "speed")
    move = ("Move", f"{fighter.movement}/{speed}" if fighter.name == state.active else str(speed))
    stored = [fact for fact in card.facts if fact[0] != "HP"]
    stored += [(one_line(key), str(value)) for key, value in own_numbers(state, fighter)]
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
    about = [
        f"team {fighter.team}",
        *([label(fighter.at)] if fighter.at else []),
        f"size {sheet.size}",
        player,
    ]
    parts: list[RenderableType] = [Text.assemble(name_text(state, fighter), faint(f"  {', '.join(about)}"))]
    notes = (one_line(", ".join(conditions(state, fighter))), colours().warning)
    parts.append(Text.assemble(track_text(card_of(state, fighter).track), "  ", notes))
    sections = full_sheet(state, fighter)
    widest = max(len(key) for section in sections for key, _ in section.rows)
    for section in sections:
        table = Table.grid(padding=(0, 1))
        table.add_column(style=colours().faint, width=min(widest, 20), overflow="fold")
        table.add_column(overflow="fold")
        for key, value in section.rows:
            table.add_row(Text(one_line(key)), Text(one_line(value), "" if key else colours().faint))
        parts += [Text(section.title, Style(color=colours().gold, bold=True)), table]
    return Group(*parts)
