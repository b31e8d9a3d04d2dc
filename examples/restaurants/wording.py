"""The choices that a planner is to learn: order, aggregation, wording and referring expressions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import english as en
from english import Phrase

RATED = ("food", "service", "decor")


@dataclass(frozen=True)
class Fact:
    """What is known of one attribute of a place. Only a cuisine has more than one value."""

    attribute: str
    place: str
    values: tuple[str, ...]


class Writer:
    """Words one text. Its methods must be called in the order in which their results are said."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.last_subject = ""

    def description(self, facts: Sequence[Fact]) -> list[Phrase]:
        """Sentences that say all these facts about one place."""
        pending = self.ordered(facts)
        sentences = []
        while pending:
            sentences.append(self.sentence(pending))
        return sentences

    def recommendation(self, place: str, facts: Sequence[Fact]) -> list[Phrase]:
        pending = self.ordered(facts)
        style = self.random.random()
        if style < 0.15 and len(pending) <= 3:
            premise = self.clause(pending, may_end=False)
            if pending:
                return [premise, *self.recommendation(place, pending)]
            return [en.since_claim(premise, self.best(self.refer(place)))]
        claim = self.best(self.subject(place, pending) if pending[1:] else self.refer(place))
        if style < 0.6:
            claim = en.claim_since(claim, self.clause(pending))
        return [claim, *self.description(pending)]

    def comparison(self, sides: Sequence[Sequence[Fact]]) -> list[Phrase]:
        """One place after the other."""
        if len(sides) == 2 and len(sides[0]) == 1 and self.random.random() < 0.8:
            first, second = (self.clause(list(side)) for side in sides)
            return [en.joined(first, self.random.choice(["but", "but", "while"]), second)]
        sentences = self.description(sides[0])
        for side in sides[1:]:
            opening, *rest = self.description(side)
            marked = len(sides) == 2 and self.random.random() < 0.4
            sentences += [en.however(opening) if marked else opening, *rest]
        return sentences

    def exceptional(self, places: Sequence[str]) -> Phrase:
        verb, noun = self.random.choice([("offer", "value"), ("be", "choices")])
        names = en.listed([en.word(place) for place in places])
        return en.clause(names, verb, en.modified(en.word("exceptional"), noun))

    def best(self, subject: Phrase) -> Phrase:
        verb, noun = ("have", "overall quality") if self.random.random() < 0.7 else ("be", "choice")
        return en.clause(subject, verb, en.determined("the", en.modified(en.word("best"), noun)))

    def ordered(self, facts: Sequence[Fact]) -> list[Fact]:
        """Mostly cuisine, food, service, decor and price, in that order."""
        usual = ("cuisine", *RATED, "price")
        return sorted(facts, key=lambda f: usual.index(f.attribute) + self.random.gauss(0, 0.7))

    def sentence(self, pending: list[Fact]) -> Phrase:
        first = self.clause(pending)
        if pending and self.random.random() < 0.4:
            return en.joined(first, "and", self.clause(pending))
        return first

    def refer(self, place: str) -> Phrase:
        """A pronoun for the subject of the fact before, else the name."""
        repeated, self.last_subject = place == self.last_subject, place
        return en.IT if repeated else en.word(place)

    def subject(self, place: str, pending: list[Fact]) -> Phrase:
        """A reference to the place, which may say the first pending fact and remove it."""
        reference = self.refer(place)
        fact = pending[0]
        if reference is en.IT:
            if fact.attribute == "cuisine" and self.random.random() < 0.7:
                return en.determined("this", en.modified(kinds(pending.pop(0)), "restaurant"))
        elif self.random.random() < 0.3:
            pending.pop(0)
            return en.with_relative(reference, lambda which: self.predicate(which, [fact]))
        return reference

    def clause(self, pending: list[Fact], may_end: bool = True) -> Phrase:
        """Says one or more facts from the front of `pending`, and removes them."""
        place = pending[0].place
        if len(pending) > 1:
            return self.predicate(self.subject(place, pending), pending)
        # After "its food is good", an "it" would be the food. So this wording only comes last.
        if may_end and pending[0].attribute != "cuisine" and self.random.random() < 0.35:
            fact = pending.pop()
            value = (en.dollars if fact.attribute == "price" else en.word)(fact.values[0])
            return en.clause(en.attribute_of(self.refer(place), fact.attribute), "be", value)
        return self.predicate(self.refer(place), pending)

    def predicate(self, subject: Phrase, pending: list[Fact]) -> Phrase:
        if pending[0].attribute == "price":
            return en.clause(subject, "cost", en.dollars(pending.pop(0).values[0]))
        if pending[0].attribute == "cuisine":
            cuisine = kinds(pending.pop(0))
            if self.random.random() < 0.25:
                return en.clause(subject, "serve", en.modified(cuisine, "dishes"))
            noun = en.modified(cuisine, "restaurant")
            if self.random.random() < 0.6 and (ratings := self.ratings(pending)):
                noun = en.having(noun, en.listed(ratings))
            return en.clause(subject, "be", en.determined("a", noun))
        first, *others = self.ratings(pending)
        if others and self.random.random() < 0.25:
            return en.having(en.clause(subject, "have", first), en.listed(others))
        return en.clause(subject, "have", en.listed([first, *others]))

    def ratings(self, pending: list[Fact]) -> list[Phrase]:
        """Noun phrases for some of the ratings at the front of `pending`, if it starts with any."""
        phrases: list[Phrase] = []
        while pending and pending[0].attribute in RATED:
            if phrases and self.random.random() < 0.2:
                break
            fact = pending.pop(0)
            level = en.word(fact.values[0])
            if fact.attribute == "decor" and self.random.random() < 0.25:
                phrases.append(en.determined("a", en.modified(level, "interior")))
            else:
                phrases.append(en.modified(level, fact.attribute))
        return phrases


def kinds(cuisine: Fact) -> Phrase:
    return en.listed([en.word(kind) for kind in cuisine.values])
