"""The page in headless Chromium, against the real service."""

import csv
import importlib
import io
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import httpx
import openpyxl
import pytest

from copydesk.model.verdict import Finding
from copydesk.service.page import STATIC

pytestmark = pytest.mark.browser

SAMPLES = {sample["name"]: sample["text"] for sample in json.loads((STATIC / "samples.json").read_bytes())}
NEWS, HUMAN, BRIEF = (SAMPLES[name] for name in ("Machine-written", "By a person", "One line"))
FRENCH = (
    "Le conseil a voté mardi un plan pour rénover le marché, qui doit relancer le commerce dans la ville."
)
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script><b>bold</b>'


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, server):
    """Opens the page. A script error, a breach of the policy or a request elsewhere fails the test."""
    pages, faults = [], []

    def open_page(url=server, **context):
        page = browser.new_page(**context)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.goto(url)
        page.locator("#samples button").first.wait_for()
        page.locator("#bundle:not(:empty), dialog[open]").wait_for()
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="module")
def small(start_server):
    """A service with one worker, room for one article, and batches of three."""
    return start_server(COPYDESK_QUEUE_REQUESTS=1, COPYDESK_MAX_BATCH=3)


@contextmanager
def hanging(server):
    (worker,) = server.workers()
    worker.suspend()
    try:
        yield
    finally:
        worker.resume()


def hold(page, pattern):
    """Keeps requests back. Gives a function that lets the oldest one go."""
    held = []
    page.route(pattern, lambda route: held.append(route))

    def release():
        while not held:
            page.wait_for_timeout(20)
        held.pop(0).continue_()

    return release


def settle(page):
    page.locator("#jobs:empty").wait_for(state="attached")


def check(page, text):
    page.fill("#text", text)
    page.click("#check")
    settle(page)


def pick(page, files):
    with page.expect_file_chooser() as chooser:
        page.click("#open")
    chooser.value.set_files(
        [{"name": name, "mimeType": "text/plain", "buffer": files[name]} for name in files]
    )


def upload(page, files):
    with page.expect_request(lambda request: "page/rows" in request.url):
        pick(page, files)
    settle(page)


def open_row(page, place):
    page.locator("#rows button").nth(place).click()
    page.locator("#headline:focus").wait_for()


def saved_rows(download):
    return list(csv.DictReader(io.StringIO(download.path().read_text("utf-8-sig"))))


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def column(page, number):
    return page.locator(f"#rows td:nth-child({number})").all_inner_texts()


def test_a_sample_by_keyboard_alone(visit, client):
    page = visit()
    page.keyboard.press("Tab")
    page.keyboard.type("My own draft")
    for key in ["Tab"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    page.locator("#headline:focus").wait_for()
    verdict = client.post("/classify", json={"text": NEWS, "explain": True}).json()
    shown = int(page.inner_text("#probability").strip("<>%"))
    assert shown == pytest.approx(100 * verdict["probability_fake"], abs=1)
    assert page.inner_text("#headline") == "Flagged as machine-written"
    assert page.inner_text("#strength").endswith("evidence of a fake")
    assert page.inner_text("#share").startswith(f"{verdict['share_generated']:.0%} of its words")
    assert page.locator("#reasons li").all_text_contents() == verdict["reasons"] != []
    assert page.text_content("#origin") == "Model-written sample"
    assert page.text_content("#article") == NEWS
    assert "no fact check" in page.inner_text("#result")
    page.press("#text", "ControlOrMeta+z")
    assert page.input_value("#text") == "My own draft"


def test_each_bar_is_the_sum_of_a_group_and_raw_features_are_behind_details(visit, client):
    page = visit()
    check(page, NEWS)
    features = client.post("/classify", json={"text": NEWS, "explain": True}).json()["features"]
    features = [feature for feature in features if feature["kind"] == "generated"]
    shown = page.locator("#kinds > [open]")
    bars = {
        row.inner_text().strip().lower(): row.locator(".push") for row in shown.locator("li:has(.push)").all()
    }
    assert set(bars) == {feature["group"] for feature in features}
    for group, bar in bars.items():
        total = sum(feature["contribution"] for feature in features if feature["group"] == group)
        assert bar.get_attribute("title").endswith(
            f"{abs(total):.2f} towards {'fake' if total > 0 else 'real'}"
        )
    names = shown.locator("td:first-child")
    assert names.first.is_hidden()
    shown.get_by_text("Details").click()
    assert names.all_inner_texts() == [feature["name"] for feature in features]


def test_passages_and_phrases_are_cut_at_code_points_and_markup_stays_text(visit, client):
    text = f"{'🙂' * 40} {SAMPLES['Partly machine-written']} {MARKUP} {'🙂' * 40}"
    page = visit()
    check(page, text)
    verdict = client.post("/classify", json={"text": text, "explain": True}).json()
    for tag, spans in (("mark", verdict["passages"]), ("u", verdict["phrases"])):
        expected = [
            text[span["start"] : span["end"]] for span in sorted(spans, key=lambda span: span["start"])
        ]
        assert page.locator(tag).all_text_contents() == expected != []
    assert page.text_content("#article") == text
    assert page.locator("#article :not(mark, u)").count() == 0


def test_every_finding_has_a_headline_of_its_own(visit):
    findings = visit().evaluate("async () => (await import('./static/wording.js')).FINDINGS")
    assert set(findings) == set(get_args(Finding))
    assert len({finding["headline"] for finding in findings.values()}) == len(findings)


def test_the_list_and_an_opened_row_agree(visit):
    page = visit()
    page.get_by_role("button", name="All, as a list").click()
    page.locator("#table").wait_for()
    headlines = column(page, 3)
    assert dict(zip(column(page, 2), headlines, strict=True))["By a person"] == "No clear sign of a fake"
    for place, headline in enumerate(headlines):
        open_row(page, place)
        assert page.inner_text("#headline") == headline
        page.click("#back")


def test_a_verdict_is_outdated_by_another_text_or_setting_and_names_its_settings(visit):
    page = visit()
    check(page, NEWS)
    assert page.is_hidden("#outdated") and not page.text_content("#result .unusual")
    page.fill("#text", HUMAN)
    assert "not for the text" in page.inner_text("#outdated")
    page.fill("#text", NEWS)
    assert page.is_hidden("#outdated")

    page.click("#toggle-settings")
    page.fill("#threshold", "99.9999999")
    page.uncheck("#ngram")
    assert "settings have changed" in page.inner_text("#outdated")
    page.click("#again")
    page.locator("#outdated").wait_for(state="hidden")
    assert page.inner_text("#result .unusual") == "Not checked for word salad. Flagging from 99.9999999%."
    assert page.inner_text("#line") == f"{page.inner_text('#probability')}, below your line of 99.9999999%"
    assert "evidence" not in page.inner_text("#chance")


def test_checking_again_from_a_row_scores_its_whole_list_with_the_new_settings(visit):
    page = visit()
    upload(page, {"desk.csv": table(["text"], [NEWS], [HUMAN])})
    open_row(page, 0)
    page.click("#toggle-settings")
    page.fill("#threshold", "0")
    page.click("#again")
    page.locator("#table").get_by_text("Flagging from 0%").wait_for()
    assert "2 flagged" in page.inner_text("#table-summary")


def test_short_text_is_not_judged_and_an_error_removes_the_last_verdict(visit):
    page = visit()
    check(page, BRIEF)
    assert page.inner_text("#headline") == "Too short to judge"
    assert "%" not in page.inner_text("#result")
    check(page, "?!")
    assert "no words" in page.inner_text("#problem")
    assert page.is_hidden("#result")


def test_errors_speak_to_editors(visit, small):
    page = visit(small)
    check(page, FRENCH)
    assert page.inner_text("#problem") == "This looks like French. Copydesk reads English and Spanish."
    upload(page, {"desk.csv": table(["text"], *[[BRIEF]] * 4)})
    assert page.inner_text("#problem").endswith("the limit is 3. Split it into smaller parts.")
    upload(page, {"bare.csv": table([1, NEWS], [2, HUMAN])})
    assert "Add a row of headings" in page.inner_text("#problem")
    page.click("#toggle-settings")
    page.select_option("#language", "es")
    check(page, NEWS)
    assert (
        page.inner_text("#problem") == "This looks like English. In Settings, set “Language” to “Detect it”."
    )


def test_a_dropped_web_page_shows_its_article(visit):
    paragraphs = "".join(f"<p>{line}</p>" for line in NEWS.split("\n\n"))
    content = (
        f"<html><body><nav><a href='/'>Horoscopes</a></nav><article>{paragraphs}</article></body></html>"
    )
    page = visit()
    transfer = page.evaluate_handle(
        "(content) => { const t = new DataTransfer(); t.items.add(new File([content], 'a.html')); return t }",
        content,
    )
    page.dispatch_event("#text", "drop", {"dataTransfer": transfer})
    page.locator("#result").wait_for()
    assert page.text_content("#origin") == "a.html"
    assert page.text_content("#article").split() == NEWS.split()


def test_a_table_sorts_explains_and_downloads_without_scoring_again(visit):
    page = visit()
    rows = [("Title", "Text"), ("=1+1", "?!"), (MARKUP, NEWS), ("Brief", BRIEF)]
    upload(page, {"desk.csv": table(*rows)})
    assert "1 flagged, 1 too short to judge, 1 could not be checked" in page.inner_text("#table-summary")
    assert column(page, 1) == ["3", "2", "4"]
    page.click("th[data-key=words] button")
    assert column(page, 1) == ["4", "3", "2"]
    page.click("th[data-key=words] button")
    assert column(page, 2)[:2] == [MARKUP, "Brief"]

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    with page.expect_download() as download:
        page.click("#download")
    assert asked and not any("classify" in url for url in asked)
    assert download.value.suggested_filename == "desk-copydesk.csv"
    saved = saved_rows(download.value)
    assert [row["Title"] for row in saved] == ["'=1+1", MARKUP, "Brief"]
    assert [row["finding"] for row in saved] == ["", "generated", "too_short"]

    probability = column(page, 5)[0]
    open_row(page, 0)
    assert (page.text_content("#origin"), page.text_content("#article")) == ("Row 3 of desk.csv", NEWS)
    assert page.inner_text("#probability") == probability


def test_several_files_are_one_list_with_progress(visit, small):
    page = visit(small)
    release = hold(page, "**/classify/batch")
    pick(page, {"a.csv": table(["text"], *[[BRIEF]] * 3), "b.txt": NEWS.encode(), "c.doc": b"old"})
    for done in (0, 3):
        page.get_by_text(f"Checked {done} of 4 articles").wait_for()
        assert page.evaluate("document.querySelector('progress').value") == done / 4
        release()
    settle(page)
    assert page.inner_text("#table-title") == "3 files"
    assert "c.doc\nCopydesk does not read this kind of file" in column(page, 2)[-1]
    with page.expect_download() as download:
        page.click("#download")
    assert [row["source"] for row in saved_rows(download.value)] == [
        "a.csv:2",
        "a.csv:3",
        "a.csv:4",
        "b.txt",
        "c.doc",
    ]


def test_the_column_and_sheets_are_named_and_another_column_can_be_picked(visit):
    heading = "The copy as the  writer filed it, before any edits were made"
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "March"
    for sheet, gap in ((book.active, 2), (book.create_sheet("April"), 0)):
        for row in [*[[]] * gap, ["Body", heading], [NEWS, HUMAN]]:
            sheet.append(row)
    book.save(file)
    page = visit()
    upload(page, {"desk.xlsx": file.getvalue()})
    assert page.inner_text("#columns span") == "Read the column “Body” of the sheets “March” and “April”."
    assert column(page, 1) == ["4", "2"]
    page.reload()
    page.select_option("#columns select", index=1)
    page.get_by_role("button", name="Use this column").click()
    settle(page)
    assert "before any edits were made” of the sheets" in page.inner_text("#columns span")
    open_row(page, 0)
    assert page.text_content("#origin") == "Row 4 of desk.xlsx, sheet “March”"
    assert page.text_content("#article") == HUMAN


def test_an_unknown_column_is_asked_for(visit):
    page = visit()
    upload(page, {"desk.csv": table(("Slug", "Copy"), ("a", NEWS), ("b", HUMAN))})
    assert page.inner_text("#columns span") == "Which column holds the articles?"
    page.select_option("#columns select", "Copy")
    page.get_by_role("button", name="Use this column").click()
    settle(page)
    assert column(page, 3) == ["Flagged as machine-written", "No clear sign of a fake"]


def test_reload_and_back_keep_the_text_the_settings_and_the_place_in_the_list(visit, server):
    page = visit()
    page.fill("#text", "My own draft")
    page.click("#toggle-settings")
    page.fill("#prior", "20")
    page.uncheck("#fabricated")
    upload(page, {"desk.csv": table(["text"], *([f"Item {number}: {BRIEF}"] for number in range(60)))})
    page.click("th[data-key=index] button")
    page.click("th[data-key=index] button")
    open_row(page, 50)

    page.route("**/classify**", lambda route: route.abort())
    page.reload()
    page.locator("#headline:focus").wait_for()
    assert page.text_content("#origin") == "Row 11 of desk.csv"
    page.goto(f"{server}/health")
    page.go_back()
    page.click("#back")
    opened = page.locator("tr[aria-current]:has(:focus)")
    assert "Item 9:" in opened.inner_text()
    assert 0 < opened.bounding_box()["y"] < page.viewport_size["height"]
    assert column(page, 1)[:2] == ["61", "60"]
    assert (page.input_value("#text"), page.input_value("#prior")) == ("My own draft", "20")
    assert not page.is_checked("#fabricated") and page.is_hidden("#outdated")


def test_a_list_too_large_to_keep_works_until_a_reload_which_says_so(visit):
    page = visit()
    upload(page, {"desk.csv": table(["text", "notes"], *[[BRIEF, "x" * 2**20]] * 9)})
    open_row(page, 0)
    page.go_back()
    page.locator("#table").wait_for()
    page.reload()
    page.get_by_text("too large to keep").wait_for()


def test_opening_a_row_cancels_neither_the_csv_nor_another_file(visit):
    page = visit()
    upload(page, {"first.csv": table(["text"], [NEWS], [BRIEF])})
    release = hold(page, "**/page/*")
    with page.expect_request("**/page/csv"):
        page.click("#download")
    pick(page, {"second.csv": table(["text"], [BRIEF], [BRIEF], [BRIEF])})
    page.get_by_text("Reading second.csv").wait_for()
    open_row(page, 0)
    with page.expect_download() as download:
        release()
    assert len(saved_rows(download.value)) == 2
    release()
    settle(page)
    assert page.inner_text("#table-title") == "second.csv"


def test_a_server_that_hangs_can_be_cancelled_and_is_given_up_on(visit, small, metric, wait_until):
    page = visit(small)
    page.clock.install()
    page.fill("#text", NEWS)
    with hanging(small):
        page.click("#check")
        wait_until(lambda: metric(small, "copydesk_queue_requests") == 1)
        page.locator("#jobs button").click()
        wait_until(lambda: metric(small, "copydesk_queue_requests") == 0)
        assert page.is_hidden("#jobs p") and page.is_hidden("#problem")
        with page.expect_request("**/classify"):
            page.click("#check")
        page.clock.fast_forward("03:01")
        page.get_by_text("gave no answer in 3 minutes").wait_for()
    wait_until(lambda: metric(small, "copydesk_queue_requests") == 0)


def test_an_overloaded_service_is_waited_for(visit, small, metric, wait_until):
    page = visit(small)
    page.fill("#text", NEWS)
    with ThreadPoolExecutor() as threads, hanging(small):
        threads.submit(httpx.post, f"{small}/classify", json={"text": BRIEF}, timeout=60)
        wait_until(lambda: metric(small, "copydesk_queue_requests") == 1)
        with page.expect_response("**/classify") as first:
            page.click("#check")
        assert first.value.status == 429
        page.get_by_text("The server is busy").wait_for()
    page.get_by_text("Flagged as machine-written").wait_for()


def test_a_server_that_stays_busy_is_given_up_on(visit):
    page = visit()
    page.route("**/classify", lambda route: route.fulfill(status=429, headers={"Retry-After": "0.001"}))
    check(page, NEWS)
    assert "still busy" in page.inner_text("#problem")


@pytest.mark.tools
def test_it_works_behind_haproxy_under_a_prefix(visit, server, monkeypatch):
    root = Path(__file__).parents[2]
    monkeypatch.syspath_prepend(root / "benchmarks")
    documented = (root / "docs" / "page.md").read_text("utf-8").partition("```text\n")[2].partition("```")[0]
    rules = "http-request deny unless { path_beg /desk /ready }\n" + documented
    with importlib.import_module("replica").proxy_over([httpx.URL(server).port], rules=rules) as proxy:
        page = visit(f"{proxy}/desk")
        page.get_by_role("button", name="All, as a list").click()
        open_row(page, 0)
        page.reload()
        page.click("#back")
        with page.expect_download() as download:
            page.click("#download")
        assert [row["title"] for row in saved_rows(download.value)] == list(SAMPLES)
        assert page.url == f"{proxy}/desk/"


def test_the_key_is_asked_for_until_right_and_a_large_file_is_refused(visit, start_server):
    page = visit(start_server(COPYDESK_API_KEY="right", COPYDESK_MAX_BODY_BYTES=2**20))
    page.locator("dialog").get_by_role("button", name="Cancel").click()
    page.get_by_text("without this server's key").wait_for()
    page.fill("#text", NEWS)
    page.click("#check")
    page.locator("#key").fill("wrong")
    page.keyboard.press("Enter")
    page.get_by_text("That key was refused").wait_for()
    page.keyboard.type("right\n")
    page.locator("#result").wait_for()

    page.reload()
    page.set_input_files("#file", {"name": "big.txt", "mimeType": "text/plain", "buffer": b"a " * 2**20})
    page.locator("#problem").wait_for()
    assert "has 2 MiB and the limit is 1 MiB" in page.inner_text("#problem")


def test_it_fits_a_small_phone_in_the_dark(visit):
    page = visit(viewport={"width": 320, "height": 640}, color_scheme="dark", is_mobile=True)
    page.click("#toggle-settings")
    upload(page, {"n" * 80 + ".csv": table(["text", "c" * 80], [f"{'w' * 200} {NEWS}", ""], [NEWS, ""])})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    open_row(page, 0)
    page.locator("#kinds > [open]").get_by_text("Details").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 27)"
