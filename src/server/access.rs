//! Who may make which call.

use std::collections::HashMap;

use prost::Message;
use prost_types::FileDescriptorSet;
use prost_types::method_options::IdempotencyLevel;
use subtle::ConstantTimeEq;
use tonic::{Code, Status};

use super::ServerOptions;
use crate::{proto, wire};

/// A read-only token may make exactly the calls that the contract marks `idempotency_level = NO_SIDE_EFFECTS`, so a new
/// call is closed to it until someone decides otherwise.
pub(crate) struct Access {
    read_write_tokens: Vec<String>,
    read_only_tokens: Vec<String>,
    /// By path, such as `/sentplan.v1.PlannerService/Generate`.
    changes_state: HashMap<String, bool>,
}

impl Access {
    pub fn new(options: &ServerOptions) -> anyhow::Result<Self> {
        let mut changes_state = HashMap::new();
        for file in FileDescriptorSet::decode(proto::DESCRIPTORS)?.file {
            for service in &file.service {
                for method in &service.method {
                    let level = method.options.as_ref().map(|options| options.idempotency_level());
                    let path = format!("/{}.{}/{}", file.package(), service.name(), method.name());
                    changes_state.insert(path, level != Some(IdempotencyLevel::NoSideEffects));
                }
            }
        }
        Ok(Self {
            read_write_tokens: options.read_write_token.clone(),
            read_only_tokens: options.read_only_token.clone(),
            changes_state,
        })
    }

    pub fn is_open(&self) -> bool {
        self.read_write_tokens.is_empty() && self.read_only_tokens.is_empty()
    }

    pub fn is_in_contract(&self, path: &str) -> bool {
        self.changes_state.contains_key(path)
    }

    pub fn admit(&self, path: &str, headers: &http::HeaderMap) -> Result<(), Status> {
        // Health is open, because the probes of load balancers and Kubernetes carry no token.
        if self.is_open() || path.starts_with("/grpc.health.v1.Health/") {
            return Ok(());
        }
        let header = headers.get(http::header::AUTHORIZATION).and_then(|header| header.to_str().ok());
        let offered = header.and_then(|header| header.split_once(' '));
        let offered = offered.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
        let is_among = |tokens: &[String]| {
            offered.is_some_and(|offered| tokens.iter().any(|token| token.as_bytes().ct_eq(offered.as_bytes()).into()))
        };
        if is_among(&self.read_write_tokens) {
            Ok(())
        } else if !is_among(&self.read_only_tokens) {
            let message = if offered.is_some() { "the token is wrong" } else { "this server needs a bearer token" };
            Err(wire::status(Code::Unauthenticated, "BAD_TOKEN", message, []))
        } else if self.changes_state.get(path) == Some(&true) {
            Err(wire::status(Code::PermissionDenied, "READ_ONLY_TOKEN", "this call needs a read-write token", []))
        } else {
            Ok(())
        }
    }
}
