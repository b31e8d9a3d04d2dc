from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Discourse(_message.Message):
    __slots__ = ("mentions", "wordings")
    MENTIONS_FIELD_NUMBER: _ClassVar[int]
    WORDINGS_FIELD_NUMBER: _ClassVar[int]
    mentions: _containers.RepeatedCompositeFieldContainer[Mention]
    wordings: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, mentions: _Optional[_Iterable[_Union[Mention, _Mapping]]] = ..., wordings: _Optional[_Iterable[int]] = ...) -> None: ...

class Mention(_message.Message):
    __slots__ = ("label", "value", "starts_fact", "named", "subject")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    STARTS_FACT_FIELD_NUMBER: _ClassVar[int]
    NAMED_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    label: str
    value: str
    starts_fact: bool
    named: bool
    subject: bool
    def __init__(self, label: _Optional[str] = ..., value: _Optional[str] = ..., starts_fact: bool = ..., named: bool = ..., subject: bool = ...) -> None: ...
