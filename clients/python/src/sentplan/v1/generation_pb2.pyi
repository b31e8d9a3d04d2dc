from sentplan.v1 import discourse_pb2 as _discourse_pb2
from sentplan.v1 import error_pb2 as _error_pb2
from sentplan.v1 import plan_pb2 as _plan_pb2
from sentplan.v1 import tree_pb2 as _tree_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Trust(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TRUST_UNSPECIFIED: _ClassVar[Trust]
    TRUST_SPLICED: _ClassVar[Trust]
    TRUST_RECOMBINED: _ClassVar[Trust]
    TRUST_ATTESTED: _ClassVar[Trust]
    TRUST_APPROVED: _ClassVar[Trust]

class OutputForm(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OUTPUT_FORM_UNSPECIFIED: _ClassVar[OutputForm]
    OUTPUT_FORM_TEXT: _ClassVar[OutputForm]
    OUTPUT_FORM_LOGICAL_FORM: _ClassVar[OutputForm]

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OUTCOME_UNSPECIFIED: _ClassVar[Outcome]
    OUTCOME_COPIED: _ClassVar[Outcome]
    OUTCOME_WORDED: _ClassVar[Outcome]
    OUTCOME_REFERRED: _ClassVar[Outcome]
    OUTCOME_SAID_ELSEWHERE: _ClassVar[Outcome]
    OUTCOME_SILENT: _ClassVar[Outcome]
    OUTCOME_GUESSED: _ClassVar[Outcome]

class BackOffStep(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BACK_OFF_STEP_UNSPECIFIED: _ClassVar[BackOffStep]
    BACK_OFF_STEP_CATEGORY: _ClassVar[BackOffStep]
    BACK_OFF_STEP_MINIMAL_RULE: _ClassVar[BackOffStep]
    BACK_OFF_STEP_SEPARATE_SENTENCE: _ClassVar[BackOffStep]
    BACK_OFF_STEP_MISSING_FORM: _ClassVar[BackOffStep]
    BACK_OFF_STEP_GUESS: _ClassVar[BackOffStep]
TRUST_UNSPECIFIED: Trust
TRUST_SPLICED: Trust
TRUST_RECOMBINED: Trust
TRUST_ATTESTED: Trust
TRUST_APPROVED: Trust
OUTPUT_FORM_UNSPECIFIED: OutputForm
OUTPUT_FORM_TEXT: OutputForm
OUTPUT_FORM_LOGICAL_FORM: OutputForm
OUTCOME_UNSPECIFIED: Outcome
OUTCOME_COPIED: Outcome
OUTCOME_WORDED: Outcome
OUTCOME_REFERRED: Outcome
OUTCOME_SAID_ELSEWHERE: Outcome
OUTCOME_SILENT: Outcome
OUTCOME_GUESSED: Outcome
BACK_OFF_STEP_UNSPECIFIED: BackOffStep
BACK_OFF_STEP_CATEGORY: BackOffStep
BACK_OFF_STEP_MINIMAL_RULE: BackOffStep
BACK_OFF_STEP_SEPARATE_SENTENCE: BackOffStep
BACK_OFF_STEP_MISSING_FORM: BackOffStep
BACK_OFF_STEP_GUESS: BackOffStep

class GenerateRequest(_message.Message):
    __slots__ = ("model", "plan", "context", "options")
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
    model: str
    plan: _plan_pb2.Plan
    context: _containers.ScalarMap[str, str]
    options: GenerateOptions
    def __init__(self, model: _Optional[str] = ..., plan: _Optional[_Union[_plan_pb2.Plan, _Mapping]] = ..., context: _Optional[_Mapping[str, str]] = ..., options: _Optional[_Union[GenerateOptions, _Mapping]] = ...) -> None: ...

class GenerateResponse(_message.Message):
    __slots__ = ("outputs", "revision")
    OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    outputs: _containers.RepeatedCompositeFieldContainer[Output]
    revision: int
    def __init__(self, outputs: _Optional[_Iterable[_Union[Output, _Mapping]]] = ..., revision: _Optional[int] = ...) -> None: ...

class BatchGenerateRequest(_message.Message):
    __slots__ = ("model", "inputs", "options", "draft_rule_file")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    DRAFT_RULE_FILE_FIELD_NUMBER: _ClassVar[int]
    model: str
    inputs: _containers.RepeatedCompositeFieldContainer[GenerateInput]
    options: GenerateOptions
    draft_rule_file: str
    def __init__(self, model: _Optional[str] = ..., inputs: _Optional[_Iterable[_Union[GenerateInput, _Mapping]]] = ..., options: _Optional[_Union[GenerateOptions, _Mapping]] = ..., draft_rule_file: _Optional[str] = ...) -> None: ...

class GenerateInput(_message.Message):
    __slots__ = ("plan", "context")
    class ContextEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PLAN_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    plan: _plan_pb2.Plan
    context: _containers.ScalarMap[str, str]
    def __init__(self, plan: _Optional[_Union[_plan_pb2.Plan, _Mapping]] = ..., context: _Optional[_Mapping[str, str]] = ...) -> None: ...

class BatchGenerateResponse(_message.Message):
    __slots__ = ("results", "revision")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[GenerateResult]
    revision: int
    def __init__(self, results: _Optional[_Iterable[_Union[GenerateResult, _Mapping]]] = ..., revision: _Optional[int] = ...) -> None: ...

class GenerateResult(_message.Message):
    __slots__ = ("outputs", "error")
    OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    outputs: _containers.RepeatedCompositeFieldContainer[Output]
    error: _error_pb2.Error
    def __init__(self, outputs: _Optional[_Iterable[_Union[Output, _Mapping]]] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ...) -> None: ...

class GenerateOptions(_message.Message):
    __slots__ = ("n_best", "guess", "verbatim", "strict", "skip_reranking", "sample_seed", "form", "include_derivation", "no_pronouns", "discourse", "trust", "max_doubt", "skip_details")
    N_BEST_FIELD_NUMBER: _ClassVar[int]
    GUESS_FIELD_NUMBER: _ClassVar[int]
    VERBATIM_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    SKIP_RERANKING_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_SEED_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_DERIVATION_FIELD_NUMBER: _ClassVar[int]
    NO_PRONOUNS_FIELD_NUMBER: _ClassVar[int]
    DISCOURSE_FIELD_NUMBER: _ClassVar[int]
    TRUST_FIELD_NUMBER: _ClassVar[int]
    MAX_DOUBT_FIELD_NUMBER: _ClassVar[int]
    SKIP_DETAILS_FIELD_NUMBER: _ClassVar[int]
    n_best: int
    guess: bool
    verbatim: bool
    strict: bool
    skip_reranking: bool
    sample_seed: int
    form: OutputForm
    include_derivation: bool
    no_pronouns: bool
    discourse: _discourse_pb2.Discourse
    trust: Trust
    max_doubt: float
    skip_details: bool
    def __init__(self, n_best: _Optional[int] = ..., guess: bool = ..., verbatim: bool = ..., strict: bool = ..., skip_reranking: bool = ..., sample_seed: _Optional[int] = ..., form: _Optional[_Union[OutputForm, str]] = ..., include_derivation: bool = ..., no_pronouns: bool = ..., discourse: _Optional[_Union[_discourse_pb2.Discourse, _Mapping]] = ..., trust: _Optional[_Union[Trust, str]] = ..., max_doubt: _Optional[float] = ..., skip_details: bool = ...) -> None: ...

class Output(_message.Message):
    __slots__ = ("text", "logical_form", "score", "values", "back_offs", "derivation", "discourse", "trust", "doubt", "reasons", "missing_fields")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    LOGICAL_FORM_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    BACK_OFFS_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    DISCOURSE_FIELD_NUMBER: _ClassVar[int]
    TRUST_FIELD_NUMBER: _ClassVar[int]
    DOUBT_FIELD_NUMBER: _ClassVar[int]
    REASONS_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELDS_FIELD_NUMBER: _ClassVar[int]
    text: str
    logical_form: _tree_pb2.LogicalForm
    score: float
    values: _containers.RepeatedCompositeFieldContainer[ValueReport]
    back_offs: _containers.RepeatedCompositeFieldContainer[BackOff]
    derivation: _plan_pb2.Derivation
    discourse: _discourse_pb2.Discourse
    trust: Trust
    doubt: float
    reasons: _containers.RepeatedScalarFieldContainer[str]
    missing_fields: _containers.RepeatedCompositeFieldContainer[MissingField]
    def __init__(self, text: _Optional[str] = ..., logical_form: _Optional[_Union[_tree_pb2.LogicalForm, _Mapping]] = ..., score: _Optional[float] = ..., values: _Optional[_Iterable[_Union[ValueReport, _Mapping]]] = ..., back_offs: _Optional[_Iterable[_Union[BackOff, _Mapping]]] = ..., derivation: _Optional[_Union[_plan_pb2.Derivation, _Mapping]] = ..., discourse: _Optional[_Union[_discourse_pb2.Discourse, _Mapping]] = ..., trust: _Optional[_Union[Trust, str]] = ..., doubt: _Optional[float] = ..., reasons: _Optional[_Iterable[str]] = ..., missing_fields: _Optional[_Iterable[_Union[MissingField, _Mapping]]] = ...) -> None: ...

class MissingField(_message.Message):
    __slots__ = ("value", "field")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    value: str
    field: str
    def __init__(self, value: _Optional[str] = ..., field: _Optional[str] = ...) -> None: ...

class ValueReport(_message.Message):
    __slots__ = ("node", "label", "value", "outcome")
    NODE_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    node: int
    label: str
    value: str
    outcome: Outcome
    def __init__(self, node: _Optional[int] = ..., label: _Optional[str] = ..., value: _Optional[str] = ..., outcome: _Optional[_Union[Outcome, str]] = ...) -> None: ...

class BackOff(_message.Message):
    __slots__ = ("step", "label")
    STEP_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    step: BackOffStep
    label: str
    def __init__(self, step: _Optional[_Union[BackOffStep, str]] = ..., label: _Optional[str] = ...) -> None: ...
