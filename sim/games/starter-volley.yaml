# Try it with `fistful play FILE`, `fistful edit FILE` or `fistful batch FILE -n 1000`.
fistful: 1
name: New fight
ruleset: volley              # to change its rules, `fistful new my-game.yaml --game volley` and name that file here
tactic: planner              # how bots play, unless a fighter names its own
seeds: 1..3                  # the fights that `pytest --scenarios` keeps snapshots of

weapons:                     # one with a `range` shoots, and any other has a `reach` of 1
  rifle: {range: 8, attacks: 3, strength: 4, pierce: 1}
  pistol: {range: 5, attacks: 3}

map:                         # . open   # wall   ~ rough   + cover   _ chasm
  grid: square               # square or hex
  rows: |
    ..........
    ....#.....
    ....#.....
    ..........
    .....~~...
    .....~....

fighters:
  hero:
    team: heroes
    at: A3                   # the label on the map, or [column, row] from 0
    control: human           # leave this out for a bot
    attributes: {aim: 3, toughness: 4, save: 4, vitality: 3}
    weapons: [rifle]
  thug:
    team: thugs
    count: 2                 # thug-1 and thug-2
    at: "J3:J4"              # an area, filled in reading order
    attributes: {vitality: 2}
    weapons: [pistol]
