"""Fighters are added, changed and deleted without typing YAML."""

import pytest
from textual.events import Key

from fistful.sim.scenario.load import load_text
from tests.tui.pointing import answer, click_on, until, until_shown
from tests.tui.screenshots import screen_text


async def keys(pilot, *words):
    """Press named keys, and type other words. Unlike `press`, this does not wait for the checks."""
    for word in words:
        named = word in ("enter", "escape", "delete", "down", "right", "ctrl+z")
        for key in [word] if named else word:
            pilot.app.post_message(
                Key({"*": "asterisk", "]": "right_square_bracket"}.get(key, key), None if named else key)
            )
        for _ in range(3):
            await pilot.pause(0)


def sheets(screen):
    return {sheet.name: sheet for sheet in load_text(screen.document.text, screen.document.path).fighters}


async def test_an_included_creature_is_found_by_its_description_and_placed(edit, yard):
    yard.with_name("zoo.yaml").write_text(
        'templates: {"[red]yak": {description: "Hairy [b]", rating: 7}, emu: {}}'
    )
    yard.write_text(f"include: zoo.yaml\n{yard.read_text()}")
    async with edit(yard) as (pilot, screen):
        await keys(pilot, "down", "a", "hairy [")
        assert "[red]yak   7  Hairy [b]" in screen_text(pilot.app)
        assert "emu" not in screen_text(pilot.app)
        await keys(pilot, "enter", "b", "enter", "enter", "right", "enter", "escape")
        assert screen.document.text == yard.read_text() + (
            '  "[red]yak": {like: "[red]yak", team: blue, at: A2}\n'
            '  "[red]yak-2": {like: "[red]yak", team: blue, at: B2}\n'
        )


async def test_bundled_gear_is_given_with_the_include_that_it_needs(edit, yard):
    async with edit(yard) as (pilot, screen):
        await keys(pilot, "a", "polea")
        assert "using it includes armoury.yaml" in screen_text(pilot.app)
        await keys(pilot, "enter")
        assert [weapon.name for weapon in sheets(screen)["ann"].weapons] == ["poleaxe"]
        assert "include: [armoury.yaml]\n" in screen.document.text
        await keys(pilot, "u")
        assert not screen.document.is_edited


async def test_a_sheet_is_edited_in_a_form_and_undone_in_one_step(edit, yard):
    async with edit(yard) as (pilot, screen):
        await keys(pilot, "e", "enter")
        await answer(pilot, "Zoë")
        await keys(pilot, "str4", "hp+3", "siz", "right", "arm", "enter", "mail", "enter")
        await keys(pilot, "sk", "enter", "swo", "enter", "5", "tac", "delete")
        assert "HP 12" in screen_text(pilot.app)
        await keys(pilot, "hp0")
        await until_shown(pilot, "✗ 'hp' must be from 1")
        await keys(pilot, "escape")
        assert screen.document.text.splitlines()[-2] == (
            "  Zoë: {team: red, at: A1, hp: 12, attributes: {strength: 4}, size: large, armour: mail,"
            " skills: {swords: 5}}  # first"
        )
        await keys(pilot, "ctrl+z")
        assert not screen.document.is_edited


async def test_a_value_is_given_to_a_whole_team_and_a_team_is_picked(edit, yard):
    async with edit(yard) as (pilot, screen):
        await keys(pilot, "e", "t", "e", "enter", "b", "enter", "hid", "right", "*", "escape")
        assert {(sheet.team, sheet.hidden) for sheet in sheets(screen).values()} == {("blue", True)}


async def test_a_66_sheet_gains_a_proficiency_and_a_move(edit, yard):
    yard.write_text(f"ruleset: 66\n{yard.read_text()}")
    async with edit(yard) as (pilot, screen):
        await keys(pilot, "e", "prof", "enter", "zap", "enter", "4", "down", "enter", "bolt", "enter")
        await keys(pilot, "down", "6", "fla", "enter")
        await answer(pilot, "Vain; Late, always")
        ann = sheets(screen)["ann"]
        assert (ann.proficiencies["zap"].level, ann.proficiencies["zap"].moves["bolt"].range) == (4, 6)
        assert ann.flaws == ("Vain", "Late, always")


async def test_everyone_can_be_deleted_and_a_deletion_undone(edit, yard):
    async with edit(yard) as (pilot, screen):
        await keys(pilot, "]", "x")
        assert {name: sheet.at for name, sheet in sheets(screen).items()} == {"ann": (0, 0), "imp-1": (5, 1)}
        await click_on(pilot, "x Delete")
        await until_shown(pilot, "Put the cursor on")
        await keys(pilot, "]", "delete", "]", "x")
        assert screen.document.text.endswith("fighters:\n")
        await keys(pilot, "e", "f", "u", "u", "u")
        assert not screen.document.is_edited


async def test_bundled_creatures_traits_and_terrain_need_no_yaml(edit, yard):
    async with edit(yard) as (pilot, screen):
        await keys(pilot, "right", "t", "trap", "enter", "enter")
        assert "% trap" in screen_text(pilot.app)  # the legend
        await keys(pilot, "down", "a", "troll", "enter", "trolls", "enter", "enter", "a", "riposte", "enter")
        assert "include: [bestiary.yaml, mechanics.yaml]\n" in screen.document.text
        assert "    .%....\n" in screen.document.text
        troll = sheets(screen)["troll"]
        assert (troll.team, troll.at, troll.traits) == (
            "trolls",
            (1, 1),
            ("regeneration", "unflinching", "riposte"),
        )
        await keys(pilot, "e", "trai", "enter", "rip", "enter")
        assert sheets(screen)["troll"].traits == ("regeneration", "unflinching")


@pytest.mark.parametrize(("typed", "team"), [("blu", "blue"), ("↓", "blue"), ("green", "green"), ("", "red")])
async def test_keys_typed_all_at_once_choose_the_team_that_slow_ones_would(edit, yard, typed, team):
    async with edit(yard) as (pilot, screen):
        for key in f"↓atroll⏎{typed}⏎↓⏎":
            name = {"↓": "down", "⏎": "enter"}.get(key)
            pilot.app.post_message(Key(name or key, None if name else key))
        await until(pilot, lambda: "troll" in sheets(screen))
        assert (sheets(screen)["troll"].team, sheets(screen)["troll"].at) == (team, (0, 2))


async def test_backspace_in_a_search_for_a_key_leaves_its_number_alone(edit, yard):
    async with edit(yard) as (pilot, screen):
        await pilot.press("e", "s", "p", "e", "backspace")
        assert not screen.document.is_edited
        await pilot.press("1", "2", "backspace")
        assert sheets(screen)["ann"].speed == 1
