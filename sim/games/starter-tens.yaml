# Try it with `fistful play FILE`, `fistful edit FILE` or `fistful batch FILE -n 1000`.
fistful: 1
name: New fight
ruleset: tens                # to change its rules, `fistful new my-game.yaml --game tens` and name that file here
tactic: planner              # how bots play, unless a fighter names its own
seeds: 1..3                  # the fights that `pytest --scenarios` keeps snapshots of

weapons:                     # one with a `range` shoots, and any other has a `reach` of 1
  sabre: {skill: melee, damage: 3}
  knife: {skill: melee, damage: 1}
armour:
  coat: {rating: 1}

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
    attributes: {strength: 3, dexterity: 4, stamina: 3}
    skills: {melee: 3, dodge: 1}
    weapons: [sabre]
    armour: coat
  thug:
    team: thugs
    count: 2                 # thug-1 and thug-2
    at: "J3:J4"              # an area, filled in reading order
    attributes: {strength: 3, dexterity: 3}
    skills: {melee: 3}
    weapons: [knife]
