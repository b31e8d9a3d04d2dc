//! What is refused, and what is not, where the examples show little.

use sentplan_engine::{ExampleId, Settings};
use sentplan_rules::{GenerateError, Options, Probability};

use crate::support::*;

fn name(index: usize) -> String {
    format!(
        "{}{}ton",
        ["Al", "Bur", "Cor", "Dun", "El", "Far", "Gil"][index % 7],
        ["by", "ing", "ming", "ver", "ley", "wor"][index / 7 % 6]
    )
}

/// Twenty reports on lakes in ever other words. "Sharply" is in two, whose changes are among the largest.
fn lakes() -> Vec<String> {
    let changes = [3, -4, 31, 7, -12, 26, -9, 5, -28, 14, -2, 35, -17, 9, -6, -33, 11, -21, 4, -8_i32];
    let line = |(index, change): (usize, i32)| {
        let (lake, size) = (name(index), change.abs());
        let verb = if change > 0 { ["rose", "climbed", "went up"] } else { ["fell", "sank", "went down"] }[index % 3];
        let degree = if [2, 15].contains(&index) { " sharply" } else { "" };
        let subject =
            [lake.clone(), format!("The water at {lake}"), format!("The level of {lake}"), format!("Overnight {lake}")];
        format!("lake={lake}, change={change} => {} {verb}{degree} by {size} cm.", subject[index % 4])
    };
    changes.into_iter().enumerate().map(line).collect()
}

#[test]
fn a_rare_word_is_kept_to_changes_like_its_own() {
    let grammar = grammar(lakes());
    let texts = |change: i32, max_doubt: f64| {
        let options = options(|it| (it.n_best, it.max_doubt) = (50, Probability::new(max_doubt)));
        let outputs = grammar.generate(&plan(&format!("lake=Orrin, change={change}")), &Default::default(), &options);
        Vec::from_iter(outputs.unwrap().into_iter().filter_map(|output| output.text))
    };
    for change in [5, -6, 9] {
        assert!(!texts(change, 0.5).iter().any(|text| text.contains("sharply")), "{:?}", texts(change, 0.5));
    }
    assert!(texts(31, 0.5).iter().any(|text| text.contains("sharply")));
}

#[test]
fn held_out_rows_that_are_refused_are_not_counted_as_wrong() {
    let line = |index: usize| match index {
        0 => format!("inn={}, boats=4 => {0} hires out 4 boats.", name(index)),
        _ => format!("inn={}, beds={} => {0} has {1} beds.", name(index), 11 + index * 7),
    };
    let learner = learner((0..20).map(|index| example(&line(index))).collect(), Settings::default());
    let held_out = learner.report(&learner.publish()).replay.held_out;
    assert_eq!((held_out.count, held_out.right, held_out.refused), (20, 19, 1));
}

#[test]
fn a_dirty_cell_among_few_numbers_is_named() {
    let lines = [
        "inn=Ash, price=1200 => Ash costs $1,200.",
        "inn=Elm, price=3400 => Elm costs $3,400.",
        "inn=Oak, price=\"56oo\" => Oak costs $5,600.",
        "inn=Yew, price=7800 => Yew costs $7,800.",
    ];
    let learner = learner(lines.map(example).to_vec(), Settings::default());
    let skipped = learner.report(&learner.publish()).skipped;
    assert!(matches!(&skipped[..], [(ExampleId(2), cause)] if cause.contains("56oo")), "{skipped:?}");
    check(&learner.grammar(), "inn=Fir, price=9100 => Fir costs $9,100.");
    let refusal = best(&learner.grammar(), "inn=Fir, price=soon", &Options::default());
    assert!(matches!(refusal, Err(GenerateError::InvalidValue { .. })), "{refusal:?}");
}

#[test]
fn a_number_between_those_in_words_and_those_in_digits_gets_digits() {
    let counts =
        [("2", "two"), ("3", "three"), ("4", "four"), ("5", "five"), ("6", "six"), ("7", "seven"), ("8", "eight")];
    let counts = counts.into_iter().chain([("9", "nine"), ("24", "24"), ("31", "31"), ("47", "47"), ("58", "58")]);
    let grammar = grammar(
        counts.enumerate().map(|(at, (cell, said))| format!("inn={}, beds={cell} => {0} has {said} beds.", name(at))),
    );
    check(&grammar, "inn=Fir, beds=17 => Fir has 17 beds.");
    check(&grammar, "inn=Fir, beds=6 => Fir has six beds.");
}

#[test]
fn both_figures_of_a_phrase_are_copied() {
    let line = |index: usize| {
        let (low, high) = (11 + 3 * index, 60 + 7 * index);
        format!(
            "pond={}, depth=\"from {low} to {high} m\" => {0} is between {low} and {high} metres deep.",
            name(index)
        )
    };
    check(
        &grammar((0..12).map(line)),
        "pond=Mere, depth=\"from 5 to 230 m\" => Mere is between 5 and 230 metres deep.",
    );
}

#[test]
fn a_figure_is_not_taken_for_another_column_rounded() {
    let scores = [(91, 84), (76, 62), (88, 71), (83, 55), (95, 81), (72, 66), (87, 73), (93, 78)];
    let line = |(index, (won, lost))| format!("team={}, won={won}, lost={lost} => {0} won {won}-{lost}.", name(index));
    let lines = scores
        .into_iter()
        .enumerate()
        .map(line)
        .chain(["team=Ash, won=100, lost=97 => Ash scraped through 100-97.".into()]);
    let file = learner(lines.map(|line| example(&line)).collect(), Settings::default()).publish().to_toml();
    assert!(file.contains("{won}-{lost}") && !file.contains("{lost}-{lost}") && !file.contains("round(-"), "{file}");
}

#[test]
fn a_rare_form_of_a_time_is_found_although_a_shorter_one_fits_too() {
    let line = |index: usize| {
        let (hour, minute) = (1 + index % 11, if index == 3 || index > 50 { 0 } else { 1 + index });
        let said = match (minute, index) {
            (0, 3) => format!("{hour} sharp"),
            (0, _) => format!("{hour} AM"),
            _ => format!("{hour}:{minute:02} AM"),
        };
        format!("bus=Line{index}x, start=\"{hour:02}:{minute:02}\" => Line{index}x leaves at {said}.")
    };
    let file = learner((0..60).map(|index| example(&line(index))).collect(), Settings::default()).publish().to_toml();
    assert!(file.contains("time('h a')"), "{file}");
}

#[test]
fn loose_facts_that_no_example_combines_take_a_sentence_each() {
    let facts = [
        ("beds", "has", "beds"),
        ("boats", "hires out", "boats"),
        ("cooks", "employs", "cooks"),
        ("baths", "offers", "baths"),
    ];
    let adverbs = ["", "now ", "still ", "also ", "currently ", "reportedly ", "apparently "];
    let line = |index: usize| {
        let (inn, count, (key, verb, noun)) = (name(index), 12 + index, facts[index % 4]);
        let (cell, more) = match index {
            0 | 1 => (", acres=70", " on 70 acres"),
            2 => (", acres=85", " on 85 acres"),
            _ => ("", ""),
        };
        format!("inn={inn}, {key}={count}{cell} => {inn} {}{verb} {count} {noun}{more}.", adverbs[index % 7])
    };
    let text = say(&grammar((0..40).map(line)), "inn=Fir, beds=20, cooks=15");
    assert!(
        text.contains("has 20 beds.") && text.contains("employs 15 cooks.") && text.matches("Fir").count() == 2,
        "{text}"
    );
}

#[test]
fn an_ending_is_kept_to_the_sounds_that_it_was_seen_after() {
    let towns = ["Borov", "Lhota", "Kamenec", "Rudna", "Milotin", "Skala", "Tesov", "Olsava", "Brodek", "Dubina"];
    let line = |(index, town): (usize, &str)| {
        let text = if [0, 2].contains(&index) { format!("Do {town}u jede") } else { format!("Obec {town} obsluhuje") };
        example(&format!("obec={town}, linka={} => {text} linka {0}.", 110 + 7 * index))
    };
    let grammar = learner(towns.into_iter().enumerate().map(line).collect(), in_language("cs")).grammar();
    let outputs =
        grammar.generate(&plan("obec=Jedla, linka=300"), &Default::default(), &options(|it| it.n_best = 9)).unwrap();
    assert_eq!(Vec::from_iter(outputs.into_iter().filter_map(|it| it.text)), ["Obec Jedla obsluhuje linka 300."]);
}

#[test]
fn exact_amounts_are_compared_without_rounding() {
    let line = |index: usize| {
        let (paid, due) = (1.05 + 0.37 * index as f64, 1.25 + 0.37 * index as f64 - 0.41 * (index % 2) as f64);
        let word = if paid > due { "more" } else { "less" };
        example(&format!("paid={paid:.2}, due={due:.2} => You paid ${paid:.2}, {word} than the ${due:.2} due."))
    };
    let file = learner((0..14).map(line).collect(), Settings::default()).publish().to_toml();
    assert!(file.contains("paid > due") && !file.contains("round("), "{file}");
}

#[test]
fn a_choice_is_not_named_after_one_word_in_two_cases() {
    let file = learner(crate::sheets::rows("earnings", "train.csv"), in_language("en-US")).publish();
    for name in file.rules.keys() {
        assert!(name.split_once("Or").is_none_or(|(first, second)| first != second), "{name}");
    }
}
