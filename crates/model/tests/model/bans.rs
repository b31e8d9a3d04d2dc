use sentplan_model::{Correction, CorrectionError, Model, RuleQuery, UserRules, Verdict};
use sentplan_rules::{RuleFile, RuleId, Trust};

use crate::support::{BOTH, SAIL, Trained, example, say, sheet, texts};

#[test]
fn a_banned_phrase_holds_for_the_text_as_it_is_written() {
    let (trained, rows) = (Trained::earnings(), sheet("earnings", "test"));
    let has_phrase =
        |model: &Model| texts(model, &rows, Trust::Spliced).iter().flatten().any(|it| it.contains("third-quarter"));
    let ban = || Correction::BanPhrase("Third-quarter".into());
    assert!(has_phrase(&trained.model) && !has_phrase(&trained.model.correct(ban(), &[]).unwrap().0));
    assert!(matches!(trained.model.correct(ban(), &Vec::from_iter(&rows)), Err(CorrectionError::OnlyWording(_))));

    let mut trained = Trained::ships();
    trained.correct(Correction::BanPhrase("TO bergen".into())).unwrap();
    assert_eq!(trained.text(SAIL), "Heron is bound for Bergen.");
    assert_eq!(trained.text("sail(ship=Heron, port=Cork)"), "Heron sails to Cork.");
    assert_eq!(trained.text("sail(ship=Road to Bergen, port=Cork)"), "Road to Bergen sails to Cork.");
}

#[test]
fn a_banned_wording_stays_banned_however_the_rules_are_cut() {
    let learned = |rules: &str| {
        let file = RuleFile::parse(&format!("columns = {{ x = {{ kind = \"text\" }} }}\n[rules]\n{rules}")).unwrap();
        move |user: &UserRules| Model::new(file.clone(), Vec::new(), user.clone()).unwrap()
    };
    let whole =
        learned(r#"Text = ["{x} is very cheap.", "{x} is very good.", "{x} is cheap."]"#)(&UserRules::default());
    let id = whole.rules(&RuleQuery { words: Some("very cheap".into()), ..RuleQuery::default() })[0].id;
    let banned = whole.correct(Correction::BanRule(id), &[]).unwrap().0;
    for (rules, left) in [
        ("Text = [\"{x} is {How} {What}.\"]\nHow = [\"very\", \"\"]\nWhat = [\"cheap\", \"good\"]", "A is very good."),
        ("Text = [\"{x} is very cheap, we hear.\", \"{x} is cheap.\"]", "A is cheap."),
        (
            "Text = [\"{Subject|cap} {What}.\"]\nSubject = [\"{x} is\"]\nWhat = [\"very cheap\", \"cheap\"]",
            "A is cheap.",
        ),
    ] {
        let model = learned(rules)(banned.user());
        assert_eq!(texts(&model, &[example("x=A", "")], Trust::Spliced), [Some(left.to_owned())], "{rules}");
    }
}

#[test]
fn a_banned_wording_is_gone_from_approved_sentences_and_comes_back_by_no_retype() {
    let (mut trained, rows) = (Trained::earnings(), sheet("earnings", "test"));
    trained.approve(&rows);
    let before = texts(&trained.model, &rows, Trust::Spliced);
    let (row, text) = rows.iter().zip(before.iter().flatten()).find(|(_, text)| text.contains(" rose ")).unwrap();
    let ban = trained.correct(Correction::BanRule(trained.rule("rose"))).unwrap();
    assert_ne!(texts(&trained.model, std::slice::from_ref(row), Trust::Spliced)[0].as_ref(), Some(text));
    let retype = Correction::Say(Box::new(row.clone().with_text(text)));
    assert_eq!(trained.correct(retype), Err(CorrectionError::Contradiction(ban)));
    trained.undo(ban);
    assert_eq!(texts(&trained.model, &rows, Trust::Spliced), before);
}

#[test]
fn a_preferred_wording_wins_wherever_it_fits_until_it_is_undone() {
    let mut trained = Trained::ships();
    let id = trained.correct(Correction::PreferRule(trained.rule("bound for"))).unwrap();
    trained.train();
    assert_eq!([SAIL, BOTH].map(|plan| trained.text(plan).starts_with("Heron is bound for Bergen")), [true; 2]);
    assert_eq!(
        trained.correct(Correction::BanRule(trained.rule("bound for"))),
        Err(CorrectionError::Contradiction(id))
    );
    trained.undo(id);
    assert_eq!(trained.text(SAIL), "Heron sails to Bergen.");

    for (name, mut trained, word) in
        [("earnings", Trained::earnings(), "grew"), ("moebel", Trained::moebel(), "Entdecken")]
    {
        let plans = Vec::from_iter(sheet(name, "test").iter().map(|row| row.plan.to_string()));
        let fitting = Vec::from_iter(
            plans.iter().filter(|plan| trained.texts(plan, Trust::Spliced).iter().any(|it| it.contains(word))),
        );
        trained.correct(Correction::PreferRule(trained.rule(word))).unwrap();
        assert!(!fitting.is_empty() && fitting.iter().all(|plan| trained.text(plan).contains(word)), "{name}");
    }
}

#[test]
fn what_would_break_a_guarantee_or_another_correction_is_refused() {
    use CorrectionError::*;
    let mut trained = Trained::ships();
    let ban = trained.correct(Correction::BanPhrase("steams".into())).unwrap();
    let text = trained.correct(say(BOTH, "Heron heads for Bergen. It runs 40 hours behind.")).unwrap();
    trained.judge(&[trained.verdict("sails to", Verdict::Reject)]);
    let rejection = trained.model.corrections()[2].id;
    let cases = [
        (say(SAIL, "Heron sails away."), ValuesUnsaid(vec!["port=\"Bergen\"".into()])),
        (say(SAIL, "Heron sails to Bergen by way of Riga."), ValueAdded("Riga".into())),
        (say(SAIL, "Heron sails to Bergen at 1900."), ValueAdded("1900".into())),
        (say(SAIL, "Heron steams to Bergen."), Contradiction(ban)),
        (say(SAIL, "Heron sails to Bergen!"), Contradiction(rejection)),
        (Correction::BanPhrase("heads for".into()), Contradiction(text)),
        (Correction::BanPhrase(" ".into()), EmptyPhrase),
        (Correction::BanRule(RuleId(7)), UnknownRule(RuleId(7))),
    ];
    for (correction, refusal) in cases {
        assert_eq!(trained.correct(correction), Err(refusal));
    }
    assert!(matches!(trained.correct(Correction::BanPhrase("late".into())), Err(OnlyWording(_))));
    assert_eq!(trained.model.corrections().len(), 3);
}
