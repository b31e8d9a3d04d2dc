//! Approved texts are a function of the user's file alone.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_model::{Model, Verdict};
use sentplan_rules::{RuleFile, Trust};
use sentplan_tree::{Entities, Example};

use crate::support::{Trained, rows, sheet, texts};

/// Approves the sentences of a sheet's test rows, and returns those rows with their texts.
fn signed_off(trained: &mut Trained, name: &str) -> (Vec<Example>, Vec<Option<String>>) {
    let rows = sheet(name, "test");
    let before = texts(&trained.model, &rows, Trust::Spliced);
    trained.approve(&rows);
    let approved = texts(&trained.model, &rows, Trust::Approved);
    assert_eq!(approved, before, "approving a model's sentences changes none of its texts");
    assert!(approved.iter().flatten().count() >= 29, "{approved:#?}");
    (rows, approved)
}

#[test]
fn examples_in_another_style_change_no_approved_text() {
    let cases = [("earnings", "en-US", &["earnings-cents"][..]), ("bank", "en-GB", &["bank-rounded", "bank-us-dates"])];
    for (name, language, others) in cases {
        let mut trained = Trained::new(language, sheet(name, "train"));
        let (tried, approved) = signed_off(&mut trained, name);
        for other in others {
            trained.add(rows(&format!("tests/data/{other}.csv")));
            trained.train();
            assert_eq!(texts(&trained.model, &tried, Trust::Approved), approved, "{other}");
            let at_any_trust = texts(&trained.model, &tried, Trust::Spliced);
            assert!(
                approved.iter().zip(&at_any_trust).all(|(approved, text)| approved.is_none() || approved == text),
                "{other}"
            );
        }
    }
}

#[test]
fn no_run_of_adding_deleting_training_and_restarting_changes_an_approved_text() {
    for (seed, name, mut trained) in [(1, "earnings", Trained::earnings()), (2, "moebel", Trained::moebel())] {
        let (tried, approved) = signed_off(&mut trained, name);
        let (file, mut random) = (trained.model.user().text.clone(), ChaCha8Rng::seed_from_u64(seed));
        assert_eq!(texts(&Model::from_rules(&file).unwrap(), &tried, Trust::Approved), approved);
        let foreign = sheet(if name == "moebel" { "earnings" } else { "moebel" }, "test");
        for step in 0..7 {
            match if step < 5 { step } else { random.random_range(0..5) } {
                0 => trained.add(sheet(name, "train")),
                1 => {
                    let ids = Vec::from_iter(trained.learner.examples().map(|(id, _)| id));
                    ids.into_iter().filter(|_| random.random_bool(0.7)).for_each(|id| _ = trained.learner.remove(id));
                    trained.model = trained.model.relearned(&trained.learner).unwrap();
                }
                2 => trained.train(),
                3 => trained.add(foreign.iter().filter(|_| random.random_bool(0.2)).cloned().collect()),
                _ => {
                    let learned = RuleFile::parse(&trained.model.learned().to_toml()).unwrap();
                    trained.model = Model::new(learned, Vec::new(), trained.model.user().clone()).unwrap();
                }
            }
            assert_eq!(trained.model.user().text, file);
            assert_eq!(texts(&trained.model, &tried, Trust::Approved), approved, "{name}, step {step}");
        }
    }
}

#[test]
fn sentences_approved_after_retraining_join_the_earlier_ones() {
    let (mut trained, tried) = (Trained::earnings(), sheet("earnings", "test"));
    trained.approve(&tried[..3]);
    let first = texts(&trained.model, &tried[..3], Trust::Approved);
    trained.add(rows("tests/data/earnings-cents.csv"));
    trained.train();
    trained.approve(&tried);
    let all = texts(&trained.model, &tried, Trust::Approved);
    assert!(
        tried
            .iter()
            .zip(first)
            .all(|(row, text)| trained.texts(&row.plan.to_string(), Trust::Approved).contains(&text.unwrap()))
    );
    assert!(all.iter().flatten().count() >= 29, "{all:#?}");
}

#[test]
fn given_fields_reach_approved_wordings_and_leave_the_others() {
    let mut trained = Trained::matches();
    trained.judge(&[trained.verdict(" beat ", Verdict::Approve), trained.verdict("cheerful", Verdict::Approve)]);
    let field = |name: &str, value: &str| Entities::from([("Heron".into(), vec![(name.into(), value.into())])]);
    trained.model = trained.model.with_entities(&field("text", "Heron United")).unwrap();
    trained.model = trained.model.with_entities(&field("gender", "n")).unwrap();
    let approved = trained.texts(&crate::support::game([2, 0]), Trust::Approved);
    assert_eq!(approved, ["Heron United beat Bergen 2-0. The crowd of 900 was cheerful."]);
}
