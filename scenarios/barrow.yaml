fistful: 1
name: The barrow
description: >-
  Mechanics in a tomb. Two traps (%) lie in the hall, and a door (=) leads round them. Blades slide off
  the skeletons and a mace shatters them. The priest blesses whoever stays close.
seeds: [1]
max_rounds: 20
tactic: planner
include: [bestiary.yaml]     # which brings mechanics.yaml and armoury.yaml with it

map:
  rows: |
    ############
    ....=......#
    ....#####..#
    .....%.....#
    ......%..+.#
    ....#####..#
    ....########

fighters:                    # a list replaces the template's, so these repeat its traits
  Aldith: {like: priest, team: delvers, at: B4, control: human, traits: [blessing aura, opens doors]}
  Fenn:
    like: rogue
    team: delvers
    at: C5
    control: human
    traits: [flanking, opens doors]
    weapons: [saw blade]
  skeleton: {like: skeleton, team: haunts, count: 2, at: [J3, J6], tactic: smart}   # the dead do not plan
  spider: {like: giant spider, team: haunts, at: K2}
  wraith: {like: wraith, team: haunts, at: K4, tactic: smart}
