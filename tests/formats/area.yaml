# A blast that catches a hidden fighter, who was added by the GM.
seed: 1
conditions: {dazed: {}}
actions:
  flash: {target: cell, range: 9, area: {burst: 1}, roll: 2, tn: 1, hit: {apply: dazed}}
fighters:
  hero: {team: party, at: A1, initiative: 9, actions: flash}
  rat: {team: foes, at: D2}
script:
  - {do: add_fighter, like: rat, name: spy, at: D3, hidden: true}
  - {who: hero, do: action, with: flash, target: D3}
after_script: stop
