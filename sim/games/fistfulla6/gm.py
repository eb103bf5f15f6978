"""The GM's changes to a FistFulla6 fighter's numbers."""

from fistful.sim.games.fistfulla6.commands import Adjust, Impair
from fistful.sim.games.fistfulla6.events import Adjusted
from fistful.sim.games.fistfulla6.fighter import State
from fistful.sim.games.fistfulla6.healing import change_ability
from fistful.sim.games.fistfulla6.rolling import with_penalty_in_force
from fistful.sim.games.fistfulla6.wounds import lets_go, set_track, track_of
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event, Term
from fistful.sim.rules.legality import named, require_footing, require_no_request
from fistful.sim.util.errors import IllegalAction


def decide_adjust(state: State, command: Adjust, dice: Dice) -> list[Event]:
    require_no_request(state)
    fighter = named(state, command.who)
    labels = {"lethal": "lethal damage", "nonlethal": "non-lethal damage", "ap": "AP", "mp": "MP"}
    now = {field: getattr(fighter, field) for field in labels}
    new = now | {field: value for field in labels if (value := getattr(command, field)) is not None}
    if new == now:
        raise IllegalAction(f"that changes none of {fighter.name}'s numbers")
    if min(new.values()) < 0:
        raise IllegalAction("damage, AP and MP cannot be negative")
    track = new["lethal"], new["nonlethal"]
    if sum(track) > fighter.hp:
        raise IllegalAction(f"{fighter.name}'s track has {fighter.hp} boxes, too few for {sum(track)} damage")
    changed = tuple(Term(labels[field], new[field]) for field in labels if new[field] != now[field])
    events: list[Event] = [Adjusted(fighter.name, new["ap"], new["mp"], changed)]
    if track != track_of(fighter):
        require_footing(state, fighter)
        events += [
            with_penalty_in_force(state, set_track(fighter, track, state.rules)),
            *(lets_go(fighter) if sum(track) == fighter.hp else ()),
        ]
    return events


def decide_impair(state: State, command: Impair, dice: Dice) -> list[Event]:
    fighter = named(state, command.who)
    event = change_ability(fighter, command.stat, -command.points, by_gm=True)
    if not event.change:
        raise IllegalAction(f"that leaves {fighter.name}'s {command.stat} as it is")
    return [event]
