"""One HTML file that steps through a fight. It loads nothing, and its own policy forbids it to."""

import json
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

from fistful.sim.log.export.page_data import page_data
from fistful.sim.log.export.recap import recap
from fistful.sim.log.reader import Log
from fistful.sim.log.summary import HEADINGS, Summary, figures, summarise
from fistful.sim.model.win_chances import Chances
from fistful.sim.story import Ink, Line, tell_step, verdict
from fistful.sim.util.words import printable

_RESULTS = (Ink.HARM, Ink.HEAL, Ink.WARNING)
"""A phone's caption may leave out a line of detail that has none of these, unless it ends its passage."""


def _text(text: str) -> str:
    return escape(printable(text))


def _told(line: Line) -> str:
    parts = (
        _text(text) if ink is Ink.PLAIN else f'<span class="{ink}">{_text(text)}</span>'
        for text, ink in line.parts
        if text
    )
    sums = " sums" if line.depth > 1 and not any(ink in _RESULTS for _, ink in line.parts) else ""
    return f'<p class="depth{min(line.depth, 3)}{sums}">{"".join(parts)}</p>'


def _story(log: Log) -> Iterator[str]:
    for step in log.timeline.steps:
        if lines := tell_step(step, log.scenario.game):
            moment = " moment" if any(line.moment for line in lines) else ""
            yield f'<div class="step{moment}" data-step="{step.number}">{"".join(map(_told, lines))}</div>'


def _summary(summary: Summary) -> Iterator[str]:
    yield f"<tr><th>Who</th>{''.join(f'<th>{title}</th>' for title in HEADINGS)}</tr>"
    for name, tally, is_team in summary.rows():
        cells = "".join(f"<td>{_text(cell)}</td>" for cell in (name, *figures(tally)))
        yield f'<tr class="{"team" if is_team else "member"}">{cells}</tr>'


def _asset(name: str) -> str:
    return files("fistful.sim.log.export").joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _chart(chances: Chances) -> dict[str, object]:
    """A series for each team, in whole points. It is None while the team is not in the fight."""
    series = [
        (team, [(p.step, round(100 * p.win[team]) if team in p.win else None) for p in chances.points])
        for team in chances.teams
    ]
    return {"teams": series, "turn": chances.turning_point, "verdict": chances.verdict}


def page(log: Log, chances: Chances | None = None) -> str:
    timeline, summary = log.timeline, summarise(log.timeline)
    title, *about = log.introduction
    style, script = _asset("page.css"), _asset("page.js")
    fields = page_data(timeline.walk()) | ({"chances": _chart(chances)} if chances else {})
    data = printable(json.dumps(fields, ensure_ascii=False, separators=(",", ":")))
    return Template(_asset("page.html")).substitute(
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        kind="whole" if log.viewer is None else "unfolding",
        title=_text(title),
        about=_text(" ".join(about)),
        verdict=_text(verdict(timeline.state_at(timeline.last))),
        last=timeline.last,
        story="\n".join(_story(log)),
        summary="\n".join(_summary(summary)),
        data=data.replace("<", "\\u003c"),
        style=style,
        script=script,
    )


def page_recap(log: Log) -> str:
    style, story = _asset("page.css"), []
    for heading, lead, text in recap(log):
        story += [f"<h2>{_text(heading)}</h2>"] * bool(heading)
        story.append(f"<p>{f'<b>{lead}</b> ' * bool(lead)}{_text(text)}</p>")
    return Template(_asset("recap.html")).substitute(
        policy=f"default-src 'none'; style-src {_digest(style)}",
        title=_text(log.scenario.name),
        style=style,
        story="\n".join(story),
    )
