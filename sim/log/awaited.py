"""Whose real dice a fight is waiting for. A small file beside the log says so, for `watch` to show."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fistful.sim.model.commands import Act, Command
from fistful.sim.model.dice import Call, RollPhase
from fistful.sim.model.state import State
from fistful.sim.rules.action_checks import plan
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.files import write_text

_MOST_BYTES = 10_000


class AwaitedRoll(NamedTuple):
    who: str
    dice: int
    against: str
    """Empty if the roll is against nobody."""


def opponent(state: State, command: Command | None, call: Call) -> str:
    """Whom a roll of this command is made against. It is empty if there is nobody."""
    pending, action = state.pending, state.underway
    if isinstance(command, Act):
        action = plan(state, state.fighters[command.who], command).underway
    if action and not (pending and pending.attack.free):
        actor, targets = action.who, action.targets
    elif pending:
        actor, targets = pending.attack.attacker, (pending.attack.who,)
    else:
        actor, targets = getattr(command, "who", ""), (getattr(command, "target", ""),)
    other = targets[min(call.exchange, len(targets) - 1)] if call.who == actor and targets else actor
    is_another = other != call.who and other in state.fighters
    return other if is_another and call.part is not RollPhase.AUTOMATIC else ""


def _beside(log: Path) -> Path:
    log = log.resolve()
    return log.with_name(f".{log.name}.awaited")


def announce(log: Path, roll: AwaitedRoll | None) -> None:
    """None takes the notice down. Play goes on whether or not it can be written."""
    with suppress(OSError, FistfulError):
        if roll is None:
            _beside(log).unlink(missing_ok=True)
        elif log.is_file():
            write_text(_beside(log), json.dumps([*roll, log.stat().st_size]), force=True)


def awaited(log: Path) -> AwaitedRoll | None:
    """A notice is void once the log has grown."""
    with suppress(OSError, ValueError, RecursionError):
        notice = _beside(log)
        if notice.is_file() and notice.stat().st_size <= _MOST_BYTES:
            match json.loads(notice.read_bytes()):
                case [str(who), int(dice), str(against), size] if size == log.stat().st_size:
                    return AwaitedRoll(who, dice, against)
    return None
