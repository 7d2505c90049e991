"""The page in headless Chromium. Set REPORT_LAKE to try these on a lake of your own."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from small_lakes import FIRST, SECOND, link, mention, paper, reference, sharing, store_release

from paperlode.lake.reading import Lake
from paperlode.report import write_report

MARKUP = '</script></text><img src=x onerror=alert(1)>"{{7*7}}&amp;'
AWKWARD = {
    "papers": [paper(id, 2022, MARKUP, [MARKUP, "constructor"], title=MARKUP, doi=f"10.1000/{MARKUP}") for id in "78"],
    "software_mentions": [mention(id, name, ref_id="b0") for id in "78" for name in (MARKUP, "__proto__", "W" * 300)],
    "dataset_mentions": [mention(id, "<b>") for id in "78"],
    "bibliography": [reference("7", "b0", MARKUP)],
    "data_sharing": [sharing("7"), sharing("8")],
    "data_links": [link("7", "<i>", "1", "created")],
}


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """The open page, and all that it logged and asked for."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on the PATH")
    folder = tmp_path_factory.mktemp("report")
    other = os.environ.get("REPORT_LAKE")
    write_report(Lake(other) if other else store_release(folder, FIRST, SECOND, AWKWARD), folder / "report.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_context(offline=True).new_page()
        events = []
        for name in ("console", "pageerror", "dialog"):
            page.on(name, lambda event: events.append(event))
        page.on("request", lambda request: request.url == (folder / "report.html").as_uri() or events.append(request))
        page.goto((folder / "report.html").as_uri())
        yield page, events


@pytest.fixture
def page(visit):
    page, events = visit
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 1200, "height": 800})
    page.reload()
    yield page
    assert events == []


def test_charts_are_drawn_with_titled_axes(page):
    charts = page.locator("figure svg").evaluate_all("""charts => charts.map(svg => ({
        height: svg.getBoundingClientRect().height,
        marks: [...svg.querySelectorAll('.role-mark > path')].filter(mark => mark.getBBox().width > 0).length,
        titles: svg.querySelectorAll('.role-axis-title text').length,
    }))""")
    assert len(charts) >= 30
    assert all(chart["height"] > 50 and chart["marks"] and chart["titles"] for chart in charts)


def test_search_narrows_the_list_and_a_row_opens_to_marked_evidence(page):
    rows = page.locator("#software .listing details:visible")
    everything = rows.count()
    page.fill("#software input", " sPs-s")
    assert 0 < rows.count() < everything
    assert not rows.first.locator("mark").first.is_visible()
    rows.first.locator("summary").click()
    assert "SPSS" in rows.first.locator("mark:visible").first.inner_text()
    page.fill("#software input", "no such program")
    assert (rows.count(), page.inner_text("#software output")) == (0, f"None of the {everything} listed")
    page.fill("#software input", "")
    assert rows.count() == everything


@pytest.mark.skipif("REPORT_LAKE" in os.environ, reason="is about the built-in lake")
def test_text_from_papers_stays_text(page):
    assert page.locator("main img, main b:not(#about b), main i, main script").count() == 0
    assert MARKUP in page.locator("mark").all_text_contents()
    assert any(label.startswith("</script></text><img") for label in page.locator("svg text").all_text_contents())


def test_a_phone_needs_no_sideways_scrolling_and_charts_stay_legible(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    scales = page.locator("svg").evaluate_all("all => all.map(svg => svg.getScreenCTM().a)")
    assert min(scales) > 0.8


def test_print_drops_the_controls_and_keeps_the_charts(page):
    page.emulate_media(media="print")
    assert page.locator("input:visible, nav:visible").count() == 0
    assert page.locator("svg:visible").count() == page.locator("svg").count()
