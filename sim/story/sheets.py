"""A fighter's whole sheet: what its game shows, and then the designer's own mechanics in plain words."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from fistful.sim.engine.choices import format_limits
from fistful.sim.mechanics import in_play, program, words
from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.definitions import Action, Condition, OwnTerrain, Trait
from fistful.sim.mechanics.traits import actions_of, active_traits
from fistful.sim.model.dice import Pool, total
from fistful.sim.model.formula import NoValue
from fistful.sim.model.sheet import AttackOption, Mode, Spell, Weapon
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Section
from fistful.sim.rules.attack_options import attack_options, weapon_options
from fistful.sim.rules.context import AttackContext, attack_context
from fistful.sim.rules.outline import defences, outline
from fistful.sim.rules.scope import scope_of, turn_number
from fistful.sim.rules.step_results import side_scope
from fistful.sim.rules.sums import Sum
from fistful.sim.story import cards, dice
from fistful.sim.story.effects import condition_notes
from fistful.sim.util.keys import value_at
from fistful.sim.util.words import fold, listed

_Entry = tuple[Trait | Action, str]
"""A definition, and how this fighter has it."""


def explained(state: State, definition: Trait | Action) -> str:
    return words.explain(definition, state.game.names)


def _basics(state: State, fighter: Fighter) -> Iterator[tuple[str, str]]:
    game, sheet, scope = state.game, fighter.sheet, scope_of(state, fighter)
    (first, *_), *others = cards.tracks_left(game, fighter)
    health = [f"{fighter.hp_left} of {fighter.hp}"]
    if game.file.story.tiers:
        health.append(f"tiers begin at {listed(map(str, fighter.derived.tier_starts[:3]))} lost")
    if "penalty" in game.outcome_fields:
        health.append(f"penalty {cards.penalty_now(state, fighter)}")
    yield cards.heading_of(first), "; ".join(health)
    yield from ((cards.heading_of(name), f"{left} of {size}") for name, left, size in others)
    turn = {"initiative": fighter.initiative, "AP": turn_number(state, fighter, "ap")}
    turn |= {"speed": turn_number(state, fighter, "speed")}
    resources = cards.resources_left(game, fighter, state)
    turn |= {words.format_resource(name): left for name, left, _ in resources if name != "ap"}
    yield "Turn", _format_numbers(turn)
    worn = f" ({listed(piece.name for piece in sheet.worn)})" if sheet.worn else ""
    if armour := cards.armour_values(fighter, state):
        yield "AV", _format_numbers(armour) + worn
    for slot in (slot for slot in ("armour", "shield") if getattr(sheet, slot)):
        piece = getattr(sheet, slot)
        numbers = _format_numbers({name: value_at(piece, fold(name)) for name in getattr(game.file, slot)})
        yield cards.heading_of(slot), f"{numbers} ({piece.name})" if numbers else piece.name
    for title, names in (("Attributes", game.file.attributes), ("Numbers", game.file.sheet)):
        if names:
            yield title, _format_numbers({name: scope.value("", fold(name)) for name in names})
    yield "Skills", _format_numbers(sheet.skills) or "none"


def _format_numbers(numbers: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} {value}" for name, value in numbers.items())


def _alone(state: State, fighter: Fighter, option: AttackOption) -> AttackContext:
    """An attack in the open, with no target."""
    context = attack_context(state, fighter, option, None)
    context.in_the_open = True
    return context


def _first_roll(context: AttackContext) -> list[Pool]:
    own = [pool for side, _, pool in outline(context).pools if side == program.ATTACKER]
    first = next(iter(context.state.game.attack.rolls.values()), None)
    return own[: len(first.keys.kinds) or 1] if first else []


def _harm(context: AttackContext, gear: Weapon | Spell) -> str:
    """`damage 5 + net, edge` where that is all there is to it, and otherwise the weapon's own numbers."""
    game = context.state.game
    formulas = [step.keys.damage for step in game.attack.steps if step.keys.damage]
    if game.file.armour_against and len(formulas) == 1:
        with suppress(NoValue):
            scope = side_scope(context, program.ATTACKER)
            found = Sum(scope, scope, ("damage",), game.attack).add(formulas[0])
            amounts = " + ".join((str(total(found.terms())), *sorted(found.from_dice)))
            return f"damage {amounts}, {' and '.join(gear.type)}"
    keys = (game.file.spell or ()) if isinstance(gear, Spell) else game.file.weapon
    return _format_numbers({name: value_at(gear, fold(name)) for name in keys if name != "type"})


def _attack_row(state: State, fighter: Fighter, option: AttackOption) -> tuple[str, str]:
    context = _alone(state, fighter, option)
    assert option.gear
    span = f"{option.near}-{option.far}" if option.near else str(option.far)
    uses = [
        *(f"{pool.kind}: " * bool(pool.kind) + dice.format_pool(pool) for pool in _first_roll(context)),
        _harm(context, option.gear),
        f"{'reach' if option.mode is Mode.MELEE else 'range'} {span}",
        f"{option.ap} AP" if option.ap > 1 else "",
        f"{option.mp} MP" if option.mp else "",
        "two hands" if option.two_handed else "",
    ]
    return option.name, "; ".join(filter(None, uses))


def _sections(state: State, fighter: Fighter) -> list[Section]:
    """A part's section replaces the one of its title, so an empty one takes that away."""
    rows = {
        "Sheet": tuple(_basics(state, fighter)),
        "Attacks": tuple(_attack_row(state, fighter, each) for each in attack_options(state, fighter)),
    }
    rows |= {each.title: each.rows for part in state.game.parts for each in part.sections(state, fighter)}
    guards = tuple((name, dice.format_pool(pool)) for name, pool in defences(state, fighter).items() if pool)
    rows.setdefault("Defences", guards)
    return [Section(title, each) for title, each in rows.items() if each]


def sheet_fields(state: State, fighter: Fighter) -> dict[str, Any]:
    """A fighter's numbers, for JSON."""
    game = state.game
    numbers, guards = cards.standing_numbers(game, fighter, state), defences(state, fighter)
    found: dict[str, Any] = {"hp": fighter.hp, **({"mp": fighter.mp} if game.has_mp else {})}
    found |= {name: numbers[name] for name in game.names.sheet_numbers} | {"initiative": fighter.initiative}
    if game.other_tracks:
        found["tracks"] = {game.first_track.name: fighter.hp}
        found["tracks"] |= {name: fighter.derived.sizes[name] for name, _ in fighter.tracks}
    if "penalty" in game.outcome_fields:
        found["penalty"] = cards.penalty_now(state, fighter)
    if game.file.armour_against:
        found["av"] = cards.armour_values(fighter, state)
    found["attack"] = {
        option.name: sum(pool.dice for pool in _first_roll(_alone(state, fighter, option)))
        for option in weapon_options(state, fighter)
    }
    if guards:
        found["defence"] = {name: pool and pool.dice for name, pool in guards.items() if name != program.NONE}
    for part in game.parts:
        found |= part.sheet_fields(fighter.sheet)
    return found


def downtime_notes(state: State, fighter: Fighter) -> list[str]:
    """What the game's parts say of a fighter between fights."""
    return [note for part in state.game.parts for note in part.downtime_notes(state, fighter)]


def _traits(state: State, fighter: Fighter, defined: Definitions) -> Iterator[_Entry]:
    for trait, held in active_traits(state, fighter).own.items():
        if isinstance(trait, OwnTerrain):
            yield trait, "the ground here"
        elif not isinstance(trait, Condition):
            yield trait, f"from {held.source}" if held.source else ""
    for item in fighter.sheet.gear:
        for name in filter(defined.by_name.__contains__, item.traits):
            yield defined.by_name[name], f"with {item.name}"


def _own(state: State, fighter: Fighter, defined: Definitions) -> dict[str, list[_Entry]]:
    actions = [defined.actions[name] for name in actions_of(state, fighter)]
    borne = (each for each in fighter.conditions if each.name in defined.conditions)
    parts: dict[str, list[_Entry]] = {
        "Conditions": [(defined.conditions[each.name], ", ".join(condition_notes(each))) for each in borne],
        "Traits": list(_traits(state, fighter, defined)),
        "Actions": [(action, ", ".join(format_limits(state, fighter, action))) for action in actions],
    }
    shown = [definition for entries in parts.values() for definition, _ in entries]
    effects = (effect for definition in shown for effect in in_play.effects_of(definition))
    named = [name for effect in effects for name in (effect.apply, effect.terrain)]
    named += [each.aura.gives for each in shown if isinstance(each, Trait) and each.aura]
    caused = (defined.by_name.get(name) for name in dict.fromkeys(named) if name)
    return parts | {"What these cause": [(each, "") for each in caused if each and each not in shown]}


def full_sheet(state: State, fighter: Fighter) -> list[Section]:
    sections, defined = _sections(state, fighter), state.mechanics

    def rows(definition: Trait | Action, how: str) -> Iterator[tuple[str, str]]:
        yield definition.name, f"[{how}] " * bool(how) + explained(state, definition)
        if definition.description:
            yield "", f'"{" ".join(definition.description.split())}"'

    own = [
        Section(title, tuple(row for entry in entries for row in rows(*entry)))
        for title, entries in _own(state, fighter, defined).items()
    ]
    numbers = Section("Own numbers", tuple((name, str(value)) for name, value in own_numbers(state, fighter)))
    return [*sections, *(section for section in (numbers, *own) if section.rows)]


def own_numbers(state: State, fighter: Fighter) -> list[tuple[str, int]]:
    """Those that concern it. A 0 is left out unless its sheet sets it, or something of its own spends it."""
    defined, sheet = state.mechanics, fighter.sheet
    actions = (defined.actions[name] for name in actions_of(state, fighter))
    spent = {name for each in (*sheet.gear, *actions) for name in getattr(each, "cost", ())}
    own = ((name, n) for name, n in fighter.numbers if name not in fighter.derived.sizes)
    return [(name, n) for name, n in own if n or name in spent or name in sheet.numbers]


def own_fields(state: State, fighter: Fighter) -> dict[str, Any]:
    """What a designer's mechanics add to a fighter's JSON."""
    traits = active_traits(state, fighter).own
    return {
        "traits": [trait.name for trait in traits if not isinstance(trait, Condition)],
        "conditions": {each.name: each.stacks for each in fighter.conditions},
        "actions": actions_of(state, fighter),
        "numbers": dict(fighter.numbers),
    }
