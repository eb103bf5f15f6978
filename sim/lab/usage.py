"""What was used in a fight: weapons, actions and choices, and the traits that fired."""

from collections import Counter
from collections.abc import Container, Mapping
from itertools import chain

from fistful.sim.engine.fight import Fight
from fistful.sim.mechanics.definitions import Trait
from fistful.sim.mechanics.program import NO, NONE, YES
from fistful.sim.mechanics.reach import reach
from fistful.sim.model.attack_events import Attacked, Chose, Defended
from fistful.sim.model.effect_events import Acted, PlaceReached, Relieved
from fistful.sim.model.events import FightEnded, TurnStarted
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet, Weapon
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.game import Game
from fistful.sim.rules.game_part import Namer
from fistful.sim.rules.outline import defence_offers


def _taken(event: Chose) -> str | None:
    if event.option in (NO, NONE, "0"):
        return None
    return event.choice if event.option == YES or event.option.isdigit() else event.option


def namers(game: Game) -> Mapping[type, Namer]:
    """The events that say that something was used. A `Struck` counts only for what none of these names."""
    return {
        Acted: lambda event: event.action,
        Chose: _taken,
        Defended: lambda event: None if event.defence == NONE else event.defence,
        **{kind: namer for part in game.parts for kind, namer in part.lab.uses.items()},
    }


def carried(sheet: Sheet) -> list[Weapon]:
    """Its weapons, but not its bare hands."""
    return [weapon for weapon in sheet.arms if weapon is not sheet.bare_hands]


def gear_to_use(state: State, fighter: Fighter) -> dict[str, str | None]:
    """What it could pick in a fight, each with the defence that it may be carried for."""
    sheet, own = fighter.sheet, (part.lab.options(fighter.sheet) for part in state.game.parts)
    found = dict.fromkeys(chain((w.name for w in carried(sheet)), (s.name for s in sheet.spells), *own))
    if sum(weapon.range is None for weapon in sheet.weapons) > 1:
        found |= {
            offer.weapon: name for name, offer in defence_offers(state, fighter).items() if offer.weapon
        }
    return found


def traits_in_play(scenario: Scenario) -> dict[str, Trait]:
    """The traits, conditions and terrains that can come into a run without the GM's help, by name."""
    return {trait.name: trait for fight in scenario.chain for trait in reach(fight).traits}


def firings(fight: Fight, traits: Container[str]) -> Counter[str]:
    """How often each trait caused something, or added to a roll or a sum: once at most in one attack."""
    counts, fired = Counter[str](), set[str]()
    for step in fight.steps:
        for event in step.events:
            kind = type(event)
            if fired and kind in (Attacked, Acted, PlaceReached, TurnStarted):
                counts.update(fired)
                fired.clear()
            if (cause := getattr(event, "cause", "")) in traits and kind not in (Relieved, FightEnded):
                fired.add(cause)
            for term in getattr(event, "terms", ()):
                if term.name in traits:
                    fired.add(term.name)
    counts.update(fired)
    return counts
