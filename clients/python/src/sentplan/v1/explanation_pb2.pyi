from sentplan.v1 import example_pb2 as _example_pb2
from sentplan.v1 import generation_pb2 as _generation_pb2
from sentplan.v1 import plan_pb2 as _plan_pb2
from sentplan.v1 import rule_pb2 as _rule_pb2
from sentplan.v1 import tree_pb2 as _tree_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ExplainRequest(_message.Message):
    __slots__ = ("model", "plan", "context", "options", "draft_rule_file")
    class ContextEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    DRAFT_RULE_FILE_FIELD_NUMBER: _ClassVar[int]
    model: str
    plan: _plan_pb2.Plan
    context: _containers.ScalarMap[str, str]
    options: _generation_pb2.GenerateOptions
    draft_rule_file: str
    def __init__(self, model: _Optional[str] = ..., plan: _Optional[_Union[_plan_pb2.Plan, _Mapping]] = ..., context: _Optional[_Mapping[str, str]] = ..., options: _Optional[_Union[_generation_pb2.GenerateOptions, _Mapping]] = ..., draft_rule_file: _Optional[str] = ...) -> None: ...

class ExplainResponse(_message.Message):
    __slots__ = ("explanations", "plan", "rules", "examples", "revision")
    EXPLANATIONS_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    explanations: _containers.RepeatedCompositeFieldContainer[Explanation]
    plan: _tree_pb2.Tree
    rules: _containers.RepeatedCompositeFieldContainer[_rule_pb2.Rule]
    examples: _containers.RepeatedCompositeFieldContainer[_example_pb2.Example]
    revision: int
    def __init__(self, explanations: _Optional[_Iterable[_Union[Explanation, _Mapping]]] = ..., plan: _Optional[_Union[_tree_pb2.Tree, _Mapping]] = ..., rules: _Optional[_Iterable[_Union[_rule_pb2.Rule, _Mapping]]] = ..., examples: _Optional[_Iterable[_Union[_example_pb2.Example, _Mapping]]] = ..., revision: _Optional[int] = ...) -> None: ...

class Explanation(_message.Message):
    __slots__ = ("output", "steps", "spans")
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    SPANS_FIELD_NUMBER: _ClassVar[int]
    output: _generation_pb2.Output
    steps: _containers.RepeatedCompositeFieldContainer[ExplanationStep]
    spans: _containers.RepeatedCompositeFieldContainer[ExplanationSpan]
    def __init__(self, output: _Optional[_Union[_generation_pb2.Output, _Mapping]] = ..., steps: _Optional[_Iterable[_Union[ExplanationStep, _Mapping]]] = ..., spans: _Optional[_Iterable[_Union[ExplanationSpan, _Mapping]]] = ...) -> None: ...

class ExplanationStep(_message.Message):
    __slots__ = ("rule_id", "child_count", "plan_nodes", "logical_form_nodes", "back_off")
    RULE_ID_FIELD_NUMBER: _ClassVar[int]
    CHILD_COUNT_FIELD_NUMBER: _ClassVar[int]
    PLAN_NODES_FIELD_NUMBER: _ClassVar[int]
    LOGICAL_FORM_NODES_FIELD_NUMBER: _ClassVar[int]
    BACK_OFF_FIELD_NUMBER: _ClassVar[int]
    rule_id: str
    child_count: int
    plan_nodes: _containers.RepeatedScalarFieldContainer[int]
    logical_form_nodes: _containers.RepeatedScalarFieldContainer[int]
    back_off: _generation_pb2.BackOffStep
    def __init__(self, rule_id: _Optional[str] = ..., child_count: _Optional[int] = ..., plan_nodes: _Optional[_Iterable[int]] = ..., logical_form_nodes: _Optional[_Iterable[int]] = ..., back_off: _Optional[_Union[_generation_pb2.BackOffStep, str]] = ...) -> None: ...

class ExplanationSpan(_message.Message):
    __slots__ = ("start", "end", "step", "plan_node", "logical_form_node")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    PLAN_NODE_FIELD_NUMBER: _ClassVar[int]
    LOGICAL_FORM_NODE_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    step: int
    plan_node: int
    logical_form_node: int
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ..., step: _Optional[int] = ..., plan_node: _Optional[int] = ..., logical_form_node: _Optional[int] = ...) -> None: ...
