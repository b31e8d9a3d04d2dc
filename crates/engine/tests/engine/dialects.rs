//! All three dialects go through the same sampler and decoder.

use sentplan_engine::{Options, Settings};
use sentplan_tree::{Dialect, Example, Kind, LogicalForm, Tree, field};

use crate::support::*;

fn form(dialect: Dialect, place: &str, dollars: &str) -> LogicalForm {
    let leaf = |key: &str, label: &str| Tree::node(label, Vec::new()).with_key(key);
    let head = || Tree::new(Kind::Head, "", Vec::new());
    let sentence = if dialect == Dialect::OpenCcg {
        let amount = Tree::node("dollar", vec![leaf("Card", dollars)]).with_key("Arg1");
        Tree::node("cost", vec![leaf("Arg0", place), amount]).with_field("mood", "dcl")
    } else {
        let amount = Tree::node("dollars", vec![leaf("nummod", dollars), head()]).with_key("obj");
        let stop = leaf("punct", ".").with_field(field::GLUED, "");
        Tree::node("costs", vec![leaf("nsubj", place), head(), amount, stop]).with_key("root")
    };
    LogicalForm::new(dialect, vec![sentence])
}

/// The tree without its ids and its punctuation's relations.
fn outline(tree: &Tree) -> Vec<(Option<&str>, &str, usize)> {
    let parts = tree
        .descendants()
        .map(|node| (node.key.as_deref().filter(|_| node.label != "."), &*node.label, node.children.len()));
    parts.collect()
}

#[test]
fn each_dialect_is_learned_and_generated() {
    for dialect in [Dialect::OpenCcg, Dialect::Dependency, Dialect::Phrase] {
        let make = |(place, dollars): (&str, &str)| {
            let example = Example::new(plan(&format!("price(place={place}, dollars={dollars})")));
            match dialect {
                Dialect::Phrase => example.with_text(format!("{place} costs {dollars} dollars.")),
                _ => example.with_logical_form(form(dialect, place, dollars)),
            }
        };
        let learner = learner([("Ash", "12"), ("Elm", "30"), ("Oak", "7")].map(make).to_vec(), Settings::default());
        assert!(learner.epoch() > 0);
        let output = best(&learner.publish(), "price(place=Yew, dollars=41)", &Options::default()).unwrap();
        assert_eq!(output.logical_form.dialect, dialect);
        assert_eq!(output.text.as_deref(), (dialect != Dialect::OpenCcg).then_some("Yew costs 41 dollars."));
        if dialect == Dialect::Phrase {
            let labels: Vec<&str> = output.logical_form.tree.descendants().skip(1).map(|node| &*node.label).collect();
            assert_eq!(labels[..7], ["price", "place", "Yew", "costs", "dollars", "41", "dollars"]);
        } else {
            assert_eq!(outline(&output.logical_form.tree), outline(&form(dialect, "Yew", "41").tree));
        }
    }
}

#[test]
fn only_a_clause_stands_where_a_clause_belongs() {
    let grammar = learner(RESTAURANTS.clone(), Settings::default()).publish();
    let is_clause = |node: &Tree| ["have", "be", "cost", "serve", "offer"].contains(&&*node.label);
    for example in &RESTAURANTS[..150] {
        let tree = grammar
            .generate(&example.plan, &example.context, &Options::default())
            .unwrap()
            .swap_remove(0)
            .logical_form
            .tree;
        assert!(tree.children.iter().all(|sentence| sentence.field("mood") == Some("dcl")));
        let reasons = tree.descendants().filter(|node| node.key.as_deref() == Some("Reason"));
        assert!(reasons.chain(&tree.children).all(|node| node.descendants().any(is_clause)), "{}", example.plan);
    }
}
