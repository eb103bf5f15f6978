fistful: 1
name: Archers
description: >-
  Cover and lines of sight. A shot at someone in a hedge (+) loses two dice, a wall stops it
  altogether, and an arrow cannot be parried. Two bows shoot it out with two slower crossbows.
seeds: 1..3
include: [armoury.yaml]

map:                         # the ravine (_) stops feet, not arrows
  rows: |
    ......_.......
    ..+..._...+...
    ..+...._..#...
    ....#.....+...
    ..........~...
    ...+..._.#....
    ...#..._...+..
    ...+..._...+..
    ......._......

templates:                   # sheets that fighters can be `like`
  shooter:
    attributes: {body: 4, constitution: 3, dexterity: 4, reflexes: 3}
    skills: {bows: 4, knives: 3, dodge: 3}
    armour: leather

fighters:
  ranger: {like: shooter, team: rangers, count: 2, at: [A2, A8], control: human, weapons: [bow, dagger]}
  poacher: {like: shooter, team: poachers, count: 2, at: [N2, N8], weapons: [crossbow, dagger]}
