"""Reports of exact odds."""

from collections.abc import Mapping, Sequence

from rich.console import RenderableType

from fistful.sim.lab.duel import Duel
from fistful.sim.lab.figures import CAUSES, share
from fistful.sim.lab.matrix import Matchup, Matrix
from fistful.sim.model.views import AttackOdds, RollOdds
from fistful.sim.util.words import listed
from fistful.tui.reports.charts import DRAW_COLOUR, TEAM_COLOURS, Bar, Heat, HeatMap
from fistful.tui.reports.layout import page, table, titled, words

RARE = 5e-6
"""The tails of a distribution are listed down to this chance."""
_SAMPLED = "It can go too many ways to count, so these figures come from sampled dice."


def _chance(chance: float, exact: bool) -> str:
    return share(chance, 2) if exact else f"about {share(chance, 0)}"


def _spread(head: str, chances: Mapping[int, float], exact: bool) -> RenderableType:
    most, places = max(chances.values()), 2 * exact
    at_least = {value: sum(p for n, p in chances.items() if n >= value) for value in chances}
    rows = (
        (str(value), share(chance, places), share(at_least[value], places), Bar(chance / most))
        for value, chance in sorted(chances.items())
        if chance >= RARE
    )
    return table((head, "Exactly" if exact else "About", "At least", ""), rows)


def roll_report(title: str, odds: RollOdds) -> RenderableType:
    mishaps = ", ".join(f"{name} {_chance(chance, odds.exact)}" for name, chance in odds.mishap.items())
    gist = f"Success {_chance(odds.success, odds.exact)}{mishaps and '; '}{mishaps}."
    spread = _spread("Successes", odds.successes, odds.exact)
    return page(titled(title, gist), None if odds.exact else _SAMPLED, spread)


def attack_report(title: str, odds: AttackOdds, notice: str) -> RenderableType:
    mean = f"{odds.mean_damage:.2f}" if odds.exact else f"about {odds.mean_damage:.1f}"
    hit, down = _chance(odds.hit, odds.exact), _chance(odds.down, odds.exact)
    gist = f"Hits {hit}, deals {mean} on average, downs {down}."
    after = listed(f"{name} {_chance(chance, odds.exact)}" for name, chance in odds.conditions.items())
    gist += f" Conditions afterwards: {after}." if after else ""
    spread = _spread("Damage", odds.damage, odds.exact) if odds.mean_damage or not after else None
    return page(titled(title, gist), None if odds.exact else _SAMPLED, spread, notice or None)


def _left_out(unused: Sequence[str]) -> str | None:
    return f"Left out: {'; '.join(unused)}. `fistful batch` counts everything." if unused else None


def duel_report(name: str, duel: Duel, notice: str) -> RenderableType:
    results = zip((*duel.win.items(), ("draw", duel.draw)), (*TEAM_COLOURS[:2], DRAW_COLOUR), strict=True)
    rows = ((winner, share(chance, 2), Bar(chance, colour)) for (winner, chance), colour in results)
    causes = [f"{CAUSES[cause]} {share(p, 2)}" for cause, p in duel.draw_causes.items() if p >= RARE]
    notes = [f"It lasts {duel.mean_rounds:.1f} rounds on average."]
    notes += [f"Draws: {'; '.join(causes)}."] * bool(causes)
    if duel.retrained:
        notes.append(f"Here {listed(duel.retrained)} played as `simple`; a batch uses each one's own tactic.")
    title = titled(f"{name}: exact odds for two `simple` fighters")
    winners = table(("Winner", "Chance", ""), rows)
    return page(title, winners, " ".join(notes), _left_out(duel.left_out), notice or None)


def _heat(matchup: Matchup | None) -> Heat:
    if matchup is None:
        return Heat(" " * 11)
    damage = f"{'~' * (not matchup.exact)}{matchup.damage_per_ap:.1f}"
    if matchup.first is None or matchup.second is None:
        return Heat(damage)
    wins = f"{100 * matchup.first:3.0f}/{100 * matchup.second:<3.0f}"
    return Heat(f"{damage} {wins}", (matchup.first + matchup.second) / 2)


def matrix_report(matrix: Matrix, notice: str) -> RenderableType:
    weapon, armour = matrix.words
    found = {(matchup.weapon, matchup.armour): matchup for matchup in matrix.matchups}
    cells = [[_heat(found.get((row, column))) for column in matrix.armours] for row in matrix.weapons]
    rival = matrix.against or f"a copy of {matrix.fighter}"
    skill = "only the skills on its sheet" if matrix.own_skills else f"its best skill with every {weapon}"
    key = "Each cell: damage per AP, then the % of duels won striking first/second."
    sheets = f"{matrix.fighter} has {skill}, and {rival} keeps its own {weapon}."
    return page(
        titled(f"{matrix.fighter} with each {weapon}, against {rival} with each {armour}"),
        HeatMap(matrix.weapons, matrix.armours, cells),
        words(f"{key} {sheets} Both are `simple`, and in reach.", "dim"),
        None if all(matchup.exact for matchup in matrix.matchups) else f"~ means about. {_SAMPLED}",
        _left_out(matrix.left_out),
        matrix.unsolved and f"Not every duel can be solved exactly: {matrix.unsolved}. Try `fistful sweep`.",
        notice or None,
    )
