"""What a FistFulla6 bot does besides attacking: break and take holds, heal, see to its task, and camp."""

from collections.abc import Iterator

from fistful.sim.games.fistfulla6 import commands as cmd
from fistful.sim.games.fistfulla6.blows import blow, blow_case, open_pool, weapon_blows
from fistful.sim.games.fistfulla6.defence import largest_pool
from fistful.sim.games.fistfulla6.events import Deed, Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.goal import parse_goal
from fistful.sim.games.fistfulla6.healing import treatment_pool, wait_for
from fistful.sim.games.fistfulla6.odds import damage_odds
from fistful.sim.games.fistfulla6.rules import Rules
from fistful.sim.games.fistfulla6.sheet import Task
from fistful.sim.games.fistfulla6.skill_tests import skill_pool, task_command
from fistful.sim.mechanics.active_traits import forbidden
from fistful.sim.model.commands import Command
from fistful.sim.model.sheet import Spending
from fistful.sim.model.state import UP, Status
from fistful.sim.rules.playbook import Arm, Playbook, SupportAction
from fistful.sim.util.durations import ROUND

Book = Playbook[Fighter, Rules]
GOOD_CHANCE = 0.5


def _chance(state: State, me: Fighter, mode: Mode, other: Fighter) -> float:
    attempt = blow(me, state.rules, mode, "")
    case = blow_case(state, me, attempt, other)
    dice, against = open_pool(state, me, attempt, case), largest_pool(state, other, mode, case)
    return damage_odds(state, me, attempt, dice, other, against, case)[0]


def _best_arm(book: Book, state: State, me: Fighter, target: Fighter) -> Arm:
    prospects = book.prospects(state, me, target)
    return prospects[0].arm if prospects else weapon_blows(me, state.rules)[-1]


def _escapes(book: Book, state: State, me: Fighter, must_move: bool) -> Iterator[SupportAction]:
    """Break free to run, to use a weapon that needs room, or to get away from a better close fighter."""
    for holder in map(state.fighters.__getitem__, me.held_by):
        chance = _chance(state, me, Mode.ESCAPE, holder)
        cramped = _best_arm(book, state, me, holder).near > 0
        outfought = _best_arm(book, state, holder, me).far == 0 and chance >= GOOD_CHANCE
        if (must_move and chance > 0) or (cramped and chance >= GOOD_CHANCE / 2) or outfought:
            yield SupportAction(cmd.Escape(me.name, holder.name), me.cell, 0)


def _would_run(state: State, enemy: Fighter) -> bool:
    objective, flees_at = state.scenario.victory.get(enemy.team), enemy.sheet.flees_at
    return bool(objective and objective.reach) or (flees_at is not None and enemy.tier >= flees_at)


def _grapples(book: Book, state: State, me: Fighter) -> Iterator[SupportAction]:
    """Close in for a reach-0 weapon or, if trained, pin a runner or a weapon that needs room."""
    distance = state.board.distance
    nearby = [enemy for enemy in state.enemies(me) if distance(me.cell, enemy.cell) <= me.movement]
    if any(enemy.at == me.at and (enemy.held_by or not me.sheet.skill("grapple")) for enemy in nearby):
        return
    for enemy in sorted(nearby, key=lambda e: (distance(me.cell, e.cell), state.order.index(e.name))):
        weapon = _best_arm(book, state, me, enemy)
        needs_to_be_close = weapon.far == 0 and enemy.at != me.at and enemy.sheet.size is me.sheet.size
        worth_pinning = (
            me.sheet.skill("grapple") > 0
            and not enemy.held_by
            and (_would_run(state, enemy) or _best_arm(book, state, enemy, me).near > 0)
            and _chance(state, me, Mode.GRAPPLE, enemy) >= GOOD_CHANCE
        )
        if needs_to_be_close or worth_pinning:
            yield SupportAction(cmd.Grapple(me.name, enemy.name), enemy.cell, 1)


def cures(state: State, me: Fighter, from_tier: int) -> Iterator[SupportAction]:
    """Its strongest affordable healing spell, on the worst hurt of its side first."""
    spells = [spell for spell in me.sheet.spells if spell.heal is not None and spell.mp <= me.mp]
    if not spells or me.sheet.tuning.mp is Spending.NEVER or forbidden(state, me, "act", "cast"):
        return
    spell = max(spells, key=lambda each: each.heal or 0)
    side = (state.fighters[name] for name in state.order)
    hurt = [f for f in side if f.team == me.team and f.status in (UP, Status.DOWN) and f.tier >= from_tier]
    hurt = [f for f in hurt if not (state.ended and f.summoner)]
    for patient in sorted(hurt, key=lambda fighter: -fighter.tier):
        if patient.hp_left < patient.hp and (spell.heal or me.penalty < me.sheet.attributes.magic):
            yield SupportAction(cmd.Cast(me.name, patient.name, spell.name), patient.cell, spell.range)


def _task(state: State, me: Fighter, task: Task) -> Iterator[SupportAction]:
    """Its task, until that is done or it has no dice left for it."""
    command, interval = task_command(me, task), parse_goal(task.tn).interval or 0
    if (
        (me.team, task.name) not in state.completed
        and interval <= ROUND
        and skill_pool(state, me, command, 0).dice
    ):
        yield SupportAction(command, task.at or me.cell, 1, pursue=True)


def _wrestles(me: Fighter) -> bool:
    found: bool | None = me.derived.memo.get("wrestles")
    if found is None:
        found = me.sheet.skill("grapple") > 0 or any(weapon.far == 0 for weapon in me.sheet.weapons)
        me.derived.memo.keep("wrestles", found)
    return found


def support_actions(book: Book, state: State, me: Fighter, must_move: bool) -> list[SupportAction]:
    sheet = me.sheet
    found: list[SupportAction] = []
    if me.held_by and me.ap:
        found += _escapes(book, state, me, must_move)
    if sheet.task:
        found += _task(state, me, sheet.task)
    if not me.ap:
        return found
    if sheet.spells:
        found += cures(state, me, 1 if sheet.tuning.mp is Spending.FREE else 2)
    if not must_move and _wrestles(me):
        found += _grapples(book, state, me)
    return found


def camp_chore(state: State) -> Command | None:
    """First aid for everyone hurt, medicine if there will be a rest, the rest, then healing spells."""
    party = [f for f in state.members(state.scenario.party) if f.lethal < f.hp]
    healers = [fighter for fighter in party if fighter.status is UP]
    will_rest = state.scenario.camp and not state.camped
    for deed in (Deed.FIRST_AID, Deed.MEDICINE) if will_rest else (Deed.FIRST_AID,):
        for patient in party:
            if (
                patient.hp_left == patient.hp
                or patient.status is Status.WAITING
                or wait_for(state, patient, deed)
            ):
                continue
            pools = {healer.name: treatment_pool(state, healer, patient, deed).dice for healer in healers}
            if any(pools.values()):
                healer = max(pools, key=pools.__getitem__)
                if deed is Deed.FIRST_AID:
                    wound = cmd.Wound.LETHAL if patient.lethal > patient.nonlethal else cmd.Wound.NONLETHAL
                    return cmd.FirstAid(healer, patient.name, wound)
                return cmd.Medicine(healer, patient.name)
    if will_rest:
        return cmd.Rest(f"{state.scenario.camp} seconds")
    spells = (support.command for healer in healers for support in cures(state, healer, 1))
    return next(spells, None) if state.ended else None
