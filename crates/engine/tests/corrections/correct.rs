use super::*;

const SAIL: &str = "sail(ship=Heron, port=Bergen)";
const BOTH: &str = "sail(ship=Heron, port=Bergen), delay(ship=Heron, hours=40)";

#[test]
fn a_right_text_beats_hundreds_of_examples_and_carries_over_to_its_shape_alone() {
    let mut model = Model::new();
    let other_shape = model.text(BOTH);
    model.correct(say("sail(ship=Aurora, port=Oslo)", "Next stop for Aurora: Oslo!")).unwrap();
    for _ in 0..2 {
        assert_eq!(model.text("sail(ship=Aurora, port=Oslo)"), "Next stop for Aurora: Oslo!");
        assert_eq!(model.text("sail(port=Bergen, ship=Heron)"), "Next stop for Heron: Bergen!");
        assert_eq!(model.texts(SAIL)[..2], ["Next stop for Heron: Bergen!", "Heron sails to Bergen."]);
        assert_eq!(model.text(BOTH), other_shape);
        model.retrain();
    }
}

#[test]
fn a_corrected_pronoun_does_not_carry_over_to_another_subject() {
    let mut model = Model::new();
    model.correct(say(BOTH, "Heron heads for Bergen. It runs 40 hours behind.")).unwrap();
    let text = model.text("sail(ship=Tern, port=Cork), delay(ship=Skua, hours=3)");
    assert!(text.starts_with("Tern heads for Cork") && text.contains("Skua"), "{text}");
}

#[test]
fn each_plan_keeps_its_own_text_and_the_latest_for_a_plan_wins() {
    let mut model = Model::new();
    let first = say(SAIL, "Heron heads for Bergen.");
    let id = model.correct(first.clone()).unwrap();
    model.correct(say("sail(ship=Tern, port=Cork)", "Tern makes for Cork.")).unwrap();
    assert_eq!(model.text(SAIL), "Heron heads for Bergen.");
    assert_eq!(model.correct(first.clone()), Ok(id));
    model.correct(say(SAIL, "Heron steers for Bergen.")).unwrap();
    assert_eq!(model.text(SAIL), "Heron steers for Bergen.");
    assert_ne!(model.correct(first), Ok(id));
    assert_eq!(model.text(SAIL), "Heron heads for Bergen.");
}

#[test]
fn a_right_text_holds_only_in_its_context() {
    let mut model = Model::new();
    let mut childlike = example(SAIL, "Off goes Heron to Bergen!");
    childlike.context.insert("user".into(), "child".into());
    model.correct(Correction::Say(Box::new(childlike.clone()))).unwrap();
    let outputs = model.grammar.generate(&childlike.plan, &childlike.context, &Options::default()).unwrap();
    assert_eq!(outputs[0].text, childlike.text);
    assert_eq!(model.text(SAIL), "Heron sails to Bergen.");
}

#[test]
fn a_right_text_can_bring_a_new_label() {
    let mut model = Model::new();
    model.correct(say("moor(ship=Heron, berth=12)", "Heron lies at berth 12.")).unwrap();
    assert_eq!(model.text("moor(ship=Tern, berth=7)"), "Tern lies at berth 7.");
}

#[test]
fn a_banned_rule_stays_banned_in_every_rule_that_holds_it() {
    let mut model = Model::new();
    let used = model.outputs(SAIL, 1).remove(0).explanation.unwrap();
    model.correct(Correction::BanRule(used.steps[used.spans[1].step].rule)).unwrap();
    for _ in 0..2 {
        assert_eq!(model.text(SAIL), "Heron is bound for Bergen.");
        assert!(!model.texts(SAIL).iter().any(|text| text.contains("sails to")));
        model.retrain();
    }
    model.correct(Correction::BanRule(model.rule("sails to"))).unwrap();
    assert!(!model.texts(BOTH).iter().any(|text| text.contains("sails to")));
}

#[test]
fn a_banned_phrase_is_avoided_across_rules_and_values_but_not_inside_a_value() {
    let mut model = Model::new();
    model.correct(Correction::BanPhrase("TO bergen".into())).unwrap();
    assert_eq!(model.text(SAIL), "Heron is bound for Bergen.");
    assert_eq!(model.text("sail(ship=Heron, port=Cork)"), "Heron sails to Cork.");
    assert_eq!(model.text("sail(ship=Road to Bergen, port=Cork)"), "Road to Bergen sails to Cork.");
}

#[test]
fn a_preferred_rule_wins_until_it_is_undone() {
    let mut model = Model::new();
    let id = model.correct(Correction::PreferRule(model.rule("bound for"))).unwrap();
    model.retrain();
    assert_eq!(model.text(SAIL), "Heron is bound for Bergen.");
    assert!(model.text(BOTH).starts_with("Heron is bound for Bergen"));
    let mut corrections = model.grammar.corrections().clone();
    assert!(corrections.remove(id) && !corrections.remove(id));
    model.grammar = model.grammar.with_corrections(corrections);
    assert_eq!(model.text(SAIL), "Heron sails to Bergen.");
}

#[test]
fn what_would_break_a_guarantee_or_another_correction_is_refused() {
    use CorrectionError::*;
    let mut model = Model::new();
    let ban = model.correct(Correction::BanPhrase("steams".into())).unwrap();
    let text = model.correct(say(BOTH, "Heron heads for Bergen. It runs 40 hours behind.")).unwrap();
    let cases = [
        (say(SAIL, "Heron sails away."), ValuesUnsaid(vec!["port=\"Bergen\"".into()])),
        (say(SAIL, "Heron sails to Bergen by way of Riga."), ValueAdded("Riga".into())),
        (say(SAIL, "Heron sails to Bergen at 1900."), ValueAdded("1900".into())),
        (say(SAIL, "Heron steams to Bergen."), Contradiction(ban)),
        (Correction::BanPhrase("heads for".into()), Contradiction(text)),
        (Correction::BanPhrase(" ".into()), EmptyPhrase),
        (Correction::BanRule(RuleId(7)), UnknownRule(RuleId(7))),
    ];
    for (correction, refusal) in cases {
        assert_eq!(model.correct(correction), Err(refusal));
    }
    assert!(matches!(model.correct(Correction::BanPhrase("late".into())), Err(OnlyWording(_))));
    assert_eq!(model.grammar.corrections().iter().count(), 2);
}
