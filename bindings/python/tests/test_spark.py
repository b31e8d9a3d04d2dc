import os
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/spark.py"


def test_spark_says_what_the_command_line_does(earnings, sheets, tmp_path, command_line):
    earnings.save(model := tmp_path / "earnings.model")
    rows = sheets / "earnings/new.csv"
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    printed = subprocess.check_output([sys.executable, EXAMPLE, model, rows], cwd=tmp_path, env=environment)
    assert "revenue" in printed.decode()
    assert printed.decode() == command_line("generate", model, rows)
