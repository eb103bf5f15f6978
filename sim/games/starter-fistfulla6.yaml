# Try it with `fistful play FILE`, `fistful edit FILE` or `fistful batch FILE -n 1000`.
fistful: 1
name: New fight
tactic: planner              # how bots play, unless a fighter names its own
seeds: 1..3                  # the fights that `pytest --scenarios` keeps snapshots of
# rules: {tie: graze}        # house rules
include: [armoury.yaml]      # the bundled gear, or your own file of that name
# weapons: {flail: {skill: clubs, type: blunt, damage: 3}}   # gear of your own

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
    attributes: {body: 4, constitution: 3, strength: 3, dexterity: 3, reflexes: 3}   # the rest are 2
    skills: {swords: 4, dodge: 2}
    weapons: [sword]
    armour: leather
  thug:
    team: thugs
    count: 2                 # thug-1 and thug-2
    at: "J3:J4"              # an area, filled in reading order
    attributes: {body: 3}
    skills: {clubs: 2, dodge: 1}
    weapons: [club]
