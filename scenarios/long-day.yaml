fistful: 1
name: A long day
description: >-
  Three fights, and one party that carries its wounds and spent MP through them all. Between fights
  there is a camp: first aid and medicine work once a day on each patient, and rest takes hours.
seeds: 1..3
include: [armoury.yaml]
rules: {rest_mp: 1}          # each hour of rest restores 1 MP

map:
  rows: |
    ....~.......
    .+......#...
    .....~......
    ...#........
    ........~...
    .....+......
    .~.......#..
    ......~.....

weapons:
  fangs: {skill: biting, type: edge, damage: 2}

templates:
  hero:
    team: party
    control: human
    attributes: {body: 5, constitution: 5, strength: 3, dexterity: 4, reflexes: 4}
    skills: {dodge: 3}
    armour: leather
  brigand:
    team: brigands
    attributes: {body: 3, constitution: 3, dexterity: 4, reflexes: 3}
    skills: {axes: 5, dodge: 1}
    weapons: [axe]
    armour: padded

fighters:
  Hild: {like: hero, at: C4, skills: {swords: 5, shield: 4}, weapons: [sword], shield: buckler}
  Osric: {like: hero, at: B5, skills: {polearms: 5, first_aid: 3}, weapons: [spear]}
  Wren:
    like: hero
    at: A4
    attributes: {strength: 2, intelligence: 4, magic: 3}
    skills: {sorcery: 3, polearms: 3, first_aid: 4, medicine: 4}
    weapons: [staff]
    spells: [spark, mend]
  wolf:
    team: wolves
    count: 3
    at: [K2, L4, K6]
    speed: 7
    attributes: {dexterity: 4, reflexes: 4, charisma: 0, intelligence: 1}
    skills: {biting: 4, dodge: 1}
    weapons: [fangs]

party: party                 # the team that goes on, if it wins
camp: 6 hours                # how long bots rest first
next:                        # a file's name would do too
  name: The toll gate
  map:
    rows: |
      ......#.....
      ..+...#..+..
      ......#.....
      ............
      ....~.......
      ......#.....
      .+....#..~..
      ......#.....
  fighters:
    brigand: {like: brigand, count: 4, at: "J3:J6"}
  camp: 6 hours
  next:
    name: The chief's hall
    map:
      rows: |
        ############
        ....#....#.#
        ...........#
        ......~....#
        ......~....#
        ...........#
        ....#....#.#
        ############
    fighters:
      chief:
        like: brigand
        at: J4
        attributes: {body: 5, constitution: 5, strength: 3}
        skills: {swords: 6, dodge: 4}
        weapons: [greatsword]
        armour: mail
      henchman: {like: brigand, count: 2, at: [I3, I6]}
