"""Writes train.jsonl and unseen.txt beside this file. The same seed gives the same files."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import english
from english import Phrase
from wording import RATED, Fact, Writer

SEED = 2018
ATTRIBUTES = ("cuisine", "price", *RATED)
LEVELS = ("poor", "average", "decent", "good", "very good", "excellent", "outstanding")
KEYS = {"cuisine": "kind", "price": "dollars"}


@dataclass(frozen=True)
class Town:
    """The values that plans are drawn from."""

    places: Sequence[str]
    cuisines: Sequence[str]
    prices: Sequence[int]


def split(names: str) -> list[str]:
    return [name.strip() for name in names.split(",")]


TRAINING = Town(
    split(
        """Alder House, Amberjack, Barnaby's, Blue Heron, Brasa Nova, Cafe Marisol, Cardamom,
        Casa Lumbre, Cinder, Copper Ladle, Driftwood, Eastgate Diner, Elm Street Kitchen, Fennel,
        Fig Tree, Golden Quince, Greta's Table, Harbor Lantern, Hollyhock, Indigo Room, Juniper,
        Kestrel, Little Saffron, Luna Piena, Marigold, Mill Pond Inn, Nettle, Night Market,
        Old Orchard, Olivetta, Paper Crane, Pepperwood, Quillon, Red Pagoda, Rosalind's, Saltmarsh,
        Sorrel, Tamarind Court, Three Ravens, Umber, Velvet Fork, Willow Bend, Yarrow, Zafferano"""
    ),
    split(
        """American, Chinese, Cuban, Ethiopian, French, Greek, Indian, Italian, Japanese, Korean,
        Lebanese, Mexican, Middle Eastern, Spanish, Thai, Turkish"""
    ),
    range(10, 70, 2),
)
UNSEEN = Town(
    split(
        """Anchor Yard, Bramble, Chez Odile, Dovetail Hall, Ember Lane, Foxglove, Gilded Pear,
        Hugo's Cellar Door, Iron Kettle, Jackdaw, Kumquat, Lark Rise, Mirabelle Verte, Ninth Wave,
        Osprey, Plum Alley, Río Claro, Silver Birch, Tilly's, Wren & Thistle"""
    ),
    [*TRAINING.cuisines, *split("Afghan, Austrian, Irish, Peruvian, Polish, Sri Lankan")],
    range(8, 96),
)


def fact_plan(fact: Fact) -> str:
    value = f"[{', '.join(fact.values)}]" if fact.attribute == "cuisine" else fact.values[0]
    return f"{fact.attribute}(place={fact.place}, {KEYS.get(fact.attribute, 'level')}={value})"


def relation(name: str, parts: Sequence[str]) -> str:
    """A relation over parts that may be said in any order. One part needs no relation."""
    return parts[0] if len(parts) == 1 else f"{name}({{{', '.join(parts)}}})"


def facts_plan(facts: Sequence[Fact]) -> str:
    return relation("infer", [fact_plan(fact) for fact in facts])


def draw_facts(random: Random, town: Town, places: int, attributes: int) -> list[list[Fact]]:
    """For each of some places, facts about the same attributes. No two places agree on one."""
    names = random.sample(town.places, places)
    columns = []
    for attribute in sorted(random.sample(ATTRIBUTES, attributes)):
        if attribute == "cuisine":
            kinds = iter(random.sample(town.cuisines, 3 * places))
            sizes = random.choices([1, 2, 3], [6, 3, 1], k=places)
            values = [tuple(next(kinds) for _ in range(size)) for size in sizes]
        elif attribute == "price":
            values = [(str(price),) for price in random.sample(town.prices, places)]
        else:
            values = [(level,) for level in random.sample(LEVELS, places)]
        columns.append([Fact(attribute, *pair) for pair in zip(names, values, strict=True)])
    return [list(row) for row in zip(*columns, strict=True)]


def draw_example(random: Random, town: Town) -> tuple[str, list[Phrase]]:
    """A plan, and sentences that say it."""
    writer = Writer(random)
    shape = random.random()
    if shape < 0.22:
        [facts] = draw_facts(random, town, 1, random.randint(1, 5))
        return facts_plan(facts), writer.description(facts)
    if shape < 0.57:
        [facts] = draw_facts(random, town, 1, random.randint(1, 5))
        # Nobody recommends a place for its faults.
        facts = [Fact(f.attribute, f.place, (random.choice(LEVELS[2:]),)) if f.attribute in RATED else f for f in facts]
        plan = f"justify(best(place={facts[0].place}), {facts_plan(facts)})"
        return plan, writer.recommendation(facts[0].place, facts)

    places = 3 if random.random() < 0.12 else 2
    sides = draw_facts(random, town, places, random.choice([1, 1, 2, 2, 3, 4][: 12 // places]))
    names = [side[0].place for side in sides]
    introduced = shape > 0.82 and len(sides[0]) < 4
    sentences = [writer.exceptional(names)] if introduced else []
    if places == 2 and len(sides[0]) < 4 and random.random() < 0.3:
        pairs = list(zip(*sides, strict=True))
        plan = relation("infer", [relation("contrast", list(map(fact_plan, p))) for p in pairs])
        for pair in pairs:
            sentences += writer.comparison([[fact] for fact in pair])
    else:
        plan = relation("contrast", [facts_plan(side) for side in sides])
        sentences += writer.comparison(sides)
    if introduced:
        plan = f"elaboration(exceptional(places=[{', '.join(names)}]), {plan})"
    return plan, sentences


def draw_distinct(random: Random, town: Town, count: int) -> dict[str, list[Phrase]]:
    examples: dict[str, list[Phrase]] = {}
    while len(examples) < count:
        examples.setdefault(*draw_example(random, town))
    return examples


def files() -> dict[str, str]:
    """The contents of each file, by name."""
    random = Random(SEED)
    rows = [
        {"plan": plan, "text": english.text(said), "lf": "".join(map(english.logical_form, said))}
        for plan, said in draw_distinct(random, TRAINING, 700).items()
    ]
    return {
        "train.jsonl": "".join(json.dumps(row) + "\n" for row in rows),
        "unseen.txt": "".join(plan + "\n" for plan in draw_distinct(random, UNSEEN, 200)),
    }


if __name__ == "__main__":
    for name, contents in files().items():
        Path(__file__).with_name(name).write_bytes(contents.encode())
