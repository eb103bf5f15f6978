import os

import pytest

from fistful.sim.log.reader import read_log
from fistful.sim.model.commands import Attack, DropScript, EndTurn, HandOver, Move
from fistful.sim.util.errors import IllegalAction
from fistful.tui.session import Session
from tests.helpers import events
from tests.tui.playing import CLOSE, YARD, commands, yard


def let_run(session):
    while session.runs_itself:
        session.decide(session.automatic(), by_person=False)


def test_a_defence_is_asked_for_unless_the_best_was_chosen_for_good():
    session = yard(CLOSE)
    session.decide(EndTurn("ann"))
    let_run(session)
    assert session.state.pending.who == "ann"
    session.always_best.add("ann")
    let_run(session)
    assert [event.defence for event in events(session.fight, "defended")] == ["parry", "parry"]


def test_a_decision_with_one_answer_is_not_asked():
    session = yard(CLOSE, "fighters.ann.surprised=true", "rules.surprise_defence=none")
    let_run(session)
    assert (session.state.round, session.state.pending) == (2, None)


def test_undo_reaches_back_past_the_bots_in_a_log_that_is_taken_up():
    session = yard(log=True)
    session.decide(Move("ann", to=(0, 0)))
    session.decide(EndTurn("ann"))
    let_run(session)
    path = session.writer.path
    session.close()
    resumed = Session.resume(path)
    resumed.undo()
    resumed.close()
    assert commands(resumed) == [Move("ann", to=(0, 0))]
    assert read_log(path).timeline.last == 1


def test_with_only_bots_undo_takes_one_step_and_pauses():
    session = yard("fighters.ann.control=bot")
    with pytest.raises(IllegalAction, match="nothing to undo"):
        session.undo()
    let_run(session)
    last = session.fight.timeline.last
    session.undo()
    assert (session.fight.timeline.last, session.paused) == (last - 1, True)


def test_a_refused_decision_is_not_one_to_undo():
    session = yard()
    session.decide(HandOver("bor", "human"))
    with pytest.raises(IllegalAction):
        session.decide(Move("ann", to=(4, 1)))
    session.undo()
    assert commands(session) == []


def test_a_plan_is_followed_until_a_command_is_refused_and_is_undone_as_one():
    session = yard()
    plan = [Move("ann", to=(1, 0)), Move("ann", to=(4, 1)), EndTurn("ann")]  # E2 is a wall
    session.decide(Move("ann", to=(0, 0)), then=plan)
    let_run(session)
    assert commands(session) == [Move("ann", to=(0, 0)), Move("ann", to=(1, 0))]
    session.undo()
    assert commands(session) == []


def test_taking_back_the_second_attack_of_a_plan_leaves_the_first():
    session = yard("fighters.bor.hp=99")
    attack = Attack("ann", "bor", "sword")
    session.decide(Move("ann", to=(2, 1)), then=[attack, attack])
    while len([command for command in commands(session) if command == attack]) < 2:
        session.decide(session.automatic(), by_person=False)
    session.take_back(by_person=False)
    assert [command.kind for command in commands(session)] == ["move", "attack", "defend"]
    assert not session.runs_itself


def test_a_restart_keeps_the_seed_and_has_a_log_of_its_own(tmp_path):
    (tmp_path / "yard.yaml").write_text(YARD)
    first = Session.start(tmp_path / "yard.yaml", 9, ["max_rounds=7"])
    second = first.restarted([*first.overrides, "rules.tie=graze"])
    scenario = second.fight.scenario
    assert (second.fight.seed, scenario.max_rounds, scenario.rules.tie) == (9, 7, "graze")
    assert second.writer.path != first.writer.path
    first.close()
    second.close()


def test_a_fight_can_be_played_when_the_data_directory_cannot_be_made(data_home):
    (data_home / "fistful").write_text("a file in the way")
    session = yard(log=True)
    assert session.writer is None
    assert "not being logged" in session.warnings[0]


def test_saving_an_included_file_is_noticed(tmp_path):
    gear, file = tmp_path / "gear.yaml", tmp_path / "fight.yaml"
    gear.write_text("weapons: {club: {damage: 1}}")
    file.write_text("include: gear.yaml\nfighters: {ann: {weapons: club}, bor: {}}")
    session = Session.start(file)
    session.close()
    assert not session.source_was_saved()
    os.utime(gear, ns=(1, 1))
    assert session.source_was_saved()


def test_a_dropped_script_stays_dropped_when_the_log_is_resumed(tmp_path):
    file = tmp_path / "fight.yaml"
    file.write_text("fighters: {ann: {}, bor: {}}\nscript: [{do: end_turn}, {do: end_turn}]")
    session = Session.start(file)
    log = session.writer.path
    assert session.scripted
    session.decide(DropScript(), by_person=False)
    session.close()
    resumed = Session.resume(log)
    resumed.close()
    assert not resumed.scripted
