//! Reads the facts back out of a restaurant text, as a person would: a pronoun, a relative clause or a shared verb is
//! about the place that was named last. It shares nothing with the engine.

use sentplan_tree::{Kind, Tree};

/// (place, what, value), sorted.
type Facts = Vec<(String, String, String)>;

fn values(tree: &Tree) -> Vec<&str> {
    tree.descendants().filter(|node| node.kind == Kind::Value).map(|node| &*node.label).collect()
}

fn facts_of(plan: &Tree) -> Facts {
    let mut facts = Facts::new();
    for fact in plan.descendants().filter(|node| node.children.first().is_some_and(|child| child.key.is_some())) {
        for place in values(&fact.children[0]) {
            let said = fact.children.get(1).map_or(vec![""], values);
            facts.extend(said.into_iter().map(|value| (place.to_owned(), fact.label.clone(), value.to_owned())));
        }
    }
    facts.sort();
    facts
}

fn facts_in(text: &str, plan: &Tree) -> Facts {
    let keyed = plan.descendants().filter_map(|node| Some((node.key.as_deref()?, node)));
    let mut known: Vec<(&str, &str)> =
        keyed.flat_map(|(key, node)| values(node).into_iter().map(move |it| (it, key))).collect();
    known.extend([("food", "noun"), ("service", "noun"), ("decor", "noun"), ("interior", "noun")]);
    known.extend([("best", "best"), ("exceptional", "exceptional"), (".", "stop")]);
    known.sort_by_key(|(words, _)| std::cmp::Reverse(words.len()));

    // No example shows whether thousands are grouped, so either way is right.
    let is_group_mark = |at: usize| text[at..].starts_with(',') && text[at + 1..].starts_with(char::is_numeric);
    let text = String::from_iter(text.char_indices().filter(|&(at, _)| !is_group_mark(at)).map(|(_, it)| it));
    let (mut found, mut rest) = (Vec::new(), &*text);
    while let Some(next) = rest.chars().next() {
        let known = known.iter().find(|(words, _)| rest.starts_with(words));
        found.extend(known.map(|&(words, kind)| (words, kind, &rest[words.len()..])));
        rest = &rest[known.map_or(next.len_utf8(), |(words, _)| words.len())..];
    }

    let (mut facts, mut place, mut in_sentence, mut noun) = (Facts::new(), "", Vec::new(), "");
    for (index, &(words, kind, after)) in found.iter().enumerate() {
        let mut note = |place: &str, what: &str, value: &str| {
            facts.push((place.to_owned(), what.replace("interior", "decor"), value.to_owned()));
        };
        match kind {
            "place" | "places" => {
                place = words;
                in_sentence.push(words);
            }
            "stop" => in_sentence.clear(),
            "noun" => noun = words,
            "best" => note(place, "best", ""),
            "exceptional" => in_sentence.iter().for_each(|place| note(place, "exceptional", "")),
            "kind" => note(place, "cuisine", words),
            "dollars" => note(place, "price", words),
            "area" => note(place, "location", words),
            _ => {
                let next =
                    found.get(index + 1).filter(|(next, kind, _)| *kind == "noun" && after[1..].starts_with(next));
                note(place, next.map_or(noun, |next| next.0), words);
            }
        }
    }
    facts.sort();
    facts
}

/// Checks that a text says each fact of a plan once, of the right place, and is well formed in the ways we can tell.
#[track_caller]
pub fn check_text(plan: &Tree, text: &str) {
    assert_eq!(facts_in(text, plan), facts_of(plan), "{plan}\n{text}");
    for sentence in text.split_inclusive(". ") {
        assert!(sentence.starts_with(char::is_uppercase), "{text}");
        for (start, _) in sentence.match_indices("which ") {
            assert!(
                sentence[..start].ends_with(", ") && sentence[start..].contains(", "),
                "a comma is missing in: {text}"
            );
        }
        // These verbs cannot take what "has" takes.
        let mut clauses =
            sentence.split(", and ").flat_map(|clause| clause.split(" but ")).flat_map(|it| it.split(", it "));
        assert!(!clauses.any(|clause| clause.contains("dollars and ") && !clause.contains(" has ")), "{text}");
    }
    let words: Vec<&str> = text.split(' ').collect();
    assert!(text.ends_with('.') && words.windows(2).all(|pair| pair[0] != pair[1]), "{text}");
}

#[test]
fn the_reader_notices_a_pronoun_that_points_at_the_wrong_place() {
    let plan =
        Tree::parse_plan("food(place=Ash, level=good), food(place=Elm, level=poor), price(place=Ash, dollars=9)")
            .unwrap();
    assert_eq!(facts_in("Ash has good food. It costs 9 dollars. The food at Elm is poor.", &plan), facts_of(&plan));
    assert_ne!(facts_in("Ash has good food. The food at Elm is poor. It costs 9 dollars.", &plan), facts_of(&plan));
}
