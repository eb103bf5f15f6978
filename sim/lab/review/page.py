"""A review as one HTML file, with no script."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.figures import played_by, with_interval
from fistful.sim.lab.review.evidence import FELL, STOOD, Evidence, Experiment
from fistful.sim.lab.review.heat_map import heat_map
from fistful.sim.lab.review.summary import Review
from fistful.sim.lab.stats import Estimate, binned, rate_of
from fistful.sim.model.state import Fighter
from fistful.sim.model.views import Section
from fistful.sim.rules.stages import opening_state
from fistful.sim.story.sheets import full_sheet
from fistful.sim.util.pages import render_page

MOST_TEAMS, MOST_FIGHTERS, MOST_BARS = 6, 60, 8


class Row(NamedTuple):
    label: str
    share: Estimate
    colour: str = "plain"


def _colour(base: Batch, team: str) -> str:
    return f"t{list(base.wins).index(team) % MOST_TEAMS}" if team in base.wins else "plain"


def _lengths(base: Batch) -> Iterator[Row]:
    for span, fights in binned(base.rounds, MOST_BARS).items():
        yield Row(f"{span[0]} to {span[-1]}" if span[1:] else str(span[0]), rate_of(fights, base.fights))


def _charts(seen: Evidence) -> Iterator[tuple[str, Iterable[Row]]]:
    base, team = seen.base, seen.base.team
    teams = {each: _colour(base, each) for each in islice(base.wins, MOST_FIGHTERS)}
    yield "Who wins", [*(Row(t, base.rate(t), c) for t, c in teams.items()), Row("draw", base.rate(None))]
    yield "Fights in which someone dies", (Row(t, base.costs[t].anyone_dies, c) for t, c in teams.items())
    yield "Share of HP lost", (Row(t, base.costs[t].hp_lost.estimate(0, 1), c) for t, c in teams.items())
    variants = {f"all play as {name}": batch for name, batch in seen.tried(Experiment.TACTIC).items()}
    variants |= {f"{each} acts first": batch for each, batch in seen.tried(Experiment.FIRST_TURN).items()}
    if variants:
        batches = {"as written": base, **variants}.items()
        yield f"Wins for {team}", (Row(name, each.rate(team), _colour(base, team)) for name, each in batches)
    falls = (
        Row(name, rate_of(round(f["fights"] * (1 - f["survival"])), f["fights"]), _colour(base, f["team"]))
        for name, f in islice(base.fighters.items(), MOST_FIGHTERS)
    )
    yield "Who ends down or dead", falls
    yield "How many rounds it lasts", _lengths(base)


def _maps(seen: Evidence) -> Iterator[tuple[str, str, str, dict[str, Any]]]:
    """Each with its title, what it counts, and its colour."""
    base, chain = seen.base, seen.base.setup.scenario.chain
    notes = {("ends its turns", "turns"): seen.noted(STOOD), ("falls", "falls"): seen.noted(FELL)}
    for stage, fight in enumerate(chain):
        for team in islice(base.wins, MOST_TEAMS):
            for (verb, unit), noted in notes.items():
                counts = {cell: n for (at, whose, cell), n in noted.items() if (at, whose) == (stage, team)}
                if counts:
                    title = f"Where {team} {verb}" + f": {fight.name}" * (len(chain) > 1)
                    shapes = heat_map(fight.board, counts, base.stages[stage]["reached"])
                    yield title, unit, _colour(base, team), shapes


def _sheets(base: Batch) -> Iterator[tuple[Fighter, list[Section]]]:
    states = map(opening_state, base.setup.scenario.chain)
    cast = ((state, fighter) for state in states for fighter in state.fighters.values())
    for state, fighter in islice(cast, MOST_FIGHTERS):
        sections = full_sheet(state, fighter)
        if did := base.fighters.get(fighter.name):
            figures = {"Enemy HP removed": did["hp_removed"], "Own HP lost": did["hp_lost"]}
            figures |= {f"Uses of {name}": times for name, times in did["uses"].items()}
            rows = tuple((label, f"{mean:.2f}") for label, mean in figures.items())
            sections = [Section("In a fight, on average", rows), *sections]
        yield fighter, sections


def review_page(review: Review) -> str:
    seen, base = review.evidence, review.evidence.base
    return render_page(
        "fistful.sim.lab.review",
        "page.html",
        name=base.setup.scenario.name,
        asides=(
            f"A review of {base.fights:,} fights between {played_by(base.setup.tactics)}, seed {base.seed}.",
            *["It was stopped early."] * (not review.finished),
            base.setup.scenario.game.file.notice,
        ),
        review=review,
        charts=_charts(seen),
        with_interval=with_interval,
        maps=list(_maps(seen)),
        sheets=list(_sheets(base)),
        unlisted=len(base.fighters) > MOST_FIGHTERS,
        again=base.setup.asking("review", "--team", seen.base.team, "-n", base.fights, "--seed", base.seed),
    )
