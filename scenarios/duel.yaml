fistful: 1
name: Duel
description: >-
  Start here. A knight's shield and mail against a raider's heavy axe. Each 5 or 6 is a success,
  and each quarter of HP lost costs two dice, so first blood matters.
seeds: 1..3

map:                         # . open   # wall   ~ rough   + cover   _ chasm
  rows: |
    ............
    ...#....#...
    ............
    .....~~.....
    .....~~.....
    ............
    ...#....#...
    ............

weapons:
  sword: {skill: swords, type: edge, damage: 2, accuracy: 1, defence: 1}
  axe: {skill: axes, type: edge, damage: 3}
armour:
  mail: {edge: 3, blunt: 1, encumbrance: 1}
  leather: {edge: 2, blunt: 1}
shields:
  buckler: {edge: 1, blunt: 1}

fighters:
  knight:
    team: town
    at: D3
    control: human           # leave this out for a bot
    attributes: {body: 5, constitution: 5, dexterity: 4, reflexes: 4}   # the rest are 2
    skills: {swords: 4, shield: 5, dodge: 1}
    weapons: [sword]
    armour: mail
    shield: buckler
  raider:
    team: raiders
    at: I6
    attributes: {body: 6, constitution: 5, strength: 3, dexterity: 4, reflexes: 4}
    skills: {axes: 5, dodge: 4}
    weapons: [axe]
    armour: leather
