# Frozen: a scenario of format 1, which every later version must load and play as fistfulla6.jsonl shows.
fistful: 1
name: The ferry
seed: 11
rules: {opportunity_attacks: true, fumble: lose_ap, rest_mp: 1}
map:
  rows: |
    ........
    ..~..+..
    ........
    .#....._
weapons:
  sword: {skill: swords, type: edge, damage: 3, accuracy: 1, defence: 1}
  cudgel: {skill: clubs, type: blunt, damage: 1}
armour:
  jack: {edge: 1, blunt: 1}
shields:
  targe: {edge: 1, blunt: 1}
spells:
  spark: {mp: 1, type: pure, damage: 1, range: 6}
  mend: {mp: 1, heal: 1, range: 6}
templates:
  thief: {team: thieves, tactic: simple, hp: 12, initiative: 1, skills: {clubs: 2}, weapons: [cudgel]}
fighters:
  Åsa:
    team: party
    at: A1
    tactic: simple
    hp: 20
    ap: 4
    initiative: 9
    skills: {swords: 3, shield: 2}
    weapons: [sword]
    armour: jack
    shield: targe
  李:
    team: party
    at: A3
    tactic: simple
    ap: 3
    initiative: 5
    attributes: {magic: 3, intelligence: 4}
    skills: {first_aid: 2, medicine: 2}
    spells: [spark, mend]
  thief: {like: thief, at: D1}
  boy: {team: party, at: A4, tactic: simple, initiative: 0, arrives: 2}
party: party
script:
  - {do: describe, text: Fog lies on the river.}
  - {who: Åsa, do: declare, text: I cut him off.}
  - {who: Åsa, do: sprint}
  - {who: Åsa, do: move, to: C1}
  - {who: Åsa, do: grant, name: high ground, value: 1}
  - {who: Åsa, do: attack, target: thief, with: sword, defence: dodge, dice: [6, 2, 2, 2, 3, 3, 4, 1, 1]}
  - {who: Åsa, do: grapple, target: thief, dice: {actor: {successes: 2}, defender: {successes: 0}}}
  - {who: 李, do: cast, with: mend, target: thief, dice: {actor: {successes: 3}}}
  - {who: 李, do: cast, with: spark, target: thief, dice: {actor: {successes: 0}, defender: {successes: 0}}}
  - {who: 李, do: test, name: the rope, stat: dexterity, tn: 2/round, dice: [5, 6]}
  - {who: thief, do: escape, dice: {actor: {successes: 0}, defender: {successes: 1}}}
  - {who: Åsa, do: release}
  - {who: thief, do: place, to: E1}
  - {who: Åsa, do: move, to: C2}
  - {do: add_fighter, like: thief, name: lookout, at: H1}
  - {who: lookout, do: reorder, position: 2}
  - {who: lookout, do: flee}
  - {who: lookout, do: remove_fighter}
  - {do: note, text: The thief gives up.}
  - {who: Åsa, do: adjust, lethal: 3, nonlethal: 2}
  - {who: Åsa, do: impair, stat: strength, points: 1}
  - {who: boy, do: adjust, nonlethal: 6}
  - {who: thief, do: remove_fighter}
  - {who: 李, do: first_aid, target: Åsa, heal: lethal}
  - {who: 李, do: medicine, target: Åsa, heal: lethal}
  - {do: rest, time: 6 hours}
  - {who: Åsa, do: hand_over, control: human}
  - {do: narrate, text: The ferry lands., consequence: Someone is waiting.}
  - {do: next_fight}
after_script: continue
next:
  name: The far bank
  map: {grid: hex, size: [4, 3]}
  fighters:
    toll: {like: thief, hp: 4}
