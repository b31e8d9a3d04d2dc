"""Prints the texts of earnings rows by a template: python3 benches/render.py jinja2|minijinja ROWS.csv"""

import csv
import sys
from importlib import import_module
from pathlib import Path

NUMBERS = ("revenue", "revenue_change", "eps", "eps_expected")


def main() -> None:
    engine, rows = sys.argv[1:]
    source = Path(__file__).with_name("earnings.jinja").read_text("utf-8")
    if engine == "jinja2":
        render = import_module(engine).Template(source).render
    else:
        environment = import_module(engine).Environment(templates={"earnings": source})

        def render(**cells: object) -> object:
            return environment.render_template("earnings", **cells)

    with Path(rows).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            numbers = {name: float(row[name]) if row[name] else None for name in NUMBERS}
            sys.stdout.write(f"{render(**row | numbers | {'quarter': int(row['quarter'])})}\n")


if __name__ == "__main__":
    main()
