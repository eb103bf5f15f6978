import pytest

from tests.helpers import run_cli
from tests.sim.lab.fights import saved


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


def test_a_heat_map_has_labels_and_a_key_and_a_finding_has_its_remedies(browser, tmp_path):
    file = tmp_path / "review.html"
    run_cli("review", saved(tmp_path), "-n", 60, "-j1", "-o", file, "--set", "fighters.bor.count=3")
    page = browser.new_page(viewport={"width": 375, "height": 553})
    page.goto(file.as_uri())
    figure = page.locator("figure", has_text="Where town falls")
    assert figure.locator(".axis").all_text_contents() == [*"ABCD12"]
    assert "Falls a fight:" in figure.inner_text() and "most at A1" in figure.inner_text()
    shades = [float(each.get_attribute("fill-opacity")) for each in figure.locator(".scale .t0").all()]
    assert shades == sorted(set(shades)) and shades[-1] == 1
    assert "two bors fewer" in page.inner_text("article ol")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.close()
