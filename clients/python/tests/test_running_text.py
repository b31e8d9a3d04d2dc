from pathlib import Path

import pytest

import sentplan
from sentplan.v1.discourse_pb2 import Discourse

EXAMPLES = Path(__file__).parents[3] / "examples"


def test_a_text_goes_on_from_a_discourse(client, name):
    model = client.create_model(name)
    model.add_examples(EXAMPLES / "reports" / "news.csv")
    first = model.generate("hire(company=Quill, staff=40)", discourse=None)
    plan = "open(company=Quill, city=Oslo)"
    assert model.generate(plan, discourse=first.discourse).text.startswith("It ")
    assert model.generate(plan, discourse=first.discourse, no_pronouns=True).text.startswith("Quill ")
    assert model.generate(plan).text.startswith("Quill ")
    with pytest.raises(sentplan.InvalidArgumentError, match="wordings"):
        model.generate(plan, discourse=Discourse(wordings=range(1001)))


def test_a_spreadsheet_in_a_language(client, name):
    model = client.create_model(name, language="cs")
    model.add_examples(client.read_corpus(EXAMPLES / "czech" / "train.csv", fields=["town", "count"]).examples)
    plan = {"town": {"$value": "Olomouc", "locative": "Olomouci"}, "count": 3}
    assert model.generate(plan).text == "V Olomouci jsou 3 restaurace."
    assert model.update(seed=1).settings.language == "cs"
    assert not model.update(language="").settings.HasField("language")
