//! Writes examples as JSON Lines.

use std::collections::BTreeMap;

use sentplan_tree::{Context, Dialect, Example, Tree, escape_controls};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::json::JsonSpan;
use crate::text::code_point_offsets;
use crate::{OpenCcgSyntax, WriteError, write_conllu, write_openccg};

#[derive(Serialize)]
struct Line<'a> {
    plan: Box<RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lf: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conllu: Option<String>,
    #[serde(skip_serializing_if = "Context::is_empty")]
    context: &'a Context,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spans: Vec<JsonSpan>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    metadata: &'a BTreeMap<String, String>,
}

/// One line of our JSON Lines, without its line break. It reads back as the same example, with new ids in an OpenCCG
/// logical form. A phrase tree is left out, since it is derived from the text.
pub fn write_json_line(example: &Example, metadata: &BTreeMap<String, String>) -> Result<String, WriteError> {
    let sentences =
        |dialect| example.logical_form.as_ref().filter(|form| form.dialect == dialect).map(|form| &form.tree.children);
    let offsets = code_point_offsets(example.text.as_deref().unwrap_or_default());
    let code_point = |byte| offsets.partition_point(|&offset| offset < byte);
    let spans = example.spans.iter().map(|span| JsonSpan {
        label: span.label.clone(),
        start: code_point(span.bytes.start),
        end: code_point(span.bytes.end),
    });
    let line = Line {
        plan: plan(&example.plan).map_err(WriteError::new)?,
        text: example.text.as_deref(),
        lf: sentences(Dialect::OpenCcg)
            .map(|sentences| write_openccg(sentences, OpenCcgSyntax::NodeRel))
            .transpose()?,
        conllu: sentences(Dialect::Dependency).map(|sentences| write_conllu(sentences)).transpose()?,
        context: &example.context,
        spans: spans.collect(),
        metadata,
    };
    serde_json::to_string(&line).map(escape_controls).map_err(WriteError::new)
}

/// The notation is easier to read, but only JSON keeps every value's kind.
fn plan(plan: &Tree) -> serde_json::Result<Box<RawValue>> {
    if plan.descendants().any(|node| node.cell_kind().is_some()) {
        RawValue::from_string(plan.to_json())
    } else {
        to_raw_value(&plan.to_string())
    }
}
