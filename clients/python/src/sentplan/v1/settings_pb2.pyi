from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Source(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SOURCE_UNSPECIFIED: _ClassVar[Source]
    SOURCE_TEXT: _ClassVar[Source]
    SOURCE_LOGICAL_FORM: _ClassVar[Source]

class Prior(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PRIOR_UNSPECIFIED: _ClassVar[Prior]
    PRIOR_NORMALISED: _ClassVar[Prior]
    PRIOR_PAPER: _ClassVar[Prior]

class Initialisation(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    INITIALISATION_UNSPECIFIED: _ClassVar[Initialisation]
    INITIALISATION_ALIGNED: _ClassVar[Initialisation]
    INITIALISATION_RANDOM: _ClassVar[Initialisation]

class LabelMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    LABEL_MODE_UNSPECIFIED: _ClassVar[LabelMode]
    LABEL_MODE_COPIED: _ClassVar[LabelMode]
    LABEL_MODE_WORDED: _ClassVar[LabelMode]
    LABEL_MODE_SILENT: _ClassVar[LabelMode]
SOURCE_UNSPECIFIED: Source
SOURCE_TEXT: Source
SOURCE_LOGICAL_FORM: Source
PRIOR_UNSPECIFIED: Prior
PRIOR_NORMALISED: Prior
PRIOR_PAPER: Prior
INITIALISATION_UNSPECIFIED: Initialisation
INITIALISATION_ALIGNED: Initialisation
INITIALISATION_RANDOM: Initialisation
LABEL_MODE_UNSPECIFIED: LabelMode
LABEL_MODE_COPIED: LabelMode
LABEL_MODE_WORDED: LabelMode
LABEL_MODE_SILENT: LabelMode

class Settings(_message.Message):
    __slots__ = ("seed", "learn_from", "prior", "initialisation", "concentrations", "label_modes", "language", "fields", "rule_file")
    class LabelModesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: LabelMode
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[LabelMode, str]] = ...) -> None: ...
    SEED_FIELD_NUMBER: _ClassVar[int]
    LEARN_FROM_FIELD_NUMBER: _ClassVar[int]
    PRIOR_FIELD_NUMBER: _ClassVar[int]
    INITIALISATION_FIELD_NUMBER: _ClassVar[int]
    CONCENTRATIONS_FIELD_NUMBER: _ClassVar[int]
    LABEL_MODES_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    RULE_FILE_FIELD_NUMBER: _ClassVar[int]
    seed: int
    learn_from: Source
    prior: Prior
    initialisation: Initialisation
    concentrations: Concentrations
    label_modes: _containers.ScalarMap[str, LabelMode]
    language: str
    fields: _containers.RepeatedScalarFieldContainer[str]
    rule_file: str
    def __init__(self, seed: _Optional[int] = ..., learn_from: _Optional[_Union[Source, str]] = ..., prior: _Optional[_Union[Prior, str]] = ..., initialisation: _Optional[_Union[Initialisation, str]] = ..., concentrations: _Optional[_Union[Concentrations, _Mapping]] = ..., label_modes: _Optional[_Mapping[str, LabelMode]] = ..., language: _Optional[str] = ..., fields: _Optional[_Iterable[str]] = ..., rule_file: _Optional[str] = ...) -> None: ...

class Concentrations(_message.Message):
    __slots__ = ("pair", "tree", "label", "alignment")
    PAIR_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    ALIGNMENT_FIELD_NUMBER: _ClassVar[int]
    pair: float
    tree: float
    label: float
    alignment: float
    def __init__(self, pair: _Optional[float] = ..., tree: _Optional[float] = ..., label: _Optional[float] = ..., alignment: _Optional[float] = ...) -> None: ...
