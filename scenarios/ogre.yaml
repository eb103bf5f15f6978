fistful: 1
name: The ogre
description: >-
  Three hunters against one large brute. Its hide turns edges far better than blunt blows, so the
  mace outdoes the sword, and the poleaxe, which is both, meets whichever armour value is lower.
seeds: 1..3
include: [armoury.yaml]

map:
  grid: hex
  rows: |
    # # # . . . . . . # # #
     # . . . . ~ . . . . . #
    . . . . # . . . . ~ . #
     . . . . . . . # . . . .
    . . . ~ . . . . . . . .
     . . . . . # . . . . ~ #
    # . . . . . . . ~ . . #
     # # . . . _ _ . . # # #

weapons:
  tree-trunk: {skill: clubs, stat: strength, type: blunt, damage: 1, accuracy: -1, reach: 2}

templates:
  hunter:
    team: hunters
    control: human
    attributes: {body: 5, constitution: 5, strength: 3, dexterity: 4, reflexes: 4}
    skills: {dodge: 3}
    armour: leather

fighters:
  Aldith: {like: hunter, at: B4, skills: {swords: 4}, weapons: [sword]}
  Bram: {like: hunter, at: B5, skills: {clubs: 4}, weapons: [mace]}
  Corin: {like: hunter, at: A5, skills: {polearms: 4}, weapons: [poleaxe]}
  ogre:
    team: ogre
    at: J4
    size: large              # smaller fighters may end a move in its cell
    hp: 40                   # a monster's HP can be set outright
    ap: 2
    speed: 4
    attributes: {strength: 5, reflexes: 2, intelligence: 1}
    skills: {clubs: 6, dodge: 1}
    weapons: [tree-trunk]
    natural: {edge: 5, blunt: 3}
