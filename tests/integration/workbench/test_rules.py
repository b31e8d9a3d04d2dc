"""Editing, approving and correcting rules."""

import re

from playwright.sync_api import expect

from sentplan.v1.correction_pb2 import Correction

from .steps import (
    PRICE_RULES,
    SHEETS,
    approve_rules,
    button,
    choose_file,
    choose_rows,
    downloaded,
    photograph,
    pick_word,
    row,
    run,
    wording,
)

ROWS = ["place,dollars", "Oak,5", "Elm,20", "Ash,40", "Fir,70", "Yew,200"]
# The middle of a word of an element.
MIDDLE_OF = """(element, word) => {
    const [range, start] = [new Range(), element.firstChild.data.indexOf(word)];
    range.setStart(element.firstChild, start);
    range.setEnd(element.firstChild, start + word.length);
    const { x, y, width, height } = range.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""


def rule_file(page):
    return downloaded(page, button(page, "Download the rule file").click)[1]


def test_an_edit_shows_the_rows_that_change_and_a_mistake_is_marked_in_place(page, open_rules):
    open_rules(PRICE_RULES)
    choose_rows(page, ROWS)
    page.mouse.click(*row(page, 5).locator(".text").evaluate(MIDDLE_OF, "charges"))
    charges = wording(page, "charges")
    expect(charges.get_by_label("Wording")).to_be_focused()
    button(page, "Row 5").click()

    state, condition = page.locator("#rows-state"), charges.get_by_label("Condition")
    condition.fill("dolars >= 50")
    expect(charges.locator(".fault")).to_contain_text(re.compile("dolars.*dollars"))
    expect(state).to_contain_text("Mend the mistakes")
    photograph(page, "mistake")
    button(page, "Approve these rules…").click()
    expect(page.locator("#problem")).to_contain_text("Nothing is approved")

    condition.fill("dollars >= 50")
    expect(state).to_contain_text("Your edits change 1 row.")
    expect(page.locator("#rows .ins")).to_have_text(["Yew charges 200 dollars."])
    expect(charges.locator(".fault")).to_be_hidden()
    button(wording(page, "costs just"), "Remove").click()
    button(page, "Add a wording to Costs").click()
    page.keyboard.insert_text("asks only")
    page.keyboard.press("Tab")
    page.keyboard.insert_text("dollars < 10")
    expect(page.locator("#rows .ins")).to_have_text(["Oak asks only 5 dollars.", "Yew charges 200 dollars."])
    button(page, "Download approved texts").click()
    expect(page.locator("#problem")).to_contain_text("Approve or discard your edits")

    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.reload()
    assert asked == ["beforeunload"]
    choose_rows(page, ROWS)
    expect(state).to_contain_text("Your edits change 2 rows.")
    expect(button(wording(page, "costs just"), "Restore")).to_be_visible()
    approve_rules(page)
    expect(state).to_have_text("5 rows of new.csv: 5 approved, 0 cannot be said.")
    assert '{ say = "asks only", when = "dollars < 10" }' in rule_file(page)


def test_the_file_can_be_downloaded_uploaded_and_edited_as_text(page, open_rules):
    open_rules(PRICE_RULES)
    choose_rows(page, ROWS)
    assert rule_file(page) == PRICE_RULES
    wording(page, "charges").get_by_label("Wording").fill("wants")
    choose_file(page.get_by_label("Upload a rule file"), "mine.toml", PRICE_RULES.replace('"charges"', "asks").encode())
    button(page.get_by_role("dialog", name="Replace your draft"), "Replace").click()
    expect(page.locator("#source .faulty")).to_contain_text("say = asks")
    photograph(page, "file")

    source = page.get_by_label("Rule file", exact=True)
    source.fill(PRICE_RULES.replace("charges", "asks"))
    expect(page.locator("#rows .ins")).to_have_text(["Fir asks 70 dollars."])
    button(page, "Row 5").click()
    button(page.locator("#words"), "asks").click()
    expect(source).to_be_focused()
    expect(page.locator("#source .lit")).to_contain_text('say = "asks"')
    button(page, "Edit as a file").click()
    expect(wording(page, "asks")).to_be_visible()

    button(page, "Discard edits").click()
    button(page.get_by_role("dialog"), "Discard").click()
    expect(wording(page, "charges")).to_be_visible()
    assert rule_file(page) == PRICE_RULES


def test_a_draft_never_overturns_a_rejection_from_another_tab(page, planner, open_sheet):
    model = open_sheet("earnings")
    field = pick_word(page, "rose")
    field.fill(field.input_value().replace("rose", "climbed"))
    expect(page.locator("#rows ins").first).to_contain_text("climbed")
    button(page, "Approve these rules…").click()
    expect(button(page, "Apply")).to_be_enabled()

    other = page.context.new_page()
    other.goto(planner.url)
    other.locator(".row", has=other.locator(".text", has_text="its guidance")).first.locator(".number").click()
    rejected = re.search(r"[^.]* its guidance\.", other.locator("#words", has_text="guidance").inner_text())[0].strip()
    button(other.locator("#sentences li", has_text="guidance").last, "Reject").click()
    expect(other.locator("#news")).to_contain_text("is rejected")
    other.close()
    [rejection] = model.list_corrections()

    button(page, "Apply").click()
    expect(page.locator("#refusal")).to_contain_text("Nothing was stored")
    page.keyboard.press("Escape")
    expect(page.locator("#outdated")).to_be_visible()
    button(page, "Approve these rules…").click()
    expect(page.locator("#problem")).to_contain_text("The stored rules have changed")
    assert list(model.list_corrections()) == [rejection]

    button(page, "Redo my edits on the new rules").click()
    expect(page.locator("#outdated")).to_be_hidden()
    expect(page.locator("#rows ins").first).to_contain_text("climbed")
    approve_rules(page)
    texts = run(
        "generate",
        "earnings",
        SHEETS / "earnings/train.csv",
        "--max-doubt=1",
        f"--server={planner.address}",
        check=False,
    )
    assert "climbed" in texts and f". {rejected}" not in texts


def test_the_focus_survives_another_callers_change(page, open_sheet):
    model = open_sheet("moebel")
    field = pick_word(page, "cm")
    words = field.input_value()
    field.evaluate("field => field.setSelectionRange(2, 4)")
    focused = page.locator(":focus")
    history = page.locator("#history summary")

    model.add_correction(Correction(ban_phrase="spottbillig"))
    expect(history).to_contain_text("1 correction")
    expect(focused).to_have_value(words)
    assert focused.evaluate("field => [field.selectionStart, field.selectionEnd]") == [2, 4]

    for count, (element, name) in enumerate(
        [(button(page.locator("#words"), "cm"), "cm"), (button(page, "Row 9"), "9")]
    ):
        element.focus()
        with page.expect_response("**/ListSentences"):
            model.add_correction(Correction(ban_phrase=f"geschenkt {name}"))
        expect(history).to_contain_text(f"{count + 2} corrections")
        expect(page.locator("#rows")).not_to_have_attribute("aria-busy", "true")
        expect(focused).to_have_text(name)


def test_sentences_are_approved_retyped_banned_and_undone(page, open_sheet):
    model = open_sheet("earnings")
    button(page, "Row 2").click()
    approvals = button(page.locator("#sentences"), "Approve")
    expect(approvals.first).to_be_visible()
    for left in reversed(range(count := approvals.count())):
        approvals.first.click()
        expect(approvals).to_have_count(left)
    expect(row(page, 2).locator(".standing")).to_have_text("approved")
    photograph(page, "sentences")

    button(page, "Row 3").click()
    button(page, "Retype…").click()
    right_text = page.get_by_role("textbox", name="The right text")
    text = right_text.input_value()
    right_text.fill(text.replace("$", "$1", 1))
    page.keyboard.press("Enter")
    expect(page.locator("#refusal")).to_be_visible()
    expect(button(page, "Apply")).to_be_disabled()
    right_text.fill(text.replace("revenue", "turnover"))
    page.keyboard.press("Enter")
    expect(page.locator("#added")).to_contain_text("turnover")
    photograph(page, "retype")
    button(page, "Apply").click()
    expect(page.locator("#words")).to_have_text(text.replace("revenue", "turnover"))

    page.locator("#history summary").click()
    page.get_by_label("Phrase").fill("dirt cheap")
    page.keyboard.press("Enter")
    button(page, "Apply").click()
    numbers = page.locator("#corrections .number")
    expect(numbers).to_have_count(count + 2)
    button(page, f"Undo correction {count + 1}").click()
    expect(numbers).to_have_count(count + 1)
    expect(page.locator("#words")).to_have_text(text)
    # The second click of a double one, on the row that has taken the place of the first.
    button(page, f"Undo correction {count + 2}").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    button(page, "Undo correction 1").click()
    expect(numbers).to_have_count(count)
    assert [it.id for it in model.list_corrections()] == [*range(2, count + 1), count + 2]
