"""What a review has seen: notes on each fight, the batches of its experiments, and remedies."""

import shlex
from collections.abc import Hashable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from attrs import field, frozen

from fistful.sim.engine.fight import Fight
from fistful.sim.lab import setup, tally
from fistful.sim.lab.batch import Batch
from fistful.sim.lab.measures import FightEnd
from fistful.sim.lab.stats import Estimate
from fistful.sim.model.attack_events import Struck, TrackSet
from fistful.sim.model.effect_events import Hurt
from fistful.sim.model.events import TurnEnded
from fistful.sim.model.state import UP

STOOD, FELL = "stood", "fell"
"""With the fight of the run, the team and the cell: where a turn ended, and where someone went down."""
USED = "used"
"""With a fighter and a name: it used that at least once. With None: it did anything but defend."""
BLED = "bled"
"""With the team whose member first lost HP, other than to its own side, and the winner."""
MOURNED = "mourned"
"""With the winner, if someone on its side died."""
MOPPED = "mopped"
"""With a count of rounds: the winner spent that many finishing off a side that could no longer hurt it."""
MOPPING_ROUNDS = 3
"""The fewest that count. They must also be half of those from first blood."""


def notes(fight: Fight, end: FightEnd) -> Iterator[Hashable]:
    """What a review counts in each fight, beyond what every batch does. Each note starts with its kind."""
    game, used = fight.state.game, set[tuple[str, str | None]]()
    hp = {name: fighter.hp_left for name, fighter in fight.timeline.opening.fighters.items()}
    first_hurt, last_hurt = dict[str, int](), dict[str, int]()
    event: Any
    striker = None
    for step, state in fight.timeline.walk():
        for event in step.events:
            fighter = state.fighters.get(getattr(event, "who", None) or "")
            if fighter is None:
                continue
            if isinstance(event, Struck | Hurt):
                striker = state.fighters.get(event.who if isinstance(event, Struck) else event.by or "")
            if isinstance(event, TurnEnded) and fighter.at and fighter.status is UP:
                yield STOOD, state.stage, fighter.team, fighter.at
            elif isinstance(event, TrackSet):
                by_an_ally = striker and striker.team == fighter.team
                if event.hp_left < hp.get(event.who, fighter.hp) and not by_an_ally:
                    last_hurt[fighter.team] = state.round
                    if not fighter.summoner:
                        first_hurt.setdefault(fighter.team, state.round)
                hp[event.who], striker = event.hp_left, None
                if fighter.at and not fighter.summoner and event.was_status is UP and event.status is not UP:
                    yield FELL, state.stage, fighter.team, fighter.at
            elif isinstance(event, Struck):
                used.add((event.who, event.weapon))
            elif (namer := tally.namers(game).get(type(event))) and (name := namer(event)):
                used.add((event.who, name))
    busy = {(who, None) for who, name in used if name not in game.names.defences}
    yield from ((USED, who, name) for who, name in used | busy)
    if end.winner in end.losses and end.losses[end.winner].deaths:
        yield MOURNED, end.winner
    if not first_hurt:
        return
    (bled, began), state = next(iter(first_hurt.items())), fight.state
    yield BLED, bled, end.winner
    if state.winner and not any(f.status is UP and f.team != state.winner for f in end.fighters):
        unanswered = state.round - last_hurt.get(state.winner, began)
        if unanswered >= max(MOPPING_ROUNDS, (state.round - began + 1) / 2):
            yield MOPPED, unanswered


class Remedy(NamedTuple):
    """A change that mends a finding, as measured on fresh seeds."""

    overrides: tuple[str, ...]
    wins: Estimate
    """The party's."""
    message: str

    @property
    def flags(self) -> str:
        return shlex.join(setup.set_flags(self.overrides))

    def fields(self) -> dict[str, Any]:
        return {"set": list(self.overrides), "measure": self.wins.fields(), "message": self.message}


class Finding(NamedTuple):
    kind: str
    subject: str
    message: str
    """With its evidence."""
    command: str
    """The one that looks closer."""
    remedies: tuple[Remedy, ...] = ()
    """Best first."""

    @property
    def title(self) -> str:
        kind = self.kind.replace("_sided", "-sided").replace("_", " ").capitalize()
        return kind if self.kind in ("draws", "first_strike", "decided_early") else f"{kind}: {self.subject}"


class Experiment(Enum):
    """A change that the scenario is also played with. Its value says so in words, given a name."""

    ABSENCE = "without {}"
    """Of a fighter or a group. Its measures are their team's wins, and the HP lost by everyone else."""
    FIRST_TURN = "with {} first"
    TACTIC = "as {}"


@frozen
class Evidence:
    base: Batch
    experiments: Mapping[tuple[Experiment, str], Batch] = field(factory=dict)
    remedies: Mapping[tuple[str, str], tuple[Remedy, ...]] = field(factory=dict)
    """By the kind and subject of their finding."""
    skipped: Sequence[str] = ()
    """A sentence for each check that could not be made, and each finding that could not be mended."""

    @property
    def is_a_contest(self) -> bool:
        return self.base.fights > 0 and len(self.base.wins) > 1

    def tried(self, kind: Experiment) -> dict[str, Batch]:
        return {name: batch for (each, name), batch in self.experiments.items() if each is kind}

    def noted(self, kind: str) -> dict[Any, int]:
        """The counts of one kind of note, by the rest of the note."""
        return {note[1:]: count for note, count in self.base.tally.notes.items() if note[0] == kind}
