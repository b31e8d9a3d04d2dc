//! What a text owes a row, and how it is written.

use sentplan_rules::{Expression, GenerateError, Locale, Options, Value};
use sentplan_tree::Context;

use crate::{Rules, n_best, parse};

#[test]
fn a_column_is_left_out_only_where_its_omit_holds() {
    let rules = Rules::new(
        r#"
        columns = { town = {}, rain = { kind = "number", omit = "rain < 15" } }
        [rules]
        Text = ["Dry in {town}.", { say = "Rain in {town}: {rain}%.", weight = 0.1 }]"#,
    );
    rules.check("town=Oslo, rain=10", "Dry in Oslo.");
    rules.check("town=Oslo, rain=15", "Rain in Oslo: 15%.");
    rules.check("town=Oslo", "Dry in Oslo.");
}

#[test]
fn a_column_is_said_twice_only_if_it_must_whatever_the_weights() {
    let rules = Rules::new(
        r#"
        columns = { team = {}, rank = { kind = "number" } }
        [rules]
        Text = ["{team} won. {Rank}"]
        Rank = ["{team} is {rank|nth}.", { say = "It leads.", when = "rank == 1", says = ["rank"], weight = 1e-30 }]"#,
    );
    rules.check("team=Ely, rank=2", "Ely won. Ely is 2nd.");
    assert_eq!(rules.texts("team=Ely, rank=1", &n_best(5)), ["Ely won. It leads."]);
    assert!(rules.0.derives(&parse("team=Ely, rank=1"), &Context::new(), "Ely won. Ely is 1st."));
}

#[test]
fn equal_products_of_weights_tie_and_the_earlier_wording_wins() {
    let rules = Rules::new(
        r#"
        columns = { x = {} }
        [rules]
        Text = [{ say = "{Half} {x}", weight = 0.6 }, { say = "whole {x}", weight = 0.3 }, { say = "{Half} {x}!", weight = 0.6 }]
        Half = [{ say = "half", weight = 0.5 }]"#,
    );
    assert_eq!(rules.texts("x=1", &n_best(3)), ["half 1", "whole 1", "half 1!"]);
}

#[test]
fn an_empty_wording_leaves_no_trace() {
    let cases = [
        ("{x} {None}.", "a."),
        ("{x} {None} {None}, b", "a, b"),
        ("{None} {x} {None} b", "a b"),
        ("{x} ({None} b {None})", "a (b)"),
        ("{x} {None} !", "a !"),
        (r"{x} {None}\n{None} b\n\n  - c", "a\nb\n\n  - c"),
        ("{x} {None}.NET {None|a}", "a .NET"),
        ("{x} {'s' if x == 'b' else ''}.", "a."),
    ];
    for (say, expected) in cases {
        Rules::new(&format!("columns = {{ x = {{}} }}\nrules = {{ Text = [\"{say}\"], None = [\"\"] }}"))
            .check("x=a", expected);
    }
}

#[test]
fn a_values_own_final_mark_ends_its_sentence() {
    let rules = Rules::new(
        r#"columns = { firm = {} }
        rules = { Text = ["We met {Firm}. Or..."], Firm = ["{firm}"] }"#,
    );
    rules.check("firm=Acme Inc.", "We met Acme Inc. Or...");
    rules.check("firm=Yahoo!", "We met Yahoo! Or...");
    rules.check("firm=Two  Spaces", "We met Two  Spaces. Or...");
}

#[test]
fn an_english_article_is_not_doubled() {
    let source = r#"columns = { sight = {} }
        rules = { Text = ["Near the {Sight}."], Sight = ["{sight}"] }"#;
    Rules::new(source).check("sight=The Mill", "Near The Mill.");
    Rules::new(source).check("sight=the park", "Near the park.");
    Rules::new(source).check("sight=Theatre", "Near the Theatre.");
    Rules::new(&source.replace("Near the", "Bathe")).check("sight=The Mill", "Bathe The Mill.");
}

#[test]
fn a_wording_whose_slot_or_filter_has_no_value_gives_way() {
    let rules = Rules::new(
        r#"
        columns = { town = {}, total = { kind = "number" }, count = { kind = "number", omit = true } }
        [rules]
        Text = ["In {In}: {Share}."]
        In = ["{Town|ending('a', 'e')}", "{Town}"]
        Town = ["{town}"]
        Share = ["{total / count} each", "{total} for nobody"]"#,
    );
    for _ in 0..2 {
        rules.check("town=Ostrava, total=6, count=2", "In Ostrave: 3 each.");
        rules.check("town=Brno, total=6, count=0", "In Brno: 6 for nobody.");
    }
}

#[test]
fn the_context_is_read_like_a_column_and_is_not_owed() {
    let Rules(grammar) = Rules::new(
        r#"
        columns = { x = {}, age = { kind = "number" } }
        rules = { Text = [{ say = "Look, {x}!", when = "age < 10" }, "Note {x}."] }"#,
    );
    let say = |age: &str| {
        let context = Context::from([("Age".into(), age.into()), ("other".into(), "1".into())]);
        grammar.generate(&parse("x=a"), &context, &Options::default()).map(|mut outputs| outputs.remove(0).text)
    };
    assert_eq!([say("9"), say("30")], ["Look, a!", "Note a."].map(|text| Ok(Some(text.into()))));
    assert!(matches!(say("young"), Err(GenerateError::InvalidValue { .. })));
}

#[test]
fn only_a_sheets_undeclared_columns_are_ignored() {
    let rules = Rules::new(
        r#"
        columns = { net_sales = { kind = "number" }, double = { value = "2 * net_sales" } }
        rules = { Text = ["{net_sales} and {double}"] }"#,
    );
    let sheet = Options { ignore_undeclared: true, ..Options::default() };
    rules.check_with("id=7, Net Sales=2, double=5", &sheet, "2 and 4");
    assert!(matches!(rules.refusal("id=7, Net Sales=2"), GenerateError::UnknownLabel { label, .. } if label == "id"));
}

#[test]
fn a_rule_may_use_itself_once_it_has_said_something() {
    let rules = Rules::new(
        r#"
        columns = { a = {}, b = {}, c = {} }
        [rules]
        Text = ["{Sentence} {Text}", ""]
        Sentence = ["", "Hello.", { say = "C is {c}.", weight = 0.5 }, "B is {b}.", { say = "{a} and {c}.", weight = 0.9 }, "A is {a}."]"#,
    );
    rules.check("a=1, b=2, c=3", "B is 2. 1 and 3.");
    rules.check("c=3", "C is 3.");
}

#[test]
fn a_text_is_derived_only_as_it_is_written() {
    let Rules(grammar) = Rules::new(
        r#"
        columns = { pet = {} }
        rules = { Text = ["{Pet|a|cap} came."], Pet = ["old {pet}", { say = "young {pet}", weight = 1e-9, doubt = 0.9 }] }"#,
    );
    let derives = |text| grammar.derives(&parse("pet=cat"), &Context::new(), text);
    assert!(["An old cat came.", "A young cat\ncame."].into_iter().all(derives));
    assert!(
        !["A old cat came.", "an old cat came.", "An old cat came", "An old dog came.", ""].into_iter().any(derives)
    );
}

#[test]
fn a_condition_that_is_asked_test_by_test_holds_where_the_whole_expression_does() {
    let conditions = [
        "a|round(1) > 0 and a|round(1) < b|round(1)",
        "a > 0 or b > 0 and a != b",
        "(a == b or b is not given) and not a < 0",
        "not (a > 0 and b > 0) or 0 < a < b",
        "a not in [1, 2] and b",
    ];
    let cells = [None, Some("-1"), Some("0"), Some("0.04"), Some("1"), Some("2")];
    for when in conditions {
        let columns = "a = { kind = 'number', omit = true }\nb = { kind = 'number', omit = true }\nc = {}";
        let text = format!("Text = [{{ say = 'yes {{c}}', when = '{when}' }}, 'no {{c}}']");
        let (rules, whole) =
            (Rules::new(&format!("[columns]\n{columns}\n[rules]\n{text}")), Expression::parse(when).unwrap());
        for row in cells.iter().flat_map(|a| cells.iter().map(move |b| [("a", a), ("b", b)])) {
            let value =
                |name: &String| row.iter().find(|cell| cell.0 == name)?.1.map(|it| Value::Number(it.parse().unwrap()));
            let values = Vec::from_iter(whole.names().iter().map(value));
            let holds = whole.holds(&Vec::from_iter(values.iter().map(Option::as_ref)), &Locale::default());
            let plan = String::from_iter(row.iter().filter_map(|(name, cell)| Some(format!("{name}={}, ", (**cell)?))));
            rules.check(&format!("{plan}c=x"), if holds { "yes x" } else { "no x" });
        }
    }
}

#[test]
fn a_remembered_refusal_names_each_rows_own_value() {
    let rules = Rules::new("[columns]\nn = { kind = 'number' }\n[rules]\nText = [{ say = '{n}', when = 'n > 5' }]");
    for n in ["1", "2"] {
        assert!(rules.refusal(&format!("n={n}")).to_string().ends_with(&format!("the plan has n=\"{n}\"")));
    }
}
