fistful: 1
name: The mage
description: >-
  One pool of MP pays for spells and for extra dice on any roll. A spark ignores plate and can only
  be dodged, which plate is bad at. Keep the bodyguard standing, and do not run dry.
seeds: 1..3
include: [armoury.yaml]

map:
  grid: hex
  rows: |
    . . . . # . . . . . . .
     . . . . _ . . . # . . .
    . . # . . ~ . . . . . .
     . . . . . . . ~ . . . .
    . . . . . . ~ . . . . .
     . # . . _ . . . # . . .
    . . . . _ . . . . . . .
     . . . . # . . . . . . .

fighters:
  mage:
    team: tower
    at: A4
    control: human
    # MP = intelligence + charisma + magic
    attributes: {body: 4, constitution: 4, dexterity: 3, reflexes: 3, intelligence: 5, charisma: 4, magic: 5}
    skills: {sorcery: 3, polearms: 3, dodge: 3}
    weapons: [staff]
    spells: [spark, hailstone, mend]
  bodyguard:
    team: tower
    at: D4
    control: human
    attributes: {body: 5, constitution: 5, dexterity: 4, reflexes: 4}
    skills: {clubs: 4, shield: 4}
    weapons: [mace]
    armour: mail
    shield: kite
  squire:
    team: templars
    at: L5
    attributes: {body: 3, constitution: 3, dexterity: 3, reflexes: 3}
    skills: {bows: 1, dodge: 2}
    weapons: [crossbow]
    armour: padded
  templar:
    team: templars
    count: 2
    at: [K3, K6]
    speed: 4
    attributes: {body: 5, constitution: 5, dexterity: 4, reflexes: 4}
    skills: {swords: 4, dodge: 3}
    weapons: [greatsword]
    armour: plate
