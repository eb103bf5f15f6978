fistful: 1
name: Tavern brawl
description: >-
  Nobody has to die. Non-lethal damage (/) costs dice and puts a fighter down, but never kills.
  Fists and stools pull a blow for free; a blade loses two dice and two damage to do it.
seeds: 1..3
include: [armoury.yaml]

map:                         # a row that starts with # is safe inside a | block
  rows: |
    ####....####
    #..........#
    #.~~....~~.#
    ............
    .....~~.....
    #.~......~.#
    #...####...#
    ##........##

weapons:
  stool: {skill: unarmed, type: blunt, damage: 1, accuracy: -1, defence: 1}

templates:
  drinker:
    tuning: {spare: true}    # its bot makes every attack non-lethal
    attributes: {body: 4, constitution: 4, dexterity: 4, reflexes: 3}
    skills: {unarmed: 5, dodge: 3}

fighters:
  bosun: {like: drinker, team: sailors, at: C4, control: human, attributes: {body: 6, strength: 3, reflexes: 5}}
  deckhand: {like: drinker, team: sailors, count: 2, at: [B3, B6], control: human}
  smith: {like: drinker, team: locals, at: J5, attributes: {strength: 3}, weapons: [stool]}
  carter: {like: drinker, team: locals, at: K3}
  watchman: {like: drinker, team: locals, at: K6, skills: {swords: 5, unarmed: 1}, weapons: [sword]}
