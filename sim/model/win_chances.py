"""Each team's chance to win, along a fight. The lab works it out, and replays and exports show it."""

from bisect import bisect_right
from collections.abc import Mapping

from attrs import frozen

from fistful.sim.util.words import listed, percent


@frozen
class Chance:
    step: int
    win: Mapping[str, float]
    """For each team in the fight. What they fall short of 1 is the chance of a draw."""
    fights: int
    """How many were played on from there. 0: the fight was over."""


@frozen
class Chances:
    points: tuple[Chance, ...] = ()
    """In the order of their steps."""
    turn: tuple[int, str] | None = None
    """The step by which the fight had swung most, and the team that it swung to."""
    progress: float = 0.0
    tactics: tuple[str, ...] = ()
    """Those of the bots that played on."""

    @property
    def heading(self) -> str:
        return f"The chances are for {listed(self.tactics)} bots."

    @property
    def turning_point(self) -> int:
        return self.turn[0] if self.turn else 0

    @property
    def teams(self) -> list[str]:
        return list(dict.fromkeys(team for point in self.points for team in point.win))

    def at(self, step: int) -> Chance | None:
        """The latest point that is not after `step`."""
        index = bisect_right(self.points, step, key=lambda point: point.step)
        return self.points[index - 1] if index else None

    @property
    def verdict(self) -> str:
        if self.turn is not None:
            step, team = self.turn
            before, after = self.at(step - 1), self.at(step)
            assert before and after
            old, new = before.win.get(team, 0), after.win.get(team, 0)
            if new > old:
                swing = f"{team} went from {percent(old)} to {percent(new)}"
                return f"It turned between steps {before.step} and {step}: {swing}."
        return "The chances never turned."
