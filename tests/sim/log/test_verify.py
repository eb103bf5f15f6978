import pytest

from fistful.sim.log.impact import Impact, impact_of
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import FittedDice, decide_again, restart, verify
from fistful.sim.model.dice import seeded_faces
from fistful.sim.model.events import Rolled
from tests.sim.log.helpers import BOUT, DUEL, FROZEN, first_event, logged, records, save


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fight.jsonl"


def test_every_seeded_die_is_checked(path):
    logged(path)
    step, roll = first_event(lines := records(path), "rolled", purpose="defence")
    for index, face in enumerate(roll["faces"]):
        roll["faces"][index] = {1: 2, 2: 3, 3: 4, 4: 2, 5: 6, 6: 5}[face]  # mostly leaves the counts alone
        finding = verify(read_log(save(path, lines)))
        assert (finding.step, finding.line) == (step, step + 1)
        assert "but the seed gives" in finding.message
        roll["faces"][index] = face


@pytest.mark.parametrize(
    ("kind", "key", "value", "step", "message"),
    [
        ("struck", "damage", 9, 2, "'struck' has damage 9 in the log, but the rules give 3"),
        ("track_set", "hp_left", 16, 2, "'track_set' has hp_left 16 in the log, but the rules give 13"),
        ("rolled", "successes", 2, 2, "ann's sword roll has successes 2 in the log, but its faces give 1"),
        ("rolled", "faces", [5, 5], 2, "the rules refuse this step: ann's sword has 5 dice, not 2"),
        ("rolled", "faces", [7] * 5, 2, "the rules refuse this step: dice show 1 to 6, not 7"),
        ("turn_started", "movement", 6, 0, "'turn_started' has movement 6 in the log, but the rules give 5"),
    ],
)
def test_an_edited_figure_is_named(path, kind, key, value, step, message):
    logged(path, BOUT)
    first_event(lines := records(path), kind)[1][key] = value
    finding = verify(read_log(save(path, lines)))
    assert (finding.step, finding.message) == (step, message)


def test_an_edited_opening_seed_or_decision_is_found(path):
    logged(path)
    edits = [
        (lambda lines: lines[0]["fighters"][1]["derived"]["av"].update(edge=5), 0, "李.derived.av.edge is 5"),
        (lambda lines: lines[0].update(seed=2), 3, "the seed gives"),
        (lambda lines: lines[2]["command"].update(who="李"), 2, "the rules refuse"),
        (lambda lines: lines[-1]["events"].pop(), len(records(path)) - 1, "the rules give 'fight_ended'"),
    ]
    for edit, step, words in edits:
        edit(lines := records(path))
        finding = verify(read_log(save(path.with_name("edited.jsonl"), lines)))
        assert finding.step == step
        assert words in finding.message


def steps_of(impact):
    return tuple(found and found.step for found in (impact.number, impact.pool, impact.result))


@pytest.mark.parametrize(
    ("overrides", "number", "pool", "result"),
    [
        # The graze of step 4 does 2 damage, so 李 has lost a quarter of 16 HP before attacking.
        (["rules.tie=graze"], None, 7, 4),
        # Nobody reaches a wound tier before the last step.
        (["rules.wound_penalty=1"], 7, None, None),
        (["weapons.sword.damage=0"], None, None, 2),
        # Ann's 4 becomes a success, and the 4 damage that it makes costs the next parry two dice.
        (["rules.success_on=4"], None, 4, 2),
        # Each pool loses its last face: that turns no result until ann's parry loses its 5.
        (["templates.fencer.skills.swords=2"], None, 2, 7),
        # Ann's 4 damage is no longer a quarter of her HP.
        (["fighters.ann.hp=17"], 0, None, 7),
        (["fighters.ann.ap=1"], 0, None, 3),
        (["fighters.ann.initiative=0"], None, None, 0),
        (["rules.cover_penalty=5", "name=Other", "fighters.ann.tactic=hold"], None, None, None),
        # Other terms, and the same pools.
        (["fighters.ann.attributes.dexterity=1", "fighters.ann.modifiers.keen.attack=1"], None, None, None),
    ],
    ids=str,
)
def test_a_change_is_traced_to_its_first_number_pool_and_result(path, overrides, number, pool, result):
    logged(path, BOUT)
    assert steps_of(impact_of(read_log(path), overrides)) == (number, pool, result)


def test_the_findings_say_what_changed(path):
    logged(path, BOUT)
    impact = impact_of(read_log(path), ["rules.tie=graze"])
    assert impact.first is impact.result
    assert impact.result.message == "ann hits for 2; in the log, ann misses"
    assert impact.pool.message == (
        "李's sword has 3 dice (swords 3 + dexterity 2 - wounds 2); "
        "in the log, 5 dice (swords 3 + dexterity 2)"
    )


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda path: path.stem)
def test_a_change_that_changes_nothing_finds_nothing(frozen):
    assert impact_of(read_log(frozen), ["max_rounds=50"]) == Impact()


def first_roll_with(path, source, skill):
    logged(path, source)
    log = read_log(path)
    fight = restart(log, [f"fighters.ann.skills.swords={skill}"])
    for step in log.timeline.steps[1:]:
        for event in decide_again(fight, step, FittedDice(step, fight)).events:
            if isinstance(event, Rolled):
                return event
    return None


def test_a_larger_pool_takes_its_extra_dice_from_the_seed(path):
    seeded = tuple(seeded_faces("1|0|1|ann|attack|0", 9))
    assert first_roll_with(path, DUEL, 7).faces == seeded
    assert first_roll_with(path, DUEL, 1).faces == seeded[:3]
    assert first_roll_with(path, BOUT, 7).faces == (5, 2, 2, 2, 4, *seeded[5:])
    counted = BOUT[: BOUT.index("dice:")] + "dice: {actor: {successes: 4, ones: 1}}}\nafter_script: stop"
    assert first_roll_with(path, counted, 7).successes == 4 + sum(face >= 5 for face in seeded[5:])
    smaller = first_roll_with(path, counted, 1)
    assert (smaller.successes, smaller.ones) == (3, 0)
