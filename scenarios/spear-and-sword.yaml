fistful: 1
name: Spear and sword
description: >-
  What reach is worth. The spear strikes from two cells away, across a ditch if need be, and
  backing out of reach draws a free attack. The sword has to get in close and stay there.
seeds: 1..3
include: [armoury.yaml]
rules: {opportunity_attacks: true}    # compare with --set rules.opportunity_attacks=false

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
    attributes: {body: 4, constitution: 4, strength: 3, dexterity: 4, reflexes: 3}
    skills: {polearms: 5, dodge: 3}
    weapons: [spear]
    armour: leather
  swordsman:
    team: sword
    at: K5
    attributes: {body: 4, constitution: 4, strength: 3, dexterity: 4, reflexes: 3}
    skills: {swords: 5, dodge: 3}
    weapons: [sword]
    armour: leather
