"""The names that one game lends to formulas and to a designer's mechanics, worked out from its file."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from fistful.sim.mechanics.game_file import DiceKeys, GameFile, Refill, Resource, Track
from fistful.sim.mechanics.program import DEFENCE, NONE, Program, Step, names_read
from fistful.sim.model import dice, die, sheet
from fistful.sim.model.formula import WORDS, Formula
from fistful.sim.util.keys import field_names
from fistful.sim.util.words import fold

COMMON_NAMES = ("hp", "hp_left", "tier", "ap", "speed", "moved")
"""What a formula can read of a fighter in every game, besides `size`, `terrain` and own numbers."""
_OF_DEFENDING = ("in_cover", "engaged", "helpless", "caught_out", "two_handed", "defences")
SITUATION = ("penalty", "initiative", *_OF_DEFENDING)
"""More of the same. A designer's own number or skill of one of these names comes first."""
_BEFORE_THE_ROLL = ("distance", "melee", "ranged", "spell", "weapon", "type", "cell")
IN_HAND = frozenset((*_BEFORE_THE_ROLL, "defence", "roll", "successes", "net", "damage"))
"""What a formula can read of the attack in hand, in every game."""
FACTS = ("armed", "nonlethal", "grappling", "escaping", "pool", "against", "tn")
"""More of the same, which a game's own name replaces."""
WEAPON_FACTS = ("skill", "reach", "range", "min_range", "ranged", "unarmed", "types", "in_both_hands")
COMMON_BANS = ("act", "move", "defend", "weapons")
COMMON_MODIFIERS = ("attack", "test", "rolls", "damage", "damage_taken", "ap", "speed")
DICE_MODIFIERS = ("success_on", "reroll", "explode")
_OF_FISTFULLA6 = {
    **dict.fromkeys(("av", "pierce", "mobility", "encumbrance", "edge", "blunt"), "armour of that kind"),
    **dict.fromkeys(("body", "constitution", "strength", "dexterity", "reflexes"), "such attribute"),
    **dict.fromkeys(("intelligence", "charisma", "magic", "might"), "such attribute"),
    **dict.fromkeys(("dodge", "block", "parry"), "such defence"),
    **dict.fromkeys(DICE_MODIFIERS, "dice variants"),
    "impair": "attributes",
    "mp": "MP",
    "cast": "spells",
    "penalty": "wound penalty",
    "nonlethal": "non-lethal damage",
    "oddity": "oddities",
}


def _by_fold(named: Mapping[str, Any]) -> dict[str, Any]:
    return {fold(name): each for name, each in named.items()}


class GameNames:
    """Every name here is folded, as formulas have it."""

    def __init__(
        self, file: GameFile, programs: Sequence[Program], lent: Iterable[str], weapon: type
    ) -> None:
        """`lent` are the values that the game's parts give to its steps."""
        steps = [step for program in programs for step in program.steps]
        self._file, self._steps = file, steps
        self.attributes = tuple(map(fold, file.attributes))
        self.conditions, self.actions = tuple(file.conditions), tuple(file.actions)
        self.sheet_numbers = tuple(map(fold, file.sheet))
        self.values: dict[str, Formula] = _by_fold(file.values)
        self.modifiable = frozenset((*self.attributes, *self.sheet_numbers, *self.values, "penalty"))
        """A fighter's numbers that traits can add to."""
        self.tracks: dict[str, Track] = _by_fold(file.tracks)
        self.sizes: dict[str, Resource] = {"ap": Resource(name="ap", size=Formula("1"), refills=Refill.ROUND)}
        self.sizes |= _by_fold(file.resources)
        self.resources = ("ap", "movement", *(each.name for each in file.resources.values()))
        """What can be paid and gained, besides own numbers."""
        self.rolls = frozenset(step.name for step in steps if step.verb == "roll")
        self.step_values = frozenset(lent).union(*(program.names for program in programs))
        self.attack_values = programs[0].names
        self.words = frozenset(step.name for step in steps if step.keys.options) | WORDS
        """The names that hold a word, and no number."""
        own = {*self.attributes, *self.sheet_numbers, *self.values, *self.tracks, *self.sizes}
        self.facts = IN_HAND | {name for name in FACTS if name not in own}
        self.of_a_fighter = tuple(sorted(own.difference(self.attributes, self.tracks, ("ap",))))
        named = (*file.attributes, *file.sheet, *file.values, *(step.title for step in steps))
        self.spelling = {fold(name): name for name in named} | {"penalty": "wounds"}
        self.spelling |= _by_fold(file.story.terms)

        reads = names_read(file).union(*(program.all_reads for program in programs))
        read_skills = (name.rpartition(".")[2] for name in sorted(reads) if "skills." in name)
        self.skills = tuple(dict.fromkeys((*file.skills, *read_skills)))
        """Those that the rules name."""
        defence = programs[0].choices.get(DEFENCE)
        self.defences = tuple(defence.keys.options) if defence else ()
        answers = tuple(name for name in self.defences if name != NONE)
        self.bans = (*COMMON_BANS, *["cast"] * (file.spell is not None), *answers)
        self.damage_types = (*file.armour_against, sheet.PURE)
        mp = ["mp"] if "mp" in own else []
        numbers = (*field_names(weapon), *WEAPON_FACTS, *map(fold, file.spell or ()), "ap", *mp)
        not_numbers = ("type", "modifiers", "traits", "actions", "cost", "when")
        self.weapon_numbers = tuple(name for name in dict.fromkeys(numbers) if name not in not_numbers)
        replaceable = any(step.keys.damage and "modifiers" in step.keys.damage.names for step in steps)
        self.formulas = ("hp", "initiative", "ap", "speed", *mp, *["damage"] * replaceable)
        """The keys of `rules.formulas`."""

        rolling = [step for step in programs[0].steps if step.verb == "roll" and "rolls" in step.counts_as]
        counts_hits = any(file.dice.success_on or step.keys.success_on for step in rolling)
        modifiers = (
            *COMMON_MODIFIERS,
            *(name for step in steps if step.verb != "flag" for name in step.takes),
            *answers,
            *self.values,
            *self.sheet_numbers,
            *["penalty"] * (file.penalty.constant != 0),
            *("av", "pierce") * bool(file.armour_against),
            *DICE_MODIFIERS * counts_hits,
        )
        self.modifiers = tuple(dict.fromkeys(modifiers))
        """What a trait can modify, besides attributes."""
        has = {*own, *self.modifiers, *self.bans, *self.step_values, *self.weapon_numbers, *self.damage_types}
        has |= {step.name for step in steps} | {"impair" * bool(self.attributes)}
        has |= {"nonlethal" for track in file.tracks.values() if track.nonlethal}
        self.lacks = {name: what for name, what in _OF_FISTFULLA6.items() if name not in has}
        """Names of the default game, each with what this one lacks for it."""
        self.phrases = self._phrases(steps)
        """What follows a modifier's amount in words, where it adds to a value and not to dice."""

    @cached_property
    def parts(self) -> dict[str, tuple[str, ...]]:
        """What can follow a dot after `weapon`, `rules`, a track, or something that is worn."""
        file = self._file
        worn = {slot: getattr(file, slot) for slot in ("armour", "shield", "natural")}
        return {
            "weapon": self.weapon_numbers,
            "rules": tuple(map(fold, file.rules)),
            **dict.fromkeys(("hp", *self.tracks), ("size", "lost", "left")),
            **{slot: (*map(fold, keys), "carried") for slot, keys in worn.items() if keys is not None},
        }

    @cached_property
    def readings(self) -> dict[str, tuple[str, ...]]:
        """What can follow a dot after a roll or a choice."""
        found: dict[str, dict[str, None]] = {}
        for step in self._steps:
            if step.verb == "ask" and step.keys.options:
                found.setdefault(step.name, {})["dice"] = None
            elif step.verb == "roll":
                kinds = [each for each in step.keys.kinds.values() if isinstance(each, DiceKeys)]
                layers = (step.keys, *kinds, *[self._file.dice] * (step.keys.purpose != dice.INITIATIVE))
                counts = (fold(name) for keys in layers for name in keys.count)
                usual = die.READINGS if any(keys.success_on for keys in layers) else die.READINGS[1:]
                own = (*counts, *sorted(usual, key=lambda name: name not in (die.HITS, die.SUM)), "count(6)")
                of_kinds = (f"{fold(kind)}.{each}" for kind in step.keys.kinds for each in own)
                found.setdefault(step.name, {}).update(dict.fromkeys((*own, *of_kinds)))
        return {name: tuple(each) for name, each in found.items()}

    @cached_property
    def words_of(self) -> dict[str, tuple[str, ...]]:
        """The choices, house rules and keys that hold a word, each with those that it can be."""
        file = self._file
        found: dict[str, tuple[str, ...]] = {}
        for step in (each for each in self._steps if each.keys.options):
            found[step.name] = (*found.get(step.name, ()), *step.keys.options)
        for slot in ("rules", "weapon", "armour", "shield", "sheet"):
            for name, setting in (getattr(file, slot) or {}).items():
                if setting.one_of and setting.one_of != ("attributes",):
                    found[f"{slot}.{fold(name)}".removeprefix("sheet.")] = setting.one_of
        return {name: tuple(dict.fromkeys(map(fold, words))) for name, words in found.items()}

    def _phrases(self, steps: Iterable[Step]) -> dict[str, str]:
        uses = {"attack": " on attacks", "test": " on tests", "rolls": " on every roll", DEFENCE: ""}
        lets = (step for step in reversed(list(steps)) if step.verb == "let")
        usual = {what: step.title + uses[what] for step in lets for what in step.takes if what in uses}
        return usual | _by_fold(self._file.story.modifiers)

    def is_of_the_attack(self, name: str) -> bool:
        """Whether a name, with its dots, belongs to the attack in hand and not to a fighter."""
        head, dot, _ = name.partition(".")
        if dot:
            return head in self.rolls or head in self.step_values
        return name in self.facts or name in self.step_values
