import pytest

from fistful.sim.engine import choices
from fistful.sim.engine.loop import refusal
from fistful.sim.games.holds import Grapple
from fistful.sim.games.spells import Cast
from fistful.sim.model.commands import Attack, Defend
from tests.helpers import events
from tests.sim.arena import attack, bout, end_turn, pools, refuses

SHIELD = {"shield": "kite"}


def attacked(command, *script, **keys):
    fight = bout(*script, **keys)
    fight.apply(command)
    return fight


def legal(fight):
    replies = (form.command for form in choices.forms(fight.state))
    return [reply.defence for reply in replies if refusal(fight.state, reply) is None]


@pytest.mark.parametrize(
    ("command", "defences"),
    [
        (Attack("ann", "bor", "sword"), ["parry", "block", "dodge", "none"]),
        (Attack("ann", "bor", "bow"), ["block", "dodge", "none"]),
        (Cast("ann", "bor", "spark"), ["dodge", "none"]),
        (Grapple("ann", "bor"), ["dodge", "none"]),
    ],
)
def test_each_attack_has_its_defences_largest_first(command, defences):
    assert legal(attacked(command, ann={"weapons": ["sword", "bow"]}, bor=SHIELD)) == defences


@pytest.mark.parametrize(
    ("command", "bor", "reply", "reason"),
    [
        (Attack("ann", "bor", "bow"), {}, Defend("bor", "parry"), "cannot parry a ranged attack"),
        (Cast("ann", "bor"), SHIELD, Defend("bor", "block"), "cannot block a spell"),
        (Attack("ann", "bor"), {}, Defend("bor", "block"), "no shield"),
        (
            Attack("ann", "bor"),
            {"weapons": ["bow", "unarmed"]},
            Defend("bor", "parry"),
            "no melee weapon",
        ),
        (Attack("ann", "bor"), {}, Defend("bor", mp=7), "needs 7 MP, and bor has 6"),
        (Attack("ann", "bor"), {}, Defend("ann"), "it is bor who must answer"),
    ],
)
def test_a_defence_that_is_not_allowed_says_why(command, bor, reply, reason):
    refuses(attacked(command, ann={"weapons": ["sword", "bow"]}, bor=bor), reply, reason)


def test_a_parry_uses_the_best_weapon_and_defence_is_free():
    fight = bout(attack(0), attack(0), bor={"weapons": ["mace", "sword"]})
    assert (pools(fight)[1::2], fight.state.fighters["bor"].ap) == ([7, 7], 2)


def test_after_two_hands_there_is_no_block_and_no_other_parry_until_the_next_turn():
    ann = {"weapons": ["poleaxe", "sword"], **SHIELD}
    swung = [attack(0, with_="poleaxe"), attack(0, with_="sword"), end_turn()]
    fight = attacked(Attack("bor", "ann"), *swung, ann=ann)
    refuses(fight, Defend("ann", "block"), "both hands on the poleaxe")
    fight.apply(Defend("ann", "parry"))
    assert pools(fight)[-1] == 3  # reflexes alone, where the sword would give 7
    later = attacked(Attack("bor", "ann"), *swung, end_turn("bor"), end_turn(), ann=ann)
    assert legal(later) == ["parry", "block", "dodge", "none"]


def test_the_down_can_be_attacked_and_do_not_defend():
    keys = {"bor": {"wounds": {"nonlethal": 12}}, "others": {"cy": {"team": "blue", "at": "H4"}}}
    assert events(bout(attack(1), **keys), "struck")[0].defence == "none"
