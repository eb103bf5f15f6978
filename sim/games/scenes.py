"""The part `scenes`: 66's proficiencies, the checks that a GM calls for, and giving up hits."""

from collections.abc import Iterator, Mapping
from typing import Any

from fistful.sim.games.proficiencies import Character, character, downtime_notes, faults, find_skill, sections
from fistful.sim.mechanics.traits import named_traits
from fistful.sim.model.attack_events import Summed
from fistful.sim.model.commands import Command, actor
from fistful.sim.model.dice import total
from fistful.sim.model.events import Audience, Event, Term
from fistful.sim.model.sheet import Rules
from fistful.sim.model.state import Fighter, LastCheck, State
from fistful.sim.model.views import Entry, Form, Input, Preview
from fistful.sim.rules import landing, plain_tests
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.game import Game
from fistful.sim.rules.game_part import GamePart
from fistful.sim.rules.legality import at_leisure, named, require_no_request, require_up
from fistful.sim.rules.outline import outline
from fistful.sim.rules.plain_tests import LoneTest, bare_test, make_test, test_context, test_odds
from fistful.sim.rules.play import Play
from fistful.sim.story import Ink, Line, tell
from fistful.sim.story.lines import detail, line, name, working
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import number, optional, signed
from fistful.sim.util.words import count, percent

HARDEST = 6
"""A higher difficulty takes supernatural power."""
ADVANTAGE = Input("advantage", "Advantage", Entry.NUMBER, low=-6, high=6)


def by_charisma() -> Any:
    return optional("Whether giving up hits takes a Charisma check.", False)


class Check(Command):
    """The GM calls for a check. With no difficulty, the hits are the size of the effect."""

    who: str = actor()
    using: str = optional("A proficiency, or one of its moves.", "", spelling="with")
    difficulty: int | None = number(None, "The hits needed. Above 6 is supernatural.")
    advantage: int = signed("Added to the hits after rolling.")
    give_up: int = number(0, "Hits given up on purpose.")
    charisma: bool = by_charisma()


class GiveUp(Command):
    """Give up hits from one's last check, after seeing it."""

    who: str = actor()
    hits: int = number(1, "Hits given up.", low=1)
    charisma: bool = by_charisma()


class CheckCalled(Event):
    """The GM called for a check. With no `difficulty`, the hits are the size of the effect."""

    audience = Audience.OWN_TEAM
    who: str
    name: str
    difficulty: int | None
    advantage: int


class GaveUp(Event):
    """A character tried to give up `hits`. It is `allowed` unless a Charisma check failed."""

    audience = Audience.OWN_TEAM
    who: str
    hits: int
    allowed: bool


class Checked(Event):
    """A check came to `hits`, made up of `terms`. `success` is null if it had no difficulty."""

    audience = Audience.OWN_TEAM_OUTSIDE_ATTACKS
    who: str
    hits: int
    terms: tuple[Term, ...]
    difficulty: int | None
    success: bool | None


class CheckKept(Event):
    """The check from which `who` may still give up hits is now this one, or none."""

    who: str
    check: LastCheck | None

    def apply(self, state: State) -> None:
        state.fighters[self.who].last_check = self.check


def _difficulty(difficulty: int) -> str:
    return f"difficulty {difficulty}{' (supernatural)' if difficulty > HARDEST else ''}"


@tell.register
def _check_called(event: CheckCalled) -> Iterator[Line]:
    against = ", for effect" if event.difficulty is None else f" at {_difficulty(event.difficulty)}"
    advantage = f", with {event.advantage:+} to hits" if event.advantage else ""
    yield line(("GM calls a check: ", Ink.GM), name(event.who), f", {event.name}{against}{advantage}.")


@tell.register
def _gave_up(event: GaveUp) -> Iterator[Line]:
    verb = "gives up" if event.allowed else "fails to give up"
    yield detail(name(event.who), f" {verb} {count(event.hits, 'hit')}.")


@tell.register
def _checked(event: Checked) -> Iterator[Line]:
    terms = working(event.terms if event.terms[1:] else (), value_first=True)
    hits = count(event.hits, "hit")
    if event.difficulty is None:
        yield detail(f"Effect: {hits}", terms, ".")
    else:
        verdict = ("Success", Ink.HEAL) if event.success else ("Failure", Ink.HARM)
        yield detail(verdict, f": {hits}", terms, f", against {_difficulty(event.difficulty)}.")


def _as_checked(summed: Summed, values: Mapping[str, Any]) -> Checked | None:
    """Unless `called` says, a check is told only if its hits are not those that its dice show."""
    in_order = tuple(sorted(summed.terms, key=lambda term: term.name == "given up"))
    terms = summed.terms[:1] if values.get("spectacular") else in_order
    if not values.get("called", terms[1:]):
        return None
    difficulty, hits = values.get("difficulty"), 0 if values.get("spectacular") else summed.value
    return Checked(summed.who, hits, terms, difficulty, None if difficulty is None else summed.success)


def check_values(fighter: Fighter, advantage: int, give_up: int, charisma: bool) -> dict[str, Any]:
    """What a command gives to the steps of a check."""
    if give_up < 0:
        raise IllegalAction("the hits given up cannot be negative")
    if give_up and charisma and not fighter.sheet.skill("charisma"):
        raise IllegalAction(f"{fighter.name} has no charisma proficiency to check")
    values = {
        "advantage": max(0, advantage),
        "disadvantage": max(0, -advantage),
        "give_up": give_up,
        "pretending": int(charisma),
        "called": 1,
    }
    return {name: value for name, value in values.items() if value}


def check_of(state: State, fighter: Fighter, command: Check) -> AttackContext:
    skill, move = find_skill(fighter, command.using)
    pool = (Term("level", skill.level),)
    check = test_context(state, fighter, pool, command.difficulty or 0, (move or skill).name)
    check.values = check_values(fighter, command.advantage, command.give_up, command.charisma)
    check.values |= {} if command.difficulty is None else {"difficulty": command.difficulty}
    check.wield(fighter, named_traits(state.mechanics, move.traits if move else ()))
    return check


def decide_check(play: Play, command: Check) -> None:
    fighter = at_leisure(play.state, command.who)
    check = check_of(play.state, fighter, command)
    play.emit(CheckCalled(fighter.name, check.facts["label"], command.difficulty, command.advantage))
    verdict = make_test(play, check)
    hits = verdict.value("successes")
    play.emit(CheckKept(fighter.name, LastCheck(hits, command.difficulty) if hits else None))
    landing.fire_mishaps(play, verdict)


def decide_give_up(play: Play, command: GiveUp) -> None:
    """Giving up hits after the check has been seen."""
    state = play.state
    require_no_request(state)
    fighter, hits, verdict = named(state, command.who), command.hits, None
    require_up(fighter)
    if (last := fighter.last_check) is None:
        raise IllegalAction(f"{fighter.name} has no check to give up hits from")
    if not 1 <= hits <= last.hits:
        raise IllegalAction(f"{fighter.name}'s last check has {count(last.hits, 'hit')} to give up")
    check_values(fighter, 0, hits, command.charisma)
    if command.charisma:
        pool = (Term("level", fighter.sheet.skill("charisma")),)
        play.emit(CheckCalled(fighter.name, "charisma", hits, 0))
        check = test_context(state, fighter, pool, hits, "charisma", purpose="charisma")
        check.values["called"] = 0
        verdict = make_test(play, check)
    allowed = verdict is None or verdict.success
    terms = (Term("before", last.hits), *[Term("given up", -hits)] * allowed)
    success = None if last.difficulty is None else total(terms) >= last.difficulty
    play.emit(
        GaveUp(fighter.name, hits, allowed),
        Checked(fighter.name, total(terms), terms, last.difficulty, success),
        CheckKept(fighter.name, None),
    )
    if verdict:
        landing.fire_mishaps(play, verdict)


class LoneCheck(LoneTest):
    tells_verdict = False

    def __init__(self, game: Game, rules: Rules, level: int, tn: str | None, advantage: int) -> None:
        if not 1 <= level <= HARDEST:
            raise IllegalAction(f"a level in {game.title} is from 1 to 6 dice, not {level}")
        text = (tn or "1").strip().removeprefix("+")
        if not (text.isascii() and text.isdigit() and len(text) < 5):
            takes = "a whole number, and has no extended tests"
            raise IllegalAction(f"'{tn}' is not a difficulty; {game.title} takes {takes}")
        self.context = bare_test(game, rules, level, int(text), "check")
        self.context.values = {"advantage": advantage, "difficulty": int(text), "called": 1}


def _check_forms(state: State, fighter: Fighter) -> Iterator[Form]:
    sheet = character(fighter)
    if names := tuple(dict.fromkeys([*sheet.proficiencies, *(move.name for _, move in sheet.moves)])):
        using = Input("using", "With", Entry.CHOICE, names)
        difficulty = Input("difficulty", "Difficulty", Entry.NUMBER, low=1, high=12)
        yield Form("Check", Check(fighter.name, names[0], 2), (using, difficulty, ADVANTAGE), "c")
        yield Form("Effect check", Check(fighter.name, names[0]), (using, ADVANTAGE), "x")
    if names and (last := fighter.last_check):
        hits = Input("hits", "Hits", Entry.NUMBER, low=1, high=last.hits)
        charisma = Input("charisma", "Charisma check", Entry.FLAG)
        yield Form("Give up hits", GiveUp(fighter.name), (hits, charisma), "g")


def check_details(check: AttackContext, against: str = "") -> str:
    """`swords: 4 dice against guard 2, advantage +1`."""
    seen = outline(check)
    terms = next((terms for _, name, terms in reversed(seen.values) if name == "successes"), ())
    dice = count(seen.pools[0][2].dice, "die", "dice")
    advantage = total(term for term in terms if term.name != "given up")
    return f"{check.facts['label']}: {dice}{against}, advantage {advantage:+}"


def _preview(state: State, command: Check) -> Preview:
    check = check_of(state, named(state, command.who), command)
    if command.difficulty is None:
        return Preview(f"{plain_tests.expected(check, int):.1f} hits expected", (check_details(check),))
    supernatural = " (supernatural)" if command.difficulty > HARDEST else ""
    return Preview(f"{percent(test_odds(check).success)} to succeed{supernatural}", (check_details(check),))


PART = GamePart(
    commands={Check: decide_check, GiveUp: decide_give_up},
    events=(CheckCalled, GaveUp, Checked, CheckKept),
    sheet=Character,
    values=("advantage", "disadvantage", "give_up", "pretending", "difficulty", "called"),
    shown={
        "successes": _as_checked,
        "charisma_check": lambda summed, values: CheckCalled(summed.who, "charisma", summed.value, 0),
        "given_up": lambda summed, values: GaveUp(summed.who, values.get("offered", 0), bool(summed.value)),
    },
    faults=faults,
    usable=lambda sheet: sheet.proficiencies,
    lone_test=LoneCheck,
    forms=_check_forms,
    downtime_forms=_check_forms,
    downtime_notes=downtime_notes,
    sections=sections,
    sheet_fields=lambda sheet: {"proficiencies": {it.name: it.level for it in sheet.proficiencies.values()}},
    previews={Check: _preview},
)
