from sentplan.v1 import generation_pb2 as _generation_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VERDICT_UNSPECIFIED: _ClassVar[Verdict]
    VERDICT_APPROVE: _ClassVar[Verdict]
    VERDICT_REJECT: _ClassVar[Verdict]
VERDICT_UNSPECIFIED: Verdict
VERDICT_APPROVE: Verdict
VERDICT_REJECT: Verdict

class Sentence(_message.Message):
    __slots__ = ("id", "pattern", "when", "example", "seen", "verdict")
    ID_FIELD_NUMBER: _ClassVar[int]
    PATTERN_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    EXAMPLE_FIELD_NUMBER: _ClassVar[int]
    SEEN_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    id: str
    pattern: str
    when: str
    example: str
    seen: int
    verdict: Verdict
    def __init__(self, id: _Optional[str] = ..., pattern: _Optional[str] = ..., when: _Optional[str] = ..., example: _Optional[str] = ..., seen: _Optional[int] = ..., verdict: _Optional[_Union[Verdict, str]] = ...) -> None: ...

class ListSentencesRequest(_message.Message):
    __slots__ = ("model", "inputs")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    model: str
    inputs: _containers.RepeatedCompositeFieldContainer[_generation_pb2.GenerateInput]
    def __init__(self, model: _Optional[str] = ..., inputs: _Optional[_Iterable[_Union[_generation_pb2.GenerateInput, _Mapping]]] = ...) -> None: ...

class ListSentencesResponse(_message.Message):
    __slots__ = ("sentences", "uncovered", "total_size", "revision", "unapproved")
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    UNCOVERED_FIELD_NUMBER: _ClassVar[int]
    TOTAL_SIZE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    UNAPPROVED_FIELD_NUMBER: _ClassVar[int]
    sentences: _containers.RepeatedCompositeFieldContainer[Sentence]
    uncovered: _containers.RepeatedScalarFieldContainer[int]
    total_size: int
    revision: int
    unapproved: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, sentences: _Optional[_Iterable[_Union[Sentence, _Mapping]]] = ..., uncovered: _Optional[_Iterable[int]] = ..., total_size: _Optional[int] = ..., revision: _Optional[int] = ..., unapproved: _Optional[_Iterable[int]] = ...) -> None: ...

class JudgeSentencesRequest(_message.Message):
    __slots__ = ("model", "sentences", "expected_revision")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    model: str
    sentences: _containers.RepeatedCompositeFieldContainer[Sentence]
    expected_revision: int
    def __init__(self, model: _Optional[str] = ..., sentences: _Optional[_Iterable[_Union[Sentence, _Mapping]]] = ..., expected_revision: _Optional[int] = ...) -> None: ...

class JudgeSentencesResponse(_message.Message):
    __slots__ = ("approved_count", "rejected_count", "revision")
    APPROVED_COUNT_FIELD_NUMBER: _ClassVar[int]
    REJECTED_COUNT_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    approved_count: int
    rejected_count: int
    revision: int
    def __init__(self, approved_count: _Optional[int] = ..., rejected_count: _Optional[int] = ..., revision: _Optional[int] = ...) -> None: ...
