"""What a fighter could do with its actions in this turn, and what each would gain."""

from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest
from typing import NamedTuple

from attrs import evolve

from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.imagined import EVENTS
from fistful.sim.bots.planner.legs import Legs
from fistful.sim.bots.planner.options import Option, Options
from fistful.sim.bots.planner.reach import distinct
from fistful.sim.bots.planner.trials import tried
from fistful.sim.bots.planner.worth import Worth
from fistful.sim.bots.smart import Smart, preference
from fistful.sim.engine.loop import refusal
from fistful.sim.grid.masks import Mask
from fistful.sim.mechanics.active_traits import own_traits
from fistful.sim.model.commands import Act, Command
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.playbook import PLACES, Arm, Prospect

BUDGET = 500
"""It starts no more trials in a decision once it has imagined this many events."""
CROWD = 24
"""With more fighters than this each event costs more, and the budget shrinks to match."""
CHECKED = 2
"""How many of its plain attacks it tries in full, where mechanics could add to them."""


class Deed(NamedTuple):
    """A first command, and the plain attacks that could follow it."""

    command: Command | None
    """None for a plain attack, whose dice are bought when it is made."""
    gain: float
    stands: Mask
    sprints: int
    foe: Fighter | None = None
    """The enemy whom it is aimed at."""
    arm: Arm | None = None
    wounds: bool = True
    """Whether it brings the end of the fight nearer."""
    exposure: float = 1.0
    blunted: Mapping[str, float] | None = None
    """The share of its harm that each enemy loses. None: the `foe` loses what is gained."""
    leads_to: State | None = None
    """The fight after it, if it changes the ground or how the fighter can get about."""


class Deeds:
    def __init__(self, worth: Worth, legs: Legs) -> None:
        self.worth, self.legs = worth, legs
        self.book, self.state, self.me, self.board = worth.book, worth.state, worth.me, worth.state.board
        self.actions = self.book.actions(self.me)
        self._effort = 0

    def all(self) -> list[Deed]:
        strikes, options = list(self.strikes()), Options(self.worth, self.legs)
        if self.state.mechanics is None:
            return self._preferred([*strikes, *self._tried(options.cures() if self.actions else iter(()))])
        strikes = list(self.checked(strikes))
        return self._preferred([*strikes, *self.others(options.cures(), *options.actions())])

    def others(self, *kinds: Iterator[Option]) -> list[Deed]:
        """The first option of each kind, then the second of each, for as long as the budget lasts."""
        return self._preferred(list(self._tried(filter(None, chain.from_iterable(zip_longest(*kinds))))))

    def _preferred(self, deeds: list[Deed]) -> list[Deed]:
        """Less those at enemies whom its tuning puts second, and those that a wary fighter must walk to."""
        me, aims = self.me, self.worth.aims
        if aims.wary:
            deeds = [d._replace(stands=self.legs.here) for d in deeds if d.stands & self.legs.here]
        foes = [deed.foe for deed in deeds if deed.foe]
        ranks = {foe.name: preference(me, foe, self.board.distance(me.cell, foe.cell)) for foe in foes}
        first = max(ranks.values(), default=0)
        return [d for d in deeds if not d.foe or ranks[d.foe.name] == first or d.foe.name == aims.own.down]

    # Plain attacks, by their odds

    def strikes(self) -> Iterator[Deed]:
        for foe in self.worth.foes if self.actions else ():
            for prospect in self._attacks_on(foe):
                for sprints, stops in enumerate(self.legs.stops):
                    left = self.actions - sprints
                    if prospect.arm.ap <= left and (stands := self._stands(foe, prospect.arm, stops)):
                        gain = self.worth.volley(self.me, foe, prospect, left)
                        yield Deed(None, gain, stands, sprints, foe, prospect.arm)

    def _attacks_on(self, foe: Fighter) -> list[Prospect]:
        prospects, price = self.book.prospects(self.state, self.me, foe), self.book.price
        if self.state.mechanics is not None:  # a weaker weapon may have more to it
            return list(prospects[:3])
        kept = distinct(prospects)
        if any(price(each.arm) for each in kept):
            kept += [
                each for each in distinct([p for p in prospects if not price(p.arm)]) if each not in kept
            ]
        return kept

    def _stands(self, foe: Fighter, arm: Arm, stops: Mask) -> Mask:
        stands = self.board.seeing(foe.cell, self.board.band(foe.cell, arm.near, arm.far) & stops)
        if stands and self.book.crowding_hurts(self.state, arm):
            return stands & ~Smart(self.book, self.state, self.me).threatened() or stands
        return stands

    def checked(self, strikes: list[Deed]) -> Iterator[Deed]:
        """The best few, with what they set off and what the ground that they are made from adds."""
        strikes = sorted(self._preferred(strikes), key=lambda deed: -round(deed.gain, PLACES))
        extras: dict[object, float] = {}
        for deed in strikes:
            assert deed.foe
            attack = deed.foe.name, deed.arm
            if self._is_plain(deed.foe):
                yield deed
            elif attack in extras:
                yield deed._replace(gain=deed.gain * extras[attack])
            elif len(extras) < CHECKED:
                extras[attack] = 0.0
                for stands in self._by_ground(deed.stands):
                    there = self.legs.arrived(stands, deed.sprints)
                    me, foe = there.fighters[self.me.name], there.fighters[deed.foe.name]
                    efforts = self.book.efforts(there, me, deed.arm, foe)
                    command = next((each for each in efforts if any(each.odds)), efforts[0]).command
                    for found in self._tried([Option(command, stands, deed.sprints)]):
                        extras[attack] = extras[attack] or found.gain / (deed.gain or 1.0)
                        yield found._replace(command=None, arm=deed.arm, leads_to=None)

    def _is_plain(self, foe: Fighter) -> bool:
        """Whether an attack's odds tell all: it sets nothing off, wherever it is made from."""
        state, kits = self.state, [own_traits(self.state, each) for each in (self.me, foe)]
        if any(kit.on or kit.modifiers or kit.auras for kit in kits) or any(
            g.traits for g in self.me.sheet.gear
        ):
            return False
        return not any(state.mechanics.by_mark[ground.mark].modify for ground in state.board.own_shown)

    def _by_ground(self, stands: Mask) -> list[Mask]:
        kinds = [stands & self.board.marked([ground]) for ground in self.board.own_shown]
        return [cells for cells in (stands & ~sum(kinds), *kinds) if cells][:3]

    # Everything else, by trial

    def _tried(self, options: Iterator[Option] | list[Option]) -> Iterator[Deed]:
        worth = self.worth
        for command, stands, sprints in options:
            if self._effort * max(1.0, len(self.state.fighters) / CROWD) >= BUDGET:
                return
            there = self.legs.arrived(stands, sprints)
            result = tried(worth, there, command)
            self._effort += EVENTS // 2 + (result.effort if result else 0)
            if result is None:
                continue
            was, now = (state.fighters[self.me.name] for state in (there, result.likeliest))
            foe = next((f for f in worth.foes if f.name == getattr(command, "target", "")), None)
            gain = result.gain + max(0.0, result.wounds) * (worth.boost(was) - 1)
            spent = self.book.actions(was) - self.book.actions(now)
            if spent > 0 and now.used == was.used and not refusal(result.likeliest, command):
                again = weights.AGAIN * result.wounds * (self.book.actions(now) >= spent)
            else:
                again = 0.0
            moves = (
                result.likeliest.board is not there.board or now.at != was.at or now.movement > was.movement
            )
            if moves and now.hp_left:
                stand = self.legs.nearest(stands)
                yield Deed(
                    command, gain, stand, sprints, foe, None, result.wounds > 0, leads_to=result.likeliest
                )
            elif result.wounds > 0 or gain > weights.EFFORT or result.exposure <= 0.99 or result.then:
                then = result.then
                if then and then.harm > again:
                    stands = self._stands(then.foe, then.arm, stands) or self.legs.nearest(stands)
                total = gain + max(then.harm if then else 0.0, again) - weights.EFFORT
                wounds = result.wounds > 0 or then is not None
                yield Deed(
                    command, total, stands, sprints, foe, None, wounds, result.exposure, result.blunted
                )

    # Doing one

    def command(self, deed: Deed) -> Command | None:
        """The deed from where the fighter stands, with as many bought dice as are worth their price."""
        worth, state, command = self.worth, self.state, deed.command
        if command is None:
            assert deed.foe
            foe, efforts = deed.foe, self.book.efforts(state, self.me, deed.arm, deed.foe)
            losses = [worth.loss(foe, effort.odds) for effort in efforts]
            nets = [
                (loss > 0, round(loss - worth.point * e.points, PLACES))
                for loss, e in zip(losses, efforts, strict=True)
            ]
            command = efforts[nets.index(max(nets))].command
        elif isinstance(command, Act) and state.mechanics.actions[command.using].rolls:
            most = min(self.book.points(self.me), 4)
            tries = [evolve(command, mp=dice) for dice in dict.fromkeys((0, most // 2, most))]
            results = [(tried(worth, state, each), each) for each in tries] if most else []
            gains = {each: round(result.gain, PLACES) for result, each in results if result}
            command = max(gains, key=gains.__getitem__, default=command)
        return None if state.mechanics is not None and refusal(state, command) else command
