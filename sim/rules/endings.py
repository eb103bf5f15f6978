"""When a fight is over, and why: a victory, the round limit, or a stalemate that no roll could break."""

from fistful.sim.grid import label
from fistful.sim.mechanics.definitions import Trait
from fistful.sim.mechanics.program import ATTACKER
from fistful.sim.mechanics.traits import ActiveTrait, actions_of, active_traits, named_traits, own_traits
from fistful.sim.model.attack_events import ConsequenceKind
from fistful.sim.model.events import Cause, FightEnded, nearest_miss
from fistful.sim.model.scenario import Objective
from fistful.sim.model.sheet import AttackOption, Spell, Weapon
from fistful.sim.model.state import UP, Ending, Fighter, State, Status
from fistful.sim.rules import prices
from fistful.sim.rules.attack_options import attack_options, weapon_bans
from fistful.sim.rules.context import AttackContext, as_if_in_reach
from fistful.sim.rules.outline import outline
from fistful.sim.rules.scope import DIRECTED, Scope, can_shift
from fistful.sim.rules.step_odds import Policy, step_odds
from fistful.sim.util.words import fold

_EVERY_OPTION = Policy(every_option=True)


def barred_for_good(
    context: AttackContext, bans: tuple[str, ...], gear: Weapon | Spell | None = None
) -> bool:
    """Whether the attacker can never do this, so long as nobody is hurt and no effect runs."""
    state, fighter = context.state, context.fighter(ATTACKER)
    has = active_traits(state, fighter).bans if state.mechanics.bans else {}
    if any(ban in has and not has[ban].passing for ban in bans):
        return True
    if not isinstance(gear, Weapon) or not (gear.when or gear.cost):
        return False
    scope = Scope(context, fighter)
    lasting = {what: amount for what, amount in gear.cost.items() if what not in ("ap", "movement")}
    fixed = (what for what, amount in lasting.items() if not can_shift(amount))
    too_dear = any(scope.amount(lasting[what]) > fighter.resource(what) for what in fixed)
    return too_dear or not (can_shift(gear.when) or scope.holds(gear.when))


def _best_case(
    state: State, fighter: Fighter, option: AttackOption, enemy: Fighter, bought: int = 0
) -> AttackContext:
    """The attack with every terrain and aura that either side could come under."""
    context, definitions = as_if_in_reach(state, fighter, option, enemy, bought=bought), state.mechanics
    context.best_case = 1
    ground = [definitions.by_mark[each.mark] for each in state.board.own_shown]
    if ground or definitions.gifts:
        bearers = (trait for each in state.standing() for trait in own_traits(state, each).own)
        gifts = [definitions.by_name[trait.aura.gives] for trait in (*ground, *bearers) if trait.aura]
        for each in (fighter, enemy):
            context.wield(each, tuple(ActiveTrait(trait, passing=True) for trait in (*ground, *gifts)))
    return context


def _could_harm(context: AttackContext) -> bool:
    for sign in (1,) if context.state.mechanics.modified <= DIRECTED else (1, -1):
        context.best_case = sign
        odds = step_odds(context.state.game.attack, context, _EVERY_OPTION)
        for outcome, _ in odds.ways:
            for each in outcome.consequences:
                if (each.side and each.amount) or each.kind is ConsequenceKind.EFFECTS:
                    return True
        if not odds.exact:
            return True
    context.best_case = 1
    return False


def stride(context: AttackContext) -> int:
    """The farthest that the attacker could move in a turn."""
    if barred_for_good(context, ("move",)):
        return 0
    state, scope = context.state, Scope(context, context.fighter(ATTACKER))
    return scope.turn_number("speed") + scope.turn_number("ap") * state.game.sprint_cells(state.rules)


def harmless(state: State, fighter: Fighter, enemy: Fighter) -> Cause | None:
    """Why the fighter could not damage the enemy with any attack and all its MP. None if it could."""
    causes = []
    for option in attack_options(state, fighter):
        context = _best_case(state, fighter, option, enemy)
        if barred_for_good(context, weapon_bans(option.gear), option.gear):
            continue
        is_fixed = "ap" not in state.mechanics.modified
        ap = fighter.derived.ap if is_fixed else Scope(context, fighter).turn_number("ap")
        if option.mp > fighter.mp or option.ap > ap:
            continue
        if not _could_harm(context):
            context = _best_case(state, fighter, option, enemy, prices.most_bought(state, fighter, option.mp))
            if not _could_harm(context):
                pools = [pool for side, _, pool in outline(context).pools if side == ATTACKER]
                has_no_dice = pools and not any(pool.dice for pool in pools)
                causes.append(Cause.NO_DICE if has_no_dice else Cause.NO_DAMAGE)
                continue
        way = fighter.cell, enemy.cell, option.near, option.far
        if state.board.reaches(*way) or state.board.can_get_within(*way, stride(context)):
            return None
        causes.append(Cause.NO_WAY)
    return nearest_miss(causes)


def _anything_may_happen(state: State) -> bool:
    """Whether anyone alive has an action or an `on`, or the map has an `on`."""
    definitions = state.mechanics
    if not (definitions.moments or definitions.actions or definitions.reacts):
        return False
    traits: list[Trait] = [definitions.by_mark[ground.mark] for ground in state.board.own_shown]
    for fighter in state.fighters.values():
        if fighter.status not in (Status.DEAD, Status.FLED):
            if actions_of(state, fighter):
                return True
            wielded = named_traits(definitions, fighter.sheet.gear_traits)
            traits += [*active_traits(state, fighter).own, *(each.trait for each in wielded)]
    traits += [definitions.by_name[trait.aura.gives] for trait in traits if trait.aura]
    return any(trait.on or trait.actions or trait.reaction for trait in traits)


def _can_still_win(state: State, team: str, objective: Objective) -> bool:
    members = [fighter for fighter in state.standing() if fighter.team == team]
    if members and (objective.survive or objective.complete):
        return True
    regions = state.board.regions
    return any(regions.get(cell) == regions[member.cell] for member in members for cell in objective.reach)


def stalemate(state: State) -> Cause | None:
    """Why no standing fighter can ever damage an enemy, nor heal someone who then could, if that is so."""
    if state.patches or _anything_may_happen(state):
        return None
    causes, standing = set(), state.standing()
    for fighter in standing:
        for enemy in state.enemies(fighter):
            if (cause := harmless(state, fighter, enemy)) is None:
                return None
            causes.add(cause)
    if any(fighter.status is Status.WAITING for fighter in state.fighters.values()):
        return None
    if any(_can_still_win(state, *objective) for objective in state.scenario.victory.items()):
        return None
    revived = (each for part in state.game.parts for one in standing for each in part.revived(state, one))
    for healed in revived:
        if any(harmless(state, healed, enemy) is None for enemy in state.enemies(healed)):
            return None
    return nearest_miss(causes)


_WAITING = Status.WAITING


def _end(state: State, cause: Cause, winner: str | None = None, subject: str | None = None) -> FightEnded:
    drawn = Ending.ROUND_LIMIT if cause is Cause.ROUND_LIMIT else Ending.STALEMATE
    clock = state.clock + state.round * state.game.file.round_seconds
    return FightEnded(drawn if winner is None else Ending.VICTORY, winner, cause, subject, state.round, clock)


def _achieved(state: State, team: str, objective: Objective) -> tuple[Cause, str] | None:
    quarry = state.fighters.get(objective.down or "")
    if quarry and quarry.status in (Status.DOWN, Status.DEAD):
        return Cause.DOWNED, quarry.name
    for passed_by, name in state.completed:
        if passed_by == team and objective.complete and fold(name) == fold(objective.complete):
            return Cause.COMPLETED, name
    for fighter in state.standing() if objective.reach else ():
        if fighter.team == team and fighter.at in objective.reach:
            return Cause.REACHED, label(fighter.at)
    return None


def decided(state: State) -> FightEnded | None:
    """The ending that holds at this moment, without waiting for the round to finish."""
    if not state.contested:
        return None
    victory = state.scenario.victory
    for team, objective in victory.items() if victory else ():
        if achieved := _achieved(state, team, objective):
            return _end(state, achieved[0], team, achieved[1])
    fighters = state.fighters.values()
    for first in fighters:
        if first.status is UP or first.status is _WAITING:
            for other in reversed(fighters):  # teams are mostly listed one after another
                if other.team != first.team and (other.status is UP or other.status is _WAITING):
                    return None
            return _end(state, Cause.LAST_STANDING, first.team)
    return _end(state, Cause.NOBODY_STANDING)


def at_round_end(state: State) -> FightEnded | None:
    if state.contested:
        goals = state.scenario.victory.items()
        due = [team for team, goal in goals if goal.survive is not None and state.round >= goal.survive]
        lasted = [team for team in due if any(fighter.team == team for fighter in state.standing())]
        if len(lasted) == 1:  # two that last together fight on, so that the file's order gives no edge
            return _end(state, Cause.SURVIVED, lasted[0])
        if not state.script_left and (cause := stalemate(state)):
            return _end(state, cause)
    if state.round >= state.scenario.max_rounds:
        return _end(state, Cause.ROUND_LIMIT)
    return None
