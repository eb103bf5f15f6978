fistful: 1
name: The powder store
description: >-
  Mechanics in 66, on Fistful's own combat layer. Taunt the captain, whose presence inspires the rest, throw
  fire where they bunch up, and keep out of the embers (*). The crates (^) are high ground.
ruleset: "66"
seeds: [1]
max_rounds: 20
tactic: planner
include: [bestiary-66.yaml]  # which brings mechanics-66.yaml with it

map:
  rows: |
    ..^^..#...
    ..^...*.+.
    ....*.....
    .+........
    ....#*..^^
    ......+.^.

fighters:
  Corvin: {like: swashbuckler, team: raiders, at: B3, control: human}
  Pia: {like: alchemist, team: raiders, at: A4, control: human}
  captain: {like: captain, team: garrison, at: I3}
  thug: {like: thug, team: garrison, count: 2, at: [H3, H4]}
  sentry: {like: soldier, team: garrison, at: H1}
  marksman: {like: marksman, team: garrison, at: J5}
