"""Which definitions some sheets and a map can bring into play."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from attrs import frozen, has

from fistful.sim.mechanics.definition_set import SECTIONS
from fistful.sim.mechanics.definitions import Action, Effect, Trait
from fistful.sim.model.formula import ROLES, Formula
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold

Mention = tuple[str, str]
"""A top-level section, and a name in it."""


@frozen
class Reach:
    """In the order that they are defined."""

    traits: tuple[Trait, ...] = ()
    """Conditions and terrains too."""
    actions: tuple[Action, ...] = ()
    templates: tuple[str, ...] = ()
    """Those that can be summoned."""

    @property
    def effects(self) -> Iterator[Effect]:
        for definition in (*self.traits, *self.actions):
            yield from effects_of(definition)


def effects_of(definition: Any) -> Iterator[Effect]:
    """Every effect of a trait or an action, those inside tests included."""
    if isinstance(definition, Trait):
        lists = (*definition.on.values(), definition.reaction.effects if definition.reaction else ())
        return _unfolded(effect for effects in lists for effect in effects)
    return _unfolded((*definition.hit, *definition.miss, *definition.effects))


def _unfolded(effects: Iterable[Effect]) -> Iterator[Effect]:
    for effect in effects:
        yield effect
        if effect.test:
            yield from _unfolded((*effect.test.passed, *effect.test.failed))


def _brought(holder: Any) -> Iterator[Mention]:
    if isinstance(holder, Sheet):
        yield from (("traits", name) for name in (*holder.carried_traits, *holder.gear_traits))
        yield from (("conditions", it if isinstance(it, str) else it.name) for it in holder.conditions)
        yield from (("actions", name) for name in holder.carried_actions)
        return
    if isinstance(holder, Trait):
        yield from (("actions", name) for name in holder.actions)
        if holder.aura:
            yield "traits", holder.aura.gives
    yield from brought_by(effects_of(holder))


def brought_by(effects: Iterable[Effect]) -> Iterator[Mention]:
    for effect in _unfolded(effects):
        made = {"conditions": effect.apply, "terrain": effect.terrain, "templates": effect.summon}
        yield from ((section, name) for section, name in made.items() if name)


def reach(fight: Scenario) -> Reach:
    """All that can come into a fight without the GM's help."""
    definitions, templates = fight.mechanics, fight.templates
    defined = {section: getattr(definitions, section) for section in SECTIONS} | {"templates": templates}
    waiting = [mention for sheet in fight.fighters for mention in _brought(sheet)]
    waiting += (*definitions.given, *(("traits", name) for name in fight.rules.traits))
    waiting += (("terrain", ground.name) for ground in fight.board.own_shown)
    found: set[Mention] = set()
    while waiting:
        section, name = mention = waiting.pop()
        if mention not in found and name in defined[section]:
            found.add(mention)
            waiting += _brought(defined[section][name])

    def of(*sections: str) -> tuple[Any, ...]:
        return tuple(each for s in sections for name, each in defined[s].items() if (s, name) in found)

    summoned = tuple(name for name in templates if ("templates", name) in found)
    return Reach(of("traits", "conditions", "terrain"), of("actions"), summoned)


def mentions(value: Any, kind: str | None = None) -> Iterator[Mention]:
    """Every definition that a record names in any way, by folded name. Some may not exist.

    Whatever else its formulas read is under `names`.
    """
    if isinstance(value, Formula):
        for use in value.uses:
            if use.name == "has":
                yield from ((section, str(use.argument)) for section in ("traits", "conditions", "terrain"))
            elif use.word and use.name in ("terrain", "cell"):
                yield "terrain", use.word
            elif use.word and use.name == "weapon":
                yield "weapons", use.word
            elif use.owner in ("", *ROLES) and not (use.beside or "").startswith("=rules."):
                yield "names", use.name
    elif isinstance(value, str):
        if kind:
            yield "actions" if kind == "bans" else kind, fold(value)
    elif isinstance(value, tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from mentions(item, kind)
    elif has(type(value)):
        for attribute, note in keys_of(type(value)).values():
            yield from mentions(getattr(value, attribute.name), note.names)
