from sentplan.v1 import error_pb2 as _error_pb2
from sentplan.v1 import plan_pb2 as _plan_pb2
from sentplan.v1 import tree_pb2 as _tree_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Example(_message.Message):
    __slots__ = ("id", "plan", "context", "text", "spans", "logical_form", "metadata", "derivation")
    class ContextEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SPANS_FIELD_NUMBER: _ClassVar[int]
    LOGICAL_FORM_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    id: int
    plan: _plan_pb2.Plan
    context: _containers.ScalarMap[str, str]
    text: str
    spans: _containers.RepeatedCompositeFieldContainer[Span]
    logical_form: _tree_pb2.LogicalForm
    metadata: _containers.ScalarMap[str, str]
    derivation: _plan_pb2.Derivation
    def __init__(self, id: _Optional[int] = ..., plan: _Optional[_Union[_plan_pb2.Plan, _Mapping]] = ..., context: _Optional[_Mapping[str, str]] = ..., text: _Optional[str] = ..., spans: _Optional[_Iterable[_Union[Span, _Mapping]]] = ..., logical_form: _Optional[_Union[_tree_pb2.LogicalForm, _Mapping]] = ..., metadata: _Optional[_Mapping[str, str]] = ..., derivation: _Optional[_Union[_plan_pb2.Derivation, _Mapping]] = ...) -> None: ...

class Span(_message.Message):
    __slots__ = ("label", "start", "end")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    label: str
    start: int
    end: int
    def __init__(self, label: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...

class AddExamplesRequest(_message.Message):
    __slots__ = ("model", "examples", "skip_invalid", "request_id")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    SKIP_INVALID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    model: str
    examples: _containers.RepeatedCompositeFieldContainer[Example]
    skip_invalid: bool
    request_id: str
    def __init__(self, model: _Optional[str] = ..., examples: _Optional[_Iterable[_Union[Example, _Mapping]]] = ..., skip_invalid: bool = ..., request_id: _Optional[str] = ...) -> None: ...

class AddExamplesResponse(_message.Message):
    __slots__ = ("results", "revision", "made_worse")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    MADE_WORSE_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[AddExampleResult]
    revision: int
    made_worse: _containers.RepeatedCompositeFieldContainer[ReplayedExample]
    def __init__(self, results: _Optional[_Iterable[_Union[AddExampleResult, _Mapping]]] = ..., revision: _Optional[int] = ..., made_worse: _Optional[_Iterable[_Union[ReplayedExample, _Mapping]]] = ...) -> None: ...

class AddExampleResult(_message.Message):
    __slots__ = ("id", "error")
    ID_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    id: int
    error: _error_pb2.Error
    def __init__(self, id: _Optional[int] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ...) -> None: ...

class ReplayedExample(_message.Message):
    __slots__ = ("example_id", "source", "message", "text")
    EXAMPLE_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    example_id: int
    source: str
    message: str
    text: str
    def __init__(self, example_id: _Optional[int] = ..., source: _Optional[str] = ..., message: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class ListExamplesRequest(_message.Message):
    __slots__ = ("model", "page_size", "page_token", "include_derivations")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_DERIVATIONS_FIELD_NUMBER: _ClassVar[int]
    model: str
    page_size: int
    page_token: str
    include_derivations: bool
    def __init__(self, model: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., include_derivations: bool = ...) -> None: ...

class ListExamplesResponse(_message.Message):
    __slots__ = ("examples", "next_page_token")
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    examples: _containers.RepeatedCompositeFieldContainer[Example]
    next_page_token: str
    def __init__(self, examples: _Optional[_Iterable[_Union[Example, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class DeleteExamplesRequest(_message.Message):
    __slots__ = ("model", "ids")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    model: str
    ids: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, model: _Optional[str] = ..., ids: _Optional[_Iterable[int]] = ...) -> None: ...

class DeleteExamplesResponse(_message.Message):
    __slots__ = ("deleted_ids", "revision")
    DELETED_IDS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    deleted_ids: _containers.RepeatedScalarFieldContainer[int]
    revision: int
    def __init__(self, deleted_ids: _Optional[_Iterable[int]] = ..., revision: _Optional[int] = ...) -> None: ...
