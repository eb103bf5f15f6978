fistful: 1
name: Goblins in the cellar
description: >-
  A fight in D20. Roll a d20 and a bonus against armour class; a 20 doubles the dice of damage. Goblins who
  stand together attack with advantage, so hold the doorway.
ruleset: d20
seeds: 1..3

traits:
  pack tactics:
    description: Two d20s, and the higher counts, while an ally is beside it.
    modify: {advantage: 1, when: allies(1) > 0}

weapons:
  longsword: {bonus: 5, sides: 8, damage: 3}
  shortbow: {bonus: 5, sides: 6, damage: 3, range: 10}
  scimitar: {bonus: 4, sides: 6, damage: 2}
armour:
  chain and shield: {rating: 8}

map:
  rows: |
    ....#.......
    ....#..~..#.
    ............
    ....#.......
    ....#..#..~.
    ....#.......

fighters:
  fighter:
    team: heroes
    at: D3
    control: human
    attributes: {vitality: 20, dexterity: 1}
    weapons: [longsword]
    armour: chain and shield
  rogue:
    team: heroes
    at: B3
    control: human
    attributes: {ac: 14, vitality: 15, dexterity: 3}
    weapons: [shortbow]
  goblin:
    team: goblins
    count: 4
    at: [J3, K3, K4, J4]
    traits: [pack tactics]
    attributes: {ac: 15, vitality: 7, dexterity: 2}
    weapons: [scimitar]
