name: Mechanics
seed: 5
damage_types: [fire]
numbers: {fury: 0}
map:
  rows: |
    ..^.._
    ......
traits:
  lucky: {modify: {reroll: 2, explode: 1}}
  cold blood: {immune: burning, on: {was_missed: {attack: weapon, to: attacker}}}
conditions:
  burning: {lasts: 2 turns, stacks: 2, on: {turn_end: {damage: stacks, type: fire}}}
terrain:
  embers: {mark: "^", on: {enter: [{apply: burning}, {say: Ouch!}]}}
actions:
  rage: {target: self, cost: {ap: 0}, uses: 1, effects: [{gain: {fury: 2}}, {heal: 1}]}
  shove: {roll: 4, opposed: 2, hit: {push: 2}}
  blast:
    cost: {fury: 1}
    target: cell
    range: 5
    area: {burst: 1}
    attack: spell
    roll: 3
    hit: [{damage: 1, type: fire}, {apply: burning}]
    effects: [{terrain: embers}, {summon: imp}]
templates:
  imp: {hp: 2, tactic: simple}
fighters:
  ann: {at: A1, hp: 20, ap: 3, initiative: 9, traits: lucky, actions: [rage, shove, blast], tactic: simple}
  bor: {at: D1, hp: 20, team: them, traits: cold blood, tactic: simple}
  cid: {at: D2, hp: 20, team: them, conditions: burning, tactic: simple}
script:
  - {who: ann, do: move, to: C1}
  - {who: ann, do: hurt, amount: 2}
  - {who: ann, do: action, with: rage}
  - {who: ann, do: attack, target: bor, dice: [1, 3, 6, 4, 5, 5, 5, 2, 2, 3, 3]}
  - {who: ann, do: action, with: blast, target: E2, dice: {actor: {successes: 2}, defender: {successes: 0}}}
  - {who: ann, do: action, with: shove, target: bor, dice: {actor: {successes: 2}, defender: {successes: 1}}}
  - {who: cid, do: remove, with: burning}
  - {who: [cid], do: apply, with: burning, lasts: 2 rounds}
  - {who: cid, do: heal, amount: 1}
  - {who: cid, do: amend, set: {skills.dodge: 3}}
  - {do: paint, at: A1:A2, terrain: rough}
