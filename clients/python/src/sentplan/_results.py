"""What calls return where no single message holds it."""

from dataclasses import dataclass, field

from sentplan.v1.corpus_pb2 import CorpusFault, TableDescription
from sentplan.v1.discourse_pb2 import Discourse
from sentplan.v1.entity_pb2 import Entity
from sentplan.v1.example_pb2 import Example, ReplayedExample
from sentplan.v1.generation_pb2 import OUTCOME_SILENT, MissingField, Output, Trust, ValueReport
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

    @property
    def trust(self) -> str:
        """The best output's trust: "approved", "attested", "recombined" or "spliced"."""
        return Trust.Name(self.outputs[0].trust).removeprefix("TRUST_").lower()

    @property
    def doubt(self) -> float:
        """An estimate, from 0 to 1, of the chance that the best output is wrong."""
        return self.outputs[0].doubt

    @property
    def reasons(self) -> list[str]:
        """The causes of that doubt, gravest first."""
        return list(self.outputs[0].reasons)

    @property
    def missing_fields(self) -> list[MissingField]:
        """The fields that the best output's words depend on, and that the plan's values lack."""
        return list(self.outputs[0].missing_fields)

    @property
    def unsaid(self) -> list[ValueReport]:
        """The values that the best output leaves out, whether or not their labels were declared silent."""
        return [value for value in self.outputs[0].values if value.outcome == OUTCOME_SILENT]


@dataclass(frozen=True)
class Corpus:
    """What some files hold, and the rows that were left out. `table` is empty unless the corpus is a spreadsheet."""

    examples: list[Example]
    entities: list[Entity]
    faults: list[CorpusFault]
    table: TableDescription = field(default_factory=TableDescription)


@dataclass(frozen=True)
class AddedExamples:
    """The ids of the stored examples, those that were left out, and the first revision that has the stored ones.

    `made_worse` has the earlier examples that the model said rightly, and no longer does.
    """

    ids: list[int]
    faults: list[CorpusFault]
    revision: int
    made_worse: list[ReplayedExample] = field(default_factory=list)
