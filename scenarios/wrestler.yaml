fistful: 1
name: The wrestler
description: >-
  Grappling and reach 0. The pikeman wants to stab and step back, and cannot strike anyone who is
  closer than two cells. A grapple takes the wrestler into his cell and holds him for the chokehold.
seeds: 1..3
include: [armoury.yaml]

map:
  grid: hex
  rows: |
    _ _ _ . . . . . . _ _ _
     _ . . . . . . . . . _ _
    _ . . . # . . . . . . _
     . . . . . . ~ . . . . _
    _ . . . . ~ . . . . . .
     _ . . . . . . # . . . _
    _ _ . . . . . . . . . _
     _ _ . . . . . . . _ _ _

weapons:
  pike: {skill: polearms, type: edge, damage: 2, reach: 3, min_range: 2}

fighters:
  wrestler:
    team: wrestler
    at: C4
    control: human
    attributes: {body: 6, constitution: 6, strength: 4, reflexes: 4}
    skills: {grapple: 5, dodge: 4}
    weapons: [chokehold]     # reach 0: only against someone in the same cell
    armour: padded
  pikeman:
    team: pikeman
    at: J5
    attributes: {body: 5, constitution: 5, dexterity: 4, reflexes: 4}
    skills: {polearms: 5, knives: 3, grapple: 5, dodge: 3}
    weapons: [pike, dagger]
    armour: leather
