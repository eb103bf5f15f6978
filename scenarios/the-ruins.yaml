fistful: 1
name: Hold the ruins
description: >-
  A fight in Volley: roll to hit, roll to wound, and the target rolls to save. Two veterans in heavy armour
  face a mob with many weak shots, and a brute whose 6s wound at once.
ruleset: volley
seeds: 1..3

weapons:
  rifle: {range: 8, attacks: 3, strength: 4, pierce: 1}
  cannon: {range: 10, attacks: 2, strength: 8, pierce: 2, damage: 2}
  scrap gun: {range: 5, attacks: 4, strength: 3}
  buzz saw: {attacks: 4, strength: 5, pierce: 1, lethal: 1}

map:
  rows: |
    ..#.........
    ..#...~..#..
    ............
    ..##...#....
    .......#..~.
    ...#........

templates:
  veteran: {team: veterans, control: human, attributes: {aim: 3, toughness: 4, save: 3, vitality: 3}}

fighters:
  sergeant: {like: veteran, at: B3, weapons: [rifle]}
  gunner: {like: veteran, at: B5, weapons: [cannon]}
  brute:
    team: mob
    at: K3
    attributes: {aim: 3, toughness: 5, save: 5, vitality: 3}
    weapons: [buzz saw]
  scavenger:
    team: mob
    count: 6
    at: [L1, L2, L3, L4, L5, K6]
    attributes: {aim: 4, save: 6, vitality: 1}
    weapons: [scrap gun]
