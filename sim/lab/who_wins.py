"""A batch as it is asked for, which also checks what the scenario expects."""

from collections.abc import Sequence

from fistful.sim.bots.autoplay import Chooser
from fistful.sim.bots.tactics import choose
from fistful.sim.lab.batch import DEFAULT_FIGHTS, Batch
from fistful.sim.lab.measures import WIN, Measure
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.trials import Effort, HowMuch, ask
from fistful.sim.lab.workers import Workers
from fistful.sim.model.scenario import Scenario
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError

EXPECT_SEED = 1
"""For a scenario that expects a rate or a mean and names no seed. A check must not pass or fail by luck."""


class WhoWins(HowMuch):
    def __init__(self, setup: Setup, team: str | None = None, measures: Sequence[str] = ()) -> None:
        if len(measures) > limits.MEASURES:
            raise FistfulError(f"{len(measures)} measures is past the limit of {limits.MEASURES}")
        expect, team, party = setup.scenario.expect, team_named(team, setup), team_named(None, setup)
        asked = [Measure.parse(text, team, [setup.scenario]) for text in measures or [WIN]]
        expected = [Measure.parse(text, party, [setup.scenario]) for text in expect.get("measures", ())]
        super().__init__([setup], list(dict.fromkeys((*asked, *expected))))
        self.is_a_check = bool(expect.get("win_rate") or expected)
        if self.is_a_check:
            self.usual_fights, self.usual_seed = expect.get("fights", DEFAULT_FIGHTS), EXPECT_SEED

    def margin(self, batches: Sequence[Batch], index: int) -> float:
        batch, means = batches[0], batches[0].means.items()
        margins = [mean.margin / each.unit(mean.value) for each, mean in means if not each.is_win]
        return max(*margins, *(batch.rate(team).margin for team in batch.setup.teams), 0.0)


def run_batch(
    scenario: Scenario,
    fights: int | None = None,
    seed: int | None = None,
    *,
    bots: Chooser = choose,
    jobs: int | None = 1,
    team: str | None = None,
    measures: Sequence[str] = (),
) -> Batch:
    """Play a batch to its end. `fights` and `seed` default to what the scenario's `expect` calls for.

    With more than one job, `bots` must be something that `pickle` can send to another process.
    """
    question = WhoWins(Setup(scenario, bots=bots), team, measures)
    return ask(question, Effort(fights=fights, seed=seed), Workers(jobs))
