"""The workbench, in a real headless Chromium. Set SENTPLAN_SCREENSHOTS to a folder to keep pictures of it."""

import http.client
import json
import os
import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000
MARKUP = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("THE WORKBENCH IS NOT TESTED IN A BROWSER: install chromium, or set CHROMIUM to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def workbench(start):
    """Starts a planner, and returns the URL of its workbench."""

    def workbench(*arguments):
        service = start("serve", "--workbench=127.0.0.1:0", *arguments)
        return service.process.stdout.readline().removeprefix("workbench on ").strip()

    return workbench


@pytest.fixture
def page(browser):
    """A page that fails its test if a script fails, the security policy is broken, or it turns to another origin."""
    page = browser.new_page(viewport={"width": 1360, "height": 860})
    page.set_default_timeout(PATIENCE_MS)
    errors, origins = [], set()
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda request: origins.add(urlsplit(request.url).netloc))
    yield page
    page.close()
    assert errors == []
    assert len(origins) == 1


def photograph(page, name, down_to=None):
    if folder := os.environ.get("SENTPLAN_SCREENSHOTS"):
        box = down_to and down_to.bounding_box()
        clip = box and {"x": 0, "y": 0, "width": page.viewport_size["width"], "height": box["y"] + box["height"] + 9}
        page.screenshot(path=Path(folder) / f"{name}.png", clip=clip)


def upload(page, name, rows):
    content = "".join(f"{row}\n" for row in rows).encode()
    page.get_by_label("Corpus", exact=True).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    page.get_by_role("button", name="Upload and train").click()


def prices(*places):
    return [
        json.dumps({"plan": f'price(place="{place}", dollars={dollars})', "text": f"{place} costs {dollars} dollars."})
        for dollars, place in enumerate(places, 20)
    ]


def say(page, plan):
    expect(page.locator("#answer")).to_be_visible()
    page.get_by_label("Plan", exact=True).fill(plan)
    page.keyboard.press("Enter")


def tab_to(page, element):
    for _ in range(40):
        page.keyboard.press("Tab")
        if element.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {element}")


def test_from_upload_to_a_corrected_sentence(page, workbench, restaurants):
    page.goto(workbench())
    page.get_by_label("Name of the new model").fill("restaurants")
    upload(page, "train.jsonl", (restaurants / "train.jsonl").read_text().splitlines()[:300])
    expect(page.locator("#run-state")).to_contain_text("Trained at epoch")
    expect(page.locator("#model-summary")).to_contain_text("300 examples")
    for measure in ["Log-likelihood", "Rules in the sampler"]:
        expect(page.get_by_role("img", name=measure).locator("polyline")).to_have_attribute("points", re.compile(" "))
    photograph(page, "train")

    page.get_by_role("link", name="Say a plan").click()
    say(page, "contrast(price(place=Osprey, dollars=29), price(place=Kumquat, dollars=54))")
    sentence = page.locator("#sentence")
    sentence.get_by_role("button", name="29").hover()
    expect(page.locator(".node.pointed[data-plan] text")).to_have_text("29")
    expect(page.locator("#cause .template")).to_contain_text("{dollars}")
    expect(page.locator("#cause")).to_contain_text("train.jsonl:")
    photograph(page, "workbench", down_to=page.locator(".card", has=sentence))
    second = page.locator("#outputs label").nth(1)
    second.click()
    expect(sentence).to_have_text(second.locator("span").first.inner_text())

    say(page, "price(place=Osprey, dollars=29)")
    expect(sentence).not_to_contain_text("Kumquat")
    before = sentence.inner_text()
    page.get_by_role("button", name="Retype").click()
    page.get_by_role("textbox", name="The right text").fill("Osprey is cheap.")
    page.keyboard.press("Enter")
    expect(page.locator("#refusal")).to_contain_text("29")
    expect(page.get_by_role("button", name="Apply")).to_be_disabled()
    page.get_by_role("textbox", name="The right text").fill("Dinner at Osprey comes to 29 dollars.")
    page.keyboard.press("Enter")
    expect(page.locator("#changes .del").first).to_have_text(before)
    expect(page.locator("#changes .ins").first).to_have_text("Dinner at Osprey comes to 29 dollars.")
    photograph(page, "preview")
    page.get_by_role("button", name="Apply").click()
    expect(sentence).to_have_text("Dinner at Osprey comes to 29 dollars.")
    say(page, "price(place=Heron, dollars=41)")
    expect(sentence).to_have_text("Dinner at Heron comes to 41 dollars.")

    page.get_by_role("link", name="Corrections").click()
    expect(page.locator("#corrections")).to_contain_text("Dinner at Osprey")
    photograph(page, "corrections")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#corrections")).to_contain_text("None yet")
    page.get_by_role("link", name="Say", exact=True).click()
    expect(sentence).to_have_text(before.replace("Osprey", "Heron").replace("29", "41"))

    page.get_by_role("link", name="Rules").click()
    page.get_by_label("Words", exact=True).fill("costs")
    page.keyboard.press("Enter")
    expect(page.locator("#rule-rows a").filter(has_not_text="costs")).to_have_count(0)
    page.locator("#rule-rows a").first.click()
    expect(page.locator("#rule li").first).to_contain_text("costs")
    photograph(page, "rules")
    page.locator("#rule").get_by_role("button", name="Ban").click()
    expect(page.locator("#changes .del").first).to_contain_text("costs")
    photograph(page, "ban")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#rule h2")).to_contain_text("banned")


def test_the_keyboard_is_enough_and_text_stays_text(page, workbench):
    page.goto(workbench())
    upload(page, "prices.jsonl", prices(MARKUP, "Oak", "Elm", "Ash", "Fir"))
    expect(page.locator("#run-state")).to_contain_text("Trained at epoch")
    tab_to(page, page.get_by_role("link", name="Say a plan"))
    page.keyboard.press("Enter")
    sentence = page.locator("#sentence")
    expect(sentence).to_have_text(f"{MARKUP} costs 20 dollars.")
    expect(page.locator("#cause")).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0

    # The first letter takes two UTF-16 units, and spans count code points.
    tab_to(page, page.get_by_label("Plan", exact=True))
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("price(place=𠮷田, dollars=7)\n")
    expect(sentence.get_by_role("button")).to_have_text(["𠮷田", "costs", "7", "dollars", "."])
    tab_to(page, sentence.get_by_role("button").first)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".node.pointed[data-plan] text")).to_have_text("7")

    tab_to(page, page.get_by_role("button", name="Retype"))
    page.keyboard.press("Enter")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("𠮷田 asks 7 dollars.\n")
    expect(page.locator("#changes")).to_contain_text(f"{MARKUP} asks 20 dollars.")
    assert page.locator("dialog img").count() == 0
    tab_to(page, page.get_by_role("button", name="Apply"))
    page.keyboard.press("Enter")
    expect(sentence).to_have_text("𠮷田 asks 7 dollars.")


def test_a_spreadsheet_without_plans(page, workbench, root):
    page.goto(workbench())
    page.get_by_label("Fields").fill("team, opponent, scored, conceded, crowd, booked")
    upload(page, "matches.csv", (root / "examples/matches/matches.csv").read_text().splitlines())
    page.get_by_role("link", name="Say a plan").click()
    say(page, "team=Oakham, opponent=Pinner, scored=1, conceded=5")
    expect(page.locator("#sentence")).to_have_text("Oakham lost to Pinner 1-5.")


def test_bad_input_is_named_and_nothing_is_stored(page, workbench):
    page.goto(workbench())
    rows = [*prices("Oak", "Elm", "Ash"), '{"plan": "price(", "text": "Oops."}']
    upload(page, "prices.jsonl", rows)
    expect(page.locator("#findings")).to_contain_text("prices.jsonl:4")
    expect(page.locator("#problem")).to_contain_text("Nothing was stored")
    photograph(page, "bad-rows")

    page.get_by_text("More options", exact=True).click()
    page.get_by_label("Skip bad rows").check()
    upload(page, "prices.jsonl", rows)
    page.get_by_role("link", name="Say a plan").click()
    expect(page.locator("#model-summary")).to_contain_text("3 examples")
    say(page, "prize(place=Oak, dollars=3)")
    expect(page.locator("#failure")).to_contain_text("price")
    expect(page.locator("#answer")).to_be_hidden()


def test_the_page_asks_for_the_token_that_a_call_needs(page, workbench):
    page.goto(workbench("--read-only-token=reader", "--read-write-token=writer"))
    for token in ["wrong", "reader"]:
        expect(page.get_by_role("dialog", name="needs a valid token")).to_be_visible()
        page.get_by_label("Token", exact=True).fill(token)
        page.keyboard.press("Enter")
    upload(page, "prices.jsonl", prices("Oak", "Elm", "Ash"))
    expect(page.get_by_role("dialog", name="needs a read-write token")).to_be_visible()
    page.get_by_label("Token", exact=True).fill("writer")
    page.keyboard.press("Enter")
    expect(page.locator("#run-state")).to_contain_text("Trained at epoch")


def test_only_its_own_page_may_call_it(workbench):
    own = urlsplit(workbench()).netloc

    def send(method, path, body=None, **headers):
        connection = http.client.HTTPConnection(own)
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode(), response.headers

    create = ("POST", "/api/CreateModel", '{"model": "m"}')
    for headers in [
        {},
        {"Origin": "null"},
        {"Origin": "http://site.example"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "http://site.example", "Host": "site.example"},
    ]:
        assert send(*create, **headers)[0] == 403, headers
    assert send("GET", "/", Host="localhost.site.example")[0] == 403
    assert "default-src 'none'" in send("GET", "/", Host="localhost:8000")[2]["Content-Security-Policy"]

    # The name is still free, so none of the calls above got through.
    assert json.loads(send(*create, Origin=f"http://{own}")[1])["message"]["model"]["name"] == "m"
    for path, body, code in [("/api/GetModel", "{", 3), ("/api/GetModel", '{"x": 1}', 3), ("/api/Nothing", "{}", 12)]:
        assert json.loads(send("POST", path, body, Origin=f"http://{own}")[1])["error"]["code"] == code
