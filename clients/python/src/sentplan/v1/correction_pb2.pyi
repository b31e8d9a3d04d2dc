from sentplan.v1 import example_pb2 as _example_pb2
from sentplan.v1 import generation_pb2 as _generation_pb2
from sentplan.v1 import review_pb2 as _review_pb2
from sentplan.v1 import rule_pb2 as _rule_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Correction(_message.Message):
    __slots__ = ("id", "ban_rule", "ban_phrase", "prefer_rule", "say", "say_only", "sentence", "template")
    ID_FIELD_NUMBER: _ClassVar[int]
    BAN_RULE_FIELD_NUMBER: _ClassVar[int]
    BAN_PHRASE_FIELD_NUMBER: _ClassVar[int]
    PREFER_RULE_FIELD_NUMBER: _ClassVar[int]
    SAY_FIELD_NUMBER: _ClassVar[int]
    SAY_ONLY_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    TEMPLATE_FIELD_NUMBER: _ClassVar[int]
    id: int
    ban_rule: str
    ban_phrase: str
    prefer_rule: str
    say: _example_pb2.Example
    say_only: _example_pb2.Example
    sentence: _review_pb2.Sentence
    template: str
    def __init__(self, id: _Optional[int] = ..., ban_rule: _Optional[str] = ..., ban_phrase: _Optional[str] = ..., prefer_rule: _Optional[str] = ..., say: _Optional[_Union[_example_pb2.Example, _Mapping]] = ..., say_only: _Optional[_Union[_example_pb2.Example, _Mapping]] = ..., sentence: _Optional[_Union[_review_pb2.Sentence, _Mapping]] = ..., template: _Optional[str] = ...) -> None: ...

class AddCorrectionRequest(_message.Message):
    __slots__ = ("model", "correction", "expected_revision")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    CORRECTION_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    model: str
    correction: Correction
    expected_revision: int
    def __init__(self, model: _Optional[str] = ..., correction: _Optional[_Union[Correction, _Mapping]] = ..., expected_revision: _Optional[int] = ...) -> None: ...

class AddCorrectionResponse(_message.Message):
    __slots__ = ("correction", "revision", "wordings")
    CORRECTION_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    WORDINGS_FIELD_NUMBER: _ClassVar[int]
    correction: Correction
    revision: int
    wordings: _containers.RepeatedCompositeFieldContainer[_rule_pb2.Wording]
    def __init__(self, correction: _Optional[_Union[Correction, _Mapping]] = ..., revision: _Optional[int] = ..., wordings: _Optional[_Iterable[_Union[_rule_pb2.Wording, _Mapping]]] = ...) -> None: ...

class ListCorrectionsRequest(_message.Message):
    __slots__ = ("model", "page_size", "page_token")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    model: str
    page_size: int
    page_token: str
    def __init__(self, model: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListCorrectionsResponse(_message.Message):
    __slots__ = ("corrections", "next_page_token")
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    corrections: _containers.RepeatedCompositeFieldContainer[Correction]
    next_page_token: str
    def __init__(self, corrections: _Optional[_Iterable[_Union[Correction, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class DeleteCorrectionsRequest(_message.Message):
    __slots__ = ("model", "ids")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    model: str
    ids: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, model: _Optional[str] = ..., ids: _Optional[_Iterable[int]] = ...) -> None: ...

class DeleteCorrectionsResponse(_message.Message):
    __slots__ = ("deleted_ids", "revision")
    DELETED_IDS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    deleted_ids: _containers.RepeatedScalarFieldContainer[int]
    revision: int
    def __init__(self, deleted_ids: _Optional[_Iterable[int]] = ..., revision: _Optional[int] = ...) -> None: ...

class PreviewRequest(_message.Message):
    __slots__ = ("model", "correction", "other_model", "draft_rule_file", "inputs", "options")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    CORRECTION_FIELD_NUMBER: _ClassVar[int]
    OTHER_MODEL_FIELD_NUMBER: _ClassVar[int]
    DRAFT_RULE_FILE_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    model: str
    correction: Correction
    other_model: str
    draft_rule_file: str
    inputs: _containers.RepeatedCompositeFieldContainer[_generation_pb2.GenerateInput]
    options: _generation_pb2.GenerateOptions
    def __init__(self, model: _Optional[str] = ..., correction: _Optional[_Union[Correction, _Mapping]] = ..., other_model: _Optional[str] = ..., draft_rule_file: _Optional[str] = ..., inputs: _Optional[_Iterable[_Union[_generation_pb2.GenerateInput, _Mapping]]] = ..., options: _Optional[_Union[_generation_pb2.GenerateOptions, _Mapping]] = ...) -> None: ...

class PreviewResponse(_message.Message):
    __slots__ = ("changes", "plan_count", "revision", "wordings")
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    PLAN_COUNT_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    WORDINGS_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedCompositeFieldContainer[TextChange]
    plan_count: int
    revision: int
    wordings: _containers.RepeatedCompositeFieldContainer[_rule_pb2.Wording]
    def __init__(self, changes: _Optional[_Iterable[_Union[TextChange, _Mapping]]] = ..., plan_count: _Optional[int] = ..., revision: _Optional[int] = ..., wordings: _Optional[_Iterable[_Union[_rule_pb2.Wording, _Mapping]]] = ...) -> None: ...

class TextChange(_message.Message):
    __slots__ = ("index", "input", "before", "after")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    index: int
    input: _generation_pb2.GenerateInput
    before: _generation_pb2.GenerateResult
    after: _generation_pb2.GenerateResult
    def __init__(self, index: _Optional[int] = ..., input: _Optional[_Union[_generation_pb2.GenerateInput, _Mapping]] = ..., before: _Optional[_Union[_generation_pb2.GenerateResult, _Mapping]] = ..., after: _Optional[_Union[_generation_pb2.GenerateResult, _Mapping]] = ...) -> None: ...
