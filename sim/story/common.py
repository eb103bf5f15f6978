"""The story of rounds, moves, endings and the GM's changes."""

from collections.abc import Iterator

from fistful.sim.grid import label
from fistful.sim.model import events as ev
from fistful.sim.model.sheet import Control
from fistful.sim.story.lines import Ink, Line, detail, gm_line, line, name, tell, tells
from fistful.sim.util.words import count, listed


@tell.register
def _round_started(event: ev.RoundStarted) -> Iterator[Line]:
    yield line((f"Round {event.round}", Ink.HEADING), depth=0)
    for who in event.surprised:
        yield line(name(who), " is surprised, and has no turn.")


@tell.register
def _turn_ended(event: ev.TurnEnded) -> Iterator[Line]:
    if event.passed:
        yield line(name(event.who), ("'s turn passes.", Ink.FAINT))


@tell.register
def _moved(event: ev.Moved) -> Iterator[Line]:
    cost = f" (cost {event.cost})", Ink.FAINT
    yield line(name(event.who), f" moves to {label(event.path[-1])}", cost, ".")


_ENDINGS = {
    ev.Cause.LAST_STANDING: "Victory for {winner} in round {round}.",
    ev.Cause.SURVIVED: "Victory for {winner}, who lasted to the end of round {round}.",
    ev.Cause.REACHED: "Victory for {winner}, who reached {subject} in round {round}.",
    ev.Cause.DOWNED: "Victory for {winner}: {subject} fell in round {round}.",
    ev.Cause.COMPLETED: "Victory for {winner}, who completed {subject} in round {round}.",
    ev.Cause.NOBODY_STANDING: "Stalemate in round {round}: nobody is left standing.",
    ev.Cause.NO_ATTACK: "Stalemate after round {round}: nobody has an attack that they can make.",
    ev.Cause.NO_DICE: "Stalemate after round {round}: nobody has a die left to attack with.",
    ev.Cause.NO_DAMAGE: "Stalemate after round {round}: nobody can damage an enemy, even on the best roll.",
    ev.Cause.NO_WAY: "Stalemate after round {round}: nobody can get to an enemy that they could damage.",
    ev.Cause.ROUND_LIMIT: "Draw: round {round} was the last that the scenario allows.",
}


@tell.register
def _fight_ended(event: ev.FightEnded) -> Iterator[Line]:
    text = _ENDINGS[event.cause].format(winner=event.winner, round=event.round, subject=event.subject)
    yield line((text, Ink.HEADING), depth=0, moment=True)


@tell.register
def _fight_began(event: ev.FightBegan) -> Iterator[Line]:
    yield line((f"Fight {event.stage + 1}: {event.name}", Ink.HEADING), depth=0, moment=True)


@tell.register
def _said(event: ev.Said) -> Iterator[Line]:
    speech = (" ".join(event.text.split()), Ink.SPEECH)
    if event.who is not None:
        yield line(name(event.who), f" {event.voice}s: ", speech)
    elif event.voice is ev.Voice.CONSEQUENCE:
        yield detail(("Consequence: ", Ink.WARNING), speech, moment=True)
    else:
        yield line((f"GM {event.voice}s: ", Ink.GM), speech)


@tell.register
def _handed_over(event: ev.HandedOver) -> Iterator[Line]:
    player = "a bot" if event.control is Control.BOT else "a person"
    yield line(name(event.who), (f" is now played by {player}.", Ink.FAINT))


@tell.register
def _rollers_chosen(event: ev.RollersChosen) -> Iterator[Line]:
    who = "everyone" if event.everyone else listed(event.rollers) or "nobody"
    yield gm_line(f"real dice are rolled for {who}.")


@tell.register
def _bonus_given(event: ev.BonusGiven) -> Iterator[Line]:
    bonus = event.bonus
    lasts = "for the next roll" if bonus.until is None else f"to the end of round {bonus.until}"
    parts = (name(bonus.who), f" has {bonus.name} {bonus.value:+} {lasts}.")
    yield gm_line(*parts) if event.by_gm else detail(*parts)


@tell.register
def _fighter_added(event: ev.FighterAdded) -> Iterator[Line]:
    who, cell = name(event.fighter.name), label(event.fighter.cell)
    if event.by is None:
        yield gm_line(who, f" joins {event.fighter.team} at {cell}.")
    else:
        yield detail(name(event.by), " summons ", who, f" to {cell}.", moment=True)


tells(ev.Arrived, lambda event: line(name(event.who), f" arrives at {label(event.at)}.", moment=True))
tells(ev.Sprinted, lambda it: line(name(it.who), f" sprints: 1 AP for {count(it.cells, 'more cell')}."))
tells(ev.Fled, lambda event: line(name(event.who), (" flees the field.", Ink.WARNING), moment=True))
tells(ev.Concealed, lambda event: gm_line(name(event.who), " is hidden."))
tells(ev.Revealed, lambda event: gm_line(name(event.who), " is revealed."))
tells(ev.FighterRemoved, lambda event: gm_line(name(event.who), " is taken out of play."))
tells(ev.Placed, lambda event: gm_line(name(event.who), f" is placed at {label(event.at)}."))
tells(ev.Reordered, lambda event: gm_line(f"the turn order is now {listed(event.order, 'then')}."))
