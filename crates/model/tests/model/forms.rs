//! Corrections of a model that writes logical forms.

use sentplan_model::{Correction, CorrectionError, Model, RuleQuery};
use sentplan_rules::{Options, form};
use sentplan_tree::{Context, Dialect, Example, Tree};

const RULES: &str = r#"
[rules]
Text = [
  { plan = "sail(ship, port)", lf = "sail[tense=pres](Arg0={ship}, To={port})" },
  { plan = "sail(ship, port)", lf = "head[tense=pres](Arg0={ship}, For={port})", weight = 0.5 },
]
"#;

fn written(model: &Model, ship: &str) -> String {
    let plan = Tree::parse_plan(&format!("sail(ship={ship}, port=Cork)")).unwrap();
    form::write(model.generate(&plan, &Context::new(), &Options::default()).unwrap()[0].logical_form.as_ref().unwrap())
}

fn retyped(notation: &str) -> Correction {
    let example = Example::new(Tree::parse_plan("sail(ship=Sea Hawk, port=Bergen)").unwrap());
    Correction::Say(Box::new(example.with_logical_form(form::read(Dialect::OpenCcg, notation).unwrap().logical_form)))
}

#[test]
fn a_retyped_logical_form_carries_over_with_other_values() {
    let model = Model::from_rules(RULES).unwrap();
    let (corrected, _) = model.correct(retyped(r#"steer[tense=past](Arg0="Sea Hawk", For=Bergen)"#), &[]).unwrap();
    assert_eq!(written(&corrected, "Tern"), "steer[tense=past](Arg0=Tern, For=Cork)");
    assert!(matches!(model.correct(retyped("steer(For=Bergen)"), &[]), Err(CorrectionError::ValuesUnsaid(_))));
    let only_text = Correction::Say(Box::new(crate::support::example(crate::support::SAIL, "Heron sails to Bergen.")));
    assert!(matches!(model.correct(only_text, &[]), Err(CorrectionError::InvalidExample(_))));
}

#[test]
fn predicates_can_be_banned_and_preferred_but_there_are_no_sentences_to_review() {
    let model = Model::from_rules(RULES).unwrap();
    let rule = |words: &str| model.rules(&RuleQuery { words: Some(words.into()), ..RuleQuery::default() })[0].id;
    for correction in
        [Correction::BanRule(rule("sail")), Correction::PreferRule(rule("head")), Correction::BanPhrase("sail".into())]
    {
        assert!(
            written(&model.correct(correction.clone(), &[]).unwrap().0, "Tern").starts_with("head"),
            "{correction:?}"
        );
    }
    assert_eq!(model.review(&[]), Err(CorrectionError::NoSentences));
}
