"""The rows, typed plans, and their texts."""

import json

from playwright.sync_api import expect

import sentplan

from .steps import (
    PLACES,
    PRICE_RULES,
    button,
    choose_file,
    choose_rows,
    downloaded_texts,
    many_places,
    photograph,
    prices,
    row,
    say,
    trained,
)

MARKUP = "<img src=x onerror=alert(1)>"
ARABIC = "مطعم الشام"
# How far from the left each of some words of an element are drawn. Nothing if the page has replaced it meanwhile.
LEFTS_OF = """(element, parts) => element.isConnected && parts.map((words) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(words));
    const [range, start] = [new Range(), walker.currentNode.data.indexOf(words)];
    range.setStart(walker.currentNode, start);
    range.setEnd(walker.currentNode, start + words.length);
    return range.getBoundingClientRect().left;
})"""


def assert_from_left_to_right(element, *parts):
    expect(element).to_contain_text(parts[0])
    while not (lefts := element.evaluate(LEFTS_OF, list(parts))):
        pass
    assert lefts == sorted(lefts), parts


def test_rows_are_numbered_filtered_and_downloaded_with_approved_texts_only(page, open_rules):
    open_rules(PRICE_RULES)
    choose_rows(page, ["Id,Place,Dollars", "=1+1,Fir,70", "b,Elm,20", "c,Oak,5", "d,Yew,200"])
    expect(page.locator("#rows-state")).to_have_text("4 rows of new.csv: 1 approved, 1 cannot be said.")
    numbers = page.locator("#rows .number")
    expect(numbers).to_have_text(["2", "3", "4", "5"])
    photograph(page, "rows")
    page.get_by_label("Most doubtful first").check()
    expect(numbers).to_have_text(["5", "4", "3", "2"])
    for trust, shown in [("approved", ["2"]), ("unsaid", ["5"]), ("unapproved", ["5", "4", "3"])]:
        page.get_by_label("Trust").select_option(trust)
        expect(numbers).to_have_text(shown)
    page.get_by_label("Doubt from").fill("0.1")
    expect(numbers).to_have_text(["5", "4"])

    name, saved = downloaded_texts(page)
    assert (name, saved[0]["Id"]) == ("new-texts.csv", "'=1+1")
    assert [(it["text"], bool(it["error"])) for it in saved] == [("Fir charges 70 dollars.", False), *[("", True)] * 3]
    expect(page.locator("#news")).to_contain_text("4 rows, 1 with an approved text. The others have no text")

    choose_file(page.get_by_label("Choose rows"), "other.csv", ["town,population", "Ash,4"])
    expect(page.locator("#rows-state")).to_contain_text("other.csv")
    expect(page.locator("#rows")).not_to_contain_text("Fir")


def test_a_hundred_thousand_rows_with_a_few_ragged_ones(page, open_rules):
    open_rules(PRICE_RULES)
    rows = [f"{place},60" for place in many_places(100_000)]
    rows[7], rows[99_990] = "Oak", "Elm,60,one too many"
    choose_rows(page, ["place,dollars", *rows])
    expect(row(page, 2)).to_contain_text("Pa charges 60 dollars.")
    expect(page.locator("#rows-state")).to_have_text("100,000 rows of new.csv: 99,998 approved, 2 cannot be said.")
    button(page, "Show more").click()
    expect(page.locator("#more-rows")).to_contain_text("Showing 200 of 100,000")
    page.get_by_label("Trust").select_option("unsaid")
    expect(page.locator("#rows .number")).to_have_text(["9", "99992"])


def test_a_model_that_is_made_again_under_its_name_shows_nothing_of_the_old_one(page, planner, python):
    old = trained(python)
    revision = old.describe().revision
    page.goto(planner.url)
    button(page, "Row 1").click()
    expect(page.locator("#words")).to_have_text("Oak costs 20 dollars.")

    # No poll sees that the model is gone, and its name, revision and counts are all as before.
    held = []
    page.route("**/ListModels", lambda route: held.append(route))
    while not held:
        page.wait_for_timeout(20)
    old.delete()
    assert trained(python, examples=prices(verb="asks")).describe().revision == revision
    page.unroute("**/ListModels")
    expect(row(page, 1)).to_contain_text("Oak asks 20 dollars.")
    expect(page.locator("#wordings")).to_contain_text("asks")
    expect(page.locator("#rules-view")).not_to_contain_text("costs")


def test_a_second_plan_that_is_typed_while_the_first_is_answered_wins(page, open_rules):
    open_rules(PRICE_RULES)
    expect(page.locator("#wordings")).to_contain_text("charges")
    held = []
    page.route("**/Explain", lambda route: held.append(route), times=1)
    with page.expect_request("**/Explain"):
        say(page, "place=Oak, dollars=20")
    # The first letter takes two UTF-16 units, and spans count code points.
    say(page, "place=𠮷田, dollars=70")
    words = page.locator("#words button")
    expect(words).to_have_text(["𠮷田", "charges", "70", "dollars", "."])
    held[0].continue_()
    page.reload()
    expect(page.get_by_label("Plan", exact=True)).to_have_value("place=𠮷田, dollars=70")


def test_text_stays_text_and_a_value_of_the_other_direction_moves_nothing(page, planner, python):
    examples = [{**it, "text": it["text"].replace(" costs", ",")} for it in prices([ARABIC, MARKUP, *PLACES])]
    trained(python, "english", examples)
    trained(python, "hebrew", [{**it, "text": it["text"].replace("dollars", "דולר")} for it in prices(verb="עולה")])
    page.goto(planner.url)
    expect(row(page, 2)).to_contain_text(f"{MARKUP}, 21 dollars.")
    assert_from_left_to_right(row(page, 1).locator(".text"), ARABIC, "20", "dollars")
    button(page, "Row 1").click()
    assert_from_left_to_right(page.locator("#words"), ARABIC, "20", "dollars")
    button(page, "Retype…").click()
    page.get_by_role("textbox", name="The right text").fill(f"{ARABIC}: 20 dollars.")
    page.keyboard.press("Enter")
    assert_from_left_to_right(page.locator("#changes .ins").first, ARABIC, "20", "dollars")
    expect(page.locator("#changes")).to_contain_text(MARKUP)
    assert page.locator("main img, dialog img").count() == 0
    page.keyboard.press("Escape")

    page.locator("#model").select_option("hebrew")
    assert_from_left_to_right(row(page, 1).locator(".text"), "דולר", "20", "עולה", "Oak")


def test_a_model_that_needs_the_realizer(page, start, serve, root, restaurants, tmp_path, monkeypatch):
    """The realizer runs a stand-in for OpenCCG, which says a logical form by listing its predicates."""
    (tmp_path / "lib").mkdir()
    for name, content in [("lib/openccg.jar", ""), ("grammar", "mumble")]:
        (tmp_path / name).write_text(content)
    monkeypatch.setenv("JAVA_HOME", str(root / "tests/realizer/stand-in"))
    realizer = start("realizer", f"--openccg-home={tmp_path}", f"--grammar=g={tmp_path / 'grammar'}")
    planner = serve(f"--realizer={realizer.address}")
    with sentplan.connect(planner.address) as python:
        trained(python, "r", python.read_corpus(restaurants / "train.jsonl").examples[:12])

    page.goto(planner.url)
    first = json.loads((restaurants / "train.jsonl").read_text().splitlines()[0])
    expect(row(page, 1)).to_contain_text(first["plan"])
    expect(row(page, 1).locator(".text")).to_contain_text("Mill Pond Inn")
    button(page, "Row 1").click()
    page.locator("#derivation button").last.click()
    expect(page.locator(".wording.lit .say")).to_be_focused()
    photograph(page, "realizer")

    realizer.stop()
    button(page, "Row 2").click()
    expect(page.locator("#failure")).to_contain_text("realizer")
    expect(button(page, "Retype…")).to_be_hidden()


def test_without_a_realizer_such_a_model_shows_its_logical_forms(page, planner, python, restaurants):
    trained(python, "r", python.read_corpus(restaurants / "train.jsonl").examples[:12])
    page.goto(planner.url)
    expect(row(page, 1)).to_contain_text("(a logical form)")
    button(page, "Row 1").click()
    expect(page.locator("#caveats")).to_contain_text("need a realizer")
    expect(page.locator(".node[data-form]").first).to_be_visible()
    expect(button(page, "Retype…")).to_be_hidden()
