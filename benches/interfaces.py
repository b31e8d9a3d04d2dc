"""Times a million rows through the Python package and both clients: python benches/interfaces.py BINARY

It needs the packages sentplan, sentplan_local, pandas, polars and pyarrow, and Maven for the Java client.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from sheets import MANY_ROWS, SHEETS, write_earnings

JAVA_CLIENT = Path(__file__).resolve().parent.parent / "clients/java"
LIBRARIES = ("pandas", "polars", "pyarrow")


def peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def read_frame(library: str, rows: Path) -> Any:
    return import_module("pyarrow.csv" if library == "pyarrow" else library).read_csv(rows)


def megabytes(library: str, frame: Any) -> int:
    if library == "pandas":
        return int(frame.memory_usage(deep=True).sum()) >> 20
    return int(frame.estimated_size() if library == "polars" else frame.nbytes) >> 20


def in_process(library: str, model_file: Path, rows: Path) -> str:
    model, frame = import_module("sentplan_local").load(model_file), read_frame(library, rows)
    started = time.perf_counter()
    said = model.generate(frame)
    seconds, peak = time.perf_counter() - started, peak_megabytes()
    frames = megabytes(library, frame) + megabytes(library, said)
    return f"sentplan_local, {library}: {seconds:.2f} s, peak {peak} MB, the two frames {frames} MB"


def by_python_client(address: str, rows: Path) -> None:
    frame = read_frame("pandas", rows)
    with import_module("sentplan").connect(address) as client:
        model, started = client.model("earnings"), time.perf_counter()
        model.generate_table(frame)
        print(f"Python client, generate_table: {MANY_ROWS / (time.perf_counter() - started):,.0f} rows a second")


def by_java_client(address: str, rows: Path) -> None:
    listing = rows.with_name("class-path")
    goals = ["test-compile", "dependency:build-classpath", f"-Dmdep.outputFile={listing}"]
    subprocess.run(["mvn", "--batch-mode", "--quiet", *goals], cwd=JAVA_CLIENT, check=True)
    classes = [str(JAVA_CLIENT / "target" / folder) for folder in ("classes", "test-classes")]
    class_path = os.pathsep.join([*classes, listing.read_text("utf-8")])
    subprocess.run(["java", "-cp", class_path, "io.github.sentplan.Throughput", address, rows], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary
    with tempfile.TemporaryDirectory() as folder:
        model, rows = Path(folder) / "earnings.model", write_earnings(Path(folder) / "rows.csv")
        train = [binary, "train", SHEETS / "earnings/train.csv", "--language", "en-US", "--out", model]
        subprocess.run(train, check=True, capture_output=True)
        # Peak memory only grows, so each library gets a process of its own.
        for library in LIBRARIES:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                print(process.submit(in_process, library, model, rows).result(), flush=True)
        serve = [binary, "serve", "--models-dir", folder, "--listen", "127.0.0.1:0", "--log", "error"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                address = next(iter(server.stdout or ())).split()[-1]
                by_python_client(address, rows)
                by_java_client(address, rows)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
