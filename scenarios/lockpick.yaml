fistful: 1
name: The lock
description: >-
  An extended test under pressure. The thief rolls once a round until the successes add up to the
  lock's TN, and a fumble loses them all. The bruiser has to hold the passage as the guards close in.
seeds: 1..3
include: [armoury.yaml]

map:
  rows: |
    ############
    #...##......
    #....#..~...
    #...........
    #....#...+..
    #.~..#......
    #...##..#...
    ############

victory:
  burglars: {complete: the lock}
  guards: {down: thief}

templates:
  guard:
    team: guards
    attributes: {body: 4, constitution: 3, dexterity: 4, reflexes: 3}
    skills: {clubs: 4, dodge: 2}
    weapons: [mace]
    armour: leather

fighters:
  thief:
    team: burglars
    at: C4
    control: human
    attributes: {body: 4, constitution: 4, dexterity: 4, reflexes: 4}
    skills: {lockpicking: 3, knives: 4, dodge: 3}
    weapons: [dagger]
    # TN/time makes it an extended test: 9 successes in all, at one roll a round
    task: {name: the lock, stat: dexterity, skill: lockpicking, tn: 9/round, at: B4}
  bruiser:
    team: burglars
    at: F4
    control: human
    tactic: hold             # as a bot, he keeps his place
    attributes: {body: 6, constitution: 5, strength: 3, dexterity: 4, reflexes: 4}
    skills: {clubs: 4, shield: 4}
    weapons: [mace]
    armour: leather
    shield: buckler
  sentry: {like: guard, count: 2, at: [L2, L6]}
  sergeant: {like: guard, at: L4, arrives: 3, skills: {polearms: 5}, weapons: [spear], armour: mail}
