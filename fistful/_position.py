"""What anyone at the table can see and decide, and the bots that are given no more than that."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from attrs import asdict
from attrs.filters import exclude

from fistful.sim.bots.autoplay import choose
from fistful.sim.engine import choices, codec, fight, forecasts, gm_forms, loop
from fistful.sim.model.commands import Choose, Command, Defend
from fistful.sim.model.die import ScriptedFaces
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.answers import pending_question
from fistful.sim.rules.game import Game
from fistful.sim.scenario.nodes import Node, Report, as_refusal, from_plain
from fistful.sim.scenario.scalars import Context
from fistful.sim.scenario.script import StepShape
from fistful.sim.scenario.shapes import plain_keys
from fistful.sim.story.sheets import sheet_fields
from fistful.sim.util.errors import FistfulError, IllegalAction
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import hint, match

Action = Mapping[str, Any]
"""One decision in a script's words, such as `{"do": "attack", "target": "bor"}`."""
DECISIONS_A_ROUND = 1000
"""A bot that makes more for one fighter is taken to be stuck."""


@dataclass(frozen=True, kw_only=True)
class AttackOdds:
    """The exact odds of one attack."""

    hit: float
    mean_damage: float
    damage: dict[int, float]
    """The chance of each amount. Misses count as 0, and nothing is cut to the target's remaining HP."""
    down: float
    conditions: dict[str, float] = field(default_factory=dict)
    """The chance that the target has each condition afterwards."""
    exact: bool = True
    """False if the dice can fall too many ways, so that the figures come from a sample."""


class Position:
    """A fight at one moment. It cannot be changed, and holds neither the seed nor any dice to come."""

    def __init__(self, state: State) -> None:
        self._state = state

    @property
    def round(self) -> int:
        return self._state.round

    @property
    def decider(self) -> str | None:
        """Who must decide next: the fighter whose turn it is, or one with a choice. None after the end."""
        decider = self._state.decider
        return None if decider is None else str(decider.name)

    @property
    def pending(self) -> dict[str, Any] | None:
        """The attack that waits for `decider`, as the log has it, with the `choice` and its `options`."""
        if (asked := self._state.pending) is None:
            return None
        options = asked.options or (offer.name for offer in pending_question(self._state)[0].open)
        return {**codec.encode(asked.attack), "choice": asked.choice, "options": list(options)}

    @property
    def fighters(self) -> dict[str, Any]:
        """Each fighter by name, as an outcome has it."""
        return dict(fight.outcome_of(self._state, 0, 0).fighters)

    @property
    def map(self) -> list[str]:
        """The terrain as a scenario draws it: `map[row][column]`."""
        return list(self._state.board.rows)

    def sheet(self, name: str) -> dict[str, Any]:
        """A fighter's derived numbers as they are now, under the names of `fistful show --json`."""
        return deepcopy(sheet_fields(self._state, self._state.fighter(name)))

    def distance(self, a: Sequence[int], b: Sequence[int]) -> int:
        """The cells between two places, each [column, row], as reach and range count them."""
        return self._state.board.distance((a[0], a[1]), (b[0], b[1]))

    def attack_odds(
        self,
        attacker: str,
        target: str,
        *,
        using: str | None = None,
        defence: str | None = None,
        nonlethal: bool = False,
        choose: Mapping[str, str | int | bool] | None = None,
    ) -> AttackOdds:
        """One attack with the wounds as they are now, with the attacker in reach and in the open.

        `choose` gives the option for each of the game's choices, by name. The rest go by their defaults.
        """
        chosen = {name: str(option) for name, option in (choose or {}).items()}
        odds = forecasts.staged_attack_odds(self._state, attacker, target, using, defence, nonlethal, chosen)
        return AttackOdds(**asdict(odds, filter=exclude("actions")))

    def legal_actions(self) -> list[Action]:
        """Every move, and every choice of action, target and weapon, with no MP spent on dice."""
        return [write_action(command) for command in choices.legal_commands(self._state)]

    def why_not(self, action: Action) -> str | None:
        """Why an action is not allowed now, or None if it is."""
        try:
            self._checked(action)
        except IllegalAction as error:
            return str(error)
        return None

    def _checked(self, action: Action) -> tuple[Command, ScriptedFaces | None]:
        """The command and the dice of an action that is allowed. Any other raises `IllegalAction`."""
        command, faces = read_action(self._state.game, action)
        if reason := loop.refusal(self._state, command):
            raise IllegalAction(reason)
        return command, faces

    def bot_action(self) -> Action | None:
        """What the decider's own tactic would do, or None when bots have nothing more to do."""
        command = choose(self._state)
        return None if command is None else write_action(command)


Bot = Callable[[Position], Action | None]
"""Makes the decider's next decision. None leaves that one to the fighter's own tactic."""


class Seats:
    """A chooser that holds a user's bots to what a player may do. A fighter's comes before its team's."""

    def __init__(self, scenario: Scenario, bots: Mapping[str, Bot]) -> None:
        sheets = scenario.cast
        known = dict.fromkeys([*(sheet.team for sheet in sheets), *(sheet.name for sheet in sheets)])
        self._bots: dict[str, Bot] = {}
        for name, bot in bots.items():
            if not match(name, known):
                raise FistfulError(f"there is no team or fighter called '{name}'{hint(name, known)}")
            self._bots |= {each: bot for each in known if match(name, [each])}
        self._moment: tuple[State, int, int] | None = None
        self._made: dict[str, int] = {}

    def __call__(self, state: State) -> Command | None:
        me = state.decider if state.contested else None
        bot = me and (self._bots.get(me.name) or self._bots.get(me.team))
        action = bot(Position(state.copy())) if bot else None
        if me is None or action is None:
            return choose(state)
        try:
            self._count(state, me)
            command, dice = read_action(state.game, action)
            if dice is not None:
                raise IllegalAction("a bot cannot choose its dice")
            if gm_forms.is_for_gm(state, me, command):
                raise IllegalAction("only the GM can do that")
            if reason := loop.refusal(state, command):
                raise IllegalAction(reason)
        except IllegalAction as error:
            raise IllegalAction(f"{me.name}'s bot chose {action!r} in round {state.round}: {error}") from None
        return command

    def _count(self, state: State, me: Fighter) -> None:
        last = self._moment
        if last is None or last[0] is not state or last[1:] != (state.stage, state.round):
            self._moment, self._made = (state, state.stage, state.round), {}
        self._made[me.name] = self._made.get(me.name, 0) + (state.pending is None)
        if self._made[me.name] > DECISIONS_A_ROUND:
            raise IllegalAction(f"it has made {DECISIONS_A_ROUND} decisions without ending its turn")


def write_action(command: Command) -> dict[str, Any]:
    """Keys at their defaults are left out, and a cell is [column, row] as it is in an outcome."""
    keys = keys_of(type(command))
    action: dict[str, Any] = {"do": command.kind}
    for key, written in plain_keys(command).items():
        value = getattr(command, keys[key][0].name)
        action[key] = list(value) if isinstance(value, tuple) else written
    return action


def read_action(game: Game, action: Mapping[str, Any]) -> tuple[Command, ScriptedFaces | None]:
    """The one decision that a mapping stands for, and any dice that it gives."""
    report, shape = Report(), StepShape(game)
    with as_refusal():
        clean = shape.clean(from_plain(action, Node.empty(), report), report)
        report.finish()
        step = (clean and shape.build(clean, Context(report))) or report.stop()
    if step.defend not in (None, Defend()):
        raise IllegalAction(f"the defence is a decision of its own: give it next, as '{Defend.kind}'")
    if step.choose:
        raise IllegalAction(f"a choice is a decision of its own: give it next, as '{Choose.kind}'")
    return step.command, step.dice
