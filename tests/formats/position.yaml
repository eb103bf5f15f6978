# The position in round 2 of Saved.
# Change anything but `state`. Without that, these fighters start a fresh fight.
fistful: 1
name: Saved
ruleset: fistfulla6
max_rounds: 100
map:
  grid: square
  rows: |
    ............
    ............
    ............
    ............
    ............
    ............
    ............
    ............
traits:
  hound master: {on: {fight_start: [summon: hound]}}
conditions:
  dazed: {modify: [attack: -1], lasts: 3 turns}
actions:
  nova: {uses: 1, range: 5, effects: [damage: 10, apply: dazed]}
templates:
  hound: {hp: 8, initiative: 0}
fighters:
  mage: {team: party, at: A1, traits: [hound master], actions: [nova], hp: 8, initiative: 9}
  orc:
    team: orcs
    at: C1
    conditions:
    - {name: dazed, lasts: 2 turns, source: mage}
    hp: 20
    initiative: 7
    wounds: {lethal: 10}
  hound-1: {team: party, at: A2, hp: 8, initiative: 0}
party: party
state: |
  {"round": 2,
   "order": ["mage", "orc", "hound-1"],
   "queue": ["hound-1"],
   "active": "orc",
   "place": "orc",
   "passed": ["mage", "orc"],
   "fighters": {
    "mage": {"status": {"file": "up", "now": "up"}, "at": {"file": [0, 0], "now": [0, 0]}, "initiative": {"file": 9, "now": 9}, "sheet.surprised": {"file": false, "now": false}, "used": {"now": [["nova", 1, 0]]}},
    "orc": {"status": {"file": "up", "now": "up"}, "at": {"file": [2, 0], "now": [2, 0]}, "initiative": {"file": 7, "now": 7}, "movement": {"file": 0, "now": 5}, "sheet.surprised": {"file": false, "now": false}, "sheet.wounds": {"file": {"lethal": 10, "nonlethal": 0, "ability": {}, "mp": 0}, "now": {"lethal": 0, "nonlethal": 0, "ability": {}, "mp": 0}}, "sheet.conditions": {"file": [{"name": "dazed", "stacks": 1, "lasts": "2 turns", "source": "mage"}]}},
    "hound-1": {"status": {"file": "up", "now": "up"}, "at": {"file": [0, 1], "now": [0, 1]}, "initiative": {"file": 0, "now": 0}, "sheet.surprised": {"file": false, "now": false}, "summoner": {"now": "mage"}}}}
