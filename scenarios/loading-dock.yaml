fistful: 1
name: The loading dock
description: >-
  A fight in Soak, with two tracks. What a vest stops short of a wound still stuns, and both tracks cost dice.
  Luck buys a second chance, and does not come back. Initiative is rolled each round.
ruleset: soak
seeds: 1..3

weapons:
  heavy pistol: {skill: firearms, range: 8, accuracy: 5, damage: 8, pierce: 1}
  light pistol: {skill: firearms, range: 6, accuracy: 6, damage: 7}
  katana: {skill: blades, accuracy: 7, damage: 9, pierce: 3}
armour:
  jacket: {rating: 12}
  vest: {rating: 9}

map:                         # crates (#) block sight
  rows: |
    ....#.......
    ..#.#...#...
    ............
    .....##.....
    ..#......#..
    ........##..

fighters:
  Razor:
    team: runners
    at: B3
    control: human
    attributes: {body: 4, agility: 5, reaction: 5, intuition: 3, edge: 2}
    skills: {blades: 5}
    weapons: [katana]
    armour: jacket
  Ghost:
    team: runners
    at: A4
    control: human
    attributes: {body: 3, agility: 5, reaction: 4, intuition: 4, edge: 3}
    skills: {firearms: 5}
    weapons: [heavy pistol]
    armour: vest
  guard:
    team: security
    count: 3
    at: [K2, L3, K4]
    attributes: {body: 4, agility: 4, reaction: 4}
    skills: {firearms: 4}
    weapons: [light pistol]
    armour: vest
