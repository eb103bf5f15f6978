"""Which names a formula can read where it stands, and what is wrong with one that reads others."""

from collections.abc import Iterator

from attrs import evolve, frozen

from fistful.sim.mechanics.definitions import Moment
from fistful.sim.mechanics.game_names import COMMON_NAMES
from fistful.sim.mechanics.vocabulary import Vocabulary
from fistful.sim.model.formula import CALLS, ROLES, Formula, Use
from fistful.sim.util.words import hint

IN_A_FIGHT = frozenset(("self", "source", "round", "terrain", *CALLS, *COMMON_NAMES, "mp"))
"""What a formula can read anywhere in a fight, besides what is on a sheet."""
IN_HAND = frozenset(("attacker", "target", "distance", "melee", "ranged", "spell", "weapon", "type"))
ROLLED = frozenset(("successes", "net"))
RESOLVED = IN_HAND | ROLLED | {"defence", "damage"}

_OF_THE_MOMENT = RESOLVED | {"self", "source", "round", "stacks", "roll", "cell", "might"}
"""Names that are no fighter's own, so that nothing stands before them."""
RESERVED = _OF_THE_MOMENT | IN_A_FIGHT | {"size", "skills", "movement", "min", "max", "abs", "floor"}
KEYWORDS = ("and", "or", "not", "if", "else", "true", "false")

_DICE = ("attack", "defence", "dodge", "block", "parry", "test", "rolls", "success_on", "reroll", "explode")
_WORD_KINDS = {
    "size": "sizes",
    "terrain": "terrain",
    "cell": "terrain",
    "weapon": "gear",
    "defence": "defences",
    "roll": "rolls",
    "type": "damage types",
}
_WHERE_KNOWN = {
    **dict.fromkeys(IN_HAND, "it belongs to an attack or an action"),
    **dict.fromkeys(ROLLED, "it is known only after a roll"),
    "attacker": "nobody is attacking; write source, or leave it out for the bearer",
    "target": "nobody is the target; leave it out for the bearer, or send the effect 'to' a group",
    "weapon": "it belongs to an attack with a weapon",
    "defence": "it is known only to the defender's dice, and after both rolls",
    "damage": "it is known only once a blow has landed",
    "stacks": "only a condition has them; write has(NAME) for those of another",
    "roll": "only a modifier of dice can read it",
    "cell": "only an action with 'target: cell' has one",
    "might": "only rules.formulas.damage can read it; write strength or dexterity",
}


@frozen
class Scope:
    where: str
    """Such as `at 'turn_start'`."""
    names: frozenset[str] = IN_A_FIGHT

    def having(self, *names: str) -> "Scope":
        return evolve(self, names=self.names.union(names))

    def fault(self, name: str) -> str | None:
        """Why one of the names that come and go cannot be read here."""
        if name in self.names:
            return None
        why = _WHERE_KNOWN.get(name) if "round" in self.names else None
        return f"'{name}' has no value {self.where}: {why or 'it reads only attributes, skills and numbers'}"


def at_moment(moment: Moment) -> Scope:
    quiet = (Moment.FIGHT_START, Moment.TURN_START, Moment.TURN_END, Moment.MOVE, Moment.ENTER)
    return Scope(f"at '{moment}'").having(*(() if moment in quiet else RESOLVED))


def in_modifier(modifier: str) -> Scope:
    scope = Scope(f"in a modifier of '{modifier}'")
    if modifier in _DICE:
        return scope.having(*IN_HAND, "roll", *(() if modifier == "attack" else ["defence"]))
    if modifier in ("damage", "pierce", "av", "damage_taken"):
        return scope.having(*RESOLVED)
    return scope if modifier in ("ap", "speed") else scope.having(*RESOLVED, "roll")


def misreadings(formula: Formula, scope: Scope, known: Vocabulary) -> Iterator[tuple[str, bool]]:
    """Each fault, and whether another file might define the name that it is about."""
    for use in formula.uses:
        if found := _misreading(use, scope, known):
            shown = formula.text if len(formula.text) <= 80 else formula.text[:77] + "..."
            yield (found[0] if shown == use.name else f"in the formula '{shown}', {found[0]}"), found[1]


def _misreading(use: Use, scope: Scope, known: Vocabulary) -> tuple[str, bool] | None:
    owner, name, game = use.owner, use.name, known.dialect
    if owner not in ("", "weapon", *ROLES):
        return f"'{owner}' cannot stand before a dot{hint(owner, (*ROLES[1:], 'weapon', 'skills'))}", False
    if owner and (fault := scope.fault(owner)):
        return fault, False
    if owner == "weapon":
        unknown = known.lack(name) or f"a weapon has no number '{name}'{hint(name, game.weapon_numbers)}"
        return None if name in game.weapon_numbers else (unknown, False)
    if name.startswith("skills."):
        skill = name.removeprefix("skills.")
        return None if skill in known.of("skills") else known.unknown("skills", skill)
    if name in CALLS and use.argument is None:
        return f"'{name}' needs brackets, as in {name}({'poisoned' if name == 'has' else 1})", False
    if name in known.of("numbers"):
        return None
    is_skill = name in known.of("skills")
    if name == "defence" and not game.defences:
        return f"{known.title} has no defences, so 'defence' cannot be read; there is only guard", False
    if name in game.lacks and not is_skill:
        return known.lack(name) or "", False
    if name in _OF_THE_MOMENT | IN_A_FIGHT and not (name in game.lacks or (name == "might" and is_skill)):
        fault = scope.fault(name)
        if owner and name in _OF_THE_MOMENT:
            fault = f"'{name}' is no fighter's own; write it without '{owner}.'"
        if fault:
            return fault + f"; for the skill, write skills.{name}" * is_skill, False
    elif not (is_skill or name in (*game.attributes, *game.names, "size")):
        return _unknown(name, scope, known)
    kind, word = ("marks", use.argument) if name == "has" else (_WORD_KINDS.get(name, ""), use.word)
    return known.unknown(kind, word) if isinstance(word, str) and word not in known.of(kind) else None


def _unknown(name: str, scope: Scope, known: Vocabulary) -> tuple[str, bool]:
    if name in known.of("marks"):
        return f"'{name}' is not a number; write has({name})", False
    for word, kind in _WORD_KINDS.items():
        if name in known.of(kind) and kind != "rolls":
            return f"'{name}' is a word, not a number; write {word} == {name}", False
    game = known.dialect
    own = (*known.of("numbers"), *known.of("skills"))
    fix = hint(name, (*game.attributes, *game.names, *own, "size", *sorted(scope.names - game.lacks.keys())))
    guessed = fix.endswith("?")
    fix = fix if guessed else "; if it is your own, list it under the top-level 'numbers' or 'skills'"
    return f"there is no name '{name}'{fix}", not guessed
