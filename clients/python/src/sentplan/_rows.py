"""Rows and tables as messages."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

import grpc

from sentplan._cells import Kind, Table, Texts, spell
from sentplan._errors import InvalidArgumentError
from sentplan.v1 import plan_pb2
from sentplan.v1.generation_pb2 import Trust
from sentplan.v1.table_pb2 import GenerateTableRequest, GenerateTableResponse, TableColumn

MAX_TABLE_ROWS = 10_000
MAX_TABLE_BYTES = 3 << 20

KINDS: dict[Kind, plan_pb2.CellKind] = {
    "": plan_pb2.CELL_KIND_UNSPECIFIED,
    "number": plan_pb2.CELL_KIND_NUMBER,
    "flag": plan_pb2.CELL_KIND_FLAG,
    "date": plan_pb2.CELL_KIND_DATE,
    "time": plan_pb2.CELL_KIND_TIME,
    "datetime": plan_pb2.CELL_KIND_DATE_TIME,
    "duration": plan_pb2.CELL_KIND_DURATION,
}
TRUSTS: dict[int, str] = {number: name.removeprefix("TRUST_").lower() for name, number in Trust.items()}


class Row(dict[str, Any]):
    """A row of a spreadsheet as a plan: `Row(town="Brno", rooms=3)`, or `Row(mapping)`.

    It means what it would in a file. Only the model's fields are said, and `None`, NaN and `""` are absent.
    """


@runtime_checkable
class Series(Protocol):
    """What is needed of a pandas Series, which is a row."""

    @property
    def dtype(self) -> Any: ...

    @property
    def index(self) -> Any: ...

    @property
    def array(self) -> Any: ...


def to_row(cells: Mapping[Any, Any]) -> plan_pb2.Plan:
    spelled = {str(name): spell(value) for name, value in cells.items()}
    kinds = {name: KINDS[kind] for name, (_, kind) in spelled.items() if kind}
    return plan_pb2.Plan(row=plan_pb2.Row(cells={name: text for name, (text, _) in spelled.items()}, kinds=kinds))


def require_columns(names: Sequence[str], fields: Sequence[str]) -> None:
    """Refuses a frame that lacks a field. Sent row by row, its cells would pass for blanks."""
    titles = [" ".join(unicodedata.normalize("NFC", name).lower().split()) for name in names]
    identifiers = {re.sub(r"\W", "_", title).strip("_") for title in titles}
    for field in fields:
        if field not in titles and not ("_" in field and field.strip("_") in identifiers):
            message = f"the table has no column `{field}`; its columns are {', '.join(f'`{it}`' for it in titles)}"
            raise InvalidArgumentError(message, grpc.StatusCode.INVALID_ARGUMENT, "MISSING_COLUMN", {"column": field})


def table_requests(table: Table, shared: GenerateTableRequest) -> Iterator[GenerateTableRequest]:
    """Requests that each fit. There is always one, so that even the columns of an empty table are checked."""
    start, count = 0, MAX_TABLE_ROWS
    while True:
        request = GenerateTableRequest()
        request.CopyFrom(shared)
        for index, name in enumerate(table.names):
            _fill(request.columns.add(name=name), table.column(index, start, start + count))
        if count > 1 and (size := request.ByteSize()) > MAX_TABLE_BYTES:
            count = max(1, min(count, table.height - start) * MAX_TABLE_BYTES // size // 2)
            continue
        yield request
        start += count
        if start >= table.height:
            return


def _fill(column: TableColumn, values: list[Any]) -> None:
    """Plain texts and plain numbers, with or without blanks, go as they stand. Most columns are such."""
    types = set(map(type, values))
    if types == {str}:
        column.cells.extend(values)
    elif types == {float} or types == {int} and min(values) > -(2**53) and max(values) < 2**53:
        column.numbers.extend(values)
    elif types == {float, type(None)}:
        column.numbers.extend([math.nan if value is None else value for value in values])
    elif types <= {str, float, type(None)} and all(math.isnan(value) for value in values if type(value) is float):
        column.cells.extend([value if type(value) is str else "" for value in values])
    else:
        cells = list(map(spell, values))
        column.cells.extend([text for text, _ in cells])
        column.kinds.extend([KINDS[kind] for _, kind in cells])


def to_texts(response: GenerateTableResponse) -> Texts:
    trusts = [TRUSTS[trust] for trust in response.trusts]
    texts: Texts = ([*response.texts], [*trusts], [*response.doubts], [None] * len(trusts))
    for row, error in response.errors.items():
        texts[0][row], texts[1][row], texts[2][row], texts[3][row] = None, None, None, error.message
    return texts
