"""The way of a new user, from a raw spreadsheet to a download of approved texts."""

import re

from playwright.sync_api import expect

from .steps import (
    SHEETS,
    WORKBOOK,
    approve_rules,
    button,
    downloaded,
    downloaded_texts,
    photograph,
    pick_word,
    row,
    run,
    tab_to,
    table,
)

DROP = """([selector, name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector(selector).dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
OVERFLOWING = """() => [...document.querySelectorAll("html, .scroller, .card, dialog[open]")]
    .filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.id || it.className || it.tagName)"""


def test_by_mouse(page, planner, python):
    page.goto(planner.url)
    expect(page.locator("#upload")).to_be_visible()
    page.evaluate(DROP, [".drop", WORKBOOK.name, list(WORKBOOK.read_bytes())])
    page.locator("#sheet").select_option("Examples")
    expect(page.locator("#columns")).to_contain_text("Halvern Foods")
    expect(page.get_by_label("Story holds the texts")).to_be_checked()
    page.get_by_label("Desk is a field").uncheck()
    page.get_by_label("Language of the texts").fill("en-US")
    photograph(page, "examples")
    button(page, "Train").click()

    expect(page.locator("#report")).to_contain_text(re.compile(r"\d+ of 60 examples are said"))
    settings = python.model("earnings").describe().settings
    assert (settings.language, settings.fields[0], len(settings.fields)) == ("en-US", "company", 8)
    photograph(page, "report")
    page.get_by_role("link", name="See the rules beside the rows").click()
    expect(page.locator("#rows-state")).to_contain_text("The first 60 examples: 0 approved")
    page.evaluate(DROP, ["#rows", WORKBOOK.name, list(WORKBOOK.read_bytes())])
    page.locator("#row-sheet").select_option("New rows")
    expect(page.locator("#rows-state")).to_contain_text("12 rows of earnings.xlsx: 0 approved")
    button(page, "Download approved texts").click()
    expect(page.locator("#problem")).to_contain_text("No row has an approved text yet")

    field = pick_word(page, "fell")
    field.fill(field.input_value().replace("fell", "slipped"))
    expect(page.locator("#rows ins").first).to_contain_text("slipped")
    expect(page.locator("#words")).to_contain_text("slipped")
    photograph(page, "workbench")
    approve_rules(page)
    expect(page.locator("#rows-state")).to_contain_text("12 approved")

    name, texts = downloaded_texts(page)
    assert name == "earnings-texts.csv" and {it["trust"] for it in texts} == {"approved"}
    assert any("slipped" in it["text"] for it in texts)
    flags = ["--sheet=New rows", "--trust=approved", "--output=csv", f"--server={planner.address}"]
    assert texts == table(run("generate", "earnings", WORKBOOK, *flags).removeprefix("\ufeff"))


def test_by_keyboard(page, planner):
    def press(element, key="Tab"):
        tab_to(page, element, key)
        page.keyboard.press("Enter")

    def choose(label, path, key="Tab"):
        tab_to(page, page.get_by_label(label, exact=True), key)
        with page.expect_file_chooser() as chooser:
            page.keyboard.press("Space")
        chooser.value.set_files(path)

    # Playwright catches choosers only while something listens, and a key press can overtake a new listener.
    page.on("filechooser", lambda _: None)
    page.goto(planner.url)
    choose("Examples", SHEETS / "moebel/train.csv")
    tab_to(page, page.get_by_label("montiert is a field"))
    tab_to(page, page.get_by_label("Language of the texts"))
    page.keyboard.type("de-DE\n")
    expect(page.locator("#run-state")).to_contain_text("Trained for")
    press(page.get_by_role("link", name="See the rules beside the rows"))

    expect(page.locator("#rules-title")).to_be_focused()
    press(page.get_by_role("link", name="Skip to the rows"))
    choose("Choose rows", SHEETS / "moebel/test.csv")
    expect(page.locator("#rows-state")).to_contain_text("30 rows of test.csv:")
    press(button(page, "Row 2"))
    words = page.locator("#words button")
    tab_to(page, words.first)
    for _ in range(words.all_inner_texts().index("cm")):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    field = page.locator(".wording.lit .say")
    expect(field).to_be_focused()
    edited = field.input_value().replace(" cm", " Zentimeter")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(edited)
    expect(row(page, 2).locator("ins")).to_contain_text("Zentimeter")
    expect(page.locator("#words")).to_contain_text("Zentimeter")
    page.keyboard.press("Escape")
    expect(button(page.locator("#words"), "Zentimeter")).to_be_focused()

    press(page.get_by_role("link", name="Skip to the rules"), "Shift+Tab")
    press(button(page, "Approve these rules…"))
    expect(button(page, "Apply")).to_be_enabled()
    press(button(page, "Apply"))
    expect(page.locator("#rows-state")).to_contain_text("30 approved")
    press(page.get_by_role("link", name="Skip to the rows"), "Shift+Tab")
    _, text = downloaded(page, lambda: press(button(page, "Download approved texts")))
    assert "160 Zentimeter" in table(text)[0]["text"]


def test_nothing_scrolls_sideways_on_a_phone(page, open_sheet):
    def assert_fits(name):
        photograph(page, f"phone-{name}")
        assert page.evaluate(OVERFLOWING) == [], name

    page.set_viewport_size({"width": 360, "height": 740})
    open_sheet("moebel")
    field = pick_word(page, "cm")
    page.locator("details").evaluate_all("all => all.forEach((it) => (it.open = true))")
    assert_fits("rules")
    button(page, "Retype…").click()
    assert_fits("retype")
    page.keyboard.press("Escape")
    assert_fits("row")
    field.fill("{" + "a_very_long_name" * 5 + "}")
    expect(page.locator("#faults")).to_be_visible()
    button(page, "Edit as a file").click()
    assert_fits("file")
    page.get_by_role("link", name="Report").click()
    page.get_by_text("Columns", exact=True).click()
    assert_fits("report")
    page.get_by_role("link", name="Examples").click()
    page.get_by_label("Examples", exact=True).set_input_files(SHEETS / "moebel/train.csv")
    expect(page.locator("#columns")).to_be_visible()
    assert_fits("examples")
