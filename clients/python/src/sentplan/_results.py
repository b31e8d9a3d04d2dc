"""What calls return where no single message holds it."""

from dataclasses import dataclass

from sentplan.v1.corpus_pb2 import CorpusFault
from sentplan.v1.discourse_pb2 import Discourse
from sentplan.v1.entity_pb2 import Entity
from sentplan.v1.example_pb2 import Example
from sentplan.v1.generation_pb2 import Output
from sentplan.v1.tree_pb2 import LogicalForm


@dataclass(frozen=True)
class Generation:
    """The ways to say one plan, best first, and the revision of the model that wrote them."""

    outputs: list[Output]
    revision: int

    @property
    def text(self) -> str:
        """The best text. Empty if only a logical form was asked for."""
        return self.outputs[0].text

    @property
    def logical_form(self) -> LogicalForm:
        """The best logical form. Empty if only a text was asked for."""
        return self.outputs[0].logical_form

    @property
    def discourse(self) -> Discourse:
        """What to pass as `discourse` with the next plan, if its text goes on from the best one."""
        return self.outputs[0].discourse


@dataclass(frozen=True)
class Corpus:
    """What some files hold, and the rows that were left out."""

    examples: list[Example]
    entities: list[Entity]
    faults: list[CorpusFault]


@dataclass(frozen=True)
class AddedExamples:
    """The ids of the stored examples, those that were left out, and the first revision that has the stored ones."""

    ids: list[int]
    faults: list[CorpusFault]
    revision: int
