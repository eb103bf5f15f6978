"""Definitions in plain words, and the sheets that show them."""

import random

import pytest

from fistful.sim.mechanics.formula_words import format_amount, format_when
from fistful.sim.mechanics.in_play import effects_of
from fistful.sim.mechanics.words import explain
from fistful.sim.model.formula import Formula
from fistful.sim.scenario.games import game_named
from tests.helpers import run_cli, run_json, scenario
from tests.sim.random_mechanics import designed_scenario

BOOK = """
map: {rows: "^..."}
numbers: {fury: 0}
traits:
  venomous: {description: Its bite festers., on: {hit: {apply: slowed, when: damage > 0}}}
  wary: {modify: {defence: 1}}
conditions:
  slowed: {lasts: 2 turns, stacks: 3, until: damaged, modify: {speed: -3}}
terrain:
  mire: {mark: "^", cost: 3, cannot: [defend, hex]}
actions:
  hex:
    {cost: {fury: 2}, uses: 1, target: cell, range: 4, area: {line: 3}, affects: enemies, roll: 3, tn: 2,
     hit: {push: -1}, miss: {damage: 1, to: self}}
fighters:
  ann: {at: D1, speed: 4, traits: venomous, conditions: slowed, actions: hex, numbers: {fury: 2}}
  bor: {at: A1}
"""


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("melee and not target.has(on_fire)", "the attack is in melee and the target does not have on fire"),
        ("not (ranged or spell)", "the attack is not ranged and the attack is not a spell"),
        ("2 <= target.enemies(1)", "the target has at least 2 enemies within 1 cell"),
        (
            "large == size and (fury or target != source)",
            "its size is large and (its fury is not 0 or the target is not the source)",
        ),
        ("weapon == 'great axe'", "the weapon is great axe"),
        ("not skills.melee > 2", "it is untrue that (its skill in melee is more than 2)"),
    ],
)
def test_a_when_reads_as_a_clause(formula, words):
    assert format_when(Formula(formula)) == words


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("5 / 2", "3"),
        ("(hp - hp_left) / 2", "(its full HP - its HP left) / 2"),
        ("1 + min(stacks, weapon.damage)", "1 + (the least of the stacks and the weapon's damage)"),
        (
            "2 if ranged else 2 * (tier > 1)",
            "2 if the attack is ranged, or else 2 × (1 if its wound tier is more than 1)",
        ),
    ],
)
def test_an_amount_keeps_the_brackets_that_matter(formula, words):
    assert format_amount(Formula(formula)) == words


def test_a_modifier_that_is_a_formula_reads_as_a_sentence():
    definitions = scenario(
        BOOK, "traits.wary.modify={penalty: -tier, attack: fury}", "terrain.mire.cost=1"
    ).mechanics
    names = game_named("fistfulla6").names
    assert explain(definitions.traits["wary"], names) == (
        "Lowers its wound penalty by its wound tier and raises dice to attack by its fury."
    )
    assert explain(definitions.by_name["mire"], names) == "Cannot defend or use hex."


def test_each_game_has_its_own_words_for_a_modifier():
    wary = scenario(BOOK).mechanics.traits["wary"]
    assert [explain(wary, game_named(game).names) for game in ("fistfulla6", "66")] == [
        "+1 die to defend.",
        "+1 guard.",
    ]


@pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
def test_every_random_definition_is_explained_with_all_that_it_names(ruleset):
    for seed in range(10):
        definitions = designed_scenario(random.Random(seed), ruleset).mechanics
        for definition in (*definitions.by_name.values(), *definitions.actions.values()):
            words = explain(definition, game_named(ruleset).names)
            named = (
                name for e in effects_of(definition) for name in (e.apply, e.remove, e.summon, e.terrain)
            )
            assert [name for name in named if name and name not in words] == []
            assert "None" not in words


def test_show_explains_a_sheet_and_gives_what_is_in_force(tmp_path):
    (file := tmp_path / "book.yaml").write_text(BOOK)
    shown = " ".join(run_cli("show", file).stdout.split())
    for words in (
        "mire: Costs 3 to enter. Cannot defend or use hex.",
        'venomous: When it hits, the target gains slowed if the damage is more than 0. "Its bite festers."',
        "slowed: [2 turns] -3 speed. Lasts for 2 turns, or until it takes damage. Stacks up to 3.",
        "hex: [1 left] Costs 1 AP and 2 fury. 1 use in a fight. Aimed at a cell within 4 cells.",
        "Falls on enemies in a line of 3 cells. Rolls 3 against a TN of 2.",
        "On a success, the target is pulled 1 cell. On a failure, it takes 1 damage.",
        "speed 1,",
    ):
        assert words in shown
    ann = run_json("show", file)["fighters"]["ann"]
    assert [ann[key] for key in ("traits", "conditions", "actions", "numbers", "moves")] == [
        ["venomous"],
        {"slowed": 1},
        ["hex"],
        {"fury": 2},
        [[2, 0]],
    ]
    assert "traits" not in run_json("show", "duel")["fighters"].popitem()[1]
