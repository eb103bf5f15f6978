# Try it with `fistful play FILE`, `fistful edit FILE` or `fistful batch FILE -n 1000`.
fistful: 1
name: New fight
ruleset: soak                # to change its rules, `fistful new my-game.yaml --game soak` and name that file here
tactic: planner              # how bots play, unless a fighter names its own
seeds: 1..3                  # the fights that `pytest --scenarios` keeps snapshots of

weapons:                     # one with a `range` shoots, and any other has a `reach` of 1
  pistol: {skill: pistols, range: 8, accuracy: 5, damage: 7, pierce: 1}
  knife: {skill: blades, accuracy: 5, damage: 6, pierce: 1}
armour:
  vest: {rating: 6}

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
    attributes: {body: 4, agility: 4, reaction: 4, edge: 2}
    skills: {pistols: 4}
    weapons: [pistol]
    armour: vest
  thug:
    team: thugs
    count: 2                 # thug-1 and thug-2
    at: "J3:J4"              # an area, filled in reading order
    attributes: {agility: 4, edge: 1}
    skills: {blades: 4}
    weapons: [knife]
