"""Python's values as plans, examples and entities."""

import enum
import json
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, Protocol, TypeAlias, TypeVar

from google.protobuf.message import Message

from sentplan._cells import Table, is_frame, is_missing, spell
from sentplan._rows import Row, Series, to_row
from sentplan.v1.entity_pb2 import Entity
from sentplan.v1.example_pb2 import Example
from sentplan.v1.generation_pb2 import GenerateInput
from sentplan.v1.plan_pb2 import Plan
from sentplan.v1.tree_pb2 import Field

M = TypeVar("M", bound=Message)

MAX_BATCH_ITEMS = 1000
MAX_BATCH_BYTES = 2 << 20
CHUNK_BYTES = 1 << 20


class DataFrame(Protocol):
    """A DataFrame of pandas or polars, or an Arrow Table or RecordBatch."""

    @property
    def columns(self) -> Any: ...


FilePath: TypeAlias = str | os.PathLike[str]

TextPlan: TypeAlias = str | Mapping[str, Any] | Sequence[Any] | Series | Plan
"""The notation, the JSON form as dicts and lists, a `Row` or a Series, or a message."""

TextPlans: TypeAlias = Iterable[TextPlan] | DataFrame
"""Several plans. Each row of a DataFrame is one."""

Contexts: TypeAlias = Iterable[Mapping[str, Any] | None] | None
"""The context of each of several plans, if they have any."""

Examples: TypeAlias = FilePath | DataFrame | Iterable[Mapping[str, Any]] | Iterable[Example]
"""A corpus file, rows that have the model's fields or the members of sentplan's JSON Lines, or messages."""

Entities: TypeAlias = FilePath | Mapping[str, Mapping[str, Any]] | Iterable[Entity]
"""An entity table, the fields of each value, or messages."""


def plain(value: Any) -> Any:
    """The value in JSON's types. A number stays a number, unless a float would lose some of its digits."""
    if is_missing(value):
        return None
    if isinstance(value, enum.Enum):
        return plain(value.value)
    if isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(name): plain(member) for name, member in value.items()}
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0:
        return [plain(item) for item in value]
    text, kind = spell(value)
    if kind == "number":
        return int(text) if "." not in text else float(text) if Decimal(repr(float(text))) == Decimal(text) else text
    if text == "#NUM!":
        raise ValueError("cannot send an infinite number")
    if kind or not text or isinstance(value, uuid.UUID):
        return text == "yes" if kind == "flag" else text or None
    raise TypeError(f"cannot send the {type(value).__name__} {value!r}; use strings, numbers, dicts and lists")


def _pairs(members: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each name with each of its values that is present, spelled as in a plan."""
    for name, values in plain(members).items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, dict | list):
                raise TypeError(f"{name!r} must hold strings or numbers, not {value!r}")
            if value is not None:
                yield name, value if isinstance(value, str) else json.dumps(value)


def to_plan(plan: TextPlan) -> Plan:
    if isinstance(plan, Plan):
        return plan
    if isinstance(plan, Row):
        return to_row(plan)
    if isinstance(plan, Series):
        return to_row(dict(zip(plan.index, plan.array, strict=True)))
    return Plan(notation=plan) if isinstance(plan, str) else Plan(json=json.dumps(plain(plan), ensure_ascii=False))


def to_context(context: Mapping[str, Any] | None) -> dict[str, str]:
    if any(isinstance(value, list | tuple) for value in (context or {}).values()):
        raise TypeError("a context has one value for each name")
    return dict(_pairs(context or {}))


def to_inputs(plans: Any, contexts: Contexts) -> list[GenerateInput]:
    plans = list(map(Row, Table(plans).rows())) if is_frame(plans) else several(plans, "plans")
    pairs = zip(plans, [None] * len(plans) if contexts is None else several(contexts, "contexts"), strict=True)
    return [GenerateInput(plan=to_plan(plan), context=to_context(context)) for plan, context in pairs]


def to_entity(value: str, fields: Mapping[str, Any]) -> Entity:
    return Entity(value=str(value), fields=[Field(name=name, value=text) for name, text in _pairs(fields)])


def is_spreadsheet_row(record: Any, fields: Sequence[str]) -> bool:
    """A dict is a row unless it has a plan of its own."""
    if isinstance(record, Row):
        return True
    return isinstance(record, Mapping) and not record.keys() & ({"plan", "mr", "da"} - set(fields))


def to_json_lines(rows: Iterable[Any]) -> bytes:
    lines = []
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise TypeError(f'example {number} is a {type(row).__name__}, not a dict with "plan" and "text"')
        lines.append(json.dumps(plain(row), ensure_ascii=False))
    return "\n".join(lines).encode()


def several(items: Any, name: str) -> list[Any]:
    """A list of the items. One string or dict is refused, since it would be taken apart."""
    if isinstance(items, str | Mapping):
        raise TypeError(f"{name} must be a list or another iterable, not one {type(items).__name__}")
    return list(items)


def batches(messages: Iterable[M], n_best: int = 1) -> Iterator[list[M]]:
    """Runs of messages that each fit one request. There is always one, so that even an empty call is checked."""
    most = max(1, min(MAX_BATCH_ITEMS, 10 * MAX_BATCH_ITEMS // max(n_best, 1)))
    batch: list[M] = []
    size = 0
    for message in messages:
        if batch and (len(batch) == most or size + message.ByteSize() > MAX_BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(message)
        size += message.ByteSize()
    yield batch


def id_batches(ids: Iterable[int]) -> Iterator[list[int]]:
    every = several(ids, "ids")
    return (every[start : start + MAX_BATCH_ITEMS] for start in range(0, len(every), MAX_BATCH_ITEMS))


def chunks(content: bytes) -> Iterator[bytes]:
    return (content[start : start + CHUNK_BYTES] for start in range(0, len(content), CHUNK_BYTES))
