//! Large plans are said, or refused, on a thread of the default size.

use sentplan_rules::{GenerateError, Options};

use crate::{CLUBS, Rules, n_best};

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_list_as_long_as_a_plan_can_be_is_said_with_all_details() {
    let rules = Rules::new(CLUBS);
    let plan = |count| format!("amenities(club=A, items=[{}])", joined(count, |item| format!("mat{item}")));
    for options in [n_best(2), Options { explain: true, sample: Some(1), ..Options::default() }] {
        let text = rules.best(&plan(4092), &options).text.unwrap();
        assert!(text.starts_with("A offers a mat0, a mat1, ") && text.ends_with("a mat4090 and a mat4091."));
    }
    assert_eq!(rules.refusal(&plan(4093)), GenerateError::TooLarge("the plan has more than 4096 nodes".into()));
}

#[test]
fn a_plan_as_deep_as_one_can_be_is_said() {
    let rules =
        Rules::new(r#"rules = { Text = [{ plan = "no(x)", say = "not {Text(x)}" }, { plan = "so()", say = "so" }] }"#);
    let plan = format!("{}so(){}", "no(".repeat(120), ")".repeat(120));
    rules.check(&plan, &format!("{}so", "not ".repeat(120)));
    assert!(
        rules.best(&plan.replace("so", "odd"), &Options { guess: true, explain: true, ..Options::default() }).doubt
            > 0.5
    );
}

#[test]
fn hundreds_of_facts_in_any_order_are_each_said_once_and_always_alike() {
    let plan = format!("infer({{{}}})", joined(300, |fact| format!("rate(club=C{}, euros={})", fact % 7, 1000 + fact)));
    let text = Rules::new(CLUBS).best(&plan, &Options::default()).text.unwrap();
    assert!((1000..1300).all(|euros| text.matches(&format!("costs {euros} ")).count() == 1));
    Rules::new(CLUBS).check_with(&plan, &Options::default(), &text);
}

#[test]
fn a_fact_that_must_come_first_is_found_at_the_end_of_a_large_group() {
    let rules = Rules::new(
        r#"
        [rules]
        Text = [{ plan = "{title(name), ...rest}", say = "{name}:{Items(rest)}" }]
        Items = [{ plan = "[]", say = "" }, { plan = "[item(n), ...rest]", say = " {n}{Items(rest)}" }]"#,
    );
    let plan = format!("{{{}, title(name=T)}}", joined(40, |n| format!("item(n={n})")));
    rules.check_with(&plan, &Options::default(), &format!("T: {}", joined(40, |n| n.to_string()).replace(',', "")));
}

#[test]
fn eighty_columns_are_said_in_any_order_of_sentences() {
    let rules = Rules::new(&format!(
        "columns = {{ {} }}\nrules = {{ Text = ['{{Sentence}} {{Text}}', ''], Sentence = [{}] }}",
        joined(80, |column| format!("c{column} = {{}}")),
        joined(80, |column| format!("'{{c{column}}}.'")),
    ));
    let text = rules.best(&joined(80, |column| format!("c{column}=v{column}")), &Options::default()).text.unwrap();
    assert!((0..80).all(|column| text.matches(&format!("v{column}.")).count() == 1));
}

#[test]
fn an_interrupted_search_gives_up() {
    let options = Options::default();
    options.interrupt.raise();
    assert_eq!(Rules::new(CLUBS).generate("best(club=A)", &options), Err(GenerateError::Interrupted));
}
