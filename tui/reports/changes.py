"""The reports of `compare` and `worth`."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from fistful.sim.lab.compare import Comparison, Shift, Worth
from fistful.sim.lab.figures import amount, signed, size, span, subject
from fistful.sim.util.words import listed
from fistful.tui.reports.batch import heading
from fistful.tui.reports.charts import Swing
from fistful.tui.reports.layout import page, table, words


def _figures(shift: Shift) -> tuple[str, ...]:
    measure = shift.measure
    means = (amount(mean.value, measure) for mean in (shift.before, shift.after))
    return (*means, signed(shift.change.value, measure), span(shift.change, measure))


def _swings(shifts: Sequence[Shift]) -> list[Swing]:
    """Changes on one scale."""
    ends = [0.0, *(end for shift in shifts for end in shift.change.interval)]
    return [Swing(shift.change, min(ends), max(ends), shift.beyond_noise) for shift in shifts]


def _measures(comparison: Comparison) -> list[Shift]:
    """The one that was asked for, and the others that differed, unless `fallen` only repeats `deaths`."""
    asked = [] if comparison.before.measures[0].is_win else [comparison.measure]
    differing = [shift for shift in comparison.others if shift.differences.nonzero]
    deaths = [(shift.before, shift.after) for shift in differing if shift.label == "deaths"]
    return [*asked, *(s for s in differing if s.label != "fallen" or (s.before, s.after) not in deaths)]


def _clause(comparison: Comparison, shift: Shift) -> str:
    rose, by = shift.change.value > 0, size(shift.change.value, shift.measure)
    if shift.measure:
        return f"{subject(shift.measure)} is {'up' if rose else 'down'} by {by}"
    what = "it is drawn" if shift is comparison.draws else f"{shift.label} wins"
    return f"{what} {by} {'more' if rose else 'less'} often"


def _verdict(comparison: Comparison) -> Text:
    asked, rates = comparison.before.measures[0], comparison.rates
    first, rest = rates, _measures(comparison)
    if not asked.is_win:
        first, rest = [comparison.measure], [*rates, *comparison.others]
    real, also = ([_clause(comparison, s) for s in shifts if s.beyond_noise] for shifts in (first, rest))
    if real:
        return words(f"This is more than noise: {listed(real)}.", "bold")
    if not comparison.unlike and not comparison.flipped:
        return words("No difference: every fight ended with the same winner, length, HP and MP.", "bold")
    most = max(abs(end) for shift in first for end in shift.change.interval)
    bound = f"is probably under {size(most, first[0].measure)}"
    name = "the win rate" if asked.is_win else subject(asked)
    if also:
        return words(f"This is more than noise: {listed(also[:3])}. Any change in {name} {bound}.", "bold")
    return words(f"This could be noise. Any real change in {name} {bound}.", "bold")


def comparison_report(comparison: Comparison) -> RenderableType:
    before, after, rates = comparison.before, comparison.after, comparison.rates
    rows = ((each.label, *_figures(each), swing) for each, swing in zip(rates, _swings(rates), strict=True))
    measures = [
        (words(subject(s.measure), "" if s.beyond_noise or s is comparison.measure else "dim"), *_figures(s))
        for s in _measures(comparison)
        if s.measure
    ]
    heads = "Before", "After", "Change", "95% interval"
    pinned = f"The win rate of {before.team} is pinned near {round(comparison.wins.before.value):.0%}"
    return page(
        heading([before, after], "before and after"),
        f"After: {after.setup.label or after.setup.source}",
        table(("Winner", *heads, ""), rows),
        _verdict(comparison),
        f"{pinned}, so look at what the fight costs." if comparison.pinned and measures else None,
        table(("Measure", *heads), measures) if measures else None,
        f"On the same seeds, {after.tally.unlike:,} of {before.fights:,} fights ended differently, "
        f"and {comparison.flipped:,} had another winner.",
    )


def _rankings(worth: Worth, nth: int) -> Iterator[RenderableType]:
    """Of the points that moved one measure."""
    for taken_away, head in ((False, "+1 to"), (True, "Trait or action")):
        kind = [(each.label, each.measures[nth]) for each in worth.points if each.taken_away is taken_away]
        moved = [(label, shift) for label, shift in kind if shift.change.value]
        moved.sort(key=lambda each: each[1].change.value, reverse=not taken_away)
        rows = [
            (words(label, "" if s.beyond_noise else "dim"), *_figures(s)[2:], "*" * s.beyond_noise, swing)
            for (label, s), swing in zip(moved, _swings([shift for _, shift in moved]), strict=True)
        ]
        if rows:
            yield table((head, "Change", "95% interval", " ", ""), rows)


def worth_report(worth: Worth) -> RenderableType:
    mover = worth.mover
    who = worth.names[0] if len(worth.names) == 1 else f"each of {listed(worth.names)}"

    def opening(nth: int) -> str:
        each, mean = worth.base.measures[nth], worth.base.mean(nth)
        saying = f"{worth.base.team} wins" if each.is_win else f"{subject(each)} is"
        unit = "these percentage points" if each.is_share else "this much"
        return f"{saying} {amount(mean.value, each)}. With +1 for {who}, that changes by {unit}:"

    level = [p for p in worth.points if not any(p.measures[nth].change.value for nth in (0, mover or 0))]
    idle, hidden = ([p.label for p in level if bool(p.unlike) is differs] for differs in (False, True))
    pinned = f"The win rate is pinned near {round(worth.base.rate(worth.base.team).value):.0%}"
    pinned += ", so here is the measure that moves." if mover else "; try --measure hp_lost or rounds."
    any_moved = any(price.measures[0].change.value for price in worth.points)
    shown = listed([subject(worth.base.measures[nth]) for nth in dict.fromkeys((0, mover or 0))])
    return page(
        heading([worth.base] * 2, "what a point is worth"),
        opening(0) if any_moved or not mover else None,
        *_rankings(worth, 0),
        words(pinned, "bold") if worth.pinned else None,
        page(opening(mover), *_rankings(worth, mover)) if mover else None,
        f"Fights ended differently, but {shown} came out the same: {', '.join(hidden)}." if hidden else None,
        f"No change from: {', '.join(idle)}." if idle else None,
        words("* is more than noise, allowing for how many were tried.", "dim"),
    )
