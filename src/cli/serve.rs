//! `sentplan serve`.

use crate::generation::Generator;
use crate::planner::{self, PlannerOptions};
use crate::realizer::remote::RealizerOptions;
use crate::server::{Server, ServerOptions};

/// Serve models over gRPC
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sentplan serve --data-dir data
  sentplan serve --models-dir exported --listen 0.0.0.0:50051 --read-only-token \"$TOKEN\"")]
pub struct Arguments {
    #[command(flatten)]
    planner: PlannerOptions,

    #[command(flatten)]
    realizer: RealizerOptions,

    #[command(flatten)]
    server: ServerOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let server = Server::bind(&arguments.server).await?;
    planner::serve(server, arguments.planner, Generator::new(arguments.realizer.connect()?)).await
}
