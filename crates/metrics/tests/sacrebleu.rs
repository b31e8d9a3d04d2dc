//! Every expected figure is sacrebleu 2.6.0's, from `BLEU(lowercase=True)` and `CHRF(lowercase=True)`.

use sentplan_metrics::{corpus_bleu, corpus_chrf, sentence_chrf};

#[track_caller]
fn check(corpus: &[(&str, &[&str])], bleu: f64, chrf: f64) {
    let scores = (corpus_bleu(corpus.iter().copied()), corpus_chrf(corpus.iter().copied()));
    assert!((scores.0 - bleu).abs() < 1e-6 && (scores.1 - chrf).abs() < 1e-6, "{scores:?}");
}

#[test]
fn several_references_clip_and_choose() {
    check(
        &[
            (
                "the the soup is hot and the bread is fresh",
                &["The soup is hot, and the bread is fresh.", "Fresh bread comes with the hot soup."],
            ),
            ("Dojo is cheap.", &["Dojo is a cheap place."]),
        ],
        47.1105559,
        70.0066958,
    );
}

#[test]
fn orders_without_a_match_are_smoothed() {
    check(&[("rain falls on cold Oslo today", &["Today cold rain falls in Oslo"])], 20.4124145, 56.067041);
}

#[test]
fn a_tie_in_length_takes_the_shorter_reference() {
    check(&[("a b c d e", &["a b c d e f", "a b c d"])], 100.0, 91.367713);
}

#[test]
fn a_failed_plan_counts_against_the_score() {
    check(
        &[("", &["It will snow all day."]), ("It will rain all day.", &["It will rain all night."])],
        19.7656093,
        38.2018293,
    );
}

#[test]
fn punctuation_splits_except_in_numbers() {
    check(
        &[(
            "It's 1,200.50 (or 3-4%) at A&amp;B, well-known ..5 x.y",
            &["it's 1,200.50 ( or 3 - 4 % ) at a & b , well - known . .5 x . y"],
        )],
        65.3362978,
        91.6167598,
    );
}

#[test]
fn case_is_ignored_in_any_script() {
    check(
        &[
            ("ÜBER DIE STRAẞE ΟΔΟΣ „geht“ er", &["über die straße οδος „ geht “ er"]),
            ("今日は晴れです。", &["今日は雨です。"]),
        ],
        38.8493586,
        89.746564,
    );
}

#[test]
fn texts_shorter_than_the_longest_order() {
    check(&[("yes", &["yes."]), ("not at all", &["no"])], 0.0, 67.222678);
}

#[test]
fn nothing_in_common() {
    check(&[("aa bb cc dd", &["x y z w"])], 0.0, 0.0);
}

#[test]
fn a_sentence_is_scored_against_its_best_reference() {
    let score = sentence_chrf("Dojo is cheap.", ["It snows.", "Dojo is a cheap place."]);
    assert!((score - 40.6541253).abs() < 1e-6, "{score}");
}

#[test]
fn what_has_no_reference_is_left_out() {
    check(&[], 0.0, 0.0);
    check(&[("a b c d", &["a b c d"]), ("e f g h", &[])], 100.0, 100.0);
}
