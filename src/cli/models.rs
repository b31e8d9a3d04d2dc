//! `sentplan models`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::model_file::{self, Opened};
use super::print::{self, variant};
use super::remote::{self, Client, RemoteModel, RemoteOptions};
use super::settings::SettingsOptions;
use crate::{proto, wire};

/// List and manage the models of a server, or describe a model file
#[derive(clap::Args)]
#[command(after_help = "Without a command, it lists the server's models.

Examples:
  sentplan models --server localhost:50051
  sentplan models show my.model")]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,

    #[command(flatten)]
    remote: RemoteOptions,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Describe a model, in a file or on a server, and say what it has understood of its examples
    #[command(after_help = "Example:\n  sentplan models show my.model")]
    Show {
        /// The model to describe
        model: PathBuf,
    },
    /// Change a model's settings. Train it again afterwards
    #[command(after_help = "Example:\n  sentplan models update prices --silent id --server localhost:50051")]
    Update {
        /// The model's name
        model: String,
        /// The columns of a spreadsheet that make each row's plan. An empty string takes them back
        #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
        fields: Vec<String>,
        #[command(flatten)]
        settings: Box<SettingsOptions>,
    },
    /// Copy a model under a new name
    #[command(after_help = "Example:\n  sentplan models copy prices prices-draft --server localhost:50051")]
    Copy {
        /// The model's name
        model: String,
        /// The copy's name
        new_model: String,
    },
    /// Delete a model for good
    #[command(after_help = "Example:\n  sentplan models delete prices-draft --server localhost:50051")]
    Delete {
        /// The model's name
        model: String,
    },
    /// Make a model from a model file or a rule file
    #[command(after_help = "Example:\n  sentplan models import prices my.model --server localhost:50051")]
    Import {
        /// The new model's name
        model: String,
        /// The file to read
        file: PathBuf,
    },
    /// Save a model as a model file
    #[command(after_help = "Example:\n  sentplan models export prices exported/prices.model --server localhost:50051")]
    Export {
        /// The model's name
        model: String,
        /// The file to write
        file: PathBuf,
    },
    /// Stop a model's run, and keep what it has learned
    #[command(after_help = "Example:\n  sentplan models cancel prices --server localhost:50051")]
    Cancel {
        /// The model's name
        model: String,
    },
}

pub async fn run(Arguments { action, remote }: Arguments) -> anyhow::Result<()> {
    let client = || remote.client()?.context("name a server with --server; only `models show` works on a file");
    let done = match action {
        None => return list(client()?).await,
        Some(Action::Show { model }) => return show(&model, &remote).await,
        Some(Action::Update { model, fields, settings }) => {
            let changes = proto::Settings { fields, ..settings.to_wire()? };
            let request = proto::UpdateModelRequest { model: model.clone(), settings: Some(changes) };
            let mut remote = RemoteModel { client: client()?, name: model.clone() };
            remote.client.update_model(request).await?;
            settings.warn_of_unknown_labels(&remote.report().await?);
            format!("Updated {model}. Train it again with `sentplan train --resume {model}`.")
        }
        Some(Action::Copy { model, new_model }) => {
            let done = format!("Copied {model} to {new_model}.");
            client()?.copy_model(proto::CopyModelRequest { model, new_model, ..Default::default() }).await?;
            done
        }
        Some(Action::Delete { model }) => {
            RemoteModel { client: client()?, name: model.clone() }.delete().await?;
            format!("Deleted {model}.")
        }
        Some(Action::Import { model, file }) => {
            let part = |chunk: &[u8]| proto::ImportModelRequest {
                model: model.clone(),
                chunk: chunk.into(),
                ..Default::default()
            };
            let parts: Vec<_> =
                Opened::read(&file)?.snapshot()?.as_bytes().chunks(wire::CHUNK_BYTES).map(part).collect();
            client()?.import_model(tokio_stream::iter(parts)).await?;
            format!("Imported {model}.")
        }
        Some(Action::Export { model, file }) => {
            let exported = RemoteModel { client: client()?, name: model }.export().await?;
            exported.write(&file).with_context(model_file::cannot_write(&file))?;
            format!("Saved revision {} as {}.", exported.summary()?.revision, file.display())
        }
        Some(Action::Cancel { model }) => {
            let run = client()?.cancel_run(proto::CancelRunRequest { model, run_id: 0 }).await?.into_inner().run;
            run.as_ref().map(describe_run).unwrap_or_default()
        }
    };
    Ok(writeln!(io::stdout(), "{done}")?)
}

fn describe_run(run: &proto::Run) -> String {
    let epoch = run.progress.map(|progress| format!(" at epoch {}", progress.epoch)).unwrap_or_default();
    let cause = run.error.as_ref().map(|error| format!(": {}", error.message)).unwrap_or_default();
    format!("run {} {}{epoch}{cause}", run.id, variant(run.state().as_str_name(), "RUN_STATE_"))
}

fn print_models(models: &[proto::Model]) -> io::Result<()> {
    let row = |model: &proto::Model| {
        let state = model.error.as_ref().map(|error| error.message.clone()).or(model.run.as_ref().map(describe_run));
        [
            model.name.clone(),
            model.revision.to_string(),
            variant(model.dialect().as_str_name(), "DIALECT_").replace("unspecified", "-"),
            model.example_count.to_string(),
            model.entity_count.to_string(),
            model.rule_count.to_string(),
            model.epoch.to_string(),
            state.unwrap_or_default(),
        ]
    };
    let header = ["MODEL", "REVISION", "DIALECT", "EXAMPLES", "ENTITIES", "RULES", "EPOCH", "STATE"].map(String::from);
    print::table([header].into_iter().chain(models.iter().map(row)))
}

async fn list(mut client: Client) -> anyhow::Result<()> {
    let models = remote::all_pages(async |page_token| {
        let page = client.list_models(proto::ListModelsRequest { page_size: 0, page_token }).await?.into_inner();
        Ok((page.models, page.next_page_token))
    });
    Ok(print_models(&models.await?)?)
}

async fn show(model: &Path, remote: &RemoteOptions) -> anyhow::Result<()> {
    let mut model = remote.open(model, None)?;
    let (description, report) = (model.describe().await?, model.report().await?);
    let fields = description.settings.as_ref().map(|settings| settings.fields.join(",")).unwrap_or_default();
    print_models(&[description])?;
    if !fields.is_empty() {
        writeln!(io::stdout(), "\nFields: {}", print::one_line(&fields))?;
    }
    if let Some(report) = report {
        writeln!(io::stdout())?;
        super::report::in_full(&report, 20)?;
    }
    Ok(())
}
