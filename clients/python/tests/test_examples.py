import datetime
import gzip
from decimal import Decimal

import numpy
import pandas
import pytest

import sentplan


@pytest.mark.parametrize(
    "value, spelling",
    [
        (Decimal("29.50"), "29.5"),
        (Decimal("0.12345678901234567891"), "0.12345678901234567891"),
        (349.125, "349.125{$kind=number}"),
        (0.1, "0.1"),
        (1e-7, "0.0000001"),
        (29.0, "29"),
        (numpy.float32(0.1), "0.1"),
        (numpy.int64(3), "3"),
        (numpy.array([1, 2]), "[1, 2]"),
        (True, "yes"),
        (datetime.date(2031, 4, 5), "2031-04-05"),
        ('a), b("', r'"a), b(\""'),
    ],
)
def test_values_keep_their_kinds_and_digits(client, name, value, spelling):
    absent = {"b": None, "c": float("nan"), "d": pandas.NA, "e": pandas.NaT, "f": Decimal("NaN")}
    model = client.create_model(name)
    model.add_examples([{"plan": {"fact": {"a": value, **absent}}, "text": "Hello."}])
    assert next(model.list_examples()).plan.notation == f"fact(a={spelling})"


def test_what_has_no_spelling_is_refused(model):
    with pytest.raises(TypeError, match="set"):
        model.generate({"price": {"place": {"a", "b"}}})
    with pytest.raises(ValueError, match="infinite"):
        model.generate({"price": {"dollars": float("inf")}})
    with pytest.raises(TypeError, match="not one dict"):
        model.add_examples({"plan": "f()", "text": "Hello."})


def test_a_data_frame(client, name):
    frame = pandas.DataFrame({"plan": ["hi()", "bye()"], "text": ["Hi!", "Bye."], "context": ["user=child", None]})
    model = client.create_model(name)
    assert model.add_examples(frame.assign(rating=[5, None])).ids == [1, 2]
    read = [(it.text, dict(it.context), it.metadata.get("rating")) for it in model.list_examples()]
    assert read == [("Hi!", {"user": "child"}, "5"), ("Bye.", {}, None)]


def test_a_corpus_file_with_a_bad_row(client, model, tmp_path):
    path = tmp_path / "e2e.csv.gz"
    path.write_bytes(gzip.compress("mr,ref\nname[Noé],It is Noé.\nname[Dojo,It is Dojo.\n".encode()))
    with pytest.raises(sentplan.InvalidArgumentError, match="e2e.csv.gz:3"):
        model.add_examples(path)
    report = client.check_examples(path)
    assert (report.used_count, report.skipped_count) == (1, 1)
    added = model.add_examples(str(path), skip_invalid=True)
    assert (added.ids, len(added.faults)) == ([5], 1)


def test_parses_and_entities(client, tmp_path):
    files = {"c.csv": "plan,text\nhi(),Hi\n", "p": "1\tHi\t_\t_\t_\t_\t0\troot\t_\t_\n", "e": "id,gender\nann,f\n"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    corpus = client.read_corpus(tmp_path / "c.csv", parses=tmp_path / "p", entities=tmp_path / "e")
    assert (corpus.examples[0].logical_form.tree.nodes[1].label, corpus.entities[0].value) == ("Hi", "ann")


def test_more_than_a_request_holds_is_all_kept_or_none(client, name, prices):
    model = client.create_model(name)
    ids = model.add_examples({**prices[n % 4], "note": "x" * 5000} for n in range(1100)).ids
    examples = list(model.list_examples())
    assert [example.id for example in examples] == ids == list(range(1, 1101))
    assert model.delete_examples(ids) == ids

    examples[1050].plan.notation = "price("
    with pytest.raises(sentplan.InvalidArgumentError, match=r"examples\[1050]") as caught:
        model.add_examples(examples)
    assert list(caught.value.violations) == ["examples[1050]"]
    assert model.describe().example_count == 0
    assert [fault.source for fault in model.add_examples(examples[1049:1052], skip_invalid=True).faults] == [
        "examples.jsonl:1051"
    ]
