"""The manual is run as a reader would run it: each page from the top, in an empty folder."""

import re
import shlex
import subprocess
import sys
from os import environ, pathsep
from pathlib import Path
from textwrap import dedent
from urllib.parse import unquote

import click
import pytest

from fistful.tui.cli import cli
from tests.helpers import ROOT, run_cli
from tests.pytesting import keep_imports, run_pytest  # noqa: F401

pytest_plugins = ["pytester"]

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^( *)(`{3,})(\w*)([^\n`]*)\n(.*?)^\1\2$", re.MULTILINE | re.DOTALL)


def blocks(page):
    """The language, title and text of each fenced block."""
    for _, _, language, info, text in FENCE.findall(page.read_text("utf-8")):
        title = re.search(r'title="([^"]+)"', info)
        yield language, title and title[1], dedent(text)


def smaller(args):
    """A lab command with fewer fights, in this process. The docs' figures are not compared."""
    if "-n" not in args:
        return args
    place = args.index("-n") + 1
    most = 200 if args[0] == "optimise" else 20
    return [*args[:place], min(most, int(args[place])), *args[place + 1 :], "--jobs", "1"]


def run_line(line, pytester, monkeypatch):
    status = int(wanted[1]) if (wanted := re.search(r"#\s*exits (\d+)", line)) else 0
    program, *args = words = shlex.split(line, comments=True)
    if program == "pytest":
        assert run_pytest(pytester, monkeypatch, *args).ret == status, line
    elif program == "fistful" and not any(
        word in ("|", ">", ">>", "<", "&&") or "*" in word for word in words
    ):
        run_cli(*(args if status else smaller(args)), status=status)
    else:
        path = f"{Path(sys.executable).parent}{pathsep}{environ['PATH']}"
        done = subprocess.run(line, shell=True, capture_output=True, text=True, env={**environ, "PATH": path})
        assert done.returncode == status, f"{line}\n{done.stderr}"


def is_runnable(page):
    return any(language == "console" for language, _, _ in blocks(page)) or page.name == "python.md"


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(is_runnable, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, pytester, monkeypatch):
    names = {"__name__": "reader"}
    for language, title, text in blocks(page):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(text, "utf-8")
        elif language == "console":
            for line in re.findall(r"(?m)^\$ (.*)", text.replace("\\\n", " ")):
                print(f"$ {line}")
                run_line(line, pytester, monkeypatch)
        elif language == "python" and page.name == "python.md":
            exec(compile(text, page.name, "exec"), names)


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ +(.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    broken = []
    for link in re.findall(r"\]\(([^)\s]+)\)", text) + re.findall(r'src="([^"]+)"', text):
        if not re.match(r"\w+:", link):
            file, _, anchor = unquote(link).partition("#")
            target = page.parent / file if file else page
            if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
                broken.append(link)
    assert broken == []


def commands(group=cli, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def test_the_reference_gives_each_command_exactly_its_flags():
    """A command's flags are in the last column of its row, or in the words above its table."""
    sections = prose(ROOT / "docs/commands.md").split("\n## ")
    listed, real = {}, {}
    for name, command in commands():
        options = (param for param in command.params if isinstance(param, click.Option) and not param.hidden)
        real[name] = {flag for option in options for flag in option.opts}
        for section in sections:
            if "| Flags |" in section and (row := re.search(rf"(?m)^\| `{name}[ `].*\|(.*)\|$", section)):
                listed[name] = set(re.findall(r"`(--?[a-z][a-z-]*)", section.partition("|")[0] + row[1]))
    assert listed == real
