# Frozen: a scenario of format 1, which every later version must load and play as 66.jsonl shows.
fistful: 1
name: A wager
ruleset: 66
seed: 5
map: {grid: hex, size: [5, 3]}
fighters:
  Zoë:
    at: A2
    tactic: simple
    initiative: 1
    personality: Quick to laugh
    ideals: [Keep your word]
    flaws: [Proud]
    proficiencies:
      fencing: {level: 3, moves: {lunge: {reach: 1, damage: 2}}}
      charisma: {level: 2}
  rake:
    at: E2
    tactic: simple
    proficiencies:
      throwing: {level: 2, moves: {bottle: {range: 3}}}
script:
  - {who: Zoë, do: check, with: charisma, difficulty: 1, dice: [6, 2, 5]}
  - {who: Zoë, do: give_up, hits: 1}
  - {who: Zoë, do: move, to: D2}
  - {who: Zoë, do: use, with: lunge, target: rake, advantage: 1, dice: [4, 3, 2]}
  - {who: rake, do: use, with: bottle, target: Zoë, dice: [1, 1]}
  - {who: Zoë, do: adjust, hp_left: 5}
after_script: continue
