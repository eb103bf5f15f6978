"""What is wrong with a designer's definitions, beyond the shape of each key."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from attrs import evolve, fields, has

from fistful.sim.grid import BUILT_IN
from fistful.sim.mechanics import definitions as defs
from fistful.sim.mechanics import sheet_names, vocabulary
from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.definitions import Action, Aim, Condition, Effect, Moment, Role, Trait
from fistful.sim.mechanics.game_names import GameNames
from fistful.sim.mechanics.vocabulary import WHEN, FormulaPlace, Undefined, Vocabulary
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import Rules, Sheet, StartingCondition
from fistful.sim.model.state import Clock
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import default_of, keys_of
from fistful.sim.util.words import fold, listed, match, shortened

Path = tuple[str | int, ...]


class Severity(Enum):
    ERROR = auto()
    MISSING = auto()
    """A name that is not defined. A library may leave that to the file which includes it."""
    UNFINISHED = auto()
    """A key is left out. It may be one that was given, and could not be read."""
    DOUBT = auto()


class Flaw(NamedTuple):
    path: Path
    """The keys, and places in lists, that lead to it."""
    message: str
    severity: Severity = Severity.ERROR


Flaws = Iterator[Flaw]


class Checker:
    def __init__(self, defined: Definitions, known: Vocabulary) -> None:
        self._defined, self._known = defined, known

    def definitions(self) -> Flaws:
        yield from self._numbers()
        for section in ("traits", "conditions", "terrain"):
            for name, trait in getattr(self._defined, section).items():
                yield from self._trait((section, name), trait)
        for name, action in self._defined.actions.items():
            yield from _mismatches(("actions", name), action)
            yield from self._action(("actions", name), action)

    def rules(self, rules: Rules) -> Flaws:
        for name, formula in sheet_names.formulas_of(rules).items():
            path, where = ("rules", "formulas", name), f"in rules.formulas.{name}"
            if name not in self._known.game.formulas:
                yield Flaw(path, self._known.lack(name) or f"{self._known.title} has no sum for '{name}'")
            elif name == "damage":
                readable = vocabulary.RESOLVED - {"damage"}
                yield from self.formulas(path, formula, FormulaPlace(where).having(*readable))
            else:
                yield from self.formulas(path, formula, FormulaPlace(where, frozenset()))

    def gear(self, path: Path, item: Any) -> Flaws:
        """A weapon's `cost` and `when`."""
        return self.formulas(path, item, FormulaPlace("before an attack").having(*vocabulary.IN_HAND))

    def formulas(self, path: Path, value: Any, scope: FormulaPlace, **more: Iterable[str]) -> Flaws:
        """Of a formula, or of all in a mapping or a record but for those in its lists.

        `more` gives the further names that can be read under some of the record's keys.
        """
        if isinstance(value, Formula):
            shown = shortened(value.text, 80)
            for use in value.uses:
                if fault := vocabulary.misreading(use, scope, self._known):
                    message = fault if shown == use.name else f"in the formula '{shown}', {fault}"
                    severity = Severity.MISSING if isinstance(fault, Undefined) else Severity.ERROR
                    yield Flaw(path, message, severity)
        elif isinstance(value, Mapping):
            for name, each in value.items():
                yield from self.formulas((*path, name), each, scope, **more)
        elif has(type(value)):
            for key, (attribute, _) in keys_of(type(value)).items():
                if each := getattr(value, attribute.name):
                    yield from self.formulas((*path, key), each, scope.having(*more.get(key, ())), **more)

    def _lacking(self, path: Path, name: str) -> Flaws:
        if lack := self._known.lack(name):
            yield Flaw(path, lack)

    def _numbers(self) -> Flaws:
        game = self._known.game
        for number, name in enumerate(self._defined.shared_numbers):
            if fold(name) not in self._known.of("numbers"):
                yield Flaw(("shared_numbers", number), self._known.unknown("numbers", name), Severity.MISSING)
        for name in self._defined.numbers:
            path, folded = ("numbers", name), fold(name)
            taken = (*vocabulary.RESERVED, *game.attributes, *game.sheet_numbers, *game.sizes, *game.tracks)
            if folded in taken:
                yield Flaw(path, f"'{name}' already means something in a formula; call this number otherwise")
            elif not folded.replace("_", "a").isalnum() or folded[0].isdigit():
                fix = "use letters, digits and spaces, and start with a letter"
                yield Flaw(path, f"a formula could not read a number called '{name}'; {fix}")
            elif folded in self._known.of("skills"):
                message = f"'{name}' is also a skill, which a formula must now call skills.{folded}"
                yield Flaw(path, message, Severity.DOUBT)

    def _trait(self, path: Path, trait: Trait) -> Flaws:
        own = ["stacks"] * isinstance(trait, Condition)
        yield from self._modifiers((*path, "modify"), trait.modify, own)
        for moment, effects in trait.on.items():
            place, scope = (*path, "on", moment.value), vocabulary.at_moment(moment).having(*own)
            yield from self._moment(place, moment, isinstance(trait, defs.OwnTerrain))
            usual = Role.TARGET if moment in defs.AT_THE_TARGET else Role.SELF
            yield from _kindness(place, effects, "add 'to: self'") if usual is Role.TARGET else ()
            yield from self._effects(place, effects, scope, usual)
        for number, moment in enumerate(trait.until if isinstance(trait, Condition) else ()):
            yield from self._moment((*path, "until", number), moment, False)
        if Moment.EXPIRES in trait.on and not isinstance(trait, Condition | defs.OwnTerrain):
            yield Flaw((*path, "on", "expires"), "only a condition or a terrain has the moment 'expires'")
        if trait.reaction:
            yield from self._reaction((*path, "reaction"), trait.reaction, own)
        if trait.aura and (given := self._defined.traits.get(trait.aura.gives)) and given.aura:
            message = f"an aura cannot give an aura, and '{given.name}' has one; give a trait that has none"
            yield Flaw((*path, "aura", "gives"), message)
        if isinstance(trait, defs.OwnTerrain) and match(trait.name, (it.name for it in BUILT_IN.values())):
            yield Flaw(path, f"'{trait.name}' is a built-in terrain; call yours otherwise")

    def _reaction(self, path: Path, reaction: defs.Reaction, own: list[str]) -> Flaws:
        scope = FormulaPlace("in a reaction, before any roll").having(*vocabulary.IN_HAND, *own)
        yield from self.formulas(path, reaction, scope)
        yield from self._effects((*path, "effects"), reaction.effects, scope, Role.SELF)
        if not (reaction.takes_blow or reaction.effects):
            yield Flaw(path, "a reaction needs 'effects', or 'takes_blow: true'", Severity.UNFINISHED)
        elif reaction.takes_blow and not reaction.within:
            yield Flaw((*path, "takes_blow"), "'takes_blow' needs 'within', to say how near the ally must be")

    def _moment(self, path: Path, moment: Moment, in_terrain: bool) -> Flaws:
        yield from self._lacking(path, moment.value)
        if moment is Moment.ENTER and not in_terrain:
            yield Flaw(path, "only a terrain has the moment 'enter'; for the end of a move, write 'move'")

    def _modifiers(self, path: Path, modify: tuple[Mapping[str, Formula], ...], own: list[str]) -> Flaws:
        for number, amounts in enumerate(modify):
            if list(amounts) == [WHEN]:
                message = "this 'when' has nothing to modify; put it in the same mapping as the amounts"
                yield Flaw((*path, number), message, Severity.UNFINISHED)
            for name, formula in amounts.items():
                if name != WHEN and name in self._known.of("modifiers"):
                    scope = vocabulary.in_modifier(name, self._known.game).having(*own)
                    yield from self.formulas((*path, number), {name: formula, WHEN: amounts.get(WHEN)}, scope)

    def _action(self, path: Path, action: Action) -> Flaws:
        own = ["cell"] * (action.target is Aim.CELL)
        unarmed = () if action.attack is defs.AttackKind.WEAPON else ("weapon",)
        before = FormulaPlace("before an action's roll").having(*vocabulary.IN_HAND.difference(unarmed), *own)
        yield from self.formulas(path, action, before)
        yield from self._modifiers((*path, "modify"), action.modify, own)
        after = evolve(before, where="in this action" if action.rolls else "in an action with no roll")
        after = after.having(*vocabulary.RESOLVED.difference(unarmed) if action.rolls else ["damage"])
        for key in ("hit", "miss", "effects"):
            yield from self._effects((*path, key), getattr(action, key), after, Role.TARGET)
            if action.target is Aim.ENEMY and action.affects is not defs.Side.ALLIES:
                yield from _kindness((*path, key), getattr(action, key), "add 'to: self', or 'target: ally'")

    def _effects(
        self, path: Path, effects: tuple[Effect, ...], scope: FormulaPlace, default: Role | None
    ) -> Flaws:
        """`default` is whom they happen to. None: whoever rolled a test."""
        for number, effect in enumerate(effects):
            yield from self._effect((*path, number), effect, scope, default)

    def _effect(self, path: Path, effect: Effect, scope: FormulaPlace, default: Role | None) -> Flaws:
        yield from _verb_flaws(path, effect)
        to = effect.to or default
        keys, role = (("to", "of"), to.of) if isinstance(to, defs.Group) else (("to",), effect.to)
        if role and (fault := scope.fault(str(role))):
            yield Flaw((*path, *keys), fault)
        scope = scope.having("target") if isinstance(to, defs.Group) else scope
        if fault := scope.fault(effect.by):
            yield Flaw((*path, "by"), fault)
        yield from self.formulas(path, effect, scope)
        for key in ("impair", "nonlethal"):
            yield from self._lacking((*path, key), key) if getattr(effect, key) else ()
        if effect.terrain and effect.lasts and defs.parse_lasts(effect.lasts)[0] is not Clock.ROUNDS:
            yield Flaw((*path, "lasts"), "a terrain lasts a number of rounds, such as 2 rounds")
        if effect.place and "cell" not in scope.names:
            yield Flaw((*path, "place"), "'place' needs a cell: use it in an action with 'target: cell'")
        if (effect.attack and to is effect.by) or (effect.push and to is Role.SELF):
            message = f"this would have a fighter {effect.verb} itself, so it does nothing; say 'to' whom"
            yield Flaw(path, message, Severity.DOUBT)
        if test := effect.test:
            for key, effects in (("pass", test.passed), ("fail", test.failed)):
                rolled = scope.having(*vocabulary.ROLLED)
                yield from self._effects((*path, "test", key), effects, rolled, None)


def _kindness(path: Path, effects: tuple[Effect, ...], fix: str) -> Flaws:
    """Of effects that fall on an enemy unless they say otherwise."""
    for number, effect in enumerate(effects):
        if effect.heal and effect.to is None:
            message = f"this heals the enemy; {fix}, or 'to: target' if you mean it"
            yield Flaw((*path, number), message, Severity.DOUBT)


def stray_keys(path: Path, record: Any, verb: str, takers: Mapping[str, tuple[str, ...]]) -> Flaws:
    """The keys of an effect or a step that its verb does not take. `takers` has the verbs that take each."""
    for each in fields(type(record)):
        if verb not in takers.get(each.name, [verb]) and getattr(record, each.name) != default_of(each):
            verbs = listed((taker for taker in takers[each.name] if taker != "then"), "or")
            yield Flaw((*path, each.name), f"'{each.name}' goes with {verbs}, not with {verb}")


def _verb_flaws(path: Path, effect: Effect) -> Flaws:
    verbs = [verb for verb in defs.VERBS if getattr(effect, verb) is not None]
    if not verbs:
        yield Flaw(path, f"this effect needs a verb: {listed(defs.VERBS, 'or')}", Severity.UNFINISHED)
    elif len(verbs) > 1:
        apart = ", ".join(f"{{{verb}: ...}}" for verb in verbs)
        yield Flaw(path, f"an effect has one verb, and this has {listed(verbs)}; write a list: [{apart}]")
    else:
        yield from stray_keys(path, effect, effect.verb, defs.VERB_KEYS)


def _mismatches(path: Path, action: Action) -> Flaws:
    """Keys of an action that do not go together."""

    def flaw(key: str, message: str, severity: Severity = Severity.ERROR) -> Flaw:
        return Flaw((*path, key), message, severity)

    judges = [key for key in ("opposed", "tn") if getattr(action, key)]
    if action.steps and (judges or action.roll):
        yield flaw("steps", "an action with 'steps' rolls its dice there; remove 'roll', 'tn' and 'opposed'")
    elif action.attack and judges:
        yield flaw(judges[0], f"an attack meets a defence, not '{judges[0]}'; remove it or 'attack'")
    elif len(judges) > 1:
        yield flaw("tn", "a roll has 'opposed' or 'tn', not both")
    elif judges and not action.roll:
        yield flaw(judges[0], f"'{judges[0]}' needs a 'roll'", Severity.UNFINISHED)
    elif action.roll and not (action.attack or judges):
        yield flaw("roll", "a 'roll' needs 'tn', 'opposed' or 'attack' to judge it by", Severity.UNFINISHED)
    if action.attack is defs.AttackKind.WEAPON and action.roll:
        yield flaw("roll", "'attack: weapon' rolls the weapon's dice; change them with modify: {attack: N}")
    elif action.attack not in (None, defs.AttackKind.WEAPON) and not (action.roll or action.steps):
        yield flaw("attack", f"'attack: {action.attack}' needs a 'roll'", Severity.UNFINISHED)
    for key in ("hit", "miss"):
        if getattr(action, key) and not (action.rolls or judges):
            message = f"with no 'attack' or 'roll' there is no {key}; put these under 'effects'"
            yield flaw(key, message, Severity.UNFINISHED)
    if area := action.area:
        shapes = [key for key in keys_of(type(area)) if getattr(area, key) is not None]
        if len(shapes) != 1:
            severity = Severity.ERROR if shapes else Severity.UNFINISHED
            yield flaw("area", "an area is one of burst, line and cone, such as {burst: 1}", severity)
        elif action.target is Aim.SELF and area.burst is None:
            yield flaw("target", f"a {shapes[0]} needs a direction; aim it at an enemy or a cell")
    elif action.target is Aim.SELF and (action.attack or action.opposed):
        yield flaw("target", "nobody can roll against itself; add an 'area', or aim it at another")
    elif not action.spreads and action.affects is not defs.Side.EVERYONE:
        yield flaw("affects", "'affects' does nothing without an 'area'; see 'target'", Severity.DOUBT)
    for number, amounts in enumerate(action.modify):
        for key in sorted(amounts.keys() & {"ap", "speed"}):
            message = f"'{key}' is counted as a turn starts, so an action cannot modify it; use 'gain'"
            yield Flaw((*path, "modify", number, key), message)


def sheet_flaws(sheet: Sheet, rules: Rules, definitions: Definitions, game: GameNames) -> Flaws:
    """Those of the conditions that it starts with, and of the numbers that formulas give it."""
    for number, each in enumerate(sheet.conditions):
        if isinstance(each, StartingCondition) and (condition := definitions.conditions.get(each.name)):
            if each.stacks > condition.stacks:
                message = f"'{each.name}' has at most {condition.stacks} in its 'stacks', not {each.stacks}"
                yield Flaw(("conditions", number, "stacks"), message)
            try:
                defs.parse_lasts(condition.lasts if each.lasts is None else each.lasts)
            except IllegalAction as error:
                yield Flaw(("conditions", number, "lasts"), str(error))
    for name, value in sheet_names.results(sheet, rules, definitions, game).items():
        high = keys_of(type(sheet))[name][1].high
        if value > high or (name == "hp" and value < 1):
            why = f"past the limit of {high:,}" if value > high else "and it needs 1 or more"
            yield Flaw((), f"rules.formulas.{name} gives {sheet.name} {value:,}, {why}")
