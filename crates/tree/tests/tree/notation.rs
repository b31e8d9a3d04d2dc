use sentplan_tree::{Kind, Tree};

#[track_caller]
fn check(written: &str, canonical: &str) {
    assert_eq!(Tree::parse_plan(written).unwrap().to_string(), canonical);
}

#[track_caller]
fn check_error(written: &str, start: &str) {
    let message = Tree::parse_plan(written).unwrap_err().to_string();
    assert!(message.starts_with(start), "{message}");
}

#[test]
fn each_construct_has_its_kind() {
    let plan = Tree::parse_plan("f(a, k=[b], at={city=X}), n=Acme{gender=n}, {g()}").unwrap();
    let arguments = vec![
        Tree::value("a"),
        Tree::list(vec![Tree::value("b")]).with_key("k"),
        Tree::group(vec![Tree::value("X").with_key("city")]).with_key("at"),
    ];
    let acme = Tree::value("Acme").with_key("n").with_field("gender", "n");
    assert_eq!(plan, Tree::list(vec![Tree::node("f", arguments), acme, Tree::group(vec![Tree::node("g", vec![])])]));
}

#[test]
fn spacing_quotes_and_accents_do_not_change_the_meaning() {
    check(" f ( place = Sonia Rose ,\n x=\"1.50\" ) ", "f(place=Sonia Rose, x=1.50)");
    check("x=“1,200”, y=„a (b)“", r#"x="1,200", y="a (b)""#);
    check("x=“Big” Joe", r#"x="“Big” Joe""#);
    check(r#"x=Cafe\u0301, y="Cafe\u0301""#, r"x=Cafe\u0301, y=Café");
    check("x=Cafe\u{301}", "x=Café");
    check("x=1,2nd=b, y=[1,200]", "x=1, 2nd=b, y=[1, 200]");
}

#[test]
fn errors_give_place_and_cause() {
    check_error(" ", "line 1, column 1: the plan is empty");
    check_error("f(x=1,200)", r#"line 1, column 6: this comma splits a number; put it in quotes: x="1,200""#);
    check_error("é(a,\n  g(b)", "line 1, column 2: this `(` is never closed");
    check_error("f(a,\n é))", "line 2, column 4: this `)` closes nothing");
    check_error("f([a)", "line 1, column 5: expected `]` to close `[`, found `)`");
    check_error("f(a,)", "line 1, column 5: expected a value");
    check_error("f(x=)", "line 1, column 5: expected a value after `=`, found `)`");
    check_error("x=a=b", "line 1, column 4: expected a comma, found `=`; a value that holds");
    check_error("x=\"a", "line 1, column 3: this quote is never closed");
    check_error("x=“a, b", "line 1, column 3: this quote is never closed");
    check_error(r#"x="C:\dir""#, "line 1, column 3: this is no JSON string");
    check_error("a{b}", "line 1, column 4: expected `=`");
}

#[test]
fn logical_forms_can_be_shown() {
    let children = vec![Tree::new(Kind::Head, "", vec![]), Tree::new(Kind::Reference, "w1", vec![]).with_key("Arg")];
    let tree = Tree::node("be", children).with_field("tense", "past");
    assert_eq!(tree.to_string(), "be{tense=past}(<head>, Arg=<@w1>)");
}
