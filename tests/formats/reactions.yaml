# A reaction that takes a blow, and terrain that lasts for a time.
seed: 1
traits:
  bodyguard: {reaction: {within: 1, takes_blow: true}}
actions:
  churn: {target: cell, range: 5, effects: {terrain: rough, lasts: 1 round}}
fighters:
  ann: {team: party, at: A1, tactic: simple, initiative: 9, actions: churn}
  bor: {team: foes, at: B1, tactic: simple}
  cal: {team: foes, at: B2, tactic: simple, traits: bodyguard}
script:
  - {who: ann, do: action, with: churn, target: D4}
  - {who: ann, do: attack, target: bor}
