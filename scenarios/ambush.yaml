fistful: 1
name: Ambush on the road
description: >-
  Surprise, reinforcements and objectives. The escort loses its first turn, and help comes in round
  3. The bandits win by downing the courier, and run when badly hurt; the courier wins at the gate.
seeds: 1..3
include: [armoury.yaml]

map:
  rows: |
    ..+.~..+..~###
    .~..+#...+..##
    ...~...~....~#
    .........~....
    ....~.........
    ..~...+.~...~#
    .+..#...+...##
    ...+..~....###

victory:                     # besides being the last team standing
  escort: {reach: [N4, N5]}
  bandits: {down: courier}

templates:
  traveller:
    team: escort
    control: human
    attributes: {body: 4, constitution: 4, strength: 3, dexterity: 4, reflexes: 3}
    skills: {swords: 4, dodge: 3}
    weapons: [sword]
    armour: leather
    speed: 3
  bandit:
    team: bandits
    flees_at: 2              # the wound tier at which it runs for the map's edge
    attributes: {body: 3, constitution: 3, dexterity: 4, reflexes: 3}
    skills: {axes: 4, slings: 3, dodge: 2}
    armour: padded

fighters:
  courier: {like: traveller, at: A4, surprised: true}
  guard: {like: traveller, at: B5, surprised: true, armour: mail}
  outrider: {like: traveller, at: A5, arrives: 3}
  cutthroat: {like: bandit, count: 2, at: [H1, I7], weapons: [axe]}
  lookout: {like: bandit, at: J2, weapons: [sling]}
