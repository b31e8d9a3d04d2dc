"""The clients for asyncio. They take and return the same things as the blocking ones."""

from sentplan._async.model import AsyncModelClient
from sentplan._async.planner import AsyncPlannerClient, connect
from sentplan._async.realizer import AsyncRealizerClient, connect_realizer
from sentplan._async.training import AsyncTraining

__all__ = [
    "AsyncModelClient",
    "AsyncPlannerClient",
    "AsyncRealizerClient",
    "AsyncTraining",
    "connect",
    "connect_realizer",
]
