"""A review as one HTML file. It has no script and loads nothing, and its own policy forbids it to."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.resources import files
from itertools import islice
from math import ceil

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.review.drawing import Row, bars, heat_map, text
from fistful.sim.lab.review.evidence import Evidence, Review
from fistful.sim.lab.review.notes import FELL, STOOD
from fistful.sim.lab.stats import rate_of
from fistful.sim.rules.stages import opening_state
from fistful.sim.story.sheets import full_sheet

MOST_TEAMS, MOST_FIGHTERS, MOST_BARS = 6, 60, 8


def _colour(base: Batch, team: str) -> str:
    return f"t{list(base.wins).index(team) % MOST_TEAMS}" if team in base.wins else "plain"


def _lengths(base: Batch) -> Iterator[Row]:
    first, last = min(base.rounds), max(base.rounds)
    step = ceil((last - first + 1) / MOST_BARS)
    for start in range(first, last + 1, step):
        fights = sum(base.rounds.get(start + n, 0) for n in range(step))
        yield Row(f"{start} to {start + step - 1}" if step > 1 else str(start), rate_of(fights, base.fights))


def _charts(seen: Evidence) -> Iterator[str]:
    base, team = seen.base, seen.team
    teams = {each: _colour(base, each) for each in islice(base.wins, MOST_FIGHTERS)}
    yield bars(
        "Who wins", [*(Row(t, base.rate(t), c) for t, c in teams.items()), Row("draw", base.rate(None))]
    )
    yield bars("Anyone dies", (Row(t, base.costs[t].anyone_dies, c) for t, c in teams.items()))
    yield bars("HP lost", (Row(t, base.costs[t].hp_lost.estimate(0, 1), c) for t, c in teams.items()))
    variants = {f"all play as {name}": variant.batch for name, variant in seen.tactics.items()}
    variants |= {f"{each} acts first": batch for each, batch in seen.going_first.items()}
    if variants:
        rows = (
            Row(name, batch.rate(team), _colour(base, team))
            for name, batch in {"as written": base, **variants}.items()
        )
        yield bars(f"Wins for {team}", rows)
    falls = (
        Row(name, rate_of(round(f["fights"] * (1 - f["survival"])), f["fights"]), _colour(base, f["team"]))
        for name, f in islice(base.fighters.items(), MOST_FIGHTERS)
    )
    yield bars("Who ends down or dead", falls)
    yield bars("How many rounds it lasts", _lengths(base))


def _maps(seen: Evidence) -> Iterator[str]:
    base, chain = seen.base, seen.base.setup.scenario.chain
    notes = {"ends its turns": seen.noted(STOOD), "falls": seen.noted(FELL)}
    for stage, fight in enumerate(chain):
        for team in islice(base.wins, MOST_TEAMS):
            for verb, noted in notes.items():
                if counts := {
                    cell: n for (at, whose, cell), n in noted.items() if (at, whose) == (stage, team)
                }:
                    title = f"Where {team} {verb}" + f": {fight.name}" * (len(chain) > 1)
                    yield heat_map(
                        title, fight.board, counts, base.stages[stage]["reached"], _colour(base, team)
                    )


def _facts(rows: Iterable[tuple[str, str]]) -> str:
    return f"<dl>{''.join(f'<dt>{text(name)}</dt><dd>{text(value)}</dd>' for name, value in rows)}</dl>"


def _sheets(base: Batch) -> Iterator[str]:
    states = map(opening_state, base.setup.scenario.chain)
    cast = ((state, fighter) for state in states for fighter in state.fighters.values())
    for state, fighter in islice(cast, MOST_FIGHTERS):
        parts = [f"<h3>{text(part.title)}</h3>{_facts(part.rows)}" for part in full_sheet(state, fighter)]
        if did := base.fighters.get(fighter.name):
            figures = {"HP removed": did["hp_removed"], "HP lost": did["hp_lost"], **did["uses"]}
            parts.insert(
                0, f"<h3>In a fight, on average</h3>{_facts((k, f'{n:.2f}') for k, n in figures.items())}"
            )
        about = f"{fighter.team}, {fighter.hp} HP, {fighter.sheet.tactic}"
        title = f'<summary>{text(fighter.name)} <span class="faint">{text(about)}</span></summary>'
        yield f"<details>{title}{''.join(parts)}</details>"


def _section(title: str, note: str, cards: Iterable[str]) -> str:
    drawn = "".join(cards)
    return drawn and f'<h2>{title}</h2><p class="faint">{note}</p><div class="cards">{drawn}</div>'


def review_page(review: Review) -> str:
    seen, base = review.evidence, review.evidence.base
    scenario, css = base.setup.scenario, files(__package__).joinpath("page.css").read_text("utf-8")
    policy = f"default-src 'none'; style-src 'sha256-{b64encode(sha256(css.encode()).digest()).decode()}'"
    findings = [
        f"<article><h3>{text(each.title)}</h3><p>{text(each.message)}</p><code>{text(each.command)}</code></article>"
        for each in review.findings
    ]
    played = f"A review of {base.fights:,} fights between bots, seed {base.seed}."
    asides = (
        played,
        *["It was stopped early."] * (not review.finished),
        scenario.game.file.notice,
    )
    again = base.setup.asking("review", "--team", seen.team, "-n", base.fights, "--seed", base.seed)
    unlisted = f" Only the first {MOST_FIGHTERS} are here." * (len(base.fighters) > MOST_FIGHTERS)
    return "\n".join(
        (
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            f"<title>{text(scenario.name)}: a review</title><style>{css}</style></head><body>",
            f'<h1>{text(scenario.name)}</h1><p class="faint">{text(" ".join(asides))}</p>',
            *(f"<p>{text(sentence)}</p>" for sentence in review.summary),
            "<h2>Findings</h2>",
            *(findings or ["<p>Nothing looks wrong.</p>"]),
            *(f'<p class="faint">{text(sentence)}</p>' for sentence in seen.skipped),
            _section("Figures", "Each line across a bar is its 95% interval.", _charts(seen)),
            _section("The map", "The deeper the colour, the more often.", _maps(seen)),
            _section("Sheets", f"As each starts.{unlisted}", _sheets(base)),
            f"<p><code>{text(again)}</code></p>",
            "</body></html>\n",
        )
    )
