fistful: 1
name: Ambush on the road
description: >-
  Surprise, reinforcements and objectives. The escort loses its first turn, but help comes in round 3,
  and it wins by lasting four. The bandits win by downing the courier, and run when badly hurt.
seeds: 1..3
include: [armoury.yaml]

map:
  rows: |
    ..+.~..+..~#
    .~..+#...+..
    ...~...~....
    .........~..
    ....~.......
    ..~...+.~...
    .+..#...+...
    ...+..~....#

victory:                     # besides being the last team standing
  escort: {survive: 4}       # or try {reach: L4}, a dash down the road
  bandits: {down: courier}

templates:
  traveller:
    team: escort
    control: human
    attributes: {body: 5, constitution: 5, dexterity: 4, reflexes: 4}
    skills: {swords: 4, dodge: 4}
    weapons: [sword]
    armour: leather
  bandit:
    team: bandits
    flees_at: 2              # the wound tier at which it runs for the map's edge
    attributes: {body: 5, constitution: 5, dexterity: 3, reflexes: 3}
    skills: {knives: 5, slings: 3, dodge: 2}
    armour: padded

fighters:
  courier: {like: traveller, at: F4, surprised: true, skills: {swords: 2, shield: 4}, shield: buckler}
  guard: {like: traveller, at: H5, surprised: true, armour: mail}
  outrider: {like: traveller, at: A5, arrives: 3}
  cutthroat: {like: bandit, count: 2, at: [C1, D8], weapons: [dagger]}
  lookout: {like: bandit, at: J2, weapons: [sling]}
