"""The one migration: the scenario, fighters and events of a log in format 1, as format 2 has them.

Format 1 knew only FistFulla6 and 66. The keys that it left out while they were empty have defaults.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from fistful.sim.engine.codec import EVENT_TAG, Malformed, decode, encode
from fistful.sim.log.soundness import fold_checked
from fistful.sim.mechanics.game_file import Refill
from fistful.sim.mechanics.program import DEFENCE
from fistful.sim.model.attack_events import Adjusted, Asked, Attacked, Defended, Healed
from fistful.sim.model.effect_events import PlaceReached
from fistful.sim.model.events import Cause, Event, FightEnded, Refreshed, RoundStarted, Term, TurnStarted
from fistful.sim.model.sheet import Mode, Tactic
from fistful.sim.model.state import State

Json = dict[str, Any]

_MISSHAPEN = (AttributeError, LookupError, TypeError)
_AT_ONCE = (Cause.LAST_STANDING, Cause.NOBODY_STANDING, Cause.REACHED, Cause.DOWNED, Cause.COMPLETED)
"""The endings that do not wait for the end of a round."""


def migrated_scenario(document: Any) -> Any:
    """A fighter that named no tactic was then `smart`."""
    if not isinstance(document, dict):
        return document
    following = {"next": migrated_scenario(document["next"])} if "next" in document else {}
    return document | following | {"tactic": document.get("tactic", Tactic.SMART.value)}


def migrated_fighters(fighters: Any) -> list[Json]:
    try:
        return [_fighter(each) for each in fighters]
    except _MISSHAPEN:
        raise Malformed("'fighters' is not a list of fighters as format 1 has them") from None


def _fighter(old: Json) -> Json:
    if "derived" in old:
        return old | {"derived": {"ap": old["sheet"]["ap"], "sizes": {}} | old["derived"]}
    new, hp = old.copy(), old["hp"]
    ap = (not new.pop("acted")) + new.pop("spare", 0)
    quarters = [-(-tier * hp // 4) for tier in (1, 2, 3, 4)]
    derived = {"ap": 1, "mp": 0, "av": {}, "tier_starts": quarters, "sizes": {}}
    return new | {"ap": ap, "lethal": hp - old["hp_left"], "derived": derived}


def fold_migrated(state: State, data: Any) -> tuple[Event, ...]:
    """Convert a step's events, each against the state that those before it leave, and apply them."""
    events: list[Event] = []
    try:
        for event in _step(state, data, events):
            fold_checked(state, (event,))
            events.append(event)
    except _MISSHAPEN:
        raise Malformed("'events' is not a list of events as format 1 has them") from None
    return tuple(events)


def _step(state: State, data: Any, so_far: list[Event]) -> Iterator[Event]:
    unanswered = None
    for old in data:
        for fields in _converted(state, old.copy(), so_far):
            (event,) = decode(state.game, [fields], tuple[Event, ...], "events")
            ends_round = isinstance(event, FightEnded) and event.cause not in _AT_ONCE
            if isinstance(event, TurnStarted) and state.place != event.who:
                yield from _places(state, event.who)
            elif isinstance(event, RoundStarted) or ends_round:
                yield from _places(state, None)
            yield event
            if isinstance(event, TurnStarted) and state.game.refills[Refill.TURN]:
                yield Refreshed({event.who: 1})
            if isinstance(event, Attacked | Defended):
                unanswered = event if old[EVENT_TAG] == Attacked.kind else None
    if isinstance(unanswered, Attacked):
        yield Asked(unanswered.who, DEFENCE, (), unanswered)  # only the rules could say which were open
    elif not (state.active or state.ended):
        yield from _places(state, None)


def _places(state: State, up_to: str | None) -> Iterator[Event]:
    """The places that come before a turn, or the round's end. Only a fight with mechanics logged them."""
    if state.place:
        yield PlaceReached(None)
    for name in (each for each in state.order if each not in state.passed):
        yield PlaceReached(name)
        if name == up_to:
            return
        yield PlaceReached(None)


def _converted(state: State, event: Json, so_far: list[Event]) -> Iterator[Mapping[str, Any]]:
    match event[EVENT_TAG]:
        case "fight_began":
            event["fighters"] = [_fighter(each) for each in event["fighters"]]
        case "fighter_added" | "amended":
            event["fighter"] = _fighter(event["fighter"])
        case "used" | "countered":
            event = _move_used(state, event)
        case "landed":
            check = encode(next((each for each in reversed(so_far) if each.kind == "checked"), None)) or {}
            net = check.get("hits", 0) - (check.get("difficulty") or 0) if event["hit"] else 0
            event |= {EVENT_TAG: "struck", "net": net, "nonlethal": False}
        case "hp_set":
            who, change = state.fighters[event["who"]], event.pop("change")
            if event.pop("by_gm"):
                yield encode(Adjusted(who.name, who.ap, 0, (Term("HP", event["hp_left"]),)))
            elif change > 0:
                yield encode(Healed(who.name, change, 0, ()))
            lost = event["hp"] - event["hp_left"]
            event |= {EVENT_TAG: "track_set", "lethal": lost, "nonlethal": 0, "penalty": 0}
    yield event


def _move_used(state: State, event: Json) -> Json:
    """One of 66's moves. A harmful one is an attack."""
    user, free = state.fighters[event["who"]], event[EVENT_TAG] == "countered"
    ap = user.ap if free or not event.pop("acted") or state.at_peace else max(0, user.ap - 1)
    move = next((each for each in user.sheet.arms if each.name == event["move"]), None)
    if move is None:
        return event | {"ap": ap}
    mode, cause = Mode.MELEE if move.range is None else Mode.RANGED, event.get("cause")
    attack = Attacked(event["target"], free, user.name, mode, move.name, False, 0, ap, 0, None, cause)
    return dict(encode(attack))
