"""Running for the map's edge, which every tactic does alike at its `flees_at` tier."""

from collections.abc import Iterator
from itertools import product
from math import inf

from fistful.sim.bots.footwork import Footwork
from fistful.sim.engine import forecasts, loop
from fistful.sim.mechanics.traits import forbidden
from fistful.sim.model.commands import Command, EndTurn, Flee
from fistful.sim.model.sheet import AttackOption, Mode, Spending, Targeting
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules import attacks, moments, prices
from fistful.sim.rules.attack_options import attack_options
from fistful.sim.rules.context import as_if_in_reach
from fistful.sim.rules.game_part import SupportAction
from fistful.sim.rules.step_odds import damage_odds

_PRICE_OF_A_DIE = {Spending.CAREFUL: 0.4, Spending.FREE: 0.02}
"""The expected damage that a bought die must add to a parting attack."""


def support_of(state: State, me: Fighter) -> list[SupportAction]:
    """What the game's parts offer it besides attacks."""
    return [each for part in state.game.parts for each in part.support(state, me)]


def flee(state: State, me: Fighter) -> Command | None:
    """None if it is cornered, and must fight."""
    if loop.refusal(state, Flee(me.name)) is None:
        return Flee(me.name)
    feet, game = Footwork(state, me), state.game
    if feet.pinned:
        return next(_escapes(state, me), None)
    can_sprint = me.ap > getattr(state.rules, "defence_cost", 0) and not forbidden(state, me, "act")
    way = feet.way_to(state.board.edge)
    if way is not None and (step := feet.follow(way, game.sprint_cells(state.rules) * can_sprint, me.ap)):
        return step
    if feet.paths.first(state.board.edge & feet.free) is None:
        return None
    return _parting_attack(state, me) or EndTurn(me.name)


def _escapes(state: State, me: Fighter) -> Iterator[Command]:
    for each in support_of(state, me):
        if getattr(each.command, "target", None) in me.held_by and loop.refusal(state, each.command) is None:
            ends = forecasts.glance(state, forecasts.making(each.command)).branches
            if any(end.state.fighters[me.name].held_by != me.held_by for end in ends):
                yield each.command


def _parting_attack(state: State, me: Fighter) -> Command | None:
    """From where it stands, the attack that takes most of what its target has left."""
    tuning, found = me.sheet.tuning, list[tuple[float, float, int, AttackOption, Fighter, int]]()
    spare, spends = tuning.spare and state.game.first_track.nonlethal, tuning.mp is not Spending.NEVER
    quarry = getattr(state.scenario.victory.get(me.team), "down", None)

    def odds(option: AttackOption, foe: Fighter, dice: int) -> Iterator[tuple[int, float]]:
        context = as_if_in_reach(state, me, option, foe, nonlethal=spare, bought=dice)
        return ((min(amount, foe.hp_left), chance) for amount, chance in damage_odds(context).items())

    usable = [it for it in attack_options(state, me) if it.ap <= me.ap and (spends or it.mode != Mode.SPELL)]
    for foe, option in product(moments.in_order(state, state.enemies(me), me.cell), usable):
        rank = -inf if foe.name == quarry else -preference(state, me, foe)
        in_reach = state.board.reaches(me.cell, foe.cell, option.near, option.far)
        if in_reach and attacks.can_make(state, me, option, foe):
            harms = any(amount for amount, _ in odds(option, foe, 0))
            dice = prices.most_bought(state, me, option.mp) if spends and not harms else 0
            if finish := sum(p * (n / foe.hp_left + (n == foe.hp_left)) for n, p in odds(option, foe, dice)):
                found.append((rank, -round(finish / max(1, option.ap), 9), len(found), option, foe, dice))
    if not found:
        return None
    *_, option, foe, needed = min(found)
    limit = min(8, prices.most_bought(state, me, option.mp)) * spends
    if tuning.mp is Spending.CAREFUL:  # it keeps the MP for two spells, and half of the rest
        kept = 2 * max((spell.mp for spell in me.sheet.spells if spell.mp <= me.mp), default=0)
        limit = min(limit, (max(0, me.mp - option.mp - kept) + 1) // 2)
    means = (round(sum(n * p for n, p in odds(option, foe, dice)), 9) for dice in range(limit + 1))
    nets = [mean - dice * _PRICE_OF_A_DIE.get(tuning.mp, 0) for dice, mean in enumerate(means)]
    return attacks.attack_command(state, me, option, foe, spare, nets.index(max(nets)) or needed)


def preference(state: State, me: Fighter, enemy: Fighter) -> int:
    """How its tuning ranks a target. Higher is better."""
    return {
        Targeting.BEST: 0,
        Targeting.NEAREST: -state.board.distance(me.cell, enemy.cell),
        Targeting.WEAKEST: -enemy.hp_left,
        Targeting.STRONGEST: enemy.hp_left,
    }[me.sheet.tuning.target]
