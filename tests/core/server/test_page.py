"""The page, in a real browser."""

import csv
import json
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from servers import TOKEN

from lcp_core import mark

TEXT = "The court quashed the writ, and the obsequious clerk quashes writs."
PHONE = {"width": 320, "height": 640}

expect.set_options(timeout=60_000)


@pytest.fixture
def page(page, server):
    page.goto(str(server.base_url))
    expect(page.get_by_label("Language")).to_have_value("en")
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def submit(page, text=TEXT):
    page.get_by_label("Paste a text").fill(text)
    button(page, "Mark hard words").click()


def marked(page, text=TEXT):
    submit(page, text)
    expect(page.locator("#marked")).to_have_text(text)
    return page.locator("#marked").get_by_role("button")


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).press("Enter")
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def test_it_shows_the_librarys_marks_for_the_level_or_the_threshold(page):
    def words(**audience):
        return [found["text"] for found in mark(TEXT, **audience)]

    hard = marked(page)
    expect(hard).to_have_text(words(level="B1"))
    (summary,) = mark(TEXT, level="B1", summary=True)
    expect(page.locator("#summary dd")).to_contain_text(
        [str(summary[key]) for key in ("level", "words", "hard")]
    )
    page.get_by_label("B2 Upper").check()
    expect(hard).to_have_text(words(level="B2"))
    page.get_by_label("Other").check()
    expect(hard).to_have_text(words())
    page.get_by_role("slider").press("End")
    expect(hard).to_have_text(words(threshold=float(page.locator("#threshold-value").inner_text())))
    assert hard.count() < len(words())


def test_only_the_newest_request_is_shown_and_none_is_sent_twice(page, server):
    waiting = []
    page.route("**/report", lambda route: waiting.append(route))
    submit(page, "A long obsequious text.")
    button(page, "Mark hard words").dblclick()
    submit(page, "A short writ.")
    while len(waiting) < 2:
        page.wait_for_timeout(10)
    for route in reversed(waiting):
        route.fulfill(json=server.post("/report", json=route.request.post_data_json).json())
        expect(page.locator("#marked")).to_have_text("A short writ.")
    button(page, "Mark hard words").click()
    page.evaluate("fetch('health')")
    expect(page.locator("#marked")).to_have_text("A short writ.")
    expect(page.get_by_role("alert")).to_be_hidden()
    assert [route.request.post_data_json["text"] for route in waiting] == [
        "A long obsequious text.",
        "A short writ.",
    ]


def test_an_error_stays_when_the_slider_moves(page):
    page.get_by_label("Other").check()
    marked(page)
    submit(page, " ")
    page.get_by_label("Paste a text").fill(TEXT)
    page.get_by_role("slider").press("ArrowRight")
    page.get_by_label("A2").check()
    expect(page.get_by_role("alert")).to_contain_text("nothing to mark")
    expect(page.locator("#marked")).to_be_hidden()


def test_a_failure_says_what_to_do(page):
    for answer, said in [
        (lambda route: route.abort("connectionrefused"), "that the server is running"),
        (lambda route: route.fulfill(status=503, headers={"Retry-After": "2"}), "busy. Try again"),
        (lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), "cannot be reached"),
    ]:
        page.route("**/report", answer, times=1)
        submit(page)
        expect(page.get_by_role("alert")).to_contain_text(said)
    marked(page)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_wrong_token_is_called_wrong(page, deployed):
    page.goto(f"{deployed.base_url}/words/")
    expect(page.get_by_role("alert")).to_contain_text("needs its token")
    expect(page.get_by_label("Server token")).to_be_focused()
    page.keyboard.type("wr\u014dng\n")
    expect(page.get_by_role("alert")).to_contain_text("That token is wrong")
    page.get_by_label("Server token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(button(page, "ferocious")).to_be_visible()


def test_a_chapter_is_one_stop_with_arrow_keys_inside(page):
    hard = marked(page, f"{TEXT} " * 50)
    button(page, "Print").focus()
    for key, place in [
        ("Tab", 0),
        ("ArrowRight", 1),
        ("End", -1),
        ("ArrowLeft", -2),
        ("Home", 0),
        ("ArrowDown", 1),
    ]:
        page.keyboard.press(key)
        expect(hard.nth(place)).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_label("Add simpler words")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#word")).to_have_text("writ")
    page.keyboard.press("Tab")
    expect(button(page, "Close")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#details")).to_be_hidden()
    expect(hard.nth(1)).to_be_focused()


def test_a_word_opens_with_its_features_described_and_folded(page, store):
    marked(page)
    button(page, "writ").click()
    found = mark(TEXT, level="B1")[1]
    expect(page.locator("#word-level")).to_have_text(found["level"])
    expect(page.locator("#reasons li")).to_have_text(found["reasons"], ignore_case=True)
    expect(page.locator("#definition")).to_contain_text("legal document")
    expect(page.get_by_role("row")).to_have_count(0)
    page.get_by_text("Measurements").click()
    (column,) = store.features().at["scrabble", "columns"]
    expect(page.get_by_role("row", name=f"{column['description']} 7")).to_be_visible()
    expect(page.locator("#values")).not_to_contain_text(column["name"])


def test_simpler_words_are_in_the_panel_and_the_glossary(page):
    text = "A ferocious storm came."
    (found,) = mark(text, level="B1", suggest=True)
    marked(page, text).click()
    assert found["suggestions"]
    expect(page.locator("#simpler li")).to_have_text(found["suggestions"])
    assert "suggestions" not in downloaded(page, "Download glossary")[0]
    page.get_by_label("Add simpler words").check()
    assert downloaded(page, "Download glossary")[0]["suggestions"] == ", ".join(
        found["suggestions"]
    )
    expect(page.locator("#entries")).to_contain_text(found["suggestions"][0])


def test_on_a_phone_the_panel_leaves_its_word_in_sight_and_closes(page):
    page.set_viewport_size(PHONE)
    hard = marked(page, f"{TEXT} " * 10)
    for word in (hard.first, hard.nth(12), hard.last):
        word.evaluate("node => node.scrollIntoView(false)")
        word.click()
        box, panel = word.bounding_box(), page.locator("#details").bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= panel["y"] < PHONE["height"]
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        button(page, "Close").click()
        expect(page.locator("#details")).to_be_hidden()


def test_a_known_word_is_remembered_in_all_its_forms(page):
    marked(page)
    button(page, "quashes").click()
    button(page, "I know this word").click()
    expect(button(page, "writs")).to_be_focused()
    page.reload()
    expect(marked(page)).to_have_text(
        [found["text"] for found in mark(TEXT, level="B1", known=["quash"])]
    )
    assert "quash" not in [entry["lemma"] for entry in downloaded(page, "Download glossary")]
    page.get_by_text("Words you know (1)").click()
    button(page, "Mark quash again").click()
    expect(button(page, "quashed")).to_be_visible()


def test_text_stays_text_on_the_page_and_in_its_tables(page):
    text = "=1+1 \N{SLIGHTLY SMILING FACE} <img src=x onerror=alert(1)> the court <b>quashed</b> the writ, a writ."
    expect(marked(page, text).last).to_have_text("writ")
    assert page.locator("#marked img, #marked b").count() == 0
    last = downloaded(page, "Download table")[-1]
    assert (last["word"], last["sentence"]) == ("writ", f"'{text}")
    entry = downloaded(page, "Download glossary")[-1]
    assert (entry["lemma"], entry["count"], entry["sentence"]) == ("writ", "2", f"'{text}")
    assert "legal document" in entry["definition"]


def test_wrapped_lines_run_on_and_verse_does_not(page):
    prose = "The lawyers waited all day in the long cold hall until the court\nquashed the writ."
    verse = "\n\nThe clerk was obsequious\nand thin."
    hard = marked(page, prose + verse)
    assert page.locator("#marked").text_content() == prose.replace("\n", " ") + verse
    expect(hard).to_have_text([found["text"] for found in mark(prose + verse, level="B1")])


def test_a_file_is_dropped_or_chosen(page):
    dropped = page.evaluate_handle(
        "() => { const t = new DataTransfer(); t.items.add(new File(['A **writ**.'], 'a.md')); return t; }"
    )
    page.dispatch_event("textarea", "drop", {"dataTransfer": dropped})
    expect(page.locator("#marked")).to_have_text("A writ.")
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a file\u2026").click()
    chooser.value.set_files({"name": "b.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-cut"})
    expect(page.get_by_role("alert")).to_contain_text("b.pdf is damaged")
    expect(page.get_by_role("alert")).not_to_contain_text("--")
    button(page, "Remove the file").click()
    marked(page)


def test_a_language_without_levels_has_the_slider(page, server):
    """The server's answers for English stand in for another language's, which needs a download."""
    offer = server.get("/features").json() | {"languages": ["en", "es"]}
    spanish = offer | {
        "language": "es",
        "marking": offer["marking"] | {"levels": [], "threshold": 0.25},
    }
    page.route("**/features?language=", lambda route: route.fulfill(json=offer))
    page.route("**/features?language=es", lambda route: route.fulfill(json=spanish))
    page.reload()
    page.get_by_label("Language").select_option(label="Spanish")
    expect(page.get_by_role("slider")).to_be_visible()
    expect(page.get_by_label("B1")).to_be_hidden()
    page.route("**/report", lambda route: route.abort())
    with page.expect_request("**/report") as sent:
        submit(page, "Hola.")
    assert sent.value.post_data_json == {"text": "Hola.", "language": "es", "threshold": 0.25}


def test_it_prints_the_text_and_the_glossary_alone(page):
    marked(page).first.click()
    page.emulate_media(media="print", color_scheme="dark")
    printed = page.locator("body").inner_text()
    assert printed.startswith(TEXT)
    assert "legal document" in printed
    assert not any(control in printed for control in ("Paste", "Download", "I know", "API"))
    expect(button(page, "writ")).to_have_css("font-weight", "700")
    expect(page.locator("#entries dd").first).to_have_css("color", "rgb(0, 0, 0)")


@pytest.mark.parametrize(
    ("scheme", "size"),
    [("light", {"width": 1200, "height": 1400}), ("dark", PHONE)],
    ids=["light", "dark phone"],
)
def test_axe_finds_no_fault_in_any_state(page, scheme, size):
    def check():
        assert Axe().run(page).response["violations"] == []

    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    submit(page, "")
    check()
    page.get_by_label("A1").check()
    hard = marked(page, f"{TEXT} The village had a quiet harbour.")
    check()
    hard.first.click()
    button(page, "I know this word").click()
    page.get_by_text("Words you know").click()
    hard.first.click()
    page.get_by_text("Measurements").click()
    expect(page.get_by_role("row").first).to_be_attached()
    check()


def test_the_references_example_for_mark_has_the_default_threshold(page, server):
    page.goto(f"{server.base_url}/docs#/default/mark_mark_post")
    button(page, "Try it out").click()
    with page.expect_response("**/mark") as answered:
        button(page, "Execute").click()
    sent = json.loads(answered.value.request.post_data)
    assert (list(sent), answered.value.json()) == (["text"], mark(sent["text"]))


def test_the_report_is_one_page_and_keeps_text_as_text(cli, store, page):
    rows = store.read("sample", labels=True)[["sentence", "token", "complexity"]]
    rows.assign(
        sentence=rows["sentence"] + " <script>x()</script>", corpus=["<b>a", "b"] * 15
    ).to_csv("rows.csv")
    found = cli.json("evaluate", "rows.csv", "--report", "report.html")
    page.goto(Path("report.html").absolute().as_uri())
    assert page.locator("script, b").count() == 0
    assert (page.locator("svg").count(), page.locator("circle").count()) == (2, 30)
    expect(page.locator("table").first).to_contain_text(f"{found['intervals']['pearson'][0]:.4f}")
    expect(page.get_by_role("cell", name="aoa", exact=True)).to_be_visible()
    assert page.get_by_text("<script>x()</script>").count() == 20
