import multiprocessing
import pickle
import re
import threading
from pathlib import Path

import pandas
import pytest
import sentplan_local

PRICES = [
    {"place": place, "dollars": dollars, "blurb": f"{place} costs {dollars} dollars."}
    for place, dollars in [("Komodo", 29), ("Dojo", 12), ("Lark", 40), ("Osprey", 33)]
]
NEW = [{"place": "Azuri", "dollars": 14}]


def texts(model, rows=NEW, **options):
    return [row["text"] for row in model.generate(rows, **options)]


@pytest.fixture(scope="module")
def model():
    return sentplan_local.learn(PRICES, text_column="blurb")


def test_a_model_is_the_same_pickled_saved_or_as_its_rules(model, tmp_path, command_line):
    model.save(tmp_path / "prices.model")
    (tmp_path / "prices.toml").write_text(model.rules, "utf-8")
    loaded = [sentplan_local.load(tmp_path / name) for name in ["prices.model", "prices.toml"]]
    for same in [model, *loaded, *(pickle.loads(pickle.dumps(it)) for it in [model, *loaded])]:
        assert (sorted(same.fields), texts(same)) == (["dollars", "place"], ["Azuri costs 14 dollars."])

    pandas.DataFrame(NEW).to_csv(tmp_path / "new.csv")
    assert command_line("generate", tmp_path / "prices.model", tmp_path / "new.csv") == "Azuri costs 14 dollars.\n"


def test_trust_is_enforced(model):
    [said] = model.generate(NEW, trust="approved")
    assert said["text"] is None and "approved" in said["error"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_generate(model):
    texts(model, NEW * 500)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert set(pool.apply(texts, [model, NEW * 500])) == {"Azuri costs 14 dollars."}


def test_python_runs_while_a_model_learns(sheets):
    learning = threading.Thread(target=sentplan_local.learn, args=[sheets / "earnings/train.csv"])
    learning.start()
    # With the lock held, this thread would get only the few turns between the other's calls.
    turns = sum(1 for _ in iter(lambda: learning.join(0.0001) or learning.is_alive(), False))
    assert turns > 50


def test_bad_examples_are_refused_or_left_out():
    examples = [*PRICES, {"place": "#N/A", "dollars": 1, "blurb": "It costs 1 dollar."}, {"place": "Fig", "dollars": 2}]
    with pytest.raises(sentplan_local.SentplanError, match=r"(?s)row 4: `place`.*row 5: .*skip_invalid"):
        sentplan_local.learn(examples, text_column="blurb")
    with pytest.warns(sentplan_local.ExampleWarning, match="row 4"):
        model = sentplan_local.learn(examples, text_column="blurb", skip_invalid=True)
    assert texts(model) == ["Azuri costs 14 dollars."]
    with pytest.raises(sentplan_local.SentplanError, match="no column `text`"):
        sentplan_local.learn(PRICES)


def test_figures_that_do_not_fit_the_language_stop_the_learning(sheets):
    with pytest.raises(sentplan_local.SentplanError, match='language="de'):
        sentplan_local.learn(sheets / "moebel/train.csv")


def test_entities_give_values_their_fields():
    codes = {"K1": "Komodo", "D2": "Dojo", "L3": "Lark", "O4": "Osprey", "A5": "Azuri"}
    examples = [{**row, "place": code} for row, code in zip(PRICES, codes, strict=False)]
    entities = {code: {"text": name} for code, name in codes.items()}
    model = sentplan_local.learn(examples, text_column="blurb", entities=entities)
    assert texts(model, [{"place": "A5", "dollars": 14}]) == ["Azuri costs 14 dollars."]


def test_a_file_that_cannot_be_loaded_says_why(rule_file):
    with pytest.raises(FileNotFoundError):
        sentplan_local.load(rule_file.with_name("none.model"))
    rule_file.write_text(rule_file.read_text("utf-8").replace("{item}", "{itme}"), "utf-8")
    with pytest.raises(sentplan_local.SentplanError, match=r"prices.toml: .*10.*itme"):
        sentplan_local.load(rule_file)


def test_the_code_in_the_readme_runs(sheets, monkeypatch):
    monkeypatch.chdir(sheets.parents[1])
    page = (Path(__file__).parents[1] / "README.md").read_text("utf-8")
    names = {}
    for sample in re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        exec(sample, names)
    assert names["from_duckdb"]["text"].to_pylist() == list(names["said"].text)
    assert names["said"].text.str.contains("revenue", case=False).all()
