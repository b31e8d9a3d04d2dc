# Written by generate.py from _async/planner.py. Do not edit.
"""The calls that concern no one model, or make one."""

from collections.abc import Iterable
from pathlib import Path

from typing_extensions import Self, Unpack

from sentplan._inputs import Entities, Examples, FilePath, TextPlans, batches, chunks, several, to_inputs
from sentplan._options import ConnectionOptions, Layout, Settings, to_message
from sentplan._results import Corpus
from sentplan.v1 import model_pb2, planner_pb2_grpc, settings_pb2
from sentplan.v1.corpus_pb2 import TableDescription
from sentplan.v1.report_pb2 import CheckExamplesRequest, CheckExamplesResponse, Finding, Report
from sentplan.v1.rule_file_pb2 import CheckRuleFileRequest, CheckRuleFileResponse

from .model import ModelClient
from .reading import read_entities, read_examples, read_files
from .transport import Transport, request_id


class PlannerClient:
    """A connection to a planner, made by `connect`. It may be shared."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def model(self, name: str) -> ModelClient:
        """The model of this name. The server is not asked whether it exists."""
        return ModelClient(self._transport, name)

    def create_model(self, name: str, **settings: Unpack[Settings]) -> ModelClient:
        """Creates a model with no examples."""
        message = to_message(settings_pb2.Settings, settings)
        request = model_pb2.CreateModelRequest(model=name, settings=message, request_id=request_id())
        self._transport.call(request, model_pb2.CreateModelResponse)
        return self.model(name)

    def import_model(self, name: str, path: FilePath) -> ModelClient:
        """Creates a model from a model file or a rule file."""
        requests = [model_pb2.ImportModelRequest(model=name, request_id=request_id())]
        requests += [model_pb2.ImportModelRequest(chunk=chunk) for chunk in chunks(Path(path).read_bytes())]
        self._transport.call(requests, model_pb2.ImportModelResponse)
        return self.model(name)

    def list_models(self) -> list[model_pb2.Model]:
        """Describes the models, in order of name."""
        pages = self._transport.pages(model_pb2.ListModelsRequest(), model_pb2.ListModelsResponse)
        return [model for page in pages for model in page.models]

    def read_corpus(
        self,
        path: FilePath,
        *,
        fields: Iterable[str] = (),
        language: str | None = None,
        parses: FilePath | None = None,
        entities: FilePath | None = None,
        skip_invalid: bool = False,
        **layout: Unpack[Layout],
    ) -> Corpus:
        """Reads a corpus file in any format, with its CoNLL-U parses and its entity table. Nothing is stored.

        For a spreadsheet without a plan column, `fields` names the columns that make each row's plan. The default is
        every column but the texts'. Where texts are marked with their language, `language` chooses among them.
        """
        how = {"fields": several(fields, "fields"), "settings": settings_pb2.Settings(language=language), **layout}
        return read_files(self._transport, path, parses, entities, skip_invalid, **how)

    def describe_table(self, path: FilePath, *, sheet: str = "") -> TableDescription:
        """The sheets of a workbook, and the columns of one of them or of a CSV file."""
        return (read_files(self._transport, path, sheet=sheet, describe_only=True)).table

    def check_rule_file(
        self, rule_file: str, examples: Examples = (), plans: TextPlans = (), **layout: Unpack[Layout]
    ) -> CheckRuleFileResponse:
        """The faults of a rule file's text, or else the plans that it cannot say and the examples it contradicts."""
        corpus = read_examples(self._transport, examples, settings_pb2.Settings(), layout=layout)
        requests = [CheckRuleFileRequest(rule_file=rule_file)]
        requests += [CheckRuleFileRequest(examples=batch) for batch in batches(corpus.examples)]
        requests += [CheckRuleFileRequest(inputs=batch) for batch in batches(to_inputs(plans, None))]
        return self._transport.call(requests, CheckRuleFileResponse)

    def check_examples(self, examples: Examples, *, entities: Entities = (), **settings: Unpack[Settings]) -> Report:
        """Says what a new model would understand. Rows that cannot be read count as skipped, and have no id."""
        message = to_message(settings_pb2.Settings, settings)
        corpus = read_examples(self._transport, examples, message, skip_invalid=True)
        known = read_entities(self._transport, entities)
        requests = [CheckExamplesRequest(settings=message)]
        requests += [CheckExamplesRequest(entities=batch) for batch in batches(known)]
        requests += [CheckExamplesRequest(examples=batch) for batch in batches(corpus.examples)]
        report = (self._transport.call(requests, CheckExamplesResponse)).report
        report.skipped_count += len(corpus.faults)
        report.skipped.extend(Finding(source=fault.source, message=fault.message) for fault in corpus.faults)
        return report

    def close(self) -> None:
        """Closes the connection."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(address: str, **options: Unpack[ConnectionOptions]) -> PlannerClient:
    """A client of the planner at `HOST:PORT`, or with TLS at `https://HOST:PORT`. It connects at the first call."""
    return PlannerClient(Transport(planner_pb2_grpc.PlannerServiceStub, address, options))
