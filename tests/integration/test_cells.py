"""A cell means the same however a spreadsheet, a program or a person saved it. All goes through the command line."""

import csv
import functools
import os
import re
import subprocess
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

SHEETS = Path(__file__).resolve().parents[2] / "examples/sheets"
TOWNS = ["Ulm", "Kiel", "Bonn", "Trier", "Jena", "Gera", "Hof", "Celle", "Fulda", "Mainz", "Halle", "Essen"]
FIRM = {
    "company": "Tessaly Glass",
    "business": "bottle maker",
    "quarter": 3,
    "revenue": 8213400000,
    "revenue_change": 24.6,
    "eps": 2.1,
    "eps_expected": 1.95,
    "guidance": "raised",
}
TABLE = {
    "name": "Alvoro",
    "typ": "Tisch",
    "material": "Eiche",
    "farbe": "braun",
    "breite_cm": 92,
    "preis": 349,
    "lieferzeit_wochen": 3,
    "montiert": "nein",
}


def sentplan(*arguments):
    return subprocess.run([os.environ["SENTPLAN_BINARY"], *arguments], capture_output=True, encoding="utf-8")


def train(file, language):
    model = file.with_suffix(".model")
    done = sentplan("train", file, "--language", language, "--out", model)
    assert done.returncode == 0, done.stderr
    return model


def say(model, file):
    done = sentplan("generate", model, file)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def refusal(*arguments):
    done = sentplan(*arguments)
    assert done.returncode != 0 and not done.stdout.strip(), done.stdout
    return done.stderr


def rows_of(sheet, name="train.csv"):
    with open(SHEETS / sheet / name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def changed(rows, column, change):
    return [{**row, column: change(row[column])} for row in rows]


class Files:
    """Saves rows, each time under a new name."""

    def __init__(self, folder):
        self._folder = folder

    def path(self, suffix):
        return self._folder / f"{len(list(self._folder.iterdir()))}{suffix}"

    def csv(self, rows, delimiter=","):
        with open(path := self.path(".csv"), "w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows([rows[0].keys(), *(row.values() for row in rows)])
        return path

    def workbook(self, rows, edit=lambda book: None, **formats):
        book = openpyxl.Workbook()
        for cells in [rows[0].keys(), *(row.values() for row in rows)]:
            book.active.append(list(cells))
        for title, *cells in book.active.columns:
            for cell in cells:
                cell.number_format = formats.get(title.value, "General")
        edit(book)
        book.save(path := self.path(".xlsx"))
        return path


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return Files(tmp_path_factory.mktemp("cells"))


@pytest.fixture(scope="module")
def model(files):
    return functools.cache(lambda sheet, language: train(files.csv(rows_of(sheet)), language))


@pytest.fixture(scope="module")
def earnings(model):
    return model("earnings", "en-US")


@pytest.fixture(scope="module")
def plain_text(earnings, files):
    [text] = say(earnings, files.csv([{**FIRM, "eps": "2.10"}]))
    assert " 24.6%" in text and "$2.10 " in text
    return text


def test_a_workbook_drops_trailing_zeros(earnings, files, plain_text):
    assert say(earnings, files.workbook([FIRM], eps="0.00")) == [plain_text]


def test_a_result_is_shown_rounded(earnings, files, plain_text):
    assert say(earnings, files.workbook([{**FIRM, "revenue_change": 24.60026}], revenue_change="0.0")) == [plain_text]


def test_cancellation_leaves_noise(earnings, files):
    noisy = files.workbook([{**FIRM, "revenue_change": (0.1 + 0.2 - 0.3) * 100}], revenue_change="0.0")
    assert re.search("flat|unchanged", say(earnings, noisy)[0])


def test_a_formula_was_never_worked_out(earnings, files):
    with xlsxwriter.Workbook(path := files.path(".xlsx")) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", FIRM.keys())
        sheet.write_row("A2", {**FIRM, "revenue_change": "=D2/65918000-100"}.values())
    assert "cell E2: `revenue_change` holds a formula" in refusal("generate", earnings, path)


def test_percent_cells_and_their_export_agree(files):
    examples = [{**row, "revenue": int(row["revenue"])} for row in rows_of("earnings")]
    as_cells = changed([*examples, FIRM], "revenue_change", lambda change: round(float(change) / 100, 5))
    as_export = changed([*examples, FIRM], "revenue_change", lambda change: f"{change}%")
    from_cells = train(files.workbook(as_cells[:-1], revenue_change="0.0%"), "en-US")
    from_export = train(files.csv(as_export[:-1]), "en-US")
    assert " 24.6%" in say(from_cells, files.csv(as_export[-1:]))[0]
    assert " 24.6%" in say(from_export, files.workbook(as_cells[-1:], revenue_change="0.0%"))[0]


def test_accounting_negatives(files):
    examples = changed(rows_of("earnings"), "revenue_change", lambda it: f"({it[1:]})" if it.startswith("-") else it)
    [text] = say(train(files.csv(examples), "en-US"), files.csv([{**FIRM, "revenue_change": "(24.6)"}]))
    assert re.search(r"(fell|plunged|down|declined|dropping) 24\.6%", text)


def test_a_sheet_of_notes_comes_first(earnings, files, plain_text):
    def add_notes(book):
        book.create_sheet("Notes", 0)["A1"] = "Figures from finance"
        book.active = 1

    book = files.workbook([FIRM], add_notes)
    assert say(earnings, book) == [plain_text]
    assert 'sheet "Notes"' in refusal("generate", earnings, book, "--sheet", "notes")


def test_a_merged_cell(earnings, files, plain_text):
    book = files.workbook([FIRM, {**FIRM, "guidance": None}], lambda book: book.active.merge_cells("H2:H3"))
    assert say(earnings, book) == [plain_text, plain_text]


def test_test_reads_what_generate_wrote(earnings, files):
    said = sentplan("generate", earnings, files.csv([{**FIRM, "company": "@Home"}]), "--output", "csv").stdout
    assert "'@Home," in said
    (path := files.path(".csv")).write_text(said, "utf-8")
    assert sentplan("test", earnings, path).stdout == "None of 1 text changed.\n"


def test_pandas_writes_whole_numbers_as_floats(model, files):
    cars, rows = model("cars", "en-GB"), rows_of("cars", "test.csv")[:1]
    floats = [{name: f"{cell}.0" if cell.isdigit() else cell for name, cell in rows[0].items()}]
    assert floats != rows and say(cars, files.csv(floats)) == say(cars, files.csv(rows))


def test_a_number_cell_has_no_locale(files):
    german = train(files.csv(changed(rows_of("moebel"), "preis", lambda it: it.replace(".", ",")), ";"), "de")
    assert re.search(r" 349,\d\d\d?\s€", say(german, files.workbook([{**TABLE, "preis": 349.125}]))[0])


def test_a_german_error_cell(model, files):
    assert "`name`" in refusal("generate", model("moebel", "de-DE"), files.csv([{**TABLE, "name": "#NV"}]))


def test_no_language_is_given(files):
    assert "--language de" in refusal("train", SHEETS / "moebel/train.csv", "--out", files.path(".model"))


def test_a_code_keeps_its_zeros(files):
    codes = [(town, 10000 + 3517 * index) for index, town in enumerate(TOWNS)]
    examples = [{"town": town, "zip": code, "text": f"{town} has the postcode {code}."} for town, code in codes]
    model = train(files.csv(examples), "en-US")
    assert say(model, files.csv([{"town": "Boston", "zip": "02134"}])) == ["Boston has the postcode 02134."]
    book = files.workbook([{"town": "Boston", "zip": 2134}], zip="00000")
    assert say(model, book) == ["Boston has the postcode 02134."]


def test_a_plural_follows_the_figure_as_it_is_written(files):
    runs = zip(TOWNS, [1, 15.2, 3.1, 1, 7.9, 4, 12.3, 1, 6.2, 9, 2.1, 5], strict=True)
    examples = [
        {"runner": name, "miles": miles, "text": f"{name} ran {miles:.0f} {'mile' if miles == 1 else 'miles'}."}
        for name, miles in runs
    ]
    assert say(train(files.csv(examples), "en-US"), files.csv([{"runner": "Zell", "miles": 1.2}])) == [
        "Zell ran 1 mile."
    ]
