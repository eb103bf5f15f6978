"""What is wrong with a game's file: first what stops a game from being made, and then its formulas."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress
from typing import Any

from attrs import evolve, fields, fields_dict

from fistful.sim.mechanics import vocabulary
from fistful.sim.mechanics.checking import Checker, Flaw, Flaws, Path, stray_keys
from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.definitions import Role
from fistful.sim.mechanics.game_file import STEP_VERBS, DiceKeys, DiceKind, GameFile, Setting, StepKeys, Steps
from fistful.sim.mechanics.game_names import FACTS, SITUATION, WEAPON_FACTS
from fistful.sim.mechanics.program import NO, YES, Program, Step
from fistful.sim.mechanics.sheet_names import GEAR_SLOTS, SheetNames
from fistful.sim.mechanics.vocabulary import RESERVED, WHEN, FormulaPlace, Vocabulary
from fistful.sim.model.die import READINGS, Die
from fistful.sim.model.formula import ROLES, Formula, Table
from fistful.sim.model.sheet import Armour, Rules, Sheet, Spell, Weapon
from fistful.sim.util import limits
from fistful.sim.util.keys import default_of
from fistful.sim.util.words import as_a_word, fold, hint, listed, match

_OF_DICE = tuple(each.name for each in fields(DiceKeys))
_STEP_KEYS = {
    **dict.fromkeys((*_OF_DICE, "modified", "purpose", "label"), ("roll",)),
    **dict.fromkeys(("dice", "kinds"), ("roll", "reroll")),
    **dict.fromkeys(("takes", "at_least"), ("roll", "let")),
    **dict.fromkeys(("show", "against", "succeeds", "or_miss"), ("let",)),
    **dict.fromkeys(("options", "up_to", "cost", "default", "always"), ("ask",)),
    "by": ("roll", "let", "ask", "mishap", "hurt", "grant", "effects"),
    "then": ("ask", "then"),
    "loses_ap": ("mishap",),
    "track": ("damage", "hurt"),
    "rows": ("table",),
}
"""Keys that only some verbs take."""
_BEFORE_A_DOT = ("rules", "skills", "weapon", "hp", *ROLES)
_TAKEN = frozenset((*RESERVED, *SITUATION, *_BEFORE_A_DOT, "face", "excess", "modifiers", "pool", "tn"))
"""What no attribute, value, track or resource can be called."""
_RESULTS = ("successes", "net", "defence")
"""Those of them that steps give a value to."""
_OF_THE_ENGINE = ("label", "purpose", "attacking", "free", "bought", "luck", "option")
"""Facts of an attack that no formula reads, and that a value of the same name would replace."""
_MOST: dict[object, int] = {"tracks": limits.TRACKS, "count": limits.KINDS, "kinds": limits.KINDS}
_NESTED_VALUES, _EXPANDED_VALUE = 6, 10 * limits.FORMULA_LENGTH
_NONE: frozenset[str] = frozenset()
_IN_A_STEP = FormulaPlace("here", vocabulary.IN_A_FIGHT | vocabulary.IN_HAND, _NONE)
_TAKEABLE = ("attack", "defence", "test", "rolls")
"""The modifiers that a step can take in place of another."""
_PICK_FACES = ("reroll_on", "explode", "roll_on")
_READ_FACES = dict.fromkeys((*_PICK_FACES, "count", "on"), ("face",))
"""The keys about dice whose formulas are worked out for each face."""


def _steps_in(steps: Steps, path: Path) -> Iterator[tuple[Path, StepKeys]]:
    """Each step where it is written, with those inside it."""
    for number, step in enumerate(steps):
        yield (here := (*path, number)), step
        yield from _steps_in(step.then, (*here, "then"))
        for name, option in step.options.items():
            yield from _steps_in(option.then, (*here, "options", name, "then"))
        for name, row in step.rows.items():
            yield from _steps_in(row, (*here, "rows", name))


def step_paths(file: GameFile) -> dict[StepKeys, Path]:
    lists: dict[Path, Steps] = {
        **{(key,): getattr(file, key) for key in ("attack", "test", "opposed")},
        **{("actions", name, "steps"): action.steps for name, action in file.actions.items()},
        **{("routines", name): steps for name, steps in file.routines.items()},
    }
    return {step: place for path, steps in lists.items() for place, step in _steps_in(steps, path)}


def game_faults(file: GameFile) -> Flaws:
    """What must be mended before a game can be made of the file at all."""
    own: dict[str, str] = {}
    for section in ("attributes", "sheet", "tracks", "resources", "values"):
        for name in getattr(file, section):
            if (first := own.setdefault(fold(name), section)) != section:
                yield Flaw((section, name), f"'{name}' is also under '{first}'; rename one")
    yield from _sheet_faults(file)
    yield from _track_faults(file)
    yield from _value_faults(file.values)
    yield from _dice_faults(("dice",), file.dice, file.dice)
    yield from _dice_faults(("initiative",), file.initiative, DiceKeys())
    if not file.attack:
        yield Flaw(("attack",), "an attack needs a step, such as {damage: 1}")
    for step, path in step_paths(file).items():
        yield from _step_faults(path, step, file, own)
    for section in ("actions", "traits", "conditions", "armour_against"):
        if len(getattr(file, section)) > limits.GAME_NAMES:
            yield Flaw((section,), f"this is past the limit of {limits.GAME_NAMES} names under '{section}'")


def _name_faults(path: Path, names: Iterable[str], taken: Iterable[str]) -> Flaws:
    most = _MOST.get(path[-1], limits.GAME_NAMES)
    for number, name in enumerate(names, 1):
        if number == most + 1:
            yield Flaw((*path, name), f"this is past the limit of {most} names under '{path[-1]}'")
        elif not re.fullmatch(r"[^\W\d]\w*", fold(name)):
            fix = "use letters, digits and spaces, and start with a letter"
            yield Flaw((*path, name), f"a formula could not read '{name}'; {fix}")
        elif fold(name) in taken:
            yield Flaw((*path, name), f"'{name}' already means something in Fistful; call this otherwise")


def _sheet_faults(file: GameFile) -> Flaws:
    taken: dict[str, Iterable[str]] = {
        "attributes": _TAKEN,
        "sheet": {*_TAKEN, *fields_dict(Sheet), "like", "description", "rating", "count"},
        "weapon": {*fields_dict(Weapon), *WEAPON_FACTS} - {"type"},
        "spell": {*fields_dict(Spell)} - {"type"},
        "rules": {*fields_dict(Rules)},
        **dict.fromkeys(GEAR_SLOTS, (*fields_dict(Armour), "carried", "type", "skill", "cost", "when")),
    }
    for section in taken:
        settings: Mapping[str, Setting] = getattr(file, section) or {}
        yield from _name_faults((section,), settings, taken[section])
        for name, setting in settings.items():
            if fault := _setting_fault(section, name, setting, file):
                yield Flaw((section, name, "default"), fault)
    yield from _name_faults(("resources",), file.resources, _TAKEN - {"ap"})
    yield from _name_faults(("values",), file.values, _TAKEN | {"mp"})


def _setting_fault(section: str, name: str, setting: Setting, file: GameFile) -> str | None:
    default, words = setting.default, setting.one_of
    words = tuple(file.attributes) if words == ("attributes",) else words
    if name == "type" and section in ("weapon", "spell"):
        types = (*file.armour_against, "pure")
        return None if default in types else f"the default type must be {listed(types, 'or')}"
    if section not in ("rules", "weapon", "spell") and (type(default) is not int or setting.one_of):
        return f"'{name}' needs a whole number as its default, such as {name}: 3"
    if setting.one_of and not (default in words or (default is None and words)):
        return f"the default of '{name}' must be one of its words{hint(str(default), words)}"
    if setting.one_of or default is None:
        return None
    if isinstance(default, str):
        return f"'{default}' is no number; for a word, write {{default: {default}, one_of: [{default}, ...]}}"
    fits = (default if setting.min is None else setting.min) <= default <= setting.max
    return None if fits else f"the default of '{name}' is outside its min and max"


def _track_faults(file: GameFile) -> Flaws:
    yield from _name_faults(("tracks",), file.tracks, _TAKEN - {"hp"} | {"ability", "mp", *GEAR_SLOTS})
    if not file.tracks:
        yield Flaw(("tracks",), "a game needs a track, such as hp: {size: 10}")
    for number, (name, track) in enumerate(file.tracks.items()):
        path, others = ("tracks", name), [other for other in file.tracks if other != name]
        if number and fold(name) in ("hp", "lethal", "nonlethal"):
            yield Flaw(path, f"'{name}' always means the first track; put it first, or call it otherwise")
        if number and (track.nonlethal or track.tier_at != default_of(fields(type(track)).tier_at)):
            yield Flaw(path, "only the first track can have 'nonlethal' or 'tier_at'")
        if track.size.constant is not None and track.size.constant < 1:
            yield Flaw((*path, "size"), "a track needs a size of 1 or more")
        for other in track.overflow:
            yield from _unknown((*path, "overflow", other), "other track", other, others)


def _value_faults(values: Mapping[str, Formula]) -> Flaws:
    """Values may read one another, but never in a circle, or so much that reading one is slow."""
    waiting = {fold(name): formula for name, formula in values.items()}
    reads = {
        name: [use.name for use in each.uses if use.name in waiting and use.owner in ("", *ROLES)]
        for name, each in waiting.items()
    }
    sizes: dict[str, int] = {}
    for _ in range(_NESTED_VALUES):
        for name in [name for name in waiting if all(other in sizes for other in reads[name])]:
            text = fold(waiting.pop(name).text)
            times = {other: len(re.findall(as_a_word(other), text)) for other in reads[name]}
            sizes[name] = len(text) + sum(times[other] * sizes[other] for other in reads[name])
            if sizes[name] > _EXPANDED_VALUE:
                limit = f"the limit of {_EXPANDED_VALUE:,} characters"
                yield Flaw(("values", name), f"with the values that it reads, '{name}' is past {limit}")
                return
    if waiting:
        trail = [next(iter(waiting))]
        while trail[-1] not in trail[:-1] and not waiting.keys().isdisjoint(reads[trail[-1]]):
            trail.append(next(each for each in reads[trail[-1]] if each in waiting))
        fault = f"these values go round in a cycle: {' -> '.join(trail)}"
        deep = f"'{trail[0]}' is past the limit of {_NESTED_VALUES} values, each read by the next"
        yield Flaw(("values", trail[0]), fault if trail[-1] in trail[:-1] else deep)


def _unknown(path: Path, kind: str, name: str | None, known: Iterable[str]) -> Flaws:
    if name is not None and not match(name, known):
        yield Flaw(path, f"there is no {kind} called '{name}'{hint(name, known)}")


def _dice_faults(path: Path, dice: DiceKeys, *usual: DiceKeys) -> Flaws:
    sides = dice.sides.constant if dice.sides else None
    if dice.sides and dice.faces:
        yield Flaw((*path, "faces"), "a die has 'sides' or 'faces', not both")
    elif len(dice.faces) > limits.SIDES or (sides is not None and not 1 <= sides <= limits.SIDES):
        fault = f"a die has from 1 to the limit of {limits.SIDES} sides"
        yield Flaw((*path, "faces" if dice.faces else "sides"), fault)
    if dice.keep and (dice.keep.best is None) == (dice.keep.worst is None):
        yield Flaw((*path, "keep"), "'keep' takes 'best' or 'worst', as in keep: {best: 3}")
    if dice.retry and not any(each.success_on for each in (dice, *usual)):
        yield Flaw((*path, "retry"), "'retry' rolls a miss again, so the dice need a 'success_on'")
    if isinstance(dice, DiceKind) and (dice.keep or dice.retry):
        yield Flaw(path, "'keep' and 'retry' are for a whole roll; put them beside 'kinds'")
    yield from _name_faults((*path, "count"), dice.count, (*READINGS, "count", "faces", "added"))


def _step_faults(path: Path, step: StepKeys, file: GameFile, own: Mapping[str, str]) -> Flaws:
    verbs = step.verbs or ["then"] * bool(step.then)
    if len(verbs) != 1:
        apart = f"a step has one verb, and this has {listed(verbs)}; start each with its own '-'"
        yield Flaw(path, apart if verbs else f"this step needs a verb: {listed(STEP_VERBS, 'or')}")
        return
    verb = verbs[0]
    yield from stray_keys(path, step, verb, _STEP_KEYS)
    if verb in ("let", "ask"):
        taken = _TAKEN.union(own, FACTS, _OF_THE_ENGINE).difference(_RESULTS)
        yield from _name_faults((*path, verb), step.let or [step.ask or ""], taken)
    yield from _unknown((*path, "do"), "routine", step.do, file.routines)
    yield from _unknown((*path, "track"), "track", step.track, file.tracks)
    if verb in ("roll", "reroll"):
        yield from _roll_faults(path, step, file)
    elif verb == "ask":
        yield from _choice_faults(path, step, file)
    elif verb == "table" and not step.rows:
        yield Flaw(path, "a table needs 'rows', as in rows: {1..3: [{hurt: 1}], 4+: [{damage: 2}]}")
    elif verb == "let" and (step.succeeds or step.or_miss) and not step.against:
        yield Flaw(path, "this needs 'against': the number that the value must reach")
    elif verb == "let" and step.or_miss and isinstance(step.succeeds or step.against, Table):
        yield Flaw(path, "'or_miss' cannot go by a table; name the table's value in an earlier 'let'")


def _roll_faults(path: Path, step: StepKeys, file: GameFile) -> Flaws:
    if (step.dice is None) == (not step.kinds):
        example = "dice: 3" if step.roll else "dice: face < 5"
        yield Flaw(path, f"this needs either 'dice' or 'kinds', as in {example}")
    yield from _name_faults((*path, "kinds"), step.kinds, ("count", "faces", "added"))
    if step.roll:
        yield from _name_faults((*path, "roll"), [step.roll], (*_BEFORE_A_DOT, *map(fold, file.tracks)))
        yield from _unknown((*path, "modified"), "kind of dice", step.modified, step.kinds)
        yield from _dice_faults(path, step, file.dice)
    main = fold(step.modified or next(iter(step.kinds), ""))
    for name, kind in step.kinds.items():
        if isinstance(kind, DiceKind) and step.reroll:
            yield Flaw((*path, "kinds", name), "a reroll says only which faces, as in face < 5")
        elif isinstance(kind, DiceKind):
            yield from _dice_faults((*path, "kinds", name), kind, step, file.dice)
            if kind.replaces and fold(name) == main:
                yield Flaw((*path, "kinds", name), "the main kind cannot replace itself; list another first")


def _choice_faults(path: Path, step: StepKeys, file: GameFile) -> Flaws:
    for key in ("then", "up_to", "cost") if step.options else ("then",) if step.up_to else ():
        if getattr(step, key):
            fix = "give it to an option" if step.options else f"add a step with 'when: {step.ask} > 0'"
            yield Flaw((*path, key), f"this choice is no yes or no, so it cannot have '{key}'; {fix}")
    if fold(step.ask or "") == "defence" and not (step.options and step.by == "target"):
        yield Flaw(path, "the choice 'defence' needs 'by: target' and 'options'; or call it otherwise")
    if len(step.options) > limits.OPTIONS or (step.up_to and (step.up_to.constant or 0) > limits.OPTIONS):
        yield Flaw(path, f"this choice is past the limit of {limits.OPTIONS} options")
    costs: dict[Path, Any] = {(*path, "options", name): each.cost for name, each in step.options.items()}
    for place, cost in (costs | {path: step.cost}).items():
        for what in cost:
            yield from _unknown((*place, "cost", what), "resource", what, (*file.resources, "ap"))


class GameChecker(Checker):
    """Whether each formula of a game that could be made reads only names that have a value there."""

    def __init__(self, file: GameFile, known: Vocabulary, lent: Iterable[str]) -> None:
        """`lent` are the values that the game's parts give to its steps."""
        super().__init__(Definitions(conditions=file.conditions, actions=file.actions), known)
        self._file, self._lent = file, frozenset(lent)
        self._paths = step_paths(file)

    def game(self, programs: Mapping[tuple[str, ...], Program]) -> Flaws:
        file, names = self._file, self._known.game
        if flaws := list(self.formulas(("values",), file.values, _IN_A_STEP)):
            yield from flaws
            return  # or every formula that reads one would say the same
        yield from self._of_a_sheet()
        for name in ("sprint", "free_attacks", "bought_dice"):
            yield from self._of_the_rules((name,), getattr(file, name))
        for name, trait in file.traits.items():
            for number, amounts in enumerate(trait.modify):
                path = ("traits", name, "modify", number)
                for what in (what for what in amounts if what != WHEN):
                    if what not in self._known.of("modifiers"):
                        yield Flaw((*path, what), self._known.unknown("modifiers", what))
                    scope = evolve(vocabulary.in_modifier(what, names), steps=names.step_values | names.rolls)
                    yield from self.formulas(path, {what: amounts[what], WHEN: amounts.get(WHEN)}, scope)
        yield from self._initiative()
        yield from self.definitions()
        for key, program in programs.items():
            yield from self._program(key, program)
        yield from self._fixed_faces(programs.values())

    def formulas(self, path: Path, value: Any, scope: FormulaPlace, **more: Iterable[str]) -> Flaws:
        """`explode: 6` would hold for every face, which nobody means."""
        yield from super().formulas(path, value, scope, **_READ_FACES | more)
        is_number = isinstance(value, Formula) and value.text.isdigit() and value.constant
        if is_number and "face" in scope.names and "count" not in path:
            yield Flaw(path, f"'{path[-1]}' says which faces, as in face == {value}; for all, write true")

    def _fixed_faces(self, programs: Iterable[Program]) -> Flaws:
        """Faults that show where neither a die nor the faces that a key picks depend on a sheet."""
        picks: dict[Path, bool] = {}
        for step in (step for program in programs for step in program.steps if step.verb == "roll"):
            for kind, place, faces, picked in self._picked_faces(step):
                picks[place] = picks.get(place) or bool(picked) or not faces
                counts = (f"{step.name}{of}.count.{n}" for n in picked for of in ("", f".{fold(kind)}"))
                is_counted = place[-1] == "roll_on" and not step.program.all_reads.isdisjoint(counts)
                if is_counted and not Die(faces, roll_on=picked).shows_it_rolled_on:
                    fault = "a total does not show which face rolled on, so count() would miss it"
                    yield Flaw(place, f"{fault}; roll on only the highest face, or use 'explode'")
        for place in (place for place, holds in picks.items() if not holds):
            yield Flaw(place, f"'{place[-1]}' holds for no face of its dice; check it against their 'sides'")

    def _picked_faces(self, step: Step) -> Iterator[tuple[str, Path, tuple[int, ...], frozenset[int]]]:
        """For each kind of dice, and each key that reads only `face`: the die's faces, and those it picks."""
        path = self._paths.get(step.written, ("test",))
        for name, kind in step.keys.kinds.items() or [("", Formula("0"))]:
            layers = {(*path, "kinds", name): kind, path: step.keys, ("dice",): self._file.dice}
            dice = {at: keys for at, keys in layers.items() if isinstance(keys, DiceKeys)}
            die = next((keys for keys in dice.values() if keys.faces or keys.sides), DiceKeys())
            faces = die.faces or tuple(range(1, ((die.sides.constant or 0) if die.sides else 6) + 1))
            for key in _PICK_FACES:
                at = next((at for at in dice if getattr(dice[at], key)), path)
                if (test := getattr(dice[at], key)) and test.names == {"face"}:
                    names = (SheetNames(self._known.game, Sheet(), Rules(), {"face": face}) for face in faces)
                    yield name, (*at, key), faces, frozenset(compress(faces, map(test, names)))

    def _early(self, path: Path, formula: Formula | None, *more: str) -> Flaws:
        """A formula that is read from a sheet alone."""
        return self.formulas(path, formula, FormulaPlace(f"in '{path[-1]}'", frozenset(more), _NONE))

    def _of_a_sheet(self) -> Flaws:
        file = self._file
        for name, track in file.tracks.items():
            yield from self._early(("tracks", name, "size"), track.size)
            yield from self._early(("tracks", name, "tier_at"), track.tier_at, "tier", "hp")
            yield from self._early(("tracks", name, "recovers"), track.recovers, "hp", "hp_left")
            for other, share in track.overflow.items():
                yield from self._early(("tracks", name, "overflow", other), share, "excess")
        for name, resource in file.resources.items():
            yield from self._early(("resources", name, "size"), resource.size)
        for name, armour in file.armour_against.items():
            yield from self._early(("armour_against", name), armour)
        yield from self._early(("penalty",), file.penalty, "hp", "hp_left", "tier")
        for key in ("attack_cost", "two_handed"):
            yield from self._early((key,), getattr(file, key), "weapon")

    def _of_the_rules(self, path: Path, formula: Formula | None) -> Flaws:
        yield from self._early(path, formula)
        uses = formula.uses if formula else ()
        if any(use.owner != "rules" and not (use.beside or "").startswith("=") for use in uses):
            yield Flaw(path, f"'{path[-1]}' is the same for everyone, so it can read only house rules")

    def _initiative(self) -> Flaws:
        path, initiative = ("initiative",), self._file.initiative
        scope = FormulaPlace("in initiative", steps=_NONE)
        for key in ("base", "ties"):
            yield from self._early((*path, key), getattr(initiative, key))
        yield from self._of_the_rules((*path, WHEN), initiative.when)
        if initiative.roll:
            dice = DiceKeys(**{key: getattr(initiative, key) for key in _OF_DICE})
            rolled = evolve(scope, steps=frozenset(["roll"]))
            yield from self.formulas((*path, "roll"), initiative.roll, scope)
            yield from self.formulas(path, dice, scope)
            yield from self.formulas((*path, "score"), initiative.score, rolled)

    def _program(self, path: Path, program: Program) -> Flaws:
        known, asked = set(self._lent), set[str]()
        for step in program.steps:
            place = self._paths.get(step.written)
            if place:  # else it is one of the usual steps of a test
                yield from self._step(place, step, evolve(_IN_A_STEP, steps=frozenset(known)))
            elif step.name == "net" and "successes" not in known:
                yield Flaw(path, "a test must name its 'successes', as in let: {successes: test.hits}")
            if step.name in {"ask": known, "let": asked}.get(step.verb, ()):
                fault = f"'{step.title}' is also a choice or a value; give each choice its own name"
                yield Flaw(place or path, fault)
            asked.update([step.name] * (step.verb == "ask"))
            known.update([step.name] * (step.verb in ("let", "roll", "ask")))
            if step.verb == "damage" and path == ("test",):
                yield Flaw(place or path, "a test has no target to damage; for the roller, write 'hurt'")

    def _step(self, path: Path, step: Step, scope: FormulaPlace) -> Flaws:
        keys = step.written
        if step.keys is not keys:  # it stands for a `when`, a table's number, or `or_miss`
            key = {"flag": WHEN, "let": "table"}.get(step.verb)
            yield from self.formulas((*path, key), getattr(keys, key), scope) if key else ()
            return
        value: Any = {step.verb: {step.title: step.formula}} if step.formula else {}  # each is a step apart
        words = (*map(fold, keys.options), "largest") if keys.options else (YES, NO)
        more = {
            **dict.fromkeys(("dice", "kinds"), ("face" if step.rolled_by else "modifiers",)),
            **dict.fromkeys(("let", "damage"), ("modifiers",)),
            "succeeds": (step.name,),
            "default": words,
        }
        yield from self.formulas(path, evolve(keys, when=step.when, **value), scope, **more)
        yield from self._effects((*path, "effects"), keys.effects, scope.having("damage"), Role.TARGET)
        for name, option in keys.options.items():
            for number, refusal in enumerate(option.unless):
                yield from self.formulas((*path, "options", name, "unless", number), refusal, scope)
        for number, name in enumerate(keys.takes or ()):
            if name not in _TAKEABLE:
                yield Flaw((*path, "takes", number), f"a step cannot take '{name}'{hint(name, _TAKEABLE)}")
        if step.verb == "roll":
            yield from self.formulas(("dice",), self._file.dice, scope.having("modifiers"))
        for name in keys.kinds:
            if step.rolled_by and not match(name, kinds := step.rolled_by.keys.kinds):
                fault = f"'{step.title}' has no dice called '{name}'{hint(name, kinds)}"
                yield Flaw((*path, "kinds", name), fault)
