"""The page, in headless Chromium."""

import csv
import shutil

import openpyxl
import pytest
from support.commands import run
from support.serving import MODEL, serving

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="it needs Chromium")

ROWS = [
    ["name", "mayor", "founded", "area (km2)"],
    ["Tarnwick", "Ola Velmor", 1921, 52.5],
    ["Ur 🙂", "Ida Brann", None, 7],
    ["Eskby", "Per Holm", 1650, 19],
]
PASTED = "\n".join("\t".join(str(cell or "") for cell in row) for row in ROWS)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with serving("-m", MODEL, SOCKEYE_GRAPH_TOKEN="secret") as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        browser.address = f"http://127.0.0.1:{server.port}/"
        yield browser


@pytest.fixture
def page(browser):
    page, errors = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(browser.address)
    page.wait_for_selector("body[data-ready]")
    page.evaluate("sessionStorage.token = 'secret'")
    yield page
    page.context.close()
    assert not errors


def shows(page, selector, words):
    page.locator(selector, has_text=words).first.wait_for()


def paste(page, text=PASTED):
    page.fill("#input", text)
    page.click("#read")
    shows(page, "#data-status", "Pasted data")


def saved(page, button, folder):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def suggest(page, number, text):
    page.click(f"#rewrite-{number}")
    page.fill("#preview textarea", text)
    page.click("text=Suggest a sentence")
    page.locator(".suggestion code").first.wait_for()


def reload(page):
    page.reload()
    page.wait_for_selector("body[data-ready]")


def test_from_pasting_to_the_saved_files(page, write, tmp_path):
    paste(page)
    page.hover(".value:text('Ida Brann')")
    shows(page, "#preview [role=status]", "mayor: Ida Brann")
    draft = page.input_value("#wording")
    page.fill("#wording", 'wording: 1\nphrases:\n  mayor: "is led by {}"\n')
    shows(page, "#preview li", "is led by Ida Brann")
    page.click("#run")
    shows(page, "#results-status", "3 texts")

    page.fill("#wording", 'wording: 1\nphrases:\n  mayor: "is led by {"\n')
    shows(page, "#wording-error[role=alert]", "Line 3 of the wording")
    page.click("#run")
    shows(page, "#results-error", "Line 3 of the wording")
    assert page.inner_text("#gutter .fault") == "3"
    assert all("is led by Ida Brann" in page.inner_text(part) for part in ("#preview", "#results"))

    page.fill("#wording", draft)
    page.locator("#wording-error:empty").wait_for(state="attached")
    suggest(page, 1, "Ola Velmor runs Tarnwick, which dates from 1921 and covers 52.5 square kilometres.")
    assert page.input_value("#wording") == draft and "Per Holm runs Eskby" in page.inner_text(".trial")
    page.click("text=Accept for all rows")
    for shown in ("Per Holm runs", "mayor is Per Holm", "Per Holm runs"):
        shows(page, "#preview li p", shown)
        page.click("#undo")
    page.click("#undo")
    page.click("#copy")
    shows(page, "#results-status", "Copied 3 lines")
    texts = page.evaluate("navigator.clipboard.readText()").split("\n")
    assert texts[2] == "Per Holm runs Eskby, which dates from 1650 and covers 19 square kilometres."

    reload(page)
    assert page.locator("#results li").all_inner_texts() == texts
    with saved(page, "#save-csv", tmp_path).open(encoding="utf-8-sig") as table:
        assert [row["text"] for row in csv.DictReader(table)] == texts
    assert run("translate", "-i", write(PASTED), "--wording", saved(page, "#save-wording", tmp_path)).lines == texts


def test_from_a_workbook_to_a_workbook(page, write, tmp_path):
    book = openpyxl.Workbook()
    for row in [["title", "pages"], ["Dune", 412]]:
        book.active.append(row)
    towns = book.create_sheet("Towns")
    for row in ROWS:
        towns.append(row)
    book.save(tmp_path / "book.xlsx")
    page.set_input_files("#file", tmp_path / "book.xlsx")
    shows(page, "#preview li", "Dune")
    page.select_option("#sheet", "Towns")
    shows(page, "#data-status", "3 rows")
    page.uncheck("[aria-label='Say area (km2)']")
    page.locator("#preview li", has_text="52.5").wait_for(state="detached")
    page.select_option("[aria-label='Type of founded']", "number")
    page.wait_for_function("() => document.getElementById('wording').value.match(/founded: .*number/)")
    page.select_option("#subject", "mayor")
    page.locator("[aria-label='Say name']").wait_for()
    assert "The name of Ola Velmor is Tarnwick" in page.inner_text("#preview li p")

    own = 'wording: 1\nskip: [founded, area]\nsentences:\n  - "={mayor} leads {name}."\n'
    page.set_input_files("#wording-file", write(own, "own.yaml"))
    shows(page, "#preview li", "Per Holm leads Eskby")
    header, first, *_ = openpyxl.load_workbook(saved(page, "#save-xlsx", tmp_path))["Towns"].rows
    text = first[[cell.value for cell in header].index("text")]
    assert (text.value, text.data_type, first[2].value) == ("=Ola Velmor leads Tarnwick.", "s", 1921)


def test_own_texts_are_checked_and_markup_stays_text_at_360_pixels(page):
    markup = "<img src=x onerror=document.title=1>"
    page.set_viewport_size({"width": 360, "height": 640})
    paste(page, f"name,motto {markup},area\nUr 🙂,{markup},5")
    page.click("#run")
    shows(page, "#results li", markup)
    page.fill("#own", f"Ur 🙂 has the motto {markup} and an area of 77.")
    page.click("#check")
    shows(page, "#verdicts mark", "77")
    assert "Row 1: wrong" in page.inner_text("#verdicts") and markup in page.inner_text("#preview")
    assert not page.locator("img").count() and page.title() == "sockeye-graph"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_errors_speak_of_the_page_and_the_keyboard_is_enough(page):
    page.evaluate("sessionStorage.clear()")
    page.press("#read", "Enter")
    shows(page, "#data-error", "Paste some rows first")
    page.fill("#input", 'name,area\nUr,"5')
    page.press("#read", "Enter")
    for message, token in (("A token is needed", "wrong"), ("That token is wrong", "secret")):
        shows(page, "#token-error", message)
        page.fill("#token:focus", token)
        page.keyboard.press("Enter")
    shows(page, "#data-error", "Line 2 of the data")
    assert not any(mark in page.inner_text("#data-error") for mark in ("--", "<input>"))


def test_cancel_keeps_the_earlier_texts(page):
    paste(page)
    page.click("#run")
    shows(page, "#results-status", "3 texts")
    page.route("**/translate", lambda _: None)  # is never answered
    page.click("#run")
    page.click("#cancel")
    shows(page, "#results-status", "Cancelled")
    assert page.locator("#results li").count() == 3


def test_no_step_loses_a_wording_or_a_half_typed_text(page, write):
    paste(page)
    page.set_input_files("#wording-file", write('phrases:\n  mayor: "is led by {}"\n', "own.yaml"))
    shows(page, "#wording-status", "Opened")
    wording = page.input_value("#wording")
    assert "is led by" in wording and "founded:" in wording
    page.click("#rewrite-3")
    page.fill("#preview textarea", "Half a")

    other = page.context.new_page()
    other.goto(page.url)
    other.wait_for_selector("body[data-ready]")
    other.evaluate("sessionStorage.token = 'secret'")
    paste(other, "title,pages\nDune,412")

    page.fill("#input", PASTED + "\nOsk\tAda Hill\t1700\t3")
    assert page.is_hidden("#preview") and page.is_visible("#outdated")
    page.click("#read")
    shows(page, "#data-status", "4 rows")
    reload(page)
    assert (page.input_value("#wording"), page.input_value("#preview textarea")) == (wording, "Half a")
    reload(other)
    assert "pages" in other.input_value("#wording")


def test_copied_texts_line_up_with_the_rows_and_are_no_formulas(page):
    paste(page, "name,area\n=Ur,5\n,\nEskby,19")
    page.fill("#wording", 'name: "{name}"\nsentences:\n  - "{name} covers {area}."\n')
    page.click("#copy")
    shows(page, "#results-status", "Copied 3 lines")
    assert page.evaluate("navigator.clipboard.readText()") == "'=Ur covers 5.\n\nEskby covers 19."


def test_any_column_is_checked_and_what_is_out_of_date_goes(page):
    paste(page, "name,area,secret,blurb\nUr,5,x1,Ur has an area of 5.\nEskby,19,y2,Eskby has an area of 91.")
    page.uncheck("[aria-label='Say secret']")
    page.locator("#preview li", has_text="x1").wait_for(state="detached")
    page.select_option("#text-column", "blurb")
    page.route("**/check", lambda route: route.abort(), times=1)
    page.click("#check")
    shows(page, "#check-error", "did not answer")
    page.click("#run")
    page.locator("#check-error:empty").wait_for(state="attached")
    page.click("#check")
    shows(page, "#check-status", "1 right, 0 unsure, 1 wrong")
    page.check("[aria-label='Say secret']")
    page.locator("#verdicts:empty").wait_for(state="attached")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('@prefix a: <http://a.example/> .\na:b a:c "d .', "Turtle"),
        ('[{"name": "Ur", }]', "JSON"),
        ('a,b\n1,"2', "quot"),
    ],
)
def test_broken_data_gives_its_cause(page, text, cause):
    page.fill("#input", text)
    page.click("#read")
    shows(page, "#data-error", cause)
