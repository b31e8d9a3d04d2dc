import datetime
from decimal import Decimal

import numpy
import pandas
import polars
import pyarrow
import pytest

import sentplan
from sentplan._cells import Table, is_missing

SHEET = pandas.DataFrame(
    {
        "id": [1, 2, 3, 4],
        "Place": ["Komodo", "Dojo", "Lark", "Osprey"],
        "dollars": [29, 12, 40, 33],
        "text": [
            f"{said} dollars." for said in ["Komodo costs 29", "Dojo costs 12", "Lark costs 40", "Osprey costs 33"]
        ],
    }
)


@pytest.mark.parametrize(
    "value, spelling",
    [
        (29.0, "29"),
        (-0.0, "0"),
        (1e16, "10000000000000000"),
        (0.1 + 0.2, "0.3"),
        (numpy.float32(-0.1), "-0.1"),
        (numpy.int64(3), "3"),
        (Decimal("29.50"), "29.50"),
        (349.125, "349.125{$kind=number}"),
        (numpy.float16(2.1), "2.1"),
        (numpy.uint8(200), "200"),
        (2**70, "1180591620717411303424"),
        (numpy.bool_(False), "no"),
        (datetime.date(2031, 4, 5), "2031-04-05"),
        (pandas.Timestamp("2031-04-05"), "2031-04-05"),
        (pandas.Timestamp("2031-04-05 09:30", tz="UTC"), "2031-04-05T09:30+00:00"),
        (numpy.datetime64("2031-04-05", "ns"), "2031-04-05"),
        (datetime.time(9, 30, 15), "09:30:15"),
        (pandas.Timedelta(hours=26, minutes=30), "PT26H30M"),
        (numpy.timedelta64(-1500, "ms"), "-PT1.5S"),
        (numpy.array([2.1, 3], "f4"), "[2.1, 3]"),
        (["x", None, "y, z", 2.0], '[x, "y, z", 2]'),
        ("[x, y]", "[x, y]"),
    ],
)
def test_cells_keep_their_kinds(client, name, value, spelling):
    absent = {
        "b": None,
        "c": float("nan"),
        "d": pandas.NA,
        "e": pandas.NaT,
        "f": " ",
        "g": numpy.datetime64("NaT", "s"),
    }
    model = client.create_model(name, fields=["a", *absent])
    model.add_examples([{"a": value, **absent, "other": {"anything"}, "text": "Hello."}])
    assert next(model.list_examples()).plan.notation == f"a={spelling}"


def test_a_model_with_fields_takes_frames_rows_files_and_plans(client, name, tmp_path):
    assert client.check_examples(SHEET, fields=["place", "dollars"]).used_count == 4
    model = client.create_model(name, fields=["place", "dollars"])
    SHEET[:2].to_csv(tmp_path / "sheet.csv", index=False)
    model.add_examples(tmp_path / "sheet.csv")
    model.add_examples(SHEET[2:])
    model.add_examples([{"plan": "place=Fig, dollars=37", "text": "Fig costs 37 dollars."}])
    assert model.evaluate(SHEET).answered_count == 4

    new = pandas.DataFrame({"id": [5, 6], "place": ["Azuri", None], "dollars": [14, None]})
    said, failed = model.batch_generate(new)
    assert (said.text, failed.reason) == ("Azuri costs 14 dollars.", "INVALID_PLAN")
    for plan in [new.iloc[0], sentplan.Row(id=5, place="Azuri", dollars=14), "place=Azuri, dollars=14"]:
        assert model.generate(plan).text == said.text


def test_one_string_is_no_list_of_fields(client, name):
    with pytest.raises(TypeError, match="fields"):
        client.create_model(name, fields="place,dollars")


RULES = """
language = "de"

[columns]
item = { kind = "text" }
price = { kind = "number" }
day = { kind = "date" }

[rules]
Text = ["{item}: {price} Euro am {day|date('d.M.y')}."]
"""

TABLES = {
    "pandas": lambda rows: pandas.DataFrame(rows, index=[7, 7, 3]).astype({"price": "f4", "day": "M8[ns]"}),
    "polars": lambda rows: polars.DataFrame(rows, schema_overrides={"price": polars.Float32}),
    "arrow": pyarrow.Table.from_pylist,
    "batch": pyarrow.RecordBatch.from_pylist,
    "dicts": list,
}


@pytest.fixture
def ruled(client, name, tmp_path):
    (tmp_path / "prices.toml").write_text(RULES)
    return client.import_model(name, tmp_path / "prices.toml")


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_comes_back_with_its_texts(ruled, kind):
    day = datetime.date(2031, 4, 5)
    rows = [{"item": "Tisch", "price": price, "day": day, "note": "x"} for price in [349.125, 2.1, float("inf")]]
    table = TABLES[kind](rows)
    said = ruled.generate_table(table)
    assert type(said) is type(table)
    first, second, third = Table(said).rows()
    assert (first["text"], first["trust"], first["note"]) == ("Tisch: 349,125 Euro am 5.4.2031.", "approved", "x")
    assert second["text"] == "Tisch: 2,1 Euro am 5.4.2031."
    assert is_missing(first["error"]) and is_missing(third["text"]) and "`price`" in third["error"]
    if kind != "dicts":
        assert [it.text for it in ruled.batch_generate(table)[:2]] == [first["text"], second["text"]]
        assert Table(ruled.generate_table(table[:0])).names == Table(said).names


def test_a_blank_among_texts_is_absent_and_a_number_is_kept(ruled):
    def texts(items):
        rows = [{"item": item, "price": 1, "day": "2031-04-05"} for item in items]
        return [row["text"] and row["text"].partition(":")[0] for row in ruled.generate_table(rows)]

    assert texts(["Tisch", None, float("nan")]) == ["Tisch", None, None]
    assert texts(["Tisch", None, 7.0]) == ["Tisch", None, "7"]


def test_a_table_too_large_for_one_request_keeps_its_order(ruled):
    rows = [{"item": f"{index}{'x' * 400}", "price": 1, "day": "2031-04-05"} for index in range(12_000)]
    assert [row["text"].partition("x")[0] for row in ruled.generate_table(rows)] == list(map(str, range(12_000)))


def test_a_frame_that_lacks_a_field_is_refused(client, name):
    model = client.create_model(name, fields=["place", "dollars"])
    model.add_examples(SHEET)
    for call in [model.generate_table, model.batch_generate, model.add_examples, model.find_gaps]:
        with pytest.raises(sentplan.InvalidArgumentError, match="dollars") as refusal:
            call(SHEET.rename(columns={"dollars": "dolars"}))
        assert refusal.value.reason == "MISSING_COLUMN"


def test_the_texts_may_be_in_a_column_of_any_name(client, name, tmp_path):
    sheet = SHEET.drop(columns="id").rename(columns={"text": "blurb"})
    sheet.to_csv(tmp_path / "sheet.csv", index=False)
    assert client.describe_table(tmp_path / "sheet.csv").columns == ["Place", "dollars", "blurb"]
    assert client.read_corpus(tmp_path / "sheet.csv", text_column="blurb").table.fields == ["place", "dollars"]
    model = client.create_model(name)
    model.add_examples(tmp_path / "sheet.csv", text_column="blurb")
    model.add_examples(sheet, text_column="blurb")
    assert [example.text for example in model.list_examples()] == 2 * list(sheet.blurb)
