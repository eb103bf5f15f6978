fistful: 1
name: Robbers at the crossroads
description: >-
  A fight in Push, where each 6 is a hit. Push a poor roll and you may hit after all, but each 1 on a base die
  costs you HP, and your HP are your dice. You have one dodge a round.
ruleset: push
seeds: 1..3

weapons:
  broadsword: {skill: melee, bonus: 2, damage: 2}
  bow: {skill: marksmanship, bonus: 2, damage: 1, range: 8}
  spear: {skill: melee, bonus: 1, damage: 1, reach: 2}
  axe: {skill: melee, bonus: 2, damage: 2}
armour:
  mail: {rating: 3}
  leather: {rating: 2}

map:
  rows: |
    ~~...#..~~
    ~.......~.
    ..........
    ..........
    .~..#....~
    ~~......~~

fighters:
  Ylva:
    team: travellers
    at: B3
    control: human
    attributes: {strength: 5, agility: 3}
    skills: {melee: 3, move: 1}
    weapons: [broadsword]
    armour: mail
  Finn:
    team: travellers
    at: A4
    control: human
    attributes: {strength: 4, agility: 5}
    skills: {marksmanship: 3, move: 2}
    weapons: [bow]
  chief:
    team: robbers
    at: I3
    attributes: {strength: 5, agility: 3}
    skills: {melee: 3}
    weapons: [axe]
    armour: leather
  robber:
    team: robbers
    count: 2
    at: [H2, I4]
    attributes: {strength: 4, agility: 2}
    skills: {melee: 3}
    weapons: [spear]
