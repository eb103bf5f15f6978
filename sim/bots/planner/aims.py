"""What the scenario's objectives ask of one fighter, and how long it can afford to wait."""

from functools import cached_property

from fistful.sim.bots.planner import weights
from fistful.sim.grid.masks import Mask
from fistful.sim.model.scenario import Objective
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.playbook import Playbook

_NONE = Objective()


class Aims:
    def __init__(
        self,
        book: Playbook,
        state: State,
        me: Fighter,
        friends: list[Fighter],
        enemies: list[Fighter],
    ) -> None:
        self.book, self.state, self.me, self.enemies = book, state, me, enemies
        self.own = state.scenario.victory.get(me.team, _NONE)
        self.stakes: dict[str, float] = {}
        """What each fighter on whom an objective hangs is worth beyond its strength."""
        self.goal: Mask = 0
        """The cells in which it would win."""
        self.runs = False
        """Whether it is the one of its side to make for them."""
        self.ward: Fighter | None = None
        """The ally that its side cannot do without."""
        self.intruders: list[tuple[Fighter, Mask]] = []
        """Enemies to stand in the way of, and where each is going."""
        self.pressed = False
        """Whether waiting would hand an enemy the fight."""
        for team, objective in state.scenario.victory.items():
            members = [f for f in (me, *friends, *enemies) if f.team == team]
            if members:
                self._note(objective, members, team == me.team)
        self.ward = next((friend for friend in friends if friend.name in self.stakes), None)
        if self.ward:
            beside = state.board.band(self.ward.cell, 1, 1)
            self.intruders += [(enemy, beside) for enemy in enemies[:2]]
        tuning = me.sheet.tuning
        self.wary = tuning.retreat_at is not None and me.tier >= tuning.retreat_at
        both_last = self.own.survive is not None and self.pressed
        self.hides = self.wary or (self.own.survive is not None and not both_last)
        """Whether it has no need to seek a fight."""

    def _note(self, objective: Objective, members: list[Fighter], ours: bool) -> None:
        state, board = self.state, self.state.board
        if objective.down in state.fighters:
            self.stakes[objective.down or ""] = weights.STAKE
        if objective.reach:
            goal = board.layout.mask(objective.reach)
            members = sorted(members, key=lambda f: (self._turns_to(f, objective), state.place_of(f.name)))
            self.stakes.setdefault(members[0].name, weights.STAKE / (1 if len(members) == 1 else 3))
            if ours:
                self.goal, self.runs = goal, members[0] is self.me
            else:
                self.intruders += [(member, goal) for member in members[:2]]
        for member in members if objective.complete else ():
            if any(support.pursue for support in self.book.support_actions(state, member, False)):
                self.stakes[member.name] = weights.STAKE
        if objective.survive is not None and len(members) == 1:
            self.stakes[members[0].name] = weights.STAKE
        if not ours:
            mine = self.own.survive
            sooner = objective.survive is not None and (mine is None or objective.survive <= mine)
            self.pressed |= sooner or (objective.complete is not None and mine is None)

    def _turns_to(self, fighter: Fighter, objective: Objective) -> float:
        distance: int = min(self.state.board.distance(fighter.cell, cell) for cell in objective.reach)
        return distance / (fighter.sheet.speed or 0.01)

    @cached_property
    def post(self) -> Mask:
        """The cells that it may stop in."""
        sheet = self.me.sheet
        if sheet.tuning.post is None or sheet.at is None:
            return -1
        return self.state.board.band(sheet.at, 0, sheet.tuning.post)

    def overdue(self, outshot: bool) -> int:
        """For how many rounds it has had to get on with the fight.

        Whoever ends a stand-off takes the first blow. That falls to the side that acts later, so that
        winning the initiative is never a handicap.
        """
        state, me = self.state, self.me
        if self.hides or not self.enemies or self.post != -1:
            return 0
        if self.pressed:
            return state.round + 2
        starts = (
            (state.board.distance(me.sheet.at or me.cell, e.sheet.at or e.cell), e) for e in self.enemies
        )
        gap, enemy = min(starts, key=lambda start: start[0])
        meeting = gap // (me.sheet.speed + enemy.sheet.speed + 4)
        leads = state.fighters[state.order[0]].team == me.team
        return max(0, state.round - (meeting if outshot else max(meeting + 1, weights.PATIENCE)) - leads)
