"""What the play screen says about the fight as a whole."""

from collections.abc import Iterator

from rich.text import Text

from fistful.sim.grid import label
from fistful.sim.mechanics.program import DEFENCE, YES
from fistful.sim.model.attack_events import Asked
from fistful.sim.model.scenario import Objective
from fistful.sim.model.state import State
from fistful.sim.story import line, tell_event, verdict
from fistful.sim.story.lines import name
from fistful.sim.util.words import listed
from fistful.tui.session import Session
from fistful.tui.theme import colours
from fistful.tui.widgets.cards import badges_of, name_text, team_text
from fistful.tui.widgets.map.tiles import legend_text
from fistful.tui.widgets.story import line_text
from fistful.tui.widgets.text import faint, heading, one_line, stack


def title_text(session: Session, width: int) -> Text:
    """If room is short the name is cut, so that the round and the seed always show."""
    state = session.state
    facts = Text.assemble(f"  Round {state.round}", faint(f"  seed {session.fight.seed}"))
    if session.writer is None:
        facts.append("  no log", colours().warning)
    title = heading(state.scenario.name)
    title.truncate(max(4, width - facts.cell_len), overflow="ellipsis")
    return Text.assemble(title, facts)


def _aims(objective: Objective) -> Iterator[str]:
    if objective.survive:
        yield f"last to the end of round {objective.survive}"
    if objective.reach:
        yield "reach ★" + f" {listed(map(label, objective.reach), 'or')}" * (len(objective.reach) <= 2)
    if objective.down:
        yield f"bring down {objective.down}"
    if objective.complete:
        yield f"complete {objective.complete}"


def briefing(state: State) -> Text:
    """The lines that stay in view: the game's notice, the teams' objectives, and own terrain's marks."""
    notice = Text(state.game.file.notice if state.contested else "", colours().gm)
    wanted = {team: listed(_aims(objective), "or") for team, objective in state.scenario.victory.items()}
    aims = [Text.assemble(team_text(state, team), ": ", one_line(words)) for team, words in wanted.items()]
    return stack(notice, Text("   ").join([faint("To win"), *aims] if aims else []), legend_text(state.board))


def request_text(state: State, request: Asked) -> Text:
    lines = tell_event(request.attack, state.game)
    if not lines and (action := state.underway):
        lines = [line(name(action.who), " attacks ", name(request.attack.who), f" with {action.action}.")]
    told = [line_text(each, badges_of(state)) for each in lines]
    choice = f"{request.choice}?" if YES in request.options else f"choose {request.choice}."
    question = "Choose a defence." if request.choice == DEFENCE else one_line(f"{request.who}: {choice}")
    return Text(" ").join([*told[:1], heading(question)])


def waiting_text(session: Session) -> Text:
    """The status line while nobody has to decide."""
    state = session.state
    if not session.runs_itself:
        return heading(verdict(state))
    if session.unstarted:
        return heading("A bot has the first turn. Look around, and press Enter to begin.")
    who = name_text(state, state.decider) if state.decider else Text()
    doing = "follows the script" if session.scripted else "is playing"
    if state.pending and not session.scripted:
        doing = "defends" if state.pending.choice == DEFENCE else "chooses"
    return Text.assemble(("Paused  " * session.paused, f"bold {colours().warning}"), who, faint(f" {doing}"))
