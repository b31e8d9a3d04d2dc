from sentplan.v1 import error_pb2 as _error_pb2
from sentplan.v1 import tree_pb2 as _tree_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ListGrammarsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListGrammarsResponse(_message.Message):
    __slots__ = ("grammars",)
    GRAMMARS_FIELD_NUMBER: _ClassVar[int]
    grammars: _containers.RepeatedCompositeFieldContainer[RealizerGrammar]
    def __init__(self, grammars: _Optional[_Iterable[_Union[RealizerGrammar, _Mapping]]] = ...) -> None: ...

class RealizerGrammar(_message.Message):
    __slots__ = ("name", "dialect", "has_language_model")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DIALECT_FIELD_NUMBER: _ClassVar[int]
    HAS_LANGUAGE_MODEL_FIELD_NUMBER: _ClassVar[int]
    name: str
    dialect: _tree_pb2.Dialect
    has_language_model: bool
    def __init__(self, name: _Optional[str] = ..., dialect: _Optional[_Union[_tree_pb2.Dialect, str]] = ..., has_language_model: bool = ...) -> None: ...

class RealizeInput(_message.Message):
    __slots__ = ("logical_form", "written")
    LOGICAL_FORM_FIELD_NUMBER: _ClassVar[int]
    WRITTEN_FIELD_NUMBER: _ClassVar[int]
    logical_form: _tree_pb2.LogicalForm
    written: str
    def __init__(self, logical_form: _Optional[_Union[_tree_pb2.LogicalForm, _Mapping]] = ..., written: _Optional[str] = ...) -> None: ...

class RealizeRequest(_message.Message):
    __slots__ = ("grammar", "input", "n_best")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    N_BEST_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    input: RealizeInput
    n_best: int
    def __init__(self, grammar: _Optional[str] = ..., input: _Optional[_Union[RealizeInput, _Mapping]] = ..., n_best: _Optional[int] = ...) -> None: ...

class RealizeResponse(_message.Message):
    __slots__ = ("realizations",)
    REALIZATIONS_FIELD_NUMBER: _ClassVar[int]
    realizations: _containers.RepeatedCompositeFieldContainer[Realization]
    def __init__(self, realizations: _Optional[_Iterable[_Union[Realization, _Mapping]]] = ...) -> None: ...

class Realization(_message.Message):
    __slots__ = ("text", "score")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    text: str
    score: float
    def __init__(self, text: _Optional[str] = ..., score: _Optional[float] = ...) -> None: ...

class BatchRealizeRequest(_message.Message):
    __slots__ = ("grammar", "inputs", "n_best")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    N_BEST_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    inputs: _containers.RepeatedCompositeFieldContainer[RealizeInput]
    n_best: int
    def __init__(self, grammar: _Optional[str] = ..., inputs: _Optional[_Iterable[_Union[RealizeInput, _Mapping]]] = ..., n_best: _Optional[int] = ...) -> None: ...

class BatchRealizeResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[RealizeResult]
    def __init__(self, results: _Optional[_Iterable[_Union[RealizeResult, _Mapping]]] = ...) -> None: ...

class RealizeResult(_message.Message):
    __slots__ = ("realizations", "error")
    REALIZATIONS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    realizations: _containers.RepeatedCompositeFieldContainer[Realization]
    error: _error_pb2.Error
    def __init__(self, realizations: _Optional[_Iterable[_Union[Realization, _Mapping]]] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ...) -> None: ...

class ParseRequest(_message.Message):
    __slots__ = ("grammar", "text", "names", "n_best")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    N_BEST_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    text: str
    names: _containers.RepeatedScalarFieldContainer[str]
    n_best: int
    def __init__(self, grammar: _Optional[str] = ..., text: _Optional[str] = ..., names: _Optional[_Iterable[str]] = ..., n_best: _Optional[int] = ...) -> None: ...

class ParseResponse(_message.Message):
    __slots__ = ("sentences",)
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    sentences: _containers.RepeatedCompositeFieldContainer[ParsedSentence]
    def __init__(self, sentences: _Optional[_Iterable[_Union[ParsedSentence, _Mapping]]] = ...) -> None: ...

class ParsedSentence(_message.Message):
    __slots__ = ("parses",)
    PARSES_FIELD_NUMBER: _ClassVar[int]
    parses: _containers.RepeatedCompositeFieldContainer[_tree_pb2.LogicalForm]
    def __init__(self, parses: _Optional[_Iterable[_Union[_tree_pb2.LogicalForm, _Mapping]]] = ...) -> None: ...
