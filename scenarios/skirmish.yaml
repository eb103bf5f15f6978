fistful: 1
name: Skirmish at the ford
description: >-
  Four a side on hexes. Allies can pass through each other and enemies cannot, so a shield in the
  ford protects the spear and the bow behind it. Ganging up on one foe strips its dice fastest.
seeds: 1..3
include: [armoury.yaml]

map:
  grid: hex
  rows: |
    . . . . . . _ . . . . .
     . + . . . . _ . . # . +
    . . . # . . ~ ~ . . . .
     . . . . . ~ ~ . . . . .
    . . . . . . . . . . + .
     . . + . . . _ . . . . .
    . . . . . . _ . . # . .
     . + . # . . ~ . . . . +

templates:
  soldier:
    attributes: {body: 4, constitution: 4, dexterity: 4, reflexes: 4}
    skills: {dodge: 3}
    armour: leather
  warden: {like: soldier, team: wardens, control: human}
  reaver: {like: soldier, team: reavers}

fighters:
  captain: {like: warden, at: C5, skills: {swords: 4, shield: 4}, weapons: [sword], shield: kite}
  sergeant: {like: warden, at: C4, skills: {clubs: 4}, weapons: [mace], armour: mail}
  pikeman: {like: warden, at: B5, skills: {polearms: 4}, weapons: [spear]}
  archer: {like: warden, at: A7, skills: {bows: 4, knives: 3}, weapons: [bow, dagger], armour: padded}
  chief: {like: reaver, at: K4, skills: {swords: 5}, weapons: [greatsword]}
  hewer: {like: reaver, at: L5, skills: {axes: 4, shield: 4}, weapons: [axe], shield: buckler}
  reaper: {like: reaver, at: K6, skills: {polearms: 5}, weapons: [poleaxe]}
  slinger: {like: reaver, at: L3, skills: {slings: 4, knives: 3}, weapons: [sling, dagger], armour: padded}
