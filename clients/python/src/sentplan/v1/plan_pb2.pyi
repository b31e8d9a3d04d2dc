from sentplan.v1 import tree_pb2 as _tree_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CellKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CELL_KIND_UNSPECIFIED: _ClassVar[CellKind]
    CELL_KIND_TEXT: _ClassVar[CellKind]
    CELL_KIND_NUMBER: _ClassVar[CellKind]
    CELL_KIND_FLAG: _ClassVar[CellKind]
    CELL_KIND_DATE: _ClassVar[CellKind]
    CELL_KIND_TIME: _ClassVar[CellKind]
    CELL_KIND_DATE_TIME: _ClassVar[CellKind]
    CELL_KIND_DURATION: _ClassVar[CellKind]
CELL_KIND_UNSPECIFIED: CellKind
CELL_KIND_TEXT: CellKind
CELL_KIND_NUMBER: CellKind
CELL_KIND_FLAG: CellKind
CELL_KIND_DATE: CellKind
CELL_KIND_TIME: CellKind
CELL_KIND_DATE_TIME: CellKind
CELL_KIND_DURATION: CellKind

class Plan(_message.Message):
    __slots__ = ("notation", "json", "tree", "row")
    NOTATION_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    ROW_FIELD_NUMBER: _ClassVar[int]
    notation: str
    json: str
    tree: _tree_pb2.Tree
    row: Row
    def __init__(self, notation: _Optional[str] = ..., json: _Optional[str] = ..., tree: _Optional[_Union[_tree_pb2.Tree, _Mapping]] = ..., row: _Optional[_Union[Row, _Mapping]] = ...) -> None: ...

class Row(_message.Message):
    __slots__ = ("cells", "kinds")
    class CellsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class KindsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: CellKind
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[CellKind, str]] = ...) -> None: ...
    CELLS_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    cells: _containers.ScalarMap[str, str]
    kinds: _containers.ScalarMap[str, CellKind]
    def __init__(self, cells: _Optional[_Mapping[str, str]] = ..., kinds: _Optional[_Mapping[str, CellKind]] = ...) -> None: ...

class Derivation(_message.Message):
    __slots__ = ("steps",)
    STEPS_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedCompositeFieldContainer[DerivationStep]
    def __init__(self, steps: _Optional[_Iterable[_Union[DerivationStep, _Mapping]]] = ...) -> None: ...

class DerivationStep(_message.Message):
    __slots__ = ("rule_id", "template", "child_count")
    RULE_ID_FIELD_NUMBER: _ClassVar[int]
    TEMPLATE_FIELD_NUMBER: _ClassVar[int]
    CHILD_COUNT_FIELD_NUMBER: _ClassVar[int]
    rule_id: str
    template: str
    child_count: int
    def __init__(self, rule_id: _Optional[str] = ..., template: _Optional[str] = ..., child_count: _Optional[int] = ...) -> None: ...
