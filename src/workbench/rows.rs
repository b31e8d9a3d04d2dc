//! `POST /rows` says each row of a file, or else the model's first examples. It answers with a header, and then with the
//! rows in batches. The page sends the file each time, so the server keeps nothing for it.

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::response::Response;
use futures_util::{Stream, StreamExt, TryFutureExt, future, stream};
use http::HeaderMap;
use prost::Message;
use sentplan_formats::{Fault, PlanRows, Record};
use serde::Deserialize;
use serde_json::{Value, json};
use tonic::{Code, Status};

use super::exchange::{Caller, Planner, answer, split_files};
use crate::proto::{self, GenerateInput, Output, OutputForm, Trust, plan::Form};
use crate::spreadsheet::outputs;
use crate::threads;
use crate::wire::{self, CHUNK_BYTES, Invalid, MAX_BATCH};

/// The first batch is small, so that its rows show at once.
const FIRST_BATCH: usize = 100;

/// The first line of the request, which the file follows.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Request {
    model: String,
    /// Without one, the rows are the model's examples.
    file_name: Option<String>,
    sheet: Option<String>,
    draft_rule_file: Option<String>,
    answer: Answer,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    /// The rows, and their texts.
    Rows,
    /// Only the texts.
    Texts,
    /// What `generate --trust approved --output csv` writes.
    Approved,
}

struct Row {
    /// Its line in its file, or the id of its example.
    number: usize,
    cells: Vec<String>,
    /// The plan, in notation, and its context, or why the row cannot be read.
    input: Result<GenerateInput, String>,
}

/// What all batches of one request share.
struct Saying {
    caller: Caller,
    request: Request,
    revision: i64,
}

pub async fn say(State(planner): State<Planner>, headers: HeaderMap, body: Body) -> Response {
    answer(future::ready(start(Caller::new(planner, &headers), body).await).try_flatten_stream())
}

async fn start(caller: Caller, body: Body) -> Result<impl Stream<Item = Result<Value, Status>>, Status> {
    let (request, file): (Request, _) = split_files(caller.read("BatchGenerate", body).await?)?;
    let get = caller.request(proto::GetModelRequest { model: request.model.clone() });
    let model = caller.client().get_model(get).await?.into_inner().model.unwrap_or_default();
    let (columns, rows) = match request.file_name.clone() {
        Some(name) => read_file(name, request.sheet.as_deref(), file, &model.settings.unwrap_or_default()).await?,
        None => (vec!["plan".to_owned()], read_examples(&caller, model.name).await?),
    };
    let header = json!({ "header": { "columns": columns, "total": rows.len() }, "csv": outputs::header(&columns) });
    let saying = Saying { caller, request, revision: model.revision };
    let batches = stream::try_unfold((saying, batches(rows).into_iter()), async |(saying, mut batches)| {
        let Some(rows) = batches.next() else { return Ok(None) };
        Ok(Some((saying.say(rows).await?, (saying, batches))))
    });
    Ok(stream::once(future::ok(header)).chain(batches))
}

async fn read_file(
    name: String,
    sheet: Option<&str>,
    file: Bytes,
    settings: &proto::Settings,
) -> Result<(Vec<String>, Vec<Row>), Status> {
    let layout = wire::layout(&[], settings).in_sheet(sheet).keeping_cells();
    let row = |(record, cells): (Result<Record, Fault>, _)| match record {
        Ok(Record { example, line, .. }) => {
            let plan = Some(proto::Plan { form: Some(Form::Notation(example.plan.to_string())) });
            Row { number: line, cells, input: Ok(GenerateInput { plan, context: example.context }) }
        }
        Err(fault) => Row { number: fault.line.unwrap_or_default(), cells, input: Err(fault.to_string()) },
    };
    threads::blocking(move || {
        let rows = layout.parse_plan_rows(&name, &file).map_err(|fault| Invalid(fault.to_string()))?;
        let PlanRows { plans, header, cells, .. } = rows;
        Ok((header, plans.into_iter().zip(cells).map(row).collect()))
    })
    .await
}

/// A replica holds none.
async fn read_examples(caller: &Caller, model: String) -> Result<Vec<Row>, Status> {
    let list = proto::ListExamplesRequest { model, page_size: MAX_BATCH as i32, ..Default::default() };
    let examples = match caller.client().list_examples(caller.request(list)).await {
        Err(status) if proto::Error::from(&status).reason == "READ_ONLY_REPLICA" => Vec::new(),
        page => page?.into_inner().examples,
    };
    let row = |proto::Example { id, plan, context, .. }| {
        let input = GenerateInput { plan, context };
        Row { number: id as usize, cells: vec![notation(&input).to_owned()], input: Ok(input) }
    };
    Ok(examples.into_iter().map(row).collect())
}

fn notation(input: &GenerateInput) -> &str {
    match input.plan.as_ref().and_then(|plan| plan.form.as_ref()) {
        Some(Form::Notation(notation)) => notation,
        _ => "",
    }
}

/// Each fits in one call.
fn batches(rows: Vec<Row>) -> Vec<Vec<Row>> {
    let (mut batches, mut bytes) = (Vec::<Vec<Row>>::new(), 0);
    for row in rows {
        let (size, most) = (row.input.as_ref().map_or(0, Message::encoded_len), [FIRST_BATCH, MAX_BATCH]);
        let most = most[usize::from(batches.len() > 1)];
        bytes += size;
        match batches.last_mut().filter(|batch| batch.len() < most && bytes <= CHUNK_BYTES) {
            Some(batch) => batch.push(row),
            None => {
                batches.push(vec![row]);
                bytes = size;
            }
        }
    }
    batches
}

impl Saying {
    async fn say(&self, rows: Vec<Row>) -> Result<Value, Status> {
        let results = match self.generate(&rows, OutputForm::Text).await {
            Err(status) if self.can_do_without(&proto::Error::from(&status)) => None,
            results => Some(results?),
        };
        let lacks_realizer = |result: &proto::GenerateResult| result.error.iter().any(|it| self.can_do_without(it));
        let mut results = match results.filter(|results| !results.iter().any(lacks_realizer)) {
            Some(results) => results.into_iter(),
            None => self.generate(&rows, OutputForm::LogicalForm).await?.into_iter(),
        };
        let outcomes = Vec::from_iter(rows.iter().map(|row| {
            row.input.as_ref().map_err(String::clone)?;
            let proto::GenerateResult { outputs, error } = results.next().unwrap_or_default();
            outputs.into_iter().next().ok_or_else(|| error.unwrap_or_default().message)
        }));
        let texts = || Vec::from_iter(outcomes.iter().map(text_json));
        Ok(match self.request.answer {
            Answer::Rows => json!({ "texts": texts(), "rows": Vec::from_iter(rows.iter().map(row_json)) }),
            Answer::Texts => json!({ "texts": texts() }),
            Answer::Approved => {
                let lines = rows
                    .iter()
                    .zip(&outcomes)
                    .map(|(row, it)| outputs::row(&row.cells, it.as_ref().map_err(|it| &**it)));
                json!({ "csv": String::from_iter(lines), "saidCount": outcomes.iter().flatten().count() })
            }
        })
    }

    /// Without a realizer, the list can still show which rows have a logical form.
    fn can_do_without(&self, error: &proto::Error) -> bool {
        error.reason == "NO_REALIZER" && self.request.answer != Answer::Approved
    }

    async fn generate(&self, rows: &[Row], form: OutputForm) -> Result<Vec<proto::GenerateResult>, Status> {
        let Request { model, draft_rule_file, answer, .. } = &self.request;
        let mut options = proto::GenerateOptions { form: form.into(), skip_details: true, ..Default::default() };
        options.set_trust(if *answer == Answer::Approved { Trust::Approved } else { Trust::Unspecified });
        let request = proto::BatchGenerateRequest {
            model: model.clone(),
            inputs: rows.iter().filter_map(|row| row.input.clone().ok()).collect(),
            options: Some(options),
            draft_rule_file: draft_rule_file.clone(),
        };
        let response = self.caller.client().batch_generate(self.caller.request(request)).await?.into_inner();
        if response.revision != self.revision {
            let message = "the model changed while its rows were said: try again";
            return Err(wire::status(Code::Aborted, "REVISION_CHANGED", message, []));
        }
        Ok(response.results)
    }
}

fn row_json(Row { number, cells, input }: &Row) -> Value {
    let input = input.as_ref().ok();
    json!({ "number": number, "cells": cells, "plan": input.map(notation), "context": input.map(|it| &it.context) })
}

fn text_json(outcome: &Result<Output, String>) -> Value {
    match outcome {
        Ok(output) => json!({ "text": output.text, "trust": output.trust().as_str_name(), "doubt": output.doubt }),
        Err(error) => json!({ "error": error }),
    }
}
