import datetime
import math
from decimal import Decimal

import numpy
import pandas
import polars
import pyarrow
import pytest
import sentplan_local
from sentplan_local._cells import Table, is_missing
from sentplan_local._model import PART_ROWS

DAY = datetime.date(2031, 4, 5)

TABLES = {
    "pandas": lambda rows: pandas.DataFrame(rows, index=[7, 7, 3]).astype({"price": "f4", "day": "M8[ns]"}),
    "nullable": lambda rows: pandas.DataFrame(rows).astype({"price": "Float32", "item": "category"}),
    "polars": lambda rows: polars.DataFrame(rows, schema_overrides={"price": polars.Float32}),
    "arrow": pyarrow.Table.from_pylist,
    "batch": pyarrow.RecordBatch.from_pylist,
    "dicts": list,
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_comes_back_with_its_texts(prices, kind):
    table = TABLES[kind]([{"item": "Tisch", "price": it, "day": DAY, "text": "old"} for it in [349.125, 2.1, math.inf]])
    said = prices.generate(table)
    assert type(said) is type(table)
    assert Table(said).names == ["item", "price", "day", "text", "trust", "doubt", "error"]
    first, second, third = Table(said).rows()
    assert (first["text"], first["trust"], first["doubt"]) == ("Tisch: 349,125 Euro am 5.4.2031.", "approved", 0)
    assert second["text"] == "Tisch: 2,1 Euro am 5.4.2031."
    assert is_missing(first["error"]) and is_missing(third["text"]) and "`price`" in third["error"]
    assert Table(table).rows()[0]["text"] == "old"
    assert len(prices.generate(table[:0])) == 0


@pytest.mark.parametrize(
    "price, written",
    [
        (numpy.float16(2.1), "2,1"),
        (numpy.float32(2.1), "2,1"),
        (numpy.uint8(200), "200"),
        (0.1 + 0.2, "0,3"),
        (Decimal("2.10"), "2,1"),
        (2**53 + 1, "9.007.199.254.740.993"),
        ("1,5", "1,5"),
    ],
)
def test_numbers_of_every_type(prices, price, written):
    [said] = prices.generate([{"item": "Tisch", "price": price, "day": numpy.datetime64("2031-04-05", "ns")}])
    assert said["text"].replace(".", "") == f"Tisch: {written} Euro am 5.4.2031.".replace(".", "")


def test_many_rows_keep_their_order_on_any_number_of_threads(prices):
    items = [f"T{index}" for index in range(PART_ROWS + 500)]
    table = polars.DataFrame({"item": items}).with_columns(price=1, day=DAY)
    for threads in [1, 3]:
        assert prices.generate(table, threads=threads)["text"].to_list() == [
            f"{it}: 1 Euro am 5.4.2031." for it in items
        ]


def test_what_is_no_table_or_lacks_a_field_is_refused(prices):
    with pytest.raises(sentplan_local.SentplanError, match="no column `price`"):
        prices.generate(pandas.DataFrame({"item": ["Tisch"], "prize": [1], "day": [DAY]}))
    for other in ["rows.csv", {"item": "Tisch"}, [1], None]:
        with pytest.raises(TypeError, match="expected a pandas"):
            prices.generate(other)
    with pytest.raises(sentplan_local.SentplanError, match="max_doubt"):
        prices.generate([], max_doubt=2)
    with pytest.raises(sentplan_local.SentplanError, match="no trust"):
        prices.generate([], trust="total")
