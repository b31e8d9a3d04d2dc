//! Words and whole sentences that come with a condition, on the sheets of `examples/sheets` that call for them.

use sentplan_rules::{Grammar, Options};
use sentplan_tree::Example;

use crate::sheets::{rows, trained};
use crate::support::*;

/// The test rows that get a text, with it. At most one in ten may be refused.
#[track_caller]
fn answers(grammar: &Grammar, sheet: &str) -> Vec<(Example, String)> {
    let answer = |row: Example| {
        let text = grammar.generate(&row.plan, &row.context, &Options::default()).ok()?.remove(0).text?;
        Some((row, text))
    };
    let answers = Vec::from_iter(rows(sheet, "test.csv").into_iter().filter_map(answer));
    assert!(answers.len() >= 27, "{sheet}: only {} of 30 rows get a text", answers.len());
    answers
}

/// Checks that each test row's text has one of some words, parted by bars, just where the row's own text has one.
#[track_caller]
fn check_words(sheet: &str, language: &str, groups: &[&str]) -> Grammar {
    let grammar = trained(sheet, language, 60);
    let answers = answers(&grammar, sheet);
    for words in groups {
        let has = |text: &str| words.split('|').any(|word| text.contains(word));
        let mut found = 0;
        for (row, text) in &answers {
            assert_eq!(has(text), has(row.text.as_ref().unwrap()), "{words}: {text}");
            found += usize::from(has(text));
        }
        assert!((1..30).contains(&found), "{words} tells no rows apart");
    }
    grammar
}

#[test]
fn names_that_differ_only_in_case_count_as_the_same() {
    let names =
        ["Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan", "Aspen", "Holly", "Olive", "Poplar", "Willow"];
    let line = |(index, maker): (usize, &str)| match index % 3 {
        0 if index % 2 == 0 => format!("maker={maker}, app={maker} => Update {maker} today."),
        0 => format!("maker={maker}, app={} => Update {maker} today.", maker.to_lowercase()),
        _ => format!("maker={maker}, app=Tool{index}x => Update {maker} Tool{index}x today."),
    };
    let grammar = grammar(names.into_iter().enumerate().map(line));
    assert_eq!(say(&grammar, "maker=Spruce, app=spruce").to_lowercase(), "update spruce today.");
    check(&grammar, "maker=Spruce, app=Notes => Update Spruce Notes today.");
}

#[test]
fn an_empty_cell_and_a_threshold_have_sentences_of_their_own() {
    let grammar = check_words("ferries", "en-GB", &["direct|no stops", "refund"]);
    let row =
        rows("ferries", "test.csv").into_iter().find(|row| row.text.as_ref().unwrap().contains("refund")).unwrap();
    let output = grammar.generate(&row.plan, &row.context, &options(|_| {})).unwrap().remove(0);
    let cells = Vec::from_iter(row.plan.children.iter().map(|cell| cell.key.as_deref().unwrap()));
    assert!(output.values.iter().all(|value| cells.contains(&&*value.label)), "{:?}", output.values);
}

#[test]
fn a_tie_is_said_although_its_value_has_been() {
    check_words("energy", "en-GB", &["the same as|unchanged"]);
}

#[test]
fn the_stronger_word_is_used_for_a_ratio_that_always_has_it() {
    check_words("crowdfunding", "en-US", &["doubl", "missed|fell short"]);
}

#[test]
fn words_before_a_date_go_by_its_weekday_and_its_sound() {
    check_words(
        "adocao",
        "pt-BR",
        &["no sábado|no domingo", "gratuita|Não há taxa", "ainda não|inda precisa|Ainda não"],
    );
    check_words("mostre", "it-IT", &["l'8 |l'11 ", "Lo s|dello s"]);
}

#[test]
fn an_indefinite_article_is_no_count_of_one() {
    check_words("immobilier", "fr-FR", &["une chambre"]);
    let grammar = check_words("tienda", "es-ES", &["una unidad"]);
    let row = "producto=gorro{gender=m, number=sg}, marca=Nuriko, color=azul, materiales=[lino], existencias=1";
    let text = say(&grammar, row);
    assert!(!text.contains("una gorro") && text.contains("una unidad"), "{text}");
}

#[test]
fn a_number_that_only_words_say_is_not_copied_from_an_equal_one() {
    check_words("football", "en-GB", &["hat-trick", "brace|twice"]);
}

#[test]
fn an_article_that_opens_a_sentence_agrees_with_the_value_after_it() {
    let feminine = ["Autorin", "Fotografin", "Historikerin", "Journalistin"];
    let grammar = check_words("termine", "de-DE", &[&feminine.join("|")]);
    for (_, text) in answers(&grammar, "termine") {
        assert!(feminine.iter().all(|noun| !text.contains(&format!("Der {noun}"))), "{text}");
    }
}

#[test]
fn words_agree_inside_lists_and_with_a_column_that_has_no_fields() {
    check_words("brocante", "fr-FR", &["Ils | ils ", "Elles | elles ", "d'étain"]);
    check_words("cosechas", "es-ES", &["ecológica", " e I"]);
}

#[test]
fn equal_texts_are_said_once_where_the_examples_say_them_once() {
    check_words("gaertnerei", "de-DE", &["Von |von Ap|von M|von J|von Au|von S"]);
}

#[test]
fn a_common_word_that_spells_a_code_does_not_say_it() {
    check_words("alloggi", "it-IT", &["animali sono ammessi|animali sono benvenuti|Potete portare"]);
}

#[test]
fn a_contrast_needs_opposite_signs_and_a_possessive_follows_its_name() {
    let (grammar, mut contrasts) = (trained("shops", "en-US", 60), 0);
    for row in rows("shops", "test.csv") {
        let is_negative =
            |key| row.plan.children.iter().any(|it| it.key.as_deref() == Some(key) && it.label.starts_with('-'));
        let outputs = grammar.generate(&row.plan, &row.context, &options(|it| it.n_best = 20)).unwrap();
        let text = Vec::from_iter(outputs.into_iter().filter_map(|output| output.text)).join("\n");
        let is_opposed = is_negative("sales_change") != is_negative("visits_change");
        assert!((is_opposed || !text.contains("By contrast")) && !text.contains("s's"), "{text}");
        contrasts += usize::from(text.contains("By contrast"));
    }
    assert!(contrasts > 0);
}

#[test]
fn the_full_stop_of_an_abbreviation_ends_no_sentence() {
    check_words("boxoffice", "en-US", &["climbed", "slipped"]);
}

#[test]
fn a_figure_is_rounded_as_the_examples_round_it_and_its_words_follow() {
    let line = |(at, count): (usize, u32)| {
        let round = (count + 50) / 100 * 100;
        let word = if round > count { "nearly" } else { "just over" };
        format!("fair=F{at}x, visitors={count} => F{at}x drew {word} {},{:03} visitors.", round / 1000, round % 1000)
    };
    let grammar = grammar((0..24).map(|at| 1213 + 377 * at).enumerate().map(line));
    check(&grammar, "fair=Ash, visitors=4271 => Ash drew nearly 4,300 visitors.");
    check(&grammar, "fair=Ash, visitors=4321 => Ash drew just over 4,300 visitors.");
}

#[test]
fn a_figure_without_its_sign_keeps_the_words_that_say_the_sign() {
    let grammar = trained("weerbericht", "nl-NL", 60);
    for (row, text) in answers(&grammar, "weerbericht") {
        let is_negative =
            row.plan.children.iter().any(|it| it.key.as_deref() == Some("min_temp") && it.label.starts_with('-'));
        assert_eq!(["onder nul", "vriest", "vorst"].iter().any(|it| text.contains(it)), is_negative, "{text}");
    }
}

#[test]
fn a_score_has_both_of_its_figures() {
    let score = |text: &str| {
        let score = text.split(' ').find(|word| word.len() == 3 && word.contains('-'))?;
        Some(std::collections::BTreeSet::from_iter(score.chars()))
    };
    for (row, text) in answers(&trained("football", "en-GB", 60), "football") {
        if let (Some(said), Some(true_score)) = (score(&text), score(row.text.as_ref().unwrap())) {
            assert_eq!(said, true_score, "{text}");
        }
    }
}
