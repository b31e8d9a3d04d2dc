"""The calls about one model."""

from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import aclosing
from pathlib import Path
from typing import Any

from typing_extensions import Self, Unpack

from sentplan._errors import InvalidArgumentError, SentplanError, from_item, renumbered
from sentplan._inputs import (
    MAX_BATCH_ITEMS,
    Entities,
    Examples,
    FilePath,
    TextPlan,
    batches,
    several,
    to_context,
    to_plan,
)
from sentplan._options import GenerateOptions, Settings, to_message
from sentplan._results import AddedExamples, Generation
from sentplan.v1 import (
    entity_pb2,
    evaluation_pb2,
    example_pb2,
    generation_pb2,
    model_pb2,
    report_pb2,
    settings_pb2,
    training_pb2,
)
from sentplan.v1.corpus_pb2 import CorpusFault

from .reading import read_entities, read_examples
from .training import AsyncTraining
from .transport import AsyncTransport, request_id


class AsyncModelClient:
    """A model on a server. Calls that take many items split them into requests of a size that the server accepts.

    Attributes:
        name: The model's name.
    """

    def __init__(self, transport: AsyncTransport, name: str) -> None:
        self._transport = transport
        self.name = name

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    async def generate(
        self, plan: TextPlan, *, context: Mapping[str, Any] | None = None, **options: Unpack[GenerateOptions]
    ) -> Generation:
        """Says one plan."""
        request = generation_pb2.GenerateRequest(
            model=self.name,
            plan=to_plan(plan),
            context=to_context(context),
            options=to_message(generation_pb2.GenerateOptions, options),
        )
        response = await self._transport.call(request, generation_pb2.GenerateResponse)
        return Generation(list(response.outputs), response.revision)

    async def batch_generate(
        self,
        plans: Iterable[TextPlan],
        *,
        contexts: Iterable[Mapping[str, Any] | None] | None = None,
        **options: Unpack[GenerateOptions],
    ) -> list[Generation | SentplanError]:
        """Says many plans, each in its context if there are any. A plan that fails has its error in its place."""
        plans = several(plans, "plans")
        pairs = zip(plans, [None] * len(plans) if contexts is None else several(contexts, "contexts"), strict=True)
        inputs = [generation_pb2.BatchGenerateInput(plan=to_plan(plan), context=to_context(it)) for plan, it in pairs]
        how = to_message(generation_pb2.GenerateOptions, options)
        results: list[Generation | SentplanError] = []
        for batch in batches(inputs, how.n_best):
            request = generation_pb2.BatchGenerateRequest(model=self.name, inputs=batch, options=how)
            response = await self._transport.call(request, generation_pb2.BatchGenerateResponse)
            for result in response.results:
                failed = result.HasField("error")
                results.append(
                    from_item(result.error) if failed else Generation(list(result.outputs), response.revision)
                )
        return results

    async def evaluate(
        self, examples: Examples, *, worst_count: int | None = None, **options: Unpack[GenerateOptions]
    ) -> evaluation_pb2.Evaluation:
        """Scores the model against examples that it has not learned from."""
        how = to_message(generation_pb2.GenerateOptions, options)
        corpus = await read_examples(self._transport, examples)
        requests = [evaluation_pb2.EvaluateRequest(model=self.name, options=how, worst_count=worst_count)]
        requests += [evaluation_pb2.EvaluateRequest(examples=batch) for batch in batches(corpus.examples)]
        return (await self._transport.call(requests, evaluation_pb2.EvaluateResponse)).evaluation

    async def add_examples(self, examples: Examples, *, skip_invalid: bool = False) -> AddedExamples:
        """Stores examples, and learns from them at once.

        If any is bad, none is kept, unless `skip_invalid` is set. If the server is lost part of the way through, the
        batches that it had acknowledged stay.
        """
        corpus = await read_examples(self._transport, examples, skip_invalid)
        ids: list[int] = []
        sent = 0
        for batch in batches(corpus.examples):
            request = example_pb2.AddExamplesRequest(
                model=self.name, examples=batch, skip_invalid=skip_invalid, request_id=request_id()
            )
            try:
                response = await self._transport.call(request, example_pb2.AddExamplesResponse)
            except InvalidArgumentError as error:
                await self.delete_examples(ids)
                raise renumbered(error, sent) from None
            for index, (example, result) in enumerate(zip(batch, response.results, strict=True), sent):
                if result.HasField("error"):
                    source = example.metadata.get("$source", f"examples[{index}]")
                    corpus.faults.append(CorpusFault(source=source, message=result.error.message))
                else:
                    ids.append(result.id)
            sent += len(batch)
        return AddedExamples(ids, corpus.faults, response.revision)

    async def list_examples(self, *, include_derivations: bool = False) -> AsyncIterator[example_pb2.Example]:
        """The examples, oldest first."""
        request = example_pb2.ListExamplesRequest(model=self.name, include_derivations=include_derivations)
        async for page in self._transport.pages(request, example_pb2.ListExamplesResponse):
            for example in page.examples:
                yield example

    async def delete_examples(self, ids: Iterable[int]) -> list[int]:
        """Deletes examples, and whatever only they taught. Returns the ids of those that the model had."""
        wanted = several(ids, "ids")
        deleted: list[int] = []
        for start in range(0, len(wanted), MAX_BATCH_ITEMS):
            request = example_pb2.DeleteExamplesRequest(model=self.name, ids=wanted[start : start + MAX_BATCH_ITEMS])
            deleted += (await self._transport.call(request, example_pb2.DeleteExamplesResponse)).deleted_ids
        return deleted

    async def put_entities(self, entities: Entities) -> None:
        """Adds entities, or replaces those of the same value. If the examples mention any, train again afterwards."""
        for batch in batches(await read_entities(self._transport, entities)):
            request = entity_pb2.PutEntitiesRequest(model=self.name, entities=batch)
            await self._transport.call(request, entity_pb2.PutEntitiesResponse)

    async def list_entities(self) -> AsyncIterator[entity_pb2.Entity]:
        """The entities, in order of value."""
        request = entity_pb2.ListEntitiesRequest(model=self.name)
        async for page in self._transport.pages(request, entity_pb2.ListEntitiesResponse):
            for entity in page.entities:
                yield entity

    async def delete_entities(self, values: Iterable[str]) -> list[str]:
        """Deletes entities. Returns the values of those that the model had."""
        deleted: list[str] = []
        for batch in batches(entity_pb2.Entity(value=value) for value in several(values, "values")):
            request = entity_pb2.DeleteEntitiesRequest(model=self.name, values=[entity.value for entity in batch])
            deleted += (await self._transport.call(request, entity_pb2.DeleteEntitiesResponse)).deleted_values
        return deleted

    async def train(self, *, epochs: int | None = None, progress_bar: bool = False) -> AsyncTraining:
        """Starts a run, which ends after so many more epochs, or else when the log-likelihood has levelled off."""
        request = training_pb2.TrainRequest(model=self.name, epochs=epochs, request_id=request_id())

        async def start(timeout: float | None) -> Any:
            async with aclosing(self._transport.stream(request, training_pb2.TrainResponse, timeout)) as news:
                return (await anext(news)).run

        run = await self._transport.retry(start)
        return AsyncTraining(self._transport, self.name, run, owned=True, progress_bar=progress_bar)

    def watch_run(self, *, progress_bar: bool = False) -> AsyncTraining:
        """The model's latest run, whoever started it. Only its `cancel` stops it."""
        return AsyncTraining(self._transport, self.name, training_pb2.Run(), owned=False, progress_bar=progress_bar)

    async def cancel_run(self) -> training_pb2.Run:
        """Stops the model's latest run. The model keeps what it has learned."""
        # With the run's id, a late retry cannot stop a newer run.
        request = training_pb2.CancelRunRequest(model=self.name, run_id=(await self.describe()).run.id)
        return (await self._transport.call(request, training_pb2.CancelRunResponse)).run

    async def describe(self) -> model_pb2.Model:
        """The model's settings, counts, revision and latest run."""
        request = model_pb2.GetModelRequest(model=self.name)
        return (await self._transport.call(request, model_pb2.GetModelResponse)).model

    async def report(self) -> report_pb2.Report:
        """What the model has understood of its examples."""
        request = report_pb2.GetReportRequest(model=self.name)
        return (await self._transport.call(request, report_pb2.GetReportResponse)).report

    async def update(self, **settings: Unpack[Settings]) -> model_pb2.Model:
        """Changes these settings and no others. Train again afterwards."""
        request = model_pb2.UpdateModelRequest(model=self.name, settings=to_message(settings_pb2.Settings, settings))
        return (await self._transport.call(request, model_pb2.UpdateModelResponse)).model

    async def copy(self, name: str) -> Self:
        """Makes an independent copy under a new name."""
        request = model_pb2.CopyModelRequest(model=self.name, new_model=name, request_id=request_id())
        await self._transport.call(request, model_pb2.CopyModelResponse)
        return type(self)(self._transport, name)

    async def export(self, path: FilePath) -> None:
        """Writes a model file. A file that is already there is replaced only by a whole one."""
        request = model_pb2.ExportModelRequest(model=self.name)
        parts = await self._transport.collect(request, model_pb2.ExportModelResponse)
        draft = Path(path).with_name(f".{request_id()}.tmp")
        try:
            draft.write_bytes(b"".join(part.chunk for part in parts))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    async def delete(self, *, allow_missing: bool = False) -> None:
        """Deletes the model for good."""
        request = model_pb2.DeleteModelRequest(model=self.name, allow_missing=allow_missing)
        await self._transport.call(request, model_pb2.DeleteModelResponse)
