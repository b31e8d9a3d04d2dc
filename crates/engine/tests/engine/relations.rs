//! The words of a relation stay with it, wherever they stand and whatever they do to its facts.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_rules::{Grammar, Options};

use crate::support::{Publish, best, check, example, grammar, in_language, learner};

const NAMES: [&str; 8] = ["Arlo", "Brindle", "Corvo", "Dunmore", "Elsin", "Farrow", "Gantry", "Hollis"];

/// A plan and its texts, with `#` for a name and `%` for a figure.
type Facts<'a> = &'a [(&'a str, &'a [&'a str])];

const HOTELS: Facts = &[
    ("pool(hotel=#)", &["# has a pool", "# has no pool", "does # have a pool"]),
    ("rate(hotel=#, euros=%)", &["# costs % euros", "# does not cost % euros", "does # cost % euros"]),
    ("full(hotel=#)", &["# is full", "# is not full", "is # full"]),
    ("works(hotel=#)", &["there are works at #", "there are no works at #", "are there works at #"]),
];

/// A line with a random fact for each letter. `$a` is its plan, `a0` its first text and `A0` that with a capital.
fn filled(line: &str, facts: Facts, names: &[&str], random: &mut ChaCha8Rng) -> String {
    let mut line = line.to_owned();
    for (letter, name) in ('a'..='f').zip(names.sample(random, 6)) {
        let ((plan, texts), figure) = (facts.choose(random).unwrap(), random.random_range(2..90).to_string());
        let own = |text: &str| text.replace('#', name).replace('%', &figure);
        line = line.replace(&format!("${letter}"), &own(plan));
        for (at, text) in texts.iter().map(|text| own(text)).enumerate() {
            let first = text.chars().next().unwrap();
            let capitalised = text.replacen(first, &first.to_uppercase().to_string(), 1);
            line = line.replace(&format!("{letter}{at}"), &text);
            line = line.replace(&format!("{}{at}", letter.to_ascii_uppercase()), &capitalised);
        }
    }
    line
}

/// Learns from 20 examples of each line, and checks those lines and the `unseen` ones with other names.
#[track_caller]
fn check_lines(language: &str, facts: Facts, lines: &[&str], unseen: &[&str]) -> Grammar {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let examples = lines.iter().cycle().take(20 * lines.len());
    let examples = examples.map(|line| example(&filled(line, facts, &NAMES, &mut random))).collect();
    let grammar = learner(examples, in_language(language)).grammar();
    let names = ["Kestrel", "Lowell", "Marden", "Norcott", "Pellam", "Quill"];
    for line in lines.iter().chain(unseen).flat_map(|line| [line; 8]) {
        check(&grammar, &filled(line, facts, &names, &mut random));
    }
    grammar
}

#[test]
fn words_before_the_first_fact_and_after_the_last_are_the_relation_s() {
    let lines = [
        "deny($a) => It is not true that a0.",
        "if($a, $b) => If a0, then b0.",
        "note($a, $b) => A0 (b0).",
        "check($a) => A0, right?",
        "quote($a) => The board says: \"A0.\"",
        "$a, $b => A0. B0.",
    ];
    let unseen = [
        "if($a, deny($b)), $c => If a0, then it is not true that b0. C0.",
        "quote($a), $b => The board says: \"A0.\" B0.",
    ];
    check_lines("en", HOTELS, &lines, &unseen);
}

#[test]
fn two_relations_may_open_with_the_same_word() {
    check_lines(
        "en",
        HOTELS,
        &["if($a, $b) => If a0, b0.", "else($a, $b, $c) => If a0, b0. Otherwise, c0.", "$a => A0."],
        &[],
    );
}

#[test]
fn a_heading_stays_with_its_node() {
    let lines = [
        "alert(cause($a, $b)) => ALERT: A0 because b0.",
        "alert($a) => ALERT: A0.",
        "solved(but($a, $b)) => SOLVED: A0, but b0.",
        "solved($a) => SOLVED: A0.",
    ];
    check_lines("en", HOTELS, &lines, &["solved(cause($a, $b)) => SOLVED: A0 because b0."]);
}

#[test]
fn a_relation_may_be_said_inside_its_fact() {
    let lines = ["$a => A0.", "not($a) => A1.", "ask($a) => A2?", "but($a, not($b)) => A0, but b1."];
    check_lines("en", HOTELS, &lines, &["but(not($a), $b) => A1, but b0."]);
}

#[test]
fn a_fact_that_was_never_seen_under_such_a_relation_is_refused_there() {
    let grammar = grammar([
        "pool(hotel=Arlo) => Arlo has a pool.",
        "full(hotel=Corvo) => Corvo is full.",
        "not(full(hotel=Elsin)) => Elsin is not full.",
    ]);
    check(&grammar, "not(full(hotel=Quill)), full(hotel=Lowell) => Quill is not full. Lowell is full.");
    assert!(best(&grammar, "not(pool(hotel=Quill))", &Options::default()).is_err());
}

#[test]
fn a_series_keeps_its_words_in_their_places_at_any_length() {
    let lines = [
        "steps($a, $b) => First, a0. Finally, b0.",
        "steps($a, $b, $c) => First, a0. Then b0. Finally, c0.",
        "steps($a, $b, $c, $d) => First, a0. Then b0. Then c0. Finally, d0.",
    ];
    let longer = "steps($a, $b, $c, $d, $e, $f) => First, a0. Then b0. Then c0. Then d0. Then e0. Finally, f0.";
    check_lines("en", HOTELS, &lines, &[longer]);
}

#[test]
fn the_lines_of_a_list_get_no_full_stops() {
    let lines = ["news($a, $b) => Today:\n- A0\n- B0", "news($a, $b, $c, $d) => Today:\n- A0\n- B0\n- C0\n- D0"];
    check_lines("en", HOTELS, &lines, &["news($a, $b, $c, $d, $e) => Today:\n- A0\n- B0\n- C0\n- D0\n- E0"]);
}

#[test]
fn german_clauses_have_the_word_order_of_their_place() {
    let facts: Facts = &[
        ("preis(hotel=#, euro=%)", &["# kostet % Euro", "# % Euro kostet", "kostet # % Euro"]),
        ("pool(hotel=#)", &["# hat einen Pool", "# einen Pool hat", "hat # einen Pool"]),
        ("voll(hotel=#)", &["# ist ausgebucht", "# ausgebucht ist", "ist # ausgebucht"]),
    ];
    let lines = [
        "grund($a, $b) => A0, weil b1.",
        "trotz($a, $b) => Obwohl a1, b2.",
        "folge($a, $b) => A0. Deshalb b2.",
        "aber($a, $b) => A0, aber b0.",
    ];
    check_lines("de", facts, &lines, &["$a => A0."]);
}

#[test]
fn french_que_is_elided_before_any_clause_with_a_vowel() {
    let facts: Facts =
        &[("pluie(ville=#)", &["il pleut à #"]), ("prix(ville=#, euros=%)", &["le billet pour # coûte % euros"])];
    let lines = [
        "cause($a, prix(ville=Lyon, euros=9)) => A0 parce que le billet pour Lyon coûte 9 euros.",
        "mais($a, $b) => A0, mais b0.",
    ];
    check_lines("fr", facts, &lines, &["cause($a, pluie(ville=Nice)) => A0 parce qu'il pleut à Nice."]);
}

#[test]
fn relations_are_found_in_scripts_without_spaces() {
    let facts: Facts =
        &[("temp(city=#, degrees=%)", &["#气温%度"]), ("rain(city=#)", &["#有雨"]), ("fog(city=#)", &["#起雾"])];
    check_lines("zh", facts, &["cause($a, $b) => 因为a0，所以b0。", "but($a, $b) => a0，但是b0。"], &["$a => a0。"]);
}

#[test]
fn a_fact_keeps_its_later_sentences_and_the_stops_of_its_abbreviations() {
    let long: Facts = &[
        ("pool(hotel=#)", &["# has a pool. Guests love it"]),
        ("rate(hotel=#, euros=%)", &["# is open. Rooms cost % euros"]),
    ];
    check_lines("en", long, &["$a, $b => A0. B0."], &[]);
    let lines = [
        "but(opens(hotel=Oak, hour=9), $a) => Oak opens at 9 a.m., but a0.",
        "$a, opens(hotel=Elm, hour=7) => A0. Elm opens at 7 a.m.",
    ];
    check_lines("en", HOTELS, &lines, &["but($a, opens(hotel=Fir, hour=8)) => A0, but Fir opens at 8 a.m."]);
}

#[test]
fn a_noun_agrees_with_a_count_of_one_that_no_example_has() {
    let grammar = check_lines("en", HOTELS, &["but($a, $b) => A0, but b0."], &[]);
    check(&grammar, "rate(hotel=Oak, euros=1) => Oak costs 1 euro.");
}

#[test]
fn a_pronoun_after_a_connective_agrees_with_its_subject() {
    let line = |at: usize| {
        let (name, (gender, pronoun)) = (NAMES[at % 8], [("f", "she"), ("m", "he"), ("m", "he"), ("m", "he")][at % 4]);
        let who = format!("who={name}{{gender={gender}}}");
        let facts = [
            (format!("age({who}, years={})", 20 + at), format!("is {} years old", 20 + at)),
            (format!("hurt({who})"), "is injured".into()),
        ];
        let [(a, first), (b, second)] = [&facts[at / 8 % 2], &facts[1 - at / 8 % 2]];
        match at % 3 {
            0 => format!("later({a}, {b}) => {name} {first}. Later, {pronoun} {second}."),
            _ => format!("concede({a}, {b}) => Although {name} {first}, {pronoun} {second}."),
        }
    };
    let plan = "concede(hurt(who=Gina{gender=f}), age(who=Gina{gender=f}, years=19))";
    check(&grammar((0..32).map(line)), &format!("{plan} => Although Gina is injured, she is 19 years old."));
}

#[test]
fn a_wording_for_several_facts_does_not_escape_the_conditions_of_one() {
    let line = |at: usize| {
        let (team, scored, conceded) = (NAMES[at % 8], at % 5, at % 3);
        let verb = ["lost", "drew", "won"][(1 + scored.cmp(&conceded) as i32) as usize];
        let plan = format!("match(team={team}, scored={scored}, conceded={conceded})");
        match at {
            0 => format!("amid({plan}, rain(inches=7)) => {team}, amid 7 inches of rain, {verb} {scored}-{conceded}."),
            _ => format!("{plan}, crowd(size={}) => {team} {verb} {scored}-{conceded}. {0} fans came.", 100 + at),
        }
    };
    let plan = "amid(match(team=Quill, scored=4, conceded=1), rain(inches=2))";
    let text = best(&grammar((0..45).map(line)), plan, &Options::default()).ok().and_then(|it| it.text);
    assert!(text.as_ref().is_none_or(|it| it.contains("won")), "{text:?}");
}

#[test]
fn a_relation_writes_its_own_values_around_any_facts() {
    let lines = [
        "says($a, source=Ann) => According to Ann, a0.",
        "says($a, source=Bea) => According to Bea, a0.",
        "but($a, $b) => A0, but b0.",
    ];
    check_lines("en", HOTELS, &lines, &["says(but($a, $b), source=Cal) => According to Cal, a0, but b0."]);
}

#[test]
fn a_relation_that_is_only_said_by_its_order_keeps_that() {
    let lines = [
        "why(pick(hotel=Oak), $a) => A0. That is why we pick Oak.",
        "why(pick(hotel=Elm), $a) => A0. That is why we pick Elm.",
    ];
    check_lines("en", HOTELS, &lines, &["why(pick(hotel=Fir), $a) => A0. That is why we pick Fir."]);
}

#[test]
fn a_position_may_change_only_its_first_clause_or_only_some_facts() {
    let facts: Facts = &[
        ("mal(bolag=#)", &["# når inte målet", "# inte når målet", "når # inte målet"]),
        (
            "vinst(bolag=#, procent=%)",
            &["# ökar vinsten med % procent", "# ökar vinsten med % procent", "ökar # vinsten med % procent"],
        ),
        ("folk(bolag=#, antal=%)", &["# anställer % personer", "# anställer % personer", "anställer # % personer"]),
    ];
    let lines = [
        "orsak($a, $b) => A0 eftersom b1.",
        "samtidigt($a, $b) => A0. Samtidigt b2.",
        "samtidigt($a, orsak($b, $c)) => A0. Samtidigt b2 eftersom c1.",
    ];
    check_lines("sv", facts, &lines, &["$a => A0."]);
}

#[test]
fn a_new_value_keeps_its_capital_and_gets_the_word_that_all_others_have() {
    let line = |at: usize| {
        let (thing, topic) =
            (format!("pot{}", char::from(b'a' + (at % 20) as u8)), ["art", "war", "trade", "love"][at % 4]);
        let topic = if at == 7 { "Rome" } else { topic };
        format!(
            "age(thing={thing}, year={0}), shows(thing={thing}, topic={topic}) => This {thing} dates from {0}. It is about {topic}.",
            1500 + at
        )
    };
    let plan = "age(thing=comb, year=1782), shows(thing=comb, topic=Athens)";
    check(&grammar((0..36).map(line)), &format!("{plan} => This comb dates from 1782. It is about Athens."));
}

#[test]
fn the_sampler_joins_a_wording_to_the_relation_that_it_mostly_follows() {
    let facts: Facts = &[
        ("closed(hotel=#)", &["# is closed", "# is shut"]),
        ("rate(hotel=#, euros=%)", &["# costs % euros", "# costs % euros"]),
        ("works(hotel=#)", &["there are works at #", "there are works at #"]),
    ];
    let usual = ["cause($a, $b) => A0 because b1.", "contrast($a, $b) => A0, but b0.", "$a => A0."];
    let rare = ["cause($a, $b) => A1 because b0.", "contrast($a, $b) => A0, but b1.", "$a => A1."];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let lines = [[usual; 9].concat(), rare.into()].concat().repeat(20);
    let examples = lines.iter().map(|line| example(&filled(line, facts, &NAMES, &mut random))).collect();
    let grammar = learner(examples, in_language("en")).grammar();
    check(&grammar, "cause(closed(hotel=Pellam), closed(hotel=Quill)) => Pellam is closed because Quill is shut.");
    check(
        &grammar,
        "contrast(works(hotel=Pellam), closed(hotel=Quill)) => There are works at Pellam, but Quill is closed.",
    );
}
