# When format 1 was written, a summons went on to the next fight of a run.
seed: 1
party: crew
templates:
  imp: {tactic: simple}
actions:
  call: {target: cell, range: 2, effects: {summon: imp}}
fighters:
  ann: {team: crew, at: A1, tactic: simple, initiative: 9, actions: call}
  bor: {at: H8, tactic: simple}
script:
  - {who: ann, do: action, with: call, target: B1}
  - {do: hurt, who: bor, amount: 9}
  - {do: next_fight}
next:
  max_rounds: 1
  fighters:
    cal: {at: H8, tactic: simple}
