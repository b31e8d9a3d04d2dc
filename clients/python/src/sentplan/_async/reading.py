"""Has the server read examples and entities, so that rows mean what they mean in a file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import grpc

from sentplan import _inputs
from sentplan._cells import Table, is_frame
from sentplan._errors import InvalidArgumentError
from sentplan._inputs import Contexts, Entities, Examples, FilePath, TextPlans
from sentplan._options import Layout
from sentplan._results import Corpus
from sentplan._rows import require_columns, to_row
from sentplan.v1.corpus_pb2 import CorpusFault, ReadCorpusRequest, ReadCorpusResponse
from sentplan.v1.entity_pb2 import Entity
from sentplan.v1.example_pb2 import Example
from sentplan.v1.generation_pb2 import GenerateInput
from sentplan.v1.model_pb2 import GetModelRequest, GetModelResponse
from sentplan.v1.settings_pb2 import Settings

from .transport import AsyncTransport

SHOWN_FAULTS = 20


async def read_files(
    transport: AsyncTransport,
    corpus: FilePath | None = None,
    parses: FilePath | None = None,
    entities: FilePath | None = None,
    skip_invalid: bool = False,
    **how: Any,
) -> Corpus:
    """`how` has the other fields of the first request."""
    requests = [ReadCorpusRequest(file_name=Path(corpus or "").name, **how)]
    for field, path in {"chunk": corpus, "parses_chunk": parses, "entities_chunk": entities}.items():
        if path is not None:
            # The server would take an empty file for none.
            content = Path(path).read_bytes() or b"\n"
            parts: list[dict[str, Any]] = [{field: chunk} for chunk in _inputs.chunks(content)]
            requests += [ReadCorpusRequest(**part) for part in parts]
    return await _read(transport, requests, skip_invalid)


async def read_examples(
    transport: AsyncTransport,
    examples: Examples,
    model: str | Settings,
    skip_invalid: bool = False,
    layout: Layout | None = None,
) -> Corpus:
    """Reads examples for the model of this name, or for one with these settings."""
    layout = layout or {}
    if isinstance(examples, str | os.PathLike):
        settings = await _settings(transport, model)
        return await read_files(transport, examples, skip_invalid=skip_invalid, settings=settings, **layout)
    if unknown := layout.keys() - {"text_column"}:
        raise TypeError(f"{min(unknown)!r} is no option for examples that are not in a file")
    rows: list[Any] = Table(examples).rows() if is_frame(examples) else _inputs.several(examples, "examples")
    if all(isinstance(row, Example) for row in rows):
        return Corpus(rows, [], [])
    if name := layout.get("text_column"):
        rows = [{**{key: row[key] for key in row if key != name}, "text": row[name]} for row in rows]
    fields = (await _settings(transport, model)).fields
    if all(_inputs.is_spreadsheet_row(row, fields) for row in rows):
        if is_frame(examples):
            require_columns(list(rows[0]), fields)
        return Corpus([Example(plan=to_row(row)) for row in rows], [], [])
    chunks = _inputs.chunks(_inputs.to_json_lines(rows))
    requests = [ReadCorpusRequest(file_name="examples.jsonl", chunk=chunk) for chunk in chunks]
    return await _read(transport, requests, skip_invalid)


async def read_inputs(
    transport: AsyncTransport, plans: TextPlans, contexts: Contexts, model: str
) -> list[GenerateInput]:
    """Plans for the model of this name. A frame must have all its fields."""
    if is_frame(plans):
        require_columns(Table(plans).names, (await _settings(transport, model)).fields)
    return _inputs.to_inputs(plans, contexts)


async def read_entities(transport: AsyncTransport, entities: Entities) -> list[Entity]:
    if isinstance(entities, str | os.PathLike):
        return (await read_files(transport, entities=entities)).entities
    if isinstance(entities, Mapping):
        return [_inputs.to_entity(value, fields) for value, fields in entities.items()]
    return list(entities)


async def _settings(transport: AsyncTransport, model: str | Settings) -> Settings:
    if isinstance(model, Settings):
        return model
    return (await transport.call(GetModelRequest(model=model), GetModelResponse)).model.settings


def _refusal(faults: list[CorpusFault]) -> InvalidArgumentError:
    shown = {fault.source: fault.message for fault in faults[:SHOWN_FAULTS]}
    lines = [f"{source}: {message}" for source, message in shown.items()]
    if len(faults) > SHOWN_FAULTS:
        lines.append(f"and {len(faults) - SHOWN_FAULTS} more")
    metadata = {"invalid_count": str(len(faults))}
    return InvalidArgumentError("\n".join(lines), grpc.StatusCode.INVALID_ARGUMENT, "INVALID_EXAMPLES", metadata, shown)


async def _read(transport: AsyncTransport, requests: list[ReadCorpusRequest], skip_invalid: bool) -> Corpus:
    corpus = Corpus([], [], [])
    for part in await transport.collect(requests, ReadCorpusResponse):
        corpus.examples.extend(part.examples)
        corpus.entities.extend(part.entities)
        corpus.faults.extend(part.faults)
        corpus.table.MergeFrom(part.table)
    if corpus.faults and not skip_invalid:
        raise _refusal(corpus.faults)
    return corpus
