name: Mechanics in 66
ruleset: 66
seed: 5
traits:
  wary: {modify: {defence: 1}, on: {was_missed: {attack: weapon, to: attacker}}}
templates:
  fencer: {tactic: simple, proficiencies: {blades: {level: 3, moves: {cut: {reach: 1}}}}}
fighters:
  ann: {like: fencer, at: A1, initiative: 2}
  bor: {like: fencer, at: B1, traits: wary}
script:
  - {who: ann, do: use, target: bor, dice: [4, 5, 2, 4, 5, 3]}
