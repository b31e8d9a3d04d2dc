//! Spelling, spacing and agreement are learned from the examples.

use sentplan_tree::Context;

use crate::support::*;

#[test]
fn an_article_agrees_with_an_unseen_value() {
    assert!(say(&RESTAURANT_GRAMMAR, "cuisine(place=Ash, kind=[Omani])").contains(" an Omani "));
    assert!(say(&RESTAURANT_GRAMMAR, "cuisine(place=Ash, kind=[Welsh])").contains(" a Welsh "));
}

#[test]
fn a_noun_agrees_with_a_number() {
    let grammar = grammar(["temp=1 => It is 1 degree.", "temp=5 => It is 5 degrees.", "temp=12 => It is 12 degrees."]);
    check(&grammar, "temp=1 => It is 1 degree.");
    check(&grammar, "temp=2 => It is 2 degrees.");
}

#[test]
fn a_word_is_not_said_twice_around_a_value() {
    let grammar = grammar([
        "near(place=Ash, sight=river) => Ash is near the river.",
        "near(place=Elm, sight=park) => Elm is near the park.",
    ]);
    check(&grammar, "near(place=Oak, sight=The Mill) => Oak is near The Mill.");
    check(&grammar, "near(place=Oak, sight=Acme Inc.) => Oak is near the Acme Inc.");
}

#[test]
fn a_sentence_starts_with_a_capital_unless_a_name_has_its_own() {
    let grammar =
        grammar(["sold(item=bread, count=4) => Bread sold 4 times.", "sold(item=jam, count=9) => Jam sold 9 times."]);
    check(&grammar, "sold(item=éclair, count=2) => Éclair sold 2 times.");
    check(&grammar, "sold(item=iPad, count=2) => iPad sold 2 times.");
}

#[test]
fn german_and_japanese_work_as_english_does() {
    let german = grammar([
        "liegt(ort=Köln, fluss=Rhein) => Köln liegt am Fluss Rhein.",
        "liegt(ort=Ulm, fluss=Donau) => Ulm liegt am Fluss Donau.",
    ]);
    check(&german, "liegt(ort=Gießen, fluss=Lahn) => Gießen liegt am Fluss Lahn.");
    let japanese = grammar([
        "気温(都市=東京, 度=12), 天気(都市=東京, 空=晴れ) => 東京の気温は12度です。天気は晴れです。",
        "気温(都市=大阪, 度=15) => 大阪の気温は15度です。",
        "天気(都市=札幌, 空=雪) => 札幌の天気は雪です。",
    ]);
    check(
        &japanese,
        "気温(都市=那覇, 度=25), 天気(都市=京都, 空=曇り) => 那覇の気温は25度です。京都の天気は曇りです。",
    );
}

#[test]
fn a_text_ends_as_its_examples_do() {
    let grammar = grammar([
        "greet(name=Ada) => Hello, Ada!",
        "age(name=Bo, years=4) => Bo is 4.",
        "age(name=Cy, years=7) => Cy is 7.",
    ]);
    check(&grammar, "greet(name=Di) => Hello, Di!");
    check(&grammar, "age(name=Di, years=9) => Di is 9.");
}

#[test]
fn n_best_texts_differ_and_a_seed_picks_among_them() {
    let plan = plan("infer({food(place=Ash, level=good), decor(place=Ash, level=poor), price(place=Ash, dollars=9)})");
    let texts = |options| -> Vec<String> {
        let outputs = RESTAURANT_GRAMMAR.generate(&plan, &Context::new(), &options).unwrap();
        outputs.into_iter().filter_map(|output| output.text).collect()
    };
    let distinct = |texts: Vec<String>| texts.into_iter().collect::<std::collections::BTreeSet<_>>().len();
    assert_eq!(distinct(texts(options(|it| it.n_best = 8))), 8);
    let sampled = |seed| texts(options(|it| it.sample = Some(seed))).remove(0);
    assert_eq!(sampled(1), sampled(1));
    assert!(distinct((0..20).map(sampled).collect()) > 2);
}

#[test]
fn a_wording_with_its_values_the_other_way_round_is_distrusted() {
    let sound = ["leads", "runs", "heads", "manages", "directs", "leads"];
    let sound = (0..).zip(sound).map(|(n, verb)| format!("boss(firm=F{n}x, person=P{n}x) => P{n}x {verb} F{n}x."));
    let slip = "boss(firm=Acme, person=Zoe) => Acme leads Zoe.".to_owned();
    let grammar = grammar(sound.chain([slip.clone(), slip]));
    assert!(say(&grammar, "boss(firm=Bolt, person=Yan)").starts_with("Yan "));
}
