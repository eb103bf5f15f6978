"""The exported page in Chromium, opened from a local file. `pytest tests/browser` runs these."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.log.export import FORMATS
from fistful.sim.log.reader import read_log
from fistful.sim.log.writer import record
from fistful.sim.scenario.load import load_scenario

PHONE = (360, 640)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def bundled(tmp_path):
    def log_of(name):
        record(play_out(Fight(load_scenario(name), 1)), path := tmp_path / f"{name}.jsonl").close()
        return read_log(path)

    return log_of


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a log's page. A script error, a refusal by the page's policy or any request fails the test."""
    faults, contexts = [], []

    def open_page(log, step=0, size=PHONE, scheme="light", **options):
        (file := tmp_path / "fight.html").write_text(FORMATS["html"](log, **options), "utf-8")
        touch = size[0] <= 1000
        context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            is_mobile=touch,
            has_touch=touch,
            color_scheme=scheme,
            reduced_motion="reduce",
            permissions=["clipboard-read", "clipboard-write"],
        )
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url)
        )
        page.goto(f"{file.as_uri()}#{step}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
