//! `POST /outline` writes edits of single wordings into a rule file, and lists the wordings with their places.
//!
//! It goes by the TOML alone, so that a file with mistakes can still be shown and mended. Comments and layout are kept.

use std::collections::HashMap;

use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use futures_util::stream;
use http::HeaderMap;
use serde::{Deserialize, Serialize};
use toml_edit::{Array, Document, DocumentMut, InlineTable, Item, Table, TableLike, Value};
use tonic::Status;

use super::exchange::{Caller, Planner, answer, from_json};
use crate::threads;

/// What the learner found out about a wording, which no longer holds once a person has changed it.
const EVIDENCE: [&str; 4] = ["doubt", "reason", "examples", "back_off"];

#[derive(Deserialize)]
struct Request {
    text: String,
    edits: Vec<Edit>,
}

/// A wording, as far as the page edits it.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Wording {
    rule: String,
    /// Its position in its rule before any edit. One past the end is that of an added wording.
    index: usize,
    plan: String,
    say: String,
    /// Whether `say` is a logical form.
    is_form: bool,
    when: String,
    says: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Edit {
    #[serde(flatten)]
    wording: Wording,
    is_removed: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    #[serde(flatten)]
    wording: Wording,
    doubt: Option<f64>,
    reason: String,
    /// From 1, in the edited text. A column counts characters.
    line: usize,
    column: usize,
    last_line: usize,
}

#[derive(Serialize)]
struct Outline {
    text: String,
    /// `None` if the text is not TOML.
    wordings: Option<Vec<Listed>>,
}

/// For each edited rule, the index that each of its wordings had before the edits.
type Indexes = HashMap<String, Vec<usize>>;

pub async fn outline(State(planner): State<Planner>, headers: HeaderMap, body: Body) -> Response {
    let outline = async move {
        let request = from_json(&Caller::new(planner, &headers).read("CheckRuleFile", body).await?)?;
        threads::blocking(move || Outline::new(request)).await
    };
    answer(stream::once(outline))
}

impl Outline {
    fn new(Request { mut text, mut edits }: Request) -> Result<Self, Status> {
        let mut indexes = Indexes::new();
        if !edits.is_empty() {
            let misfit = || Status::invalid_argument("the edits do not fit the rule file: edit it as a file");
            let mut document: DocumentMut = text.parse().map_err(|_| misfit())?;
            edits.sort_by_key(|edit| edit.wording.index);
            edits.iter().try_for_each(|edit| edit.apply(&mut document, &mut indexes)).ok_or_else(misfit)?;
            text = document.to_string();
        }
        let wordings = Document::parse(&*text).ok().map(|document| list(&document, &indexes));
        Ok(Self { text, wordings })
    }
}

/// The wordings of a rule, whether it is an array or a series of `[[rules.Name]]`.
fn wordings(rule: &Item) -> impl Iterator<Item = &Item> {
    (0..).map_while(|position: usize| rule.get(position))
}

impl Edit {
    fn apply(&self, document: &mut DocumentMut, indexes: &mut Indexes) -> Option<()> {
        let rule = document.get_mut("rules")?.as_table_like_mut()?.get_mut(&self.wording.rule)?;
        let indexes = indexes.entry(self.wording.rule.clone()).or_insert_with(|| (0..wordings(rule).count()).collect());
        let position = indexes.iter().position(|&index| index == self.wording.index).unwrap_or(indexes.len());
        if position == indexes.len() {
            indexes.push(self.wording.index);
            append(rule)?;
        }
        if !self.is_removed {
            return self.wording.write(rule.get_mut(position)?);
        }
        indexes.remove(position);
        match rule {
            Item::ArrayOfTables(tables) => _ = tables.remove(position),
            array => _ = array.as_array_mut()?.remove(position),
        }
        Some(())
    }
}

/// Adds an empty wording on a line of its own.
fn append(rule: &mut Item) -> Option<()> {
    match rule {
        Item::ArrayOfTables(tables) => tables.push(Table::new()),
        array => array.as_array_mut()?.push_formatted(Value::from("").decorated("\n  ", "")),
    }
    Some(())
}

impl Wording {
    fn write(&self, item: &mut Item) -> Option<()> {
        if let Item::Value(plain @ Value::String(_)) = item {
            let decor = plain.decor().clone();
            *plain = InlineTable::new().into();
            *plain.decor_mut() = decor;
        }
        let table = item.as_table_like_mut()?;
        let given = |text: &str| (!text.is_empty()).then(|| Value::from(text));
        let fields = [
            ("plan", given(&self.plan)),
            (if self.is_form { "lf" } else { "say" }, Some(Value::from(&self.say))),
            ("when", given(&self.when)),
            ("says", (!self.says.is_empty()).then(|| Array::from_iter(&self.says).into())),
        ];
        for (key, value) in fields.into_iter().chain(EVIDENCE.map(|key| (key, None))) {
            match value {
                Some(value) => table.insert(key, value.into()),
                None => table.remove(key),
            };
        }
        item.as_inline_table_mut().map(InlineTable::fmt);
        Some(())
    }

    fn read(rule: &str, index: usize, item: &Item) -> Self {
        let says = item.get("says").and_then(Item::as_array).into_iter().flatten().filter_map(Value::as_str);
        let is_form = item.get("lf").is_some();
        Self {
            rule: rule.to_owned(),
            index,
            plan: text_at(item, "plan"),
            say: item.as_str().map_or_else(|| text_at(item, if is_form { "lf" } else { "say" }), str::to_owned),
            is_form,
            when: text_at(item, "when"),
            says: says.map(str::to_owned).collect(),
        }
    }
}

fn text_at(item: &Item, key: &str) -> String {
    item.get(key).and_then(Item::as_str).unwrap_or_default().to_owned()
}

fn list(document: &Document<&str>, indexes: &Indexes) -> Vec<Listed> {
    let text = document.raw();
    let line_starts = Vec::from_iter([0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)));
    let line_of = |byte: usize| line_starts.partition_point(|&start| start <= byte);
    let mut listed = Vec::new();
    for (name, rule) in document.get("rules").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter) {
        for (position, item) in wordings(rule).enumerate() {
            let index = indexes.get(name).and_then(|indexes| indexes.get(position)).map_or(position, |&index| index);
            let span = item.span().unwrap_or_default();
            // The span of a `[[rules.Name]]` may be that of its header alone.
            let values = item.as_table_like().into_iter().flat_map(TableLike::iter);
            let end = values.filter_map(|(_, value)| value.span()).fold(span.end, |end, value| end.max(value.end));
            let line = line_of(span.start);
            listed.push(Listed {
                wording: Wording::read(name, index, item),
                doubt: item.get("doubt").and_then(|it| it.as_float().or(it.as_integer().map(|whole| whole as f64))),
                reason: text_at(item, "reason"),
                line,
                column: text[line_starts[line - 1]..span.start].chars().count() + 1,
                last_line: line_of(end),
            });
        }
    }
    listed
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const FILE: &str = r#"[rules]
Text = ["é {Moved}.", "{Flat}"]
Moved = [
  # Most common.
  { say = "rose", when = "change > 0", weight = 2, doubt = 0.1, examples = [1, 2] },
  "moved",
]

[[rules.Flat]]
say = "flat"
doubt = 0
"#;

    fn edited(text: &str, edits: serde_json::Value) -> Result<Outline, Status> {
        Outline::new(serde_json::from_value(json!({ "text": text, "edits": edits })).unwrap())
    }

    /// Each wording as `rule index say line:column-last_line`.
    fn places(outline: Outline) -> Vec<String> {
        let place = |Listed { wording: Wording { rule, index, say, .. }, line, column, last_line, .. }| {
            format!("{rule} {index} {say} {line}:{column}-{last_line}")
        };
        outline.wordings.unwrap().into_iter().map(place).collect()
    }

    #[test]
    fn wordings_are_found_in_any_layout() {
        let expected = [
            "Text 0 é {Moved}. 2:9-2",
            "Text 1 {Flat} 2:23-2",
            "Moved 0 rose 5:3-5",
            "Moved 1 moved 6:3-6",
            "Flat 0 flat 9:1-11",
        ];
        assert_eq!(places(edited(FILE, json!([])).unwrap()), expected);
        assert!(edited("[rules", json!([])).unwrap().wordings.is_none());
    }

    #[test]
    fn an_edit_keeps_comments_and_weights_and_drops_the_evidence() {
        let edits = json!([{ "rule": "Moved", "index": 0, "say": "\"soared\"" }, { "rule": "Flat", "index": 0, "say": "level" }]);
        let text = edited(FILE, edits).unwrap().text;
        assert!(text.contains("  # Most common.\n  { say = '\"soared\"', weight = 2 },\n  \"moved\",\n"), "{text}");
        assert!(text.ends_with("[[rules.Flat]]\nsay = \"level\"\n"), "{text}");
    }

    #[test]
    fn indexes_stay_those_of_the_unedited_file() {
        let edits = json!([
            { "rule": "Moved", "index": 3, "say": "fell" },
            { "rule": "Moved", "index": 2, "isRemoved": true },
            { "rule": "Moved", "index": 0, "isRemoved": true },
        ]);
        assert_eq!(places(edited(FILE, edits).unwrap())[2..4], ["Moved 1 moved 4:3-4", "Moved 3 fell 5:3-5"]);
        assert!(edited(FILE, json!([{ "rule": "Unknown", "index": 0 }])).is_err());
    }
}
