"""Many fights of one scenario."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from fistful._position import Bot, Seats
from fistful._scenario import Source, loaded
from fistful.sim.bots.autoplay import choose
from fistful.sim.lab.study import run_batch
from fistful.sim.model.dice import checked_seed


@dataclass(frozen=True, kw_only=True)
class Batch:
    """How a batch came out, in the fields of `fistful batch --json`."""

    fights: int
    wins: dict[str, int]
    draws: int
    interval: dict[str, list[float]]
    """For each team, the low and high ends of a 95% interval for its chance to win."""
    mean_rounds: float
    seed: int
    measures: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each formula, its `mean` and a 95% `interval`."""
    teams: dict[str, dict[str, Any]] = field(default_factory=dict)
    fighters: dict[str, dict[str, Any]] = field(default_factory=dict)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def batch(
    scenario: Source,
    n: int,
    seed: int | None = None,
    *,
    bots: Mapping[str, Bot] | None = None,
    jobs: int = 1,
    measures: str | Sequence[str] = (),
    team: str | None = None,
) -> Batch:
    """Play `n` fights as `fistful batch` does. With several jobs, `pickle` must be able to send `bots`.

    `measures` are formulas about `team`, which by default is the party.
    """
    found = loaded(scenario)
    seed = None if seed is None else checked_seed(seed)
    formulas = [measures] if isinstance(measures, str) else [str(each) for each in measures]
    chooser = Seats(found, bots) if bots else choose
    played = run_batch(found, n, seed, bots=chooser, jobs=jobs, team=team, measures=formulas)
    figures = played.fields()
    return Batch(**{each.name: figures[each.name] for each in fields(Batch)})
