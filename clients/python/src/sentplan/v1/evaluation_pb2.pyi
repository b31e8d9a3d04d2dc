from sentplan.v1 import error_pb2 as _error_pb2
from sentplan.v1 import example_pb2 as _example_pb2
from sentplan.v1 import generation_pb2 as _generation_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EvaluateRequest(_message.Message):
    __slots__ = ("model", "options", "worst_count", "examples")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    WORST_COUNT_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    model: str
    options: _generation_pb2.GenerateOptions
    worst_count: int
    examples: _containers.RepeatedCompositeFieldContainer[_example_pb2.Example]
    def __init__(self, model: _Optional[str] = ..., options: _Optional[_Union[_generation_pb2.GenerateOptions, _Mapping]] = ..., worst_count: _Optional[int] = ..., examples: _Optional[_Iterable[_Union[_example_pb2.Example, _Mapping]]] = ...) -> None: ...

class EvaluateResponse(_message.Message):
    __slots__ = ("evaluation", "revision")
    EVALUATION_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    evaluation: Evaluation
    revision: int
    def __init__(self, evaluation: _Optional[_Union[Evaluation, _Mapping]] = ..., revision: _Optional[int] = ...) -> None: ...

class Evaluation(_message.Message):
    __slots__ = ("plan_count", "answered_count", "backed_off_count", "value_count", "outcomes", "bleu", "chrf", "worst", "said_count", "unexplained_count", "trusts", "exact_count", "added_figure_count", "added_word_count")
    PLAN_COUNT_FIELD_NUMBER: _ClassVar[int]
    ANSWERED_COUNT_FIELD_NUMBER: _ClassVar[int]
    BACKED_OFF_COUNT_FIELD_NUMBER: _ClassVar[int]
    VALUE_COUNT_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    BLEU_FIELD_NUMBER: _ClassVar[int]
    CHRF_FIELD_NUMBER: _ClassVar[int]
    WORST_FIELD_NUMBER: _ClassVar[int]
    SAID_COUNT_FIELD_NUMBER: _ClassVar[int]
    UNEXPLAINED_COUNT_FIELD_NUMBER: _ClassVar[int]
    TRUSTS_FIELD_NUMBER: _ClassVar[int]
    EXACT_COUNT_FIELD_NUMBER: _ClassVar[int]
    ADDED_FIGURE_COUNT_FIELD_NUMBER: _ClassVar[int]
    ADDED_WORD_COUNT_FIELD_NUMBER: _ClassVar[int]
    plan_count: int
    answered_count: int
    backed_off_count: int
    value_count: int
    outcomes: _containers.RepeatedCompositeFieldContainer[OutcomeCount]
    bleu: float
    chrf: float
    worst: _containers.RepeatedCompositeFieldContainer[ScoredOutput]
    said_count: int
    unexplained_count: int
    trusts: _containers.RepeatedCompositeFieldContainer[TrustCount]
    exact_count: int
    added_figure_count: int
    added_word_count: int
    def __init__(self, plan_count: _Optional[int] = ..., answered_count: _Optional[int] = ..., backed_off_count: _Optional[int] = ..., value_count: _Optional[int] = ..., outcomes: _Optional[_Iterable[_Union[OutcomeCount, _Mapping]]] = ..., bleu: _Optional[float] = ..., chrf: _Optional[float] = ..., worst: _Optional[_Iterable[_Union[ScoredOutput, _Mapping]]] = ..., said_count: _Optional[int] = ..., unexplained_count: _Optional[int] = ..., trusts: _Optional[_Iterable[_Union[TrustCount, _Mapping]]] = ..., exact_count: _Optional[int] = ..., added_figure_count: _Optional[int] = ..., added_word_count: _Optional[int] = ...) -> None: ...

class TrustCount(_message.Message):
    __slots__ = ("trust", "count")
    TRUST_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    trust: _generation_pb2.Trust
    count: int
    def __init__(self, trust: _Optional[_Union[_generation_pb2.Trust, str]] = ..., count: _Optional[int] = ...) -> None: ...

class OutcomeCount(_message.Message):
    __slots__ = ("outcome", "count")
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    outcome: _generation_pb2.Outcome
    count: int
    def __init__(self, outcome: _Optional[_Union[_generation_pb2.Outcome, str]] = ..., count: _Optional[int] = ...) -> None: ...

class ScoredOutput(_message.Message):
    __slots__ = ("example", "text", "chrf", "error", "missing", "unexplained", "added_figures", "added_words")
    EXAMPLE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    CHRF_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    UNEXPLAINED_FIELD_NUMBER: _ClassVar[int]
    ADDED_FIGURES_FIELD_NUMBER: _ClassVar[int]
    ADDED_WORDS_FIELD_NUMBER: _ClassVar[int]
    example: _example_pb2.Example
    text: str
    chrf: float
    error: _error_pb2.Error
    missing: _containers.RepeatedScalarFieldContainer[str]
    unexplained: _containers.RepeatedScalarFieldContainer[str]
    added_figures: _containers.RepeatedScalarFieldContainer[str]
    added_words: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, example: _Optional[_Union[_example_pb2.Example, _Mapping]] = ..., text: _Optional[str] = ..., chrf: _Optional[float] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., missing: _Optional[_Iterable[str]] = ..., unexplained: _Optional[_Iterable[str]] = ..., added_figures: _Optional[_Iterable[str]] = ..., added_words: _Optional[_Iterable[str]] = ...) -> None: ...
