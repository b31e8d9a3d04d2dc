//! A refusal names what is really in the way.

use sentplan_rules::{GenerateError, Grammar, Options, RuleFile};
use sentplan_tree::Context;

use crate::{CLUBS, EARNINGS, Rules, parse};

#[track_caller]
fn check(rules: &Rules, plan: &str, blamed: &str, expected: &str) {
    let error = rules.refusal(plan);
    let (GenerateError::NoDerivation { label, .. }
    | GenerateError::UnknownLabel { label, .. }
    | GenerateError::UnknownValue { label, .. }
    | GenerateError::InvalidValue { label, .. }) = &error
    else {
        panic!("{plan}: {error}")
    };
    assert_eq!((label.as_str(), error.to_string().as_str()), (blamed, expected));
}

#[test]
fn a_row_is_refused_for_the_cell_at_fault() {
    let rules = Rules::new(EARNINGS);
    let row = |cells: &str| format!("company=Acme, business=bank, quarter=3, revenue=2000000, {cells}");
    check(
        &rules,
        &row("revenue_chnage=5"),
        "revenue_chnage",
        r#"unknown label "revenue_chnage"; the nearest known are ["revenue_change", "revenue", "eps_expected"]"#,
    );
    check(
        &rules,
        &row("revenue_change=5, guidance=rasied"),
        "guidance",
        r#"no wording is known for the value "rasied" of "guidance"; the nearest known are ["raised", "cut", "kept"]"#,
    );
    check(
        &rules,
        &row("revenue_change=n/a"),
        "revenue_change",
        r#"revenue_change is "n/a": it is not a number, as the column's other cells are; give a number or leave the cell empty"#,
    );
    check(&rules, &row("eps=1"), "revenue_change", "no wording of Moved applies: revenue_change is blank");
    check(&rules, &row("revenue_change=5, eps_expected=1"), "eps", r#"no wording says eps_expected="1": eps is blank"#);
}

#[test]
fn conditions_fields_and_computed_columns_are_named() {
    let rules = Rules::new(
        r#"
        [columns]
        town = {}
        size = { omit = true }
        votes = { kind = "number", omit = true }
        voters = { kind = "number", omit = true }
        share = { value = "100 * votes / voters" }
        mood = {}
        [entities]
        Ely = { gender = "f" }
        [rules]
        Text = ["{The} {town} {Trend} {Mood}"]
        The = [{ say = "La", when = "town.gender == 'f'" }, { say = "Le", when = "town.gender == 'm'" }]
        Trend = [{ say = "won with {share}", when = "share > 50" }, { say = "lost with {share}", when = "share < 50" }]
        Mood = [{ say = "gladly", when = "mood == 'glad'", says = ["mood"] }, { say = "sadly", when = "mood in ['sad', 'low']", says = ["mood"] }, ""]"#,
    );
    check(
        &rules,
        "town=Rye, votes=1, voters=4",
        "town",
        r#"no wording of The applies: town="Rye" has no field "gender""#,
    );
    check(
        &rules,
        "town=Ely, votes=2, voters=4",
        "share",
        r#"no wording of Trend applies: it needs `share > 50` or `share < 50`, but the plan has share="50""#,
    );
    check(&rules, "town=Ely, votes=2", "voters", "no wording of Trend applies: voters is blank");
    check(
        &rules,
        "town=Ely, votes=2, voters=0",
        "share",
        "no wording of Trend applies: share cannot be worked out as `100 * votes / voters`",
    );
    check(
        &rules,
        "town=Ely, votes=1, voters=4, mood=glda",
        "mood",
        r#"no wording is known for the value "glda" of "mood"; the nearest known are ["glad", "low", "sad"]"#,
    );
    let missing = rules.0.missing_fields(&parse("town=Rye, votes=1, voters=4"), &Context::new(), &Options::default());
    assert_eq!(missing.iter().map(|it| (&*it.value, &*it.field)).collect::<Vec<_>>(), [("Rye", "gender")]);
}

#[test]
fn columns_that_no_wording_says_together_are_named() {
    let rules = Rules::new(
        r#"columns = { rooms = {}, garden = {}, pool = {} }
        rules = { Text = ["{rooms} and {garden}", "{rooms} and {pool}"] }"#,
    );
    check(
        &rules,
        "rooms=3, garden=yes, pool=no",
        "pool",
        r#"no wording says pool="no" together with garden="yes"; add an example or a wording for: rooms=3, garden=yes, pool=no"#,
    );
}

#[test]
fn a_nested_plan_is_refused_for_the_node_at_fault() {
    let rules = Rules::new(CLUBS);
    check(
        &rules,
        "contrast(best(club=A), rat(club=B))",
        "rat",
        r#"unknown label "rat"; the nearest known are ["rate", "amenities", "best"]"#,
    );
    check(&rules, "contrast(best(club=A), rate(club=B))", "euros", "no wording of Verb applies: euros is blank");
    check(
        &rules,
        "infer(best(club=A), best(club=B, euros=3))",
        "euros",
        r#"no wording says euros="3" with just club; add an example or a wording for: best(club=B, euros=3)"#,
    );
    let worded = Rules::new(r#"rules = { Text = [{ plan = 'food(place, level="good")', say = "{place} is good." }] }"#);
    check(
        &worded,
        "food(place=A, level=god)",
        "level",
        r#"no wording is known for the value "god" of "level"; the nearest known are ["good"]"#,
    );
}

#[test]
fn nothing_to_say_and_nothing_to_say_it_with() {
    let rules = Rules::new(
        r#"columns = { x = {}, id = { omit = true } }
        rules = { Text = ["{x}", ""] }"#,
    );
    assert_eq!([rules.refusal("id=1"), rules.refusal(r#"x="""#)], [GenerateError::EmptyPlan, GenerateError::EmptyPlan]);
    assert_eq!(Rules(Grammar::compile(&RuleFile::default()).unwrap()).refusal("x=1"), GenerateError::Untrained);
}

#[test]
fn a_caller_may_do_without_the_cause() {
    let rules =
        Rules::new("columns = { beds = { kind = 'number' } }\nrules.Text = [{ say = '{beds}', when = 'beds > 1' }]");
    assert!(rules.refusal("beds=1").to_string().contains("it needs `beds > 1`"));
    let refusal = rules.generate("beds=1", &Options { diagnose: false, ..Options::default() }).unwrap_err();
    assert!(refusal.to_string().starts_with("the rules cannot say the plan"), "{refusal}");
}
