fistful: 1
name: Archers
description: >-
  Cover and lines of sight. A shot at someone in a hedge loses two dice, a wall stops it
  altogether, and an arrow cannot be parried. Two bows shoot it out with two slower crossbows.
seeds: 1..3
include: [armoury.yaml]

map:                         # the ravine (_) stops feet, not arrows
  rows: |
    ......_.....
    ..+..._...+.
    ..+...._..#.
    ....#.....+.
    ..........~.
    ...+..._.#..
    ...#..._...+
    ...+..._...+

templates:                   # sheets that fighters can be `like`
  shooter:
    attributes: {body: 5, constitution: 5, dexterity: 3, reflexes: 4}
    skills: {bows: 6, knives: 3, dodge: 3}
    armour: leather

fighters:
  ranger: {like: shooter, team: rangers, count: 2, at: [A3, B6], control: human, weapons: [bow, dagger]}
  poacher: {like: shooter, team: poachers, count: 2, at: [K2, L7], weapons: [crossbow, dagger]}
