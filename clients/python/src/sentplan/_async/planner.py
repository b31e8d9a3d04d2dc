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

from .model import AsyncModelClient
from .reading import read_entities, read_examples, read_files
from .transport import AsyncTransport, request_id


class AsyncPlannerClient:
    """A connection to a planner, made by `connect`. It may be shared."""

    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    def model(self, name: str) -> AsyncModelClient:
        """The model of this name. The server is not asked whether it exists."""
        return AsyncModelClient(self._transport, name)

    async def create_model(self, name: str, **settings: Unpack[Settings]) -> AsyncModelClient:
        """Creates a model with no examples."""
        message = to_message(settings_pb2.Settings, settings)
        request = model_pb2.CreateModelRequest(model=name, settings=message, request_id=request_id())
        await self._transport.call(request, model_pb2.CreateModelResponse)
        return self.model(name)

    async def import_model(self, name: str, path: FilePath) -> AsyncModelClient:
        """Creates a model from a model file or a rule file."""
        requests = [model_pb2.ImportModelRequest(model=name, request_id=request_id())]
        requests += [model_pb2.ImportModelRequest(chunk=chunk) for chunk in chunks(Path(path).read_bytes())]
        await self._transport.call(requests, model_pb2.ImportModelResponse)
        return self.model(name)

    async def list_models(self) -> list[model_pb2.Model]:
        """Describes the models, in order of name."""
        pages = self._transport.pages(model_pb2.ListModelsRequest(), model_pb2.ListModelsResponse)
        return [model async for page in pages for model in page.models]

    async def read_corpus(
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
        return await read_files(self._transport, path, parses, entities, skip_invalid, **how)

    async def describe_table(self, path: FilePath, *, sheet: str = "") -> TableDescription:
        """The sheets of a workbook, and the columns of one of them or of a CSV file."""
        return (await read_files(self._transport, path, sheet=sheet, describe_only=True)).table

    async def check_rule_file(
        self, rule_file: str, examples: Examples = (), plans: TextPlans = (), **layout: Unpack[Layout]
    ) -> CheckRuleFileResponse:
        """The faults of a rule file's text, or else the plans that it cannot say and the examples it contradicts."""
        corpus = await read_examples(self._transport, examples, settings_pb2.Settings(), layout=layout)
        requests = [CheckRuleFileRequest(rule_file=rule_file)]
        requests += [CheckRuleFileRequest(examples=batch) for batch in batches(corpus.examples)]
        requests += [CheckRuleFileRequest(inputs=batch) for batch in batches(to_inputs(plans, None))]
        return await self._transport.call(requests, CheckRuleFileResponse)

    async def check_examples(
        self, examples: Examples, *, entities: Entities = (), **settings: Unpack[Settings]
    ) -> Report:
        """Says what a new model would understand. Rows that cannot be read count as skipped, and have no id."""
        message = to_message(settings_pb2.Settings, settings)
        corpus = await read_examples(self._transport, examples, message, skip_invalid=True)
        known = await read_entities(self._transport, entities)
        requests = [CheckExamplesRequest(settings=message)]
        requests += [CheckExamplesRequest(entities=batch) for batch in batches(known)]
        requests += [CheckExamplesRequest(examples=batch) for batch in batches(corpus.examples)]
        report = (await self._transport.call(requests, CheckExamplesResponse)).report
        report.skipped_count += len(corpus.faults)
        report.skipped.extend(Finding(source=fault.source, message=fault.message) for fault in corpus.faults)
        return report

    async def close(self) -> None:
        """Closes the connection."""
        await self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def connect(address: str, **options: Unpack[ConnectionOptions]) -> AsyncPlannerClient:
    """A client of the planner at `HOST:PORT`, or with TLS at `https://HOST:PORT`. It connects at the first call."""
    return AsyncPlannerClient(AsyncTransport(planner_pb2_grpc.PlannerServiceStub, address, options))
