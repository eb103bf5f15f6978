# Healing, a second move in a turn, the GM's changes, and the next fight of a run.
name: A run in 66
ruleset: 66
seed: 2
party: crew
traits:
  quick: {modify: {ap: 1}}
templates:
  thug: {team: thugs, tactic: simple, hp: 3, guard: 1, proficiencies: {darts: {level: 2, moves: {dart: {range: 4}}}}}
fighters:
  ann:
    team: crew
    at: A1
    tactic: simple
    initiative: 5
    hp: 9
    wounds: 3
    traits: quick
    proficiencies: {craft: {level: 4, moves: {flame: {effect: damage, range: 4}, salve: {effect: heal}}}}
  bor: {like: thug, at: C1}
script:
  - {who: ann, do: use, with: salve, dice: [4, 5, 2, 2]}
  - {who: ann, do: use, with: flame, target: bor, dice: [4, 2, 2, 2]}
  - {do: adjust, who: bor, hp_left: 1}
  - {do: add_fighter, like: thug, name: cal, at: D2}
  - {do: amend, who: cal, set: {hp: 2}}
after_script: continue
next:
  name: The alley
  fighters:
    dee: {like: thug, at: D4}
