# Try it with `fistful play FILE`, `fistful edit FILE` or `fistful batch FILE -n 1000`.
fistful: 1
name: New fight
ruleset: push                # to change its rules, `fistful new my-game.yaml --game push` and name that file here
tactic: planner              # how bots play, unless a fighter names its own
seeds: 1..3                  # the fights that `pytest --scenarios` keeps snapshots of

weapons:                     # one with a `range` shoots, and any other has a `reach` of 1
  sword: {skill: melee, bonus: 2, damage: 2}
  club: {skill: melee, bonus: 1, damage: 1}
armour:
  leather: {rating: 2}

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
    attributes: {strength: 5, agility: 4}
    skills: {melee: 3, move: 2}
    weapons: [sword]
    armour: leather
  thug:
    team: thugs
    count: 2                 # thug-1 and thug-2
    at: "J3:J4"              # an area, filled in reading order
    attributes: {strength: 3, agility: 2}
    skills: {melee: 2}
    weapons: [club]
