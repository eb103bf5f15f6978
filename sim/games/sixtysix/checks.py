"""A check: the roll, its rerolls, advantage, and giving up hits."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import Any, NamedTuple

from fistful.sim.games.sixtysix.commands import Check, GiveUp
from fistful.sim.games.sixtysix.events import CheckCalled, Checked, CheckKept, GaveUp
from fistful.sim.games.sixtysix.fighter import Fighter, LastCheck, State
from fistful.sim.games.sixtysix.sheet import Proficiency, Rules, Technique
from fistful.sim.model.dice import Dice, Pool, total
from fistful.sim.model.events import BonusGiven, Event, Mishap, Rolled, Source, Term
from fistful.sim.model.state import Bonus
from fistful.sim.rules.combat import Case
from fistful.sim.rules.legality import at_leisure, bonus_terms, named, require_no_request, require_up
from fistful.sim.rules.scope import NO_CASE, wielding
from fistful.sim.rules.scope import terms as modifier_terms
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import count, hint, match

HIT_ON = 4
HARDEST = 6
"""A higher difficulty takes supernatural power."""
SPECTACULAR = "spectacular"
CHECK, REROLL = "check", "reroll"
_ONE_DIE = Pool((), 1)
_FACES = range(1, 7)


class Tally(NamedTuple):
    """Where a check stands between rerolls."""

    hits: int
    misses: int
    rerolls: int

    @property
    def goes_on(self) -> bool:
        return bool(self.misses and self.rerolls)

    def after(self, face: int, rules: Rules) -> "Tally":
        """Once a miss has been rerolled as `face`."""
        hit, earned = face >= HIT_ON, face == 6 and rules.chain_sixes
        return Tally(self.hits + hit, self.misses - hit, self.rerolls - 1 + earned)


def is_spectacular(dice: int, ones: int) -> bool:
    return ones == dice


def final_hits(rolled: int, advantage: int, spectacular: bool) -> int:
    return 0 if spectacular else max(0, rolled + advantage)


def succeeds(hits: int, difficulty: int, spectacular: bool = False) -> bool:
    return hits >= difficulty and not spectacular


@cache
def _after_rerolls(tally: Tally, rules: Rules) -> dict[int, float]:
    if not tally.goes_on:
        return {tally.hits: 1.0}
    odds: dict[int, float] = defaultdict(float)
    for face in _FACES:
        for hits, chance in _after_rerolls(tally.after(face, rules), rules).items():
            odds[hits] += chance / 6
    return odds


@cache
def check_odds(level: int, advantage: int, rules: Rules) -> dict[tuple[int, bool], float]:
    """The chance of each count of hits, and of whether the failure was spectacular."""
    odds: dict[tuple[int, bool], float] = defaultdict(float)
    for faces in combinations_with_replacement(_FACES, level):
        chance = factorial(level) / prod(map(factorial, Counter(faces).values())) / 6**level
        hits, spectacular = sum(face >= HIT_ON for face in faces), is_spectacular(level, faces.count(1))
        for rolled, share in _after_rerolls(Tally(hits, level - hits, faces.count(6)), rules).items():
            odds[final_hits(rolled, advantage, spectacular), spectacular] += chance * share
    return dict(sorted(odds.items()))


class Result(NamedTuple):
    events: list[Event]
    hits: int
    terms: tuple[Term, ...]
    spectacular: bool


def roll_check(
    rules: Rules,
    who: str,
    skill: Term,
    advantages: tuple[Term, ...],
    dice: Dice,
    purpose: str = CHECK,
    opposing: bool = False,
) -> Result:
    """Roll a proficiency, then its rerolls one at a time. A roll given as counts already includes them."""
    pool = Pool((Term("level", skill.value),), skill.value)
    if dice.exact:
        hits, failed = dice.pick([*check_odds(pool.dice, 0, rules).items()])
        first = Rolled(
            who,
            purpose,
            skill.name,
            pool.terms,
            pool.dice,
            None,
            HIT_ON,
            hits,
            failed * pool.dice,
            Source.SEED,
        )
    else:
        first = dice.roll(who, purpose, skill.name, pool, HIT_ON, opposing)
    events: list[Event] = [first]
    tally = Tally(first.successes, first.dice - first.successes, (first.faces or ()).count(6))
    while tally.goes_on:
        again = dice.roll(who, REROLL, REROLL, _ONE_DIE, HIT_ON, opposing)
        events.append(again)
        tally = tally.after(again.faces[0] if again.faces else HIT_ON if again.successes else 1, rules)
    spectacular = is_spectacular(first.dice, first.ones)
    terms = (Term("rolled", tally.hits), *(term for term in advantages if term.value and not spectacular))
    if spectacular:
        events.append(Mishap(who, SPECTACULAR))
    return Result(events, final_hits(tally.hits, total(advantages), spectacular), terms, spectacular)


def setback(fighter: Fighter, result: Result) -> list[Event]:
    """Our ruling for fights and scenes alike: a spectacular failure hampers the next check."""
    return [BonusGiven(Bonus(fighter.name, "shaken", -1), by_gm=False)] if result.spectacular else []


def find_skill(fighter: Fighter, name: str) -> tuple[Proficiency, Technique | None]:
    """The move, or failing that the proficiency, that a name stands for."""
    sheet = fighter.sheet
    known: dict[str, tuple[Proficiency, Technique | None]] = {
        move.name: (skill, move) for skill, move in sheet.moves
    }
    known = known | {
        skill: (sheet.proficiencies[skill], None) for skill in sheet.proficiencies if not match(skill, known)
    }
    if found := match(name, known):
        return known[found]
    raise IllegalAction(f"{fighter.name} has no proficiency or move called '{name}'{hint(name, known)}")


def trait_terms(state: State, fighter: Fighter, kind: str, case: Case) -> list[Term]:
    """The advantage that its traits give an `attack` or a `test`."""
    return (
        []
        if state.mechanics is None
        else modifier_terms(state, fighter, (kind, "rolls"), case | {"roll": (kind,)})
    )


def advantages_of(
    state: State, fighter: Fighter, advantage: int, kind: str = "test", case: Case = NO_CASE
) -> tuple[Term, ...]:
    called = Term("advantage" if advantage > 0 else "disadvantage", advantage)
    return called, *trait_terms(state, fighter, kind, case), *bonus_terms(state, fighter.name)


def _charisma(fighter: Fighter) -> Term:
    known = match("charisma", fighter.sheet.proficiencies)
    if known is None:
        raise IllegalAction(f"{fighter.name} has no charisma proficiency to check")
    return Term(known, fighter.sheet.proficiencies[known].level)


def give_up(state: State, fighter: Fighter, result: Result, hits: int, charisma: bool, dice: Dice) -> Result:
    """Drop hits, as many as there are. If the GM asks, that takes a Charisma check of that difficulty."""
    if hits < 0:
        raise IllegalAction("the hits given up cannot be negative")
    skill = _charisma(fighter) if hits and charisma else None
    hits, events, allowed = min(hits, result.hits), list(result.events), True
    if not hits:
        return result
    if skill:
        bonuses = (
            *trait_terms(state, fighter, "test", NO_CASE),
            *bonus_terms(state, fighter.name, bool(result.events)),
        )
        act = roll_check(state.rules, fighter.name, skill, bonuses, dice, "charisma")
        allowed = succeeds(act.hits, hits, act.spectacular)
        events += [CheckCalled(fighter.name, skill.name, hits, 0), *act.events, *setback(fighter, act)]
    events.append(GaveUp(fighter.name, hits, allowed))
    if not allowed:
        return result._replace(events=events)
    return Result(events, result.hits - hits, (*result.terms, Term("given up", -hits)), result.spectacular)


def verdict(who: str, result: Result, difficulty: int | None) -> Checked:
    success = None if difficulty is None else succeeds(result.hits, difficulty, result.spectacular)
    return Checked(who, result.hits, result.terms, difficulty, success)


def make_check(
    state: State,
    fighter: Fighter,
    skill: Term,
    advantages: tuple[Term, ...],
    difficulty: int | None,
    surrender: tuple[int, bool],
    dice: Dice,
) -> tuple[list[Event], Checked]:
    """A whole check. `surrender` is the hits to give up, and whether that takes a Charisma check."""
    result = roll_check(state.rules, fighter.name, skill, advantages, dice)
    result = give_up(state, fighter, result, *surrender, dice)
    checked = verdict(fighter.name, result, difficulty)
    return [*result.events, checked, *setback(fighter, result)], checked


def decide_check(state: State, command: Check, dice: Dice) -> list[Event]:
    fighter = at_leisure(state, command.who)
    skill, move = find_skill(fighter, command.using)
    name, difficulty = (move or skill).name, command.difficulty
    case = wielding(state, NO_CASE, fighter.name, move.traits) if move and move.traits else NO_CASE
    advantages = advantages_of(state, fighter, command.advantage, "test", case)
    surrender = command.give_up, command.charisma
    events, checked = make_check(
        state, fighter, Term(name, skill.level), advantages, difficulty, surrender, dice
    )
    kept = CheckKept(fighter.name, LastCheck(checked.hits, difficulty) if checked.hits else None)
    return [CheckCalled(fighter.name, name, difficulty, command.advantage), *events, kept]


def decide_give_up(state: State, command: GiveUp, dice: Dice) -> list[Event]:
    require_no_request(state)
    fighter = named(state, command.who)
    require_up(fighter)
    last = fighter.last_check
    if last is None:
        raise IllegalAction(f"{fighter.name} has no check to give up hits from")
    if not 1 <= command.hits <= last.hits:
        raise IllegalAction(f"{fighter.name}'s last check has {count(last.hits, 'hit')} to give up")
    before = Result([], last.hits, (Term("before", last.hits),), False)
    result = give_up(state, fighter, before, command.hits, command.charisma, dice)
    return [*result.events, verdict(fighter.name, result, last.difficulty), CheckKept(fighter.name, None)]


def bare_check(level: int, tn: str | None) -> int:
    """The difficulty of a stand-alone check, once it and the level are known to be sound."""
    if not 1 <= level <= 6:
        raise IllegalAction(f"a level in 66 is from 1 to 6 dice, not {level}")
    text = (tn or "1").strip().removeprefix("+")
    if not (text.isascii() and text.isdigit() and len(text) < 5):
        raise IllegalAction(f"'{tn}' is not a difficulty; 66 takes a whole number, and has no extended tests")
    return int(text)


def roll_alone(
    rules: Rules, level: int, tn: str | None, advantage: int, dice: Dice
) -> tuple[list[Event], dict[str, Any]]:
    difficulty = bare_check(level, tn)
    result = roll_check(rules, "", Term(CHECK, level), (Term("advantage", advantage),), dice)
    checked = verdict("", result, difficulty)
    first, *rerolls = (list(event.faces or ()) for event in result.events if isinstance(event, Rolled))
    return [*result.events, checked], {
        "dice": first,
        "rerolls": [face for faces in rerolls for face in faces],
        "successes": result.hits,
        "success": checked.success,
        "mishap": SPECTACULAR if result.spectacular else None,
    }
