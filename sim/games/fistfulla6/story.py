"""The story of FistFulla6's own events."""

from collections.abc import Iterator

from fistful.sim.games.fistfulla6 import events as ev
from fistful.sim.games.fistfulla6.commands import Defence
from fistful.sim.model.dice import total
from fistful.sim.story.common import tell_status
from fistful.sim.story.lines import Ink, Line, format_sum, gm_line, line, name, tell
from fistful.sim.util.durations import format_clock, format_duration
from fistful.sim.util.words import count, listed


@tell.register
def _attacked(event: ev.Attacked) -> Iterator[Line]:
    if event.cause and not event.free:  # the action has had its line, and each exchange names its target
        return
    verb, using = {
        ev.Mode.MELEE: (" takes a free attack on " if event.free else " attacks ", f" with {event.weapon}"),
        ev.Mode.RANGED: (" shoots at ", f" with {event.weapon}"),
        ev.Mode.SPELL: (f" casts {event.weapon} at ", ""),
        ev.Mode.GRAPPLE: (" grapples ", ""),
        ev.Mode.ESCAPE: (" tries to break free of ", ""),
    }[event.mode]
    using = " unarmed" if event.weapon == "unarmed" else using
    note = " (non-lethal)." if event.nonlethal else f", because of {event.cause}." if event.cause else "."
    yield line(name(event.attacker), verb, name(event.who), using, note)


@tell.register
def _defended(event: ev.Defended) -> Iterator[Line]:
    if event.defence == Defence.NONE:
        yield line(name(event.who), " makes no defence.", depth=2)


@tell.register
def _struck(event: ev.Struck) -> Iterator[Line]:
    if not event.hit:
        yield line("Miss.", depth=2)
        return
    if not event.terms:
        yield line(
            f"{'Hit' if event.net else 'Graze'} on ", name(event.target), f", with {event.net} net.", depth=2
        )
        return
    amount = f"{event.damage} {'non-lethal ' if event.nonlethal else ''}damage"
    floor = " (never below 0)" if total(event.terms) < 0 else ""
    working = f" = {format_sum(event.terms, value_first=True)}{floor}"
    ink = Ink.HARM if event.damage else Ink.PLAIN
    yield line("Hit: " if event.net else "Graze: ", (amount, ink), (working, Ink.FAINT), depth=2)


@tell.register
def _track_set(event: ev.TrackSet) -> Iterator[Line]:
    if event.hp_left:
        shifted = event.tier != event.was_tier
        dice = event.penalty if event.in_force is None else event.in_force
        cost = f"-{count(dice, 'die', 'dice')}" if dice else "no wound penalty"
        tier = f": wound tier {event.tier}, {cost}" if event.tier else f": {cost}"
        left = f" has {event.hp_left}/{event.hp} HP"
        yield line(
            name(event.who), left, (tier if shifted else "", Ink.WARNING), ".", depth=2, moment=shifted
        )
    yield from tell_status(event)


@tell.register
def _ap_lost(event: ev.ApLost) -> Iterator[Line]:
    yield line(
        name(event.who), " loses 1 AP", " next round." if event.owed and not event.ap else ".", depth=2
    )


@tell.register
def _sprinted(event: ev.Sprinted) -> Iterator[Line]:
    yield line(name(event.who), f" sprints: 1 AP for {count(event.cells, 'more cell')}.")


@tell.register
def _grappled(event: ev.Grappled) -> Iterator[Line]:
    verb = " holds " if event.held else " fails to hold "
    yield line(name(event.who), verb, name(event.target), ".", depth=2, moment=event.held)


@tell.register
def _released(event: ev.Released) -> Iterator[Line]:
    if event.escaped:
        yield line(name(event.target), " breaks free of ", name(event.who), ".", depth=2, moment=True)
    else:
        yield line(name(event.who), " lets go of ", name(event.target), ".")


@tell.register
def _held_fast(event: ev.HeldFast) -> Iterator[Line]:
    yield line(name(event.who), " keeps hold of ", name(event.target), ".", depth=2)


@tell.register
def _began(event: ev.Began) -> Iterator[Line]:
    if event.target is None:
        yield line(name(event.who), f" attempts a test: {event.name}.")
        return
    verb = f" casts {event.name} on " if event.deed is ev.Deed.SPELL else f" gives {event.name} to "
    yield line(name(event.who), verb, name(event.target), ".")


@tell.register
def _tested(event: ev.Tested) -> Iterator[Line]:
    time = f", after {format_duration(event.seconds)}" if event.seconds else ""
    score = f"{event.successes} of {event.tn}"
    if event.result is ev.Result.GOING:
        yield line(f"Progress: {score}{time}.", depth=2)
    elif event.result is ev.Result.PASSED:
        margin = f", a margin of {event.successes - event.tn}" if event.successes > event.tn else ""
        yield line(("Success", Ink.HEAL), f": {score}{margin}{time}.", depth=2, moment=True)
    else:
        yield line(("Failure", Ink.HARM), f": {score}{time}.", depth=2)


@tell.register
def _healed(event: ev.Healed) -> Iterator[Line]:
    kinds = {"lethal": event.lethal, "non-lethal": event.nonlethal}
    amount = listed(f"{amount} {kind}" for kind, amount in kinds.items() if amount) or "nothing"
    working = f", from {format_sum(event.terms, value_first=True)}"
    yield line(name(event.who), " heals ", (amount, Ink.HEAL), (working, Ink.FAINT), ".", depth=2)


@tell.register
def _treated(event: ev.Treated) -> Iterator[Line]:
    if event.helps:
        gain = count(event.successes, "success", "successes")
        yield line(
            name(event.who),
            f" adds {gain} to the next {event.helps.replace('non', 'non-')} recovery.",
            depth=2,
        )


@tell.register
def _ability_set(event: ev.AbilitySet) -> Iterator[Line]:
    parts = (
        name(event.who),
        f" {'loses' if event.change < 0 else 'regains'} {abs(event.change)} {event.stat}.",
    )
    yield gm_line(*parts) if event.by_gm else line(*parts, depth=2)


@tell.register
def _rested(event: ev.Rested) -> Iterator[Line]:
    yield line(f"Everyone rests for {format_duration(event.seconds)}.")


@tell.register
def _cannot_heal(event: ev.CannotHeal) -> Iterator[Line]:
    yield line(name(event.who), (" has no dice for recovery, and cannot heal unaided.", Ink.WARNING), depth=2)


@tell.register
def _mp_restored(event: ev.MpRestored) -> Iterator[Line]:
    yield line(name(event.who), f" regains {event.amount} MP.", depth=2)


@tell.register
def _time_passed(event: ev.TimePassed) -> Iterator[Line]:
    if event.seconds:
        yield line(
            (f"That took {format_duration(event.seconds)}: {format_clock(event.clock)}.", Ink.FAINT), depth=2
        )


@tell.register
def _adjusted(event: ev.Adjusted) -> Iterator[Line]:
    yield gm_line(name(event.who), f" now has {listed(f'{t.value} {t.name}' for t in event.changed)}.")
