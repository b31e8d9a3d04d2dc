use super::*;

fn show(dialect: Dialect, written: &str) -> String {
    read(dialect, written).map_or_else(|error| error.cause, |form| form.logical_form.tree.to_string())
}

#[test]
fn features_types_and_children_may_be_added_to_a_node() {
    assert_eq!(
        show(Dialect::OpenCcg, r#"be:state(A="Fig Tree"-np[num=sg])[tense=past](B=x)[tense=pres] y"#),
        "be{$type=state, tense=pres, $id=n1}(A=Fig_Tree-np{num=sg, $id=n2}(), B=x{$id=n3}()), y{$id=n4}()"
    );
}

#[test]
fn a_wording_may_add_to_the_last_value_of_a_site() {
    let form = read(Dialect::Dependency, r#"be(A="x", B=in(C="y"), D=now)&(Mod=z)"#).unwrap();
    assert_eq!(form.logical_form.tree.to_string(), "be(A=x(), B=in(C=y(Mod=z())), D=now())");
    assert!(check("be(A=x)&(Mod=z)").unwrap_err().cause.contains("no node before"));
}

#[test]
fn a_root_feature_is_dropped_below_the_root() {
    assert_eq!(show(Dialect::OpenCcg, "and[^mood=dcl](A=be[^mood=dcl])"), "and{mood=dcl, $id=n1}(A=be{$id=n2}())");
}

#[test]
fn a_reference_takes_the_nearest_mark_above_or_else_the_first_of_its_sentence() {
    let targets = |written| {
        let tree = read(Dialect::OpenCcg, written).unwrap().logical_form.tree;
        let references = tree.descendants().filter(|it| it.kind == sentplan_tree::Kind::Reference);
        references.map(|it| it.label.clone()).collect::<Vec<_>>()
    };
    assert_eq!(targets("a#(R=b#(S=@), T=@)"), ["n2", "n1"]);
    assert_eq!(targets("a(R=@x, S=b#x) c#x(R=@x)"), ["n2", "n3"]);
    assert!(show(Dialect::OpenCcg, "a# b(R=@)").contains("points at nothing"));
}

#[test]
fn no_value_is_read_as_notation() {
    for value in ["a)(b", "\"", "\\", "\\\"", "x=[y], @#^~:<>{}", "\n", ""] {
        let mut written = "say(What=".to_owned();
        quote(value, &mut written);
        let form = read(Dialect::Dependency, &format!("{written}, Also={})", name(value))).unwrap();
        let labels: Vec<_> = form.logical_form.tree.descendants().skip(2).map(|it| it.label.as_str()).collect();
        assert_eq!(labels, [value, value]);
    }
}

#[test]
fn faults_name_their_cause() {
    for (template, cause) in [
        ("a(B={x}", "expected `)`"),
        ("a(B=)", "expected a predicate"),
        ("a[tense]", "expected `=`"),
        ("a(B=\"c)", "never closed"),
        ("a)", "found `)`"),
        (&"a(".repeat(10_000), "levels deep"),
    ] {
        assert!(check(template).unwrap_err().cause.contains(cause), "{template}");
    }
    assert_eq!(check("{Clause(a)}[mood=dcl](Mod={x.class}-np, Who=@) {Text(rest)}"), Ok(()));
}

#[test]
fn the_text_of_a_dependency_tree_is_read_off_it() {
    let written = r#"is(nsubj="The Mill", ^, attr=pub(det=a, ^), punct=~.) Go"#;
    let form = read(Dialect::Dependency, written).unwrap();
    assert_eq!(form.text.unwrap(), "The Mill is a pub. Go");
    assert_eq!(form.offsets.len(), form.logical_form.tree.descendants().count());
    assert!(written[form.offsets[4]..].starts_with("pub"));
}

#[test]
fn attachments_give_the_tree_that_they_were_read_from() {
    let written = "ROOT=is(nsubj=Aromi, ^, attr=pub(det=a, amod=cheap, ^), punct=~.) ROOT=Go(^, punct=~!)";
    let form = read(Dialect::Dependency, written).unwrap().logical_form;
    let (text, words) = words(&form);
    let keys = Attachments::keys(&text).into_iter().map(|(_, [first, ..])| first);
    let table = keys.zip(words.into_iter().map(|word| word.attachment)).collect();
    assert_eq!(Attachments::new(&table).parse(&text).logical_form, form);
}

#[test]
fn a_tree_reads_as_its_text_whatever_the_attachments() {
    for text in ["", "One.", "It costs £20-25, or so. Really?", &"word ".repeat(500)] {
        let form = Attachments::default().parse(text).logical_form;
        assert_eq!(form.tree.check_limits(), Ok(()));
        assert_eq!(words(&form).0, text.trim());
    }
}

#[test]
fn what_is_written_reads_back() {
    for (dialect, written) in [
        (Dialect::OpenCcg, r##"be:state[mood=dcl](A="x,y"#n2(R=<rel>(see(B=@n2), C=now))) """##),
        (Dialect::Dependency, r#"ROOT=is(nsubj="The Mill", ^, punct=~",")"#),
    ] {
        assert_eq!(write(&read(dialect, written).unwrap().logical_form), written);
    }
}
