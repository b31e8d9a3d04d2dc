//! The planner's gRPC calls as JSON, for the page. No call is known here by name.
//!
//! `POST /api/METHOD` takes the request messages in protobuf's JSON mapping, one after another. The answer has a line
//! `{"message": ..}` for each response message, and a last line `{"error": ..}` if the call failed.

use std::convert::Infallible;
use std::sync::Arc;

use anyhow::Context;
use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, TryFutureExt, stream};
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, SerializeOptions, ServiceDescriptor};
use serde_json::{Value, json};
use tonic::codec::{Codec, DecodeBuf, Decoder, Streaming};
use tonic::metadata::MetadataMap;
use tonic::service::Routes;
use tonic::{Extensions, Status};
use tonic_prost::ProstEncoder;

use crate::proto::{self, planner_service_server::SERVICE_NAME};
use crate::server::Access;

/// Room for the 256 MiB that ReadCorpus takes, in base64.
const MAX_BODY_BYTES: usize = 352 << 20;

#[derive(Clone)]
pub struct Bridge {
    grpc: Routes,
    access: Arc<Access>,
    service: ServiceDescriptor,
}

pub async fn call(State(bridge): State<Bridge>, Path(method): Path<String>, request: Request) -> Response {
    let responses = bridge.start(method, request).try_flatten_stream();
    let lines = responses.map(|response| {
        let line = match response.and_then(|message| to_json(&message)) {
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

impl Bridge {
    pub fn new(grpc: Router, access: Arc<Access>) -> anyhow::Result<Self> {
        let service = DescriptorPool::decode(proto::DESCRIPTORS)?.get_service_by_name(SERVICE_NAME);
        Ok(Self { grpc: grpc.into(), access, service: service.context("the contract lacks the planner")? })
    }

    async fn start(self, name: String, request: Request) -> Result<Streaming<DynamicMessage>, Status> {
        let method = self.service.methods().find(|method| method.name() == name);
        let method = method.ok_or_else(|| Status::unimplemented(format!("there is no call named {name:?}")))?;
        let path = format!("/{SERVICE_NAME}/{name}");
        let token = request.headers().get(AUTHORIZATION).map(|token| (AUTHORIZATION, token.clone()));
        let headers = http::HeaderMap::from_iter(token);

        // The gRPC side will refuse and log a caller without leave, whose body is not worth holding in memory.
        let messages = match self.access.admit(&path, &headers) {
            Ok(()) => read_messages(request.into_body(), method.input()).await?,
            Err(_) => Vec::new(),
        };
        let metadata = MetadataMap::from_headers(headers);
        let request = tonic::Request::from_parts(metadata, Extensions::new(), stream::iter(messages));
        // On the wire, every kind of call is a stream each way. A router is always ready.
        let mut client = tonic::client::Grpc::new(self.grpc).max_decoding_message_size(usize::MAX);
        let path = path.try_into().map_err(|_| Status::internal("a call's name is not a path"))?;
        Ok(client.streaming(request, path, DynamicCodec(method.output())).await?.into_inner())
    }
}

async fn read_messages(body: Body, kind: MessageDescriptor) -> Result<Vec<DynamicMessage>, Status> {
    let body = axum::body::to_bytes(body, MAX_BODY_BYTES).await;
    let body = body.map_err(|error| Status::out_of_range(format!("cannot take the request: {error}")))?;
    let values = serde_json::Deserializer::from_slice(&body).into_iter::<Value>();
    let messages = values.map(|value| DynamicMessage::deserialize(kind.clone(), value?));
    tokio::task::block_in_place(|| messages.collect::<Result<_, _>>())
        .map_err(|error| Status::invalid_argument(format!("not a {} in JSON: {error}", kind.name())))
}

/// Fields at their defaults are written too, which spares the page from knowing the defaults.
fn to_json(message: &DynamicMessage) -> Result<Value, Status> {
    let options = SerializeOptions::new().skip_default_fields(false);
    let value = message.serialize_with_options(serde_json::value::Serializer, &options);
    value.map_err(|error| Status::internal(error.to_string()))
}

/// Sends any message, and receives those of one kind.
#[derive(Clone)]
struct DynamicCodec(MessageDescriptor);

impl Codec for DynamicCodec {
    type Encode = DynamicMessage;
    type Decode = DynamicMessage;
    type Encoder = ProstEncoder<DynamicMessage>;
    type Decoder = Self;

    fn encoder(&mut self) -> Self::Encoder {
        ProstEncoder::new(Default::default())
    }

    fn decoder(&mut self) -> Self {
        self.clone()
    }
}

impl Decoder for DynamicCodec {
    type Item = DynamicMessage;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<DynamicMessage>, Status> {
        DynamicMessage::decode(self.0.clone(), buffer).map(Some).map_err(|error| Status::internal(error.to_string()))
    }
}
