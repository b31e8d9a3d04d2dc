"""Python's values as typed cells, and its tables as columns of them.

`sentplan` and `sentplan_local` share this module, so it imports nothing of either. It imports no library of tables that
the caller has not.
"""

import datetime
import enum
import functools
import json
import math
import numbers
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, Literal, TypeAlias

Kind: TypeAlias = Literal["", "number", "flag", "date", "time", "datetime", "duration"]
"""What a cell holds. Text has no kind, and is read as it would be in a CSV file."""

BLANK: tuple[str, Kind] = ("", "")


def is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def spell(value: Any) -> tuple[str, Kind]:
    """A value's spelling and kind. Any value has them, since a column that the model ignores must not stop its row."""
    if type(value) is str:
        return value, ""
    if isinstance(value, enum.Enum):
        return spell(value.value)
    if is_missing(value):
        return BLANK
    if isinstance(value, bool):
        return "yes" if value else "no", "flag"
    if getattr(getattr(value, "dtype", None), "kind", None) in ("M", "m"):
        # NumPy gives its times as integers if they count nanoseconds.
        return spell(value.astype(f"{value.dtype.kind}8[us]").tolist())
    if isinstance(value, numbers.Integral):
        return str(int(value)), "number"
    if isinstance(value, Decimal | numbers.Real):
        return _number(value)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return _time(value, value.utcoffset() if isinstance(value, datetime.datetime) else None)
    if isinstance(value, list | tuple):
        return _list(value), ""
    if hasattr(value, "tolist"):
        return spell(list(value) if getattr(value, "ndim", 0) else value.tolist())
    return spell(value.as_py()) if hasattr(value, "as_py") else (str(value), "")


def _number(value: Decimal | numbers.Real) -> tuple[str, Kind]:
    if not isinstance(value, Decimal):
        # `str` gives float32's 2.1 as 2.1. A spreadsheet has 15 digits, and more are noise, as in 0.1 + 0.2.
        wide = float(value if isinstance(value, numbers.Rational) else str(value))
        value = Decimal(int(wide)) if wide.is_integer() and abs(wide) < 2**63 else Decimal(f"{wide:.15g}")
    return BLANK if value.is_nan() else ("#NUM!", "") if value.is_infinite() else (format(value, "f"), "number")


# Dates repeat in a table. Equal moments in two zones are spelled differently, so the offset is part of the key.
@functools.lru_cache(maxsize=4096)
def _time(
    value: datetime.date | datetime.time | datetime.timedelta, offset: datetime.timedelta | None
) -> tuple[str, Kind]:
    if isinstance(value, datetime.timedelta):
        minutes, milliseconds = divmod(round(abs(value.total_seconds()) * 1000), 60_000)
        parts = zip([*divmod(minutes, 60), f"{milliseconds / 1000:g}"], "HMS", strict=True)
        size = "".join(f"{count}{unit}" for count, unit in parts if count not in (0, "0")) or "0S"
        return f"{'-' * (value < datetime.timedelta())}PT{size}", "duration"
    if not isinstance(value, datetime.datetime | datetime.time):
        return value.isoformat(), "date"
    precision = "milliseconds" if value.microsecond else "seconds" if value.second else "minutes"
    if isinstance(value, datetime.time):
        return value.replace(tzinfo=None).isoformat(precision), "time"
    if offset is None and value.time() == datetime.time():
        return value.date().isoformat(), "date"
    return value.isoformat(timespec=precision), "datetime"


def _list(items: Iterable[Any]) -> str:
    """In the plan notation."""
    cells = [(json.dumps(text, ensure_ascii=False), kind) for text, kind in map(spell, items) if text.strip()]
    return f"[{', '.join(f'{text}{{$kind={kind}}}' if kind else text for text, kind in cells)}]"


def _library(table: Any) -> str:
    """The library whose table this is, even if its class is derived from one of that library's."""
    classes = [(base.__module__.partition(".")[0], base.__name__) for base in type(table).__mro__]
    known = [("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "Table"), ("pyarrow", "RecordBatch")]
    return next((library for library, name in classes if (library, name) in known), "")


def is_frame(value: Any) -> bool:
    """Whether this is a table of pandas, polars or Arrow."""
    return bool(_library(value))


class Table:
    """A table of pandas, polars or Arrow, or dicts, behind one interface.

    Attributes:
        names: The names of the columns. Dicts have every column that any of them has.
        height: The number of rows.
    """

    def __init__(self, table: Any) -> None:
        self._library = _library(table)
        if self._library:
            self._keys = list(table.column_names if self._library == "pyarrow" else table.columns)
        else:
            rows: list[Any] = (
                list(table) if isinstance(table, Iterable) and not isinstance(table, str | Mapping) else [None]
            )
            if not all(issubclass(kind, Mapping) for kind in set(map(type, rows))):
                raise TypeError(f"expected a pandas, polars or Arrow table, or dicts, not this {type(table).__name__}")
            table, self._keys = rows, list(dict.fromkeys(key for row in rows for key in row))
        self._table = table
        self.names = [str(key) for key in self._keys]
        self.height = len(table)

    def column(self, index: int, start: int, stop: int) -> list[Any]:
        """The values of some rows. A narrow float is widened by its digits, so that 2.1 does not become 2.0999999."""
        if self._library == "pandas":
            series = self._table.iloc[start:stop, index]
            if series.dtype.kind == "f" and (size := getattr(series.dtype, "itemsize", 8)) < 8:
                return _widened(series.to_numpy(f"f{size}", na_value=math.nan))
            objects: list[Any] = series.to_numpy(object).tolist()
            return objects
        if self._library == "polars":
            series = self._table.to_series(index)[start:stop]
            return _widened(series.cast(str)) if str(series.dtype) in ("Float16", "Float32") else series.to_list()
        if self._library == "pyarrow":
            array = self._table.column(index)[start:stop]
            if str(array.type) in ("halffloat", "float"):
                return _widened(array.to_numpy(zero_copy_only=False))
            values: list[Any] = array.to_pylist()
            return values
        key = self._keys[index]
        return [row.get(key) for row in self._table[start:stop]]

    def rows(self) -> list[dict[str, Any]]:
        columns = [self.column(index, 0, self.height) for index in range(len(self.names))]
        return [dict(zip(self.names, row, strict=True)) for row in zip(*columns, strict=True)]

    def with_texts(self, parts: Iterable["Texts"]) -> Any:
        """A table of the same kind with four more columns, which take the place of any of their names.

        Each part becomes the library's own arrays as it comes, so that no more than one is held as Python's objects.
        """
        library: Any = sys.modules.get(self._library)
        if not self._library:
            said = (dict(zip(OUTPUTS, row, strict=True)) for part in parts for row in zip(*part, strict=True))
            return [{**row, **more} for row, more in zip(self._table, said, strict=True)]
        if self._library == "pandas":
            types = ["string", "string", "float64", "string"]
            pieces = [
                [library.Series(values, dtype=kind) for values, kind in zip(part, types, strict=True)] for part in parts
            ]
            columns = [library.concat(series).array for series in zip(*pieces, strict=True)]
            return self._table.assign(**dict(zip(OUTPUTS, columns, strict=True)))
        if self._library == "polars":
            schema = dict(zip(OUTPUTS, [str, str, float, str], strict=True))
            frames = [library.DataFrame(list(part), schema=schema, orient="col") for part in parts]
            return self._table.with_columns(library.concat(frames, rechunk=False).get_columns())
        schema = library.schema(zip(OUTPUTS, ["string", "string", "float64", "string"], strict=True))
        whole = library.concat_tables([library.table(list(part), schema=schema) for part in parts])
        table = self._table.select([index for index, name in enumerate(self.names) if name not in OUTPUTS])
        for field, column in zip(schema, whole.columns, strict=True):
            table = table.append_column(field, column if isinstance(table, library.Table) else column.combine_chunks())
        return table


OUTPUTS = ("text", "trust", "doubt", "error")

Texts: TypeAlias = tuple[list[str | None], list[str | None], list[float | None], list[str | None]]
"""Those columns for some rows. A row that failed has only its error, and any other has none."""


def _widened(values: Iterable[Any]) -> list[Any]:
    return [None if value is None else float(str(value)) for value in values]
