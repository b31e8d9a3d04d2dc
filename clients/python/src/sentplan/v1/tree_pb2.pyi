from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class NodeKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    NODE_KIND_UNSPECIFIED: _ClassVar[NodeKind]
    NODE_KIND_NODE: _ClassVar[NodeKind]
    NODE_KIND_VALUE: _ClassVar[NodeKind]
    NODE_KIND_LIST: _ClassVar[NodeKind]
    NODE_KIND_GROUP: _ClassVar[NodeKind]
    NODE_KIND_REFERENCE: _ClassVar[NodeKind]
    NODE_KIND_HEAD: _ClassVar[NodeKind]

class Dialect(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DIALECT_UNSPECIFIED: _ClassVar[Dialect]
    DIALECT_OPENCCG: _ClassVar[Dialect]
    DIALECT_DEPENDENCY: _ClassVar[Dialect]
    DIALECT_PHRASE: _ClassVar[Dialect]
NODE_KIND_UNSPECIFIED: NodeKind
NODE_KIND_NODE: NodeKind
NODE_KIND_VALUE: NodeKind
NODE_KIND_LIST: NodeKind
NODE_KIND_GROUP: NodeKind
NODE_KIND_REFERENCE: NodeKind
NODE_KIND_HEAD: NodeKind
DIALECT_UNSPECIFIED: Dialect
DIALECT_OPENCCG: Dialect
DIALECT_DEPENDENCY: Dialect
DIALECT_PHRASE: Dialect

class Tree(_message.Message):
    __slots__ = ("nodes",)
    NODES_FIELD_NUMBER: _ClassVar[int]
    nodes: _containers.RepeatedCompositeFieldContainer[Node]
    def __init__(self, nodes: _Optional[_Iterable[_Union[Node, _Mapping]]] = ...) -> None: ...

class Node(_message.Message):
    __slots__ = ("kind", "key", "label", "fields", "child_count")
    KIND_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    CHILD_COUNT_FIELD_NUMBER: _ClassVar[int]
    kind: NodeKind
    key: str
    label: str
    fields: _containers.RepeatedCompositeFieldContainer[Field]
    child_count: int
    def __init__(self, kind: _Optional[_Union[NodeKind, str]] = ..., key: _Optional[str] = ..., label: _Optional[str] = ..., fields: _Optional[_Iterable[_Union[Field, _Mapping]]] = ..., child_count: _Optional[int] = ...) -> None: ...

class Field(_message.Message):
    __slots__ = ("name", "value")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: str
    def __init__(self, name: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class LogicalForm(_message.Message):
    __slots__ = ("dialect", "tree")
    DIALECT_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    dialect: Dialect
    tree: Tree
    def __init__(self, dialect: _Optional[_Union[Dialect, str]] = ..., tree: _Optional[_Union[Tree, _Mapping]] = ...) -> None: ...
