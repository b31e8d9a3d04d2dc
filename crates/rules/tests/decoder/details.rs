//! What an output tells besides its text.

use sentplan_rules::{Derivation, Options, Outcome};

use crate::{CLUBS, Rules};

fn explaining() -> Options {
    Options { explain: true, ..Options::default() }
}

#[test]
fn details_are_built_only_on_request() {
    let output = Rules::new(CLUBS).best("best(club=A)", &Options::default());
    assert!(output.values.is_empty() && output.derivation.is_none() && output.logical_form.is_none());
}

#[test]
fn each_value_is_reported_at_its_place_in_the_plan() {
    let rules = Rules::new(
        r#"
        [columns]
        id = { omit = true }
        low = { kind = "number", omit = true }
        more = { value = "low + 1" }
        [rules]
        Text = [{ plan = 'f(who, items, mood="glad"), g(who, pet, more)', say = "{who} gladly has {items|list}, {pet.class|a} and {more}." }]"#,
    );
    let output = rules.best(
        r#"f(id=7, who=Al, blank="", items=[a, b], mood=glad), g(who=Al, pet=Rex{class=dog}, low=1)"#,
        &explaining(),
    );
    assert_eq!(output.text.as_deref(), Some("Al gladly has a and b, a dog and 2."));
    assert_eq!(
        output.values.iter().map(|it| (it.node, &*it.label, &*it.value, it.outcome)).collect::<Vec<_>>(),
        [
            (2, "id", "7", Outcome::Silent),
            (3, "who", "Al", Outcome::Copied),
            (6, "items", "a", Outcome::Copied),
            (7, "items", "b", Outcome::Copied),
            (8, "mood", "glad", Outcome::Worded),
            (10, "who", "Al", Outcome::SaidElsewhere),
            (11, "pet", "Rex", Outcome::Referred),
            (12, "low", "1", Outcome::Copied),
        ]
    );
}

#[test]
fn each_word_is_traced_to_its_wording_and_its_node() {
    fn outline(step: &Derivation) -> String {
        format!("{}{}({})", step.name, step.index, step.children.iter().map(outline).collect::<Vec<_>>().join(" "))
    }
    let output = Rules::new(CLUBS).best("amenities(club=ıron Øak, items=[arena])", &explaining());
    assert_eq!(outline(&output.derivation.unwrap()), "Text0(Passage7(Clause0(Subject2() Verb6(Items0()))))");
    let (text, explanation, form) = (output.text.unwrap(), output.explanation.unwrap(), output.logical_form.unwrap());
    assert_eq!(form.tree.to_string(), r#"amenities(club(Iron Øak), offers, items(an arena), .{$glued=""})"#);
    let spans = explanation.spans.iter().map(|span| {
        let words: String = text.chars().take(span.code_points.end).skip(span.code_points.start).collect();
        assert_eq!(form.tree.descendants().nth(span.logical_form_node).map(|node| &node.label), Some(&words));
        (words, span.step, span.plan_node)
    });
    let expected = [("Iron Øak", 3, 2), ("offers", 4, 1), ("an arena", 5, 4), (".", 1, 1)];
    assert_eq!(spans.collect::<Vec<_>>(), expected.map(|(words, step, node)| (words.to_owned(), step, node)));
    let said: Vec<_> = explanation.steps.iter().map(|step| (step.child_count, step.plan_nodes.clone())).collect();
    assert_eq!(said, [(1, vec![]), (1, vec![]), (2, vec![]), (0, vec![2]), (1, vec![1]), (0, vec![4])]);
}

#[test]
fn missing_fields_and_reasons_tell_what_a_better_text_would_need() {
    let rules = Rules::new(
        r#"
        columns = { town = {}, day = { kind = "date" } }
        entities = { Brno = { locative = "Brně" } }
        [rules]
        Text = [{ say = "V {Town} {day.year}.", doubt = 0.1, reason = "few examples" }]
        Town = [
          { say = "{town.locative}", doubt = 0 },
          { say = "{town}", weight = 0.1, doubt = 0.3, reason = "no locative", back_off = "missing_form" },
          { say = "{town.nickname}", weight = 0.01, doubt = 0 },
        ]"#,
    );
    assert!(rules.best("town=Brno, day=2027-01-02", &explaining()).missing_fields.is_empty());
    let output = rules.best("town=Zlín, day=2027-01-02", &explaining());
    assert_eq!(
        output.missing_fields.iter().map(|it| (&*it.value, &*it.field)).collect::<Vec<_>>(),
        [("Zlín", "locative")]
    );
    assert_eq!(
        (output.reasons, &*output.back_offs[0].label),
        (vec!["no locative".into(), "few examples".into()], "town")
    );
    let refusal = "a strict request takes no guess and no value that lacks a needed form: no locative";
    rules.check_with("town=Zlín, day=2027-01-02", &Options { strict: true, ..Options::default() }, refusal);
}
