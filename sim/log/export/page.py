"""One HTML file that steps through a fight, and one that holds its recap.

The page's script is given changes only, so the file grows with the action. A *series* is a list of
`[step, value]`, with an entry for each step at which the value changes.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve, has

from fistful.sim.grid import UNSEEN, Board, Ground, Terrain, label
from fistful.sim.log.export.recap import recap
from fistful.sim.log.reader import Log
from fistful.sim.log.summary import HEADINGS, Summary, figures, summarise
from fistful.sim.log.view.records import (
    Aimed,
    Sighted,
    Threatened,
    Told,
    Walked,
    aimed,
    auras,
    card_of,
    is_stranger,
    meanings,
)
from fistful.sim.mechanics.definitions import Action, Trait
from fistful.sim.model.attack_events import Attacked, Struck
from fistful.sim.model.effect_events import Acted, Gained, Hurt, Shifted
from fistful.sim.model.events import Event, Moved, Refreshed, Rolled
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.timeline import LogStep, Timeline
from fistful.sim.model.win_chances import Chances
from fistful.sim.story import Ink, Line, effects, line, tell_event, tell_step, verdict
from fistful.sim.story.report import ground_facts
from fistful.sim.util.keys import default_of, keys_of
from fistful.sim.util.pages import render_page

Series = list[tuple[int, Any]]
_LONGEST_TRACK = 60
_ABOUT_PLAY = ("team", "at", "control", "tactic", "tuning", "surprised", "arrives", "flees at", "hidden")
_ON_THE_CARD = ("HP", "MP", "AP", "guard", "wounds", "conditions", "numbers")
_ABBREVIATIONS = ("hp", "mp", "ap", "tn")


def _with_named_misses(step: LogStep) -> Iterator[Event]:
    for event in step.events:
        yield event
        if isinstance(event, Struck) and not event.hit:
            target = (event.target, Ink.NAME) if event.target else "someone"
            yield Told((line("Miss on ", target, ".", depth=2),))


def _story(log: Log) -> Iterator[tuple[int, list[Line], set[Line]]]:
    """Each step's number and lines, and those of them that tell of dice, which a phone may leave out."""
    for step in log.timeline.steps:
        told = tell_step(evolve(step, events=tuple(_with_named_misses(step))), log.scenario.game)
        if lines := [each for each in told if each.text != "Miss."]:
            rolls = (event for event in step.events if isinstance(event, Rolled))
            yield step.number, lines, {each for roll in rolls for each in tell_event(roll, log.scenario.game)}


def page(log: Log, chances: Chances | None = None) -> str:
    timeline, (title, *about) = log.timeline, log.introduction
    summary = summarise(timeline)
    return render_page(
        "fistful.sim.log.export",
        "page.html",
        scripted=True,
        kind="whole" if log.viewer is None else "unfolding",
        title=title,
        about=" ".join([*about, chances.heading] if chances else about),
        verdict=verdict(timeline.state_at(timeline.last)),
        last=timeline.last,
        story=_story(log),
        headings=HEADINGS,
        summary=[(who, figures(tally), is_team) for who, tally, is_team in summary.rows()],
        data=page_data(timeline) | chart_data(summary, log.viewer, chances),
    )


def page_recap(log: Log) -> str:
    return render_page("fistful.sim.log.export", "recap.html", title=log.scenario.name, passages=recap(log))


def page_data(timeline: Timeline) -> dict[str, Any]:
    """The timeline may be the view of a team, which brings its own meanings, auras and aims."""
    state, cast, board, definitions = timeline.opening.copy(), _Cast(), None, None
    series: dict[str, Series] = {"boards": [], "meanings": [], "auras": []}
    frames: list[dict[str, Any]] = []
    names, rows = dict[int, str](), dict[str, int]()
    for step in timeline.steps:
        action = _played(step, state)
        if frames and "threat" in frames[-1] and "aimed" in frames[-1]:
            action.setdefault("aimed", frames[-1]["aimed"])  # an area stays until its defences are chosen
        frames.append({"fight": state.stage, "round": state.round, "active": state.active, **action})
        names[state.stage] = state.scenario.name
        cast.record(step, state)
        if state.board is not board:
            _note(series["boards"], step.number, _map(board := state.board, rows))
        if step.events and isinstance(sighted := step.events[-1], Sighted):
            _note(series["meanings"], step.number, sighted.meanings)
            _note(series["auras"], step.number, sighted.auras)
        else:
            if definitions is not state.mechanics:
                definitions = state.mechanics
                _note(series["meanings"], step.number, tuple(meanings(state)))
            _note(series["auras"], step.number, tuple(auras(state, state.fighters.values())))
    return {"frames": frames, "fights": names, "rows": list(rows), "cast": cast.roles, **series}


def chart_data(summary: Summary, viewer: str | None, chances: Chances | None) -> dict[str, Any]:
    """Each team's HP and chance to win, as series. They are None while it is absent, or its HP unknown."""
    hp = {team: Series() for team in summary.hp}
    for team, series in hp.items():
        for step, left in enumerate(summary.hp[team]):
            _note(series, step, left if viewer in (None, team) else None)
    charts: dict[str, Any] = {"teams": list(hp.items())}
    if chances:
        percents = [(p.step, {team: round(100 * win) for team, win in p.win.items()}) for p in chances.points]
        wins = [(team, [(step, each.get(team)) for step, each in percents]) for team in chances.teams]
        charts["chances"] = {"teams": wins, "turn": chances.turning_point, "verdict": chances.verdict}
    return charts


def _note(series: Series, step: int, value: Any) -> None:
    if not series or series[-1][1] != value:
        series.append((step, value))


def _played(step: LogStep, state: State) -> dict[str, Any]:
    """Apply a step to the state, and give what the map draws of it."""
    action: dict[str, Any] = {}
    strikes: dict[str, tuple[str | None, int | None]] = {}
    """For each fighter who was struck at: by whom, and the damage in all. None is a miss."""
    for event in step.events:
        if isinstance(event, Moved | Walked | Shifted):
            mover, path = action.get("move", (None, ()))  # a hazard on the way splits a move in two
            action["move"] = (event.who, (*path, *event.path) if mover == event.who else event.path)
        elif isinstance(event, Struck):
            so_far = strikes.get(event.target, (None, None))[1]
            strikes[event.target] = event.who, (so_far or 0) + event.damage if event.hit else so_far
        elif isinstance(event, Hurt):
            by, so_far = strikes.get(event.who, (None, None))
            strikes[event.who] = by, (so_far or 0) + event.damage
        elif isinstance(event, Attacked | Threatened):
            action["threat"] = event.who
        elif isinstance(event, Aimed | Acted):
            for aim in [event] if isinstance(event, Aimed) else aimed(event, state, state.board):
                action["aimed"] = aim.cell, aim.area
        event.apply(state)
    if strikes:
        action["strikes"] = [(by, who, damage) for who, (by, damage) in strikes.items()]
    return action


def _legend_entry(board: Board, ground: Ground) -> dict[str, Any]:
    like = UNSEEN.name if ground == UNSEEN else ground.like.name.lower()
    entry: dict[str, Any] = {"mark": ground.mark, "name": ground.name, "like": like, "about": _about(ground)}
    if ground in board.own and ground != UNSEEN:
        entry |= {"own": board.own.index(ground), "colour": ground.colour, "facts": ground_facts(ground)}
    return entry


def _about(ground: Ground) -> str:
    if ground == UNSEEN:
        return "The team has not seen this ground."
    facts = {
        "Nobody can walk into it.": ground.cost is None,
        f"It costs {ground.cost} movement to enter.": ground.cost is not None,
        "It blocks sight.": ground.opaque,
        "Something happens to whoever enters it.": ground.hazard,
        "Whoever is in it is harder to shoot.": ground.mark == Terrain.COVER,
        "Whoever is pushed into it dies.": ground.mark == Terrain.CHASM,
    }
    return " ".join(words for words, holds in facts.items() if holds)


def _map(board: Board, rows: dict[str, int]) -> dict[str, Any]:
    """It gives its rows by their numbers in `rows`, since a change of terrain leaves most as they were."""
    marks, numbers = set().union(*board.rows), [rows.setdefault(row, len(rows)) for row in board.rows]
    legend = [_legend_entry(board, ground) for ground in board.legend.values() if ground.mark in marks]
    return {"grid": board.grid, "rows": numbers, "legend": legend}


def _touched(step: LogStep) -> list[str] | None:
    """The fighters that a step may have changed, or None for any, so that a crowd is seldom searched."""
    names: list[str] = []
    for event in step.events:
        if isinstance(event, Refreshed):
            names += (*event.ap, *(who for who, _, _ in event.resources))
        elif isinstance(event, Sighted):
            names += (*event.gone, *(figure.name for figure in event.changed))
        elif hasattr(event, "who") and not isinstance(event, Gained):  # which a whole team may share
            names += (getattr(event, role, None) or "" for role in ("who", "target", "attacker"))
        elif type(event).apply is not Event.apply:
            return None
    return list(dict.fromkeys(names)) if step.number else None


class _Cast:
    def __init__(self) -> None:
        self.roles: list[dict[str, Any]] = []
        """A fighter with one sheet and team, and a series of its cards that ends in None if it leaves."""
        self._playing: dict[str, tuple[Fighter, dict[str, Any]]] = {}

    def record(self, step: LogStep, state: State) -> None:
        touched = _touched(step)
        for name in {**self._playing, **state.fighters} if touched is None else touched:
            fighter, (known, role) = state.fighters.get(name), self._playing.get(name, (None, {}))
            if known and not (fighter and (fighter.team, fighter.sheet) == (known.team, known.sheet)):
                _note(role["cards"], step.number, None)
                del self._playing[name]
            if fighter and fighter != known:
                if name not in self._playing:
                    sheet = [] if is_stranger(fighter) else sheet_rows(fighter.sheet)
                    role = {"name": name, "team": fighter.team, "sheet": sheet, "cards": []}
                    self.roles.append(role)
                self._playing[name] = fighter.copy(), role
                _note(role["cards"], step.number, _card(state, fighter))


def _card(state: State, fighter: Fighter) -> dict[str, Any]:
    card, sizes = card_of(state, fighter), fighter.derived.sizes
    numbers = ((name, str(value)) for name, value in fighter.numbers if value and name not in sizes)
    return {
        "at": fighter.at,
        "cell": label(fighter.at) if fighter.at else "",
        "status": fighter.status,
        "health": round(fighter.hp_left / fighter.hp, 2),
        "track": card.track if fighter.hp <= _LONGEST_TRACK else (),
        "facts": (*card.facts, *numbers),
        "notes": (*map(effects.format_condition, fighter.conditions), *card.notes),
        "conditions": [each.name for each in fighter.conditions],
    }


def sheet_rows(sheet: Sheet) -> list[tuple[str, str | None]]:
    """Labels and stored values, since a replay works out nothing. A label alone heads a group of rows."""
    rows: list[tuple[str, str | None]] = []
    groups: list[tuple[str, str | None]] = []
    for key, value in _entries(sheet):
        title = key[0].upper() + key[1:]
        if key in (*_ABOUT_PLAY, *_ON_THE_CARD):
            continue
        if records := _named_records(value):
            groups += [(title, None), *((record.name, _words(record)) for record in records)]
        elif text := _words(value):
            rows.append((title, text))
    return rows + groups


def _named_records(value: Any) -> list[Any]:
    """Such as a suit of armour, a list of weapons, or a mapping of proficiencies."""
    items = value.values() if isinstance(value, Mapping) else value if isinstance(value, tuple) else [value]
    return [item for item in items if has(type(item)) and hasattr(item, "name") and item.name]


def _entries(record: Any) -> Iterator[tuple[str, Any]]:
    """A record's labels and values. A default is left out, unless it is more than nothing."""
    for key, (field, _) in keys_of(type(record)).items():
        value = getattr(record, field.name)
        if value or value != default_of(field):
            yield key.upper() if key in _ABBREVIATIONS else key.replace("_", " "), value


def _words(value: Any) -> str:
    """Such as `level 4, moves (lunge (reach 1, damage 2))`. A trait or an action has its description."""
    if isinstance(value, Trait | Action):
        return value.description
    if isinstance(value, Mapping) or has(type(value)):
        entries = value.items() if isinstance(value, Mapping) else _entries(value)
        return ", ".join(_labelled(label, item) for label, item in entries)
    if isinstance(value, tuple):
        return "; ".join(_labelled(item.name if _named_records(item) else "", item) for item in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def _labelled(label: str, value: Any) -> str:
    text, is_nested = _words(value), isinstance(value, Mapping) or has(type(value))
    return f"{label} ({text})" if is_nested and label and text else f"{label} {text}".strip()
