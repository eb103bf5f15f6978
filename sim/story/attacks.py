"""The story of attacks, their choices, and wounds."""

from collections.abc import Iterator

from fistful.sim.mechanics.program import DEFENCE, NO, NONE, YES
from fistful.sim.model import attack_events as ev
from fistful.sim.model.events import Term
from fistful.sim.model.sheet import Mode
from fistful.sim.model.state import UP, Status
from fistful.sim.rules.game import Game
from fistful.sim.story import lines
from fistful.sim.story.lines import Ink, Line, detail, gm_line, line, name, tell, tell_worded
from fistful.sim.util.words import count, fold, listed


@tell.register
def _attacked(event: ev.Attacked) -> Iterator[Line]:
    if event.cause and not event.free:  # the action has had its line, and each exchange names its target
        return
    verb, using = {
        Mode.MELEE: (" takes a free attack on " if event.free else " attacks ", f" with {event.weapon}"),
        Mode.RANGED: (" shoots at ", f" with {event.weapon}"),
        Mode.SPELL: (f" casts {event.weapon} at ", ""),
        Mode.GRAPPLE: (" grapples ", ""),
        Mode.ESCAPE: (" tries to break free of ", ""),
        Mode.CONTEST: (" takes on ", ""),
    }[event.mode]
    using = " unarmed" if event.weapon == "unarmed" else using
    note = " (non-lethal)." if event.nonlethal else f", because of {event.cause}." if event.cause else "."
    yield line(name(event.attacker), verb, name(event.who), using, note)


@tell_worded.register
def _defended(event: ev.Defended, game: Game) -> Iterator[Line]:
    """A defence with dice of its own is named by their roll."""
    choice = game.attack.choices.get(DEFENCE)
    option = choice and choice.keys.options.get(event.defence)
    if event.defence == NONE:
        yield detail(name(event.who), " makes no defence.")
    elif option and not option.dice:
        yield detail(name(event.who), f" chooses {event.defence}.")


@tell.register
def _chose(event: ev.Chose) -> Iterator[Line]:
    words = {YES: f"chooses {event.choice}", NO: f"declines {event.choice}"}
    told = words.get(event.option, f"chooses {event.option} for {event.choice}")
    yield detail(name(event.who), f" {told}.")


@tell_worded.register
def _struck(event: ev.Struck, game: Game) -> Iterator[Line]:
    if not event.hit:
        yield detail("Miss.")
        return
    hit = "Hit" if event.net else game.file.story.graze
    if not event.terms:
        net = f", with {event.net} net" * ("net" in game.attack.names)
        yield detail(f"{hit} on ", name(event.target), f"{net}.")
        return
    kind = event.track or ("non-lethal" if event.nonlethal else "")
    amount = " ".join(filter(None, (str(event.damage), kind, "damage")))
    is_plain = event.terms in ((Term("table", event.damage),), (Term("", event.damage),))
    ink = Ink.HARM if event.damage else Ink.PLAIN
    yield detail(f"{hit}: ", (amount, ink), lines.working(() if is_plain else event.terms, value_first=True))


def first_track_name(game: Game) -> str:
    return "HP" if fold(game.first_track.name) == "hp" else game.first_track.name


def format_penalty(penalty: int, game: Game) -> str:
    in_dice = game.attack.penalty_costs_dice
    return f"-{count(penalty, 'die', 'dice')}" if in_dice else f"penalty {penalty}"


_STATUSES = {Status.DOWN: "down", Status.DEAD: "dead", UP: "up again"}


def tell_status(event: ev.TrackSet) -> Iterator[Line]:
    """The fall or the recovery that a change in wounds brought, if any."""
    if event.status is not event.was_status and event.status in _STATUSES:
        ink = Ink.HEAL if event.status is UP else Ink.HARM
        yield detail(name(event.who), (f" is {_STATUSES[event.status]}.", ink), moment=True)


@tell_worded.register
def _track_set(event: ev.TrackSet, game: Game) -> Iterator[Line]:
    if event.hp_left:
        shifted = game.file.story.tiers and event.tier != event.was_tier
        dice = event.penalty if event.in_force is None else event.in_force
        cost = format_penalty(dice, game) if dice else "no wound penalty"
        if game.file.story.tiers:
            note = (f": wound tier {event.tier}, {cost}" if event.tier else f": {cost}") * shifted
        else:
            note = f": {cost}" * bool(dice and event.status is UP)
        tracks = ((first_track_name(game), event.hp - event.hp_left, event.hp), *event.tracks)
        left = listed(f"{size - lost}/{size} {track}" for track, lost, size in tracks)
        yield detail(name(event.who), f" has {left}", (note, Ink.WARNING), ".", moment=shifted)
    yield from tell_status(event)


@tell.register
def _ap_lost(event: ev.ApLost) -> Iterator[Line]:
    yield detail(name(event.who), " loses 1 AP", " next round." if event.owed and not event.ap else ".")


@tell.register
def _healed(event: ev.Healed) -> Iterator[Line]:
    kinds = {"lethal": event.lethal, "non-lethal": event.nonlethal}
    amount = listed(f"{amount} {kind}" for kind, amount in kinds.items() if amount) or "nothing"
    source = f", from {lines.format_sum(event.terms, value_first=True)}"
    yield detail(name(event.who), " heals ", (amount, Ink.HEAL), (source, Ink.FAINT), ".")


@tell.register
def _ability_set(event: ev.AbilitySet) -> Iterator[Line]:
    verb = "loses" if event.change < 0 else "regains"
    parts = name(event.who), f" {verb} {abs(event.change)} {event.stat}."
    yield gm_line(*parts) if event.by_gm else detail(*parts)


@tell.register
def _adjusted(event: ev.Adjusted) -> Iterator[Line]:
    yield gm_line(name(event.who), f" now has {listed(f'{t.value} {t.name}' for t in event.changed)}.")


@tell.register
def _overflowed(event: ev.Overflowed) -> Iterator[Line]:
    yield detail(name(event.who), f" takes {event.amount} {event.track} as overflow.")
