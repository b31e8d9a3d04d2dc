//! `sentplan serve`.

use std::net::SocketAddr;

use crate::generation::Generator;
use crate::planner::{self, PlannerOptions};
use crate::realizer::remote::RealizerOptions;
use crate::server::{Server, ServerOptions};
use crate::workbench::Workbench;

/// Serve models over gRPC
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sentplan serve
  sentplan serve --data-dir data --workbench
  sentplan serve --models-dir exported --listen 0.0.0.0:50051 --read-only-token \"$TOKEN\"")]
pub struct Arguments {
    /// Also serve the browser workbench, on this loopback address or else on 127.0.0.1:50080
    #[arg(long, env = "SENTPLAN_WORKBENCH", value_name = "ADDRESS")]
    #[arg(num_args = 0..=1, default_missing_value = "127.0.0.1:50080")]
    workbench: Option<SocketAddr>,

    #[command(flatten)]
    planner: PlannerOptions,

    #[command(flatten)]
    realizer: RealizerOptions,

    #[command(flatten)]
    server: ServerOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let mut server = Server::bind(&arguments.server).await?;
    if let Some(address) = arguments.workbench {
        server.add(Workbench::bind(address).await?);
    }
    planner::serve(server, arguments.planner, Generator::new(arguments.realizer.connect()?)).await
}
