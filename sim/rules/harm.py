"""Wounding and healing a fighter, and the moments that a wound sets off."""

from fistful.sim.mechanics.definitions import Moment
from fistful.sim.model.attack_events import AbilitySet, Healed, Overflowed, TrackSet
from fistful.sim.model.effect_events import Mended
from fistful.sim.model.events import Event, Term
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.rules import moments, scope
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.play import Play
from fistful.sim.rules.tracks import Wounds, healed, lost_on, marked, track_set, wounds_of
from fistful.sim.util.keys import value_at
from fistful.sim.util.words import fold


def wounds_set(state: State, fighter: Fighter, wounds: Wounds) -> list[Event]:
    """The events that give a fighter these wounds, and that end whatever its fall ends."""
    event = track_set(state, fighter, wounds)
    if event.tier != event.was_tier and event.hp_left and "penalty" in state.mechanics.modified:
        event.apply(after := state.copy())
        dice = scope.scope_of(after, after.fighters[fighter.name]).value("", "penalty")
        event.in_force = None if dice == event.penalty else dice
    if event.status is UP or not fighter.holding:
        return [event]
    return [event, *(each for part in state.game.parts for each in part.fell(fighter))]


def slain(state: State, fighter: Fighter) -> list[Event]:
    """Death outright, even in a game whose wounds only down."""
    wounds = marked(state, fighter, wounds_of(fighter), fighter.hp, False, None)
    marks, *rest = wounds_set(state, fighter, wounds)
    assert isinstance(marks, TrackSet)
    return [marks.but(status=Status.DEAD), *rest]


def deal(
    play: Play, context: AttackContext, amount: int, nonlethal: bool = False, track: str | None = None
) -> None:
    """Wound the context's target, and run what that sets off."""
    state, target = play.state, context.target
    assert target
    if not amount:
        return
    stood = target.status is UP
    wounds = marked(state, target, wounds_of(target), amount, nonlethal, track)
    if wounds.others:
        first = state.game.first_track.name
        for name, lost in ((first, wounds.lethal + wounds.nonlethal), *wounds.others):
            if name != (track or first) and (more := lost - lost_on(state.game, target, name)):
                play.emit(Overflowed(target.name, name, more))
    play.emit(*wounds_set(state, target, wounds))
    if stood and state.mechanics.moments:
        context = context.having(damage=amount)
        if context.attacker is target:
            context.attacker = None
        if target.status is UP:
            moments.fire(play, target, Moment.DAMAGED, context)
        else:
            moments.falls(play, target, context.attacker, context)


def mend(play: Play, fighter: Fighter, amount: int, cause: str | None, track: str | None = None) -> None:
    state = play.state
    if amount := min(amount, lost_on(state.game, fighter, track)):
        wounds = healed(state.game, wounds_of(fighter), amount, track)
        play.emit(Mended(fighter.name, amount, cause), *wounds_set(state, fighter, wounds))


def heal(play: Play, patient: Fighter, terms: tuple[Term, ...], lethal: int, nonlethal: int) -> None:
    """Remove up to this much of each kind of damage. `terms` tell where the amount comes from."""
    lethal, nonlethal = min(lethal, patient.lethal), min(nonlethal, patient.nonlethal)
    play.emit(Healed(patient.name, lethal, nonlethal, terms))
    if lethal or nonlethal:
        wounds = Wounds(patient.lethal - lethal, patient.nonlethal - nonlethal, patient.tracks)
        play.emit(*wounds_set(play.state, patient, wounds))


def ability_changed(fighter: Fighter, attribute: str, change: int, by_gm: bool = False) -> AbilitySet:
    """Raise or lower an attribute, between 0 and the value on the sheet."""
    name, losses = fold(attribute), dict(fighter.ability)
    before, full = losses.get(name, 0), value_at(fighter.sheet.attributes, name)
    losses[name] = max(0, min(max(full, before), before - change))
    ability = tuple(sorted((each, lost) for each, lost in losses.items() if lost))
    return AbilitySet(fighter.name, ability, name, before - losses[name], by_gm)
