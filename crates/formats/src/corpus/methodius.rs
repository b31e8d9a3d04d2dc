//! The Methodius corpus: an `<exhibit>` with a `<content-plan>`, `<logical-forms>` and a `<text>`.

use sentplan_tree::Tree;

use super::collector::{Draft, Wanted};
use crate::fault::Flaw;
use crate::openccg;
use crate::xml::Element;

pub(super) const RECORD: &str = "exhibit";

/// The attribute of an exhibit that conditions its wording.
const CONTEXT: &str = "user";

pub(super) fn draft(exhibit: &Element, wanted: Wanted) -> Result<Draft, Flaw> {
    let plan = exhibit.child("content-plan")?.ok_or_else(|| exhibit.flaw("this <exhibit> has no <content-plan>"))?;
    let mut draft = Draft::new(exhibit.offset, Tree::list(children(plan)?));
    for (name, value) in exhibit.attributes.iter().filter(|(_, value)| !value.trim().is_empty()) {
        let place = if name == CONTEXT { &mut draft.example.context } else { &mut draft.metadata };
        place.insert(name.clone(), value.trim().to_owned());
    }
    if wanted == Wanted::Examples {
        if let Some(text) = exhibit.child("text")? {
            draft.set_text(&text.only_text()?);
        }
        if let Some(forms) = exhibit.child("logical-forms")?.filter(|forms| !forms.children.is_empty()) {
            draft.example.logical_form = Some(openccg::from_elements(forms.only_children()?)?);
        }
    }
    Ok(draft)
}

fn children(parent: &Element) -> Result<Vec<Tree>, Flaw> {
    let node = |element: &Element| match element.name.as_str() {
        "rst" => Ok(Tree::node(element.required("type")?, children(element)?)),
        "fact" => Ok(Tree::node(element.required("pred")?, [arguments(element), children(element)?].concat())),
        other => Err(element.flaw(format!("expected <rst> or <fact>, found <{other}>"))),
    };
    parent.only_children()?.iter().map(node).collect()
}

/// Sorted by name, which gives `arg1`, `arg2`, `compare` however the attributes were written.
fn arguments(fact: &Element) -> Vec<Tree> {
    let filled = fact.attributes.iter().filter(|(name, value)| name != "pred" && !value.trim().is_empty());
    let mut arguments: Vec<Tree> = filled
        .map(|(name, value)| {
            if name == "arg1" && value.contains(',') {
                Tree::list(value.split(',').take(Tree::MAX_NODES).map(|member| Tree::value(member.trim())).collect())
                    .with_key(name)
            } else {
                Tree::value(value.trim()).with_key(name)
            }
        })
        .collect();
    arguments.sort_by(|left, right| left.key.cmp(&right.key));
    arguments
}
