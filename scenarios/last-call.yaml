fistful: 1
name: Last call
description: >-
  A fight in Tens, with pools of d10s. Each 1 takes a success away, and wounds cost more dice as they mount.
  Try it with the house rule `difficulty` at 8.
ruleset: tens
seeds: 1..3

weapons:
  claws: {skill: brawl, damage: 3}
  machete: {skill: melee, damage: 3}
  crossbow: {skill: archery, damage: 4, range: 7}
armour:
  biker leathers: {rating: 1}

map:                         # the bar (#), and tables that have gone over (~)
  rows: |
    ..........
    .####..~..
    ..........
    ...~...~..
    ..........
    .~...#....

fighters:
  Marguerite:
    team: kindred
    at: B4
    control: human
    initiative: 1
    attributes: {strength: 5, dexterity: 5, stamina: 4}
    skills: {brawl: 4, dodge: 1}
    weapons: [claws]
  hunter:
    team: hunters
    count: 2
    at: [I3, I5]
    attributes: {strength: 3, dexterity: 3, stamina: 2}
    skills: {melee: 2}
    weapons: [machete]
    armour: biker leathers
  priest:
    team: hunters
    at: J1
    attributes: {dexterity: 3}
    skills: {archery: 1}
    weapons: [crossbow]
