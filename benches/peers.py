"""Times sentplan beside Jinja2, MiniJinja, dptsg, RosaeNLG and Alto, and checks that Alto finds the same best scores.

    python3 benches/peers.py target/release/sentplan CORPORA

CORPORA is the folder of benchmark corpora. DPTSG_HOME is a checkout of https://github.com/mjpost/dptsg, and
ALTO_CLASSPATH is the Java class path of https://github.com/coli-saar/alto. ROSAENLG_HOME is a folder in which
`npm install` was run on a copy of benches/rosaenlg/package.json. The template engines are the Python packages jinja2
and minijinja. Times are processor times.
"""

import argparse
import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ET
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EPOCHS, ITERATIONS, PASSES, ALTO_ROUNDS, TRIES = 200, 3, 20, 10, 3
SHEET_ROWS = 50_000
# Scores are printed with five decimals.
TOLERANCE = 1e-5


def run(*command: object) -> str:
    done = subprocess.run([str(part) for part in command], capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        sys.exit(f"{' '.join(done.args)} failed:\n{done.stderr}")
    return done.stdout


def seconds_each(work: Callable[[int], object], count: int) -> float:
    """The time of one unit of work, without start-up: the best time for 1 + count units, less the best for 1."""

    def seconds(units: int) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        work(units)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    short, long = (min(seconds(units) for _ in range(TRIES)) for units in (1, 1 + count))
    return (long - short) / count


def compare(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{work}: sentplan {ours * 1e3:.4f} ms, {peer} {theirs * 1e3:.4f} ms, ratio {theirs / ours:.2f}", flush=True)


def bracketed(element: ET.Element) -> str:
    """A logical form as a treebank tree. A node's predicate and features make one word, and its id is left out."""
    word = "|".join(value for name, value in sorted(element.items()) if name not in ("id", "idref"))
    head = [f"(pred {'_'.join(word.split()) or 'reference'})"] if element.tag == "node" else []
    label = "TOP" if element.tag == "lf" else element.get("name", element.tag)
    return f"({' '.join([label, *head, *map(bracketed, element)])})"


@dataclass
class Bench:
    binary: Path
    corpora: Path
    scratch: Path

    def write(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text, "utf-8")
        return self.scratch / name

    def train(self, examples: Path, *flags: object) -> Path:
        (self.scratch / "model").unlink(missing_ok=True)
        run(self.binary, "train", examples, "--out", self.scratch / "model", "--threads", 1, *flags)
        return self.scratch / "model"

    def beside_dptsg(self, home: Path) -> None:
        examples, entities = self.corpora / "methodius/train-700.xml", self.corpora / "methodius/entities.tsv"
        perl = ["env", f"DPTSG={home}", "perl", "-I", home]
        trees = self.write("trees", "".join(bracketed(form) + "\n" for form in ET.parse(examples).iter("lf")))
        lexicon = ["-lexicon", self.write("lexicon", run(*perl, home / "scripts/build_lex.pl", trees))]
        # This script takes no file name beside its options.
        count = [*perl, home / "scripts/rule_probs.pl", *lexicon]
        rules = self.write("rules", run("sh", "-c", '"$@" < "$0"', trees, *count))
        sample = [*perl, home / "tsg.pl", *lexicon, "-corpus", trees, "-pcfg", rules, "-rundir", self.scratch]
        theirs = seconds_each(lambda iterations: run(*sample, "-dump", 0, "-iters", iterations), ITERATIONS)
        ours = seconds_each(lambda epochs: self.train(examples, "--entities", entities, "--epochs", epochs), EPOCHS)
        compare("methodius, one epoch", ours, "dptsg", theirs)

    def distinct_rows(self, sheet: Path) -> Callable[[int], Path]:
        """Files of a sheet's test rows, by their length. A number after each row's first cell makes them all differ."""
        with (sheet / "test.csv").open(encoding="utf-8", newline="") as file:
            header, *rows = (row[:-1] for row in csv.reader(file))
        for count in (1, 1 + SHEET_ROWS):
            drawn = enumerate(random.Random(0).choices(rows, k=count))
            with (self.scratch / f"{count}.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([header, *([f"{row[0]} {index}", *row[1:]] for index, row in drawn)])
        return lambda count: self.scratch / f"{count}.csv"

    def row_seconds(self, model: Path, rows: Callable[[int], Path]) -> float:
        return seconds_each(lambda count: run(self.binary, "generate", model, rows(count)), SHEET_ROWS)

    def beside_templates(self) -> None:
        """A learned model of the earnings sheet and a written one beside a template for it, all from CSV to text."""
        sheet = ROOT / "examples/sheets/earnings"
        rows = self.distinct_rows(sheet)
        learned = self.row_seconds(self.train(sheet / "train.csv", "--language", "en-US"), rows)
        written = self.row_seconds(ROOT / "examples/rules/earnings.toml", rows)

        def template_seconds(engine: str) -> float:
            render = [sys.executable, ROOT / "benches/render.py", engine]
            return seconds_each(lambda count: run(*render, rows(count)), SHEET_ROWS)

        for engine in ("jinja2", "minijinja"):
            if not find_spec(engine):
                print(f"SKIPPED: {engine}, which is not installed")
                continue
            theirs = template_seconds(engine)
            compare("earnings, one text of learned rules", learned, engine, theirs)
            compare("earnings, one text of written rules", written, engine, theirs)

    def beside_rosaenlg(self, home: Path) -> None:
        """A model of the cars sheet beside a template for it, both from CSV to text."""
        sheet = ROOT / "examples/sheets/cars"
        rows = self.distinct_rows(sheet)
        ours = self.row_seconds(self.train(sheet / "train.csv", "--language", "en-GB"), rows)
        node = ["env", f"NODE_PATH={home / 'node_modules'}", "node", ROOT / "benches/rosaenlg/render.js"]
        warm: list[float] = []
        theirs = seconds_each(lambda count: warm.append(float(run(*node, rows(count)).splitlines()[-1])), SHEET_ROWS)
        compare("cars, one text", ours, "RosaeNLG", theirs)
        compare("cars, the same beside its fastest batch, without its reading", ours, "RosaeNLG", min(warm))

    def decoding_seconds(self, model: Path, plans: Path, chosen: list[int]) -> tuple[float, float]:
        """Our time for a first pass over some lines of plans, and for a later one, reading and printing included."""
        lines = [line for line in plans.read_text("utf-8").splitlines() if line.strip()]
        once = "".join(lines[index] + "\n" for index in chosen)

        def generate(text: str) -> None:
            run(self.binary, "generate", model, self.write("plans.txt", text), "--output", "lf")

        first = seconds_each(lambda passes: generate(once if passes > 1 else lines[chosen[0]]), 1)
        return first, seconds_each(lambda passes: generate(once * passes), PASSES)

    def beside_alto(self, class_path: str, name: str, model: Path, plans: Path, timed: bool = False) -> bool:
        """Whether Alto's best score is ours, on every plan that the export expresses."""
        export = [self.binary, "export", model, "--format", "alto"]
        lines = run(*export, "--plans", plans).splitlines()
        inputs = {index: line.split("\t") for index, line in enumerate(lines) if line}
        grammar = self.write("grammar.irtg", run(*export))
        trees = self.write("inputs", "".join(tree + "\n" for tree, _ in inputs.values()))
        java = ["java", "-Xmx2g", "-Dfile.encoding=UTF-8", "-cp", class_path, ROOT / "benches/alto/Decode.java"]
        printed = run(*java, grammar, trees, ALTO_ROUNDS if timed else 1)
        rounds = [[float(number) for number in line.split()] for line in printed.splitlines()]
        agreeing = 0
        for (index, (_, ours)), theirs in zip(inputs.items(), rounds[0][1:], strict=True):
            if abs(float(ours) - theirs) <= TOLERANCE:
                agreeing += 1
            else:
                print(f"{name}, plan {index + 1}: sentplan {ours}, Alto {theirs:.5f}")
        print(f"{name}: {agreeing} of {len(inputs)} best scores agree, out of {len(lines)} plans", flush=True)
        if timed and inputs:
            first, later = (seconds / len(inputs) for seconds in self.decoding_seconds(model, plans, list(inputs)))
            their_time = min(it[0] for it in rounds) / len(inputs)
            compare(f"{name}, best logical form", first, "Alto", their_time)
            compare(f"{name}, the same for a plan whose shape has come before", later, "Alto", their_time)
        return agreeing == len(inputs) > 0

    def check_exports(self, class_path: str) -> bool:
        webnlg, restaurants = self.corpora / "webnlg-en", ROOT / "examples/restaurants"
        cases = [
            ("restaurants", restaurants / "train.jsonl", restaurants / "unseen.txt"),
            ("webnlg-en", webnlg / "train-700.xml", webnlg / "dev-plans.xml"),
        ]
        agreed = [
            self.beside_alto(class_path, name, self.train(examples), plans, timed=name == "restaurants")
            for name, examples, plans in cases
        ]
        return all(agreed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("binary", "corpora"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.binary, arguments.corpora, Path(scratch))
        bench.beside_templates()
        if home := os.environ.get("DPTSG_HOME"):
            bench.beside_dptsg(Path(home).resolve())
        else:
            print("SKIPPED: dptsg, since DPTSG_HOME is not set")
        if home := os.environ.get("ROSAENLG_HOME"):
            bench.beside_rosaenlg(Path(home).resolve())
        else:
            print("SKIPPED: RosaeNLG, since ROSAENLG_HOME is not set")
        if not (class_path := os.environ.get("ALTO_CLASSPATH")):
            print("SKIPPED: Alto, since ALTO_CLASSPATH is not set")
        elif not bench.check_exports(class_path):
            sys.exit("Alto and sentplan disagree")


if __name__ == "__main__":
    main()
