"""What a review counts in each fight, beyond what every batch does. Each note starts with its kind."""

from collections.abc import Hashable, Iterator
from typing import Any

from fistful.sim.engine.fight import Fight
from fistful.sim.lab.measures import End
from fistful.sim.lab.tally import standing_shares
from fistful.sim.model.effect_events import Acted
from fistful.sim.model.events import HealthSet, RoundStarted, Strike, TurnEnded
from fistful.sim.model.state import UP

STOOD, FELL = "stood", "fell"
"""With the fight of the run, the team and the cell: where a turn ended, and where someone went down."""
USED = "used"
"""With a fighter and a name: it used that at least once. With None: it did anything but defend."""
BLED = "bled"
"""With the team that lost HP first, and the winner."""
MOURNED = "mourned"
"""With the winner, if someone on its side died."""
LONG = "long"
"""The fight went on for `LONG_ROUNDS` from first blood. With whether the leader after a third of them won."""
LONG_ROUNDS = 5


def notes(fight: Fight, end: End) -> Iterator[Hashable]:
    shop, used = fight.game.workshop(), set[tuple[str, str | None]]()
    hp = {name: fighter.hp_left for name, fighter in fight.timeline.opening.fighters.items()}
    bled, leaders = None, []
    event: Any
    for step, state in fight.timeline.walk():
        for event in step.events:
            fighter = state.fighters.get(getattr(event, "who", None) or "")
            if isinstance(event, RoundStarted) and bled is not None:
                shares = standing_shares(state)
                ahead = [team for team, share in shares.items() if share == max(shares.values())]
                leaders.append(ahead[0] if len(ahead) == 1 else None)
            if fighter is None:
                continue
            if isinstance(event, TurnEnded) and fighter.at and fighter.status is UP:
                yield STOOD, state.stage, fighter.team, fighter.at
            elif isinstance(event, HealthSet):
                if bled is None and event.hp_left < hp.get(event.who, 0):
                    bled = fighter.team
                if fighter.at and event.was_status is UP and event.status is not UP:
                    yield FELL, state.stage, fighter.team, fighter.at
            elif isinstance(event, Strike | Acted):
                used.add((event.who, event.weapon if isinstance(event, Strike) else event.action))
            elif type(event) in shop.choices and (name := shop.choices[type(event)](event)):
                used.add((event.who, name))
    busy = {(who, None) for who, name in used if name not in shop.defences}
    yield from ((USED, who, name) for who, name in used | busy)
    if end.winner in end.losses and end.losses[end.winner].deaths:
        yield MOURNED, end.winner
    if bled is not None:
        yield BLED, bled, end.winner
    if len(leaders) + 1 >= LONG_ROUNDS and end.winner is not None:
        yield LONG, leaders[(len(leaders) + 1) // 3 - 1] == end.winner
