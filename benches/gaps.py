"""Compares texts for the plans that `sentplan gaps` picks with texts for plans picked at random.

    python3 benches/gaps.py target/release/sentplan POOL PLANS

POOL is a corpus with one example on each line and no header. The picks see only its plans. PLANS is never seen, and is
what the two models are tried on.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

START, MORE, SEEDS = 50, 100, range(1, 6)


def run(*command: object) -> str:
    return subprocess.check_output([str(part) for part in command], encoding="utf-8")


def gaps(binary: Path, corpus: Path, examples: list[str], seed: int, plans: Path) -> dict[str, Any]:
    """The report on some plans of a model that is trained on these examples."""
    model = corpus.with_suffix(".model")
    corpus.write_text("".join(examples), "utf-8")
    run(binary, "train", corpus, "--out", model, "--seed", seed)
    report: dict[str, Any] = json.loads(run(binary, "gaps", model, plans, "--pick", MORE, "--json"))
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("binary", "pool", "plans"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    arguments = parser.parse_args()
    with arguments.pool.open(encoding="utf-8") as file:
        pool = list(file)
    print("seed  start  picked  random  (plans that need back-off or fail / that fail)")
    with tempfile.TemporaryDirectory() as folder:
        corpus, unlabelled = (Path(folder, name + arguments.pool.suffix) for name in ("train", "rest"))
        for seed in SEEDS:
            shuffled = random.Random(seed).sample(pool, len(pool))
            start, rest = shuffled[:START], shuffled[START:]
            unlabelled.write_text("".join(rest), "utf-8")
            picks = gaps(arguments.binary, corpus, start, seed, unlabelled)["picks"]
            cells = []
            for more in ([], [rest[pick["line"] - 1] for pick in picks], rest[:MORE]):
                found = gaps(arguments.binary, corpus, start + more, seed, arguments.plans)["gaps"]
                cells.append(f"{len(found)}/{sum(gap['error'] is not None for gap in found)}")
            print(seed, *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main()
