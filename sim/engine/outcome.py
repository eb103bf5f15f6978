"""How a fight stands, in the fields that users script against."""

from copy import deepcopy
from typing import Any

from attrs import asdict, frozen

from fistful.sim.model.state import State


class FighterOutcome(dict[str, Any]):
    """A fighter's fields, which differ by game. Read them as keys or as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


@frozen(kw_only=True)
class Outcome:
    """`ended` and a fighter's `status` may gain values in later releases."""

    winner: str | None
    ended: str | None
    rounds: int
    steps: int
    seed: int
    fight: int
    """Which fight of a run the other fields describe, from 1. `steps` counts the whole run."""
    fighters: dict[str, FighterOutcome]
    """By name. Each has `team`, `status`, `at`, `hp_left` and more."""

    def as_dict(self) -> dict[str, Any]:
        """The fields as `--json` prints them."""
        fighters = {name: deepcopy(dict(fields)) for name, fields in self.fighters.items()}
        return asdict(self, recurse=False) | {"fighters": fighters}


def outcome_of(state: State, steps: int, seed: int) -> Outcome:
    fighters = {}
    for name, fighter in state.fighters.items():
        fields = fighters[name] = FighterOutcome(team=fighter.team, status=fighter.status.value)
        fields["at"] = fighter.at and list(fighter.at)
        fields |= {each: getattr(fighter, each) for each in ("hp", "hp_left", *state.game.outcome_fields)}
        if not state.mechanics.is_empty or fighter.numbers:
            fields["conditions"] = {each.name: each.stacks for each in fighter.conditions}
            fields["numbers"] = dict(fighter.numbers)
        if fighter.tracks or not state.game.parts:  # a game with parts has fields of its own for wounds
            others = {track: fighter.derived.sizes[track] - lost for track, lost in fighter.tracks}
            fields["tracks"] = {state.game.first_track.name: fighter.hp_left, **others}
    return Outcome(
        winner=state.winner,
        ended=state.ended and state.ended.value,
        rounds=state.round,
        steps=steps,
        seed=seed,
        fight=state.stage + 1,
        fighters=fighters,
    )
