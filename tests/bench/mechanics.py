"""What mechanics cost: a three-a-side beside its plain twin, and previews."""

import gc
from statistics import median
from time import process_time

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.model.commands import Act, Attack
from fistful.sim.story.previews import preview
from tests.helpers import events, scenario

PLAIN = """
tactic: simple
map: {grid: hex, size: [9, 6]}
weapons:
  sword: {skill: swords, type: edge, damage: 2}
  bow: {skill: bows, type: edge, damage: 1, range: 8}
armour: {leather: {edge: 1, blunt: 1}}
templates:
  fighter: {hp: 16, attributes: {strength: 3, dexterity: 3, reflexes: 3}, skills: {swords: 4, bows: 4}}
  blade: {like: fighter, weapons: sword, armour: leather}
  archer: {like: fighter, weapons: [bow, sword]}
fighters:
  red-blade: {like: blade, team: red, count: 2, at: [B2, B4]}
  red-archer: {like: archer, team: red, at: A3}
  blue-blade: {like: blade, team: blue, count: 2, at: [H2, H4]}
  blue-archer: {like: archer, team: blue, at: I3}
"""
OWN = """
traits:
  flanking: {modify: {attack: 2, when: melee and target.enemies(1) >= 2}}
  venomous: {on: {hit: {apply: poisoned, when: damage > 0}}}
  stunning: {on: {hit: {test: {roll: target.constitution + 2, tn: 1, fail: {apply: dazed}}}}}
  tough: {modify: {damage_taken: -1}}
  banner: {aura: {within: 3, affects: allies, gives: inspired}}
  inspired: {modify: {defence: 1}}
  wild: {modify: {explode: 1, reroll: 1}}
  riposte: {on: {was_missed: {attack: weapon, to: attacker}}}
conditions:
  poisoned: {lasts: 3 turns, stacks: 3, on: {turn_start: {damage: stacks}}}
  dazed: {lasts: 1 turn, modify: {rolls: -1}}
  blessed: {lasts: 3 rounds, modify: {attack: 1}}
actions:
  fireball:
    {target: cell, range: 9, area: {burst: 2}, attack: spell, roll: 9,
     hit: [{damage: 3 + net}, {apply: dazed}]}
"""
GIVEN = (
    "rules.traits=[flanking]",
    "templates.fighter.conditions=[blessed]",
    "templates.blade.traits=[venomous, tough]",
    "templates.archer.traits=[stunning, banner]",
)


LIGHTER = (*GIVEN[:3], "templates.archer.traits=[venomous]")


def timed(work):
    gc.collect()
    start = process_time()
    result = work()
    return process_time() - start, result


def fights(turns=9, size=200):
    twins = {
        "plain": scenario(PLAIN),
        "traits and conditions": scenario(PLAIN + OWN, *LIGHTER),
        "with an aura and tests too": scenario(PLAIN + OWN, *GIVEN),
    }
    times, attacks = {name: [] for name in twins}, dict.fromkeys(twins, 0)
    for turn in range(turns):
        for name, each in twins.items():
            seeds = range(turn * size, (turn + 1) * size)
            seconds, played = timed(
                lambda each=each, seeds=seeds: [play_out(Fight(each, seed)) for seed in seeds]
            )
            times[name].append(seconds / size)
            attacks[name] += sum(len(events(fight, "struck")) for fight in played) / size / turns
    for name, seconds in times.items():
        ratio = median(own / plain for own, plain in zip(seconds, times["plain"], strict=True))
        print(f"{name}: {1000 * median(seconds):.2f} ms, {attacks[name]:.1f} attacks, ratio {ratio:.2f}")


def previews():
    beside = (*GIVEN, "fighters.red-blade.at=[G2, G4]", "fighters.red-blade.initiative=9")
    for name, more, command in (
        ("an attack that poisons", (), Attack),
        ("exploding dice and a test", ("fighters.red-blade.traits=[wild, stunning]",), Attack),
        ("exploding dice against a riposte", ("rules.traits=[wild, riposte, stunning]",), Attack),
        ("a fireball on five", ("fighters.red-blade.actions=[fireball]",), Act),
    ):
        fight = Fight(scenario(PLAIN + OWN, *beside, *more), 1)
        who = fight.state.active
        chosen = (
            Act(who, "fireball", "H3") if command is Act else Attack(who, target=who.replace("red", "blue"))
        )
        seconds, shown = timed(lambda fight=fight, chosen=chosen: preview(fight.state, chosen))
        print(f"{name}: {1000 * seconds:.0f} ms ({shown.summary})")


if __name__ == "__main__":
    fights()
    previews()
