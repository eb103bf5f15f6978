"""Small, quick fights between `simple` bots."""

DUEL = """\
name: Yard
map: {size: [4, 2]}
weapons:
  sword: {skill: swords, type: edge, damage: 2}
  maul: {skill: mauls, type: blunt, damage: 4, ap: 2}
armour:
  mail: {edge: 3, blunt: 1}
fighters:
  ann: {team: town, at: A1, tactic: simple, skills: {swords: 4}, weapons: [sword]}
  bor: {like: ann, team: raiders, at: B1}
"""

GANG = DUEL.replace("at: B1}", "at: B1, count: 1, skills: {swords: 0}, hp: 2}")

RUN = DUEL + "party: town\nnext: {name: Gate, fighters: {cyd: {team: guards, tactic: simple, hp: 3}}}\n"


def saved(folder, text=DUEL, name="yard.yaml"):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path
