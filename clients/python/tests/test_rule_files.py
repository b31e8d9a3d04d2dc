import pytest

import sentplan

PLAN = "price(place=Azuri, dollars=14)"


def test_a_rule_file_is_got_tried_and_applied(model):
    learned = model.get_rule_file()
    edited = learned.rule_file.replace(" costs ", " charges ")
    assert model.batch_generate([PLAN], draft_rule_file=edited)[0].text == "Azuri charges 14 dollars."
    assert model.preview(edited, [PLAN]).changes[0].after.outputs[0].text == "Azuri charges 14 dollars."
    assert model.generate(PLAN).text == "Azuri costs 14 dollars."

    model.apply_rule_file(edited, expected_revision=learned.revision)
    assert model.generate(PLAN, trust="approved").text == "Azuri charges 14 dollars."
    assert " charges " in model.get_rule_file(part="user").rule_file
    assert " charges " not in model.get_rule_file(part="learned").rule_file
    assert "# Mine" in model.get_rule_file(add_to=f"# Mine\n{edited}").rule_file
    with pytest.raises(sentplan.AbortedError):
        model.apply_rule_file(learned.rule_file, expected_revision=learned.revision)


def test_a_rule_file_is_checked(client, model):
    rules = '[columns]\ntown = { kind = "text" }\n\n[rules]\nText = ["Hello, {town}."]\n'
    [fault] = client.check_rule_file(rules.replace("{town}", "{twon}")).faults
    assert (fault.line, "town" in fault.message) == (5, True)
    with pytest.raises(sentplan.InvalidArgumentError) as refusal:
        model.apply_rule_file(rules.replace("{town}", "{twon}"))
    assert refusal.value.reason == "INVALID_RULES"

    replay = client.check_rule_file(rules, [{"town": "Ulm", "text": "Hello, Ulm."}], ["city=Ulm"]).replay
    assert ([it.example_id for it in replay.unsaid_examples], replay.contradicted_count) == ([2], 0)
