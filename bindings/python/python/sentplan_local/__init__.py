"""sentplan in this process: learn texts from one table, and write them for another.

    model = sentplan_local.learn(frame, language="en-US")
    model.generate(new_frame)

A table is a pandas or polars DataFrame, an Arrow Table or RecordBatch, or a list of dicts.
"""

from sentplan_local._learning import ExampleWarning, learn
from sentplan_local._model import Model, load
from sentplan_local._native import SentplanError

__all__ = ["ExampleWarning", "Model", "SentplanError", "learn", "load"]
