# Try it with `fistful play FILE`, `fistful edit FILE` or `fistful batch FILE -n 1000`.
# 66 has no combat rules of its own: its fights are Fistful's addition, built from its checks.
fistful: 1
name: New fight
ruleset: "66"
tactic: planner              # how bots play, unless a fighter names its own
seeds: 1..3                  # the fights that `pytest --scenarios` keeps snapshots of
# rules: {chain_sixes: false}   # house rules

map:                         # . open   # wall   ~ rough   + cover   _ chasm
  grid: square               # square or hex
  rows: |
    ..........
    ....#..+..
    ....#.....
    ..........
    ..+..~~...
    .....~....

fighters:
  hero:
    team: heroes
    at: A3                   # the label on the map, or [column, row] from 0
    control: human           # leave this out for a bot
    hp: 6
    guard: 2                 # the hits needed to strike it
    personality: Bold, and quick to forgive
    ideals: [Finish what you start]
    flaws: [Never counts the enemy]
    proficiencies:           # a level, from 1 to 6, is the dice rolled
      fencing: {level: 4, moves: {lunge: {reach: 1, damage: 1}}}
      charisma: {level: 2}
  thug:
    team: thugs
    count: 2                 # thug-1 and thug-2
    at: "J3:J4"              # an area, filled in reading order
    hp: 3
    proficiencies:
      brawling: {level: 3, moves: {cudgel: {reach: 1, damage: 1}}}
