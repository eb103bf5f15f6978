import pytest

from fistful.sim.games.scenes import Check, GiveUp
from fistful.sim.scenario.games import game_named
from fistful.sim.util.errors import InputError
from fistful.sim.util.keys import dials_of
from tests.helpers import events, played, scenario, story
from tests.sim.arena import refuses, step

ANN = {"proficiencies": {"climbing": {"level": 3, "moves": {"leap": {}}}, "charisma": {"level": 2}}}


def scene(*script, ann=ANN, **keys):
    return played({"ruleset": 66, "fighters": {"ann": ann}, "script": list(script), **keys})


def check(dice, difficulty=2, **keys):
    return step("check", with_="climbing", difficulty=difficulty, dice=dice, **keys)


def result(fight):
    last = events(fight, "checked")[-1]
    return last.hits, last.success


@pytest.mark.parametrize(
    ("dice", "advantage", "hits"),
    [
        ([5, 4, 2], 0, 2),
        ([6, 2, 3, 3], 0, 1),
        ([6, 2, 3, 4], 0, 2),
        ([6, 6, 2, 1, 5], 0, 3),  # the one miss is rerolled twice
        ([6, 6, 2, 5], 0, 3),  # no miss is left for the second 6
        ([6, 6, 6], 0, 3),
        ([6, 2, 3, 6, 5], 0, 3),
        ([4, 2, 3], 1, 2),
        ([4, 2, 3], -2, 0),
        ([6, 5, 4], 2, 5),
        ([1, 1, 2], 2, 2),
        ([1, 1, 1], 2, 0),
    ],
)
def test_hits_rerolls_and_advantage(dice, advantage, hits):
    assert result(scene(check(dice, advantage=advantage))) == (hits, hits >= 2)


def test_chain_sixes_is_the_one_house_rule_of_checks():
    assert set(dials_of(game_named("66").rules_type)) == {"chain_sixes", "diagonals", "surprise_defence"}
    assert result(scene(check([6, 2, 3, 6]), rules={"chain_sixes": False})) == (2, True)
    with pytest.raises(InputError, match="needs 5 dice"):
        scene(check([6, 2, 3, 6]))


def test_rerolls_are_shown_one_at_a_time():
    assert [roll.faces for roll in events(scene(check([6, 6, 2, 1, 5])), "rolled")] == [(6, 6, 2), (1,), (5,)]


def test_all_ones_is_spectacular_and_hampers_the_next_check_only():
    fight = scene(check([1, 1, 1], 0), check([5, 4, 2]), check([5, 4, 2]))
    assert [(event.hits, event.success) for event in events(fight, "checked")] == [
        (0, False),
        (1, False),
        (2, True),
    ]
    assert [event.mishap for event in events(fight, "mishap")] == ["spectacular"]


def test_a_check_with_no_difficulty_gives_the_size_of_an_effect():
    assert result(scene(step("check", with_="leap", dice=[5, 4, 2]))) == (2, None)


@pytest.mark.parametrize("difficulty", [6, 7])
def test_a_difficulty_above_six_is_marked_supernatural(difficulty):
    assert ("supernatural" in story(scene(check([5, 4, 2], difficulty)))) is (difficulty == 7)


@pytest.mark.parametrize(("give_up", "expected"), [(1, (2, True)), (2, (1, False)), (9, (0, False))])
def test_hits_can_be_given_up(give_up, expected):
    assert result(scene(check([5, 5, 4], give_up=give_up))) == expected


@pytest.mark.parametrize(("charisma", "hits"), [([4, 5], 1), ([4, 3], 3)])
def test_the_charisma_check_has_the_hits_given_up_as_its_difficulty(charisma, hits):
    at_once = scene(check([5, 5, 4, *charisma], give_up=2, charisma=True))
    afterwards = scene(check([5, 5, 4]), step("give_up", hits=2, charisma=True, dice=charisma))
    assert result(at_once)[0] == result(afterwards)[0] == hits


def test_a_gms_bonus_counts_on_the_charisma_check_that_uses_it_up():
    give_up = step("give_up", hits=2, charisma=True, dice=[4, 3])
    fight = scene(check([5, 5, 4]), step("grant", value=1), give_up)
    assert (result(fight)[0], fight.state.bonuses) == (1, ())


def test_what_cannot_be_checked_or_given_up():
    refuses(scene(), Check("ann", "climbin"), "did you mean 'climbing'")
    refuses(scene(), GiveUp("ann"), "no check to give up")
    refuses(scene(check([5, 4, 2])), GiveUp("ann", 3), "has 2 hits")
    gruff = scene(check([5, 4, 2]), ann={"proficiencies": {"climbing": {"level": 3}}})
    refuses(gruff, GiveUp("ann", charisma=True), "no charisma proficiency")


@pytest.mark.parametrize("level", [0, 7])
def test_a_level_is_from_one_to_six(level):
    with pytest.raises(InputError, match="level"):
        scenario({"ruleset": 66, "fighters": {"ann": {"proficiencies": {"lore": {"level": level}}}}})


def test_each_part_of_the_tables_loop_is_a_step():
    fight = scene(
        step("describe", None, text="A wall."),
        step("declare", text="I climb."),
        check([3, 2, 1]),
        step("narrate", None, text="You slip.", consequence="A dog wakes."),
    )
    assert [each.command.kind for each in fight.steps[1:]] == ["describe", "declare", "check", "narrate"]
    assert [said.voice for said in events(fight, "said")] == ["describe", "declare", "narrate", "consequence"]
