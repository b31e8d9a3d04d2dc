//! `POST /rows` says each row of a file. It answers with the columns, and then with the rows in batches.
//!
//! Each comes with its line of CSV, so that what the page downloads is what `generate --output csv` writes.

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::response::Response;
use futures_util::{Stream, StreamExt, TryFutureExt, future, stream};
use http::HeaderMap;
use prost::Message;
use prost_reflect::DynamicMessage;
use sentplan_formats::{Fault, PlanRows, Record};
use serde::Deserialize;
use serde_json::{Value, json};
use tonic::Status;

use super::exchange::{Caller, Planner, answer, split_files, to_json};
use crate::proto::{self, OutputForm};
use crate::spreadsheet::outputs;
use crate::threads::{self, bug};
use crate::wire::{self, Invalid};

/// Small enough for the first rows to show at once.
const BATCH: usize = 50;

/// The first line of the request, which the file follows.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Request {
    model: String,
    file_name: String,
    /// If there are none, the model's own are used.
    fields: Vec<String>,
}

type Row = (Result<Record, Fault>, Vec<String>);

pub async fn say(State(planner): State<Planner>, headers: HeaderMap, body: Body) -> Response {
    answer(future::ready(start(Caller::new(planner, &headers), body).await).try_flatten_stream())
}

async fn start(caller: Caller, body: Body) -> Result<impl Stream<Item = Result<Value, Status>>, Status> {
    let (Request { model, file_name, fields }, file) = split_files(caller.read("BatchGenerate", body).await?)?;
    let described = caller.client().get_model(caller.request(proto::GetModelRequest { model: model.clone() })).await?;
    let settings = described.into_inner().model.and_then(|model| model.settings).unwrap_or_default();
    let layout = wire::layout(&fields, &settings).keeping_cells();
    let read = move || layout.parse_plan_rows(&file_name, &file).map_err(|fault| Invalid(fault.to_string()).into());
    let PlanRows { plans, header, cells, .. } = threads::blocking(read).await?;

    let columns = json!({ "columns": header, "total": plans.len(), "csv": outputs::header(&header) });
    let batches = stream::iter(plans.into_iter().zip(cells)).chunks(BATCH);
    let said = batches.then(move |rows| say_batch(caller.clone(), model.clone(), rows));
    Ok(stream::once(future::ok(columns)).chain(said))
}

async fn say_batch(caller: Caller, model: String, rows: Vec<Row>) -> Result<Value, Status> {
    let inputs = rows.iter().filter_map(|(record, _)| record.as_ref().ok()).map(|Record { example, .. }| {
        proto::GenerateInput { plan: Some((&example.plan).into()), context: example.context.clone() }
    });
    let options = Some(proto::GenerateOptions { form: OutputForm::Text.into(), ..Default::default() });
    let request = proto::BatchGenerateRequest { model, inputs: inputs.collect(), options, ..Default::default() };
    let mut results = caller.client().batch_generate(caller.request(request)).await?.into_inner().results.into_iter();

    let present = |(record, cells): Row| {
        let outcome = record.as_ref().map_err(Fault::to_string).and_then(|_| {
            let proto::GenerateResult { outputs, error } = results.next().unwrap_or_default();
            outputs.into_iter().next().ok_or_else(|| error.unwrap_or_default().message)
        });
        let outcome = outcome.as_ref().map_err(String::as_str);
        let example = record.as_ref().ok().map(|record| &record.example);
        Ok(json!({
            "cells": cells,
            "plan": example.map(|example| example.plan.to_string()),
            "context": example.map(|example| &example.context),
            "output": outcome.ok().map(|output| output_json(&caller.planner, output)).transpose()?,
            "error": outcome.err(),
            "csv": outputs::row(&cells, outcome),
        }))
    };
    Ok(json!({ "rows": rows.into_iter().map(present).collect::<Result<Vec<_>, Status>>()? }))
}

/// Without the parts that are large and of no use in a table.
fn output_json(planner: &Planner, output: &proto::Output) -> Result<Value, Status> {
    let brief = proto::Output { values: Vec::new(), discourse: None, ..output.clone() };
    let kind = planner.contract.get_message_by_name("sentplan.v1.Output").ok_or_else(bug)?;
    to_json(&DynamicMessage::decode(kind, Bytes::from(brief.encode_to_vec())).map_err(|_| bug())?)
}
