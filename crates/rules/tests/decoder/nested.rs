//! Patterns, the discourse tests and logical forms.

use sentplan_rules::{Options, pattern_variables};
use sentplan_tree::Dialect;

use crate::{CLUBS, Rules, n_best};

/// All the texts of a plan under one wording.
fn matches(pattern: &str, say: &str, plan: &str) -> Vec<String> {
    let rules = Rules::new(&format!(
        r#"
        columns = {{ id = {{ omit = true }}, height = {{ kind = "number", form = "fixed(1)" }} }}
        [rules]
        Text = [{{ plan = '{pattern}', say = "{say}" }}]
        G = [{{ plan = "g(...)", say = "g {{v}}" }}]"#
    ));
    rules.generate(plan, &n_best(9)).into_iter().flatten().filter_map(|output| output.text).collect()
}

#[test]
fn patterns_match_as_documented() {
    let cases: &[(&str, &str, &str, &[&str])] = &[
        ("f(a, b)", "{a} {b}", "f(1, 2)", &["1 2"]),
        ("f(a, b)", "{a} {b}", "f(b=1, a=2)", &["2 1"]),
        ("f(a, b)", "{a} {b}", "f(1, a=2)", &["2 1"]),
        ("f(a, b)", "{a} {b}", "f({1, 2})", &["1 2", "2 1"]),
        ("f(a, b)", "{a} {b}", "f(1, 2, 3)", &[]),
        ("f(a, b)", "{a} {b}", "f(1, 2, id=3)", &["1 2"]),
        ("f(a, b)", "{a}", "f(1, 2)", &[]),
        ("{a, b}", "{a} {b}", "1, 2", &["1 2", "2 1"]),
        ("f(k=a, n=3)", "{a} three", "f(n=3, k=1)", &["1 three"]),
        (r#""is a"(k="very good")"#, "fine", "is a(k=very good)", &["fine"]),
        ("f(k)", "{k|list}", "f(k=1, k=2)", &["1 and 2"]),
        ("f(k=a, k=b)", "{a} {b}", "f(k=1, k=2)", &["1 2", "2 1"]),
        ("f(_=a)", "{a}", "f(height=2)", &["2.0"]),
        ("f([a])", "{a}", "f(1)", &["1"]),
        ("f(g(a))", "{a}", "f([g(1)])", &["1"]),
        ("f(a, ...rest)", "{a}; {rest|list}", "f(1, 2, 3)", &["1; 2 and 3"]),
        ("f(k=[])", "none", "f(k=[])", &["none"]),
        ("f(...)", "{at.town} {at.height}", "f(at={town=Ely, height=2})", &["Ely 2.0"]),
        ("f(...)", "{at.town}", "f(at={town=Ely, height=2})", &[]),
        ("f(a), g(a)", "{a}", "f(1), g(1)", &["1"]),
        ("f(a), g(a)", "{a}", "f(1), g(2)", &[]),
        ("_(k, ...)", "{k} {G}", "g(k=1, v=2)", &["1 g 2"]),
        ("_(k)", "{k}", "g(k=1)", &[]),
        ("f(a@g(...))", "{G(a)}", "f(g(v=2))", &["g 2"]),
        ("f(a@g(...))", "{a.v}", "f(g(v=2))", &[]),
    ];
    for (pattern, say, plan, expected) in cases {
        assert_eq!(matches(pattern, say, plan), *expected, "{pattern} on {plan}");
    }
}

#[test]
fn a_malformed_pattern_is_explained() {
    let cases = [
        ("f(a", r#"the pattern ends where it needs a comma or ")""#),
        ("f(a,)", r#"the pattern needs a name, a value in quotes or a bracket before ")""#),
        ("[...rest, a]", r#"the pattern needs ], since "..." comes last, before ", a]""#),
        ("f(Oslo)", r#"Oslo cannot be a variable; write oslo for a variable, or "Oslo" for this very value"#),
        ("f('a)", "a quote in the pattern is never closed"),
        (" ", "the pattern is empty; write [] for an empty list"),
        (&"[".repeat(10_000), "the pattern is deeper than any plan can be"),
    ];
    for (pattern, expected) in cases {
        assert_eq!(pattern_variables(pattern).unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_pronoun_or_a_shared_subject_needs_the_same_club() {
    let rules = Rules::new(CLUBS);
    rules.check("rate(club=A, euros=1), best(club=A)", "A costs 1 euros a month. It is the best choice.");
    rules.check(
        "rate(club=A, euros=1), best(club=B), district(club=A, name=Ely)",
        "A costs 1 euros a month. B is the best choice. A is in Ely.",
    );
    rules.check("infer(best(club=A), district(club=B, name=Ely))", "A is the best choice and B is in Ely.");
    let named = Options { pronouns: false, ..Options::default() };
    rules.check_with(
        "infer(best(club=A), district(club=A, name=Ely))",
        &named,
        "A is the best choice and A is in Ely.",
    );
}

#[test]
fn a_running_text_goes_on_with_pronouns_and_other_wordings() {
    let (rules, mut options) = (Rules::new(CLUBS), Options { details: true, ..Options::default() });
    let mut say = |plan| {
        let output = rules.best(plan, &options);
        options.discourse = output.discourse;
        output.text.unwrap_or_default()
    };
    assert_eq!(
        ["best(club=A)", "district(club=A, name=Ely)", "rate(club=A, euros=9)", "best(club=B)"].map(&mut say),
        ["A is the best choice.", "It is in Ely.", "This club costs 9 euros a month.", "B is the best choice."]
    );
}

#[test]
fn a_relative_clause_hangs_on_the_value_that_the_text_ends_with() {
    let rules = Rules::new(
        r#"
        [rules]
        Text = [{ plan = "[a, b]", say = "{Fact(a)}{More(b)}." }]
        More = [
          { plan = "within(x, y)", say = ", which is in {y}", when = "x is last", says = ["x"] },
          { plan = "fact", say = ". {Fact(fact)|cap}", weight = 0.5 },
        ]
        Fact = [{ plan = "within(x, y)", say = "{Name(x)} is in {y}" }, { plan = "capital(x)", say = "{x} is the capital" }]
        Name = [{ plan = "x", say = "that city", when = "x is mentioned", says = ["x"] }, { plan = "x", say = "{x}" }]"#,
    );
    rules.check("within(Prado, Madrid), within(Madrid, Spain)", "Prado is in Madrid, which is in Spain.");
    rules.check("capital(Madrid), within(Madrid, Spain)", "Madrid is the capital. That city is in Spain.");
    rules.check("capital(Madrid), within(Lyon, France)", "Madrid is the capital. Lyon is in France.");
}

#[test]
fn a_value_may_be_left_out_where_the_fact_before_or_a_later_twin_has_it() {
    let rules = Rules::new(
        r#"
        columns = { day = { omit = "day is repeated" }, place = { omit = "place is echoed" } }
        [rules]
        Text = [{ plan = "[a, b]", say = "{Sky(a)} {Sky(b)}" }, { plan = "like(a, b)", say = "Like {Made(a)}, {Made(b)}." }]
        Sky = [{ plan = "sky(kind)", say = "{kind|cap}." }, { plan = "sky(kind, day)", say = "{kind|cap} on {day}.", weight = 0.5 }]
        Made = [{ plan = "made(item)", say = "the {item}" }, { plan = "made(item, place)", say = "the {item} is from {place}", weight = 0.5 }]"#,
    );
    rules.check("sky(kind=rain, day=Monday), sky(kind=wind, day=Monday)", "Rain on Monday. Wind.");
    rules.check("sky(kind=rain, day=Monday), sky(kind=wind, day=Friday)", "Rain on Monday. Wind on Friday.");
    rules.check("like(made(item=cup, place=Ur), made(item=jar, place=Ur))", "Like the cup, the jar is from Ur.");
}

#[test]
fn a_value_is_sole_unless_another_fact_differs_in_it_alone() {
    let rules = Rules::new(
        r#"
        [rules]
        Text = [{ plan = "[a, ...rest]", say = "{Fact(a)}. {Text(rest)}" }, { plan = "[]", say = "" }]
        Fact = [
          { plan = "coach(club, who)", say = "{who} is the coach of {club}", when = "who is sole" },
          { plan = "coach(club, who)", say = "{who} is a coach of {club}" },
          { plan = "owner(club, who)", say = "{who} owns {club}" },
        ]"#,
    );
    rules.check("coach(club=Elm, who=Ann)", "Ann is the coach of Elm.");
    rules.check("coach(club=Elm, who=Ann), coach(who=Bo, club=Elm)", "Ann is a coach of Elm. Bo is a coach of Elm.");
    rules
        .check("coach(club=Elm, who=Ann), coach(club=Oak, who=Bo)", "Ann is the coach of Elm. Bo is the coach of Oak.");
    rules.check("coach(club=Elm, who=Bo), coach(club=Oak, who=Bo)", "Bo is the coach of Elm. Bo is the coach of Oak.");
    rules.check("coach(club=Elm, who=Ann), owner(club=Elm, who=Bo)", "Ann is the coach of Elm. Bo owns Elm.");
    rules.check(
        "coach(Elm, Ann), owner(Elm, Cy), coach(Elm, Bo)",
        "Ann is a coach of Elm. Cy owns Elm. Bo is a coach of Elm.",
    );
}

#[test]
fn a_computed_column_is_owed_in_each_fact_that_has_its_inputs() {
    let rules = Rules::new(
        r#"
        [columns]
        low = { kind = "number", omit = true }
        high = { kind = "number" }
        span = { value = "high - low" }
        [rules]
        Text = [{ plan = "[a, b]", say = "{Day(a)} {Day(b)}" }]
        Day = [{ plan = "day(high)", say = "Up to {high}." }, { plan = "day(high)", say = "Up {span} to {high}.", weight = 0.1 }]"#,
    );
    rules.check("day(low=1, high=5), day(high=7)", "Up 4 to 5. Up to 7.");
}

#[test]
fn logical_forms_are_wordings_like_any_other() {
    let rules = Rules::new(
        r#"
        [rules]
        Text = [{ plan = "food(place, level)", lf = "have[tense=pres](Arg0={Name(place)}, Arg1=food(Mod={level}))" }]
        Name = [{ plan = "x", lf = "@" }, { plan = "x", lf = "{x}:{x.class}", weight = 0.5 }]"#,
    );
    let output =
        rules.best(r#"food(place="A(B)"{class=inn}, level=good)"#, &Options { explain: true, ..Options::default() });
    let form = output.logical_form.unwrap();
    let labels: Vec<&str> = form.tree.descendants().map(|node| node.label.as_str()).collect();
    assert_eq!((output.text, form.dialect, labels), (None, Dialect::OpenCcg, vec!["", "have", "A(B)", "food", "good"]));
    let nodes: Vec<_> = output.explanation.unwrap().steps.into_iter().map(|step| step.logical_form_nodes).collect();
    assert_eq!(nodes, [vec![1, 3, 4], vec![2]]);
}
