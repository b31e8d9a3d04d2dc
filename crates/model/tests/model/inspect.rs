use sentplan_engine::{ExampleId, Learner};
use sentplan_model::{Correction, Model, RuleOrigin, RuleQuery, cases, check_rules, differ};
use sentplan_rules::{Interrupt, Options, Output};
use sentplan_tree::{Example, Tree};

use crate::support::{BOTH, SAIL, Trained, example, game, plans, say};

const PRICES: &str = r#"
columns = { place = { kind = "text" }, dollars = { kind = "number" } }
rules = { Text = [{ say = "{place} costs {dollars} dollars.", when = "dollars > 0" }] }
"#;

fn best(model: &Model, example: &Example) -> Option<Output> {
    let options = Options { explain: true, ..Options::default() };
    Some(model.generate(&example.plan, &example.context, &options).ok()?.remove(0))
}

#[test]
fn an_example_that_a_large_model_can_already_say_changes_no_rule() {
    let row = |number: u64, words: &str| {
        let plan = Tree::parse_plan(&format!("inn=Inn{number}x, beds={}", 11 + number)).unwrap();
        let text = format!("Inn{number}x {words} {} beds.", 11 + number);
        (ExampleId(number), Example::new(plan).with_text(text))
    };
    let mut learner = Learner::new(Default::default(), Default::default()).unwrap();
    learner.add((0..260).map(|number| row(number, "has")).collect());
    let before = Model::learned_by(&learner, Default::default()).unwrap();
    for (number, words, is_known) in [(300, "has", true), (301, "offers", false)] {
        let (id, example) = row(number, words);
        learner.add(vec![(id, example)]);
        assert_eq!(before.with_additions(&learner, &[id]).unwrap().learned() == before.learned(), is_known);
    }
}

#[test]
fn evaluation_compares_with_the_references_and_believes_no_derivation() {
    let model = Model::from_rules(PRICES).unwrap();
    let examples = [
        example("place=Azuri, dollars=14", "A meal at Azuri is 14 dollars."),
        example("place=Azuri, dollars=14", "Azuri costs 14 dollars."),
        example("place=Fig, dollars=1450", "Fig charges 14.50 dollars."),
        example("place=Oak, dollars=0", "Oak is free."),
        example("place=Komodo, dollars=29", "Komodo costs 29 dollars."),
    ];
    let cases = cases(&examples);
    let mut outputs = Vec::from_iter(cases.iter().map(|case| best(&model, &examples[case.first])));
    outputs[3].as_mut().unwrap().text = Some("Komodo costs 75 dollars.".into());
    let it = model.evaluate(&cases, &outputs, true, 10);
    assert_eq!((it.plan_count, it.answered_count, it.exact_count), (4, 3, 1));
    assert_eq!((it.added_figure_count, it.added_word_count, it.unexplained_count), (2, 1, Some(1)));
    assert_eq!((it.said_count, it.value_count), (5, 8));
    assert_eq!(Vec::from_iter(it.worst.iter().map(|scored| scored.case)), [2, 1, 3, 0]);
    assert_eq!((&it.worst[1].added_figures[0][..], &it.worst[1].added_words[0][..]), ("1450", "costs"));
    assert_eq!((&it.worst[2].missing[0][..], &it.worst[2].unexplained[0][..]), ("dollars=\"29\"", "75"));
}

#[test]
fn a_check_names_rows_that_cannot_be_said_and_examples_that_are_contradicted() {
    let examples = [
        example("place=Azuri, dollars=14", "A meal at Azuri is 14 dollars."),
        example("place=Oak, dollars=0", "Oak is free."),
        example("place=Fig, dollars=1450", "Fig costs 14.50 dollars."),
    ];
    let examples = Vec::from_iter((1..).map(ExampleId).zip(&examples));
    let (_, replay) = check_rules(PRICES, &examples, &Interrupt::default()).unwrap();
    assert_eq!(
        [&replay.unsaid, &replay.contradicted].map(|it| Vec::from_iter(it.iter().map(|it| it.example.0))),
        [[2], [3]]
    );
    let faults = check_rules(&PRICES.replace("{dollars}", "{dolars}"), &[], &Interrupt::default()).unwrap_err();
    assert_eq!(faults.0[0].line, Some(3));

    let [before, after] = [PRICES, &PRICES.replace("> 0", "> 20")].map(|text| Model::from_rules(text).unwrap());
    assert_eq!(Vec::from_iter(after.made_worse(&before, &examples).iter().map(|it| it.example.0)), [1]);
}

#[test]
fn every_step_of_an_explanation_is_a_listed_wording() {
    let mut trained = Trained::matches();
    trained.approve(&[example(&game([2, 1]), "")]);
    trained.correct(Correction::PreferRule(trained.rule("lost to"))).unwrap();
    let listed = Vec::from_iter(trained.model.rules(&RuleQuery::default()).iter().map(|rule| rule.id));
    for score in [[2, 1], [0, 1]] {
        let steps = best(&trained.model, &example(&game(score), "")).unwrap().explanation.unwrap().steps;
        assert!(steps.iter().all(|step| listed.contains(&step.rule)), "{steps:?}");
    }
}

#[test]
fn wordings_are_found_by_label_and_words_with_their_examples_and_corrections() {
    let mut trained = Trained::ships();
    let ban = trained.correct(Correction::BanRule(trained.rule("bound for"))).unwrap();
    let retype = trained.correct(say(SAIL, "Heron heads for Bergen.")).unwrap();
    let find = |label: &str, words: &str| {
        trained.model.rules(&RuleQuery { label: Some(label.into()), words: Some(words.into()), ids: None })
    };
    assert!(find("delay", "BOUND for").is_empty() && !find("hours", "late").is_empty());
    let banned = &trained.model.rules(&RuleQuery { words: Some("BOUND for".into()), ..RuleQuery::default() })[0];
    assert_eq!((&banned.banned_by[..], banned.origin), (&[ban][..], RuleOrigin::Learned));
    let has_words =
        |id: &u64| trained.learner.example(ExampleId(*id)).unwrap().text.as_ref().unwrap().contains("bound for");
    assert!(!banned.wording.examples.is_empty() && banned.wording.examples.iter().all(has_words));
    assert_eq!(find("sail", "heads")[0].origin, RuleOrigin::User(Some(retype)));

    let json = trained.model.export_json();
    assert_eq!(json["corrections"][1]["say"]["text"], "Heron heads for Bergen.");
    assert!(
        json["rules"]
            .as_array()
            .unwrap()
            .iter()
            .any(|rule| rule["id"] == banned.id.to_string() && rule["banned"] == true)
    );
}

#[test]
fn a_preview_tells_the_plans_that_change() {
    let before = Trained::ships().model;
    let (after, _) = before.correct(say(SAIL, "Heron heads for Bergen."), &[]).unwrap();
    let changes = [SAIL, BOTH, "moor(ship=Tern)"].map(|plan| {
        let [before, after] = [&before, &after].map(|model| best(model, &example(plan, "")));
        differ(before.as_ref(), after.as_ref())
    });
    assert_eq!(changes, [true, false, false]);
}

#[test]
fn gaps_are_the_plans_that_cannot_be_said_and_picks_cover_different_ones() {
    let tried =
        [SAIL, "moor(ship=Tern, berth=1)", "moor(ship=Skua, berth=2)", "moor(ship=Auk, berth=3)", "sink(ship=Tern)"];
    let (model, tried) = (Trained::ships().model, plans(&tried.map(|plan| example(plan, ""))));
    let gaps = model.gaps(&tried, 2, &Interrupt::default()).unwrap();
    assert_eq!((Vec::from_iter(gaps.gaps.iter().map(|gap| gap.index)), gaps.picks), (vec![1, 2, 3, 4], vec![1, 4]));
    let interrupt = Interrupt::default();
    interrupt.raise();
    assert!(model.gaps(&tried, 2, &interrupt).is_err());
}
