"""A review as one HTML file, with no script."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from math import sqrt
from typing import Any, NamedTuple

from fistful.sim.grid import Board, Cell, Grid, Terrain, column_label, label
from fistful.sim.lab.batch import Batch
from fistful.sim.lab.figures import played_by, with_interval
from fistful.sim.lab.review.evidence import FELL, STOOD, Evidence, Experiment
from fistful.sim.lab.review.study import Review
from fistful.sim.lab.stats import Estimate, binned, rate_of
from fistful.sim.model.state import Fighter
from fistful.sim.model.views import Section
from fistful.sim.rules.stages import opening_state
from fistful.sim.story.sheets import full_sheet
from fistful.sim.util.pages import render_page

_CLASSES = {Terrain.WALL: "wall", Terrain.CHASM: "chasm"}
_SQUARE = (-1, -1), (1, -1), (1, 1), (-1, 1)
_HEXAGON = (0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)
_MOST_LABELS = 16
MOST_TEAMS, MOST_FIGHTERS, MOST_BARS = 6, 60, 8


def _heat_map(board: Board, counts: Mapping[Cell, int], fights: int) -> dict[str, Any]:
    """Shapes to draw as SVG, in which a cell is 2 units wide. The higher its count, the deeper its colour."""
    centre, hexes = board.geometry.centre, board.grid is Grid.HEX
    squash, corners = (1 / sqrt(3), _HEXAGON) if hexes else (1.0, _SQUARE)

    def place(cell: Cell) -> tuple[int, float]:
        return centre(cell)[0], round(centre(cell)[1] * squash, 2)

    def outline(cell: Cell) -> str:
        x, y = centre(cell)
        return "M" + " ".join(f"{x + dx},{round((y + dy) * squash, 2):g}" for dx, dy in corners) + "Z"

    def shade(count: float) -> dict[str, str]:
        return {"opacity": f"{sqrt(count / counts[most]):.2f}", "times": f"{count / fights:.2g}"}

    outlines: dict[str, list[str]] = {}
    marks, grounds = [], {}
    for cell in board:
        ground = board.ground(cell)
        kind = _CLASSES.get(ground.like, "floor")
        outlines.setdefault(kind, []).append(outline(cell))
        mark = "" if ground.mark in (Terrain.OPEN, *_CLASSES) else ground.mark
        marks += [(*place(cell), mark)] * bool(mark)
        grounds[ground.name] = kind, mark
    most = max(counts, key=lambda cell: (counts[cell], cell))
    every = -(-max(board.width, board.height) // _MOST_LABELS)  # a large map labels only some rows
    margin, edge = 1.2 + 1.6 * every, -1.2 - 0.7 * every
    height = place((0, board.height - 1))[1] + 1.2 + margin
    return {
        "box": f"{-margin:g} {-margin:g} {2 * board.width - 1 + hexes + margin:g} {height:g}",
        "outlines": {kind: "".join(paths) for kind, paths in outlines.items()},
        "heat": [{"cell": label(at), "outline": outline(at), **shade(counts[at])} for at in sorted(counts)],
        "marks": marks,
        "label_size": every,
        "labels": [
            *((place((x, 0))[0], edge, column_label(x)) for x in range(0, board.width, every)),
            *((edge, place((0, y))[1], y + 1) for y in range(0, board.height, every)),
        ],
        "scale": [shade(counts[most] * part) for part in (0.05, 0.25, 0.5, 1)],
        "grounds": grounds,
        "most": label(most),
    }


class Row(NamedTuple):
    label: str
    share: Estimate
    colour: str = "plain"


def _colour(base: Batch, team: str) -> str:
    return f"t{list(base.wins).index(team) % MOST_TEAMS}" if team in base.wins else "plain"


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
    lengths = binned(base.rounds, MOST_BARS).items()
    spans = ((f"{span[0]} to {span[-1]}" if span[1:] else str(span[0]), fights) for span, fights in lengths)
    yield "How many rounds it lasts", (Row(span, rate_of(fights, base.fights)) for span, fights in spans)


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
                    shapes = _heat_map(fight.board, counts, base.stages[stage]["reached"])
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
    seen, base, scenario = review.evidence, review.evidence.base, review.evidence.base.setup.scenario
    basis = f"A review of {base.fights:,} fights between {played_by(base.setup.tactics)}, seed {base.seed}."
    return render_page(
        "fistful.sim.lab.review",
        "page.html",
        name=scenario.name,
        asides=(basis, *["It was stopped early."] * (not review.finished), scenario.game.file.notice),
        review=review,
        charts=_charts(seen),
        with_interval=with_interval,
        maps=list(_maps(seen)),
        sheets=list(_sheets(base)),
        unlisted=len(base.fighters) > MOST_FIGHTERS,
        again=base.setup.asking("review", "--team", base.team, "-n", base.fights, "--seed", base.seed),
    )
