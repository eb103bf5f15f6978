fistful: 1
name: The troll's bridge
description: >-
  Conditions, areas and pushes. The troll heals each turn unless it is burning, so the wizard's fireball
  matters, and it burns friends too. A shove off the bridge is the end of anyone.
seeds: [1]
max_rounds: 20
tactic: planner
include: [bestiary.yaml]     # which brings mechanics.yaml and armoury.yaml with it

map:                         # ^ is high ground, and * is embers
  grid: hex
  rows: |
    . . . . _ _ . . ^ ^
     . ^ . . _ _ . . ^ .
    . ^ . . _ _ . * . .
     . . . . . . . . . .
    . . + . _ _ . . . .
     . . . . _ _ . ~ ~ .

fighters:
  Brand: {like: knight, team: travellers, at: C4, control: human}
  Ysolt: {like: wizard, team: travellers, at: A4, control: human, spells: []}
  troll: {like: troll, team: tollkeepers, at: I4}
  goblin: {like: goblin slinger, team: tollkeepers, count: 2, at: [I2, J5]}
