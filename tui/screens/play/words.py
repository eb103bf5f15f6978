"""What the play screen says about the fight as a whole."""

from collections.abc import Iterator

from rich.text import Text

from fistful.sim.grid import label
from fistful.sim.mechanics.program import DEFENCE, YES
from fistful.sim.model.attack_events import Asked
from fistful.sim.model.scenario import Objective
from fistful.sim.model.state import State
from fistful.sim.rules.game import game_of
from fistful.sim.story import Ink, Line, line, tell_event, verdict
from fistful.sim.story.lines import name
from fistful.sim.util.words import listed
from fistful.tui.session import Session
from fistful.tui.theme import Palette, team_mark, team_style
from fistful.tui.widgets.badges import badges_of
from fistful.tui.widgets.cards import name_text
from fistful.tui.widgets.map.legend import legend_text
from fistful.tui.widgets.story import line_text
from fistful.tui.widgets.text import one_line


def title_text(session: Session, palette: Palette, width: int) -> Text:
    """If room is short the name is cut, so that the round and the seed always show."""
    state = session.state
    facts = Text.assemble(f"  Round {state.round}", (f"  seed {session.fight.seed}", palette.faint))
    if session.writer is None:
        facts.append("  no log", palette.warning)
    title = Text(one_line(state.scenario.name), f"bold {palette.gold}")
    title.truncate(max(4, width - facts.cell_len), overflow="ellipsis")
    return Text.assemble(title, facts)


def _aims(objective: Objective) -> Iterator[str]:
    if objective.survive:
        yield f"last to the end of round {objective.survive}"
    if objective.reach:
        yield (
            "reach ★" if len(objective.reach) > 2 else f"reach ★ {listed(map(label, objective.reach), 'or')}"
        )
    if objective.down:
        yield f"bring down {objective.down}"
    if objective.complete:
        yield f"complete {objective.complete}"


def team_text(state: State, team: str, palette: Palette) -> Text:
    if team not in state.teams:
        return Text(one_line(team))
    index = state.teams.index(team)
    return Text(one_line(f"{team_mark(index)} {team}"), team_style(palette, index))


def briefing(state: State, palette: Palette) -> list[Text]:
    """The lines that stay in view: the game's notice, the teams' objectives, and own terrain's marks."""
    notice = game_of(state).file.notice if state.contested else ""
    aims = [
        Text.assemble(team_text(state, team, palette), one_line(f": {listed(_aims(objective), 'or')}"))
        for team, objective in state.scenario.victory.items()
    ]
    lines = [
        Text(notice, palette.gm),
        Text("   ").join([Text("To win", palette.faint), *aims] if aims else []),
        legend_text(state.board, palette),
    ]
    return [text for text in lines if text]


def opening_lines(session: Session) -> list[Line]:
    description = " ".join(session.fight.scenario.description.split())
    return [line((description, Ink.SPEECH), depth=0)] if description else []


def request_text(state: State, request: Asked, palette: Palette) -> Text:
    lines = tell_event(request.attack, state.game)
    if not lines and (action := state.underway):
        lines = [line(name(action.who), " attacks ", name(request.attack.who), f" with {action.action}.")]
    told = [line_text(each, palette, badges_of(state)) for each in lines]
    choice = (
        f"{request.who}: {request.choice}?"
        if YES in request.options
        else f"{request.who}: choose {request.choice}."
    )
    question = "Choose a defence." if request.choice == DEFENCE else one_line(choice)
    return Text(" ").join([*told[:1], Text(question, f"bold {palette.gold}")])


def waiting_text(session: Session, palette: Palette) -> Text:
    """The status line while nobody has to decide."""
    state = session.state
    if not session.runs_itself:
        return Text(one_line(verdict(state)), f"bold {palette.gold}")
    if session.unstarted:
        return Text(
            "A bot has the first turn. Look around, and press Enter to begin.", f"bold {palette.gold}"
        )
    who = name_text(state, state.decider, palette) if state.decider else Text()
    doing = "follows the script" if session.scripted else "is playing"
    if state.pending and not session.scripted:
        doing = "defends" if state.pending.choice == DEFENCE else "chooses"
    return Text.assemble(
        ("Paused  " * session.paused, f"bold {palette.warning}"), who, (f" {doing}", palette.faint)
    )
