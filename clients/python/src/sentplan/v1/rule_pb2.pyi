from sentplan.v1 import example_pb2 as _example_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RuleOrigin(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RULE_ORIGIN_UNSPECIFIED: _ClassVar[RuleOrigin]
    RULE_ORIGIN_LEARNED: _ClassVar[RuleOrigin]
    RULE_ORIGIN_IMPLIED: _ClassVar[RuleOrigin]
    RULE_ORIGIN_BUILT_IN: _ClassVar[RuleOrigin]
    RULE_ORIGIN_CORRECTION: _ClassVar[RuleOrigin]

class GrammarFormat(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    GRAMMAR_FORMAT_UNSPECIFIED: _ClassVar[GrammarFormat]
    GRAMMAR_FORMAT_JSON: _ClassVar[GrammarFormat]
    GRAMMAR_FORMAT_ALTO: _ClassVar[GrammarFormat]
RULE_ORIGIN_UNSPECIFIED: RuleOrigin
RULE_ORIGIN_LEARNED: RuleOrigin
RULE_ORIGIN_IMPLIED: RuleOrigin
RULE_ORIGIN_BUILT_IN: RuleOrigin
RULE_ORIGIN_CORRECTION: RuleOrigin
GRAMMAR_FORMAT_UNSPECIFIED: GrammarFormat
GRAMMAR_FORMAT_JSON: GrammarFormat
GRAMMAR_FORMAT_ALTO: GrammarFormat

class Rule(_message.Message):
    __slots__ = ("id", "template", "conditions", "labels", "origin", "probability", "example_count", "example_ids", "banned", "preferred", "correction_ids", "wording", "line", "doubt", "reason")
    ID_FIELD_NUMBER: _ClassVar[int]
    TEMPLATE_FIELD_NUMBER: _ClassVar[int]
    CONDITIONS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    EXAMPLE_COUNT_FIELD_NUMBER: _ClassVar[int]
    EXAMPLE_IDS_FIELD_NUMBER: _ClassVar[int]
    BANNED_FIELD_NUMBER: _ClassVar[int]
    PREFERRED_FIELD_NUMBER: _ClassVar[int]
    CORRECTION_IDS_FIELD_NUMBER: _ClassVar[int]
    WORDING_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    DOUBT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    id: str
    template: str
    conditions: _containers.RepeatedScalarFieldContainer[str]
    labels: _containers.RepeatedScalarFieldContainer[str]
    origin: RuleOrigin
    probability: float
    example_count: int
    example_ids: _containers.RepeatedScalarFieldContainer[int]
    banned: bool
    preferred: bool
    correction_ids: _containers.RepeatedScalarFieldContainer[int]
    wording: Wording
    line: int
    doubt: float
    reason: str
    def __init__(self, id: _Optional[str] = ..., template: _Optional[str] = ..., conditions: _Optional[_Iterable[str]] = ..., labels: _Optional[_Iterable[str]] = ..., origin: _Optional[_Union[RuleOrigin, str]] = ..., probability: _Optional[float] = ..., example_count: _Optional[int] = ..., example_ids: _Optional[_Iterable[int]] = ..., banned: bool = ..., preferred: bool = ..., correction_ids: _Optional[_Iterable[int]] = ..., wording: _Optional[_Union[Wording, _Mapping]] = ..., line: _Optional[int] = ..., doubt: _Optional[float] = ..., reason: _Optional[str] = ...) -> None: ...

class Wording(_message.Message):
    __slots__ = ("rule", "plan", "say", "when", "says")
    RULE_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    SAY_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    SAYS_FIELD_NUMBER: _ClassVar[int]
    rule: str
    plan: str
    say: str
    when: str
    says: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, rule: _Optional[str] = ..., plan: _Optional[str] = ..., say: _Optional[str] = ..., when: _Optional[str] = ..., says: _Optional[_Iterable[str]] = ...) -> None: ...

class ListRulesRequest(_message.Message):
    __slots__ = ("model", "page_size", "page_token", "label", "words")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    model: str
    page_size: int
    page_token: str
    label: str
    words: str
    def __init__(self, model: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., label: _Optional[str] = ..., words: _Optional[str] = ...) -> None: ...

class ListRulesResponse(_message.Message):
    __slots__ = ("rules", "next_page_token", "total_size", "revision")
    RULES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    TOTAL_SIZE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    rules: _containers.RepeatedCompositeFieldContainer[Rule]
    next_page_token: str
    total_size: int
    revision: int
    def __init__(self, rules: _Optional[_Iterable[_Union[Rule, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., total_size: _Optional[int] = ..., revision: _Optional[int] = ...) -> None: ...

class GetRuleRequest(_message.Message):
    __slots__ = ("model", "rule_id")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    RULE_ID_FIELD_NUMBER: _ClassVar[int]
    model: str
    rule_id: str
    def __init__(self, model: _Optional[str] = ..., rule_id: _Optional[str] = ...) -> None: ...

class GetRuleResponse(_message.Message):
    __slots__ = ("rule", "examples")
    RULE_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    rule: Rule
    examples: _containers.RepeatedCompositeFieldContainer[_example_pb2.Example]
    def __init__(self, rule: _Optional[_Union[Rule, _Mapping]] = ..., examples: _Optional[_Iterable[_Union[_example_pb2.Example, _Mapping]]] = ...) -> None: ...

class ExportGrammarRequest(_message.Message):
    __slots__ = ("model", "format")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    model: str
    format: GrammarFormat
    def __init__(self, model: _Optional[str] = ..., format: _Optional[_Union[GrammarFormat, str]] = ...) -> None: ...

class ExportGrammarResponse(_message.Message):
    __slots__ = ("chunk",)
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    chunk: bytes
    def __init__(self, chunk: _Optional[bytes] = ...) -> None: ...
