"""What the tests of the workbench do again and again."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

SHEETS = Path(__file__).resolve().parents[3] / "examples/sheets"
# The earnings sheet as LibreOffice saves it. Its sheets are Notes, Examples and New rows, and its texts are in Story.
WORKBOOK = Path(__file__).with_name("earnings.xlsx")
PLACES = ["Oak", "Elm", "Ash", "Fir"]
# Its wordings have doubts, as learned ones do.
PRICE_RULES = """[columns]
place = { kind = "text" }
dollars = { kind = "number" }

[rules]
Text = ["{place} {Costs} {dollars} dollars."]
Costs = [
  # For low prices.
  { say = "costs just", when = "dollars < 10", doubt = 0.3, reason = "one example has it", examples = [1] },
  { say = "costs", when = "10 <= dollars < 50", doubt = 0.05, examples = [2, 3] },
  { say = "charges", when = "50 <= dollars < 100" },
]
"""


def run(*arguments, check=True):
    """The standard output of a command of sentplan."""
    return subprocess.run(
        [os.environ["SENTPLAN_BINARY"], *arguments], capture_output=True, text=True, check=check
    ).stdout


def prices(places=PLACES, verb="costs"):
    return [
        {"plan": f'price(place="{place}", dollars={dollars})', "text": f"{place} {verb} {dollars} dollars."}
        for dollars, place in enumerate(places, 20)
    ]


def many_places(count):
    return ["P" + "".join(chr(ord("a") + int(digit)) for digit in str(number)) for number in range(count)]


def trained(python, name="prices", examples=None):
    model = python.create_model(name)
    model.add_examples(examples or prices())
    list(model.train(epochs=2))
    return model


def choose_file(field, name, content, media_type="text/plain"):
    """`content` is bytes, or else rows that are each a line or an object."""
    if not isinstance(content, bytes):
        content = "".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in content).encode()
    field.set_input_files({"name": name, "mimeType": media_type, "buffer": content})


def upload(page, name, content, media_type="text/plain"):
    choose_file(page.get_by_label("Examples", exact=True), name, content, media_type)
    button(page, "Train").click()


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def row(page, number):
    return page.locator(".row", has=button(page, f"Row {number}"))


def wording(page, words):
    """The wording that had these words when it was listed."""
    return page.locator(".wording", has=page.locator(".say", has_text=words))


def choose_rows(page, rows, name="new.csv"):
    choose_file(page.get_by_label("Choose rows"), name, rows)
    expect(page.locator("#rows-state")).to_contain_text(f"of {name}:")


def say(page, plan):
    page.locator("#own-plan").evaluate("details => details.open = true")
    page.get_by_label("Plan", exact=True).fill(plan)
    page.keyboard.press("Enter")


def downloaded(page, press):
    """The name and the text of the file that `press` downloads."""
    with page.expect_download() as downloading:
        press()
    return downloading.value.suggested_filename, downloading.value.path().read_text(encoding="utf-8-sig")


def downloaded_texts(page):
    name, text = downloaded(page, button(page, "Download approved texts").click)
    return name, table(text)


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def approve_rules(page):
    button(page, "Approve these rules…").click()
    button(page, "Apply").click()
    expect(page.locator("#news")).to_have_text("The rules are approved.")
    expect(button(page, "Discard edits")).to_be_hidden()


def pick_word(page, word):
    """Opens the first row that has this word, picks it, and returns the field that then has the focus."""
    page.locator(".row", has=page.locator(".text", has_text=f" {word} ")).first.locator(".number").click()
    button(page.locator("#words"), word).first.click()
    field = page.locator(".wording.lit .say")
    expect(field).to_be_focused()
    return field


def tab_to(page, element, key="Tab"):
    expect(element).to_be_attached()
    for _ in range(60):
        if element.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} does not reach {element}")


def photograph(page, name):
    if folder := os.environ.get("SENTPLAN_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")
