fistful: 1
name: The boarding party
description: >-
  A fight in Sums, where dice are added up. One die is wild, so even a deckhand can land a blow on a captain.
  Every wound costs a die.
ruleset: sums
seeds: 1..3

weapons:
  rapier: {skill: fencing, damage: 2}
  cutlass: {skill: fencing, damage: 2}
  boathook: {skill: polearms, damage: 1, reach: 2}
armour:
  buff coat: {rating: 2}

map:                         # two planks cross the water (_)
  rows: |
    ....__....
    .#........
    ....__..#.
    ....__....
    .#........
    ....__....

fighters:
  captain:
    team: crew
    at: C3
    control: human
    initiative: 1
    attributes: {might: 3, agility: 3}
    skills: {fencing: 2}
    weapons: [rapier]
    armour: buff coat
  bosun:
    team: crew
    at: C4
    control: human
    attributes: {might: 3, agility: 2}
    skills: {polearms: 2}
    weapons: [boathook]
  pirate:
    team: pirates
    count: 5
    at: [H2, H5, J1, J3, J6]
    skills: {fencing: 2}
    weapons: [cutlass]
