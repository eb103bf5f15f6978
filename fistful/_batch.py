"""Many fights of one scenario."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from fistful._bots import Seats
from fistful._position import Bot
from fistful._scenario import Source, loaded
from fistful.sim.lab.batch import run_batch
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

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def batch(
    scenario: Source, n: int, seed: int | None = None, *, bots: Mapping[str, Bot] | None = None, jobs: int = 1
) -> Batch:
    """Play `n` fights as `fistful batch` does. With several jobs, `pickle` must be able to send `bots`."""
    found = loaded(scenario)
    seed = None if seed is None else checked_seed(seed)
    played = run_batch(found, n, seed, bots=Seats(found, bots or {}), jobs=jobs)
    return Batch(**played.summary(), seed=played.seed)
