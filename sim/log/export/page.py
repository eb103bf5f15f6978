"""One HTML file that steps through a fight. It loads nothing, and its own policy forbids it to."""

import json
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from attrs import Factory, fields, fields_dict, has

from fistful.sim.grid import column_label, label
from fistful.sim.log.reader import Log
from fistful.sim.log.summary import HEADINGS, Summary, figures, summarise
from fistful.sim.model.events import Moved, Request, Strike
from fistful.sim.model.sheet import BaseSheet
from fistful.sim.model.state import AnyState, BaseFighter
from fistful.sim.model.timeline import Step
from fistful.sim.rules.registry import game_of
from fistful.sim.story import Ink, Line, tell_step, verdict
from fistful.sim.util.words import printable


def _text(text: str) -> str:
    return escape(printable(text))


def _told(line: Line) -> str:
    parts = (
        _text(text) if ink is Ink.PLAIN else f'<span class="{ink}">{_text(text)}</span>'
        for text, ink in line.parts
        if text
    )
    return f'<p class="depth{min(line.depth, 3)}">{"".join(parts)}</p>'


def _story(log: Log) -> Iterator[str]:
    for step in log.timeline.steps:
        if lines := tell_step(step):
            moment = " moment" if any(line.moment for line in lines) else ""
            yield f'<div class="step{moment}" data-step="{step.number}">{"".join(map(_told, lines))}</div>'


def _summary(summary: Summary) -> Iterator[str]:
    yield f"<tr><th>Who</th>{''.join(f'<th>{title}</th>' for title in HEADINGS)}</tr>"
    for name, tally, is_team in summary.rows():
        cells = "".join(f"<td>{_text(cell)}</td>" for cell in (name, *figures(tally)))
        yield f'<tr class="{"team" if is_team else "member"}">{cells}</tr>'


def _chosen(record: Any, every_number: bool = False) -> Iterator[tuple[str, Any]]:
    """The values of a record that are not its defaults."""
    for field in fields(type(record)):
        value = getattr(record, field.name)
        default = field.default.factory() if isinstance(field.default, Factory) else field.default  # type: ignore[arg-type]
        if field.name != "name" and (value != default or (every_number and value)):
            yield field.name.replace("_", " "), value


def _spelt(value: Any) -> str:
    """Any part of a sheet in words. These are stored values, since a replay works out nothing."""
    if has(type(value)):
        name = getattr(value, "name", "")
        details = _spelt(dict(_chosen(value, every_number=not name)))
        return f"{name} ({details})" if name and details else name or details
    if isinstance(value, dict):
        return ", ".join(
            _spelt(v) if getattr(v, "name", "") else f"{k} {_spelt(v)}" for k, v in value.items()
        )
    return ", ".join(map(_spelt, value)) if isinstance(value, tuple) else str(value)


def _sheet(sheet: BaseSheet) -> list[tuple[str, str]]:
    common = {name.replace("_", " ") for name in fields_dict(BaseSheet)} - {"speed", "size"}
    rows = ((key, _spelt(value)) for key, value in _chosen(sheet, every_number=True) if key not in common)
    return [(key, text) for key, text in rows if text]


def _card(state: AnyState, fighter: BaseFighter) -> dict[str, Any]:
    card = game_of(state).card(fighter)
    return {
        "at": fighter.at,
        "cell": label(fighter.at) if fighter.at else "",
        "status": fighter.status,
        "health": round(fighter.hp_left / fighter.hp, 2),
        "track": card.track if fighter.hp <= 60 else (),
        "facts": card.facts,
        "notes": card.notes,
    }


def _action(step: Step) -> dict[str, Any]:
    """What the map draws of the step itself."""
    action: dict[str, Any] = {}
    for event in step.events:
        if isinstance(event, Moved):
            action["move"] = (event.who, event.path)
        elif isinstance(event, Strike):
            action["strike"] = (event.who, event.target, event.damage if event.hit else None)
        elif isinstance(event, Request):
            action["threat"] = event.who
    return action


def _fight(log: Log, summary: Summary) -> dict[str, Any]:
    """Each fighter holds only the steps at which its card changes, so the file grows with the action."""
    frames, cast = [], []
    boards: list[dict[str, Any]] = []
    stage: dict[str, tuple[BaseFighter, dict[str, Any]]] = {}
    for step, state in log.timeline.walk():
        if state.stage >= len(boards):
            board = state.board
            letters = [column_label(column) for column in range(board.width)]
            boards.append(
                {"name": state.scenario.name, "grid": board.grid, "rows": board.rows, "columns": letters}
            )
        for name, (known, role) in list(stage.items()):
            if name not in state.fighters or state.fighters[name].sheet is not known.sheet:
                role["until"] = step.number
                del stage[name]
        for name, fighter in state.fighters.items():
            if name not in stage:
                role = {"name": name, "team": fighter.team, "sheet": _sheet(fighter.sheet), "cards": []}
                cast.append(role)
            elif stage[name][0] == fighter:
                continue
            else:
                role = stage[name][1]
            stage[name], card = (fighter.copy(), role), _card(state, fighter)
            if not role["cards"] or role["cards"][-1][1] != card:
                role["cards"].append((step.number, card))
        frames.append(
            {"board": len(boards) - 1, "round": state.round, "active": state.active, **_action(step)}
        )
    return {"boards": boards, "cast": cast, "frames": frames, "teams": list(summary.hp.items())}


def _asset(name: str) -> str:
    return files("fistful.sim.log.export").joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def page(log: Log) -> str:
    timeline, summary = log.timeline, summarise(log.timeline)
    title, *about = log.introduction
    style, script = _asset("page.css"), _asset("page.js")
    data = printable(json.dumps(_fight(log, summary), ensure_ascii=False, separators=(",", ":")))
    return Template(_asset("page.html")).substitute(
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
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
