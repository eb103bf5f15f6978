import pytest

from tests.helpers import run_cli


@pytest.mark.parametrize("width", [320, 1200])
def test_a_review_is_styled_fits_its_window_and_asks_for_nothing(browser, tmp_path, width):
    file, faults = tmp_path / "review.html", []
    run_cli("review", "skirmish", "-n", 20, "-j1", "-o", file, "--set", f"name={'long' * 20}")
    page = browser.new_page(viewport={"width": width, "height": 640})
    page.on("console", faults.append)
    page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
    page.goto(file.as_uri())
    page.click("summary")
    assert page.is_visible("details dl") and page.locator("svg.map").count() == 4
    assert page.evaluate("getComputedStyle(document.querySelector('.cards')).display") == "grid"
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert faults == []
    page.close()
