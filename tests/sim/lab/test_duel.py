import random
from collections import defaultdict
from math import comb, sqrt

import pytest
from attrs import fields

from fistful.sim.bots.autoplay import choose
from fistful.sim.engine.loop import decide, settle
from fistful.sim.lab.duel import solve_duel
from fistful.sim.lab.duel_steps import NotExact
from fistful.sim.lab.study import run_batch
from fistful.sim.model.dice import Dice
from fistful.sim.model.die import Counts
from fistful.sim.model.events import Source
from fistful.sim.rules.play import Play
from fistful.sim.util import limits
from tests.helpers import scenario, start
from tests.sim.lab.reference import Duellist, document, fistfulla6_duel, sixtysix_duel, successes

ANN, BOR = Duellist(hp=5, attack=5, defence=3, damage=1), Duellist(hp=4, attack=6, defence=2, damage=0, ap=1)
PAIR = document(ANN, BOR)


def exactly(chances):
    return pytest.approx(chances, abs=1e-12)


def wins(source, *overrides, first=None):
    return tuple(solve_duel(scenario(source, *overrides), first).win.values())


def test_agrees_with_icepool_when_played_to_the_end():
    assert wins(PAIR, "max_rounds=10000") == exactly(fistfulla6_duel(ANN, BOR))


@pytest.mark.parametrize("rounds", [1, 3])
def test_a_duel_unfinished_at_max_rounds_is_a_draw(rounds):
    duel = solve_duel(scenario(PAIR, f"max_rounds={rounds}", "rules.tie=graze"))
    expected = fistfulla6_duel(ANN, BOR, rounds, graze=True)
    assert (*duel.win.values(), duel.draw) == exactly((*expected, 1 - sum(expected)))


def test_mean_rounds_counts_each_round_that_begins():
    still_going = [1 - sum(fistfulla6_duel(ANN, BOR, rounds)) for rounds in (1, 2)]
    assert solve_duel(scenario(PAIR, "max_rounds=3")).mean_rounds == exactly(1 + sum(still_going))


def test_a_tie_is_rolled_off_once_a_fight_even_when_initiative_is_rolled():
    lead = successes(3) - successes(2)
    halves = [fistfulla6_duel(ANN, BOR, 4, ann_first=first) for first in (lead >= 0, lead > 0)]
    expected = tuple(sum(pair) / 2 for pair in zip(*halves, strict=True))
    assert wins(document(ANN, BOR, (3, 2)), "rules.initiative=rolled", "max_rounds=4") == exactly(expected)


def test_a_mirror_match_is_even_and_the_order_can_be_forced():
    mirror = document(ANN, ANN, (1, 1))
    ahead, behind = fistfulla6_duel(ANN, ANN, 5)
    assert wins(mirror, "max_rounds=5") == exactly(((ahead + behind) / 2,) * 2)
    assert wins(mirror, "max_rounds=5", first="bor") == exactly((behind, ahead))


def sixty_six(levels, guards, hp, **keys):
    def fighter(side):
        moves = {"lunge": {"reach": 1}}
        skills = {"fencing": {"level": levels[side], "moves": moves}}
        place = {"at": [side, 0], "initiative": -side, "tactic": "simple"}
        return {"hp": hp, "guard": guards[side], "proficiencies": skills, **place}

    return {"ruleset": "66", "fighters": {"ann": fighter(0), "bor": fighter(1)}, **keys}


@pytest.mark.parametrize(("levels", "guards", "chain"), [((1, 2), (1, 0), True), ((3, 4), (2, 2), False)])
def test_66_agrees_with_icepool_spectacular_failures_included(levels, guards, chain):
    source = sixty_six(levels, guards, 4, max_rounds=6, rules={"chain_sixes": chain})
    assert wins(source) == exactly(sixtysix_duel(levels, guards, 4, 6, chain))


def random_duel(seed, size):
    """Two armed fighters in reach, under random house rules. `size` scales their HP and pools."""
    pick = random.Random(seed).choice
    rules = {
        "tie": ["miss", "graze"],
        "fumble": ["note", "lose_ap", "lose_ap"],
        "defence_cost": [0, 1],
        "repeat_defence_penalty": [0, 1],
        "minimum_pool": [0, 0, 1],
        "success_on": [4, 5],
        "wound_penalty": [0, 1, 1, 2],
        "tiers": ["exact", "rounded_quarter"],
        "block_av": ["shield", "total"],
        "surprise_defence": ["normal", "none"],
        "ranged_in_melee": [0, 1],
        "cover_penalty": [1, 2],
    }

    def weapon():
        kind = pick([{}, {"hands": 2}, {"ap": 2}, {"range": 5}, {"range": 5, "hands": 2, "ap": 2}])
        return {"skill": "arms", "damage": pick([0, 1, 2]), "accuracy": int("range" in kind), **kind}

    def fighter(column):
        return {
            "at": [column, 0],
            "tactic": "simple",
            "hp": pick([3, 4]) * size,
            "ap": pick([2, 3]),
            "initiative": pick([column + 2, 6 - column * 5]),
            "attributes": {"strength": 1, "dexterity": size, "reflexes": size - 1},
            "skills": {"arms": pick([1, 2]), "dodge": pick([0, 1]), "shield": 2},
            "weapons": [f"arm{column}"],
            "shield": pick([None, "targe"]),
            "surprised": pick([False, False, True]),
            "wounds": {"nonlethal": pick([0, 1])},
        }

    fighters = {"ann": fighter(0), "bor": fighter(1)}
    fighters["ann"]["initiative"] += fighters["ann"]["initiative"] == fighters["bor"]["initiative"]
    return {
        "rules": {key: pick(values) for key, values in rules.items()},
        "map": {"rows": pick(["..", ".+"])},
        "weapons": {"arm0": weapon(), "arm1": weapon()},
        "shields": {"targe": {"edge": 1}},
        "fighters": fighters,
    }


class Rolls:
    """Gives a step the counts listed, and notes the next roll that it asks for."""

    def __init__(self, counts):
        self.counts, self.wanted = list(counts), None

    def take(self, call):
        if not self.counts:
            self.wanted = self.wanted or call
        return self.counts.pop(0) if self.counts else Counts(0), Source.TYPED


def every_result(state, command, counts=(), chance=1.0):
    rolls = Rolls(counts)
    decide(play := Play(state.copy(), Dice(0, given=rolls)), command)
    if rolls.wanted is None:
        yield play.state, chance
        return
    dice, low = rolls.wanted.pool.dice, rolls.wanted.pool.die.success_on
    for hits in range(dice + 1):
        for ones in range(dice - hits + 1):
            ways = (
                comb(dice, hits)
                * comb(dice - hits, ones)
                * (7 - low) ** hits
                * (low - 2) ** (dice - hits - ones)
            )
            yield from every_result(state, command, (*counts, Counts(hits, ones)), chance * ways / 6**dice)


def by_brute_force(fight):
    """The engine itself, played on every count of successes and 1s, with nothing set aside."""
    going, results = {0: (fight.state, 1.0)}, defaultdict(float)
    while going:
        before, going = going, {}
        for state, weight in before.values():
            for after, chance in every_result(state, choose(state)):
                settle(Play(after, Dice(0)))
                if after.ended:
                    results[after.winner] += weight * chance
                    continue
                values = (getattr(f, a.name) for f in after.fighters.values() for a in fields(type(f)))
                numbers = tuple(value for value in values if isinstance(value, int | str | None))
                key = after.round, after.active, after.queue, after.pending, numbers
                going[key] = after, going.get(key, (None, 0.0))[1] + weight * chance
    return results


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 6, 7, 8, 9, 10])
def test_agrees_with_the_engine_played_on_every_roll(seed):
    source = random_duel(seed, size=1) | {"max_rounds": 3}
    duel, expected = solve_duel(scenario(source)), by_brute_force(start(source))
    assert {**duel.win, None: duel.draw} == exactly({side: expected[side] for side in ("ann", "bor", None)})


def assert_batch_agrees(loaded, fights):
    duel, batch = solve_duel(loaded), run_batch(loaded, fights, seed=1)
    for side, chance in {**duel.win, None: duel.draw}.items():
        error = sqrt(chance * (1 - chance) / fights)
        assert batch.rate(side).value == pytest.approx(chance, abs=4 * error + 1 / fights)
    assert batch.mean_rounds == pytest.approx(duel.mean_rounds, rel=0.1)


@pytest.mark.parametrize("seed", range(100, 104))
def test_batches_fall_within_their_sampling_error(seed):
    source = random_duel(seed, size=2) | {"max_rounds": 12}
    source["rules"]["initiative"] = ("static", "rolled")[seed % 2]
    source["fighters"]["bor"]["initiative"] = source["fighters"]["ann"]["initiative"]
    assert_batch_agrees(scenario(source), 400)


def test_a_batch_of_66_falls_within_its_sampling_error():
    source = sixty_six((2, 3), (2, 1), 4, rules={"surprise_defence": "none"}, map={"rows": ".+"})
    changes = "fighters.ann.surprised=true", "fighters.ann.proficiencies.fencing.moves.lunge={range: 3}"
    assert_batch_agrees(scenario(source, *changes), 600)


def test_a_fighter_who_steps_in_to_spend_its_last_ap_is_followed():
    pikes = [f"weapons.{name}.{key}" for name in ("ann", "bor") for key in ("reach=2", "ap=2")]
    changes = "fighters.bor.at=C1", "fighters.ann.ap=3", "fighters.bor.ap=2", "fighters.ann.skills.unarmed=6"
    assert_batch_agrees(scenario(PAIR, *pikes, *changes), 400)


def test_both_play_as_simple_whatever_their_tactic():
    duel = solve_duel(scenario(PAIR, "fighters.bor.tactic=smart"))
    assert (tuple(duel.win.values()), duel.retrained) == (wins(PAIR), ("bor",))


def test_those_who_cannot_hurt_each_other_draw_after_one_round():
    duel = solve_duel(scenario(PAIR, "fighters.ann.natural.blunt=50", "fighters.bor.natural.blunt=50"))
    assert (duel.draw_causes, duel.mean_rounds) == (exactly({"no_damage": 1}), 1)


def test_those_too_hurt_to_roll_a_die_draw():
    changes = (
        "fighters.ann.wounds.lethal=4",
        "fighters.bor.wounds.lethal=3",
        "fighters.ann.mp=0",
        "fighters.bor.mp=0",
    )
    assert solve_duel(scenario(PAIR, *changes)).draw_causes == exactly({"no_dice": 1})


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ("fighters.cyd={}", "this has 3"),
        ("fighters.bor.team=ann", "one team"),
        ("fighters.bor.at=E1", "ann must move"),
        ("script=[{who: ann, do: end_turn}]", "a script"),
        ("victory.ann.survive=3", "objectives"),
        ("fighters.bor.flees_at=2", "bor may flee"),
        ("fighters.bor.arrives=2", "arrives in round 2"),
        ("fighters.bor.wounds.lethal=4", "bor is dead"),
        ("fighters={ann: {hp: 999, at: A1}, bor: {hp: 999, at: B1}}", "too many ways"),
        ("next={fighters: {cyd: {}}}", "another fight follows"),
    ],
)
def test_says_why_it_cannot_be_exact_and_points_to_batch(change, why):
    with pytest.raises(NotExact, match=f"{why}.*fistful batch"):
        solve_duel(scenario(PAIR, change))


def test_gives_up_on_too_many_states(monkeypatch):
    monkeypatch.setattr(limits, "DUEL_STATES", 500)
    with pytest.raises(NotExact, match="too many"):
        solve_duel(scenario(PAIR, "fighters.ann.hp=20", "fighters.bor.hp=20"))


@pytest.mark.parametrize(
    "changes", [(), ("rules.initiative=rolled",), ("map.rows=.+", "weapons.ann.range=3")]
)
def test_twins_are_solved_as_any_other_pair(changes):
    twins = document(ANN, ANN, (1, 1)), "fighters.bor.weapons=[ann]", "max_rounds=4", *changes
    one, other = (solve_duel(scenario(*twins, *more)) for more in ((), ("fighters.bor.skills.cooking=1",)))
    assert (one.win, one.draw, one.mean_rounds) == tuple(
        map(exactly, (other.win, other.draw, other.mean_rounds))
    )
