import json

import pytest

import sentplan

PLAN = "price(place=Azuri, dollars=14)"


def test_rules_explanations_and_gaps(model, tmp_path):
    rule = next(rule for rule in model.explain(PLAN).rules if "costs" in rule.template)
    assert rule.id in [it.id for it in model.list_rules(words="costs")]
    assert list(model.list_rules(label="absent")) == []
    assert model.get_rule(rule.id).examples[0].text == "Komodo costs 29 dollars."
    model.export_grammar(tmp_path / "grammar.json")
    assert rule.id in json.dumps(json.loads((tmp_path / "grammar.json").read_bytes()))
    found = model.find_gaps([PLAN] * 1000 + ["prize(place=Azuri)"])
    assert (found.plan_count, found.gaps[-1].index) == (1001, 1000)


def test_a_correction_is_previewed_applied_and_undone(model):
    model.add_examples([{"plan": "price(place=Fig, dollars=8)", "text": "Fig charges 8 dollars."}])
    before, ban = model.copy(f"{model.name}-before"), sentplan.Correction(ban_phrase="costs")
    preview = model.preview(ban, [PLAN])
    with pytest.raises(sentplan.AbortedError):
        model.add_correction(ban, expected_revision=preview.revision + 1)
    stored = model.add_correction(ban, expected_revision=preview.revision)
    assert model.generate(PLAN).text == preview.changes[0].after.outputs[0].text == "Azuri charges 14 dollars."
    assert len(before.preview(model, [PLAN]).changes) == 1
    assert list(model.list_corrections()) == [stored]
    assert model.delete_corrections([stored.id]) == [stored.id]


def test_sentences_are_listed_reworded_and_approved(model):
    listed = model.list_sentences([PLAN] * 1001 + ["prize(place=Azuri)"])
    (sentence,) = listed.sentences
    pattern = "{place} costs {dollars} {DollarOrDollars}."
    assert (sentence.pattern, sentence.seen, listed.uncovered) == (pattern, 1001, [1001])
    assert sentence.id in [it.id for it in model.list_sentences().sentences]
    sentence.verdict, sentence.pattern = sentplan.Verdict.VERDICT_APPROVE, "{place} is cheap."
    with pytest.raises(sentplan.InvalidArgumentError, match="drops {dollars}"):
        model.judge_sentences([sentence])
    sentence.pattern = "{place} asks {dollars} dollars."
    assert model.judge_sentences([sentence]).approved_count == 1
    assert model.generate(PLAN, trust="approved").text == "Azuri asks 14 dollars."
