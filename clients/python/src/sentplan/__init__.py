"""Client for sentplan, a sentence planner that learns from examples.

Start with `connect` or `start_server`. `sentplan.aio` has the same calls for asyncio, and `sentplan.v1` has the
messages that they return.
"""

from sentplan._errors import (
    AbortedError,
    AlreadyExistsError,
    DeadlineExceededError,
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    PermissionDeniedError,
    ResourceExhaustedError,
    SentplanError,
    UnauthenticatedError,
    UnavailableError,
)
from sentplan._inputs import Entities, Examples, TextPlan
from sentplan._options import ConnectionOptions, GenerateOptions, Layout, Settings
from sentplan._results import AddedExamples, Corpus, Generation
from sentplan._rows import Row
from sentplan._server import LocalServer, start_server
from sentplan._sync.model import ModelClient
from sentplan._sync.planner import PlannerClient, connect
from sentplan._sync.realizer import RealizerClient, connect_realizer
from sentplan._sync.training import Training
from sentplan.v1.correction_pb2 import Correction
from sentplan.v1.review_pb2 import Sentence, Verdict

__all__ = [
    "AbortedError",
    "AddedExamples",
    "AlreadyExistsError",
    "ConnectionOptions",
    "Corpus",
    "Correction",
    "DeadlineExceededError",
    "Entities",
    "Examples",
    "FailedPreconditionError",
    "GenerateOptions",
    "Generation",
    "InvalidArgumentError",
    "Layout",
    "LocalServer",
    "ModelClient",
    "NotFoundError",
    "PermissionDeniedError",
    "PlannerClient",
    "RealizerClient",
    "ResourceExhaustedError",
    "Row",
    "Sentence",
    "SentplanError",
    "Settings",
    "TextPlan",
    "Training",
    "UnauthenticatedError",
    "UnavailableError",
    "Verdict",
    "connect",
    "connect_realizer",
    "start_server",
]
