use sentplan_model::{Correction, Model, RuleQuery, Verdict};
use sentplan_rules::Trust;

use crate::support::{Trained, example, game, rows, sheet, texts};

const WRITTEN: &str = include_str!("../data/earnings.toml");

#[test]
fn the_exported_file_gives_the_model_s_own_texts_and_approves_nothing() {
    for (name, mut trained, word) in
        [("earnings", Trained::earnings(), "grew"), ("moebel", Trained::moebel(), "Entdecken")]
    {
        let tried = sheet(name, "test");
        let check = |model: &Model| {
            let exported = Model::from_rules(&model.rules_text(None).unwrap()).unwrap();
            for trust in [Trust::Spliced, Trust::Approved] {
                assert_eq!(texts(&exported, &tried, trust), texts(model, &tried, trust), "{name} {trust}");
            }
        };
        check(&trained.model);
        trained.judge(&[trained.verdict("{", Verdict::Reject)]);
        trained.correct(Correction::PreferRule(trained.rule(word))).unwrap();
        check(&trained.model);
        trained.approve(&tried[..4]);
        trained.correct(Correction::Say(Box::new(tried[9].clone()))).unwrap();
        check(&trained.model);
    }
}

#[test]
fn an_applied_export_is_approved_and_exports_as_itself() {
    let (trained, tried) = (Trained::earnings(), sheet("earnings", "test"));
    let applied = trained.model.apply_rules(&format!("# Ours.\n{}", trained.model.rules_text(None).unwrap())).unwrap();
    assert_eq!(texts(&applied, &tried, Trust::Approved), texts(&trained.model, &tried, Trust::Spliced));
    assert!(applied.user().text.starts_with("# Ours.\n") && !applied.user().text.contains("doubt"));
    assert_eq!(applied.rules_text(None).unwrap(), applied.user().text);
}

#[test]
fn a_written_file_keeps_its_names_forms_and_comments_beside_the_learned_one() {
    let (mut trained, tried) = (Trained::earnings(), sheet("earnings", "test"));
    let only_gains = WRITTEN
        .replace("when = \"revenue_change < 0\" },", "when = \"false\" }, # never")
        .replace("abs|fixed(2)", "abs|fixed(3)");
    trained.model = trained.model.apply_rules(&only_gains).unwrap();
    trained.add(rows("tests/data/earnings-cents.csv"));
    let row =
        |change| format!("company=Acme, quarter=2, revenue=214102000, revenue_change={change}, eps=1.25, guidance=cut");
    let ending = "The company earned $1.250 a share. It cut its guidance.";
    assert_eq!(
        trained.texts(&row("8.5"), Trust::Approved)[0],
        format!("Acme's second-quarter revenue rose 8.5% to $214 million. {ending}")
    );
    assert!(trained.texts(&row("-8.5"), Trust::Approved).is_empty());
    assert!(
        trained.text(&row("-8.5")).ends_with(&format!("8.5% to $214 million. {ending}")),
        "{}",
        trained.text(&row("-8.5"))
    );

    let ban = trained.correct(Correction::BanPhrase("nosedived".into())).unwrap();
    trained.approve(&tried);
    assert_eq!(texts(&trained.model, &tried, Trust::Approved).iter().flatten().count(), 30);
    for text in [trained.model.user().text.clone(), trained.model.rules_text(None).unwrap()] {
        assert!(
            text.starts_with("# It says the rows") && text.contains("}, # never\n") && text.contains("nosedived"),
            "{text}"
        );
    }
    let ids = Vec::from_iter(trained.model.corrections().iter().map(|held| held.id));
    assert_eq!(ids[0], ban);
    let (undone, written) = (trained.model.undo(&ids).unwrap().0, Model::from_rules(&only_gains).unwrap());
    assert_eq!(texts(&undone, &tried, Trust::Approved), texts(&written, &tried, Trust::Approved));
}

#[test]
fn exporting_over_a_file_keeps_its_edits() {
    let mut trained = Trained::matches();
    let edited = format!("# Ours.\n{}", trained.model.rules_text(None).unwrap().replace("cheerful", "merry"));
    trained.add(
        (1..9)
            .map(|n| {
                example(
                    &format!("{}, rain={n}", game([n + 9, 0])),
                    &format!("Heron beat Bergen {}-0. The crowd of 900 was cheerful. Rain reached {n} mm.", n + 9),
                )
            })
            .collect(),
    );
    let text = trained.model.rules_text(Some(&edited)).unwrap();
    assert!(text.starts_with("# Ours.\n") && text.contains("merry") && text.contains("Rain reached"), "{text}");
}

#[test]
fn a_draft_says_rows_and_tells_each_wording_s_line() {
    let model = Trained::earnings().model;
    let draft = model.apply_rules(WRITTEN).unwrap();
    let id = draft.rules(&RuleQuery { words: Some("was flat at".into()), ..RuleQuery::default() });
    let line = 1 + WRITTEN.lines().position(|line| line.contains("was flat at")).unwrap();
    assert!(id.iter().any(|rule| draft.lines_in(WRITTEN).unwrap().get(&rule.id) == Some(&line)));
    let faults = model.apply_rules(&WRITTEN.replace("revenue_change == 0", "revenue_chnage == 0")).err().unwrap();
    assert_eq!(faults.0[0].line, Some(line));
}

#[test]
fn applying_a_file_keeps_the_corrections_that_it_still_has() {
    let mut trained = Trained::matches();
    trained.correct(Correction::BanPhrase("thrashed".into())).unwrap();
    let kept = trained.correct(Correction::BanPhrase("routed".into())).unwrap();
    let applied = trained.model.apply_rules(&trained.model.user().text.replace("thrashed", "crushed")).unwrap();
    assert_eq!(Vec::from_iter(applied.corrections().iter().map(|held| held.id)), [kept]);
    assert_eq!(applied.undo(&[kept]).unwrap().0.whole().bans, ["crushed"]);
}
