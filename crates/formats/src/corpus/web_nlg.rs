//! WebNLG, original or enriched: an `<entry>` with a `<modifiedtripleset>` and a `<lex>` for each text.

use sentplan_tree::{Tree, field};

use super::collector::{Collector, Draft, Wanted};
use crate::fault::{Fault, Flaw};
use crate::text::{excerpt, tidy};
use crate::xml::Element;

pub(super) const RECORD: &str = "entry";

pub(super) fn read(entry: &Element, collector: &mut Collector<'_>) -> Result<(), Fault> {
    let mut draft = match plan(entry) {
        Ok(plan) => Draft::new(entry.offset, plan),
        Err(flaw) => return collector.push(Err(flaw)),
    };
    draft.metadata.extend(entry.attributes.iter().cloned());
    if collector.wanted == Wanted::Plans {
        return collector.push(Ok(draft));
    }
    // The published files have some blank <lex> elements beside the real ones.
    let texts = entry.named("lex").map(|lex| (lex, lex.child("text").and_then(|text| text.unwrap_or(lex).only_text())));
    let mut texts = texts.filter(|(_, text)| !text.as_ref().is_ok_and(String::is_empty)).peekable();
    if texts.peek().is_none() {
        return collector.push(Ok(draft));
    }
    texts.try_for_each(|(lex, text)| {
        collector.push(text.map(|text| {
            let mut draft = Draft { offset: lex.offset, ..draft.clone() };
            draft.example.text = Some(text);
            draft.metadata.extend(lex.attributes.iter().cloned());
            draft
        }))
    })
}

fn plan(entry: &Element) -> Result<Tree, Flaw> {
    let set = entry.child("modifiedtripleset")?.filter(|set| !set.children.is_empty());
    let set = set.ok_or_else(|| entry.flaw("this <entry> has no <modifiedtripleset> with triples in it"))?;
    let triples = set.only_children()?.iter().map(|triple| {
        let text = triple.only_text()?;
        match text.splitn(3, " | ").collect::<Vec<_>>()[..] {
            [subject, predicate, object] => {
                Ok(Tree::node(predicate, vec![value(subject).with_key("subject"), value(object).with_key("object")]))
            }
            _ => Err(triple.flaw(format!("expected `subject | predicate | object`, found {}", excerpt(&text)))),
        }
    });
    Ok(Tree::list(vec![Tree::group(triples.collect::<Result<_, _>>()?)]))
}

fn value(spelling: &str) -> Tree {
    match display_form(spelling) {
        text if text == spelling || text.is_empty() => Tree::value(spelling),
        text => Tree::value(spelling).with_field(field::TEXT, text),
    }
}

/// A value without RDF's quotes, language and datatype, without underscores, and without the parenthesis that tells
/// two names apart or gives a unit. A parenthesis inside a quoted literal is part of it.
fn display_form(spelling: &str) -> String {
    let is_annotation = |after: &str| after.is_empty() || after.starts_with(['@', '^', '(']);
    let quoted = spelling.strip_prefix('"').and_then(|inside| inside.rsplit_once('"'));
    let bare = match quoted {
        Some((literal, after)) if is_annotation(after.trim_start()) => literal,
        _ => {
            let name = spelling.strip_suffix("@en").unwrap_or(spelling);
            name.strip_suffix(')').and_then(|name| name.rsplit_once('(')).map_or(name, |(name, _)| name)
        }
    };
    tidy(&bare.replace('_', " "))
}
