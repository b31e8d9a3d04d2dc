//! What all of the page's requests have in common.
//!
//! An answer has a line `{"message": ..}` for each message, and a last line `{"error": ..}` if the request failed.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt};
use http::HeaderMap;
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use prost_reflect::{DescriptorPool, DynamicMessage, SerializeOptions};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tonic::metadata::MetadataMap;
use tonic::service::Routes;
use tonic::{Extensions, Status};

use crate::proto::planner_service_client::PlannerServiceClient;
use crate::proto::{self, planner_service_server::SERVICE_NAME};
use crate::server::Access;
use crate::threads::bug;

/// Room for the 256 MiB that ReadCorpus takes, and for the line before them.
const MAX_BODY_BYTES: usize = 257 << 20;

/// The planner as gRPC callers reach it, so that the page's calls meet the same checks.
#[derive(Clone)]
pub struct Planner {
    pub routes: Routes,
    pub access: Arc<Access>,
    pub contract: DescriptorPool,
}

impl Planner {
    /// [`to_json`] for a message of the contract, which has this name there.
    pub fn to_json(&self, name: &str, message: &impl prost::Message) -> Result<Value, Status> {
        let kind = self.contract.get_message_by_name(&format!("sentplan.v1.{name}")).ok_or_else(bug)?;
        to_json(&DynamicMessage::decode(kind, &*message.encode_to_vec()).map_err(|_| bug())?)
    }
}

/// The planner, and the token of one of the page's requests.
#[derive(Clone)]
pub struct Caller {
    pub planner: Planner,
    token: HeaderMap,
}

impl Caller {
    pub fn new(planner: Planner, headers: &HeaderMap) -> Self {
        Self { planner, token: headers.get(AUTHORIZATION).map(|it| (AUTHORIZATION, it.clone())).into_iter().collect() }
    }

    pub fn client(&self) -> PlannerServiceClient<Routes> {
        PlannerServiceClient::new(self.planner.routes.clone()).max_decoding_message_size(usize::MAX)
    }

    pub fn request<T>(&self, message: T) -> tonic::Request<T> {
        tonic::Request::from_parts(MetadataMap::from_headers(self.token.clone()), Extensions::new(), message)
    }

    pub fn admit(&self, method: &str) -> Result<(), Status> {
        self.planner.access.admit(&format!("/{SERVICE_NAME}/{method}"), &self.token)
    }

    /// The body of a request, if its caller may make this call.
    pub async fn read(&self, method: &str, body: Body) -> Result<Bytes, Status> {
        if let Err(refusal) = self.admit(method) {
            // A browser that is cut off while it sends reports a lost connection, and never reads the refusal.
            let mut pieces = Body::new(http_body_util::Limited::new(body, MAX_BODY_BYTES)).into_data_stream();
            while let Some(Ok(_)) = pieces.next().await {}
            return Err(refusal);
        }
        let body = axum::body::to_bytes(body, MAX_BODY_BYTES).await;
        body.map_err(|error| Status::out_of_range(format!("cannot take the request: {error}")))
    }
}

/// Parts a body into its first line, which is JSON, and the bytes of files that follow.
pub fn split_files<T: DeserializeOwned>(mut body: Bytes) -> Result<(T, Bytes), Status> {
    let line = body.split_to(body.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    Ok((from_json(&line)?, body))
}

pub fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Status> {
    serde_json::from_slice(bytes).map_err(|error| Status::invalid_argument(format!("not a request in JSON: {error}")))
}

/// In protobuf's JSON mapping. Fields at their defaults are written too, so the page need not know the defaults.
pub fn to_json(message: &DynamicMessage) -> Result<Value, Status> {
    let options = SerializeOptions::new().skip_default_fields(false);
    let value = message.serialize_with_options(serde_json::value::Serializer, &options);
    value.map_err(|error| Status::internal(error.to_string()))
}

pub fn answer<T: Serialize>(messages: impl Stream<Item = Result<T, Status>> + Send + 'static) -> Response {
    let lines = messages.map(|message| {
        let line = match message {
            Ok(message) => json!({ "message": message }),
            Err(status) => {
                let proto::Error { code, reason, message, metadata } = (&status).into();
                json!({ "error": { "code": code, "reason": reason, "message": message, "metadata": metadata } })
            }
        };
        Ok::<_, Infallible>(format!("{line}\n"))
    });
    ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}
