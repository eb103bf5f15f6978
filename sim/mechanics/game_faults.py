"""What is wrong with a game's file that must be mended before a game can be made of it at all."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from attrs import fields

from fistful.sim.mechanics.checking import Flaw, Flaws, Path
from fistful.sim.mechanics.game_file import (
    STEP_VERBS,
    DiceKeys,
    DiceKind,
    GameFile,
    Setting,
    StepKeys,
    Steps,
)
from fistful.sim.mechanics.game_names import FACTS, SITUATION, WEAPON_FACTS
from fistful.sim.mechanics.scopes import RESERVED
from fistful.sim.mechanics.sheet_names import GEAR_SLOTS
from fistful.sim.model.die import READINGS
from fistful.sim.model.formula import ROLES, Formula, Table
from fistful.sim.model.gear import Armour, Spell, Weapon
from fistful.sim.model.sheet import Rules, Sheet
from fistful.sim.util import limits
from fistful.sim.util.keys import default_of
from fistful.sim.util.words import fold, hint, listed, match

_OF_DICE = tuple(each.name for each in fields(DiceKeys))
_STEP_KEYS = {
    "roll": ("by", "dice", "kinds", "takes", "modified", "purpose", "label", *_OF_DICE),
    "reroll": ("dice", "kinds"),
    "let": ("by", "takes", "at_least", "show", "against", "succeeds", "or_miss"),
    "ask": ("by", "then", "options", "up_to", "cost", "default", "always"),
    "mishap": ("by", "loses_ap"),
    "damage": ("track",),
    "hurt": ("by", "track"),
    "grant": ("by",),
    "effects": ("by",),
    "table": ("rows",),
    "then": ("then",),
}
"""The keys that each verb takes, besides `when`."""
_BEFORE_A_DOT = ("rules", "skills", "weapon", "hp", *ROLES)
_TAKEN = frozenset((*RESERVED, *SITUATION, *_BEFORE_A_DOT, "face", "excess", "modifiers", "pool", "tn"))
"""What no attribute, value, track or resource can be called."""
_RESULTS = ("successes", "net", "defence")
"""Those of them that steps give a value to."""
_OF_THE_ENGINE = ("label", "purpose", "attacking", "free", "bought", "luck", "option")
"""Facts of an attack that no formula reads, and that a value of the same name would replace."""
_NESTED_VALUES, _EXPANDED_VALUE = 6, 10 * limits.FORMULA_LENGTH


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


def _name_faults(
    path: Path, names: Iterable[str], taken: Iterable[str], most: int = limits.GAME_NAMES
) -> Flaws:
    for number, name in enumerate(names, 1):
        if number == most + 1:
            yield Flaw((*path, name), f"this is past the limit of {most} names under '{path[-1]}'")
        elif not re.fullmatch(r"[^\W\d]\w*", fold(name)):
            fix = "use letters, digits and spaces, and start with a letter"
            yield Flaw((*path, name), f"a formula could not read '{name}'; {fix}")
        elif fold(name) in taken:
            yield Flaw((*path, name), f"'{name}' already means something in Fistful; call this otherwise")


def _keys(record: type) -> set[str]:
    return {each.name for each in fields(record)}


def _sheet_faults(file: GameFile) -> Flaws:
    taken = {
        "attributes": _TAKEN,
        "sheet": {*_TAKEN, *_keys(Sheet), "like", "description", "rating", "count"},
        "weapon": _keys(Weapon).union(WEAPON_FACTS) - {"type"},
        "spell": _keys(Spell) - {"type"},
        "rules": _keys(Rules),
        **dict.fromkeys(GEAR_SLOTS, _keys(Armour) | {"carried", "type", "skill", "cost", "when"}),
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
    if setting.one_of:
        fits = default in words or (default is None and words)
        return (
            None if fits else f"the default of '{name}' must be one of its words{hint(str(default), words)}"
        )
    if isinstance(default, str):
        return f"'{default}' is no number; for a word, write {{default: {default}, one_of: [{default}, ...]}}"
    if (low := default if setting.min is None else setting.min) is not None and default is not None:
        return (
            None if low <= default <= setting.max else f"the default of '{name}' is outside its min and max"
        )
    return None


def _track_faults(file: GameFile) -> Flaws:
    yield from _name_faults(
        ("tracks",), file.tracks, _TAKEN - {"hp"} | {"ability", "mp", *GEAR_SLOTS}, limits.TRACKS
    )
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
            times = (
                len(re.findall(rf"(?<![^\W_]){re.escape(other)}(?![^\W_])", text)) for other in reads[name]
            )
            sizes[name] = len(text) + sum(
                n * sizes[other] for n, other in zip(times, reads[name], strict=True)
            )
            if sizes[name] > _EXPANDED_VALUE:
                limit = f"the limit of {_EXPANDED_VALUE:,} characters"
                yield Flaw(("values", name), f"with the values that it reads, '{name}' is past {limit}")
                return
    if waiting:
        trail = [next(iter(waiting))]
        while trail[-1] not in trail[:-1] and (
            later := [each for each in reads[trail[-1]] if each in waiting]
        ):
            trail.append(later[0])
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
        yield Flaw(
            (*path, "faces" if dice.faces else "sides"),
            f"a die has from 1 to the limit of {limits.SIDES} sides",
        )
    if dice.keep and (dice.keep.best is None) == (dice.keep.worst is None):
        yield Flaw((*path, "keep"), "'keep' takes 'best' or 'worst', as in keep: {best: 3}")
    if dice.retry and not any(each.success_on for each in (dice, *usual)):
        yield Flaw((*path, "retry"), "'retry' rolls a miss again, so the dice need a 'success_on'")
    if isinstance(dice, DiceKind) and (dice.keep or dice.retry):
        yield Flaw(path, "'keep' and 'retry' are for a whole roll; put them beside 'kinds'")
    yield from _name_faults(
        (*path, "count"), dice.count, (*READINGS, "count", "faces", "added"), limits.KINDS
    )


def _step_faults(path: Path, step: StepKeys, file: GameFile, own: Mapping[str, str]) -> Flaws:
    verbs = step.verbs or ["then"] * bool(step.then)
    if len(verbs) != 1:
        apart = f"a step has one verb, and this has {listed(verbs)}; start each with its own '-'"
        yield Flaw(path, apart if verbs else f"this step needs a verb: {listed(STEP_VERBS, 'or')}")
        return
    verb = verbs[0]
    for each in fields(StepKeys):
        takers = [taker for taker, keys in _STEP_KEYS.items() if each.name in keys]
        if takers and verb not in takers and getattr(step, each.name) != default_of(each):
            takers = [taker for taker in takers if taker != "then"]
            yield Flaw((*path, each.name), f"'{each.name}' goes with {listed(takers, 'or')}, not with {verb}")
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
    yield from _name_faults((*path, "kinds"), step.kinds, ("count", "faces", "added"), limits.KINDS)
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
