import os
import subprocess
from pathlib import Path

import pytest
import sentplan_local

ROOT = Path(__file__).resolve().parents[3]

RULES = """
language = "de"

[columns]
item = { kind = "text" }
price = { kind = "number" }
day = { kind = "date" }

[rules]
Text = ["{item}: {price} Euro am {day|date('d.M.y')}."]
"""


@pytest.fixture(scope="session")
def sheets():
    return ROOT / "examples/sheets"


@pytest.fixture(scope="session")
def earnings(sheets):
    return sentplan_local.learn(sheets / "earnings/train.csv", language="en-US")


@pytest.fixture
def rule_file(tmp_path):
    (tmp_path / "prices.toml").write_text(RULES, "utf-8")
    return tmp_path / "prices.toml"


@pytest.fixture
def prices(rule_file):
    return sentplan_local.load(rule_file)


@pytest.fixture(scope="session")
def command_line():
    """Runs `sentplan`, and gives what it printed."""

    def run(*arguments):
        return subprocess.run([os.environ["SENTPLAN_BINARY"], *arguments], stdout=subprocess.PIPE).stdout.decode()

    return run
