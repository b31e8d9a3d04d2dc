"""Uploads, runs and what the page says of a model's state."""

import json

import pytest
from playwright.sync_api import expect

import sentplan

from .steps import button, many_places, photograph, prices, trained, upload

# More than AddExamples takes at once.
LARGE = prices(many_places(1001))


def begin_large_upload(page, url):
    page.goto(url)
    page.get_by_text("More options", exact=True).click()
    page.get_by_label("Epochs", exact=True).fill("1")
    with page.expect_response("**/uploads/*"):
        upload(page, "large.jsonl", LARGE)


def test_an_upload_outlives_a_reload(page, planner, python):
    trained(python, "another")
    begin_large_upload(page, planner.url + "#examples")
    page.reload()
    expect(page.locator("#report-title")).to_contain_text("large")
    expect(page.locator("#run-state")).to_contain_text("Trained for 1 epoch")
    expect(page.locator("#model-summary")).to_have_text("1,001 examples")


def test_a_server_that_is_killed_leaves_no_part_of_an_upload_as_a_model(page, serve, tmp_path):
    planner = serve(f"--data-dir={tmp_path}")
    begin_large_upload(page, planner.url)
    with sentplan.connect(planner.address, retry_seconds=60) as python:
        while not python.list_models():
            pass
        planner.process.kill()
        planner.stop()
        expect(page.locator("#offline")).to_contain_text("cannot be reached")
        planner.start()
        page = page.context.new_page()
        page.goto(planner.process.stdout.readline().split()[-1] + "#examples")
        upload(page, "small.jsonl", prices())
        expect(page.locator("#report-title")).to_contain_text("small")
        models = {model.name: model.example_count for model in python.list_models()}
        assert models in ({"small": 4}, {"small": 4, "large": len(LARGE)})


def test_the_page_follows_what_others_do_and_a_run_outlives_a_reload(page, planner, python):
    page.goto(planner.url + "#examples")
    state = page.locator("#run-state")
    model = python.create_model("prices")
    page.get_by_role("link", name="Report").click()
    expect(state).to_contain_text("no examples")
    model.add_examples(prices(many_places(100)))
    for _ in model.train(epochs=100_000):
        expect(page.locator("#model-summary")).to_contain_text("training")
        page.reload()
        expect(state).to_contain_text("Epoch")
        chart = page.get_by_role("img", name="Log-likelihood over epochs 1 to")
        expect(chart).not_to_have_attribute("aria-label", chart.get_attribute("aria-label"))
        button(page, "Stop").click()
        expect(state).to_contain_text("Stopped after")
        break
    expect(page.locator("#model-summary")).to_have_text("100 examples")


@pytest.mark.parametrize(
    "description, state, summary",
    [
        ({"ruleCount": 0}, "Nothing could be learned", "nothing learned"),
        ({"error": {"reason": "MODEL_OPENING"}}, "still opening", "Opening"),
    ],
)
def test_a_model_that_can_say_nothing_is_not_called_trained(page, planner, python, description, state, summary):
    def described(route):
        answer = route.fetch().json()
        answer["message"]["models"][0].update(description)
        route.fulfill(body=json.dumps(answer) + "\n")

    trained(python)
    page.route("**/ListModels", described)
    page.goto(planner.url + "#report")
    expect(page.locator("#run-state")).to_contain_text(state)
    expect(page.locator("#model-summary")).to_contain_text(summary)
    page.unroute_all(behavior="wait")


def test_a_file_that_cannot_be_used_gets_its_own_reason_and_leaves_nothing(page, planner, python):
    page.goto(planner.url)
    problem = page.locator("#problem")
    upload(page, "empty.csv", b"")
    expect(problem).to_have_text("empty.csv is empty.")
    upload(page, "cat.png", b"\x89PNG\r\n\x1a\n\0", "image/png")
    expect(problem).to_contain_text("cat.png is a picture.")

    # The reader refuses the first of these, and only the model refuses the second.
    too_large = {"plan": ", ".join(["price(place=Oak)"] * 3000), "text": "Oak."}
    for name, row in [("broken", '{"plan": "price(", "text": "Oops."}'), ("refused", too_large)]:
        upload(page, f"{name}.jsonl", [*prices(), row])
        expect(page.locator("#bad-rows")).to_contain_text(f"{name}.jsonl:5")
        expect(problem).to_contain_text("Nothing was stored")
        assert python.list_models() == []
    photograph(page, "bad-rows")


def test_many_bad_rows_are_all_listed_and_can_be_skipped(page, planner):
    page.goto(planner.url)
    page.get_by_text("More options", exact=True).click()
    page.get_by_label("Skip bad rows").check()
    page.get_by_label("Epochs", exact=True).fill("2")
    upload(page, "prices.jsonl", prices() + ['{"plan": "price(", "text": "Oops."}'] * 130)
    expect(page.locator("#model-summary")).to_have_text("4 examples")
    page.reload()
    left_out = page.locator("#skipped-rows")
    expect(left_out).to_contain_text("130 rows of the file skipped")
    expect(left_out).to_contain_text("Showing 100 of 130")
    left_out.get_by_role("button", name="Show more").click()
    expect(left_out.locator("li").last).to_contain_text("prices.jsonl:134")

    # The next model starts from the defaults.
    page.get_by_role("link", name="Examples").click()
    expect(page.get_by_label("Skip bad rows")).not_to_be_checked()
    for label in ["Epochs", "Name of the new model", "Examples"]:
        expect(page.get_by_label(label, exact=True)).to_have_value("")


def test_a_damaged_model_is_explained_and_any_model_can_be_deleted(page, serve, tmp_path):
    planner = serve(f"--data-dir={tmp_path}")
    with sentplan.connect(planner.address) as python:
        trained(python, "damaged")
        files = [file for file in tmp_path.iterdir() if b"damaged".hex() in file.name]
        trained(python, "sound")
    planner.stop()
    for file in files:
        file.write_bytes(b"not a database")
    planner.start()
    page.goto(planner.process.stdout.readline().split()[-1] + "#rules")
    expect(page.locator("#run-state")).to_contain_text("cannot be opened")
    expect(page.locator("#problem")).to_be_hidden()
    photograph(page, "damaged")

    for name, choice in [("damaged", "Cancel"), ("damaged", "Delete"), ("sound", "Delete")]:
        expect(page.locator("#report-title")).to_contain_text(name)
        page.get_by_role("button", name="Delete…").click()
        page.get_by_role("dialog", name=f"Delete {name}?").get_by_role("button", name=choice).click()
    expect(page.locator("#upload")).to_be_visible()
