"""The names that a fight knows, which of them a formula can read where it stands, and why not others."""

from collections.abc import Iterable, Mapping

from attrs import evolve

from fistful.sim.grid import BUILT_IN
from fistful.sim.mechanics.definitions import WEAPON, Moment
from fistful.sim.mechanics.game_names import COMMON_NAMES, DICE_MODIFIERS, FACTS, SITUATION, GameNames
from fistful.sim.model.formula import CALLS, ROLES, WORDS, NameUse, use_name
from fistful.sim.model.sheet import Size
from fistful.sim.util.classes import frozen
from fistful.sim.util.words import fold, guess, hint, listed

IN_A_FIGHT = frozenset(("self", "source", "round", "terrain", *CALLS, *COMMON_NAMES))
"""What a formula can read anywhere in a fight, besides what is on a sheet."""
IN_HAND = frozenset(("attacker", "target", "distance", "melee", "ranged", "spell", "weapon", "type"))
ROLLED = frozenset(("successes", "net"))
RESOLVED = IN_HAND | ROLLED | {"defence", "damage"}

_OF_THE_MOMENT = RESOLVED | {"self", "source", "round", "stacks", "roll", "cell"}
"""Names that are no fighter's own, so that nothing stands before them."""
KEYWORDS = ("and", "or", "not", "if", "else", "true", "false")
_FUNCTIONS = ("min", "max", "abs", "floor")
RESERVED = _OF_THE_MOMENT | IN_A_FIGHT | {"size", "skills", "movement", *_FUNCTIONS, *KEYWORDS}

_AFTER_A_ROLL = (Moment.DAMAGED, Moment.DOWNED, Moment.DOWNS, Moment.FUMBLE, Moment.ODDITY)
_DICE = ("attack", "defence", "test", "rolls", *DICE_MODIFIERS)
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
}


WHEN = "when"

_NOUNS = {
    "numbers": "own number",
    "weapons": "weapon or move",
    "gear": "weapon, spell or move",
    "resources": "resource or own number",
    "bans": "kind of action, defence or own action",
    "marks": "trait or condition",
    "rolls": "kind of roll",
}
"""What one name of a kind is called, where that is more than the singular."""
_HOMES = {
    **{section: section for section in ("traits", "conditions", "actions", "terrain", "numbers", "skills")},
    "templates": "templates",
    "damage types": "damage_types",
    "resources": "numbers",
    "marks": "conditions",
}
"""The top-level key under which one more of each kind is defined."""
_CLOSED = ("attributes", "modifiers", "sizes", "rolls", "defences", "tracks")
"""The kinds that no file can add to."""


class Undefined(str):
    """A message about a name that another file might define."""


class Vocabulary:
    """The names that one fight knows, by kind: the game's own and the designer's."""

    def __init__(self, title: str, game: GameNames, defined: Mapping[str, Iterable[str]]) -> None:
        """`title` is the game's. `defined` has the names under each top-level key."""
        self.title, self.game = title, game
        self._kinds: dict[str, dict[str, str]] = {}
        own = {section: list(defined.get(section, ())) for section in _HOMES.values()}
        own["conditions"] += game.conditions
        own["actions"] += game.actions
        self.learn("terrain", (ground.name for ground in BUILT_IN.values()))
        self.learn("skills", game.skills)
        for section in ("traits", "conditions", "actions", "terrain", "numbers", "skills", "templates"):
            self.learn(section, own[section])
        self.learn("marks", (*own["conditions"], *own["traits"], *own["terrain"]))
        self.learn("damage types", (*game.damage_types, *own["damage_types"]))
        self.learn("resources", (*game.resources, *own["numbers"]))
        self.learn("bans", (*game.bans, *own["actions"]))
        self.learn("modifiers", (*game.modifiers, *game.attributes, WHEN))
        self.learn("attributes", game.attributes)
        self.learn("tracks", (track.name for track in game.tracks.values()))
        self.learn("defences", game.defences)
        self.learn("sizes", (size.value for size in Size))
        self.learn("rolls", ("attack", "defence", "test"))
        self.learn("weapons", [WEAPON])

    def learn(self, kind: str, names: Iterable[str]) -> None:
        """A name keeps its first spelling."""
        known = self._kinds.setdefault(kind, {})
        for name in names:
            known.setdefault(fold(name), name)

    @property
    def size(self) -> int:
        return sum(map(len, self._kinds.values()))

    def of(self, kind: str) -> Mapping[str, str]:
        """The names of a kind, by their folded forms."""
        return self._kinds.get(kind, {})

    def lack(self, name: str) -> str | None:
        """Why a name from another game means nothing in this one."""
        missing = self.game.lacks.get(fold(name))
        return missing and f"{self.title} has no {missing}, so '{name}' cannot be used"

    def unknown(self, kind: str, name: str) -> str:
        """What to say of a name that is not of this kind."""
        noun, known = _NOUNS.get(kind, kind.removesuffix("s")), self.of(kind).values()
        if kind in (*_CLOSED, "resources", "bans", "damage types") and (lack := self.lack(name)):
            return lack
        if kind == "resources" and fold(name) in ("hp", "hp_left"):
            return "HP cannot be gained or paid; use a 'heal' or a 'damage' effect"
        sections = ("traits", "conditions", "actions", "terrain")
        for other in sections if kind in (*sections, "marks") else ():
            if fold(name) in self.of(other):
                article = "an" if noun[0] in "aeiou" else "a"
                return f"'{name}' is defined under '{other}', and this needs the name of {article} {noun}"
        message, fix = f"there is no {noun} called '{name}'", hint(name, known)
        if fix.endswith("?"):
            return message + fix
        if kind in _CLOSED:
            return f"{message}; choose from {listed(known, 'or')}"
        if kind in _HOMES:
            fix += f"{', or' if fix else ';'} define it under '{_HOMES[kind]}'"
        return Undefined(message + fix)


@frozen
class FormulaPlace:
    """A place where a formula stands."""

    where: str
    """Such as `at 'turn_start'`."""
    names: frozenset[str] = IN_A_FIGHT
    """Those of the names that come and go which have a value here."""
    steps: frozenset[str] | None = None
    """In a game's own file: the rolls, values and choices that are known by now."""

    of_attacks: bool = False
    """Whether it is read only in an attack, and never in a test."""

    def having(self, *names: str) -> "FormulaPlace":
        return evolve(self, names=self.names.union(names))

    def fault(self, name: str) -> str | None:
        """Why one of the names that come and go cannot be read here."""
        if name in self.names:
            return None
        why = _WHERE_KNOWN.get(name, "it belongs to an attack") if "round" in self.names else None
        return f"'{name}' has no value {self.where}: {why or 'it reads only attributes, skills and numbers'}"

    def step_fault(self, name: str) -> str | None:
        """The same for a roll, a value or a choice of the game's steps."""
        if self.steps is None:
            return None if "attacker" in self.names or self.names >= ROLLED else self.fault(name)
        if name in self.steps:
            return None
        why = "no step before this one names it" if "attacker" in self.names else "it belongs to an attack"
        return f"'{name}' has no value {self.where}: {why}"


def at_moment(moment: Moment) -> FormulaPlace:
    of_attacks = "hit" in moment or "miss" in moment
    scope = FormulaPlace(f"at '{moment}'", of_attacks=of_attacks)
    return scope.having(*RESOLVED) if of_attacks or moment in _AFTER_A_ROLL else scope


def in_modifier(modifier: str, game: GameNames) -> FormulaPlace:
    scope = FormulaPlace(f"in a modifier of '{modifier}'")
    if modifier in _DICE or modifier in game.defences:
        return scope.having(*IN_HAND, "roll", *(() if modifier == "attack" else ["defence"]))
    if modifier in ("damage", "pierce", "av", "damage_taken"):
        return scope.having(*RESOLVED)
    return scope if modifier in ("ap", "speed") else scope.having(*RESOLVED, "roll")


def misreading(use: NameUse, scope: FormulaPlace, known: Vocabulary) -> str | None:
    """What is wrong with one use of a name."""
    game, role = known.game, use.owner if use.owner in ROLES else ""
    name = use_name(use).removeprefix(f"{role}.")
    if (other := (use.beside or "")[1:]) and use.beside == f"={other}":
        words = game.words_of.get(other.removeprefix("target.").removeprefix("attacker."))
        if words is not None:
            return None if name in words else f"'{other}' is never '{name}'{hint(name, words)}"
    if role and (fault := scope.fault(role)):
        return fault
    if name in game.words_of and name not in WORDS and not (use.beside or name.startswith("weapon.")):
        return f"'{name}' is a word, not a number; write {name} == {game.words_of[name][0]}"
    if name.startswith("skills."):
        skill = name.removeprefix("skills.")
        is_known = skill in known.of("skills") or scope.steps is not None
        return None if is_known else known.unknown("skills", skill)
    return _dotted(name, role, scope, known) if "." in name else _plain(use, name, role, scope, known)


def _dotted(name: str, role: str, scope: FormulaPlace, known: Vocabulary) -> str | None:
    game, (head, _, part) = known.game, name.partition(".")
    of_steps = not role and game.is_of_the_attack(name)
    parts = game.readings.get(head) if of_steps and head not in ("rules", "weapon") else game.parts.get(head)
    if parts is None:
        heads = (*ROLES[1:], "skills", *game.parts, *(() if role else game.readings))
        return f"'{head}' cannot stand before a dot{hint(head, heads)}"
    if of_steps and (fault := scope.step_fault(head)):
        return fault
    if head == "weapon" and (fault := scope.fault(head)):
        return fault
    if head in (*game.tracks, "hp") and not of_steps and (fault := scope.fault("hp_left")):
        return fault.replace("hp_left", name)
    stem, _, face = part.rpartition(".")
    if of_steps and stem.rpartition(".")[2] == "count":
        if not face.isdigit():
            return f"'{head}.count' takes one face, as in {head}.count(6); for more, give the roll a 'count'"
        part = f"{stem}(6)"
    if part in parts:
        return None
    if head == "weapon":
        return known.lack(part) or f"a weapon has no number '{part}'{hint(part, parts)}"
    if of_steps and part == "hits":
        return f"the roll '{head}' counts no hits; give it, or the game's 'dice', a 'success_on'"
    return f"'{head}' has no '{part}'{hint(part, parts)}"


def _plain(use: NameUse, name: str, role: str, scope: FormulaPlace, known: Vocabulary) -> str | None:
    game, of_game, fault = known.game, scope.steps is not None, None
    is_skill = name in known.of("skills") and not of_game
    if name in CALLS and use.argument is None:
        return f"'{name}' needs brackets, as in {name}({'poisoned' if name == 'has' else 1})"
    if name in known.of("numbers") or (is_skill and name not in RESERVED):
        return None
    if name == "defence" and not game.defences and name not in game.step_values:
        return f"{known.title} has no defences, so 'defence' cannot be read"
    if name in ROLLED - game.attack_values and scope.of_attacks:
        return f"an attack in {known.title} names no '{name}', so that cannot be read {scope.where}"
    if not role and (name in scope.names or name in game.step_values.intersection(scope.steps or ())):
        pass
    elif role and name in _OF_THE_MOMENT:
        fault = f"'{name}' is no fighter's own; write it without '{role}.'"
    elif not role and name in game.step_values and (of_game or name not in _OF_THE_MOMENT):
        fault = scope.step_fault(name)
    elif name in _OF_THE_MOMENT | IN_A_FIGHT:
        fault = scope.fault(name)
    elif name in game.values:
        inner = evolve(scope, steps=scope.steps or frozenset())
        faults = (misreading(each, inner, known) for each in game.values[name].uses)
        fault = next((f"'{name}' cannot be read here, since {each}" for each in faults if each), None)
    elif name in (*game.attributes, *game.sheet_numbers, "size"):
        pass
    elif name in game.lacks and not of_game:
        fault = known.lack(name)
    elif name in (*SITUATION, *game.sizes, *game.tracks):
        fault = (scope.fault("round") or "").replace("'round'", f"'{name}'")
    elif name in FACTS and not role:
        fault = None if "attacker" in scope.names else scope.fault(name)
    else:
        return _unknown(name, scope, known)
    if fault:
        return fault + f"; for the skill, write skills.{name}" * is_skill
    kind, word = ("marks", use.argument) if name == "has" else (_WORD_KINDS.get(name, ""), use.word)
    is_open = of_game and kind in ("marks", "gear", "terrain", "damage types")  # a scenario may add one
    if isinstance(word, str) and word not in known.of(kind) and not is_open:
        return known.unknown(kind, word)
    return None


def _unknown(name: str, scope: FormulaPlace, known: Vocabulary) -> str:
    game = known.game
    if name in known.of("marks"):
        return f"'{name}' is not a number; write has({name})"
    for word, kind in _WORD_KINDS.items():
        if name in known.of(kind) and kind != "rolls":
            return f"'{name}' is a word, not a number; write {word} == {name}"
    if name == "face":
        return "only a key about dice, such as 'explode' or 'count', can read 'face'"
    if scope.steps is not None and name[0] == "d" and name[1:].isdigit():
        return f"'{name}' is a die, and a formula rolls none; in a 'roll' step write sides: {name[1:]}"
    if name in game.rolls:
        return f"'{name}' is a roll; say what to read of it, as in {name}.{game.readings[name][0]}"
    for head, parts in game.parts.items():
        if name in parts:
            return f"there is no name '{name}'; did you mean '{head}.{name}'?"
    own = (*known.of("numbers"), *known.of("skills")) if scope.steps is None else sorted(scope.steps)
    names = (*game.attributes, *game.of_a_fighter, *own, "size", *sorted(scope.names - game.lacks.keys()))
    if fix := guess(name, names):
        return f"there is no name '{name}'{fix}"
    if scope.steps is not None:
        return f"there is no name '{name}'; list it under 'attributes', or for a skill write skills.{name}"
    fix = "if it is your own, list it under the top-level 'numbers' or 'skills'"
    return Undefined(f"there is no name '{name}'; {fix}")
