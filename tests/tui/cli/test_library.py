from tests.helpers import run_cli, run_json


def test_show_lists_a_library_and_counts_what_it_includes(tmp_path):
    zoo = tmp_path / "zoo.yaml"
    zoo.write_text(
        "include: armoury\n"
        "templates:\n  yak: {description: Hairy., rating: 12, hp: 9}\n"
        "  calf: {like: yak, weapons: [club, sling]}\n"
    )
    assert run_cli("show", zoo).stdout.splitlines() == [
        "zoo.yaml: a library of 2 definitions",
        "It includes 22 more from armoury.yaml.",
        "",
        "Templates, with their ratings",
        "  yak    12  Hairy.",
        "  calf       hp 9, like yak, weapons (club, sling)",
    ]
    library = run_json("show", zoo, "--set", "templates.yak.hp=4")["library"]
    assert library["templates"]["calf"] == {"like": "yak", "hp": 4, "weapons": ["club", "sling"]}
    assert library["weapons"]["club"] == {"skill": "clubs", "type": ["blunt"], "damage": 1}
