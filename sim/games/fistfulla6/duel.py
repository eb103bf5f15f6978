"""An attack in an exact duel: the rules' own functions, for every count of successes and each fumble."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache

from fistful.sim.bots.tactics import choose
from fistful.sim.games.fistfulla6.attack import decide_attack, defended, pending_attack
from fistful.sim.games.fistfulla6.blows import attack_pool, damage, net_successes
from fistful.sim.games.fistfulla6.commands import Attack, Defend
from fistful.sim.games.fistfulla6.defence import chosen_defence
from fistful.sim.games.fistfulla6.events import ApLost, Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.odds import damage_odds, success_odds
from fistful.sim.games.fistfulla6.rolling import ap_after_fumble, initiative_pool, mishap_chance
from fistful.sim.games.fistfulla6.rules import Fumble, Initiative, Rules
from fistful.sim.games.fistfulla6.wounds import marked, set_track, track_of
from fistful.sim.model.chances import DiceRule, success_chances
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event, HealthSet
from fistful.sim.rules.lab_hooks import Branch, DuelModel

_ANY_DICE = Dice(0)


@lru_cache(maxsize=1024)
def _with_fumbles(
    attack: int, defence: int, rules: Rules, mode: Mode
) -> dict[tuple[int | None, bool], float]:
    """The chance of each count of net successes, and of whether whoever lost the exchange fumbled."""
    rule = DiceRule(rules.success_on)
    rolls = [
        [
            (chance, mishap_chance(dice, rule, n, False))
            for n, chance in enumerate(success_chances(dice, rule))
        ]
        for dice in (attack, defence)
    ]
    odds: dict[tuple[int | None, bool], float] = defaultdict(float)
    for scored, (chance, slip) in enumerate(rolls[0]):
        for stopped, (against, stumble) in enumerate(rolls[1]):
            net = net_successes(scored, stopped, rules, mode)
            fumble = slip if net is None else stumble
            odds[net, True] += chance * against * fumble
            odds[net, False] += chance * against * (1 - fumble)
    return odds


class Exchange(DuelModel[Fighter, Rules]):
    def stance(self, fighter: Fighter, rules: Rules) -> Hashable:
        repeats = fighter.defences if rules.repeat_defence_penalty else 0
        return fighter.ap, fighter.ap_owed, fighter.two_handed, repeats

    def branches(self, state: State, command: Command) -> list[Branch]:
        assert isinstance(command, Attack)
        for event in decide_attack(state, command, _ANY_DICE):
            event.apply(state)
        reply, rules = choose(state), state.rules
        assert isinstance(reply, Defend)
        _, attacker, attack, target, case = pending_attack(state)
        to_hit = attack_pool(state, attacker, attack, target)
        defence, guard = chosen_defence(state, target, attack.mode, reply.defence)
        defended(rules, target, attack.mode, defence, 0).apply(state)
        if rules.fumble is Fumble.NOTE:
            return [Branch((), damage_odds(state, attacker, attack, to_hit, target, guard)[1])]

        ways: dict[Event | None, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for (net, fumbled), chance in _with_fumbles(to_hit.dice, guard.dice, rules, attack.mode).items():
            loser = attacker if net is None else target
            loss = ApLost(loser.name, *ap_after_fumble(loser.ap, loser.ap_owed, rules)) if fumbled else None
            ways[loss][0 if net is None else damage(state, attacker, attack, target, net, case)[0]] += chance
        return [Branch((loss,) if loss else (), amounts) for loss, amounts in ways.items()]

    def wound(self, fighter: Fighter, damage: int, rules: Rules) -> HealthSet:
        return set_track(fighter, marked(fighter.hp, track_of(fighter), damage, False), rules)

    def left_out(self, fighter: Fighter) -> Iterator[str]:
        sheet = fighter.sheet
        yield from (f"spell {spell.name}" for spell in sheet.spells)
        yield from (
            f"{weapon.name} (unless it parries, or nothing before it can strike)"
            for weapon in sheet.weapons[1:]
        )
        yield from ["grapple skill"] * bool(sheet.skill("grapple"))
        yield from [f"task {sheet.task.name}"] if sheet.task else ()
        yield from [f"{fighter.mp} MP for dice"] * bool(fighter.mp)

    def initiative_odds(self, fighter: Fighter, rules: Rules) -> Sequence[float] | None:
        if rules.initiative is Initiative.STATIC:
            return None
        return success_odds(initiative_pool(fighter, rules), rules)
