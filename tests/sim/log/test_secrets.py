"""What a team is shown does not depend on anything that it cannot see."""

import json
from copy import deepcopy
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fistful.sim.engine import choices
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import label
from fistful.sim.log.export import FORMATS, RECAPS
from fistful.sim.log.follower import Follower
from fistful.sim.log.reader import read_log
from fistful.sim.log.view.censor import seen_by
from fistful.sim.log.writer import record
from fistful.sim.mechanics.traits import actions_of, active_traits
from fistful.sim.model import dice
from fistful.sim.model.commands import Act, EndTurn, Move
from fistful.sim.model.hiding import Lookout
from fistful.sim.scenario.bundled import bundled_games
from fistful.sim.story import story_text, tell_event
from tests.helpers import all_events, simply, start
from tests.helpers import story as whole_story
from tests.sim.log.helpers import logged, story_of
from tests.sim.random_fights import random_document
from tests.sim.random_mechanics import Designer

GAMES = ["fistfulla6", "66"]
LURKER, SECRETS = "lurker", ["secret gift", "Secret Curse", "secret aura"]


def exports(path, team):
    view = seen_by(read_log(path), team)
    return [write(view) for write in (*FORMATS.values(), *RECAPS.values())]


def with_and_without_a_lurker(rng, ruleset):
    designer, plain = Designer(rng, ruleset), random_document(rng, ruleset)
    plain.pop("next", None)
    plain.pop("camp", None)
    if designed := rng.random() < 0.85:
        plain = designer.document(plain)
        sweep = rng.choice([{"attack": "spell"}, {"opposed": "target.tier + 2"}, {"tn": 2}, None])
        said = {"say": "There!"}
        plain["actions"]["sweep"] = {"target": "cell", "range": 9, "area": {"burst": 2}} | (
            sweep | {"roll": 3, "hit": {"apply": "dazed"}, "miss": said} if sweep else {"effects": said}
        )
        for sheet in plain["fighters"].values():
            sheet["actions"] = [*sheet.get("actions", ()), "sweep"]
    plain["max_rounds"] = 9
    haunted, sheets = deepcopy(plain), list(plain["fighters"].items())
    rows, taken = plain["map"]["rows"].split(), [sheet["at"] for _, sheet in sheets]
    cells = [[x, y] for y, row in enumerate(rows) for x, mark in enumerate(row) if mark in ".~+"]
    if not (free := [cell for cell in cells if cell not in taken]):
        return with_and_without_a_lurker(rng, ruleset)
    twin = deepcopy(rng.choice(sheets)[1])  # which ties with its model for initiative
    team = rng.choice(["blue", "blue", "cult"])
    lurker = twin | {"team": team, "at": rng.choice(free), "hidden": True, "traits": SECRETS[:2]}
    sheets.insert(rng.randint(0, len(sheets)), (LURKER, lurker))
    secrets = {name: designer.trait(aura=False) if designed else {"modify": {"rolls": 1}} for name in SECRETS}
    if rng.random() < 0.4:
        secrets[SECRETS[0]]["aura"] = {
            "within": rng.randint(1, 2),
            "affects": "everyone",
            "gives": SECRETS[2],
        }
    return plain, haunted | {"fighters": dict(sheets), "traits": plain.get("traits", {}) | secrets}


def any_command(rng, state):
    if not state.pending and rng.random() < 0.4:
        aim = label(rng.choice(list(state.board)))
        options = [Act(state.active, using=name, target=aim) for name in actions_of(state, state.decider)]
        if legal := [each for each in options if refusal(state, each) is None]:
            return rng.choice(legal)
    if rng.random() < 0.25 and not state.pending:
        return EndTurn(state.active)
    return (rng.random() < 0.5 and simply(state)) or rng.choice(list(choices.legal_commands(state)))


def let_the_lurker_decide(rng, fight, watch):
    state = fight.state
    while state.decider and state.decider.name == LURKER:
        watch.poll()
        move = Move(LURKER, to=rng.choice(list(state.board)))
        if state.pending:
            fight.apply(any_command(rng, state))
        else:
            fight.apply(move if rng.random() < 0.6 and refusal(state, move) is None else EndTurn(LURKER))


def has_interfered(plain, haunted):
    """Whether the lurker is revealed, or has changed what truly happens to anyone else."""

    def truth(fight):
        state, felt = fight.state, ("hurt", "mended", "afflicted", "resisted", "moved", "bonus_given")
        blows = [e for e in all_events(fight) if e.kind in felt and getattr(e, "bonus", e).who != LURKER]
        others = [each.key() for each in state.fighters.values() if each.name != LURKER]
        order = [name for name in state.order if name != LURKER]
        return blows, others, order, state.board.rows, state.round, state.active, state.ended

    def is_its_doing(event):
        causes = {getattr(event, key, None) for key in ("cause", "label")}
        causes |= {term.name for term in getattr(event, "terms", ())}
        return getattr(event, "who", LURKER) != LURKER and causes.intersection(SECRETS)

    def feels_an_open_aura(fighter):
        """A secret aura counts only once it does something, which its name then shows."""
        held = active_traits(haunted.state, fighter).own.values()
        return any(each.source == LURKER and each.trait.name not in SECRETS for each in held)

    def uses_another_s_dice():
        """Its own turn makes another roll, or a blast at it spends a bonus that lasts for one roll."""
        place = caught = None
        for event in all_events(haunted):
            place = event.who if event.kind == "place_reached" else place
            caught = event.who if event.kind == "caught" else caught
            if (
                {"rolled": place, "bonus_ended": caught}.get(event.kind)
                == LURKER
                != getattr(event, "bonus", event).who
            ):
                return True
        return False

    lines = (line for event in all_events(haunted) for line in tell_event(event, haunted.game))
    rolls = (event for event in all_events(haunted) if event.kind == "rolled")
    return (
        LURKER not in Lookout().hidden(haunted.timeline)
        or truth(plain) != truth(haunted)
        or uses_another_s_dice()
        or any(map(is_its_doing, all_events(haunted)))
        or any(feels_an_open_aura(each) for each in haunted.state.fighters.values() if each.name != LURKER)
        or not all(line in lines for event in all_events(plain) for line in tell_event(event, plain.game))
        or not all(event in rolls for event in all_events(plain) if event.kind == "rolled")
    )


@pytest.mark.many_seeds
@pytest.mark.parametrize("ruleset", GAMES)
@settings(max_examples=settings().max_examples // 3)
@given(seed=st.integers(0, 2**32))
def test_a_fighter_who_stays_hidden_changes_no_view_and_no_export(ruleset, tmp_path, seed):
    rng, paths, turn = Random(seed), [tmp_path / "plain.jsonl", tmp_path / "haunted.jsonl"], 0
    seeded = dice.seeded_faces

    def scripted(key, count, *rest):
        """As in a script, a roll's faces do not depend on how many rolls came before it."""
        return seeded(key if "roll-off" in key else f"{key.rpartition('|')[0]}|{turn}", count, *rest)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dice, "seeded_faces", scripted)
        plain, haunted = (start(each, seed=seed) for each in with_and_without_a_lurker(rng, ruleset))
        with record(plain, paths[0], force=True), record(haunted, paths[1], force=True):
            watches, agreed = [Follower(path, "red") for path in paths], None
            while turn < 25:
                let_the_lurker_decide(rng, haunted, watches[1])
                if plain.state.ended or not plain.state.decider or has_interfered(plain, haunted):
                    break
                for watch in watches:
                    watch.poll()
                assert story_text(watches[1].timeline.steps, watches[1].state.game) == story_text(
                    watches[0].timeline.steps, watches[0].state.game
                )
                assert (watches[1].timeline.steps, watches[1].state) == (
                    watches[0].timeline.steps,
                    watches[0].state,
                )
                agreed, turn = [path.read_bytes() for path in paths], turn + 1
                if refusal(haunted.state, command := any_command(rng, plain.state)):
                    break  # the lurker bars the way
                plain.apply(command)
                haunted.apply(command)
    if agreed:
        for path, data in zip(paths, agreed, strict=True):
            path.write_bytes(data)
        assert exports(paths[1], "red") == exports(paths[0], "red")


BLAST = """
ruleset: %s
conditions: {dazed: {}}
actions:
  blast: {target: cell, range: 9, area: {burst: 1}, roll: 2, %s}
fighters:
  hero: {team: party, at: A1, initiative: 9, actions: blast}
  spy: {team: foes, at: D3, hidden: true}
  rat: {team: foes, at: H1, initiative: -1}
script: [{who: hero, do: action, with: blast, target: D3}]
after_script: stop
"""


@pytest.mark.parametrize("ruleset", bundled_games())
@pytest.mark.parametrize("how", ["attack: spell", "opposed: 2", "tn: 1"])
def test_a_blast_that_does_not_hurt_a_hidden_fighter_looks_like_one_at_nobody(tmp_path, ruleset, how):
    source = BLAST % (ruleset, how + ", hit: {apply: dazed}, miss: {say: Curses}")
    found = logged(tmp_path / "a.jsonl", source, seed=3)
    logged(tmp_path / "b.jsonl", source, "fighters.spy.at=H8", seed=3)
    assert "hero, blast" in story_text(found.steps, found.game)
    assert exports(tmp_path / "a.jsonl", "party") == exports(tmp_path / "b.jsonl", "party")


def told(tmp_path, source, *overrides):
    logged(tmp_path / "a.jsonl", source, *overrides)
    return story_of(seen_by(read_log(tmp_path / "a.jsonl"), "party"))


@pytest.mark.parametrize("ruleset", GAMES)
def test_a_blast_that_hurts_a_hidden_fighter_shows_the_fighter_and_then_the_roll(tmp_path, ruleset):
    story = told(tmp_path, BLAST % (ruleset, "tn: 1, hit: {damage: 1}, miss: {damage: 1}"))
    assert story.index("spy comes into view at D3.") < story.index("hero, blast: 2 dice")


STARE = """
traits: {ancient vampire: {}, mimic: {}}
conditions: {charmed: {}}
actions:
  stare: {range: 5, roll: 3, opposed: "3 - has(ancient_vampire) + has(Mimic)", hit: {apply: charmed}}
fighters:
  innkeeper: {team: npc, at: A1, initiative: 9, traits: [ancient vampire, mimic], actions: stare}
  hero: {team: party, at: C1}
script: [{who: innkeeper, do: action, with: stare, target: hero}]
after_script: stop
"""


def test_the_formula_of_another_team_s_action_is_a_secret(tmp_path):
    assert "hero, resist: 3 dice = something 3\n" in told(tmp_path, STARE)
    assert "3 - has(" in told(tmp_path, STARE, "fighters.hero.actions=stare")


def test_an_opposed_roll_reveals_nobody(tmp_path):
    story = told(tmp_path, STARE, "fighters.innkeeper.hidden=true")
    assert "hero, resist" in story
    assert "innkeeper" not in story


def test_a_free_attack_that_misses_a_hidden_fighter_is_not_shown(tmp_path):
    source = """
    rules: {opportunity_attacks: true}
    fighters:
      spy: {team: foes, at: B1, initiative: 9, hidden: true, natural: {blunt: 99}}
      hero: {team: party, at: A1}
    script: [{who: spy, do: move, to: E1}]
    after_script: stop
    """
    assert told(tmp_path, source) == "Round 1"
    assert "hero takes a free attack" in story_of(read_log(tmp_path / "a.jsonl"))


def test_watch_gives_no_sign_that_a_hidden_fighter_has_the_turn(tmp_path):
    fight = start("""
    fighters:
      first: {team: foes, at: H8, initiative: 9, hidden: true}
      hero: {team: party, at: A1, initiative: 5}
      last: {team: foes, at: H7, initiative: 1, hidden: true}
    """)
    with record(fight, tmp_path / "a.jsonl"):
        watch, shown = Follower(tmp_path / "a.jsonl", "party"), []
        for who in ("first", "hero", "last", "first"):
            watch.poll()
            state = watch.state
            shown.append(
                (len(watch.timeline.steps), state.round, state.active, state.fighters["hero"].movement)
            )
            fight.apply(EndTurn(who))
    assert shown == [(1, 1, "hero", 5)] * 3 + [(2, 2, "hero", 5)]


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("like: rat", True),
        ("like: rat, hidden: true", False),
        ("like: spy", False),
        ("like: spy, hidden: false", True),
    ],
)
def test_a_fighter_can_be_added_hidden(tmp_path, keys, shown):
    script = f"script=[{{do: add_fighter, name: newcomer, at: B2, {keys}}}]"
    assert ("newcomer" in told(tmp_path, BLAST % ("66", "tn: 1, hit: {damage: 1}"), script)) is shown


@pytest.mark.parametrize("secret", ["hidden: true", "arrives: 5"])
def test_the_number_of_a_newcomer_counts_nobody_who_is_secret(tmp_path, secret):
    source = """
    traits: {whistle: {on: {turn_end: {summon: rat}}}}
    templates: {rat: {team: foes, initiative: -5}}
    fighters:
      hero: {team: party, at: A1, initiative: 9, traits: whistle}
      agent-47: {team: foes, at: H1}
      rat: {like: rat, count: 2, at: "H7:H8", %s}
    script: [{do: add_fighter, like: rat, at: C1}, {who: hero, do: end_turn}]
    after_script: stop
    """
    assert "rat-4" in whole_story(logged(tmp_path / "a.jsonl", source % secret, seed=1))
    logged(tmp_path / "b.jsonl", source % secret, "fighters.rat.count=0", seed=1)
    assert exports(tmp_path / "a.jsonl", "party") == exports(tmp_path / "b.jsonl", "party")
    view = seen_by(read_log(tmp_path / "a.jsonl"), "party").timeline
    assert sorted(view.state_at(view.last).fighters) == ["agent-47", "hero", "rat-1", "rat-2"]


def test_a_fighter_who_is_revealed_takes_the_next_number(tmp_path):
    source = """
    fighters: {hero: {team: party, at: A1}, rat-1: {at: H7, hidden: true}, rat-2: {at: H8}}
    script: [{do: reveal, who: rat-1}]
    """
    assert "rat-2 comes into view at H7." in told(tmp_path, source)


def test_the_traits_in_a_library_that_the_gm_brings_in_are_secret_too(tmp_path):
    library = {
        "traits": {"hellfire": {"on": {"turn_start": {"damage": 1, "to": {"within": 3}}}}},
        "templates": {"imp": {"traits": ["hellfire"], "initiative": 0}},
    }
    script = [
        {"do": "include", "library": "imps", "definitions": json.dumps(library)},
        {"do": "add_fighter", "like": "imp", "team": "imps", "at": "B1"},
        {"who": "imp-1", "do": "end_turn"},
    ]
    fighters = {"hero": {"team": "party", "at": "A1", "initiative": 9}, "rat": {"at": "H8"}}
    story = told(tmp_path, {"fighters": fighters, "script": script, "after_script": "stop"})
    assert "hero takes 1 from something." in story


GUARDED = """
traits: {sworn oath: {reaction: {within: 1, takes_blow: true}}}
fighters:
  hero: {team: party, at: A1, initiative: 9}
  lord: {team: foes, at: B1}
  page: {team: foes, at: B2, traits: sworn oath}
script: [{who: hero, do: attack, target: lord, choose: {sworn oath: %s}}]
after_script: stop
"""


def test_another_team_s_reaction_has_no_name(tmp_path):
    story = told(tmp_path, GUARDED % "yes")
    assert "page takes the blow for lord." in story
    assert "oath" not in "".join(exports(tmp_path / "a.jsonl", "party"))


@pytest.mark.parametrize("hidden", ["true", "false"])
def test_a_reaction_that_is_declined_gives_no_sign(tmp_path, hidden):
    plain = GUARDED.replace(", traits: sworn oath", "").replace(", choose: {sworn oath: %s}", "")
    for name, source in (("a", GUARDED % "no"), ("b", plain)):
        logged(tmp_path / f"{name}.jsonl", source, f"fighters.page.hidden={hidden}")
    assert exports(tmp_path / "a.jsonl", "party") == exports(tmp_path / "b.jsonl", "party")


AURA = """
traits:
  dreadful: {aura: {within: 9, affects: enemies, gives: dread}}
  dread:
    modify: {attack: -1}
    on: {turn_start: {test: {roll: source.strength, tn: 1, fail: {say: Brr}}}}
weapons: {sword: {skill: swords, type: edge, damage: 1}}
fighters:
  hero: {team: party, at: A1, initiative: 9, skills: {swords: 3}, weapons: [sword], traits: [dreadful]}
  rat: {team: foes, at: B1, initiative: 1}
  witch: {team: foes, at: D3, initiative: 0, hidden: true, traits: [dreadful], attributes: {strength: 6}}
script: [{who: hero, do: attack, target: rat, defence: none}]
after_script: stop
"""


def test_a_hidden_fighter_s_aura_is_not_named_even_to_a_team_that_knows_the_trait(tmp_path):
    story = told(tmp_path, AURA)
    assert "swords 3 + dexterity 2 - something 1" in story
    assert not any(secret in story for secret in ("witch", "dread", "source.strength"))
    (tmp_path / "a.jsonl").unlink()
    in_the_open = told(tmp_path, AURA, "fighters.witch.hidden=false")
    assert "swords 3 + dexterity 2 - dread 1" in in_the_open
