"""Phrases, each built as its words and its logical form at once.

Every function here has its counterpart in grammar/lexicon.xml, so that OpenCCG parses the words to
the same logical form and realizes the logical form as the same words.
"""

from __future__ import annotations

import xml.etree.ElementTree as ET
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Phrase:
    """Words, and the predicate at the head of their logical form."""

    words: str
    predicate: str
    features: dict[str, str] = field(default_factory=dict)
    relations: tuple[tuple[str, Phrase], ...] = ()

    def extended(self, words: str, relation: str, dependent: Phrase) -> Phrase:
        return replace(self, words=words, relations=(*self.relations, (relation, dependent)))


IT = Phrase("it", "it")
# The subject of a relative clause. Its logical form is a reference to the clause's head.
WHICH = Phrase("which", "")


def word(words: str) -> Phrase:
    return Phrase(words, words.replace(" ", "_"))


def modified(modifier: Phrase, noun: str) -> Phrase:
    return word(noun).extended(f"{modifier.words} {noun}", "Mod", modifier)


def determined(determiner: str, noun: Phrase) -> Phrase:
    spoken = "an" if determiner == "a" and noun.words[0].lower() in "aeiou" else determiner
    return replace(noun, words=f"{spoken} {noun.words}", features={"det": determiner})


def dollars(amount: str) -> Phrase:
    return word("dollar").extended(f"{amount} dollars", "Card", word(amount))


def attribute_of(place: Phrase, noun: str) -> Phrase:
    """Either "its food" or "the food at" the place."""
    if place is IT:
        return word(noun).extended(f"its {noun}", "Owner", IT)
    return determined("the", word(noun).extended(f"{noun} at {place.words}", "Place", place))


def listed(items: Sequence[Phrase]) -> Phrase:
    """One item, "x and y", or "x, y and z"."""
    first, *others = items
    if not others:
        return first
    rest = listed(others)
    predicate, separator = ("and", " and ") if len(others) == 1 else ("list", ", ")
    words = first.words + separator + rest.words
    return Phrase(words, predicate, {}, (("First", first), ("Next", rest)))


def clause(subject: Phrase, verb: str, complement: Phrase) -> Phrase:
    irregular = {"be": ("is", "are"), "have": ("has", "have")}
    singular, plural = irregular.get(verb, (verb + "s", verb))
    spoken = plural if subject.predicate in ("and", "list") else singular
    words = f"{subject.words} {spoken} {complement.words}"
    return Phrase(words, verb, {}, (("Arg0", subject), ("Arg1", complement)))


def with_relative(name: Phrase, predicate: Callable[[Phrase], Phrase]) -> Phrase:
    relative = predicate(WHICH)
    return name.extended(f"{name.words}, {relative.words},", "GenRel", relative)


def having(head: Phrase, things: Phrase) -> Phrase:
    """A noun "with" things, or a clause ", with" things."""
    preposition = word("with").extended(f"with {things.words}", "Arg1", things)
    separator = ", " if head.predicate == "have" else " "
    return head.extended(head.words + separator + preposition.words, "Mod", preposition)


def joined(first: Phrase, conjunction: str, second: Phrase) -> Phrase:
    words = f"{first.words}, {conjunction} {second.words}"
    return Phrase(words, conjunction, {}, (("First", first), ("Next", second)))


def claim_since(claim: Phrase, reason: Phrase) -> Phrase:
    words = f"{claim.words} since {reason.words}"
    return Phrase(words, "since", {}, (("Claim", claim), ("Reason", reason)))


def since_claim(premise: Phrase, claim: Phrase) -> Phrase:
    words = f"since {premise.words}, {claim.words}"
    return Phrase(words, "since", {}, (("Premise", premise), ("Claim", claim)))


def however(sentence: Phrase) -> Phrase:
    return word("however").extended(f"however, {sentence.words}", "Arg1", sentence)


def text(sentences: Sequence[Phrase]) -> str:
    return " ".join(f"{s.words[0].upper()}{s.words[1:]}." for s in sentences)


def logical_form(sentence: Phrase) -> str:
    """One <lf> element, in OpenCCG's node and rel form."""
    root = ET.Element("lf")

    def add(parent: ET.Element, phrase: Phrase, head: str) -> None:
        if phrase is WHICH:
            ET.SubElement(parent, "node", idref=head)
            return
        name = f"n{len(root.findall('.//node[@id]')) + 1}"
        attributes = {"id": name, "pred": phrase.predicate, **phrase.features}
        node = ET.SubElement(parent, "node", attributes)
        for relation, dependent in phrase.relations:
            arc = ET.SubElement(node, "rel", name=relation)
            add(arc, dependent, name if relation == "GenRel" else head)

    add(root, replace(sentence, features={"mood": "dcl"}), "")
    return ET.tostring(root, encoding="unicode").replace(" />", "/>")
