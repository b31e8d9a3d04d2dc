//! The planner's end of the wire: texts to logical forms before learning, and logical forms to texts after decoding.

use std::collections::BTreeSet;
use std::path::PathBuf;

use sentplan_tree::{Example, Kind, LogicalForm, Tree, field};
use tonic::{Code, Status};

use super::fit;
use crate::client::{self, Connection};
use crate::proto::realizer_service_client::RealizerServiceClient;
use crate::wire::{self, Invalid};
use crate::proto;

const PARSES: i32 = 100;

/// The flags of a command that can use a realizer.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Realizer options")]
pub struct RealizerOptions {
    /// A realizer service, which parses texts to OpenCCG logical forms and realizes them: HOST:PORT or https://HOST:PORT
    #[arg(long, env = "SENTPLAN_REALIZER", value_name = "ADDRESS")]
    realizer: Option<String>,

    /// Which of the realizer's grammars to use, if it has several
    #[arg(long, env = "SENTPLAN_REALIZER_GRAMMAR", value_name = "NAME")]
    realizer_grammar: Option<String>,

    /// The realizer's bearer token
    #[arg(long, env = "SENTPLAN_REALIZER_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    realizer_token: Option<String>,

    /// Reach the realizer over TLS, trusting only this PEM certificate authority
    #[arg(long, env = "SENTPLAN_REALIZER_CA", value_name = "FILE")]
    realizer_ca: Option<PathBuf>,
}
