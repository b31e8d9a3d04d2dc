//! Logical forms in a rule file.
//!
//! An `lf` wording is a template like any other. Once its slots and sites are filled, the string is read as trees, one for
//! each sentence:
//!
//! ```text
//! have:state[tense=pres, ^mood=dcl](Arg0={Subject(place)}, Arg1=food(Mod={level}))
//! ```
//!
//! | Notation | Meaning |
//! | --- | --- |
//! | `pred(Arc=child, ...)` | A predicate and its children. Commas are optional |
//! | `pred[name=value]` | A feature. With `^name`, it is kept only where the node is the root of a sentence |
//! | `pred:type` | Its semantic type |
//! | `pred#` and `@` | A node, and a reference to the nearest such node above. They may be named: `pred#a` and `@a` |
//! | `<one-of>(...)` | Structure that is no predicate |
//! | `{x.class}-np`, `"a, b"` | Slots, bare text and quoted text run together into one name |
//! | `{Noun(x)}[prep=in]` | Features, types and children may follow in any order, so a wording can add to a site |
//! | `{Clause(a)}&(Mod=x)` | What follows `&` is added to the last node so far that has a slot or a quote |
//! | `is(nsubj=it, ^, punct=~.)` | In a dependency tree, `^` is the head's place, and `~` has no space before it |

mod attachments;
mod read;
mod references;
#[cfg(test)]
mod tests;
mod words;
mod write;

use std::borrow::Cow;

use sentplan_tree::{Dialect, LogicalForm};

pub use self::attachments::Attachments;
pub use self::words::{Word, words};
pub use self::write::write;
use crate::{RuleFile, Segment, segments};

/// The characters that have a meaning outside quotes. Braces are those of slots.
const SIGNS: [char; 17] = ['(', ')', '[', ']', '<', '>', '{', '}', ',', '=', '"', ':', '#', '@', '^', '~', '&'];

/// A logical form, and where its nodes came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    /// The trees.
    pub logical_form: LogicalForm,
    /// The words of a dependency tree, in order.
    pub text: Option<String>,
    /// For each of the tree's descendants, the byte where it starts in the string that was read.
    pub offsets: Vec<usize>,
}

/// Why a string is no logical form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct FormError {
    /// The byte where the fault is.
    pub offset: usize,
    /// What is wrong.
    pub cause: String,
}

/// The dialect of a file's logical forms. Those with a head marker are dependency trees.
pub fn dialect(file: &RuleFile) -> Dialect {
    let mut forms = file.rules.values().flatten().filter(|wording| wording.is_form).peekable();
    match forms.peek().is_some() {
        false if file.attachments.is_empty() => Dialect::Phrase,
        true if !forms.any(|wording| has_head(&wording.say)) => Dialect::OpenCcg,
        _ => Dialect::Dependency,
    }
}

/// Whether a wording has the marker of a head.
pub(crate) fn has_head(template: &str) -> bool {
    read::trees(&outline(template)).is_ok_and(|trees| trees.has_head)
}

/// Writes a slot's value so that none of it is read as notation.
pub fn quote(value: &str, out: &mut String) {
    out.push('"');
    for character in value.chars() {
        out.extend(matches!(character, '"' | '\\').then_some('\\'));
        out.push(character);
    }
    out.push('"');
}

/// A predicate, an arc or a feature as a wording must spell it: in quotes only where it needs them.
pub fn name(text: &str) -> Cow<'_, str> {
    if !text.is_empty() && !text.contains(is_special) {
        return text.into();
    }
    let mut quoted = String::new();
    quote(text, &mut quoted);
    quoted.into()
}

fn is_special(character: char) -> bool {
    !character.is_ascii_alphanumeric() && (character.is_whitespace() || SIGNS.contains(&character))
}

/// Reads the string of a whole derivation.
pub fn read(dialect: Dialect, written: &str) -> Result<Form, FormError> {
    let read::Trees { mut root, .. } = read::trees(written)?;
    let offsets = root.offsets();
    if dialect == Dialect::OpenCcg {
        references::resolve(&mut root)?;
    }
    let logical_form = LogicalForm::new(dialect, root.into_tree().children);
    logical_form.tree.check_limits().map_err(|limit| FormError { offset: 0, cause: limit.to_string() })?;
    let text = (dialect == Dialect::Dependency).then(|| words(&logical_form).0);
    Ok(Form { logical_form, text, offsets })
}

/// Checks the notation of one wording. Its references may point into other wordings.
pub fn check(template: &str) -> Result<(), FormError> {
    read::trees(&outline(template)).map(drop)
}

/// A template with a plain name for each slot and site.
fn outline(template: &str) -> String {
    let plain = |segment| if let Segment::Words(words) = segment { words } else { "\"x\"".to_owned() };
    segments(template).into_iter().flatten().map(plain).collect()
}
