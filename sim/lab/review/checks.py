"""The faults that a review looks for. docs/lab.md states each threshold.

A fault is reported only if the whole of an interval is past its threshold. The intervals are wide enough that
a scenario which is short of every threshold gets a finding at most 1 time in 20.
"""

from collections.abc import Iterator
from itertools import chain

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.figures import CAUSES, share, size, with_interval
from fistful.sim.lab.review.evidence import BLED, MOPPED, MOURNED, USED, Evidence, Experiment, Finding
from fistful.sim.lab.setup import Setup, actions_of, carried, set_flags
from fistful.sim.lab.stats import RISK, Estimate, wilson, z_for
from fistful.sim.lab.tally import UNFINISHED
from fistful.sim.model.sheet import Control, Tactic
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules import outline, stages
from fistful.sim.scenario.measures import measure_name
from fistful.sim.util.words import listed

ONE_SIDED, OUTMATCHED, DRAWS = 0.90, 0.20, 0.05
WINNING, DEADLY_WINS = 0.70, 1 / 3
LOSING, DEADLY_LOSSES = 0.25, 0.90
UNUSED, HARDLY_EVER = 0.10, 0.02
IDLE = 0.05
FIRST_BLOOD, FIRST_TURN = 0.80, 0.60
FOREGONE = 0.80
TACTIC, OFTEN = 0.20, 0.5


def _z(tests: int) -> float:
    """Each check has an equal part of the risk, and divides it among its tests."""
    return z_for(RISK / len(CHECKS) / max(1, tests))


def _rate(count: int, trials: int) -> str:
    return with_interval(wilson(count, trials))


def one_sided(seen: Evidence) -> Iterator[Finding]:
    """A team that nearly always wins, or else a party that seldom does."""
    base, z = seen.base, _z(len(seen.base.wins) + 1)
    played_out = base.fights - base.draw_causes.get(UNFINISHED, 0)
    sure = [team for team in base.wins if base.rate(team, z).low > ONE_SIDED]
    if sure or wilson(base.wins[base.team], played_out, z).high < OUTMATCHED:
        team = sure[0] if sure else base.team
        wins = "only " * (not sure) + _rate(base.wins[team], base.fights)
        lost = share(base.costs[team].hp_lost.mean, 0)
        message = f"It is one-sided: {team} wins {wins}, and loses {lost} of its HP on average."
        command = base.setup.asking("batch", "--team", team, "--measure", "hp_lost")
        yield Finding("one_sided", team, message, command)


def deadly(seen: Evidence) -> Iterator[Finding]:
    """Deaths that the win rate hides, or a party that is wiped out. An even fight is neither."""
    base, scenario = seen.base, seen.base.setup.scenario
    has_party = "party" in scenario.document or any(s.control is Control.HUMAN for s in scenario.fighters)
    teams = [base.team] if has_party or base.team == "party" else list(base.wins)
    z, mourning = _z(len(teams) + 1), seen.noted(MOURNED)
    for team in teams:
        wins, fatal = base.wins[team], base.fights - base.costs[team].deaths.get(0, 0)
        rate, costly = base.rate(team, z), mourning.get((team,), 0)
        won = f"{team} wins {share(rate.value, 0)}"
        if rate.low > WINNING and wilson(costly, wins, z).low > DEADLY_WINS:
            message = f"{won}, but someone in it dies in {_rate(costly, wins)} of those wins."
        elif team == base.team and rate.high < LOSING and wilson(fatal, base.fights, z).low > DEADLY_LOSSES:
            message = f"{won}, and someone in it dies in {_rate(fatal, base.fights)}."
        else:
            continue
        dead = base.death_rates(team)
        worst = max(dead, key=dead.__getitem__)
        measure = f"{measure_name(worst)}.dead" if measure_name(worst).isidentifier() else "deaths >= 1"
        command = base.setup.asking("batch", "--team", team, "--measure", measure)
        message += f" {worst} dies in {share(dead[worst], 0)} of all fights."
        yield Finding("deadly", team, message, command)


def draws(seen: Evidence) -> Iterator[Finding]:
    base = seen.base
    causes = {cause: count for cause, count in base.draw_causes.items() if cause != UNFINISHED}
    drawn = sum(causes.values())
    if wilson(drawn, base.fights, _z(1)).low > DRAWS:
        cause = max(causes, key=causes.__getitem__)
        message = f"{_rate(drawn, base.fights)} of fights are drawn, most often because {CAUSES[cause]}."
        number = min(first for kind, first in base.tally.first.items() if kind.cause == cause)
        yield Finding("draws", base.setup.scenario.name, message, base.setup.command(base.seed_of(number)))


def _gear_to_use(state: State, fighter: Fighter) -> dict[str, str | None]:
    """What it could pick in a fight, each with the defence that it may be carried for."""
    sheet, own = fighter.sheet, (part.lab.options(fighter.sheet) for part in state.game.parts)
    found = dict.fromkeys(chain((w.name for w in carried(sheet)), (s.name for s in sheet.spells), *own))
    if sum(weapon.range is None for weapon in sheet.weapons) > 1:
        offers = outline.defence_offers(state, fighter)
        found |= {offer.weapon: name for name, offer in offers.items() if offer.weapon}
    return found


def _options(setup: Setup) -> Iterator[tuple[str, str, str | None]]:
    """Each fighter's name with each of its options, and the defence that it may carry that for."""
    cast = {sheet.name: (sheet, fight) for fight in setup.scenario.chain for sheet in fight.fighters}
    for name, (sheet, fight) in cast.items():
        state = stages.opening_state(fight)
        options = _gear_to_use(state, state.fighters[name]) | dict.fromkeys(actions_of(sheet, fight))
        yield from ((name, option, defence) for option, defence in options.items())


def unused(seen: Evidence) -> Iterator[Finding]:
    """Counted over the fights in which the owner did anything at all, and for a group, its keenest member."""
    setup, used = seen.base.setup, seen.noted(USED)
    options, groups = list(_options(setup)), dict[tuple[str, str], list[tuple[int, int]]]()
    for who, option, defence in options:
        times = max(used.get((who, option), 0), used.get((who, defence), 0) if defence else 0)
        groups.setdefault((option, setup.entry(who)), []).append((times, used.get((who, None), 0)))
    z, shunned = _z(len(options)), dict[str, dict[str, tuple[int, int]]]()
    for (option, owner), members in groups.items():
        times, busy = max(members, key=lambda member: member[1])
        if wilson(times, max(times, busy), z).high < UNUSED and all(t <= HARDLY_EVER * b for t, b in members):
            shunned.setdefault(option, {})[owner] = times, busy
    plain = {setup.entry(sheet.name) for sheet in setup.scenario.fighters if sheet.tactic is Tactic.SIMPLE}
    for option, owners in shunned.items():
        times, busy = (sum(counts) for counts in zip(*owners.values(), strict=True))
        how = f"{'hardly ever' if times else 'never'} {'pick' if len(owners) > 1 else 'picks'}"
        message = f"{listed(owners)} {how} {option}: in {times:,} of {busy:,} outings with it."
        if owners.keys() <= plain:
            message += " A `simple` bot takes no spell or action, and the first weapon that reaches."
        yield Finding("unused", option, message, setup.asking("batch"))


def idle(seen: Evidence) -> Iterator[Finding]:
    base, absences = seen.base, seen.tried(Experiment.ABSENCE)
    for subject, batch in absences.items():
        changes = [each.estimate(-1, 1, _z(len(absences))) for each in batch.tally.differences]
        if all(change.low > -IDLE and change.high < IDLE for change in changes):
            team, names = batch.team, batch.measures[-1].besides
            removed = sum(base.fighters[name]["hp_removed"] for name in names)
            most = max(abs(change.value) for change in changes[1:])
            message = (
                f"{subject} makes no difference to the others, and removes {removed:.1f} HP a fight. Without "
                f"{subject}, the wins of {team} move by {size(changes[0].value)}, and the HP that others "
                f"lose by at most {size(most)}."
            )
            entry = base.setup.entry(names[0])
            left = len(base.setup.fighters(entry)) - len(names)
            command = base.setup.asking("compare", "--set", f"fighters.{entry}.count={left}", "--team", team)
            yield Finding("idle", subject, message, command)


def first_blood(seen: Evidence, z: float) -> tuple[Estimate, Estimate] | None:
    """With two teams and one fight: the party's wins when it draws first blood, and when it bleeds."""
    if len(seen.base.wins) != 2 or seen.base.setup.scenario.next:
        return None
    bled, party = seen.noted(BLED), seen.base.team

    def given(ours: bool) -> Estimate:
        fights = {winner: n for (team, winner), n in bled.items() if (team == party) is ours and winner}
        return wilson(fights.get(party, 0), sum(fights.values()), z)

    return given(False), given(True)


def first_strike(seen: Evidence) -> Iterator[Finding]:
    setup, team, z = seen.base.setup, seen.base.team, _z(2)
    said, name = [], setup.scenario.name

    def say(ahead: Estimate, behind: Estimate, threshold: float, when: str) -> None:
        if ahead.less(behind).low > threshold:
            said.append(f"{share(ahead.value, 0)} when it {when}, and {share(behind.value, 0)} when not")

    if len(going_first := seen.tried(Experiment.FIRST_TURN)) == 2:
        rates = {each == team: batch.rate(team, z) for each, batch in going_first.items()}
        say(rates[True], rates[False], FIRST_TURN, "acts first")
    if blood := first_blood(seen, z):
        say(*blood, FIRST_BLOOD, "draws first blood")
    if said:
        vary = f"fighters.{setup.entry(setup.fighters(None)[0])}.initiative=0,99"
        message = f"The first blow decides it: {team} wins {'; '.join(said)}."
        yield Finding("first_strike", name, message, setup.asking("sweep", "--vary", vary))


def decided_early(seen: Evidence) -> Iterator[Finding]:
    base, scenario, mopped = seen.base, seen.base.setup.scenario, seen.noted(MOPPED)
    fights, typical = sum(mopped.values()), base.seeds["typical"]
    if typical is not None and not scenario.next and wilson(fights, base.fights, _z(1)).low > FOREGONE:
        rounds = sum(rounds * times for (rounds,), times in mopped.items()) / fights
        message = (
            f"It is decided long before it ends. In {_rate(fights, base.fights)} of fights the loser does no "
            f"harm for the last half or more, which is {rounds:.1f} rounds on average."
        )
        yield Finding("decided_early", scenario.name, message, base.setup.command(typical))


def _habits(batch: Batch, least: float) -> list[str]:
    """What anyone does on its own turn more than so many times a fight."""
    answers = batch.setup.scenario.game.names.defences
    uses = (use for fighter in batch.fighters.values() for use in fighter["uses"].items())
    return list(dict.fromkeys(option for option, times in uses if times > least and option not in answers))


def tactic_dependent(seen: Evidence) -> Iterator[Finding]:
    base, team, tactics = seen.base, seen.base.team, seen.tried(Experiment.TACTIC)
    z = _z(2 * len(tactics))
    shifts = {name: batch.rate(team, z).less(base.rate(team, z)) for name, batch in tactics.items()}
    if far := [name for name, shift in shifts.items() if shift.low > TACTIC or shift.high < -TACTIC]:
        rates = listed(f"{with_interval(tactics[name].rate(team))} if all play as {name}" for name in far)
        usual = share(base.rate(team).value)
        message = f"It depends on tactics: {team} wins {usual} as written, but {rates}."
        batch = tactics[furthest := max(far, key=lambda name: abs(shifts[name].value))]
        if dropped := [option for option in _habits(base, OFTEN) if option not in _habits(batch, 0)]:
            message += f" As {furthest}, nobody uses {listed(dropped[:4])}."
        flags = "--team", team, *set_flags(batch.setup.overrides[len(base.setup.overrides) :])
        yield Finding("tactic_dependent", team, message, base.setup.asking("compare", *flags))


CHECKS = (one_sided, deadly, draws, first_strike, decided_early, tactic_dependent, idle, unused)
