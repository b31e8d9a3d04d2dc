"""The workbench, in real headless browsers. Set SENTPLAN_SCREENSHOTS to a folder to keep pictures of it."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from .steps import SHEETS, choose_rows, run

PATIENCE_MS = 120_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def chromium():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("THE WORKBENCH IS NOT TESTED IN A BROWSER: install chromium, or set CHROMIUM to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(chromium):
    """A page that fails its test if a script fails, the security policy is broken, or it turns to another origin."""
    page = chromium.new_context(viewport={"width": 1360, "height": 860}).new_page()
    page.set_default_timeout(PATIENCE_MS)
    errors, origins = [], set()
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda request: origins.add(urlsplit(request.url).netloc))
    yield page
    page.context.close()
    # Some tests stop the server.
    assert [error for error in errors if "net::ERR_" not in error] == []
    assert len(origins) == 1


@pytest.fixture
def serve(start):
    """Starts a planner with a workbench, whose `url` it has."""

    def serve(*arguments):
        service = start("serve", "--workbench=127.0.0.1:0", *arguments)
        service.url = service.process.stdout.readline().removeprefix("workbench on ").strip()
        return service

    return serve


@pytest.fixture
def planner(serve):
    return serve()


@pytest.fixture(scope="package")
def sheet_models(tmp_path_factory):
    """A folder with the files of `earnings` and `moebel`, each trained on its sheet."""
    folder = tmp_path_factory.mktemp("models")
    for name, language in [("earnings", "en-US"), ("moebel", "de-DE")]:
        run("train", SHEETS / name / "train.csv", f"--language={language}", f"--out={folder / name}")
    return folder


@pytest.fixture
def open_sheet(page, planner, python, sheet_models):
    """Opens the rules of a sheet's model beside the sheet's test rows, and returns the model."""

    def open_sheet(name):
        run("models", "import", name, sheet_models / name, f"--server={planner.address}")
        page.goto(planner.url)
        choose_rows(page, (SHEETS / name / "test.csv").read_bytes())
        return python.model(name)

    return open_sheet


@pytest.fixture
def open_rules(page, planner, tmp_path):
    """Makes a model of nothing but a rule file, and opens it."""

    def open_rules(text):
        (tmp_path / "rules.toml").write_text(text, encoding="utf-8")
        run("models", "import", "prices", tmp_path / "rules.toml", f"--server={planner.address}")
        page.goto(planner.url)

    return open_rules
