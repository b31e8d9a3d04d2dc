"""Logical forms through both clients, and through the realizer where OpenCCG is present."""

import json
import os
import shutil
from pathlib import Path

import pytest

import sentplan
import sentplan.aio

needs_openccg = pytest.mark.skipif("OPENCCG_HOME" not in os.environ, reason="set OPENCCG_HOME to test with OpenCCG")

PLAN = "justify(best(place=Café Noé), price(place=Café Noé, dollars=14))"
ODD_SHAPES = [
    '<node id="n2:place" pred="A &amp; &lt;É&gt;" num="sg"/>',
    '<rel name="R"><rel name="S"><node id="n2" pred="b"/></rel></rel>',
    '<rel name="R"><one-of><node id="n2" pred="b"/><node id="n3" pred="c"/></one-of></rel>',
    '<opt><atts num="sg"/></opt>',
    '<rel name="Cycle"><node idref="n1"/></rel>',
    '<rel name="R"><node id="n2" pred="b"/></rel><rel name="S"><node idref="n2" shared="true"/></rel>',
]


@pytest.fixture
def model(python, restaurants):
    model = python.create_model("r")
    model.add_examples(python.read_corpus(restaurants / "train.jsonl").examples[:200])
    return model


@pytest.mark.parametrize("syntax", ["NODE_REL", "SATOP"])
def test_javas_documents_mean_what_the_logical_forms_do(python, java, restaurants, tmp_path, syntax):
    def read(forms):
        path.write_text("\n".join(json.dumps({"plan": "f()", "lf": form}) for form in forms))
        trees = [example.logical_form.tree for example in python.read_corpus(path).examples]
        for node in (node for tree in trees for node in tree.nodes):
            node.fields.sort(key=lambda field: field.name)
        return trees

    path = tmp_path / "forms.jsonl"
    forms = [json.loads(line)["lf"] for line in (restaurants / "train.jsonl").read_text("utf-8").splitlines()]
    expected = read([*forms, *(f'<lf><node id="n1" pred="a">{inside}</node></lf>' for inside in ODD_SHAPES)])
    written = java("xml", path, syntax)
    assert written[0].startswith("<lf><satop" if syntax == "SATOP" else "<lf><node")
    assert read(written) == expected


@needs_openccg
async def test_both_clients_and_the_realizer(model, java, start, restaurants):
    realizer = start("realizer", "--workers=1", f"--grammar=r={restaurants / 'grammar/grammar.xml'}")
    form = model.generate(PLAN, form="logical_form").logical_form
    with sentplan.connect_realizer(realizer.address) as client:
        assert [grammar.name for grammar in client.list_grammars()] == ["r"]
        text = client.realize(form)[0].text
        parse = client.parse(text, names=["Café Noé"])[0].parses[0]
        again, failure = client.batch_realize([parse, '<lf><node id="a" pred="be"/></lf>'])
    assert "Café Noé" in text and "14" in text
    assert failure.reason == "INCOMPLETE_REALIZATION"
    assert java("realize", realizer.address, "r", PLAN) == [text, again[0].text]
    async with sentplan.aio.connect_realizer(realizer.address) as client:
        assert (await client.realize(form))[0].text == text


@needs_openccg
def test_java_realizes_in_its_own_process(model, planner, start_java, restaurants, tmp_path):
    # Without the realizer service, a name must be in the lexicon.
    grammar = shutil.copytree(restaurants / "grammar", tmp_path / "grammar")
    (grammar / "morph.xml").write_text((grammar / "morph.xml").read_text().replace("[*NE*]", "Driftwood"))
    java = start_java(planner.address, jars=Path(os.environ["OPENCCG_HOME"]).rglob("*.jar"))
    plan = "best(place=Driftwood)"
    complete, words = java("realize in process", grammar / "grammar.xml", "r", plan)
    assert complete == "true" and "Driftwood" in words and "best" in words
