"""The story of rolls and sums: every die, and every named term."""

from collections.abc import Iterator

from fistful.sim.model.attack_events import Summed
from fistful.sim.model.dice import Pool, total
from fistful.sim.model.die import HIGHEST, HITS, LOWEST, SET, SET_FACE, SUM, read_faces
from fistful.sim.model.effect_events import Tallied
from fistful.sim.model.events import Mishap, Rolled, Source, Term
from fistful.sim.rules.game import Game
from fistful.sim.story import lines
from fistful.sim.story.lines import Ink, Line, Span, detail, line, name, tell, tell_worded
from fistful.sim.util.words import count, fold

_READINGS = {SUM: "sum", HIGHEST: "highest", LOWEST: "lowest", SET: "largest set", SET_FACE: "face"}


def _dice(number: int, sides: int, numbered: bool) -> str:
    return f"{number}d{sides}" if numbered and sides != 6 else count(number, "die", "dice")


def _summed_dice(dice: str, number: int, terms: tuple[Term, ...]) -> str:
    if number and (not terms or terms == (Term("", number),)):
        return dice
    floor = "" if total(terms) >= number else f" (never below {number})"
    ceiling = "" if total(terms) <= number else f" (never above {number})"
    return f"{dice} = {lines.format_sum(terms)}{floor}{ceiling}"


def format_dice(pool: Pool) -> str:
    """`9 dice`, or `2d10`."""
    return _dice(pool.dice, len(pool.die.faces), pool.die.is_numbered)


def format_pool(pool: Pool) -> str:
    """`9 dice = swords 4 + dexterity 3 + accuracy 2`."""
    return _summed_dice(format_dice(pool), pool.dice, pool.terms)


def format_reading(value: int, reading: str, game: Game) -> str:
    """`3 hits`, `sum 12`, `highest 17`, or one of the game's own counts."""
    if reading == HITS:
        return count(value, game.file.story.success, game.file.story.successes)
    return f"{_READINGS[reading]} {value}" if reading in _READINGS else f"{reading.replace('_', ' ')} {value}"


def faces(rolled: Rolled) -> list[Span]:
    if rolled.faces is None:
        return [(f"(counted, with {count(rolled.ones, 'one')})", Ink.FAINT)]
    parts: list[Span] = []
    for face in rolled.faces:
        ink = Ink.SUCCESS if face >= rolled.success_on else Ink.ONE if face == 1 else Ink.FAINT
        is_counted = rolled.success_on and rolled.reading not in _READINGS
        parts += [(" ", Ink.PLAIN), (str(face), ink if is_counted else Ink.PLAIN)]
    return [("[", Ink.FAINT), *parts[1:], ("]", Ink.FAINT)]


@tell_worded.register
def _rolled(event: Rolled, game: Game) -> Iterator[Line]:
    roller = (name(event.who), f", {event.label}: ") if event.who else (f"{event.label.capitalize()}: ",)
    speaks_for_itself = event.dice == 1 and event.reading in _READINGS
    score = "" if speaks_for_itself else f" {format_reading(event.successes, event.reading, game)}"
    if score and event.reading == SET and event.faces:
        score += f", {format_reading(read_faces(SET_FACE, event.faces), SET_FACE, game)}"
    result: list[str | Span] = [*faces(event), score] if event.dice else ["no roll"]
    typed = (" (typed)" if event.source is Source.TYPED else "", Ink.FAINT)
    numbered = event.sides > 3 and all(1 <= face <= event.sides for face in event.faces or ())
    dice = _dice(event.dice, event.sides, numbered)
    pool = _summed_dice(dice, event.dice, event.terms)
    if event.terms and pool != dice:
        yield detail(*roller, (pool, Ink.FAINT))
        yield line(*result, typed, depth=3)
    else:
        size = f"{dice} " if event.dice and numbered and event.sides != 6 else ""
        yield detail(*roller, (size, Ink.FAINT), *result, typed)


@tell_worded.register
def _tallied(event: Tallied, game: Game) -> Iterator[Line]:
    readings = (Term(event.reading, event.successes), *event.others)
    told, kept = ", ".join(format_reading(each.value, each.name, game) for each in readings), event.kept
    if kept is None:
        yield line(f"{told} in all", depth=3)
    else:
        yield line(f"{'worst' if kept < 0 else 'best'} {abs(kept)}: {told}", depth=3)


@tell.register
def _summed(event: Summed) -> Iterator[Line]:
    terms = event.terms if event.terms[1:] or total(event.terms) < event.value else ()
    parts: list[str | Span] = [name(event.who), ", "] if event.who else []
    parts += [
        f"{event.name.replace('_', ' ')}: {event.value}",
        lines.working(terms, event.value, signed=True),
    ]
    if event.against is not None:
        parts.append(f", against {event.against}")
    if event.success is not None:
        parts += [": ", ("success", Ink.HEAL) if event.success else ("failure", Ink.HARM)]
    yield detail(*parts)


@tell_worded.register
def _mishap(event: Mishap, game: Game) -> Iterator[Line]:
    own = {"fumble": "fumbles!"} | {fold(kind): words for kind, words in game.file.story.mishaps.items()}
    words = own.get(fold(event.mishap), f"has a mishap: {event.mishap}.")
    roller = name(event.who) if event.who else "The roll"
    yield detail(roller, (f" {words}", Ink.WARNING), moment=True)
