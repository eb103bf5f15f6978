"""Changes by path: `--set PATH=VALUE`, `PATH+=ITEM` and `PATH-=ITEM`, and the GM's `amend` of a sheet.

Those to a scenario are made after its includes, and before `like` and `count`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

from attrs import evolve

from fistful.sim.mechanics import checking, sheet_names
from fistful.sim.mechanics.vocabulary import Vocabulary
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.state import State
from fistful.sim.rules import sheet_checks
from fistful.sim.rules.game import Game
from fistful.sim.scenario import games, layout, roster
from fistful.sim.scenario.mechanics import KEYS, LISTS
from fistful.sim.scenario.nodes import Misfit, Node, Origin, Report, as_refusal, fights_in, from_plain, quoted
from fistful.sim.scenario.parse import parse, parse_value
from fistful.sim.scenario.scalars import Context, Shape, whole
from fistful.sim.scenario.shapes import Fields, Named, plain_keys, record_of
from fistful.sim.scenario.text import lines_of, read_text
from fistful.sim.util import limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.errors import IllegalAction, InputError
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold, guess, hint, match

Overrides = Iterable[str] | Mapping[str, Any] | None

ADD, REMOVE = "+", "-"
_SHEETS = ("fighters", "templates")
_SETTING = re.compile(r"(?:--set\s+)?([^=:{]+)=(.*)")
_NOT_THIS_WAY = {
    "at": "use 'place'",
    "wounds": "use 'hurt' or 'heal'",
    "conditions": "use 'apply' or 'remove'",
    "hidden": "use 'hide' or 'reveal'",
    **dict.fromkeys(("arrives", "surprised"), "it is settled when the fight starts"),
}


@frozen
class Override:
    path: tuple[str, ...]
    value: Node
    sign: str = ""
    """`ADD` or `REMOVE` if the value holds items of a list, and does not replace it."""


def awkward_names(tree: Node) -> set[str]:
    """The keys, at any depth, that could be taken for the end of a path, as `a=b` and `sword+` could."""
    seen, waiting = {tree}, [tree]
    while waiting:
        node = waiting.pop()
        inner = set(node.value if isinstance(node.value, list) else node) - seen
        seen |= inner
        waiting += inner
    return {node.name for node in seen if "=" in node.name or node.name.endswith((ADD, REMOVE))}


def split_setting(text: str, names: Iterable[str] = ()) -> tuple[str, str, str]:
    """The path; `=`, `+=`, `-=` or nothing; and the value. A sign inside one of the `names` is no sign."""
    masked = text
    for name in sorted(names, key=len, reverse=True):
        as_a_step = rf"(?<=\.){re.escape(name)}(?=[.\[]|\s*[+-]?=)"
        masked = re.sub(as_a_step, "_" * len(name), masked, flags=re.IGNORECASE)
    sign = re.search(r"[+-]?=", masked)
    return (text[: sign.start()], sign[0], text[sign.end() :]) if sign else (text, "", "")


def read_overrides(overrides: Overrides, report: Report, tree: Node | None = None) -> list[Override]:
    """`tree` is the scenario that they are for, whose names tell where a path ends."""
    if isinstance(overrides, Mapping):
        places = ((path, Node.empty(f"override {path}")) for path in overrides)
        return [_override(path, from_plain(overrides[path], place, report)) for path, place in places]
    found: list[Override] = []
    names = awkward_names(tree) if tree and overrides else set()
    for text in [overrides] if isinstance(overrides, str) else overrides or ():
        try:
            if text.startswith("@"):
                file = Path(re.sub("^~(?=/)", lambda _: str(Path.home()), text[1:]))
                found += _from_file(file, report, names)
            else:
                found.append(_from_text(text, Node.empty(f"--set {text[:200]}"), report, names))
        except InputError as error:
            report.add(*error.problems)
    return found


def _override(path: str, value: Node, sign: str = "") -> Override:
    steps = re.split(r"\.(?! )", re.sub(r"\[([0-9]+)\]", r".\1", str(path)))
    if len(steps) > limits.NESTING:
        raise InputError(value.problem(f"this path is past the limit of {limits.NESTING} levels"))
    return Override(tuple(steps), value, sign)


def _from_text(text: str, place: Node, report: Report, names: set[str]) -> Override:
    path, equals, value = split_setting(text, names)
    if not equals or not path.strip():
        raise InputError(place.problem("write this as PATH=VALUE, such as max_rounds=20"))
    return _override(path, parse_value(value, place, report), equals[:-1])


def _from_file(file: Path, report: Report, names: set[str]) -> list[Override]:
    """A line for each `PATH=VALUE`, or else YAML with the same paths, dotted or nested."""
    text = read_text(file)
    origin = Origin(str(file), lines_of(text, str(file)))
    lines = [(number, line.strip()) for number, line in enumerate(origin.lines, 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    if len(lines) > limits.OVERRIDES:
        raise InputError(origin.problem(1, f"this is past the limit of {limits.OVERRIDES:,} lines"))
    if lines and not _SETTING.fullmatch(lines[0][1]):
        tree = parse(text, str(file), report)
        if isinstance(tree.value, dict):
            return leaves(tree)
    places = ((line.removeprefix("--set "), Node(None, "", origin, number)) for number, line in lines)
    return [_from_text(line, place, report, names) for line, place in places]


def leaves(tree: Node, above: str = "") -> list[Override]:
    """A mapping of paths, dotted or nested, as the values that it sets."""
    found: list[Override] = []
    for entry in tree:
        path = above + entry.name
        found += leaves(entry, f"{path}.") if entry.entries else [_override(path, entry)]
    return found


def apply(tree: Node, overrides: list[Override], game: Game, report: Report) -> Node:
    for override in overrides:
        section = fold(override.path[0])
        if section == "game" and not tree.get("game"):
            name = games.game_in(tree, report).name
            tree = tree.having(games.bundled_tree(name), tree.holding(name, "ruleset"))
        with report.blaming(override.value):
            tree = _in_run(tree, override, game, report)
        if section == "ruleset":
            tree = games.with_game_file(tree.without("game"), [Path(tree.origin.name).parent, Path()], report)
    return tree


def _in_run(tree: Node, override: Override, game: Game, report: Report) -> Node:
    """Make a change in each fight of the run that it reaches."""
    fights, path, value, first = fights_in(tree), override.path, override.value, 0
    while fold(path[0]) == "next" and path[1:]:
        first, path = first + 1, path[1:]
    if first >= len(fights):
        raise Misfit("no fight follows this one")
    there: list[str] = []
    for place in _reached(fights[first:], path, value, game):
        so_far = fights[: first + place + 1]
        _refuse_near_miss(so_far, path, game)
        if override.sign:
            now = _present(so_far, path, game)
            there += map(_name_of, now.items)
            value = _edited(now, override.sign, override.value)
        so_far[-1] = fights[first + place] = with_path(so_far[-1], path, value, report)
    for name in map(_name_of, override.value.items) if override.sign == REMOVE else ():
        if not match(name, there):
            raise Misfit(f"there is no {quoted(name)} in {quoted(path[-1])}{hint(name, there)}")
    return reduce(lambda later, fight: fight.having(later), reversed(so_far))


def _reached(fights: list[Node], path: tuple[str, ...], value: Node, game: Game) -> Sequence[int]:
    """The places of the fights that have what a path names. Most keys are only the first fight's."""
    section = fold(path[0])
    if section == "include":
        raise Misfit("overrides apply after includes, so 'include' cannot be set")
    if section in ("rules", "tactic", "ruleset"):
        return range(len(fights))
    if section not in (*_SHEETS, *game.libraries, *KEYS) or section in LISTS or not path[1:]:
        return [0]
    having = [place for place, fight in enumerate(fights) if _key(fight.child(section), path[1:])[0]]
    if having or (len(path) == 2 and isinstance(value.value, dict)):  # a whole mapping adds an entry
        return having or [0]
    name = path[1]
    known = {fold(entry.name): entry.name for fight in fights for entry in fight.child(section)}
    group = known.get(re.sub(r"_[0-9]+$", "", fold(name)))
    if section == "fighters" and group:
        raise Misfit(f"{quoted(name)} is numbered by 'count' after overrides apply; set fighters.{group}")
    raise Misfit(f"there is no {quoted(name)} in '{section}'{hint(name, known.values())}")


def _name_of(item: Node) -> str:
    """A definition written in place goes by its name."""
    return str(item.get("name", item.plain()))


def _edited(now: Node, sign: str, given: Node) -> Node:
    """A list with items added or taken out. Adding one that is there already replaces it."""
    if not isinstance(now.value, list) and isinstance(given.value, str) and whole(given.value) is not None:
        raise Misfit(f"{sign}= is for the items of a list; to change a number, write PATH=VALUE")
    if not given.items:
        raise Misfit(f"name an item after {sign}=, as in fighters.troll.traits{sign}=tough")
    named = {fold(_name_of(item)): item for item in given.items}
    there = {fold(_name_of(item)) for item in now.items}
    if sign == REMOVE:
        return given.holding([item for item in now.items if fold(_name_of(item)) not in named])
    items = [named.get(fold(_name_of(item)), item) for item in now.items]
    return given.holding(items + [item for name, item in named.items() if name not in there])


def _inherited(fights: list[Node], path: tuple[str, ...], game: Game) -> tuple[Node, tuple[str, ...]]:
    """The sheet in the last fight that a path leads into, with all that it inherits, and the path's rest."""
    sheet, rest = _key(fights[-1].child(fold(path[0])), path[1:])
    if sheet is None or fold(path[0]) not in _SHEETS:
        return fights[-1], path
    return roster.inheritance_in(fights, layout.sheet_of(game)).resolve(sheet), rest


def _present(fights: list[Node], path: tuple[str, ...], game: Game) -> Node:
    """What the last fight has at a path."""
    node, rest = _inherited(fights, path, game)
    while rest:
        if place := _index(node, rest):
            node, rest = node.items[place[0]], place[1]
        else:
            entry, rest = _key(node, rest)
            node = entry or node.holding(None)
    return node


def _refuse_near_miss(fights: list[Node], path: tuple[str, ...], game: Game) -> None:
    """A path may add a record inside a sheet, such as a proficiency, unless it all but names one there."""
    if len(path) < 5 or fold(path[0]) not in _SHEETS:
        return
    node, rest = _inherited(fights, path, game)
    shape: Shape | None = layout.sheet_of(game)
    for step in rest[:-1]:
        if isinstance(shape, Named):
            if fold(step) not in node.entries and (fix := guess(step, (entry.name for entry in node))):
                raise Misfit(f"there is no {quoted(step)} in '{node.name}'{fix}")
            shape = shape.entry
        else:
            field = shape.fields.get(fold(step)) if isinstance(shape, Fields) else None
            shape = field.shape if field else None
        node = node.child(fold(step))


def _key(node: Node, path: tuple[str, ...]) -> tuple[Node | None, tuple[str, ...]]:
    """The entry that a path starts with, and the rest. A name may hold dots, so the longest wins."""
    for length in range(len(path), 0, -1):
        if entry := node.entries.get(fold(".".join(path[:length]))):
            return entry, path[length:]
    return None, path[1:]


def _index(node: Node, path: tuple[str, ...]) -> tuple[int, tuple[str, ...]] | None:
    """The place of the item that a path starts with, and the rest of the path. None if this is no list."""
    if not isinstance(node.value, list):
        is_lone = node.value is not None and path[0].strip() == "0" and "0" not in node.entries
        return (0, path[1:]) if is_lone else None
    index, items = whole(path[0]), node.value
    titles = [fold(str(item.get("roll", item.get("ask")))) for item in items]
    steps = [n for n, title in enumerate(titles) if title == fold(path[0])]
    if steps and path[1:]:  # a game's step goes by the name of its roll or its choice
        return next((n for n in steps if fold(path[1]) in items[n].entries), steps[-1]), path[1:]
    holders = [n for n, item in enumerate(items) if _key(item, path)[0] or (item.entries and not items[1:])]
    if index is None and len(holders) == 1:  # the only mapping, or the only one that has this key
        return holders[0], path
    if index is None or not 0 <= index < len(items):
        fix = "set all of it, or one item by its place from 0"
        raise Misfit(f"'{node.name}' is a list of {len(items)}: {fix}")
    return index, path[1:]


def with_path(node: Node, path: tuple[str, ...], value: Node, report: Report) -> Node:
    """`node` with a value at a path inside it. Raises `Misfit`."""
    if not path:
        return _renamed(value, node.name)
    report.spend(value, len(node.entries or node.items) // 20)
    if place := _index(node, path):
        (index, rest), items = place, list(node.items)
        items[index] = with_path(items[index], rest, value, report)
        return node.holding(items) if isinstance(node.value, list) else items[0]
    if node.value is not None and not isinstance(node.value, dict):
        raise Misfit(f"'{node.name}' is {node.shown()}, which has no {quoted(path[0])} inside it")
    entry, rest = _key(node, path)
    return node.having(with_path(entry or value.holding(None, path[0].strip()), rest, value, report))


def _renamed(node: Node, name: str) -> Node:
    items = [_renamed(item, name) for item in node.value] if isinstance(node.value, list) else node.value
    return node.holding(items, name)


@as_refusal()
def amended(state: State, sheet: Sheet, changes: str) -> Sheet:
    """`changes` is a YAML mapping of paths on the sheet to values. Raises `IllegalAction`."""
    game, definitions, rules = state.game, state.mechanics, state.rules
    shape, report, place = record_of(type(sheet)), Report(), Node.empty()
    settings = leaves(parse_value(changes, place, report))
    if not settings:
        raise IllegalAction("say what to set, such as {skills.swords: 5}")
    keys = {fold(each.path[0]) for each in settings}
    for key in sorted(keys & _NOT_THIS_WAY.keys()):
        raise IllegalAction(f"'{key}' cannot be amended; {_NOT_THIS_WAY[key]}")
    now = {key: value for key, value in plain_keys(sheet, defaults=True).items() if key in keys}
    tree = from_plain(now, place, report)
    for each in settings:
        tree = with_path(tree, each.path, each.value, report)
    clean = shape.clean(tree, report) or report.stop()
    defined = {key: getattr(state.scenario.mechanics, key) for key in KEYS}
    known = Vocabulary(game.title, game.names, defined | {"templates": state.scenario.templates})
    built = shape.build(clean, Context(report, _gear(state, sheet), known))
    report.finish()
    fields = [attribute.name for key, (attribute, _) in keys_of(type(sheet)).items() if key in keys]
    values: dict[str, Any] = {name: getattr(built, name) for name in fields}
    outright = {key for key in shape.fields if key not in (*sheet.by_formula, *keys)}
    outright |= {key for key in keys if clean.get(key) is not None}
    sheet = sheet_names.left_to_formulas(evolve(sheet, **values), rules, outright)
    sheet = roster.with_redefined_gear(sheet, game, state.scenario.library)
    if not sheet.team:
        raise IllegalAction("'team' needs a name")
    faults = [flaw.message for flaw in checking.sheet_flaws(sheet, rules, definitions, game.names)]
    sheet = sheet_names.with_formula_values(sheet, rules, definitions, game.names)
    faults += (fault for path, fault in sheet_checks.faults(game, sheet, rules) if path[:1] != ("wounds",))
    if faults:
        raise IllegalAction("; ".join(faults))
    return sheet


def _gear(state: State, sheet: Sheet) -> dict[str, dict[str, Any]]:
    """By section and folded name. What it carries may be from an earlier fight."""
    gear = roster.gear_by_name(state.game, state.scenario.library)
    for attribute, note in keys_of(type(sheet)).values():
        if note.refers and (held := getattr(sheet, attribute.name)):
            gear[note.refers] |= {fold(item.name): item for item in (held if type(held) is tuple else [held])}
    return gear
