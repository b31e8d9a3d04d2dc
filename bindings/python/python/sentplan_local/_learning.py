"""Learning a model."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sentplan_local import _native
from sentplan_local._cells import Table, spell
from sentplan_local._model import FilePath, Model


class ExampleWarning(UserWarning):
    """Some examples were left out, look wrong, or are not said as they are written."""


def learn(
    examples: Any,
    *,
    language: str | None = None,
    fields: Sequence[str] = (),
    text_column: str | None = None,
    sheet: str | None = None,
    entities: FilePath | Mapping[str, Mapping[str, Any]] | None = None,
    rules: FilePath | None = None,
    seed: int = 0,
    skip_invalid: bool = False,
    threads: int | None = None,
) -> Model:
    """Learns a model from rows with their texts. Messages name a table's rows by position, from 0.

    Args:
        examples: A table, or the path of a file in any format that sentplan reads.
        language: The language of the texts, as a BCP 47 tag such as `en-US` or `de`.
        fields: The columns that the texts say. The default is every column but the texts'.
        text_column: The column of the texts. The default is `text`.
        sheet: The sheet of a workbook. The default is the one that was active.
        entities: The fields of values, such as `{"Brno": {"gender": "n"}}`, or the path of a table of them.
        rules: The path of a rule file to start from. What it lacks is learned.
        seed: The same examples and seed give the same model.
        skip_invalid: Leave out the examples that cannot be used, with a warning, instead of raising an error.
        threads: How many threads to use, which does not change the model. The default is one for each core.
    """
    if isinstance(fields, str):
        raise TypeError("fields must be a list of names, not one string")
    if isinstance(examples, str | os.PathLike):
        os.stat(examples)  # A file that is not there raises what it does anywhere in Python.
        read = _native.Examples.read(examples, list(fields), text_column, sheet, language)
    elif sheet is not None:
        raise TypeError("only a workbook has sheets")
    else:
        table = Table(examples)
        columns = [table.column(index, 0, table.height) for index in range(len(table.names))]
        read = _native.Examples.of_table(table.names, columns, list(fields), text_column)
    model, messages = read.learn(
        {
            "language": language,
            "entities": entities if isinstance(entities, str | os.PathLike) else _entities(entities or {}),
            "rules": None if rules is None else Path(rules).read_text("utf-8-sig"),
            "seed": seed,
            "skip_invalid": skip_invalid,
            "threads": threads,
        }
    )
    for message in messages:
        warnings.warn(message, ExampleWarning, stacklevel=2)
    return Model(model)


def _entities(entities: Mapping[str, Mapping[str, Any]]) -> dict[str, list[tuple[str, str]]]:
    """A field with a list of values, as `class` may have, is repeated."""

    def pairs(fields: Mapping[str, Any]) -> list[tuple[str, str]]:
        each = [(name, item) for name, it in fields.items() for item in (it if isinstance(it, list | tuple) else [it])]
        return [(name, text) for name, item in each if (text := spell(item)[0])]

    return {str(value): pairs(fields) for value, fields in entities.items()}
