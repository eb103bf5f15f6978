fistful: 1
name: Spear and sword
description: >-
  What reach is worth. The spear strikes from two cells away, across the ditch if need be, and can
  step back afterwards. The sword is better in every other way, but has to get there.
seeds: 1..3
include: [armoury.yaml]
# To make stepping back dangerous, try --set rules.opportunity_attacks=true

map:
  grid: hex                  # odd rows sit half a cell to the right; spaces are ignored
  rows: |
    . . . . . _ . . . . . .
     . . . . . _ . . . # . .
    . . # . . . ~ . . . . .
     . . . . . _ . . . . . .
    . . . . . _ . . . . . .
     . . . . ~ . . . . # . .
    . . # . . _ . . . . . .
     . . . . . _ . . . . . .

fighters:
  spearman:
    team: spear
    at: C4
    control: human
    attributes: {body: 5, constitution: 5, dexterity: 4, reflexes: 4}
    skills: {polearms: 6, dodge: 3}
    weapons: [spear]
    armour: leather
  swordsman:
    team: sword
    at: K5
    attributes: {body: 5, constitution: 5, dexterity: 4, reflexes: 4}
    skills: {swords: 5, dodge: 3}
    weapons: [sword]
    armour: leather
