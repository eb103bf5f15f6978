"""A fighter's whole sheet: what its game shows, and then the designer's own mechanics in plain words."""

from collections.abc import Iterator
from typing import Any

from fistful.sim.engine.own_forms import format_limits
from fistful.sim.mechanics.active_traits import actions_of, active_traits
from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.definitions import Action, Condition, OwnTerrain, Trait
from fistful.sim.mechanics.reach import effects_of
from fistful.sim.mechanics.words import explain
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Section
from fistful.sim.rules.registry import game_of
from fistful.sim.story.effects import format_condition

_Entry = tuple[Trait | Action, str]
"""A definition, and how this fighter has it."""


def explained(state: State, definition: Trait | Action) -> str:
    dialect = game_of(state).dialect
    assert dialect
    return explain(definition, dialect)


def _traits(state: State, fighter: Fighter, book: Definitions) -> Iterator[_Entry]:
    for trait, held in active_traits(state, fighter).held.items():
        if isinstance(trait, OwnTerrain):
            yield trait, "the ground here"
        elif not isinstance(trait, Condition):
            yield trait, f"from {held.source}" if held.source else ""
    for item in fighter.sheet.gear:
        yield from ((book.by_name[name], f"with {item.name}") for name in item.traits if name in book.by_name)


def _own(state: State, fighter: Fighter, book: Definitions) -> dict[str, list[_Entry]]:
    actions = [book.actions[name] for name in actions_of(state, fighter)]
    parts: dict[str, list[_Entry]] = {
        "Conditions": [
            (book.conditions[each.name], format_condition(each).removeprefix(each.name).strip())
            for each in fighter.conditions
            if each.name in book.conditions
        ],
        "Traits": list(_traits(state, fighter, book)),
        "Actions": [(action, ", ".join(format_limits(state, fighter, action))) for action in actions],
    }
    shown = [definition for entries in parts.values() for definition, _ in entries]
    effects = (effect for definition in shown for effect in effects_of(definition))
    named = [name for effect in effects for name in (effect.apply, effect.terrain)]
    named += [each.aura.gives for each in shown if isinstance(each, Trait) and each.aura]
    caused = (book.by_name.get(name) for name in dict.fromkeys(named) if name)
    return parts | {"What these cause": [(each, "") for each in caused if each and each not in shown]}


def full_sheet(state: State, fighter: Fighter) -> list[Section]:
    sections, book = game_of(state).display.sections(state, fighter), state.mechanics
    if book is None:
        return sections

    def rows(definition: Trait | Action, how: str) -> Iterator[tuple[str, str]]:
        yield definition.name, f"[{how}] " * bool(how) + explained(state, definition)
        if definition.description:
            yield "", f'"{" ".join(definition.description.split())}"'

    own = [
        Section(title, tuple(row for entry in entries for row in rows(*entry)))
        for title, entries in _own(state, fighter, book).items()
    ]
    numbers = Section("Own numbers", tuple((name, str(value)) for name, value in own_numbers(state, fighter)))
    return [*sections, *(section for section in (numbers, *own) if section.rows)]


def own_numbers(state: State, fighter: Fighter) -> list[tuple[str, int]]:
    """Those that concern it. A 0 is left out unless its sheet sets it, or something of its own spends it."""
    book, sheet = state.mechanics, fighter.sheet
    actions = (book.actions[name] for name in actions_of(state, fighter))
    spent = {name for each in (*sheet.gear, *actions) for name in getattr(each, "cost", ())}
    return [(name, n) for name, n in fighter.numbers if n or name in spent or name in sheet.numbers]


def own_fields(state: State, fighter: Fighter) -> dict[str, Any]:
    """What a fight with mechanics adds to a fighter's JSON."""
    if state.mechanics is None:
        return {}
    return {
        "traits": [
            trait.name for trait in active_traits(state, fighter).held if not isinstance(trait, Condition)
        ],
        "conditions": {each.name: each.stacks for each in fighter.conditions},
        "actions": actions_of(state, fighter),
        "numbers": dict(fighter.numbers),
    }
