"""The calls about one model."""

from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import aclosing
from pathlib import Path
from typing import Any, Literal, TypeVar

from typing_extensions import Self, Unpack

from sentplan._cells import Table, is_frame
from sentplan._errors import InvalidArgumentError, SentplanError, from_item, renumbered
from sentplan._inputs import (
    Contexts,
    Entities,
    Examples,
    FilePath,
    TextPlan,
    TextPlans,
    batches,
    id_batches,
    several,
    to_context,
    to_plan,
)
from sentplan._options import GenerateOptions, Layout, Settings, to_message
from sentplan._results import AddedExamples, Generation
from sentplan._rows import table_requests, to_texts
from sentplan.v1 import (
    correction_pb2,
    entity_pb2,
    evaluation_pb2,
    example_pb2,
    explanation_pb2,
    gap_pb2,
    generation_pb2,
    model_pb2,
    report_pb2,
    review_pb2,
    rule_file_pb2,
    rule_pb2,
    settings_pb2,
    table_pb2,
    training_pb2,
)
from sentplan.v1.corpus_pb2 import CorpusFault

from .reading import read_entities, read_examples, read_inputs
from .training import AsyncTraining
from .transport import AsyncTransport, request_id

T = TypeVar("T")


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
        plans: TextPlans,
        *,
        contexts: Contexts = None,
        draft_rule_file: str | None = None,
        **options: Unpack[GenerateOptions],
    ) -> list[Generation | SentplanError]:
        """Says many plans, each in its context if there are any. A plan that fails has its error in its place.

        With `draft_rule_file`, they are said as if that had been applied. For many rows, `generate_table` is faster.
        """
        how = to_message(generation_pb2.GenerateOptions, options)
        results: list[Generation | SentplanError] = []
        for batch in batches(await self._inputs(plans, contexts), how.n_best):
            request = generation_pb2.BatchGenerateRequest(
                model=self.name, inputs=batch, options=how, draft_rule_file=draft_rule_file
            )
            response = await self._transport.call(request, generation_pb2.BatchGenerateResponse)
            for result in response.results:
                failed = result.HasField("error")
                results.append(
                    from_item(result.error) if failed else Generation(list(result.outputs), response.revision)
                )
        return results

    async def generate_table(
        self,
        table: T,
        *,
        context: Mapping[str, Any] | None = None,
        draft_rule_file: str | None = None,
        **options: Unpack[GenerateOptions],
    ) -> T:
        """Says each row of a pandas, polars or Arrow table, or of a list of dicts.

        Returns a table of the same kind that also has the columns `text`, `trust`, `doubt` and `error`. A row that
        fails has only its error. A table that lacks one of the model's fields is refused.
        """
        rows, how = Table(table), to_message(generation_pb2.GenerateOptions, options)
        shared = table_pb2.GenerateTableRequest(
            model=self.name, options=how, context=to_context(context), draft_rule_file=draft_rule_file
        )
        # An empty list has no columns to check.
        requests = table_requests(rows, shared) if rows.names or is_frame(table) else ()
        parts = [to_texts(await self._transport.call(request, table_pb2.GenerateTableResponse)) for request in requests]
        said: T = rows.with_texts(parts)
        return said

    async def evaluate(
        self, examples: Examples, *, worst_count: int | None = None, **options: Unpack[GenerateOptions]
    ) -> evaluation_pb2.Evaluation:
        """Scores the model against examples that it has not learned from."""
        how = to_message(generation_pb2.GenerateOptions, options)
        corpus = await read_examples(self._transport, examples, self.name)
        requests = [evaluation_pb2.EvaluateRequest(model=self.name, options=how, worst_count=worst_count)]
        requests += [evaluation_pb2.EvaluateRequest(examples=batch) for batch in batches(corpus.examples)]
        return (await self._transport.call(requests, evaluation_pb2.EvaluateResponse)).evaluation

    async def add_examples(
        self, examples: Examples, *, skip_invalid: bool = False, **layout: Unpack[Layout]
    ) -> AddedExamples:
        """Stores examples, and learns from them at once.

        If any is bad, none is kept, unless `skip_invalid` is set. If the server is lost part of the way through, the
        batches that it had acknowledged stay.
        """
        corpus = await read_examples(self._transport, examples, self.name, skip_invalid, layout)
        ids: list[int] = []
        made_worse: list[example_pb2.ReplayedExample] = []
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
            made_worse += response.made_worse
            sent += len(batch)
        return AddedExamples(ids, corpus.faults, response.revision, made_worse)

    async def list_examples(self, *, include_derivations: bool = False) -> AsyncIterator[example_pb2.Example]:
        """The examples, oldest first."""
        request = example_pb2.ListExamplesRequest(model=self.name, include_derivations=include_derivations)
        async for page in self._transport.pages(request, example_pb2.ListExamplesResponse):
            for example in page.examples:
                yield example

    async def delete_examples(self, ids: Iterable[int]) -> list[int]:
        """Deletes examples, and whatever only they taught. Returns the ids of those that the model had."""
        deleted: list[int] = []
        for batch in id_batches(ids):
            request = example_pb2.DeleteExamplesRequest(model=self.name, ids=batch)
            deleted += (await self._transport.call(request, example_pb2.DeleteExamplesResponse)).deleted_ids
        return deleted

    async def put_entities(self, entities: Entities, *, merge_fields: bool = False) -> None:
        """Adds entities, or replaces those of the same value. If the examples mention any, train again afterwards.

        With `merge_fields`, a value keeps those of its fields that are not given here.
        """
        for batch in batches(await read_entities(self._transport, entities)):
            request = entity_pb2.PutEntitiesRequest(model=self.name, entities=batch, merge_fields=merge_fields)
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

    async def explain(
        self,
        plan: TextPlan,
        *,
        context: Mapping[str, Any] | None = None,
        draft_rule_file: str | None = None,
        **options: Unpack[GenerateOptions],
    ) -> explanation_pb2.ExplainResponse:
        """Says one plan, and traces each word to its rule and to the examples that taught it."""
        how = to_message(generation_pb2.GenerateOptions, options)
        request = explanation_pb2.ExplainRequest(
            model=self.name,
            plan=to_plan(plan),
            context=to_context(context),
            options=how,
            draft_rule_file=draft_rule_file,
        )
        return await self._transport.call(request, explanation_pb2.ExplainResponse)

    async def list_rules(self, *, label: str = "", words: str = "") -> AsyncIterator[rule_pb2.Rule]:
        """The rules, or those with this label or these words. Those that most examples teach come first."""
        request = rule_pb2.ListRulesRequest(model=self.name, label=label, words=words)
        async for page in self._transport.pages(request, rule_pb2.ListRulesResponse):
            for rule in page.rules:
                yield rule

    async def get_rule(self, rule_id: str) -> rule_pb2.GetRuleResponse:
        """One rule, with examples that teach it."""
        request = rule_pb2.GetRuleRequest(model=self.name, rule_id=rule_id)
        return await self._transport.call(request, rule_pb2.GetRuleResponse)

    async def get_rule_file(
        self, *, part: Literal["user", "learned", "unspecified"] = "unspecified", add_to: str | None = None
    ) -> rule_file_pb2.GetRuleFileResponse:
        """The model's rules in TOML. With `add_to`, it is that earlier file, edits and all, and what it lacks."""
        request = to_message(rule_file_pb2.GetRuleFileRequest, {"model": self.name, "part": part, "add_to": add_to})
        return await self._transport.call(request, rule_file_pb2.GetRuleFileResponse)

    async def apply_rule_file(
        self, rule_file: str, *, expected_revision: int | None = None
    ) -> rule_file_pb2.ApplyRuleFileResponse:
        """Approves the text of a rule file as the user's rules. With a revision, only if the model is still at it."""
        request = rule_file_pb2.ApplyRuleFileRequest(
            model=self.name, rule_file=rule_file, expected_revision=expected_revision
        )
        return await self._transport.call(request, rule_file_pb2.ApplyRuleFileResponse)

    async def export_grammar(self, path: FilePath, *, format: Literal["json", "alto"] = "json") -> None:
        """Writes the grammar for other tools. A file that is already there is replaced only by a whole one."""
        request = to_message(rule_pb2.ExportGrammarRequest, {"model": self.name, "format": format})
        parts = await self._transport.collect(request, rule_pb2.ExportGrammarResponse)
        _replace(path, b"".join(part.chunk for part in parts))

    async def find_gaps(
        self, plans: TextPlans, *, contexts: Contexts = None, pick_count: int | None = None
    ) -> gap_pb2.FindGapsResponse:
        """Which plans cannot be said or need back-off, and those whose texts would help most."""
        requests = [gap_pb2.FindGapsRequest(model=self.name, pick_count=pick_count)]
        inputs = await self._inputs(plans, contexts)
        requests += [gap_pb2.FindGapsRequest(inputs=batch) for batch in batches(inputs)]
        return await self._transport.call(requests, gap_pb2.FindGapsResponse)

    async def preview(
        self,
        after: "correction_pb2.Correction | AsyncModelClient | str",
        plans: TextPlans = (),
        *,
        contexts: Contexts = None,
        **options: Unpack[GenerateOptions],
    ) -> correction_pb2.PreviewResponse:
        """Which texts a correction or a rule file's text would change, or differ in another model. Nothing is changed.

        There may be 1,000 plans. Without any, those of the model's first examples are used.
        """
        how = to_message(generation_pb2.GenerateOptions, options)
        request = correction_pb2.PreviewRequest(
            model=self.name, inputs=await self._inputs(plans, contexts), options=how
        )
        if isinstance(after, AsyncModelClient):
            request.other_model = after.name
        elif isinstance(after, str):
            request.draft_rule_file = after
        else:
            request.correction.CopyFrom(after)
        return await self._transport.call(request, correction_pb2.PreviewResponse)

    async def add_correction(
        self, correction: correction_pb2.Correction, *, expected_revision: int | None = None
    ) -> correction_pb2.Correction:
        """Applies a correction, and returns it with its id. With a preview's revision, only if that preview holds."""
        request = correction_pb2.AddCorrectionRequest(
            model=self.name, correction=correction, expected_revision=expected_revision
        )
        return (await self._transport.call(request, correction_pb2.AddCorrectionResponse)).correction

    async def list_corrections(self) -> AsyncIterator[correction_pb2.Correction]:
        """The corrections, oldest first."""
        request = correction_pb2.ListCorrectionsRequest(model=self.name)
        async for page in self._transport.pages(request, correction_pb2.ListCorrectionsResponse):
            for correction in page.corrections:
                yield correction

    async def delete_corrections(self, ids: Iterable[int]) -> list[int]:
        """Undoes corrections. Returns the ids of those that the model had."""
        deleted: list[int] = []
        for batch in id_batches(ids):
            request = correction_pb2.DeleteCorrectionsRequest(model=self.name, ids=batch)
            deleted += (await self._transport.call(request, correction_pb2.DeleteCorrectionsResponse)).deleted_ids
        return deleted

    async def list_sentences(
        self, plans: TextPlans = (), *, contexts: Contexts = None
    ) -> review_pb2.ListSentencesResponse:
        """Sentences to review, most used first: few that say these plans or, without any, those of the examples."""
        requests = [review_pb2.ListSentencesRequest(model=self.name)]
        inputs = await self._inputs(plans, contexts)
        requests += [review_pb2.ListSentencesRequest(inputs=batch) for batch in batches(inputs)]
        return await self._transport.call(requests, review_pb2.ListSentencesResponse)

    async def judge_sentences(
        self, sentences: Iterable[review_pb2.Sentence], *, expected_revision: int | None = None
    ) -> review_pb2.JudgeSentencesResponse:
        """Stores the verdicts of listed sentences, with any edits of `pattern` and `when`: all of them, or none."""
        request = review_pb2.JudgeSentencesRequest(
            model=self.name, sentences=sentences, expected_revision=expected_revision
        )
        return await self._transport.call(request, review_pb2.JudgeSentencesResponse)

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
        _replace(path, b"".join(part.chunk for part in parts))

    async def delete(self, *, allow_missing: bool = False) -> None:
        """Deletes the model for good."""
        request = model_pb2.DeleteModelRequest(model=self.name, allow_missing=allow_missing)
        # An attempt whose answer was lost may have deleted it.
        repeat = model_pb2.DeleteModelRequest(model=self.name, allow_missing=True)
        await self._transport.call(request, model_pb2.DeleteModelResponse, repeat)

    async def _inputs(self, plans: TextPlans, contexts: Contexts) -> list[generation_pb2.GenerateInput]:
        return await read_inputs(self._transport, plans, contexts, self.name)


def _replace(path: FilePath, content: bytes) -> None:
    draft = Path(path).with_name(f".{request_id()}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
