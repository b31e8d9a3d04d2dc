"""Times the command on spreadsheets, small and large, and gives its peak memory: python benches/sheets.py BINARY"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

SHEETS = Path(__file__).resolve().parent.parent / "examples/sheets"
MANY_ROWS = 1_000_000
# Each of these sheets gives its columns and its sentences to the long one.
PARTS = ("earnings", "cars", "bank", "ferries")
LONG_ROWS = 6000
# The widest sheet has so many rows, and so many groups of four columns.
WIDEST_ROWS, GROUPS = 600, 20

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_earnings(path: Path) -> Path:
    """A million rows for the earnings sheet, of which no two are alike."""
    draw = random.Random(0)

    def row(number: int) -> Row:
        cents = draw.randrange(20, 490)
        return {
            "company": f"Firm {number}",
            "business": draw.choice(["software maker", "grocery wholesaler", "airline"]),
            "quarter": str(draw.randint(1, 4)),
            "revenue": str(1000 * draw.randrange(50_000, 9_000_000)),
            "revenue_change": str(draw.randint(-350, 350) / 10),
            "eps": f"{cents / 100:.2f}",
            "eps_expected": f"{(cents + draw.randint(-15, 15)) / 100:.2f}",
            "guidance": draw.choice(["raised", "kept", "cut", "", ""]),
        }

    return write(path, list(row(0)), map(row, range(MANY_ROWS)))


def measure(title: str, *command: object) -> None:
    started = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{title} failed")
    kilobytes = usage.ru_maxrss >> (10 if sys.platform == "darwin" else 0)
    print(f"{title}: {time.perf_counter() - started:.2f} s, peak {kilobytes >> 10} MB", flush=True)


def long_rows() -> list[Row]:
    """Rows of several sheets side by side, drawn at random, with their texts one after another."""
    parts, draw, rows = [read(SHEETS / name / "train.csv") for name in PARTS], random.Random(0), []
    for _ in range(LONG_ROWS):
        own = [draw.choice(part) for part in parts]
        cells = {f"{name}_{column}": cell for name, row in zip(PARTS, own, strict=True) for column, cell in row.items()}
        rows.append(cells | {"text": " ".join(row["text"] for row in own)})
    return rows


def widest_rows() -> list[Row]:
    """Each group has two figures, a name, and one of three colours that all groups share."""
    draw, rows = random.Random(0), []

    def word(length: int) -> str:
        return "".join(draw.choice("bcdfglmnprst") + draw.choice("aeiou") for _ in range(length))

    nouns = [(word(4), word(4), word(4)) for _ in range(GROUPS)]
    for _ in range(WIDEST_ROWS):
        cells: list[object] = []
        text = []
        for first, second, third in nouns:
            one, other = draw.randrange(100_000), draw.randrange(100_000)
            name, colour = word(3).title(), draw.choice(["red", "green", "blue"])
            cells += [one, other, name, colour]
            text.append(f"The {first} was {one:,} and the {second} was {other:,}. {name} chose a {colour} {third}.")
        rows.append({f"c{index}": str(cell) for index, cell in enumerate(cells)} | {"text": " ".join(text)})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary
    with tempfile.TemporaryDirectory() as folder:
        model, scratch = Path(folder) / "model", Path(folder) / "rows.csv"

        def train(title: str, sheet: Path) -> None:
            model.unlink(missing_ok=True)
            measure(title, binary, "train", sheet, "--language", "en", "--out", model)

        train("Training on the 60 rows of earnings", SHEETS / "earnings/train.csv")
        measure(f"Generating {MANY_ROWS:,} rows", binary, "generate", model, write_earnings(scratch), "--output", "csv")

        for rows in (long_rows(), widest_rows()):
            fields = [column for column in rows[0] if not column.endswith("text")]
            write(scratch, [*fields, "text"], rows)
            train(f"Training on {len(rows):,} rows of {len(fields)} columns", scratch)


if __name__ == "__main__":
    main()
