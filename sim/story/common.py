"""The story of the events that every game shares."""

from collections.abc import Iterable, Iterator

from fistful.sim.grid import label
from fistful.sim.model import events as ev
from fistful.sim.model.dice import Pool, total
from fistful.sim.model.hiding import Concealed, Revealed
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import UP, Status
from fistful.sim.story.lines import Ink, Line, Part, format_sum, gm_line, line, name, tell
from fistful.sim.util.words import count, listed


def format_pool(pool: Pool) -> str:
    """`9 dice = swords 4 + dexterity 3 + accuracy 2`."""
    side = "below" if total(pool.terms) < pool.dice else "above"
    floor = "" if total(pool.terms) == pool.dice else f" (never {side} {pool.dice})"
    return f"{count(pool.dice, 'die', 'dice')} = {format_sum(pool.terms)}{floor}"


def faces(rolled: ev.Rolled) -> list[Part]:
    if rolled.faces is None:
        return [(f"(counted, with {count(rolled.ones, 'one')})", Ink.FAINT)]
    parts: list[Part] = []
    for face in rolled.faces:
        ink = Ink.SUCCESS if face >= rolled.success_on else Ink.ONE if face == 1 else Ink.FAINT
        parts += [(" ", Ink.PLAIN), (str(face), ink)]
    return [("[", Ink.FAINT), *parts[1:], ("]", Ink.FAINT)]


_COUNTED: dict[str, tuple[str, str]] = {}


def count_as(one: str, many: str, purposes: Iterable[str]) -> None:
    """Give a game's own word for the successes of rolls made for these purposes."""
    _COUNTED.update(dict.fromkeys(purposes, (one, many)))


@tell.register
def _rolled(event: ev.Rolled) -> Iterator[Line]:
    roller: list[str | Part] = (
        [name(event.who), f", {event.label}: "] if event.who else [f"{event.label.capitalize()}: "]
    )
    one, many = _COUNTED.get(event.purpose, ("success", "successes"))
    result: list[str | Part] = (
        [*faces(event), f" {count(event.successes, one, many)}"] if event.dice else ["no roll"]
    )
    typed = (" (typed)" if event.source is ev.Source.TYPED else "", Ink.FAINT)
    if not event.terms:
        yield line(*roller, *result, typed, depth=2)
        return
    yield line(*roller, (format_pool(Pool(event.terms, event.dice)), Ink.FAINT), depth=2)
    yield line(*result, typed, depth=3)


_MISHAPS = {
    "fumble": "fumbles!",
    "oddity": "gets an oddity: it works, and something strange happens.",
    "spectacular": "fails spectacularly!",
}


@tell.register
def _mishap(event: ev.Mishap) -> Iterator[Line]:
    words = _MISHAPS.get(event.mishap, f"has a mishap: {event.mishap}.")
    roller = name(event.who) if event.who else "The roll"
    yield line(roller, (f" {words}", Ink.WARNING), depth=2, moment=True)


def tell_status(event: ev.HealthSet) -> Iterator[Line]:
    """The fall or the recovery that a change in wounds brought, if any."""
    if event.status is event.was_status:
        return
    words = {
        Status.DOWN: (" is down.", Ink.HARM),
        Status.DEAD: (" is dead.", Ink.HARM),
        UP: (" is up again.", Ink.HEAL),
    }
    if event.status in words:
        yield line(name(event.who), words[event.status], depth=2, moment=True)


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
    yield line(
        name(event.who), f" moves to {label(event.path[-1])}", (f" (cost {event.cost})", Ink.FAINT), "."
    )


@tell.register
def _arrived(event: ev.Arrived) -> Iterator[Line]:
    yield line(name(event.who), f" arrives at {label(event.at)}.", moment=True)


@tell.register
def _fled(event: ev.Fled) -> Iterator[Line]:
    yield line(name(event.who), (" flees the field.", Ink.WARNING), moment=True)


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
        yield line(("Consequence: ", Ink.WARNING), speech, depth=2, moment=True)
    else:
        yield line((f"GM {event.voice}s: ", Ink.GM), speech)


@tell.register
def _handed_over(event: ev.HandedOver) -> Iterator[Line]:
    player = "a bot" if event.control is Control.BOT else "a person"
    yield line(name(event.who), (f" is now played by {player}.", Ink.FAINT))


@tell.register
def _concealed(event: Concealed) -> Iterator[Line]:
    yield gm_line(name(event.who), " is hidden.")


@tell.register
def _revealed(event: Revealed) -> Iterator[Line]:
    yield gm_line(name(event.who), " is revealed.")


@tell.register
def _rollers_chosen(event: ev.RollersChosen) -> Iterator[Line]:
    who = "everyone" if event.everyone else listed(event.rollers) or "nobody"
    yield gm_line(f"real dice are rolled for {who}.")


@tell.register
def _bonus_given(event: ev.BonusGiven) -> Iterator[Line]:
    bonus = event.bonus
    lasts = "for the next roll" if bonus.until is None else f"to the end of round {bonus.until}"
    parts = (name(bonus.who), f" has {bonus.name} {bonus.value:+} {lasts}.")
    yield gm_line(*parts) if event.by_gm else line(*parts, depth=2)


@tell.register
def _fighter_added(event: ev.FighterAdded) -> Iterator[Line]:
    fighter = event.fighter
    if event.by is None:
        yield gm_line(name(fighter.name), f" joins {fighter.team} at {label(fighter.cell)}.")
    else:
        yield line(
            name(event.by),
            " summons ",
            name(fighter.name),
            f" to {label(fighter.cell)}.",
            depth=2,
            moment=True,
        )


@tell.register
def _fighter_removed(event: ev.FighterRemoved) -> Iterator[Line]:
    yield gm_line(name(event.who), " is taken out of play.")


@tell.register
def _placed(event: ev.Placed) -> Iterator[Line]:
    yield gm_line(name(event.who), f" is placed at {label(event.at)}.")


@tell.register
def _reordered(event: ev.Reordered) -> Iterator[Line]:
    yield gm_line(f"the turn order is now {listed(event.order, 'then')}.")
