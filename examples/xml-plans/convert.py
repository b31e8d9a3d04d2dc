"""Turns text plans in XML, and their texts in another file, into sentplan's JSON Lines.

usage: python3 convert.py PLANS.xml TEXTS.tsv > corpus.jsonl
"""

import json
import sys
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

# The relations whose children may be said in any order.
UNORDERED = {"contrast", "infer"}


def attribute(element: ET.Element, name: str) -> str:
    if name not in element.attrib:
        raise ValueError(f"<{element.tag}> needs the attribute {name!r}")
    return element.attrib[name]


def by_id(elements: list[ET.Element]) -> dict[str, ET.Element]:
    found: dict[str, ET.Element] = {}
    for element in elements:
        if found.setdefault(attribute(element, "id"), element) is not element:
            raise ValueError(f"two <{element.tag}> elements have the id {element.get('id')!r}")
    return found


def node(element: ET.Element, unused: dict[str, ET.Element]) -> object:
    """A relation or a proposition in the JSON form of plans. Takes each proposition out of `unused`."""
    if element.tag == "relation":
        name = attribute(element, "name")
        children = [node(child, unused) for child in element]
        return {name: [{"$group": children}] if name in UNORDERED else children}
    reference = attribute(element, "ref")
    if reference not in unused:
        raise ValueError(f"the proposition {reference!r} is missing, or is used twice")
    proposition = unused.pop(reference)
    arguments = {key: value for key, value in proposition.items() if key not in ("id", "predicate")}
    return {attribute(proposition, "predicate"): arguments}


def plan(element: ET.Element) -> list[object]:
    """The relations, and then any propositions that are under none."""
    unused = by_id(element.findall("proposition"))
    relations = [node(relation, unused) for relation in element.findall("relation")]
    return relations + [node(ET.Element("nucleus", ref=reference), unused) for reference in list(unused)]


def records(plans_path: Path, texts_path: Path) -> Iterator[object]:
    """One record for each line of the texts, which is a plan's id, a tab and a text."""
    plans = by_id(list(ET.parse(plans_path).iter("plan")))
    without_text = set(plans)
    for number, line in enumerate(texts_path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        plan_id, _, text = (part.strip() for part in line.partition("\t"))
        if plan_id not in plans or not text:
            raise ValueError(f"{texts_path}:{number}: expected the id of a plan, a tab and a text")
        without_text.discard(plan_id)
        try:
            yield {"id": plan_id, "plan": plan(plans[plan_id]), "text": text}
        except ValueError as error:
            raise ValueError(f"{plans_path}: plan {plan_id}: {error}") from error
    if without_text:
        raise ValueError(f"{texts_path}: no text for the plans {', '.join(sorted(without_text))}")


def main(arguments: list[str]) -> None:
    if len(arguments) != 2:
        sys.exit(__doc__)
    try:
        lines = [json.dumps(record) for record in records(Path(arguments[0]), Path(arguments[1]))]
    except ET.ParseError as error:
        sys.exit(f"{arguments[0]}: {error}")
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    print("\n".join(lines))


if __name__ == "__main__":
    main(sys.argv[1:])
