"""A whole fight as plain text."""

from collections.abc import Iterable
from unicodedata import combining, east_asian_width

from fistful.sim.grid import UNSEEN, Grid, Ground, column_label, label
from fistful.sim.model.effect_events import PlaceReached
from fistful.sim.model.events import TurnEnded
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Ending, State
from fistful.sim.model.timeline import LogStep
from fistful.sim.rules.game import Game
from fistful.sim.story.cards import card, tracks_left
from fistful.sim.story.lines import Ink, Line, line, name, tell_event
from fistful.sim.util.words import count, printable


def tell_step(step: LogStep, game: Game) -> list[Line]:
    """What happens as a turn starts or ends gets a line to stand under, as it follows from no action."""
    lines: list[Line] = []
    under: Line | None = None
    for before, event in zip((None, *step.events), step.events, strict=False):
        told = tell_event(event, game, before)
        if told and under and told[0].depth > 1:
            lines.append(under)
        lines += told
        if isinstance(event, PlaceReached) and event.who:
            under = line(name(event.who), ("'s turn comes.", Ink.FAINT))
        elif isinstance(event, TurnEnded) and not told:
            under = line(name(event.who), ("'s turn ends.", Ink.FAINT))
        elif told:
            under = None
    return lines


def story_text(steps: Iterable[LogStep], game: Game) -> str:
    lines = ("  " * line.depth + line.text for step in steps for line in tell_step(step, game))
    return printable("\n".join(lines))


def heading(scenario: Scenario, seed: int) -> list[str]:
    """What stands above a story: the fight, its game and its seed."""
    game = scenario.game
    fights = len({sheet.team for sheet in scenario.fighters}) > 1
    notice = [game.file.notice] if game.file.notice and fights else []
    return [f"{scenario.name} ({game.title}, seed {seed})", *notice]


def verdict(state: State) -> str:
    rounds = count(state.round, "round")
    if state.ended is Ending.VICTORY:
        return f"Winner: {state.winner}, after {rounds}"
    if state.ended:
        return f"Draw ({state.ended.replace('_', ' ')}) after {rounds}"
    return f"Unfinished, in round {state.round}" if state.contested else "Nobody to fight"


def _width(text: str) -> int:
    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def columns(rows: Iterable[Iterable[str]]) -> list[str]:
    """Rows of cells, padded so that they line up in a terminal."""
    table = [list(row) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    return ["  ".join(map(_padded, row, widths)).rstrip() for row in table]


def ground_facts(ground: Ground) -> str:
    """What a legend says of a designer's own terrain."""
    entry = "blocks movement" if ground.cost is None else f"costs {ground.cost}" * (ground.cost > 1)
    return ", ".join(filter(None, (entry, "blocks sight" * ground.opaque, "hazard" * ground.hazard)))


def map_lines(state: State) -> list[str]:
    """Terrain as it is typed, with each fighter's number in the file's order."""
    board, width = state.board, 4 if len(state.fighters) > 9 or state.board.width > 26 else 2
    numbers = {fighter.at: str(number) for number, fighter in enumerate(state.fighters.values(), 1)}
    lines = ["    " + "".join(column_label(column).ljust(width) for column in range(board.width))]
    for row, marks in enumerate(board.rows):
        stagger = " " * (width // 2) if board.grid is Grid.HEX and row % 2 else ""
        cells = (numbers.get((column, row), mark).ljust(width) for column, mark in enumerate(marks))
        lines.append(f"{row + 1:>3} {stagger}{''.join(cells)}")
    lines = [*map(str.rstrip, lines), "    . open  # wall  ~ rough  + cover  _ chasm"]
    for ground in board.own_shown:
        about = ": ".join(filter(None, (ground.name, ground_facts(ground))))
        lines.append("    blank: not seen" if ground == UNSEEN else f"    {ground.mark} {about}")
    return lines


def outcome_lines(state: State) -> list[str]:
    rows = []
    for each in state.fighters.values():
        tracks = ", ".join(f"{left}/{size} {track}" for track, left, size in tracks_left(state.game, each))
        boxes = f"[{'|'.join(card(state.game, each).track)}]" if each.hp <= 40 else ""
        rows.append((each.name, each.team, each.status, label(each.at) if each.at else "-", tracks, boxes))
    return [verdict(state), *(f"  {row}" for row in columns(rows))]


def fight_text(scenario: Scenario, seed: int, steps: Iterable[LogStep], state: State) -> str:
    """The heading, the story of `steps`, and the outcome in `state`."""
    parts = "\n".join(heading(scenario, seed)), story_text(steps, state.game), "\n".join(outcome_lines(state))
    return printable("\n\n".join(filter(None, parts)))
