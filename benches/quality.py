"""Prints the tables of docs/quality.md.

    python benches/quality.py CORPORA SCORER

CORPORA is the folder of benchmark corpora. SCORER is the program that comes with them: given references and outputs,
it prints their scores as JSON.
"""

import argparse
import csv
import json
import re
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target/release/sentplan"
CURVE = (25, 50, 100, 200, 400)
TRAININGS = {"Whole sentences": ["--epochs", "0"], "The paper's model": ["--prior", "paper"], "Default": []}
SHEETS = {
    "earnings": "en-US",
    "bank": "en-GB",
    "cars": "en-GB",
    "basketball": "en-US",
    "moebel": "de",
    "recettes": "fr",
}


@dataclass
class Bench:
    corpora: Path
    scorer: Path
    split: str
    scratch: Path

    def file(self, corpus: str, stem: str) -> Path:
        return next(path for path in sorted((self.corpora / corpus).glob(f"{stem}.*")) if ".conllu" not in path.name)

    def train(self, corpus: str, examples: Path, flags: Sequence[str] = ()) -> None:
        """Trains the model that `score` uses."""
        entities = self.corpora / corpus / "entities.tsv"
        extra = ["--entities", str(entities)] if entities.exists() else []
        command = [str(BINARY), "train", str(examples), "--out", str(self.scratch / "model"), *extra, *flags]
        subprocess.run(command, capture_output=True, check=True)

    def score(self, corpus: str, flags: Sequence[str] = (), split: str | None = None) -> dict[str, float]:
        split = split or self.split
        mode = ["--output", "lf"] if corpus == "methodius" else ["--guess"]
        plans, outputs = self.file(corpus, f"{split}-plans"), self.scratch / "outputs"
        # A plan that fails gets an empty line, which the scorer counts.
        command = [str(BINARY), "generate", str(self.scratch / "model"), str(plans), *mode, *flags]
        outputs.write_bytes(subprocess.run(command, capture_output=True, check=False).stdout)
        scores: dict[str, float] = json.loads(subprocess.check_output([self.scorer, self.file(corpus, split), outputs]))
        return scores

    def answered_by_default(self, corpus: str) -> int:
        """The percentage of plans that get a text without any flag."""
        command = [str(BINARY), "generate", str(self.scratch / "model"), str(self.file(corpus, f"{self.split}-plans"))]
        lines = subprocess.run(command, capture_output=True, check=False).stdout.splitlines()
        return round(100 * sum(map(bool, lines)) / len(lines))

    def without_brackets(self, examples: Path) -> Path:
        rows = [line.split("\t") for line in examples.read_text(encoding="utf-8").splitlines()]
        plain = ["\t".join([*row[:-1], unbracketed(row[-1])]) for row in rows]
        path = self.scratch / "plain.tsv"
        path.write_text("\n".join(plain) + "\n", encoding="utf-8")
        return path

    def first_rows(self, examples: Path, count: int) -> Path:
        path = self.scratch / f"first{examples.suffix}"
        if examples.suffix == ".tsv":
            path.write_bytes(b"".join(examples.read_bytes().splitlines(keepends=True)[:count]))
            return path
        with examples.open(newline="", encoding="utf-8") as source, path.open("w", newline="", encoding="utf-8") as out:
            csv.writer(out).writerows(list(csv.reader(source))[: count + 1])
        return path


def unbracketed(response: str) -> str:
    words = " ".join(word for word in response.split() if word != "]" and not word.startswith("[__"))
    return re.sub(r" (?=[.,;:!?]|'s\b)", "", words)


def row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: object) -> None:
    print()
    row(cells)
    row("---" for _ in cells)


def texts(bench: Bench) -> None:
    header("Corpus", "BLEU from 700", "values", "by default", "BLEU from all", "values", "by default", "With guesses")
    for name in ("weather", "weather, no brackets", "e2e", "e2e, parses", "webnlg-en", "webnlg-de"):
        corpus = name.split(",")[0]
        cells, planned = [], []
        for size in ("train-700", "train"):
            examples = bench.file(corpus, size)
            parses = next((bench.corpora / corpus).glob(f"{size}.conllu*"), None) if "parses" in name else None
            examples = bench.without_brackets(examples) if "brackets" in name else examples
            bench.train(corpus, examples, ["--parses", str(parses)] if parses else [])
            scores = bench.score(corpus)
            cells += [scores["bleu"], scores["values"], bench.answered_by_default(corpus)]
            planned.append(scores["planned"])
        row([name, *cells, min(planned)])


def logical_forms(bench: Bench) -> None:
    header("Methodius", "Plans answered", "values", "Sentences exactly right")
    bench.train("methodius", bench.file("methodius", "train-700"))
    for split in (bench.split, "challenge"):
        scores = bench.score("methodius", split=split)
        row([split, scores["planned"], scores["values"], scores["lf_exact"]])


def curve(bench: Bench) -> None:
    header("Examples", *CURVE)
    for corpus in ("weather", "e2e"):
        cells = []
        for count in CURVE:
            bench.train(corpus, bench.first_rows(bench.file(corpus, "train-700"), count))
            scores = bench.score(corpus)
            cells.append(f"{scores['bleu']} / {scores['values']}")
        row([corpus, *cells])


def answered(bench: Bench, plans: Path, trust: str) -> int:
    command = [str(BINARY), "generate", str(bench.scratch / "model"), str(plans), "--output", "lf", "--trust", trust]
    return sum(bool(line) for line in subprocess.run(command, capture_output=True, check=False).stdout.splitlines())


def ablation(bench: Bench) -> None:
    header("Plans answered without splicing, and score", *TRAININGS)
    for corpus, split in (("weather", "dev"), ("webnlg-en", "dev"), ("methodius", "challenge")):
        cells = []
        for flags in TRAININGS.values():
            bench.train(corpus, bench.file(corpus, "train-700"), flags)
            score = bench.score(corpus, split=split)["lf_exact" if corpus == "methodius" else "bleu"]
            cells.append(f"{answered(bench, bench.file(corpus, f'{split}-plans'), 'recombined')}, {score}")
        row([corpus, *cells])
    totals = [0] * len(TRAININGS)
    for sheet, language in SHEETS.items():
        examples = bench.first_rows(ROOT / "examples/sheets" / sheet / "train.csv", 20)
        titles = examples.read_text(encoding="utf-8").splitlines()[0].split(",")
        fields = ",".join(title for title in titles if title != "text" and "." not in title)
        for column, flags in enumerate(TRAININGS.values()):
            bench.train(sheet, examples, [*flags, "--fields", fields, "--language", language])
            totals[column] += answered(bench, ROOT / "examples/sheets" / sheet / "test.csv", "recombined")
    row(["20 rows of six sheets", *totals])


def main() -> None:
    tables = {table.__name__: table for table in (texts, logical_forms, curve, ablation)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--table", action="append", choices=list(tables), help="print only this table")
    arguments = parser.parse_args()
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.corpora, arguments.scorer.resolve(), arguments.split, Path(scratch))
        for name in arguments.table or tables:
            tables[name](bench)


if __name__ == "__main__":
    main()
