"""A fighter at a glance, with its game's own tracks and numbers."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from fistful.sim.engine.choices import counted_resources
from fistful.sim.mechanics.program import DEFENCE
from fistful.sim.mechanics.sheet_names import sheet_value
from fistful.sim.mechanics.words import format_resource
from fistful.sim.model.dice import total
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Card
from fistful.sim.rules.game import Game
from fistful.sim.rules.scope import scope_of, turn_number
from fistful.sim.story.attacks import first_track_name, format_penalty
from fistful.sim.util.words import fold


def heading_of(name: str) -> str:
    """`Guard` for `guard`, and `AC` for `ac`."""
    return name.upper() if len(name) < 3 else name[0].upper() + name[1:].replace("_", " ")


def tracks_left(game: Game, fighter: Fighter) -> list[tuple[str, int, int]]:
    """Each track's name, what is left of it, and its size."""
    sizes = fighter.derived.sizes
    others = ((name, sizes[name] - lost, sizes[name]) for name, lost in fighter.tracks)
    return [(first_track_name(game), fighter.hp_left, fighter.hp), *others]


def resources_left(game: Game, fighter: Fighter, state: State | None) -> Iterator[tuple[str, int, int]]:
    """The same for each resource that is worth counting."""
    derived = fighter.derived
    own = {"ap": turn_number(state, fighter, "ap") if state else derived.ap, "mp": derived.mp}
    for name in sorted(counted_resources(game), key=lambda name: fold(name) not in own):
        name = fold(name) if fold(name) in own else name
        yield name, fighter.resource(name), own[name] if name in own else derived.sizes[name]


@lru_cache(maxsize=32)
def _read_of_target(game: Game) -> dict[str, bool]:
    """What an attack reads of its target's sheet, dice aside, and whether `defence` modifiers add to each."""
    names, found = game.names, dict.fromkeys(game.names.sheet_numbers, False)
    for step in (each for each in game.attack.steps if each.verb in ("let", "miss", "damage")):
        reads = game.attack.reads[step.place]
        read = [name for name in (*names.sheet_numbers, *names.attributes) if f"target.{name}" in reads]
        for name in read:
            found[name] = found.get(name, False) or (DEFENCE in step.takes and len(read) == 1)
    return found


def standing_numbers(game: Game, fighter: Fighter, state: State | None) -> dict[str, int]:
    """The numbers that an attacker would ask for, such as a guard or an armour class."""
    if state is None:
        return {name: sheet_value(game.names, fighter.sheet, name) for name in _read_of_target(game)}
    scope, numbers = scope_of(state, fighter), {}
    for name, is_defence in _read_of_target(game).items():
        numbers[name] = scope.value("", name)
        if is_defence and (more := scope.having({"roll": (DEFENCE,)}).modifier_terms((DEFENCE,))):
            numbers[name] = max(0, numbers[name] + total(more))
    return numbers


def armour_values(fighter: Fighter, state: State | None) -> dict[str, int]:
    """Its armour against each type of damage that armour stops."""
    if state is None:
        return dict(fighter.derived.av)
    scope = scope_of(state, fighter)
    return {
        harm: max(0, av + total(scope.having({"type": (fold(harm),)}).modifier_terms(("av",))))
        for harm, av in fighter.derived.av.items()
    }


def penalty_now(state: State, fighter: Fighter) -> int:
    """The dice that its wounds cost, with its traits."""
    return fighter.penalty + total(scope_of(state, fighter).value_terms("penalty", fighter.penalty))


def card(game: Game, fighter: Fighter, state: State | None = None) -> Card:
    """With a state, its modifiers count."""
    boxes = "X" * fighter.lethal + "/" * fighter.nonlethal + "." * fighter.hp_left
    cuts = (0, *fighter.derived.tier_starts) if game.file.story.tiers else (0, fighter.hp)
    stores = (*tracks_left(game, fighter), *resources_left(game, fighter, state))
    facts = [(heading_of(format_resource(name)), f"{left}/{size}") for name, left, size in stores]
    facts += ((heading_of(name), str(n)) for name, n in standing_numbers(game, fighter, state).items())
    if armour := armour_values(fighter, state):
        facts.append(("AV", " ".join(f"{av}{harm[0]}" for harm, av in armour.items())))
    elif rating := getattr(fighter.sheet.armour, "rating", 0):
        facts.append(("Armour", str(rating)))
    penalty = penalty_now(state, fighter) if state else fighter.penalty
    notes = [
        format_penalty(penalty, game) if penalty and fighter.hp_left else "",
        *(note for part in game.parts for note in part.card_notes(fighter)),
        "two-handed" if fighter.two_handed else "",
        f"owes {fighter.ap_owed} AP" if fighter.ap_owed else "",
        *(f"{stat} -{lost}" for stat, lost in fighter.ability),
    ]
    track = tuple(boxes[start:end] for start, end in pairwise(cuts) if start < end)
    return Card(track, tuple(facts), tuple(filter(None, notes)))
