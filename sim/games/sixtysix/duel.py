"""A move in an exact duel: the rules' own functions, for every count of hits."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from fistful.sim.engine.loop import decide
from fistful.sim.games.sixtysix.checks import Result, check_odds, setback
from fistful.sim.games.sixtysix.commands import Use
from fistful.sim.games.sixtysix.events import Used
from fistful.sim.games.sixtysix.fighter import Fighter, State
from fistful.sim.games.sixtysix.fights import difficulty_of, effect_terms, fight_moves, find_move, set_hp
from fistful.sim.games.sixtysix.odds import situation
from fistful.sim.games.sixtysix.sheet import Rules
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice, total
from fistful.sim.model.events import BonusEnded, HealthSet
from fistful.sim.rules.lab_hooks import Branch, DuelModel
from fistful.sim.rules.play import Play
from fistful.sim.rules.registry import game_of


class Exchange(DuelModel[Fighter, Rules]):
    def stance(self, fighter: Fighter, rules: Rules) -> Hashable:
        return fighter.acted

    def branches(self, state: State, command: Command) -> list[Branch]:
        assert isinstance(command, Use)
        user, target = state.fighter(command.who), state.fighter(command.target or "")
        skill, move = find_move(user, command.using)
        difficulty = difficulty_of(state, move, target)
        odds = check_odds(skill.level, situation(state, user, move, target), state.rules)
        # A move uses up the turn and any penalty whatever is rolled, so any dice will show it.
        decide(game_of(state), play := Play(state.copy(), Dice(0)), command)
        for event in play.events:
            if isinstance(event, (Used, BonusEnded)):
                event.apply(state)
        ways: dict[bool, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for (hits, spectacular), chance in odds.items():
            ways[spectacular][total(effect_terms(move, hits, difficulty, spectacular))] += chance
        return [Branch(setback(user, Result([], 0, (), failed)), amounts) for failed, amounts in ways.items()]

    def left_out(self, fighter: Fighter) -> Iterator[str]:
        yield from (f"healing move {move.name}" for _, move in fight_moves(fighter, healing=True))
        later = fight_moves(fighter, healing=False)[1:]
        yield from (f"{move.name} (unless nothing before it can strike)" for _, move in later)

    def wound(self, fighter: Fighter, damage: int, rules: Rules) -> HealthSet:
        return set_hp(fighter, fighter.hp_left - damage)
