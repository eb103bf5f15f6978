import pytest

from fistful.sim.scenario.games import game_named
from fistful.sim.scenario.spreadsheet import import_sheet
from fistful.sim.util.errors import FistfulError, InputError
from tests.sim.scenario.helpers import PAIR, load

WEAPONS = """\
name,skill,type,damage,accuracy,range
Épée,swords,edge,3,1,
007,polearms,edge/blunt,4,-1,
"""
EXPECTED = {
    "Épée": {"skill": "swords", "type": ["edge"], "damage": 3, "accuracy": 1},
    "007": {"skill": "polearms", "type": ["edge", "blunt"], "damage": 4, "accuracy": -1},
}


@pytest.fixture
def imported(tmp_path):
    def run(text, section="weapons", encoding="utf-8", ruleset="fistfulla6", named=None, skip_bad=False):
        (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
        return import_sheet(tmp_path / "sheet.csv", section, game_named(ruleset), named, skip_bad)

    return run


def test_the_library_can_be_included(imported, tmp_path):
    (tmp_path / "gear.yaml").write_text(imported(WEAPONS).text, encoding="utf-8")
    assert load("include: gear.yaml\n" + PAIR, folder=tmp_path).document["weapons"] == EXPECTED


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (",", ";"),
        (",", "\t"),
        (",", " , "),
        ("\n", "\r\n"),
        ("\n", ",,\n,,,\n\n"),
        ("name,", "sep=,\nMy weapons, by damage,,\n\nname,"),
        ("name,skill,type,damage,accuracy,range", "Weapon,SKILL,Type,Dmg,Acc.,Range (cells)"),
        ("name", ""),
        ("edge/blunt", '"Edge, Blunt"'),
        ("3,1,", "3.0,+1,-"),
        ("3,1,", '"3,00",1'),
        ("-1", "−1"),
        ("4,-1", "4.00E+00,-1E+00"),
        ("Épée", '"Épée\n"'),
        ("\n007", "\nname,skill,type,damage,accuracy,range\n007"),
    ],
)
def test_sheets_as_people_save_them(imported, old, new):
    result = imported(WEAPONS.replace(old, new))
    assert result.records == EXPECTED
    assert result.warnings == ()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_any_encoding(imported, encoding):
    assert imported(WEAPONS, encoding=encoding).records == EXPECTED


def test_whatever_is_left_out_is_named(imported):
    result = imported("name,damage,price,acuracy,\nBlades,,,,\naxe,3,10,1,x\nTotal,3,10,,\n")
    assert result.records == {"axe": {"damage": 3}}
    assert sorted((warning.line, warning.message) for warning in result.warnings) == [
        (1, "column 5 has no title, and is left out"),
        (1, "the column 'acuracy' was not understood, and is left out; did you mean 'accuracy'?"),
        (1, "the column 'price' was not understood, and is left out"),
        (2, "this row is left out, as it is not one of the weapons"),
        (4, "this row is left out, as it is not one of the weapons"),
    ]


def test_a_template_gathers_its_attributes_skills_and_gear(imported):
    text = "Name,Body,STR,Skill: First Aid,skills,Weapons,Armor,Natural edge\n"
    text += 'orc,4,3,1,"axes 3, dodge: 1","axe, bow",mail,2'
    assert imported(text, "templates").records == {
        "orc": {
            "attributes": {"body": 4, "strength": 3},
            "skills": {"First Aid": 1, "axes": 3, "dodge": 1},
            "weapons": ["axe", "bow"],
            "armour": "mail",
            "natural": {"edge": 2},
        }
    }


def test_other_sections_and_games(imported):
    assert imported("shield,Edge AV,blunt\nkite,2,1", "shields").records == {"kite": {"edge": 2, "blunt": 1}}
    text = 'name,guard,flaws,proficiencies\nann,3,"Proud, and loud; Greedy",{fencing: {level: 2}}'
    assert imported(text, "templates", ruleset="66").records == {
        "ann": {
            "guard": 3,
            "flaws": ["Proud, and loud", "Greedy"],
            "proficiencies": {"fencing": {"level": 2}},
        }
    }


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "no row has the column titles"),
        ("a,b\n1,2", 1, "no row has the column titles"),
        ("name,damage", 1, "no rows below"),
        ("skill,damage\nswords,3", 1, "no column has the names"),
        ("name,defence,Defense\naxe,1,2", 1, "give the same key"),
        ("name,damage\naxe,1d6", 2, "whole number"),
        ("name,skill\naxe,#REF!", 2, "a formula"),
        ("name,damage\n\u200b,1", 2, "cannot be seen"),
        ("name;range\nbow;1.000", 2, "thousands or a decimal"),
        ("name,type,damage\naxe,edge,blunt,3", 2, "too many cells"),
        ("name,damage\n,3", 2, "no name"),
        ('name,notes,damage\naxe,"two\nlines",1\nAxe,,2', 4, "repeated (first on line 2)"),
        ('name,damage,notes\naxe,1,"never closed\nbow,2,\n', 2, "quote"),
    ],
)
def test_a_fault_gives_its_line(imported, text, line, words):
    with pytest.raises(InputError) as caught:
        imported(text)
    (found,) = caught.value.problems
    assert found.line == line
    assert words in found.message


def test_a_table_above_the_header_is_not_dropped_in_silence(imported):
    result = imported("name,reach\naxe,2\n\nname,damage,range\nbow,2,9\n")
    assert list(result.records) == ["bow"]
    assert [(warning.line, warning.message) for warning in result.warnings] == [
        (2, "this row is above the header, and is left out")
    ]


def test_one_stray_byte_is_refused_with_no_advice_that_would_garble_the_rest(tmp_path):
    (file := tmp_path / "a.csv").write_bytes("name,damage\nЩит,1\nOgre".encode() + b"\x92s club,2")
    with pytest.raises(InputError, match=r"a\.csv:3: column 5 is not UTF-8.*type that character again"):
        import_sheet(file, "weapons", game_named("fistfulla6"))


def test_an_old_code_page_is_refused_until_it_is_named(imported):
    text = "name,damage\naxe,1\n Щит,2"
    with pytest.raises(InputError, match=r"sheet\.csv:3: column 2 is not UTF-8.*`--encoding cp1252`"):
        imported(text, encoding="cp1251")
    for saved_as in ("cp1251", "utf-16", "utf-8-sig"):  # a BOM outranks the name
        result = imported(text, encoding=saved_as, named="Windows-1251")
        assert (list(result.records), result.warnings) == (["axe", "Щит"], ())
    with pytest.raises(InputError, match=r"sheet\.csv:3: column 2 is not UTF-8 text"):
        imported(text, encoding="cp1251", named="utf-8")
    for name in ("klingon", "hex", "idna"):
        with pytest.raises(FistfulError, match="not an encoding"):
            imported(text, named=name)


def test_a_zero_that_means_none_and_a_missing_lookup_are_left_out_with_a_word(imported):
    weapons = imported("name,damage,range\nclub,2,0\nbow,#N/A,9")
    assert weapons.records == {"club": {"damage": 2}, "bow": {"range": 9}}
    assert ["melee" in weapons.warnings[0].message, "#N/A" in weapons.warnings[1].message] == [True, True]
    assert imported("name,damage,heal,range\nbolt,3,0,0\nsalve,0,0,1", "spells").records == {
        "bolt": {"damage": 3, "range": 0},
        "salve": {"damage": 0, "heal": 0, "range": 1},
    }


def test_every_size_of_creature(imported):
    sizes = ["tiny", "small", "medium", "large", "huge", "gargantuan"]
    result = imported("name,size\n" + "".join(f"{size} rat,{size.title()}\n" for size in sizes), "templates")
    assert [record["size"] for record in result.records.values()] == sizes


def test_bad_rows_can_be_skipped_however_many_there_are(imported):
    bad = ["axe,1d6,edge", "club,1,edge,extra", "whip,1,[edge", "Bow,5,", *(f"w{n},x," for n in range(120))]
    result = imported("\n".join(["name,damage,type", "bow,2,", *bad, "axe,3,"]), skip_bad=True)
    assert result.records == {"bow": {"damage": 2}, "axe": {"damage": 3}}
    assert [warning.line for warning in result.warnings] == list(range(3, 3 + len(bad)))
    with pytest.raises(InputError, match="every row"):
        imported("name,damage\naxe,x", skip_bad=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name,range\npike,3\nsling,8", "2: a range of 3 could be a reach"),
        ("name,reach,range\nmace,1,1\nsling,,8", "2: a range of 1 could be a reach"),
        ("name,damage,AP\nrifle,3,2", "1: the column 'AP' could be"),
    ],
)
def test_a_column_with_two_meanings_is_refused(imported, text, words):
    with pytest.raises(InputError, match=words):
        imported(text)


def test_each_way_out_of_that_refusal_works(imported):
    split = imported("name,reach,range,AP cost\npike,3,,2\ndart,,3,")
    assert (split.records, split.warnings) == ({"pike": {"reach": 3, "ap": 2}, "dart": {"range": 3}}, ())
    assert imported("name,Shooting range,Armour piercing\ndart,2,4").records == {"dart": {"range": 2}}


@pytest.mark.parametrize(
    ("text", "section", "words"),
    [
        ("name,range\nmace,5\nsling,80", "weapons", "all of them shoot"),
        ("name,Range (ft)\nsling,80", "weapons", "cells, and not in ft"),
        ("name,AP\nogre,3", "templates", "action points, not armour points"),
    ],
)
def test_a_less_likely_meaning_is_named(imported, text, section, words):
    (warning,) = imported(text, section).warnings
    assert words in warning.message
