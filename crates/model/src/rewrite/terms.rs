//! Wordings as sequences of words and values, by which they are compared whatever their case, marks and forms.

use sentplan_rules::Segment;
use sentplan_rules::source::names;
use unicode_segmentation::UnicodeSegmentation;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// In lower case.
    Word(String),
    /// A slot in any form, or a site that is handed a value: the names that it reads.
    Value(Vec<String>),
    /// A site without an argument: its position among the segments.
    Site(usize),
}

/// The words of a text, in lower case. An apostrophe ends a word.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.unicode_words().flat_map(|word| word.split(['\'', '’'])).map(str::to_lowercase)
}

/// What the filters `a` and `possessive` write is left out, so `{firm}'s`, `{firm}'` and `{firm|possessive}` are alike.
pub fn terms(segments: &[Segment]) -> Vec<Term> {
    let mut terms = Vec::new();
    for (at, segment) in segments.iter().enumerate() {
        match segment {
            Segment::Words(text) => {
                let is_clitic = at > 0 && (text.starts_with("'s") || text.starts_with("’s"));
                terms.extend(words(text).skip(is_clitic.into()).map(Term::Word));
            }
            Segment::Slot(source) | Segment::Site { argument: Some(source), .. } => {
                terms.pop_if(|last| matches!(last, Term::Word(word) if word == "a" || word == "an"));
                let mut names = names(source);
                names.sort();
                terms.push(Term::Value(names));
            }
            Segment::Site { .. } => terms.push(Term::Site(at)),
        }
    }
    terms
}
