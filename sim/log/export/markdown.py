"""Markdown for a forum or for notes."""

import re
from collections.abc import Iterable, Iterator, Sequence

from fistful.sim.grid import label
from fistful.sim.log.export.recap import recap
from fistful.sim.log.reader import Log
from fistful.sim.log.summary import HEADINGS, figures, summarise
from fistful.sim.log.view.records import format_hp
from fistful.sim.model.state import State
from fistful.sim.story import Ink, report, tell_step, verdict
from fistful.sim.story.effects import format_condition
from fistful.sim.util.words import printable

_MARKUP = re.compile(r"[\\`*_\[\]#]")
_ENTITIES = re.compile(r"[<>&|~$@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
"""Not every dialect takes a backslash before these, which make tags, tables, maths, emoji and links."""
_LIST_MARK = re.compile(r"^(\d+(?=[.)])|(?=[-+]))")
_BOLD = (Ink.NAME, Ink.SUCCESS, Ink.HARM)


def _text(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", printable(text)))
    return _ENTITIES.sub(lambda found: f"&#{ord(found[0])};", text)


def _paragraph(text: str) -> str:
    """Escaped text, made safe to begin a line with."""
    return _LIST_MARK.sub(r"\1\\", text.strip())


def _part(text: str, ink: Ink) -> str:
    if ink is Ink.FAINT and text in "[]":  # around dice; escaped, some forums would take them for maths
        return text
    text = _text(text)
    return text.replace(words, f"**{words}**") if ink in _BOLD and (words := text.strip()) else text


def _table(headings: Sequence[str], rows: Iterable[Iterable[str]]) -> list[str]:
    return ["| " + " | ".join(row) + " |" for row in (headings, ["---"] * len(headings), *rows)]


def _map(state: State) -> list[str]:
    return ["```", *map(printable, report.map_lines(state)), "```"]


def _position(state: State) -> list[str]:
    rows = []
    for number, f in enumerate(state.fighters.values(), 1):
        status, at = ", ".join((f.status, *map(format_condition, f.conditions))), label(f.at) if f.at else "-"
        rows.append((str(number), *map(_text, (f.name, f.team, status)), at, format_hp(f)))
    return [*_map(state), "", *_table(("No.", "Fighter", "Team", "Status", "At", "HP"), rows)]


def _story(log: Log) -> Iterator[str]:
    above, stage, board = 0, 0, log.timeline.opening.board
    for step, state in log.timeline.walk():
        for line in tell_step(step, log.scenario.game):
            above = min(line.depth, above + 1)  # a list item that skips a level would be read as code
            told = _paragraph("".join(_part(*part) for part in line.parts))
            yield f"{'    ' * (above - 1)}- {told}" if above else f"\n### {told}\n"
        exploring = log.viewer is not None and state.stage == stage  # its map grows with each move
        if state.board is not board and state.board != board and not exploring:
            yield from ("", *_map(state), "")
            above = 0
        stage, board = state.stage, state.board


def markdown(log: Log) -> str:
    timeline = log.timeline
    title, *about = log.introduction
    end = timeline.state_at(timeline.last)
    rows = summarise(timeline).rows()
    named = ((f"**{_text(name)}**" if is_team else _text(name), totals) for name, totals, is_team in rows)
    tallies = ((name, *map(_text, figures(totals))) for name, totals in named)
    blocks = [
        [f"# {_text(title)}"],
        *([_paragraph(_text(text))] for text in about),
        ["## The start", "", *_position(timeline.opening)],
        ["## The story", *_story(log)],
        ["## The outcome", "", f"{_text(verdict(end))}.", "", *_position(end)],
        ["## Summary", "", *_table(("Who", *HEADINGS), tallies)],
    ]
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join("\n".join(block) for block in blocks)) + "\n"


def markdown_recap(log: Log) -> str:
    blocks = [f"# {_text(log.scenario.name)}"]
    for heading, lead, text in recap(log):
        blocks += [f"## {_text(heading)}"] * bool(heading)
        blocks.append(f"**{lead}** {_text(text)}" if lead else _paragraph(_text(text)))
    return "\n\n".join(blocks) + "\n"
