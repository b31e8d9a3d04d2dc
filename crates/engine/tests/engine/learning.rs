//! Examples come and go, and runs stop and resume.

use sentplan_engine::{ExampleError, ExampleId, Initialisation, Learner, Need, Settings, Step, StopReason};
use sentplan_rules::{GenerateError, Grammar, Options, Wording};
use sentplan_tree::{Entities, Example, Tree};

use crate::support::*;

#[test]
fn an_added_example_is_used_at_once_and_a_removed_one_is_forgotten() {
    let mut learner = learner(RESTAURANTS[..200].to_vec(), from_text());
    let added = learner.add(vec![(ExampleId(900), example("opens(place=Ash, hour=9) => Ash opens at 9 sharp."))]);
    assert_eq!(added, [Ok(())]);
    check(&learner.grammar(), "opens(place=Elm, hour=11) => Elm opens at 11 sharp.");
    assert!(learner.remove(ExampleId(900)));
    let forgotten = best(&learner.grammar(), "opens(place=Elm, hour=11)", &Options::default());
    assert!(matches!(forgotten, Err(GenerateError::UnknownLabel { .. })));
}

#[test]
fn additions_to_a_large_model_are_used_beside_what_it_knew() {
    let mut learner = learner(RESTAURANTS[..300].to_vec(), from_text());
    let mut file = learner.publish();
    let before = say(&Grammar::compile(&file).unwrap(), "price(place=Elm, dollars=11)");
    let lines = [
        "opens(place=Ash, hour=9) => Ash opens at 9 sharp.",
        "tip(place=Ash, percent=-3) => Tips at Ash fell 3 percent.",
        "price(place=Ash, dollars=3) => A table at Ash is 3 dollars.",
    ];
    for (id, line) in (2000..).map(ExampleId).zip(lines) {
        learner.add(vec![(id, example(line))]);
        file = learner.draft_additions(&file, &[id]).publish(Need::Wanted);
    }
    assert!(!learner.is_aligned(), "it was learned whole");
    let grammar = Grammar::compile(&file).unwrap();
    check(&grammar, "opens(place=Elm, hour=11) => Elm opens at 11 sharp.");
    check(&grammar, "tip(place=Elm, percent=-5) => Tips at Elm fell 5 percent.");
    assert!(best(&grammar, "tip(place=Elm, percent=5)", &Options::default()).is_err());
    assert_eq!(say(&grammar, "price(place=Elm, dollars=11)"), before);
    let both = say(&grammar, "infer(opens(place=Elm, hour=11), price(place=Elm, dollars=12))");
    assert!(both.contains("opens at 11 sharp") && both.contains("12 dollars"), "{both}");
}

#[test]
fn a_spare_wording_can_be_said_but_takes_no_other_s_place() {
    let mut learner = learner(RESTAURANTS[..300].to_vec(), from_text());
    let (last, id) = (learner.publish(), ExampleId(2000));
    let (notation, own) =
        ("price(place=Ash, dollars=3), decor(place=Ash, level=good)", "For 3 dollars Ash looks good.");
    learner.add(vec![(id, example(&format!("{notation} => {own}")))]);
    let files = [&last, &learner.draft_additions(&last, &[id]).publish(Need::Spare)];
    let [before, after] = files.map(|file| Grammar::compile(file).unwrap());
    assert_eq!([&before, &after].map(|it| it.derives(&plan(notation), &Default::default(), own)), [false, true]);
    assert_eq!(say(&after, notation), say(&before, notation));
    let is_new = |it: &&Wording| it.examples == [id.0] && last.rules.values().flatten().all(|old| old.id() != it.id());
    let added = Vec::from_iter(last.rules.keys().flat_map(|rule| &files[1].rules[rule]).filter(is_new));
    assert!(!added.is_empty() && added.iter().all(|wording| wording.is_last_resort()), "{added:?}");
}

#[test]
fn a_run_goes_on_across_an_addition_without_aligning_again() {
    let mut learner = learner(RESTAURANTS[..100].to_vec(), from_text());
    let (epoch, mut run) = (learner.epoch(), learner.start(Some(2)));
    learner.add(vec![(ExampleId(900), example("opens(place=Ash, hour=9) => Ash opens at 9 sharp."))]);
    while !matches!(learner.step(&mut run), Step::Finished(_)) {}
    assert!(!learner.is_aligned());
    check(&learner.grammar(), "opens(place=Elm, hour=11) => Elm opens at 11 sharp.");
    assert_eq!(learner.epoch(), epoch + 2);
}

#[test]
fn training_raises_the_likelihood_until_it_levels_off() {
    let mut learner =
        Learner::new(Settings { initialisation: Initialisation::Random, ..in_language("en-GB") }, Entities::new())
            .unwrap();
    assert_eq!(learner.train(None, |_| {}), StopReason::NoExamples);
    learner.add((0..).map(ExampleId).zip(crate::sheets::rows("cars", "train.csv")).collect());
    let mut likelihoods = Vec::new();
    assert_eq!(learner.train(None, |progress| likelihoods.push(progress.log_likelihood)), StopReason::LevelledOff);
    assert!(likelihoods.last() > likelihoods.first());
    assert_eq!(learner.train(Some(3), |progress| likelihoods.push(progress.log_likelihood)), StopReason::EpochLimit);
    assert_eq!(learner.epoch() as usize, likelihoods.len());
}

#[test]
fn a_text_with_the_wrong_value_is_reported() {
    let lines = [("Ash", 12, 12), ("Elm", 30, 30), ("Oak", 75, 70), ("Yew", 8, 8)];
    let line = |(place, given, said)| {
        example(&format!("price(place={place}, dollars={given}) => {place} costs {said} dollars."))
    };
    let learner = learner(lines.map(line).to_vec(), Settings::default());
    let report = learner.report(&learner.publish());
    assert_eq!(report.doubtful, [(ExampleId(2), "its text does not seem to say dollars".to_owned())]);
    assert_eq!((report.left_out[0].example, &*report.left_out[0].unexplained), (ExampleId(2), &["70".to_owned()][..]));
    assert_eq!(report.replay.contradicted[0].message, "the rules write 75 where the example has 70");
    check(&learner.grammar(), "price(place=Oak, dollars=75) => Oak costs 75 dollars.");
}

#[test]
fn bad_examples_are_refused_one_by_one() {
    let mut learner = Learner::new(Settings::default(), Entities::new()).unwrap();
    let good = example("greet(name=Ada) => Hello, Ada.");
    let huge = Example::new(Tree::list(vec![Tree::node("f", Vec::new()); 600])).with_text("f");
    let examples = [(1, good.clone()), (1, good), (2, Example::new(plan("greet(name=Bo)"))), (3, huge)];
    let results = learner.add(examples.map(|(id, example)| (ExampleId(id), example)).to_vec());
    assert!(matches!(
        results[..],
        [Ok(()), Err(ExampleError::DuplicateId), Err(ExampleError::NoText), Err(ExampleError::TooLarge(_))]
    ));
    assert_eq!(learner.examples().count(), 1);
}

#[test]
fn a_learner_that_has_rested_goes_on_where_it_was() {
    let mut learner = learner(RESTAURANTS[..100].to_vec(), from_text());
    let (before, file) = (learner.checkpoint(), learner.publish());
    learner.rest();
    assert!(!learner.is_aligned());
    assert_eq!(learner.publish(), file);
    assert!(learner.is_aligned() && learner.checkpoint() == before);
}
