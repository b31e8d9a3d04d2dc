from sentplan.v1 import entity_pb2 as _entity_pb2
from sentplan.v1 import example_pb2 as _example_pb2
from sentplan.v1 import settings_pb2 as _settings_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ReadCorpusRequest(_message.Message):
    __slots__ = ("file_name", "chunk", "parses_chunk", "entities_chunk", "fields", "settings", "sheet", "text_column", "describe_only")
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    PARSES_CHUNK_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_CHUNK_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    SHEET_FIELD_NUMBER: _ClassVar[int]
    TEXT_COLUMN_FIELD_NUMBER: _ClassVar[int]
    DESCRIBE_ONLY_FIELD_NUMBER: _ClassVar[int]
    file_name: str
    chunk: bytes
    parses_chunk: bytes
    entities_chunk: bytes
    fields: _containers.RepeatedScalarFieldContainer[str]
    settings: _settings_pb2.Settings
    sheet: str
    text_column: str
    describe_only: bool
    def __init__(self, file_name: _Optional[str] = ..., chunk: _Optional[bytes] = ..., parses_chunk: _Optional[bytes] = ..., entities_chunk: _Optional[bytes] = ..., fields: _Optional[_Iterable[str]] = ..., settings: _Optional[_Union[_settings_pb2.Settings, _Mapping]] = ..., sheet: _Optional[str] = ..., text_column: _Optional[str] = ..., describe_only: bool = ...) -> None: ...

class ReadCorpusResponse(_message.Message):
    __slots__ = ("faults", "entities", "examples", "table")
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    faults: _containers.RepeatedCompositeFieldContainer[CorpusFault]
    entities: _containers.RepeatedCompositeFieldContainer[_entity_pb2.Entity]
    examples: _containers.RepeatedCompositeFieldContainer[_example_pb2.Example]
    table: TableDescription
    def __init__(self, faults: _Optional[_Iterable[_Union[CorpusFault, _Mapping]]] = ..., entities: _Optional[_Iterable[_Union[_entity_pb2.Entity, _Mapping]]] = ..., examples: _Optional[_Iterable[_Union[_example_pb2.Example, _Mapping]]] = ..., table: _Optional[_Union[TableDescription, _Mapping]] = ...) -> None: ...

class TableDescription(_message.Message):
    __slots__ = ("sheets", "sheet", "columns", "fields", "first_row")
    SHEETS_FIELD_NUMBER: _ClassVar[int]
    SHEET_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    FIRST_ROW_FIELD_NUMBER: _ClassVar[int]
    sheets: _containers.RepeatedScalarFieldContainer[str]
    sheet: str
    columns: _containers.RepeatedScalarFieldContainer[str]
    fields: _containers.RepeatedScalarFieldContainer[str]
    first_row: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, sheets: _Optional[_Iterable[str]] = ..., sheet: _Optional[str] = ..., columns: _Optional[_Iterable[str]] = ..., fields: _Optional[_Iterable[str]] = ..., first_row: _Optional[_Iterable[str]] = ...) -> None: ...

class CorpusFault(_message.Message):
    __slots__ = ("source", "message")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    source: str
    message: str
    def __init__(self, source: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...
