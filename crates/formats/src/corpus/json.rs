//! JSON Lines, one JSON array of the same records, and RNNLG's array of `[act, text, ...]` under a comment.

use std::collections::BTreeMap;

use sentplan_tree::{Example, Span, Tree};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::collector::{Collector, Draft, Wanted, too_many_records};
use super::{acts, columns, json_row};
use crate::fault::{Fault, Flaw};
use crate::limits::{MAX_RECORDS, MAX_ROW_BYTES};
use crate::text::{code_point_offsets, offset_in};
use crate::{budget, conllu, openccg};

/// The members that have a meaning. Any other is metadata.
#[derive(Deserialize)]
#[serde(expecting = "an object with \"plan\" and \"text\"")]
struct Members<'a> {
    #[serde(borrow)]
    plan: Option<&'a RawValue>,
    #[serde(alias = "mr")]
    da: Option<&'a RawValue>,
    #[serde(alias = "ref")]
    text: Option<&'a RawValue>,
    lf: Option<&'a RawValue>,
    conllu: Option<&'a RawValue>,
    context: Option<&'a RawValue>,
    spans: Option<Vec<JsonSpan>>,
    metadata: Option<&'a RawValue>,
}

const MEMBERS: [&str; 10] = ["plan", "da", "mr", "text", "ref", "lf", "conllu", "context", "spans", "metadata"];

/// It counts code points, as the API does.
#[derive(Deserialize, Serialize)]
pub(super) struct JsonSpan {
    pub label: String,
    pub start: usize,
    pub end: usize,
}

/// Whether the text opens as a record or an array of records does. No plan in the notation has `{"name":`.
pub(super) fn looks_like_json(text: &str) -> bool {
    let start: String =
        without_comments(text).chars().filter(|character| !character.is_whitespace()).take(256).collect();
    let name_and_rest = start.trim_start_matches('[').strip_prefix("{\"").and_then(|rest| rest.split_once('"'));
    let first_string = start.strip_prefix("[[\"").and_then(|rest| rest.split('"').next());
    name_and_rest.is_some_and(|(_, rest)| rest.starts_with(':')) || first_string.is_some_and(|act| act.contains('('))
}

/// Whether the text is too short to tell from the start of JSON.
pub(super) fn could_start(text: &str) -> bool {
    without_comments(text).trim_start_matches(|it: char| it.is_whitespace() || matches!(it, '[' | '{')).is_empty()
}

/// Whether the first line is a record by itself, as in JSON Lines.
pub(super) fn starts_with_whole_record(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or_default();
    first.starts_with('{') && serde_json::from_str::<IgnoredAny>(first).is_ok()
}

fn without_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    while rest.starts_with('#') {
        rest = rest.trim_start_matches(|character| character != '\n').trim_start();
    }
    rest
}

pub(super) fn read(collector: &mut Collector<'_>) -> Result<(), Fault> {
    let source = collector.source;
    let reader = Reader::new(collector);
    let body = without_comments(&source.text);
    if body.starts_with('[') {
        // These take no memory, however many there are.
        if reader.parse::<Vec<IgnoredAny>>(body).map_err(|flaw| source.fault(flaw))?.len() > MAX_RECORDS {
            return Err(too_many_records(source));
        }
        let records: Vec<&RawValue> = reader.parse(body).map_err(|flaw| source.fault(flaw))?;
        return records.into_iter().try_for_each(|record| reader.read(record.get(), collector));
    }
    // Records that are spread over several lines can be told apart only if all of them are sound JSON.
    let values = || serde_json::Deserializer::from_str(body).into_iter::<&RawValue>();
    if values().all(|value| value.is_ok()) {
        return values().flatten().try_for_each(|record| reader.read(record.get(), collector));
    }
    read_lines(collector)
}

pub(super) fn read_lines(collector: &mut Collector<'_>) -> Result<(), Fault> {
    let reader = Reader::new(collector);
    let mut lines = without_comments(reader.file).lines().map(str::trim).filter(|line| !line.is_empty());
    lines.try_for_each(|line| reader.read(line, collector))
}

/// Reads slices of `file`, and gives flaws their offsets in it.
struct Reader<'a> {
    file: &'a str,
    wanted: Wanted,
}

impl<'a> Reader<'a> {
    fn new(collector: &Collector<'a>) -> Self {
        Self { file: &collector.source.text, wanted: collector.wanted }
    }

    fn read(&self, json: &'a str, collector: &mut Collector<'_>) -> Result<(), Fault> {
        let Some(row) = json_row::read(json, offset_in(self.file, json), collector) else {
            return collector.push(self.record(json));
        };
        // A row has a header of its own, with all the fields, however few of them it fills.
        collector.spend(collector.layout.fields().iter().map(|name| budget::of_string(name)).sum())?;
        collector.push(row)
    }

    fn record(&self, json: &'a str) -> Result<Draft, Flaw> {
        if json.len() > MAX_ROW_BYTES {
            Err(self.flaw(json, format!("this record is longer than {} MiB", MAX_ROW_BYTES >> 20)))
        } else if json.starts_with('[') {
            self.rnnlg(json)
        } else {
            self.object(json)
        }
    }

    /// The third element, where there is one, is the output of RNNLG's rule-based baseline.
    fn rnnlg(&self, json: &'a str) -> Result<Draft, Flaw> {
        let elements: Vec<&RawValue> = self.parse(json)?;
        let act = elements.first().ok_or_else(|| self.flaw(json, "expected a dialogue act and a text"))?;
        let mut draft = Draft::new(offset_in(self.file, json), self.embedded(act, acts::plan)?);
        if let Some(text) = elements.get(1) {
            draft.set_text(&self.parse::<String>(text.get())?);
            draft.is_reference = true;
        }
        Ok(draft)
    }

    fn object(&self, json: &'a str) -> Result<Draft, Flaw> {
        let members: Members<'_> = self.parse(json)?;
        let plan = match (members.plan, members.da) {
            (Some(plan), _) if plan.get().starts_with('"') => self.embedded(plan, columns::notation)?,
            (Some(plan), _) => Tree::from_json(plan.get())
                .map_err(|error| Flaw::from_plan(plan.get(), error).shifted(offset_in(self.file, plan.get())))?,
            (None, Some(act)) => self.embedded(act, acts::plan)?,
            (None, None) => return Err(self.flaw(json, "this record has no \"plan\"")),
        };
        let mut draft = Draft::new(offset_in(self.file, json), plan);
        draft.is_reference = members.plan.is_none() && members.text.is_some();
        let mut others: BTreeMap<String, Option<&RawValue>> = self.parse(json)?;
        others.retain(|name, _| !MEMBERS.contains(&name.as_str()));
        match members.context {
            None => {}
            Some(context) if context.get() == "\"\"" => {}
            Some(context) if context.get().starts_with('"') => {
                draft.example.context = self.embedded(context, columns::context)?
            }
            Some(context) => {
                let entries: BTreeMap<String, Option<&RawValue>> = self.parse(context.get())?;
                if let Some(nested) = entries.values().flatten().find(|value| value.get().starts_with(['[', '{'])) {
                    return Err(self.flaw(nested.get(), "a value in a context must be a string or a number"));
                }
                draft.example.context = self.strings(entries)?;
            }
        }
        match members.metadata {
            Some(object) if object.get().starts_with('{') => others.append(&mut self.parse(object.get())?),
            other => drop(others.insert("metadata".to_owned(), other)),
        }
        draft.metadata = self.strings(others)?;
        if self.wanted == Wanted::Examples {
            self.read_output(members, &mut draft)?;
        }
        Ok(draft)
    }

    fn read_output(&self, members: Members<'a>, draft: &mut Draft) -> Result<(), Flaw> {
        let text = members.text.map(|text| self.parse::<String>(text.get())).transpose()?.unwrap_or_default();
        match members.spans.filter(|spans| !spans.is_empty()) {
            None => draft.set_text(&text),
            Some(spans) => {
                set_annotated_text(&mut draft.example, text, spans).map_err(|cause| Flaw::new(draft.offset, cause))?
            }
        }
        draft.example.logical_form = match (members.lf.filter(|lf| lf.get() != "\"\""), members.conllu) {
            (Some(_), Some(second)) => return Err(self.flaw(second.get(), "give \"lf\" or \"conllu\", not both")),
            (Some(xml), None) => Some(self.embedded(xml, openccg::from_xml)?),
            (None, Some(parse)) => Some(self.embedded(parse, conllu::logical_form)?),
            (None, None) => None,
        };
        Ok(())
    }

    /// Strings as they read, and other values as they are spelled.
    fn strings(&self, entries: BTreeMap<String, Option<&'a RawValue>>) -> Result<BTreeMap<String, String>, Flaw> {
        let present = entries.into_iter().filter_map(|(name, value)| Some((name, value?.get())));
        present
            .map(|(name, json)| Ok((name, if json.starts_with('"') { self.parse(json)? } else { json.to_owned() })))
            .collect()
    }

    /// Reads a language that is held in a JSON string.
    fn embedded<T>(&self, string: &'a RawValue, read: fn(&str) -> Result<T, Flaw>) -> Result<T, Flaw> {
        let content: String = self.parse(string.get())?;
        read(&content).map_err(|flaw| {
            let mut written = &string.get()[1..];
            for (_, character) in content.char_indices().take_while(|&(start, _)| start < flaw.offset) {
                let length = match written.as_bytes() {
                    [b'\\', b'u', ..] => 6 * character.len_utf16(),
                    [b'\\', ..] => 2,
                    _ => character.len_utf8(),
                };
                written = &written[length..];
            }
            self.flaw(written, flaw.cause)
        })
    }

    fn parse<T: Deserialize<'a>>(&self, json: &'a str) -> Result<T, Flaw> {
        serde_json::from_str(json).map_err(|error| Flaw::from_json(json, &error).shifted(offset_in(self.file, json)))
    }

    fn flaw(&self, at: &str, cause: impl ToString) -> Flaw {
        Flaw::new(offset_in(self.file, at), cause)
    }
}

/// The text is kept as it is, since tidying it would move the spans.
fn set_annotated_text(example: &mut Example, text: String, spans: Vec<JsonSpan>) -> Result<(), String> {
    let offsets = code_point_offsets(&text);
    for JsonSpan { label, start, end } in spans {
        if start > end || end >= offsets.len() {
            return Err(format!("the span {start}..{end} is not within the text's code points"));
        }
        example.spans.push(Span::new(label, offsets[start]..offsets[end]));
    }
    example.text = Some(text).filter(|text| !text.trim().is_empty());
    Ok(())
}
