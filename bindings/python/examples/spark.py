"""Says every row of a Spark DataFrame, on a local cluster that pyspark starts itself.

python spark.py MODEL ROWS.csv
"""

import argparse
from collections.abc import Iterable, Iterator
from typing import Any

import sentplan_local
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType


def with_texts(frame: DataFrame, model: sentplan_local.Model) -> DataFrame:
    """The frame with the columns `text`, `trust`, `doubt` and `error`. The model travels to each task as a pickle."""
    frame = frame.drop("text", "trust", "doubt", "error")
    schema = StructType(list(frame.schema))
    schema.add("text", "string").add("trust", "string").add("doubt", "double").add("error", "string")

    def say(batches: Iterable[Any]) -> Iterator[Any]:
        # Spark already runs a task on each core.
        return (model.generate(batch, threads=1) for batch in batches)

    return frame.mapInArrow(say, schema)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model or a rule file")
    parser.add_argument("rows", help="a CSV file with a header")
    arguments = parser.parse_args()

    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    with builder.config("spark.driver.host", "127.0.0.1").getOrCreate() as spark:
        rows = spark.read.csv(arguments.rows, header=True, inferSchema=True, escape='"')
        for row in with_texts(rows, sentplan_local.load(arguments.model)).toLocalIterator():
            print(row.text or f"error: {row.error}")


if __name__ == "__main__":
    main()
