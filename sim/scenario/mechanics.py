"""A scenario's own traits, conditions, terrain and actions: their keys, and their `Definitions`."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Any
from unicodedata import category

from attrs import evolve

from fistful.sim.grid import BUILT_IN, Ground
from fistful.sim.mechanics import definition_set, game_names
from fistful.sim.mechanics.checking import Checker, Flaw, Severity, sheet_flaws
from fistful.sim.mechanics.definitions import Action, Barrier, Condition, Moment, OwnTerrain, Trait
from fistful.sim.mechanics.sheet_names import formulas_of, left_to_formulas, with_formula_values
from fistful.sim.mechanics.vocabulary import RESERVED, Vocabulary
from fistful.sim.model.sheet import Rules, Sheet
from fistful.sim.rules.game import Game
from fistful.sim.scenario.nodes import Misfit, Node, Report, quoted
from fistful.sim.scenario.scalars import Context, Name, Shape, Text, Whole, misfit, words
from fistful.sim.scenario.shapes import Field, ListOf, Named, RecordShape
from fistful.sim.util import limits
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold, is_blank, match, printable

LISTS = ("damage_types", "skills", "shared_numbers")
"""Top-level lists, which gain the items of an included file's."""


class Mark(Shape):
    def read(self, node: Node, report: Report) -> str:
        wanted = "one character"
        if node.value is None:
            raise misfit(node, wanted, "; put it in quotes")
        mark = words(node, wanted)
        if len(mark) != 1 or is_blank(mark) or printable(mark) != mark or category(mark)[0] in "CM":
            raise misfit(node, f"{wanted} that can be seen")
        if mark in BUILT_IN:
            raise Misfit(f"'{mark}' is the mark of the built-in {BUILT_IN[mark].name}; choose another")
        return mark


class _Colour(Text):
    def read(self, node: Node, report: Report) -> str:
        colour = super().read(node, report)
        if node.value is None or not re.fullmatch(r"|#([0-9a-fA-F]{3}){1,2}|[A-Za-z][\w -]{0,30}", colour):
            raise misfit(node, "a colour such as red or '#c04000'", "; a '#' needs quotes")
        return colour


class _Definition(RecordShape):
    def read(self, node: Node, report: Report) -> dict[str, Node] | None:
        if "true" in node.entries and "on" not in node.entries:  # what a YAML 1.1 tool makes of `on`
            node = node.without("true").having(node.child("true").holding(node.get("true"), "on"))
        return super().read(node, report)

    def unknown(self, entry: Node, parent: Node) -> str:
        message, key = super().unknown(entry, parent), fold(entry.name)
        fixes: dict[str, str] = {
            **dict.fromkeys(("lasts", "stacks", "until"), "only a condition has it"),
            **(dict.fromkeys(Moment, "a moment goes under 'on'") if "on" in self.fields else {}),
            "when": "put it beside the amounts in 'modify', or in an effect",
        }
        return f"{message.rpartition(';')[0]}; {fixes[key]}" if key in fixes else message


_MARK = Field(Mark(), keys_of(OwnTerrain)["mark"][1].help, required=True)
_COLOUR = Field(_Colour(), keys_of(OwnTerrain)["colour"][1].help)
_TERRAIN = _Definition(OwnTerrain, mark=_MARK, colour=_COLOUR)
KEYS = {
    "damage_types": Field(ListOf(Name()), "Types of damage of your own, which meet no armour."),
    "skills": Field(ListOf(Name()), "Skills that formulas may read, though no sheet or gear names them."),
    "numbers": Field(Named(Whole(0, limits.RESULT)), "Numbers of your own, each with its default."),
    "shared_numbers": Field(ListOf(Name()), "Those of your numbers that a whole team has as one."),
    "traits": Field(Named(_Definition(Trait)), "What changes numbers and reacts to moments."),
    "conditions": Field(Named(_Definition(Condition)), "Traits that come and go."),
    "actions": Field(Named(_Definition(Action)), "More things to do on a turn."),
    "terrain": Field(Named(_TERRAIN), "Ground of your own, each with its mark for the map."),
}


def has_formulas(rules: Rules, gear: Iterable[Any]) -> bool:
    priced = any(getattr(item, "cost", None) or getattr(item, "when", None) for item in gear)
    return priced or bool(formulas_of(rules))


def with_spare_marks(earlier: Node, later: Node) -> Node:
    """The `terrain` of an earlier file, with a spare mark in place of each that a later file takes."""
    taken = {str(entry.get("mark")) for entry in later}
    used = taken | {str(entry.get("mark")) for entry in earlier}
    spare = (mark for mark in map(chr, chain(range(0x3B1, 0x3CA), count(0x4E00))) if mark not in used)
    losers = (each for each in earlier if each.get("mark") is not None and str(each.get("mark")) in taken)
    return earlier.having(*(each.having(each.child("mark").holding(next(spare))) for each in losers))


def grounds_in(clean: Node) -> tuple[Ground, ...]:
    """A fight's own terrain as the map knows it. A map is read before the definitions can be made."""
    grounds = []
    for each in clean.child("terrain"):
        blocks = each.child("blocks").plain() or ()
        cost = None if Barrier.MOVEMENT in blocks else each.get("cost", 1)
        opaque, hazard = Barrier.SIGHT in blocks, bool(each.child("on").get(Moment.ENTER))
        if mark := each.get("mark"):
            grounds.append(Ground(each.name, mark, cost, opaque, hazard, each.get("colour", "")))
    return tuple(grounds)


class Mechanics:
    """Reads those of one fight. Sheets need only their names, and the definitions need the sheets."""

    def __init__(self, tree: Node, game: Game, report: Report) -> None:
        """`tree` is clean."""
        self._tree, self._game, self._report = tree, game, report
        self._well_formed = not report.problems
        defined = {key: [entry.name for entry in tree.child(key)] for key in (*KEYS, "templates")}
        defined |= {key: [item.value for item in tree.child(key).items if item.value] for key in LISTS}
        self.known = Vocabulary(game.title, game.names, defined)
        self.definitions = game.blank_definitions

    def read(self, context: Context, rules: Rules, sheets: Sequence[Sheet]) -> None:
        """Make the definitions, and check them. `sheets` are all of the run's so far."""
        tree, known, file = self._tree, self.known, self._game.file
        gear = [(section, item) for section, items in context.library.items() for item in items.values()]
        defined = file.conditions or file.actions or any(tree.get(key) for key in KEYS if key != "skills")
        if not (defined or has_formulas(rules, (item for _, item in gear))):
            return
        self._learn(context, sheets)
        built = {key: KEYS[key].shape.build(tree.child(key), context) for key in KEYS if tree.get(key)}
        for section in built.keys() & definition_set.SECTIONS:
            built[section] = {name: each for name, each in built[section].items() if each}
        own_types = (n for n in known.of("damage types").values() if n not in known.game.damage_types)
        built["damage_types"] = tuple(own_types)
        own = evolve(self.definitions, **built, shadows=self._shadows())
        conditions, actions = {**file.conditions, **own.conditions}, {**file.actions, **own.actions}
        self.definitions = evolve(own, conditions=conditions, actions=actions, given=self._game.given)
        checker = Checker(own, known)
        self._tell(tree, chain(checker.definitions(), checker.rules(rules)))
        for section, item in gear:
            self._tell(tree, checker.gear((section, item.name), item))
        self._check_clashes()

    def _shadows(self) -> frozenset[str]:
        """A designer's numbers and skills keep their meaning when a game has a value of the same name."""
        game, own = self._game.names, {*self.known.of("numbers"), *self.known.of("skills")}
        theirs = {*game_names.SITUATION, *game.facts, *game.step_values, *game.values}
        return frozenset(own & theirs - RESERVED - {"mobility", "encumbrance", "guard"})

    def _learn(self, context: Context, sheets: Sequence[Sheet]) -> None:
        known = self.known
        for section, items in context.library.items():
            known.learn("skills", filter(None, (getattr(item, "skill", None) for item in items.values())))
            if section in ("weapons", "spells"):
                known.learn("gear", (item.name for item in items.values()))
        known.learn("weapons", (item.name for item in context.library.get("weapons", {}).values()))
        known.learn("skills", (name for sheet in sheets for name in sheet.skill_names))
        if "weapons" not in context.library:  # moves are on sheets, so `skills` may list those of the absent
            listed = (item.value for item in self._tree.child("skills").items)
            moves = (*(item.name for sheet in sheets for item in sheet.gear), *listed)
            known.learn("gear", moves)
            known.learn("weapons", moves)

    def settled(self, node: Node, sheet: Sheet, rules: Rules) -> Sheet:
        """The sheet that `node` made, with the numbers that it leaves to `rules.formulas`."""
        sheet = left_to_formulas(sheet, rules, [key for key in node.entries if node.get(key) is not None])
        if not self._report.problems:  # else a formula may read what no sheet has
            self._tell(node, sheet_flaws(sheet, rules, self.definitions, self._game.names))
        if self._report.problems:
            return sheet
        return with_formula_values(sheet, rules, self.definitions, self._game.names)

    def _tell(self, root: Node, flaws: Iterable[Flaw]) -> None:
        for path, message, severity in flaws:
            node = root.at(*path)
            self._report.spend(node, self.known.size // 4)  # a likely fix may have been sought among them all
            if severity is Severity.DOUBT:
                self._report.warn(node, message)
            elif severity is Severity.MISSING:
                self._report.not_found(node, message, maybe_elsewhere=True)
            elif severity is Severity.ERROR or self._well_formed:
                self._report.error(node, message)

    def _check_clashes(self) -> None:
        tree, names, marks = self._tree, dict[str, tuple[str, Node]](), dict[str, Node]()
        for section in ("traits", "conditions", "terrain"):
            for key, entry in tree.child(section).entries.items():
                other, first = names.setdefault(key, (section, entry))
                if first is not entry:
                    ours, theirs = (first, entry) if entry.origin is not tree.origin else (entry, first)
                    where = f" of {theirs.origin.name}" * (theirs.origin is not ours.origin)
                    both = f"{quoted(entry.name)} is under both '{other}' and '{section}'"
                    line = f" (see line {theirs.line}{where})" if theirs.line else ""
                    self._report.error(ours, f"{both}{line}, which share one set of names; rename one")
        for section in definition_set.SECTIONS:
            for entry in tree.child(section):
                given = self._game.file.actions if section == "actions" else self._game.file.conditions
                if match(entry.name, given):
                    self._report.error(entry, f"{quoted(entry.name)} is the game's own; rename this one")
        for entry in tree.child("terrain"):
            if (mark := entry.get("mark")) and (first := marks.setdefault(mark, entry)) is not entry:
                message = f"'{mark}' is already the mark of {quoted(first.name)}; choose another"
                self._report.error(entry.at("mark"), message)
