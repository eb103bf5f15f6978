"""The story, cards, sheets, forms and previews of games that are only a file."""

import pytest

from fistful.sim.engine.choices import forms, legal_commands
from fistful.sim.engine.gm_forms import gm_forms
from fistful.sim.model.commands import Attack, Choose, Defend
from fistful.sim.model.dice import scripted
from fistful.sim.scenario.bundled import bundled_games
from fistful.sim.story import tell_step
from fistful.sim.story.cards import card
from fistful.sim.story.previews import preview
from fistful.sim.story.sheets import full_sheet, sheet_fields
from tests.helpers import start

ATTACK = Attack("ann", "bor")


def bout(game, weapon=(), ann=(), bor=()):
    fighters = {
        "ann": {"at": "A1", "initiative": 9, "weapons": ["axe"], **dict(ann)},
        "bor": {"at": "B1", "initiative": 1, **dict(bor)},
    }
    return start({"ruleset": game, "weapons": {"axe": dict(weapon)}, "fighters": fighters})


def told(fight, command, *faces):
    fight.apply(command, scripted(faces))
    return [line.text for line in tell_step(fight.steps[-1], fight.game)]


def offers(fight):
    return {form.title: preview(fight.state, form.command).summary for form in forms(fight.state)}


def test_a_d20_its_total_and_its_damage_are_told_with_their_terms():
    fight = bout("d20", {"bonus": 5, "sides": 8, "damage": 4}, bor={"attributes": {"ac": 15, "vitality": 12}})
    # 10 to 20 hit. Half the time a d8 + 4 deals 8.5, and on a 20, 13.
    assert preview(fight.state, ATTACK).summary.startswith("55% to hit, 4.9 damage expected")
    assert told(fight, ATTACK, 10, 4) == [
        "ann attacks bor with axe.",
        "ann, axe: 1d20 [10]",
        "ann, total: 15 = natural 10 + bonus 5, against 15: success",
        "ann, harm: 1d8 = axe 1",
        "[4]",
        "Hit: 8 damage = 4 rolled + 4 damage",
        "bor has 4/12 HP.",
    ]


def test_a_push_is_offered_after_the_roll_with_the_odds_of_each_answer():
    fight = bout("push", {"bonus": 1}, bor={"attributes": {"agility": 0}})
    told(fight, ATTACK, 1, 3, 4, 2)
    assert fight.state.decider.name == "ann"
    # Three dice are rolled again: 1 - (5/6)^3. The 1 stays, and each of two base dice may join it.
    odds = offers(fight)
    assert list(odds) == ["Push", "No push"]
    assert odds["Push"].startswith("42% to hit")
    assert odds["Push"].endswith("1.3 damage to ann, 3% that ann falls")
    assert preview(fight.state, Choose("ann", "no")).details == (
        "ann, attack: base [1 3 4], gear [2], 0 hits",
    )
    assert odds["No push"].startswith("0% to hit")
    lines = told(fight, Choose("ann", "yes"), 6, 2, 5)
    assert lines[0] == "ann chooses push." and lines[-1] == "1 hit in all"
    assert fight.state.decider.name == "bor" and list(offers(fight)) == ["Dodge", "No defence"]
    assert "bor makes no defence." in told(fight, Defend("bor", "none"))


def test_other_tracks_and_resources_are_on_the_card_the_sheet_and_in_the_story():
    fight = bout("soak", {"damage": 2}, bor={"wounds": {"stun": 3}, "attributes": {"body": 4, "edge": 2}})
    state, bor = fight.state, fight.state.fighters["bor"]
    assert card(fight.game, bor, state).facts == (("Physical", "10/10"), ("Stun", "7/10"), ("Luck", "2/2"))
    assert card(fight.game, bor, state).notes == ("-1 die",)
    assert ("Stun", "7 of 10") in full_sheet(state, bor)[0].rows
    assert sheet_fields(state, bor)["tracks"] == {"physical": 10, "stun": 10}
    hurt = next(form for form in gm_forms(state, bor, (0, 0)) if form.title == "Hurt")
    assert told(fight, hurt.fill({"amount": 3, "track": "stun"}))[-1] == (
        "bor has 10/10 physical and 4/10 stun: -2 dice."
    )


def test_a_card_has_the_number_that_attacks_are_aimed_at():
    fight = bout("d20", bor={"attributes": {"ac": 15}})
    assert card(fight.game, fight.state.fighters["bor"]).facts == (("HP", "10/10"), ("AC", "15"))


@pytest.mark.parametrize("game", sorted(set(bundled_games()) - {"fistfulla6", "66"}))
def test_nothing_of_fistfulla6_is_offered_or_shown(game):
    fight = bout(game)
    state, ann = fight.state, fight.state.fighters["ann"]
    assert [form.title for form in forms(state)] == ["Attack", "Flee", "End turn"]
    assert Attack("ann", "bor", "axe") in legal_commands(state)
    labels = [each.label for form in (*forms(state), *gm_forms(state, ann, (0, 0))) for each in form.inputs]
    shown = f"{labels} {full_sheet(state, ann)} {card(fight.game, ann, state).facts} {preview(state, ATTACK)}"
    assert [word for word in ("MP", "AV", "Non-lethal", "tier", "unarmed") if word in shown] == []


def own_game(*steps, **keys):
    game = {"game": "Own", "tracks": {"hp": {"size": 9}}, "attack": list(steps), **keys}
    fighters = {"ann": {"at": "A1", "initiative": 9, "weapons": ["axe"]}, "bor": {"at": "B1"}}
    return start({"ruleset": "own.yaml", "game": game, "weapons": {"axe": {}}, "fighters": fighters})


def test_a_number_is_chosen_from_a_form_for_each_with_the_default_first():
    ask = {"ask": "effort", "up_to": 3, "default": 1, "cost": {"grit": 1}}
    fight = own_game(ask, {"damage": "1 + effort"}, resources={"grit": {"size": 2}})
    fight.apply(ATTACK)
    assert [form.title for form in forms(fight.state)] == ["Effort 1", "Effort 0", "Effort 2", "Effort 3"]
    assert legal_commands(fight.state) == [Choose("ann", number) for number in "102"]
    assert preview(fight.state, Choose("ann", "2")).summary == "100% to hit, 3.0 damage expected"
    assert told(fight, Choose("ann", "2"))[0] == "ann chooses 2 for effort."


def test_a_set_and_listed_faces_are_told_as_they_are_read():
    rolls = {"roll": "attack", "dice": 3, "sides": 10}, {"roll": "fate", "dice": 2, "faces": [-1, 0, 1]}
    lines = told(own_game(*rolls, {"damage": "attack.set + fate.sum"}), ATTACK, 7, 2, 7, -1, 0)
    assert lines[1:3] == ["ann, axe: 3d10 [7 2 7] largest set 2, face 7", "ann, fate: [-1 0] sum -1"]


def test_odds_from_sampled_dice_say_about():
    fight = own_game({"roll": "attack", "dice": 30, "sides": 20}, {"damage": "attack.set + attack.sum - 315"})
    assert preview(fight.state, ATTACK).summary.startswith("about ")


def test_the_dice_that_are_kept_are_told():
    for keep, words in (("best", "best 2: sum 11"), ("worst", "worst 2: sum 7")):
        fight = own_game({"roll": "attack", "dice": 3, "keep": {keep: 2}}, {"miss": "attack.sum"})
        assert told(fight, ATTACK, 5, 2, 6)[2] == words


def test_every_count_that_is_read_is_told():
    counts = {"wins": "face > 3", "edges": "face == 2", "unread": "face"}
    fight = own_game({"roll": "attack", "dice": 3, "count": counts}, {"damage": "attack.wins + attack.edges"})
    assert told(fight, ATTACK, 5, 2, 6)[2] == "wins 2, edges 1 in all"


def test_a_sum_below_zero_keeps_its_sign():
    total = {"let": {"total": "attack.sum + 4"}, "show": "always"}
    fight = own_game({"roll": "attack", "dice": 2, "faces": [-1, 0, 1]}, total, {"damage": "total"})
    assert told(fight, ATTACK, -1, 0)[2] == "ann, total: 3 = attack sum -1 + 4"


def test_a_lone_comparison_or_function_is_told_as_its_number():
    fight = own_game({"roll": "attack", "dice": "round < 2"}, {"damage": "max(1, floor(attack.sum / 2))"})
    assert told(fight, ATTACK, 5)[1:3] == ["ann, axe: [5]", "Hit: 2 damage"]


def test_a_hit_is_told_before_the_condition_that_it_brings():
    fight = own_game({"effects": [{"apply": "shaken"}]}, {"damage": 2}, conditions={"shaken": {}})
    hit, shaken, wound = told(fight, ATTACK)[1:]
    assert hit.startswith("Hit: 2 damage") and shaken.startswith("bor gains shaken")
    assert wound == "bor has 7/9 HP."


def test_an_overflow_is_told():
    tracks = {"torso": 9, "limbs": {"size": 3, "when_full": "nothing", "overflow": {"torso": "excess"}}}
    lines = told(own_game({"damage": 5, "track": "limbs"}, tracks=tracks), ATTACK)
    assert lines[2:] == ["bor takes 2 torso as overflow.", "bor has 7/9 torso and 0/3 limbs."]


@pytest.mark.parametrize(("dice", "words"), [("3 - penalty", "-2 dice"), ("3", "penalty 2")])
def test_a_penalty_is_told_in_dice_only_if_it_costs_dice(dice, words):
    fight = own_game({"roll": "attack", "dice": dice}, {"damage": "2 - penalty"}, penalty="hp.lost")
    assert told(fight, ATTACK, 1, 1, 1)[-1] == f"bor has 7/9 HP: {words}."
    assert card(fight.game, fight.state.fighters["bor"], fight.state).notes == (words,)
