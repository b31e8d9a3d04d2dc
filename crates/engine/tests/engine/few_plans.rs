//! From a handful of nested examples, a plan gets a right text or none.

use sentplan_rules::{Grammar, Options};

use crate::support::{Publish, best, check, example, grammar, in_language, learner};

#[track_caller]
fn check_if_said(grammar: &Grammar, line: &str) {
    if best(grammar, line.split_once(" => ").unwrap().0, &Options::default()).is_ok() {
        check(grammar, line);
    }
}

#[test]
fn a_relation_does_not_keep_the_words_that_it_took_from_a_fact() {
    let grammar = grammar([
        "future(open(shop=Jarrah)) => Jarrah will open.",
        "and(future(open(shop=Farrow)), future(open(shop=Hollis))) => Farrow will open and Hollis will open.",
        "future(hire(shop=Dunmore, staff=38)) => Dunmore will hire 38 people.",
        "future(sell(shop=Brindle, units=25)) => Brindle will sell 25 units.",
        "past(hire(shop=Brindle, staff=4)) => Brindle hired 4 people.",
        "and(future(sell(shop=Dunmore, units=40)), past(open(shop=Farrow))) => Dunmore will sell 40 units and Farrow opened.",
    ]);
    check_if_said(
        &grammar,
        "and(future(hire(shop=Lowell, staff=10)), past(hire(shop=Quill, staff=57))) => Lowell will hire 10 people and Quill hired 57 people.",
    );
}

#[test]
fn words_that_one_example_has_after_a_list_are_not_the_list_s() {
    let examples = [
        "contrast(rain(city=福岡), temp(city=京都, degrees=4)) => 福岡は雨が降りますが、京都は4度です。",
        "list(cold(city=福岡), temp(city=京都, degrees=22)) => 福岡は寒いです。京都は22度です。",
        "cause(cold(city=札幌), temp(city=札幌, degrees=8)) => 札幌は寒いので、札幌は8度です。",
        "list(cold(city=福岡), rain(city=福岡)) => 福岡は寒いです。福岡は雨が降ります。",
        "contrast(rain(city=東京), cold(city=京都)) => 東京は雨が降りますが、京都は寒いです。",
        "list(temp(city=大阪, degrees=20), cold(city=東京)) => 大阪は20度です。東京は寒いです。",
    ];
    let grammar = learner(examples.map(example).into(), in_language("ja")).grammar();
    check(&grammar, "list(temp(city=神戸, degrees=3), cold(city=仙台)) => 神戸は3度です。仙台は寒いです。");
    check_if_said(&grammar, "list(rain(city=神戸), cold(city=仙台)) => 神戸は雨が降ります。仙台は寒いです。");
}

#[test]
fn the_usual_wording_keeps_to_its_side_of_a_comparison() {
    let scores = [(5, 3), (2, 1), (1, 0), (4, 3), (5, 2), (3, 0), (2, 0), (1, 4)];
    let teams = ["Arlo", "Brindle", "Corvo", "Dunmore", "Elsin", "Farrow", "Gantry", "Hollis", "Ivers"];
    let grammar = grammar(scores.iter().zip(teams.windows(2)).map(|((own, other), teams)| {
        let (home, away, verb) = (teams[0], teams[1], if own > other { "beat" } else { "lost to" });
        format!(
            "then(match(home={home}, away={away}, home_goals={own}, away_goals={other}), red(team={away})) \
             => {home} {verb} {away} {own}-{other}. {away} had a player sent off."
        )
    }));
    check(&grammar, "match(home=Marden, away=Quill, home_goals=6, away_goals=1) => Marden beat Quill 6-1.");
    check_if_said(&grammar, "match(home=Marden, away=Quill, home_goals=0, away_goals=5) => Marden lost to Quill 0-5.");
}

#[test]
fn a_pronoun_that_never_opens_a_sentence_keeps_to_its_gender() {
    let facts = [("hurt", "is injured"), ("fast", "has won twice"), ("local", "lives nearby"), ("new", "is new")];
    let mut lines = Vec::new();
    for (at, name) in ["Ann", "Dov", "Bea", "Ed", "Cleo", "Finn", "Dora", "Gus", "Eve", "Ivo", "Fay"].iter().enumerate()
    {
        let (gender, pronoun) = [("feminine", "she"), ("masculine", "he")][at % 2];
        let [(first, one), (second, other)] = [facts[at / 2 % 4], facts[(at / 2 + 1) % 4]];
        let plan = format!("{first}(who={name}{{gender={gender}}}), {second}(who={name}{{gender={gender}}})");
        lines.extend((at % 4 != 3).then(|| format!("if({plan}) => If {name} {one}, {pronoun} {other}.")));
        lines.extend((pronoun == "he").then(|| format!("list({plan}) => {name} {one}. He {other}.")));
    }
    let grammar = grammar(lines);
    for (name, gender, pronoun) in [("Hugo", "masculine", "he"), ("Gina", "feminine", "she")] {
        let who = format!("who={name}{{gender={gender}}}");
        check(&grammar, &format!("if(hurt({who}), new({who})) => If {name} is injured, {pronoun} is new."));
    }
}

#[test]
fn a_title_keeps_its_capital() {
    let grammar = grammar([
        "list(hires(boss=Jarrah), sold(firm=Farrow, units=7)) => Dr. Jarrah is hiring. Farrow sold 7 units.",
        "contrast(hires(boss=Dunmore), sold(firm=Ivers, units=12)) => Dr. Dunmore is hiring, but Ivers sold 12 units.",
        "contrast(sold(firm=Corvo, units=5), sold(firm=Elsin, units=9)) => Corvo sold 5 units, but Elsin sold 9 units.",
    ]);
    check(
        &grammar,
        "contrast(sold(firm=Quill, units=4), hires(boss=Lowell)) => Quill sold 4 units, but Dr. Lowell is hiring.",
    );
}

#[test]
fn a_heading_does_not_take_the_full_stop_away() {
    let quoted =
        ["Elsin", "Arlo", "Corvo", "Ivers"].map(|it| format!("quote(closed(at={it})) => It says: \"{it} is closed.\""));
    let listed = ["Farrow", "Hollis"].map(|it| format!("news(closed(at={it})) => Today:\n- {it} is closed."));
    check(&grammar(quoted.iter().chain(&listed)), "news(closed(at=Quill)) => Today:\n- Quill is closed.");
}
