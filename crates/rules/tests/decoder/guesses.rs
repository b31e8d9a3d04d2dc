//! With guesses every plan gets a text, and the rules say all of it that they can.

use sentplan_rules::{BackOffStep, GenerateError, Options, Outcome, Trust};

use crate::{CLUBS, EARNINGS, Rules};

fn guessing() -> Options {
    Options { guess: true, details: true, ..Options::default() }
}

#[test]
fn a_row_keeps_the_sentences_that_its_rules_can_say() {
    let rules = Rules::new(EARNINGS);
    let known = "company=Acme, business=bank, quarter=3, revenue=2000000, revenue_change=5, eps=1";
    let said = "Acme's third-quarter revenue rose 5.0% to $2 million. The bank earned $1.00 a share.";
    rules.check_with(known, &guessing(), said);
    rules.check_with(
        &format!("headCount=40, {known}, guidance=withdrawn"),
        &guessing(),
        &format!("{said} Head count 40, guidance withdrawn."),
    );
    rules.check_with("company=Acme, business=bank, eps=1", &guessing(), "The bank earned $1.00 a share. Company Acme.");
}

#[test]
fn a_nested_plan_is_taken_apart_only_where_it_must_be() {
    let rules = Rules::new(CLUBS);
    let cases = [
        (
            "best(club=A), ownedBy(subject=A, object=B), rate(club=A, euros=3)",
            "A is the best choice. A owned by B. It costs 3 euros a month.",
        ),
        ("concede(best(club=A), rate(club=A, euros=3))", "A is the best choice. It costs 3 euros a month."),
        (
            "contrast(best(club=A), best(club=B, since=2020))",
            "A is the best choice, but B is the best choice. Since 2020.",
        ),
        ("goodbye()", "Goodbye."),
        ("stock(kinds=[mat, ball], count=3, shop=A)", "Stock kinds mat, ball, count 3, shop A."),
    ];
    cases.into_iter().for_each(|(plan, expected)| rules.check_with(plan, &guessing(), expected));
    assert_eq!(rules.best(cases[1].0, &guessing()).reasons, [r#"no word says the relation "concede""#]);
}

#[test]
fn a_value_without_a_wording_is_copied_in_its_place_and_flagged() {
    let rules = Rules::new(
        r#"
        [rules]
        Text = [{ plan = "food(place, level)", say = "{place} has {Level(level)} food." }]
        Level = [{ plan = '"good"', say = "tasty" }]"#,
    );
    let output = rules.best("food(place=Dojo, level=superb)", &guessing());
    assert_eq!((output.text.as_deref(), output.trust), (Some("Dojo has superb food."), Trust::Spliced));
    assert!(output.doubt > 0.5);
    assert_eq!(
        output.values.iter().map(|value| value.outcome).collect::<Vec<_>>(),
        [Outcome::Copied, Outcome::Guessed]
    );
    assert_eq!(
        output.back_offs.iter().map(|it| (it.step, &*it.label)).collect::<Vec<_>>(),
        [(BackOffStep::Guess, "level")]
    );
    let refusal = |options| rules.generate("food(place=Dojo, level=superb)", &options).unwrap_err();
    assert!(matches!(refusal(Options { strict: true, ..guessing() }), GenerateError::UnknownValue { .. }));
    assert!(matches!(refusal(Options { trust: Trust::Recombined, ..guessing() }), GenerateError::Withheld(_)));
}
