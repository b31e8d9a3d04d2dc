//! The planner service.
//!
//! `service` names the calls. Those that read use a model's `view`, and wait for nothing but its `opening`. Those that
//! change a model are jobs for its `writer`. A `primary` owns its models, and a `replica` follows a folder of exported
//! ones.

mod inspecting;
mod opening;
mod paging;
mod parsing;
mod primary;
mod reading;
mod registry;
mod replica;
mod run;
mod service;
mod uploads;
mod view;
mod writer;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::builder::BoolishValueParser;
use tokio::task::block_in_place;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use self::primary::Primary;
use self::registry::Registry;
use self::replica::Replica;
use self::writer::Trainer;
use crate::generation::Generator;
use crate::proto::planner_service_server::PlannerServiceServer;
use crate::server::{Server, seconds};
use crate::threads::{Workers, cores};
use crate::wire::MAX_MESSAGE_BYTES;

/// Where a planner keeps its models, and how much it may do.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct PlannerOptions {
    /// Keep the models in this folder
    #[arg(long, env = "SENTPLAN_DATA_DIR", value_name = "DIR", default_value = "sentplan-data")]
    data_dir: PathBuf,

    /// Keep nothing: all models are lost when the server stops
    #[arg(long, env = "SENTPLAN_IN_MEMORY", value_parser = BoolishValueParser::new())]
    #[arg(conflicts_with_all = ["data_dir", "models_dir"])]
    in_memory: bool,

    /// Be a read-only replica: serve each NAME.model and NAME.toml in this folder, and follow its changes
    #[arg(long, env = "SENTPLAN_MODELS_DIR", value_name = "DIR", conflicts_with = "data_dir")]
    models_dir: Option<PathBuf>,

    /// How often a replica looks at its folder
    #[arg(long, env = "SENTPLAN_POLL_SECONDS", value_name = "N", default_value = "2", value_parser = seconds)]
    poll_seconds: Duration,

    /// How often a run stores and publishes its progress
    #[arg(long, env = "SENTPLAN_CHECKPOINT_SECONDS", value_name = "N", default_value = "10", value_parser = seconds)]
    checkpoint_seconds: Duration,

    /// How many threads train, and so how many runs go on at once [default: one for each core]
    #[arg(long, env = "SENTPLAN_THREADS", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// The most models that callers may create
    #[arg(long, env = "SENTPLAN_MAX_MODELS", value_name = "N", default_value_t = 200)]
    max_models: usize,
}

struct Planner {
    registry: Arc<Registry>,
    /// `None` on a replica.
    primary: Option<Arc<Primary>>,
    generator: Generator,
    /// For work that can take seconds: reading a corpus, aligning one, opening a model file.
    workers: Workers,
    stopping: CancellationToken,
}

impl Planner {
    fn primary(&self) -> Result<Arc<Primary>, Status> {
        self.primary.clone().ok_or_else(registry::read_only)
    }
}

/// Opens the models, serves them until the server is told to stop, and closes them.
pub async fn serve(server: Server, options: PlannerOptions, generator: Generator) -> anyhow::Result<()> {
    let registry = Arc::new(Registry::default());
    let primary = block_in_place(|| open(registry.clone(), options))?;
    // Nothing has been acknowledged yet, so a signal need not wait for the models.
    let Some(()) = server.stopping().run_until_cancelled(registry.settle()).await else { return Ok(()) };
    let (workers, stopping) = (Workers::new(2 * cores()), server.stopping());
    let planner = Planner { registry, primary: primary.clone(), generator, workers, stopping };
    let outcome = server.serve(PlannerServiceServer::new(planner).max_decoding_message_size(MAX_MESSAGE_BYTES)).await;
    if let Some(primary) = primary {
        primary.close().await;
    }
    outcome
}

/// Starts to open the models. A replica has no primary.
fn open(registry: Arc<Registry>, options: PlannerOptions) -> anyhow::Result<Option<Arc<Primary>>> {
    if let Some(folder) = options.models_dir {
        let mut replica = Replica::new(registry, folder.clone());
        replica.refresh().with_context(|| format!("cannot read {}", folder.display()))?;
        tokio::spawn(follow(replica, options.poll_seconds));
        return Ok(None);
    }
    let trainer = Trainer::new(options.threads.map_or_else(cores, usize::from), options.checkpoint_seconds)?;
    let folder = (!options.in_memory).then_some(options.data_dir.as_path());
    Ok(Some(Arc::new(Primary::open(registry, folder, trainer, options.max_models)?)))
}

async fn follow(mut replica: Replica, interval: Duration) {
    loop {
        tokio::time::sleep(interval).await;
        if let Err(error) = block_in_place(|| replica.refresh()) {
            tracing::error!(cause = %error, "cannot read the folder of models");
        }
    }
}
