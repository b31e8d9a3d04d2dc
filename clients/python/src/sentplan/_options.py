"""Keyword arguments that several calls share."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar

from google.protobuf.message import Message

from sentplan.v1.discourse_pb2 import Discourse

M = TypeVar("M", bound=Message)


class ConnectionOptions(TypedDict, total=False):
    """How to reach a server."""

    token: str | None
    """The server's bearer token."""
    ca: str | os.PathLike[str] | None
    """Use TLS, and trust only the certificate authority in this PEM file."""
    timeout: float | None
    """The seconds that each request may take, retries included. There is no default, and it spares runs."""
    retry_seconds: float
    """How long to keep trying while the server is unavailable. The default is 10."""
    channel_options: Mapping[str, str | int]
    """Arguments for the gRPC channel."""


class Layout(TypedDict, total=False):
    """Where a table has its examples."""

    sheet: str
    """The sheet of a workbook. The default is the one that was active."""
    text_column: str
    """The column of the texts. The default is `text`."""


class Settings(TypedDict, total=False):
    """How a model learns. `settings.proto` describes each setting."""

    seed: int
    learn_from: Literal["text", "logical_form", "unspecified"]
    prior: Literal["normalised", "paper"]
    initialisation: Literal["aligned", "random"]
    concentrations: Mapping[Literal["pair", "tree", "label", "alignment"], float]
    label_modes: Mapping[str, Literal["copied", "worded", "silent", "unspecified"]]
    language: str
    fields: Sequence[str]
    rule_file: str


class GenerateOptions(TypedDict, total=False):
    """How to say a plan. `generation.proto` describes each option."""

    n_best: int
    guess: bool
    verbatim: bool
    strict: bool
    skip_reranking: bool
    sample_seed: int
    form: Literal["text", "logical_form", "unspecified"]
    include_derivation: bool
    no_pronouns: bool
    discourse: Discourse | None
    trust: Literal["approved", "attested", "recombined", "any"]
    max_doubt: float
    """The default is 0.5, or 1 with `guess`."""
    skip_details: bool


def to_message(message_type: type[M], options: Mapping[str, Any]) -> M:
    """Builds a message from options that name an enum's value in lower case, without its prefix."""
    fields = message_type.DESCRIPTOR.fields_by_name
    if unknown := options.keys() - set(fields):
        raise TypeError(f"unknown option {min(unknown)!r}; the options are {', '.join(fields)}")
    if isinstance(options.get("fields"), str):
        raise TypeError("fields must be a list of names, not one string")
    return message_type(**{name: _field_value(fields[name], value) for name, value in options.items()})


def _field_value(field: Any, value: Any) -> Any:
    if field.message_type and field.message_type.GetOptions().map_entry:
        return {key: _field_value(field.message_type.fields_by_name["value"], item) for key, item in value.items()}
    if field.enum_type is None or value is None:
        return value
    prefix = field.enum_type.values[0].name.removesuffix("UNSPECIFIED")
    numbers = {choice.name.removeprefix(prefix).lower(): choice.number for choice in field.enum_type.values}
    if field.enum_type.name == "Trust":
        numbers["any"] = numbers.pop("unspecified")
    if value not in numbers:
        raise ValueError(f"{value!r} is no {field.enum_type.name}; the choices are {', '.join(numbers)}")
    return numbers[value]
