//! Learning from logical forms, in both dialects.

use sentplan_engine::{ExampleId, Learner, Settings};
use sentplan_rules::{Grammar, Options, Trust, form};
use sentplan_tree::{Dialect, Entities, Example, Kind, Tree};

use crate::support::{Publish, RESTAURANTS, best, learner, options, plan};

/// An example written `plan => logical form`.
fn example(dialect: Dialect, line: &str) -> Example {
    let (notation, written) = line.split_once(" => ").unwrap();
    Example::new(plan(notation)).with_logical_form(form::read(dialect, written).unwrap().logical_form)
}

fn grammar(lines: &[&str], entities: &[(&str, &[(&str, &str)])]) -> Grammar {
    let fields = |fields: &[(&str, &str)]| fields.iter().map(|&(name, text)| (name.into(), text.into())).collect();
    let entities: Entities = entities.iter().map(|&(id, its)| (id.to_owned(), fields(its))).collect();
    let mut learner = Learner::new(Settings::default(), entities).unwrap();
    learner.add((0..).map(ExampleId).zip(lines.iter().map(|line| example(Dialect::OpenCcg, line))).collect());
    learner.train(None, |_| {});
    learner.grammar()
}

#[track_caller]
fn check(grammar: &Grammar, line: &str) {
    let notation = line.split_once(" => ").unwrap().0;
    let said = best(grammar, notation, &Options::default()).unwrap_or_else(|error| panic!("{notation}: {error}"));
    let expected = example(Dialect::OpenCcg, line).logical_form.unwrap();
    assert_eq!(form::write(&said.logical_form.unwrap()), form::write(&expected));
}

fn refuses(grammar: &Grammar, notation: &str) -> bool {
    best(grammar, notation, &Options::default()).is_err()
}

const TOWNS: [&str; 6] = [
    "river(town=Ulm, name=Danube) => lie[mood=dcl](Who=Ulm, On=Danube)",
    "size(town=Gent, people=260) => have[mood=dcl](Who=Gent, What=people(Count=260))",
    "size(town=Pisa, people=90), river(town=Pisa, name=Arno) => have[mood=dcl](Who=Pisa, What=people(Count=90)) lie[mood=dcl](Who=it, On=Arno)",
    "river(town=Metz, name=Moselle), size(town=Metz, people=120) => lie[mood=dcl](Who=Metz, On=Moselle) have[mood=dcl](Who=it, What=people(Count=120))",
    "contrast(size(town=Bern, people=130), size(town=Chur, people=40)) => but[mood=dcl](A=have(Who=Bern, What=people(Count=130)), B=have(Who=Chur, What=people(Count=40)))",
    "detail(river(town=Linz, name=Traun), length(name=Traun, km=153)) => lie[mood=dcl](Who=Linz, On=Traun#(Rel=run(Who=@, For=153)))",
];

#[test]
fn a_connective_joins_clauses_that_it_was_not_seen_with_and_only_the_root_has_a_mood() {
    check(
        &grammar(&TOWNS, &[]),
        "contrast(river(town=Bad Ems, name=Lahn), size(town=Graz, people=2.50)) => \
         but[mood=dcl](A=lie(Who=Bad_Ems, On=Lahn), B=have(Who=Graz, What=people(Count=2.50)))",
    );
}

#[test]
fn a_pronoun_stands_only_for_the_topic() {
    let towns = grammar(&TOWNS, &[]);
    let facts = |second: &str| format!("river(town=Kiel, name=Eider), river(town={second}, name=Trave)");
    check(&towns, &format!("{} => lie[mood=dcl](Who=Kiel, On=Eider) lie[mood=dcl](Who=it, On=Trave)", facts("Kiel")));
    check(&towns, &format!("{} => lie[mood=dcl](Who=Kiel, On=Eider) lie[mood=dcl](Who=Bonn, On=Trave)", facts("Bonn")));
    let named = best(&towns, &facts("Kiel"), &options(|it| it.pronouns = false)).unwrap();
    assert!(named.logical_form.unwrap().tree.descendants().all(|node| node.label != "it"));
}

#[test]
fn a_relative_clause_hangs_only_on_its_own_subject() {
    let towns = grammar(&TOWNS, &[]);
    check(
        &towns,
        "detail(river(town=Jena, name=Saale), length(name=Saale, km=413)) => \
         lie[mood=dcl](Who=Jena, On=Saale#(Rel=run(Who=@, For=413)))",
    );
    assert!(refuses(&towns, "detail(river(town=Jena, name=Saale), length(name=Elbe, km=1094))"));
}

#[test]
fn a_relation_that_has_a_word_is_never_dropped() {
    let three = "contrast(size(town=A, people=1), size(town=B, people=2), size(town=C, people=3))";
    assert!(refuses(&grammar(&TOWNS, &[]), three));
}

#[test]
fn a_value_is_never_read_as_notation() {
    let said = best(&grammar(&TOWNS, &[]), r#"river(town="x), Evil=y(", name="@#\"")"#, &Options::default()).unwrap();
    let labels: Vec<_> = said.logical_form.unwrap().tree.descendants().skip(1).map(|it| it.label.clone()).collect();
    assert_eq!(labels, ["lie", "x),_Evil=y(", "@#\""]);
}

#[test]
fn a_fact_is_left_to_its_twin_only_if_that_says_the_same() {
    let [cup, jug, coin] = ["cup", "jug", "coin"].map(|class| [("class", class), ("class", "thing")]);
    let museum = grammar(
        &[
            "made(item=e1, source=clay) => make(What=cup-np:cup[det=this], Of=clay)",
            "found(item=e2, source=Delos) => find(What=jug-np:jug[det=this], At=Delos)",
            "alike(made(item=e2, source=tin), made(item=e3, source=tin)) => \
             like(Old=jug-np:jug[det=the], New=make(What=coin-np:coin[det=this], Of=tin))",
        ],
        &[("e1", &cup), ("e2", &jug), ("e3", &coin)],
    );
    let alike = "alike(found(item=e3, source=Naxos), found(item=e1, source=Naxos))";
    check(
        &museum,
        &format!("{alike} => like(Old=coin-np:coin[det=the], New=find(What=cup-np:cup[det=this], At=Naxos))"),
    );
    assert_eq!(best(&museum, alike, &Options::default()).unwrap().trust, Trust::Spliced);
    assert!(refuses(&museum, "alike(found(item=e3, source=Paros), found(item=e1, source=Naxos))"));
}

#[test]
fn the_cells_of_a_row_may_be_said_in_sentences_of_different_examples() {
    let rows = grammar(
        &[
            "name=Ulm, river=Danube => lie(Who=Ulm, On=Danube)",
            "name=Gent, people=260, mayor=Ada => have(Who=Gent, Count=260) lead(Who=Ada, Whom=Gent)",
        ],
        &[],
    );
    check(&rows, "name=Pisa, people=90, river=Arno => lie(Who=Pisa, On=Arno) have(Who=Pisa, Count=90)");
}

#[test]
fn unseen_restaurant_plans_are_said_whole_and_in_clauses() {
    let grammar = learner(RESTAURANTS[..200].to_vec(), Settings::default()).grammar();
    for notation in include_str!("../../../../examples/restaurants/unseen.txt").lines().take(60) {
        let said = best(&grammar, notation, &Options::default()).unwrap_or_else(|error| panic!("{notation}: {error}"));
        let (form, plan) = (said.logical_form.unwrap().tree, plan(notation));
        let count =
            |tree: &Tree, label: &str| tree.descendants().filter(|it| it.label.replace('_', " ") == label).count();
        assert!(form.children.iter().all(|sentence| sentence.field("mood") == Some("dcl")), "{form}");
        let is_verb = |node: &Tree| ["have", "be", "cost", "serve", "offer"].contains(&&*node.label);
        let reasons = form.descendants().filter(|node| node.key.as_deref() == Some("Reason"));
        assert!(reasons.chain(&form.children).all(|node| node.descendants().any(is_verb)), "{form}");
        for value in plan.descendants().filter(|node| node.kind == Kind::Value) {
            let (wanted, found) = (count(&plan, &value.label), count(&form, &value.label));
            let is_place = value.key.as_deref().is_none_or(|key| key == "place");
            assert!(if is_place { found > 0 } else { found == wanted }, "{notation}: {form}");
        }
    }
}

#[test]
fn a_text_that_is_learned_from_parses_comes_with_its_tree() {
    let line = |name: &str, food: &str| {
        format!(r#"name="{name}", food={food} => ROOT=serves(nsubj={name}, ^, dobj=food(amod={food}, ^), punct=~.)"#)
    };
    let examples =
        [("Aromi", "Thai"), ("Cotto", "Greek")].map(|(name, food)| example(Dialect::Dependency, &line(name, food)));
    let grammar = learner(examples.into(), Settings::default()).grammar();
    let said = best(&grammar, "name=Zizzi, food=Welsh", &options(|it| it.details = true)).unwrap();
    assert_eq!(said.text.unwrap(), "Zizzi serves Welsh food.");
    assert_eq!(said.logical_form, example(Dialect::Dependency, &line("Zizzi", "Welsh")).logical_form);
}

#[test]
fn a_class_is_called_by_a_broader_one_where_the_examples_do_so() {
    let (wren, hare): (&[_], &[_]) =
        (&[("class", "wren"), ("class", "bird")], &[("class", "hare"), ("class", "mammal")]);
    let entities = [("w1", wren), ("w2", wren), ("w3", wren), ("h1", hare), ("h2", hare), ("h3", hare)];
    let animals = grammar(
        &[
            "seen(animal=w1, days=3) => see(What=bird[det=the], Ago=3)",
            "seen(animal=w2, days=5) => see(What=bird[det=the], Ago=5)",
            "seen(animal=h1, days=4) => see(What=hare[det=the], Ago=4)",
            "seen(animal=h2, days=6) => see(What=hare[det=the], Ago=6)",
            "age(animal=w1, years=2) => be(Who=wren[det=this], Age=2)",
            "age(animal=h1, years=7) => be(Who=hare[det=this], Age=7)",
        ],
        &entities,
    );
    check(&animals, "seen(animal=w3, days=9) => see(What=bird[det=the], Ago=9)");
    check(&animals, "seen(animal=h3, days=9) => see(What=hare[det=the], Ago=9)");
    check(&animals, "age(animal=w3, years=1) => be(Who=wren[det=this], Age=1)");
}
