//! WebNLG, original or enriched: an `<entry>` with a `<modifiedtripleset>` and a `<lex>` for each text.

use sentplan_tree::{Tree, field};

use super::collector::{Collector, Draft, Wanted};
use crate::fault::{Fault, Flaw};
use crate::text::{excerpt, tidy};
use crate::xml::Element;

pub(super) const RECORD: &str = "entry";

/// Reads the entries of one file. Some files have each text in several languages, of which a model learns one.
#[derive(Default)]
pub(super) struct Entries {
    /// The first language that a text was said to be in.
    language: Option<String>,
}

impl Entries {
    pub fn read(&mut self, entry: &Element, collector: &mut Collector<'_>) -> Result<(), Fault> {
        let mut draft = match plan(entry) {
            Ok(plan) => Draft::new(entry.offset, plan),
            Err(flaw) => return collector.push(Err(flaw)),
        };
        draft.metadata.extend(entry.attributes.iter().cloned());
        // The published files have some blank <lex> elements beside the real ones.
        let is_filled = |lex: &&Element| !text(lex).is_ok_and(|text| text.is_empty());
        let mut texts: Vec<_> = entry.named("lex").filter(is_filled).collect();
        if collector.wanted == Wanted::Plans || texts.is_empty() {
            return collector.push(Ok(draft));
        }
        if let Some(wanted) = collector.layout.language.as_deref().map(primary_language) {
            texts.retain(|lex| language(lex).is_none_or(|language| language == wanted));
            if texts.is_empty() {
                return collector.push(Err(entry.flaw(format!("this <entry> has no text in the language `{wanted}`"))));
            }
        }
        texts.into_iter().try_for_each(|lex| {
            self.check_language(lex).map_err(|flaw| collector.source.fault(flaw))?;
            collector.push(text(lex).map(|text| {
                let mut draft = Draft { offset: lex.offset, ..draft.clone() };
                draft.example.text = Some(text);
                draft.metadata.extend(lex.attributes.iter().cloned());
                draft
            }))
        })
    }

    fn check_language(&mut self, lex: &Element) -> Result<(), Flaw> {
        let Some(language) = language(lex) else { return Ok(()) };
        let first = self.language.get_or_insert_with(|| language.clone());
        if *first == language {
            return Ok(());
        }
        let (first, second) = (excerpt(first), excerpt(&language));
        Err(lex
            .flaw(format!("the file has texts in {first} and in {second}; choose the model's language (--language)")))
    }
}

fn text(lex: &Element) -> Result<String, Flaw> {
    lex.child("text")?.unwrap_or(lex).only_text()
}

fn language(lex: &Element) -> Option<String> {
    lex.attribute("lang").or(lex.attribute("xml:lang")).filter(|tag| !tag.is_empty()).map(primary_language)
}

/// `pt`, of `pt-BR`.
fn primary_language(tag: &str) -> String {
    tag.split(['-', '_']).next().unwrap_or(tag).to_lowercase()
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
/// two names apart. One that gives a figure's unit is kept, as is one inside a quoted literal.
fn display_form(spelling: &str) -> String {
    let is_annotation = |after: &str| after.is_empty() || after.starts_with(['@', '^', '(']);
    let quoted = spelling.strip_prefix('"').and_then(|inside| inside.rsplit_once('"'));
    let bare = match quoted {
        Some((literal, after)) if is_annotation(after.trim_start()) => literal,
        _ => {
            let name = spelling.strip_suffix("@en").unwrap_or(spelling);
            let before = name.strip_suffix(')').and_then(|name| Some(name.rsplit_once('(')?.0));
            before.filter(|before| before.contains(char::is_alphabetic)).unwrap_or(name)
        }
    };
    tidy(&bare.replace('_', " "))
}
