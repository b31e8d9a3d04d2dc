//! What texts are promised to be, on plans that no corpus has.

use std::path::Path;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_engine::Settings;
use sentplan_rules::{BackOffStep, GenerateError, Grammar, Options, Outcome};
use sentplan_tree::{Context, Kind, Tree};

use crate::reader::check_text;
use crate::support::*;

fn facts(tree: &mut Tree) -> Vec<&mut Tree> {
    if tree.children.first().is_some_and(|child| child.key.as_deref() == Some("place")) {
        return vec![tree];
    }
    tree.children.iter_mut().flat_map(facts).collect()
}

fn groups(tree: &mut Tree) -> Vec<&mut Tree> {
    if tree.kind == Kind::Group && tree.children.iter().all(|child| child.children.len() == 2) {
        return vec![tree];
    }
    tree.children.iter_mut().flat_map(groups).collect()
}

/// Swaps a subject, renames a value, drops a fact or adds one.
fn mutate(tree: &mut Tree, random: &mut ChaCha8Rng) {
    let (mutation, pick) = (random.random_range(0..4), random.random_range(0..1000_usize));
    let place = ["Quince", "Little Owl", "Zum Bären"].choose(random).unwrap();
    let mut targets = if mutation < 2 { facts(tree) } else { groups(tree) };
    let Some(index) = pick.checked_rem(targets.len()) else { return };
    let target = &mut targets[index];
    match mutation {
        0 => target.children[0].label = place.to_string(),
        1 if target.label == "cuisine" => target.children[1].children.push(Tree::value(format!("Tuvan{pick}"))),
        1 if target.label == "price" => target.children[1].label = (1000 + pick).to_string(),
        1 => target.children[1..].iter_mut().for_each(|level| level.label = "so-so".to_owned()),
        2 if target.children.len() > 1 => drop(target.children.remove(pick % target.children.len())),
        _ => target.children.extend(plan(&format!("service(place={place}, level=brisk)")).children),
    }
}

fn check_mutants(grammar: &Grammar, plans: &[Tree], rounds: usize, n_best: usize) {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    for _ in 0..rounds {
        let mut plan = plans.choose(&mut random).unwrap().clone();
        (0..random.random_range(1..4)).for_each(|_| mutate(&mut plan, &mut random));
        let outputs = grammar.generate(&plan, &Context::new(), &options(|it| (it.n_best, it.details) = (n_best, true)));
        for output in outputs.unwrap_or_else(|error| panic!("{plan}: {error}")) {
            check_text(&plan, &output.text.unwrap());
            assert_eq!(output.values.len(), plan.descendants().filter(|node| node.kind == Kind::Value).count());
        }
    }
}

#[test]
fn texts_follow_mutated_plans() {
    let plans: Vec<Tree> = RESTAURANTS.iter().map(|example| example.plan.clone()).collect();
    check_mutants(&RESTAURANT_GRAMMAR, &plans, 150, 3);
}

#[test]
fn texts_are_true_from_forty_examples() {
    let grammar = learner(RESTAURANTS[..40].to_vec(), from_text()).grammar();
    let plans: Vec<Tree> = RESTAURANTS[40..240].iter().map(|example| example.plan.clone()).collect();
    plans.iter().for_each(|plan| check_text(plan, &say(&grammar, &plan.to_string())));
}

#[test]
fn a_plan_twice_as_large_as_any_example_is_said_in_full() {
    let largest = RESTAURANTS.iter().map(|example| facts(&mut example.plan.clone()).len()).max().unwrap();
    let describe = |n: usize| {
        let place = format!("place=No{}", char::from(b'a' + n as u8));
        let levels = ["food", "decor", "service"].map(|what| format!("{what}({place}, level=good)")).join(", ");
        format!(
            "infer({{{levels}, price({place}, dollars={}), cuisine({place}, kind=[Thai, Greek, Irish, Cuban, Polish])}})",
            20 + n
        )
    };
    let places: Vec<String> = (0..=2 * largest / 5).map(describe).collect();
    let notation = format!("contrast({{{}}})", places.join(", "));
    assert!(facts(&mut plan(&notation)).len() > 2 * largest);
    check_text(&plan(&notation), &say(&RESTAURANT_GRAMMAR, &notation));
}

#[test]
fn the_papers_plans_come_out_right_from_twenty_real_texts() {
    let Some(corpora) = std::env::var_os("SENTPLAN_CORPORA") else {
        return eprintln!("SKIPPED: the paper's plans need SENTPLAN_CORPORA");
    };
    let folder = Path::new(&corpora).join("sparky");
    let grammar = learner(read(folder.join("train.csv")), Settings::default()).grammar();
    let plans: Vec<Tree> = std::fs::read_to_string(folder.join("paper-plans.txt")).unwrap().lines().map(plan).collect();
    plans.iter().for_each(|plan| check_text(plan, &say(&grammar, &plan.to_string())));
    check_mutants(&grammar, &plans, 100, 1);
}

#[test]
fn an_unknown_label_is_an_error_or_a_flagged_guess() {
    let notation = "prize(place=Ash, dollars=9)";
    let Err(GenerateError::UnknownLabel { label, nearest }) = best(&RESTAURANT_GRAMMAR, notation, &Options::default())
    else {
        panic!("the label is unknown");
    };
    assert_eq!((&*label, &*nearest[0]), ("prize", "price"));

    let output = best(&RESTAURANT_GRAMMAR, notation, &options(|it| (it.guess, it.details) = (true, true))).unwrap();
    assert!(["Ash", "prize", "9"].iter().all(|word| output.text.as_ref().unwrap().contains(word)));
    assert!(output.back_offs.iter().any(|back_off| back_off.step == BackOffStep::Guess));
    assert!(output.values.iter().all(|value| value.outcome == Outcome::Guessed));
}

#[test]
fn with_guesses_every_plan_gets_an_answer_however_few_the_examples() {
    let guessing = options(|it| it.guess = true);
    for (count, settings) in
        [1, 3, 10].into_iter().flat_map(|count| [(count, from_text()), (count, Settings::default())])
    {
        let grammar = learner(RESTAURANTS[..count].to_vec(), settings).grammar();
        for example in &RESTAURANTS[100..140] {
            let outputs = grammar.generate(&example.plan, &example.context, &guessing);
            assert!(outputs.is_ok_and(|outputs| !outputs.is_empty()), "{count}: {}", example.plan);
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let run = |threads: usize| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let learner = learner(RESTAURANTS[..200].to_vec(), from_text());
            let grammar = learner.grammar();
            let texts: Vec<String> =
                RESTAURANTS[..30].iter().map(|example| say(&grammar, &example.plan.to_string())).collect();
            (learner.checkpoint(), texts)
        })
    };
    assert!(run(1) == run(3));
}

#[test]
fn the_best_text_does_not_depend_on_how_many_are_asked_for() {
    for example in &RESTAURANTS[..60] {
        let first = |n_best| {
            best(&RESTAURANT_GRAMMAR, &example.plan.to_string(), &options(|it| it.n_best = n_best)).unwrap().text
        };
        assert_eq!(first(1), first(7));
    }
}

#[test]
fn a_relation_is_said_or_the_plan_is_refused() {
    let line =
        |n: usize| format!("contrast(cheap(item=K{n}x), slow(item=B{n}x)) => K{n}x is cheap, but B{n}x is slow.");
    let plain = (0..9).map(|n| format!("cheap(item=G{n}x), slow(item=P{n}x) => G{n}x is cheap. P{n}x is slow."));
    let learner = learner((0..4).map(line).chain(plain).map(|line| example(&line)).collect(), Settings::default());
    check(&learner.grammar(), "contrast(cheap(item=Dax), slow(item=Tox)) => Dax is cheap, but Tox is slow.");

    let mut file = learner.publish();
    file.bans.push("but".to_owned());
    let refusal =
        best(&Grammar::compile(&file).unwrap(), "contrast(cheap(item=Dax), slow(item=Tox))", &Options::default());
    assert!(refusal.is_err(), "{refusal:?}");
}
