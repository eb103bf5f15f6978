"""A preview must agree with what is rolled: here, with the engine's own results over every roll."""

import re
from itertools import product
from math import comb

import pytest

from fistful.sim.engine.fight import Fight
from fistful.sim.engine.loop import decide
from fistful.sim.games.holds import Escape, Grapple
from fistful.sim.games.moves import Use
from fistful.sim.games.scenes import Check
from fistful.sim.games.skill_tests import SkillTest
from fistful.sim.games.spells import Cast
from fistful.sim.games.treatment import FirstAid, Medicine, Wound
from fistful.sim.model.commands import Act, Attack, Defend
from fistful.sim.model.dice import Dice, DiceWanted, TypedDice
from fistful.sim.model.die import Counts
from fistful.sim.rules.play import Play
from fistful.sim.scenario.load import load_scenario
from fistful.sim.story.previews import preview
from tests.helpers import played
from tests.sim.arena import attack, bout, camp, end_turn, step


def by_successes(call):
    dice, chance = call.pool.dice, (7 - call.pool.die.success_on) / 6
    return [(Counts(n), comb(dice, n) * chance**n * (1 - chance) ** (dice - n)) for n in range(dice + 1)]


def by_faces(call):
    return [(faces, 6**-call.pool.dice) for faces in product(range(1, 7), repeat=call.pool.dice)]


def outcomes(fight, command, rolls, answers=(), chance=1.0):
    """The chance and the events of every way in which a command's dice can fall."""
    state = fight.state
    try:
        play = Play(state.copy(), Dice(0, given=TypedDice(state.fighters, answers)))
        decide(play, command)
        yield chance, play.events
    except DiceWanted as wanted:
        for shown, share in rolls(wanted.call):
            yield from outcomes(fight, command, rolls, (*answers, shown), chance * share)


def mean(results, kind, measure):
    return sum(
        chance * measure(event) for chance, events in results for event in events if event.kind == kind
    )


def figures(fight, command):
    """The numbers in a preview's summary, less the size of a defence."""
    summary = preview(fight.state, command).summary.split(": ")[-1]
    return [float(number) for number in re.findall(r"[0-9.]+", summary)]


HURT = {"wounds": {"lethal": 3, "nonlethal": 2, "ability": {"strength": 2}}, "armour": "mail"}


@pytest.mark.parametrize("rules", [{}, {"tie": "graze", "success_on": 4, "ranged_in_melee": 1}])
@pytest.mark.parametrize(
    "command",
    [
        Attack("ann", "bor", "sword", mp=2),
        Attack("ann", "bor", "sword", nonlethal=True),
        Attack("ann", "bor", "bow"),
        Cast("ann", "bor", "spark", mp=1),
    ],
)
def test_an_attack_as_both_sides_see_it(command, rules):
    keys = {"ann": {"weapons": ["sword", "bow"]}, "bor": HURT, "rows": ["...", "..+"], "rules": rules}
    fight = bout(step("grant", value=1), step("grant", "bor", value=2), **keys)
    foreseen = figures(fight, command)
    fight.apply(command)
    assert figures(fight, Defend()) == foreseen
    for reply in (Defend(), Defend("bor", "dodge", 3), Defend("bor", "none")):
        results = list(outcomes(fight, reply, by_successes))
        hit, damage, *down = figures(fight, reply)
        assert hit == pytest.approx(100 * mean(results, "struck", lambda e: e.hit), abs=1)
        assert damage == pytest.approx(mean(results, "struck", lambda e: e.damage), abs=0.051)
        fates = (mean(results, "track_set", lambda e, f=f: e.status == f) for f in ("dead", "down"))
        assert down == pytest.approx([100 * chance for chance in fates if chance > 1e-4], abs=1)


@pytest.mark.parametrize(("nonlethal", "fate"), [(False, "dies"), (True, "goes down")])
def test_a_preview_tells_death_from_going_down(nonlethal, fate):
    summary = preview(bout(bor={"hp": 1}).state, Attack("ann", "bor", "sword", nonlethal=nonlethal)).summary
    assert re.fullmatch(rf"(\d+%) to hit, [\d.]+ damage expected, \1 that bor {fate}", summary)


def test_a_preview_gives_no_figure_for_what_is_sure():
    changes = ["fighters.Brand.initiative=30", "fighters.troll.at=D4"]
    state = Fight(load_scenario("troll-bridge", changes), 1).state
    assert preview(state, Act("Brand", using="full defence")).summary == "Brand gains guarded"
    shove = preview(state, Act("Brand", using="shove", target="troll")).summary
    assert re.fullmatch(r"(\d+%) to succeed, \1 that troll is moved", shove)


@pytest.mark.parametrize(
    ("script", "command", "kind", "field"),
    [
        ([], Grapple("ann", "bor", 1), "grappled", "held"),
        ([attack(1, do="grapple"), end_turn()], Escape("bor", mp=1), "released", "escaped"),
    ],
)
def test_a_grapple_and_an_escape(script, command, kind, field):
    fight = bout(*script, rules={"tie": "graze"})
    (foreseen,) = figures(fight, command)
    fight.apply(command)
    results = outcomes(fight, Defend(), by_successes)
    assert foreseen == round(100 * mean(results, kind, lambda event: getattr(event, field)))


@pytest.mark.parametrize(
    ("command", "kind", "measure"),
    [
        (Cast("ann", "bor", "mend", mp=1), "healed", lambda event: event.lethal + event.nonlethal),
        (FirstAid("ann", "bor", Wound.LETHAL), "healed", lambda event: event.lethal),
        (FirstAid("ann", "bor", Wound.NONLETHAL), "healed", lambda event: event.nonlethal),
        (Medicine("ann", "bor", mp=5), "treated", lambda event: event.successes),
        (Medicine("ann", "bor", restore="strength", mp=6), "ability_set", lambda event: event.change),
    ],
)
def test_healing(command, kind, measure):
    fight = camp(bor=HURT)
    assert figures(fight, command) == [round(mean(outcomes(fight, command, by_successes), kind, measure), 1)]


def test_a_simple_test():
    fight, command = bout(), SkillTest("ann", "dexterity", tn="2")
    results = list(outcomes(fight, command, by_faces))
    assert figures(fight, command) == [
        round(100 * mean(results, "tested", lambda event: event.result == "passed")),
        round(100 * mean(results, "mishap", lambda event: event.mishap == "fumble")),
    ]


def test_an_extended_test_says_when_its_odds_lean_on_bought_dice():
    fight = camp()
    plain, bought = (SkillTest("ann", "body", tn="6/hour", mp=mp) for mp in (0, 4))
    assert "suppose" not in preview(fight.state, plain).details[-1]
    assert "suppose" in preview(fight.state, bought).details[-1]


@pytest.mark.parametrize("chain_sixes", [True, False])
def test_a_move_and_a_check_in_66(chain_sixes):
    ann = {
        "at": "A1",
        "initiative": 1,
        "proficiencies": {"darts": {"level": 3, "moves": {"dart": {"range": 3}}}},
    }
    fighters = {"ann": ann, "bor": {"at": "C1", "hp": 2}}
    rules = {"chain_sixes": chain_sixes}
    fight = played({"ruleset": 66, "rules": rules, "map": {"rows": "..+"}, "fighters": fighters})
    use, check = Use("ann", "bor", advantage=2), Check("ann", "darts", 2, advantage=2, give_up=1)
    results = list(outcomes(fight, use, by_faces))
    assert figures(fight, use) == [
        pytest.approx(100 * mean(results, "struck", lambda event: event.hit), abs=0.51),
        round(mean(results, "struck", lambda event: event.damage), 1),
        round(100 * mean(results, "track_set", lambda event: not event.hp_left)),
    ]
    results = outcomes(fight, check, by_faces)
    success = 100 * mean(results, "checked", lambda event: event.success)
    assert figures(fight, check) == [pytest.approx(success, abs=0.51)]
