from sentplan.v1 import entity_pb2 as _entity_pb2
from sentplan.v1 import example_pb2 as _example_pb2
from sentplan.v1 import settings_pb2 as _settings_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Report(_message.Message):
    __slots__ = ("used_count", "skipped_count", "doubtful_count", "skipped", "doubtful", "labels", "left_out_count", "left_out", "replay")
    USED_COUNT_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_COUNT_FIELD_NUMBER: _ClassVar[int]
    DOUBTFUL_COUNT_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    DOUBTFUL_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    LEFT_OUT_COUNT_FIELD_NUMBER: _ClassVar[int]
    LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    REPLAY_FIELD_NUMBER: _ClassVar[int]
    used_count: int
    skipped_count: int
    doubtful_count: int
    skipped: _containers.RepeatedCompositeFieldContainer[Finding]
    doubtful: _containers.RepeatedCompositeFieldContainer[Finding]
    labels: _containers.RepeatedCompositeFieldContainer[LabelReport]
    left_out_count: int
    left_out: _containers.RepeatedCompositeFieldContainer[LeftOutSentence]
    replay: Replay
    def __init__(self, used_count: _Optional[int] = ..., skipped_count: _Optional[int] = ..., doubtful_count: _Optional[int] = ..., skipped: _Optional[_Iterable[_Union[Finding, _Mapping]]] = ..., doubtful: _Optional[_Iterable[_Union[Finding, _Mapping]]] = ..., labels: _Optional[_Iterable[_Union[LabelReport, _Mapping]]] = ..., left_out_count: _Optional[int] = ..., left_out: _Optional[_Iterable[_Union[LeftOutSentence, _Mapping]]] = ..., replay: _Optional[_Union[Replay, _Mapping]] = ...) -> None: ...

class Replay(_message.Message):
    __slots__ = ("plan_count", "held_out_count", "held_out_right_count", "unsaid_count", "unsaid_examples", "contradicted_count", "contradicted_examples", "unexplained_choices", "unfit", "likely_language", "held_out_refused_count")
    PLAN_COUNT_FIELD_NUMBER: _ClassVar[int]
    HELD_OUT_COUNT_FIELD_NUMBER: _ClassVar[int]
    HELD_OUT_RIGHT_COUNT_FIELD_NUMBER: _ClassVar[int]
    UNSAID_COUNT_FIELD_NUMBER: _ClassVar[int]
    UNSAID_EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    CONTRADICTED_COUNT_FIELD_NUMBER: _ClassVar[int]
    CONTRADICTED_EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    UNEXPLAINED_CHOICES_FIELD_NUMBER: _ClassVar[int]
    UNFIT_FIELD_NUMBER: _ClassVar[int]
    LIKELY_LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    HELD_OUT_REFUSED_COUNT_FIELD_NUMBER: _ClassVar[int]
    plan_count: int
    held_out_count: int
    held_out_right_count: int
    unsaid_count: int
    unsaid_examples: _containers.RepeatedCompositeFieldContainer[_example_pb2.ReplayedExample]
    contradicted_count: int
    contradicted_examples: _containers.RepeatedCompositeFieldContainer[_example_pb2.ReplayedExample]
    unexplained_choices: _containers.RepeatedCompositeFieldContainer[UnexplainedChoice]
    unfit: str
    likely_language: str
    held_out_refused_count: int
    def __init__(self, plan_count: _Optional[int] = ..., held_out_count: _Optional[int] = ..., held_out_right_count: _Optional[int] = ..., unsaid_count: _Optional[int] = ..., unsaid_examples: _Optional[_Iterable[_Union[_example_pb2.ReplayedExample, _Mapping]]] = ..., contradicted_count: _Optional[int] = ..., contradicted_examples: _Optional[_Iterable[_Union[_example_pb2.ReplayedExample, _Mapping]]] = ..., unexplained_choices: _Optional[_Iterable[_Union[UnexplainedChoice, _Mapping]]] = ..., unfit: _Optional[str] = ..., likely_language: _Optional[str] = ..., held_out_refused_count: _Optional[int] = ...) -> None: ...

class UnexplainedChoice(_message.Message):
    __slots__ = ("rule", "wordings")
    RULE_FIELD_NUMBER: _ClassVar[int]
    WORDINGS_FIELD_NUMBER: _ClassVar[int]
    rule: str
    wordings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, rule: _Optional[str] = ..., wordings: _Optional[_Iterable[str]] = ...) -> None: ...

class LeftOutSentence(_message.Message):
    __slots__ = ("example_id", "source", "sentence", "unexplained")
    EXAMPLE_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    UNEXPLAINED_FIELD_NUMBER: _ClassVar[int]
    example_id: int
    source: str
    sentence: str
    unexplained: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, example_id: _Optional[int] = ..., source: _Optional[str] = ..., sentence: _Optional[str] = ..., unexplained: _Optional[_Iterable[str]] = ...) -> None: ...

class Finding(_message.Message):
    __slots__ = ("example_id", "source", "message")
    EXAMPLE_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    example_id: int
    source: str
    message: str
    def __init__(self, example_id: _Optional[int] = ..., source: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...

class LabelReport(_message.Message):
    __slots__ = ("label", "mode", "example_count", "declared", "unsaid_values", "forms", "conditions")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    EXAMPLE_COUNT_FIELD_NUMBER: _ClassVar[int]
    DECLARED_FIELD_NUMBER: _ClassVar[int]
    UNSAID_VALUES_FIELD_NUMBER: _ClassVar[int]
    FORMS_FIELD_NUMBER: _ClassVar[int]
    CONDITIONS_FIELD_NUMBER: _ClassVar[int]
    label: str
    mode: _settings_pb2.LabelMode
    example_count: int
    declared: bool
    unsaid_values: _containers.RepeatedScalarFieldContainer[str]
    forms: _containers.RepeatedScalarFieldContainer[str]
    conditions: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, label: _Optional[str] = ..., mode: _Optional[_Union[_settings_pb2.LabelMode, str]] = ..., example_count: _Optional[int] = ..., declared: bool = ..., unsaid_values: _Optional[_Iterable[str]] = ..., forms: _Optional[_Iterable[str]] = ..., conditions: _Optional[_Iterable[str]] = ...) -> None: ...

class GetReportRequest(_message.Message):
    __slots__ = ("model",)
    MODEL_FIELD_NUMBER: _ClassVar[int]
    model: str
    def __init__(self, model: _Optional[str] = ...) -> None: ...

class GetReportResponse(_message.Message):
    __slots__ = ("report",)
    REPORT_FIELD_NUMBER: _ClassVar[int]
    report: Report
    def __init__(self, report: _Optional[_Union[Report, _Mapping]] = ...) -> None: ...

class CheckExamplesRequest(_message.Message):
    __slots__ = ("settings", "entities", "examples")
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    settings: _settings_pb2.Settings
    entities: _containers.RepeatedCompositeFieldContainer[_entity_pb2.Entity]
    examples: _containers.RepeatedCompositeFieldContainer[_example_pb2.Example]
    def __init__(self, settings: _Optional[_Union[_settings_pb2.Settings, _Mapping]] = ..., entities: _Optional[_Iterable[_Union[_entity_pb2.Entity, _Mapping]]] = ..., examples: _Optional[_Iterable[_Union[_example_pb2.Example, _Mapping]]] = ...) -> None: ...

class CheckExamplesResponse(_message.Message):
    __slots__ = ("report",)
    REPORT_FIELD_NUMBER: _ClassVar[int]
    report: Report
    def __init__(self, report: _Optional[_Union[Report, _Mapping]] = ...) -> None: ...
