"""Each sheet gives the same texts from CSV, from a workbook and from a pandas frame, as examples and as rows."""

import csv
import io
import re
from pathlib import Path

import pandas
import pytest
import sentplan_local

INDEX = (Path(__file__).resolve().parents[3] / "examples/sheets/README.md").read_text("utf-8")
LANGUAGES = dict(re.findall(r"^\| ([a-z]+) \| ([a-zA-Z-]+) \|", INDEX, re.MULTILINE))


def as_typed(path):
    """As pandas reads it, with dates as dates."""
    frame = pandas.read_csv(path, keep_default_na=False, na_values=[""])
    dates = [name for name in frame if frame[name].dropna().astype(str).str.fullmatch(r"\d{4}-\d\d-\d\d").all()]
    return frame.astype(dict.fromkeys(dates, "M8[s]"))


@pytest.mark.filterwarnings("ignore::sentplan_local.ExampleWarning")
@pytest.mark.parametrize("sheet", ["bank", "basketball", "cars", "earnings", "moebel", "parcels", "recettes"])
def test_a_sheet_means_the_same_however_it_is_saved(sheet, sheets, tmp_path, command_line):
    examples, rows = (as_typed(sheets / sheet / name) for name in ["train.csv", "test.csv"])
    examples.to_excel(tmp_path / "train.xlsx", index=False)
    rows.to_excel(tmp_path / "test.xlsx", index=False)
    sources = [sheets / sheet / "train.csv", tmp_path / "train.xlsx", examples]
    models = [sentplan_local.learn(source, language=LANGUAGES[sheet]) for source in sources]

    def from_file(path):
        printed = command_line("generate", tmp_path / "csv.model", path, "--output", "csv")
        return [row[-4] for row in csv.reader(io.StringIO(printed))][1:]

    models[0].save(tmp_path / "csv.model")
    texts = from_file(sheets / sheet / "test.csv")
    assert len(texts) == 30 and texts.count("") < 10
    assert from_file(tmp_path / "test.xlsx") == texts
    for model in models:
        assert list(model.generate(rows).text.fillna("")) == texts
