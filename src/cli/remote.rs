//! A model on a server, as the commands use one.

use std::path::{Path, PathBuf};

use anyhow::Context;
use sentplan_store::ModelFile;
use sentplan_tree::Entities;
use tonic::Status;
use tonic_types::StatusExt;

use super::host::Added;
use super::input::{self, Tolerance};
use super::print;
use crate::client::{self, Connection};
use crate::proto::add_example_result::Result as Outcome;
use crate::proto::planner_service_client::PlannerServiceClient;
use crate::wire::{self, Annotated};
use crate::{corpus, proto};

pub type Client = PlannerServiceClient<Connection>;

#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Server options")]
pub struct RemoteOptions {
    /// Use the planner at HOST:PORT or https://HOST:PORT. MODEL is then the name of a model there
    #[arg(long, env = "SENTPLAN_SERVER", value_name = "ADDRESS", global = true)]
    server: Option<String>,

    /// The server's bearer token
    #[arg(long, env = "SENTPLAN_TOKEN", hide_env_values = true, value_name = "TOKEN", global = true)]
    token: Option<String>,

    /// Reach the server over TLS, trusting only this PEM certificate authority
    #[arg(long, env = "SENTPLAN_CA", value_name = "FILE", global = true)]
    ca: Option<PathBuf>,
}

impl RemoteOptions {
    /// `None` without `--server`.
    pub fn client(&self) -> anyhow::Result<Option<Client>> {
        let Some(address) = &self.server else { return Ok(None) };
        let connection = client::connect(address, self.token.as_deref().map(str::trim), self.ca.as_deref())?;
        Ok(Some(Client::new(connection).max_decoding_message_size(usize::MAX)))
    }

    /// `None` without `--server`, when `model` is a file.
    pub fn model(&self, model: &Path) -> anyhow::Result<Option<RemoteModel>> {
        Ok(self.client()?.map(|client| RemoteModel { client, name: model.to_string_lossy().into_owned() }))
    }
}

/// The `reason` of a status that sentplan made.
pub fn reason(status: &Status) -> String {
    proto::Error::from(status).reason
}

/// The items of every page. `page` takes a page's token, and gives its items and the next page's token.
pub async fn all_pages<T>(
    mut page: impl AsyncFnMut(String) -> Result<(Vec<T>, String), Status>,
) -> Result<Vec<T>, Status> {
    let (mut all, mut token) = page(String::new()).await?;
    while !token.is_empty() {
        let (items, next) = page(token).await?;
        all.extend(items);
        token = next;
    }
    Ok(all)
}

pub fn batches_of(examples: &[Annotated]) -> impl Iterator<Item = Vec<proto::Example>> {
    wire::batches(examples.iter().map(|(example, notes)| wire::example_to_send(example, notes)))
}

pub struct RemoteModel {
    pub client: Client,
    pub name: String,
}

impl RemoteModel {
    pub async fn describe(&mut self) -> Result<proto::Model, Status> {
        let answer = self.client.get_model(proto::GetModelRequest { model: self.name.clone() }).await?;
        Ok(answer.into_inner().model.unwrap_or_default())
    }

    pub async fn report(&mut self) -> Result<proto::Report, Status> {
        let answer = self.client.get_report(proto::GetReportRequest { model: self.name.clone() }).await?;
        Ok(answer.into_inner().report.unwrap_or_default())
    }

    pub async fn delete(&mut self) -> Result<(), Status> {
        let request = proto::DeleteModelRequest { model: self.name.clone(), allow_missing: false };
        self.client.delete_model(request).await.map(drop)
    }

    pub async fn export(&mut self) -> anyhow::Result<ModelFile> {
        let request = proto::ExportModelRequest { model: self.name.clone() };
        let (mut parts, mut bytes) = (self.client.export_model(request).await?.into_inner(), Vec::new());
        while let Some(part) = parts.message().await? {
            bytes.extend(part.chunk);
        }
        ModelFile::from_bytes(bytes).context("cannot use what the server sent")
    }

    /// Sends entities and examples in batches, and returns what was stored, also on a failure.
    pub async fn add(
        &mut self,
        entities: &Entities,
        examples: &[Annotated],
        tolerance: Tolerance,
    ) -> (Added, anyhow::Result<()>) {
        let (mut stored, mut refused) = (Added::default(), Vec::new());
        let sending = async {
            for entities in wire::batches(entities.iter().map(wire::entity_to_wire)) {
                self.client
                    .put_entities(proto::PutEntitiesRequest { model: self.name.clone(), entities, merge_fields: true })
                    .await?;
            }
            for batch in batches_of(examples) {
                let size = batch.len();
                let (findings, made_worse) = self.add_batch(batch, tolerance).await?;
                stored.count += size - findings.len();
                stored.made_worse.extend(made_worse);
                refused.extend(findings);
            }
            tolerance.refused(&refused)
        };
        let outcome = sending.await;
        (stored, outcome)
    }

    /// Returns the examples that were passed over, and the earlier ones that were made worse.
    async fn add_batch(
        &mut self,
        examples: Vec<proto::Example>,
        Tolerance { skip_invalid }: Tolerance,
    ) -> anyhow::Result<(Vec<proto::Finding>, Vec<proto::ReplayedExample>)> {
        let sources: Vec<_> = examples.iter().map(|example| corpus::source(&example.metadata)).collect();
        let finding = |source: &String, message| proto::Finding { source: source.clone(), message, example_id: 0 };
        let request =
            proto::AddExamplesRequest { model: self.name.clone(), examples, skip_invalid, ..Default::default() };
        let status = match self.client.add_examples(request).await {
            Ok(answer) => {
                let proto::AddExamplesResponse { results, made_worse, .. } = answer.into_inner();
                let results = sources.iter().zip(results);
                let refused = results.filter_map(|(source, added)| match added.result? {
                    Outcome::Id(_) => None,
                    Outcome::Error(error) => Some(finding(source, error.message)),
                });
                return Ok((refused.collect(), made_worse));
            }
            Err(status) => status,
        };
        let Some(count) = proto::Error::from(&status).metadata.remove("invalid_count") else {
            return Err(status.into());
        };
        for violation in status.get_details_bad_request().into_iter().flat_map(|request| request.field_violations) {
            let position = violation.field.trim_matches(|character: char| !character.is_ascii_digit()).parse::<usize>();
            if let Some(source) = position.ok().and_then(|position| sources.get(position)) {
                print::note(print::finding(&finding(source, violation.description)));
            }
        }
        Err(input::stopped(count))
    }
}
