from sentplan.v1 import error_pb2 as _error_pb2
from sentplan.v1 import generation_pb2 as _generation_pb2
from sentplan.v1 import plan_pb2 as _plan_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GenerateTableRequest(_message.Message):
    __slots__ = ("model", "columns", "options", "context", "draft_rule_file")
    class ContextEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    MODEL_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    DRAFT_RULE_FILE_FIELD_NUMBER: _ClassVar[int]
    model: str
    columns: _containers.RepeatedCompositeFieldContainer[TableColumn]
    options: _generation_pb2.GenerateOptions
    context: _containers.ScalarMap[str, str]
    draft_rule_file: str
    def __init__(self, model: _Optional[str] = ..., columns: _Optional[_Iterable[_Union[TableColumn, _Mapping]]] = ..., options: _Optional[_Union[_generation_pb2.GenerateOptions, _Mapping]] = ..., context: _Optional[_Mapping[str, str]] = ..., draft_rule_file: _Optional[str] = ...) -> None: ...

class TableColumn(_message.Message):
    __slots__ = ("name", "cells", "kinds", "numbers")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CELLS_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    name: str
    cells: _containers.RepeatedScalarFieldContainer[str]
    kinds: _containers.RepeatedScalarFieldContainer[_plan_pb2.CellKind]
    numbers: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, name: _Optional[str] = ..., cells: _Optional[_Iterable[str]] = ..., kinds: _Optional[_Iterable[_Union[_plan_pb2.CellKind, str]]] = ..., numbers: _Optional[_Iterable[float]] = ...) -> None: ...

class GenerateTableResponse(_message.Message):
    __slots__ = ("texts", "trusts", "doubts", "errors", "revision")
    class ErrorsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: _error_pb2.Error
        def __init__(self, key: _Optional[int] = ..., value: _Optional[_Union[_error_pb2.Error, _Mapping]] = ...) -> None: ...
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    TRUSTS_FIELD_NUMBER: _ClassVar[int]
    DOUBTS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    texts: _containers.RepeatedScalarFieldContainer[str]
    trusts: _containers.RepeatedScalarFieldContainer[_generation_pb2.Trust]
    doubts: _containers.RepeatedScalarFieldContainer[float]
    errors: _containers.MessageMap[int, _error_pb2.Error]
    revision: int
    def __init__(self, texts: _Optional[_Iterable[str]] = ..., trusts: _Optional[_Iterable[_Union[_generation_pb2.Trust, str]]] = ..., doubts: _Optional[_Iterable[float]] = ..., errors: _Optional[_Mapping[int, _error_pb2.Error]] = ..., revision: _Optional[int] = ...) -> None: ...
