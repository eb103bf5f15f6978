"""The reports of `optimise` and `review`."""

from attrs import evolve
from rich.console import Group, RenderableType
from rich.padding import Padding

from fistful.sim.lab.figures import amount, interval, played_by, subject, with_interval
from fistful.sim.lab.optimise.prices import Build
from fistful.sim.lab.optimise.search import Builds
from fistful.sim.lab.review.evidence import Finding
from fistful.sim.lab.review.study import Review
from fistful.sim.util.words import listed
from fistful.tui.reports.batch import heading
from fistful.tui.reports.layout import ShellCommand, page, table, titled, words


def _method(builds: Builds) -> str:
    possible = f"{builds.possible:,}" if builds.possible else "a great many"
    of = f"all {possible}" if builds.tried == builds.possible else f"{builds.tried:,} of {possible}"
    if builds.exact:
        return f"Solved {of} builds exactly."
    fresh = f" Each above was then measured on {builds.fresh_fights:,} fresh seeds."
    return f"Tried {of} builds, with {builds.fights:,} fights in all.{fresh if builds.fresh_fights else ''}"


def _row(builds: Builds, build: Build) -> list[str]:
    bought = ", ".join(each.replace(" ", "\N{NO-BREAK SPACE}") for each in builds.bought(build))
    mean, measure = builds.means.get(build), builds.measure
    figures = [amount(mean.value, measure), interval(mean, measure)] if mean else ["", ""]
    return [bought or "nothing", f"{builds.cost(build):g}", *(figures[:1] if builds.exact else figures)]


def builds_report(builds: Builds) -> RenderableType:
    measure, prices, exact = builds.measure, builds.prices, builds.exact
    rows = (_row(builds, build) for build in builds.best)
    (always, never), notes = builds.purchases(), []
    if written := builds.means.get(None):
        figure = amount(written.value, measure) if exact else with_interval(written, measure)
        notes.append(f"As it is written: {figure}.")
    notes += [f"In nearly all of these: {'; '.join(always)}."] * bool(always)
    notes += [f"In none of them: {'; '.join(never)}."] * bool(never)
    notes += ["These are too near 0 or 100% to tell apart. Try --measure hp_lost --minimise."] * builds.pinned
    who = builds.names[0] if len(builds.names) == 1 else f"each of {listed(builds.names)}"
    so_far = "" if builds.finished else " so far"
    bots = played_by(builds.setup.tactics)
    title = f"{builds.setup.scenario.name}: builds of {who}{so_far}, seed {builds.seed}, {bots}"
    goal = f"{'least' if builds.minimise else 'most'} {subject(measure)}"
    best = evolve(builds.setup, overrides=(*builds.setup.overrides, *prices.overrides(builds.best[0])))
    flags = () if measure.is_win else ("--team", measure.team, "--measure", measure.text)
    return page(
        titled(title, f"The {goal} on a budget of {float(prices.budget):g}."),
        table(("Buys", "Cost", "Wins" if measure.is_win else "Mean", *["95% interval"] * (not exact)), rows),
        Group(*map(words, notes)) if notes else None,
        words(_method(builds), "dim"),
        Group(words("To play the best:"), ShellCommand(best.asking("batch", *flags))),
    )


def _finding(finding: Finding) -> RenderableType:
    message = Padding(words(finding.message), (0, 0, 0, 2))
    parts: list[RenderableType] = [message, ShellCommand(finding.command, 2)]
    parts += [words("  What to change, best first:", "bold")] * bool(finding.remedies)
    for number, remedy in enumerate(finding.remedies, 1):
        parts += [table(("", ""), [(f"  {number}.", remedy.message)], left=2), ShellCommand(remedy.flags, 6)]
    return titled(finding.title, *parts)


def review_report(review: Review) -> RenderableType:
    return page(
        heading([review.evidence.base], "a review"),
        Group(*map(words, review.summary)),
        words(review.verdict, "bold") if review.verdict else None,
        *map(_finding, review.findings),
        Group(*(words(each, "dim") for each in review.evidence.skipped)) if review.evidence.skipped else None,
    )
