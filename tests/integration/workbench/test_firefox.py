"""The flow in Firefox. Playwright needs a patched build of it, so Mozilla's own driver is used."""

import os
import shutil

import pytest
from marionette_driver import By, Wait, errors
from marionette_driver.marionette import Marionette

from .steps import WORKBOOK

PATIENCE_SECONDS = 120


@pytest.fixture
def firefox(tmp_path):
    program = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("THE WORKBENCH IS NOT TESTED IN FIREFOX: install firefox-esr, or set FIREFOX to its path")
    folders = {"workspace": str(tmp_path), "gecko_log": str(tmp_path / "firefox.log")}
    firefox = Marionette(app="fxdesktop", bin=program, headless=True, port=0, **folders)
    try:
        firefox.start_session()
        yield firefox
    finally:
        firefox.cleanup()


def test_from_a_workbook_to_approved_rules_in_firefox(firefox, planner):
    def find(selector, text=""):
        def shown(_):
            found = firefox.find_elements(By.CSS_SELECTOR, selector)
            return next((it for it in found if it.is_displayed() and it.is_enabled() and text in it.text), None)

        wait = Wait(firefox, PATIENCE_SECONDS, ignored_exceptions=errors.StaleElementException)
        return wait.until(shown, message=f"no {selector} holds {text!r}")

    def enter(selector, text):
        find(selector).clear()
        find(selector).send_keys(text)

    firefox.navigate(planner.url)
    find("[name=corpus]").send_keys(str(WORKBOOK))
    find("#sheet").send_keys("Examples")
    find("[aria-label='Desk is a field']").click()
    enter("[name=language]", "en-US")
    find("button", "Train").click()
    find("#report", "examples are said")
    find("#onward").click()

    find(".row .number").click()
    find("#words button", "revenue").click()
    field = find(".wording.lit .say")
    enter(".wording.lit .say", field.get_property("value").replace("revenue ", "turnover "))
    find("#rows ins", "turnover")
    find("#as-file").click()
    find("#source textarea")
    find("#approve").click()
    find("#apply").click()
    find("#rows-state", "60 approved")
    find("#words", "turnover")
    assert not firefox.find_element(By.ID, "problem").is_displayed()
