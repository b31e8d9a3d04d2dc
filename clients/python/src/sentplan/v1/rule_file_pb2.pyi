from sentplan.v1 import example_pb2 as _example_pb2
from sentplan.v1 import generation_pb2 as _generation_pb2
from sentplan.v1 import report_pb2 as _report_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RulePart(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RULE_PART_UNSPECIFIED: _ClassVar[RulePart]
    RULE_PART_USER: _ClassVar[RulePart]
    RULE_PART_LEARNED: _ClassVar[RulePart]
RULE_PART_UNSPECIFIED: RulePart
RULE_PART_USER: RulePart
RULE_PART_LEARNED: RulePart

class GetRuleFileRequest(_message.Message):
    __slots__ = ("model", "add_to", "part")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ADD_TO_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    model: str
    add_to: str
    part: RulePart
    def __init__(self, model: _Optional[str] = ..., add_to: _Optional[str] = ..., part: _Optional[_Union[RulePart, str]] = ...) -> None: ...

class GetRuleFileResponse(_message.Message):
    __slots__ = ("rule_file", "revision")
    RULE_FILE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    rule_file: str
    revision: int
    def __init__(self, rule_file: _Optional[str] = ..., revision: _Optional[int] = ...) -> None: ...

class ApplyRuleFileRequest(_message.Message):
    __slots__ = ("model", "rule_file", "expected_revision")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    RULE_FILE_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    model: str
    rule_file: str
    expected_revision: int
    def __init__(self, model: _Optional[str] = ..., rule_file: _Optional[str] = ..., expected_revision: _Optional[int] = ...) -> None: ...

class ApplyRuleFileResponse(_message.Message):
    __slots__ = ("wording_count", "revision")
    WORDING_COUNT_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    wording_count: int
    revision: int
    def __init__(self, wording_count: _Optional[int] = ..., revision: _Optional[int] = ...) -> None: ...

class CheckRuleFileRequest(_message.Message):
    __slots__ = ("rule_file", "examples", "inputs")
    RULE_FILE_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    rule_file: str
    examples: _containers.RepeatedCompositeFieldContainer[_example_pb2.Example]
    inputs: _containers.RepeatedCompositeFieldContainer[_generation_pb2.GenerateInput]
    def __init__(self, rule_file: _Optional[str] = ..., examples: _Optional[_Iterable[_Union[_example_pb2.Example, _Mapping]]] = ..., inputs: _Optional[_Iterable[_Union[_generation_pb2.GenerateInput, _Mapping]]] = ...) -> None: ...

class CheckRuleFileResponse(_message.Message):
    __slots__ = ("faults", "replay")
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    REPLAY_FIELD_NUMBER: _ClassVar[int]
    faults: _containers.RepeatedCompositeFieldContainer[RuleFault]
    replay: _report_pb2.Replay
    def __init__(self, faults: _Optional[_Iterable[_Union[RuleFault, _Mapping]]] = ..., replay: _Optional[_Union[_report_pb2.Replay, _Mapping]] = ...) -> None: ...

class RuleFault(_message.Message):
    __slots__ = ("line", "message", "column", "warning")
    LINE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    WARNING_FIELD_NUMBER: _ClassVar[int]
    line: int
    message: str
    column: int
    warning: bool
    def __init__(self, line: _Optional[int] = ..., message: _Optional[str] = ..., column: _Optional[int] = ..., warning: bool = ...) -> None: ...
