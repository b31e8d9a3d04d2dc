//! A paragraph that is built over several calls.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_rules::Discourse;

use crate::reader::check_text;
use crate::support::*;

fn paragraph(plans: &[String], pronouns: bool) -> String {
    let mut discourse = Discourse::default();
    let sentence = |notation: &String| {
        let output = best(
            &RESTAURANT_GRAMMAR,
            notation,
            &options(|it| (it.discourse, it.pronouns, it.details) = (discourse.clone(), pronouns, true)),
        )
        .unwrap();
        discourse = output.discourse;
        output.text.unwrap()
    };
    plans.iter().map(sentence).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_pronoun_points_at_the_right_place_across_calls() {
    let mut random = ChaCha8Rng::seed_from_u64(3);

    let (mut pronouns, mut chances) = (0, 0);
    for _ in 0..40 {
        let fact = |_| {
            let (place, what) =
                (["Ash", "Elm"][random.random_range(0..2)], ["food", "decor", "service"].choose(&mut random).unwrap());
            format!("{what}(place={place}, level=good)")
        };
        let plans: Vec<String> = (0..5).map(fact).collect();
        let text = paragraph(&plans, true);
        check_text(&plan(&plans.join(", ")), &text);
        let place = |plan: &String| plan.contains("Ash");
        let repeats = plans.windows(2).filter(|pair| place(&pair[0]) == place(&pair[1])).count();
        (pronouns, chances) = (pronouns + text.matches(" It").count(), chances + repeats);
        assert!(!paragraph(&plans, false).contains(" It"));
    }
    assert!(pronouns > 40 && pronouns <= chances, "{pronouns} pronouns were used, with {chances} chances");
}

#[test]
fn a_pronoun_does_not_pick_one_of_a_list() {
    let grammar = grammar([
        "open(names=[Ash, Elm]) => Ash and Elm are open.",
        "price(name=Ash, dollars=9), age(name=Ash, years=4) => Ash costs 9 dollars. It is 4 years old.",
        "age(name=Elm, years=7) => Elm is 7 years old.",
    ]);
    check(&grammar, "open(names=[Oak, Yew]), age(name=Oak, years=2) => Oak and Yew are open. Oak is 2 years old.");
}

#[test]
fn a_wording_is_not_used_twice_running() {
    let line = |n: usize| {
        let (place, verb) = (["Oak", "Yew", "Fir"][n % 3], ["costs", "charges"][n % 2]);
        let dollars = 10 + n / 2;
        format!("price(place={place}, dollars={dollars}) => {place} {verb} {dollars} dollars.")
    };
    let grammar = grammar((0..12).map(line));
    let first = best(&grammar, "price(place=Ash, dollars=12)", &options(|it| it.details = true)).unwrap();
    let second = best(&grammar, "price(place=Elm, dollars=12)", &options(|it| it.discourse = first.discourse)).unwrap();
    assert_ne!(first.text.unwrap(), second.text.unwrap().replace("Elm", "Ash"));
}
