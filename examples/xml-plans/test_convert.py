import json
from pathlib import Path

import convert
import pytest

HERE = Path(__file__).parent
FACT = '<proposition id="a" predicate="open" place="Dojo"/>'


def run(folder, plan, texts):
    (folder / "plans.xml").write_text(f'<plans><plan id="1">{plan}</plan></plans>', encoding="utf-8")
    (folder / "texts.tsv").write_text(texts, encoding="utf-8")
    convert.main([str(folder / "plans.xml"), str(folder / "texts.tsv")])


def test_the_sample_gives_the_committed_corpus(capsys):
    convert.main([str(HERE / "plans.xml"), str(HERE / "texts.tsv")])
    assert capsys.readouterr().out == (HERE / "corpus.jsonl").read_text(encoding="utf-8")


def test_a_proposition_under_no_relation_is_kept(tmp_path, capsys):
    run(tmp_path, FACT, "\ufeff1\tDojo is open.\r\n\r\n")
    record = json.loads(capsys.readouterr().out)
    assert record == {"id": "1", "plan": [{"open": {"place": "Dojo"}}], "text": "Dojo is open."}


@pytest.mark.parametrize(
    ("plan", "texts", "message"),
    [
        (FACT, "2\tHello.", "texts.tsv:1: expected the id of a plan"),
        (FACT, "", "no text for the plans 1"),
        (FACT + FACT, "1\tHello.", "plan 1: two <proposition> elements have the id 'a'"),
        ('<relation name="r"><nucleus ref="b"/></relation>', "1\tHello.", "the proposition 'b' is missing"),
        ("<relation>", "1\tHello.", "plans.xml: mismatched tag: line 1"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(tmp_path, capsys, plan, texts, message):
    with pytest.raises(SystemExit, match=message):
        run(tmp_path, plan, texts)
    assert capsys.readouterr().out == ""
