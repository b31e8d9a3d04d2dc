//! Health, reflection, deadlines, logs and metrics.

use std::io::{Read, Write};
use std::net::TcpStream;

use sentplan::proto::ImportModelRequest;
use tokio_stream::StreamExt;
use tonic::Code;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;
use tonic_reflection::pb::v1::{ServerReflectionRequest, server_reflection_request::MessageRequest};

use crate::support::*;

const SERVICE: &str = "sentplan.v1.PlannerService";

#[tokio::test]
async fn health_needs_no_token_and_reflection_names_the_service() {
    let server = Server::start("--read-only-token reader");
    let connection = |token| sentplan::client::connect(&server.address, token, None).unwrap();
    let health = HealthClient::new(connection(None)).check(HealthCheckRequest { service: SERVICE.into() }).await;
    assert_eq!(health.unwrap().into_inner().status(), ServingStatus::Serving);

    let message_request = Some(MessageRequest::ListServices(String::new()));
    let request = tokio_stream::once(ServerReflectionRequest { message_request, ..Default::default() });
    let answers = ServerReflectionClient::new(connection(Some("reader"))).server_reflection_info(request).await;
    let answer = answers.unwrap().into_inner().message().await.unwrap().unwrap().message_response;
    let Some(MessageResponse::ListServicesResponse(list)) = answer else { panic!("{answer:?}") };
    assert!(list.service.iter().any(|service| service.name == SERVICE));
}

#[tokio::test]
async fn the_server_ends_a_call_at_its_deadline() {
    let server = Server::start("");
    let first = ImportModelRequest { model: "m".into(), ..Default::default() };
    let mut request = tonic::Request::new(tokio_stream::once(first).chain(tokio_stream::pending()));
    request.set_timeout(std::time::Duration::from_millis(200));
    // The client has a timer too, and either may be first.
    let code = server.client().import_model(request).await.unwrap_err().code();
    assert!(matches!(code, Code::DeadlineExceeded | Code::Cancelled), "{code:?}");
    assert_refused(server.model("m").get().await, Code::NotFound, "MODEL_NOT_FOUND");
}

#[tokio::test]
async fn calls_show_in_the_json_log_and_the_metrics() {
    let mut serve = command("serve --metrics-listen 127.0.0.1:0");
    serve.env("SENTPLAN_LOG_FORMAT", "json");
    let mut server = Server::spawn(serve);
    let metrics_address = server.announcements.next().unwrap().unwrap().replace("metrics on ", "");
    let model = server.model("m").trained().await;
    model.say("unknown(a=b)").await.unwrap_err();

    let expected = [
        r#"sentplan_calls_total{method="Generate",code="InvalidArgument"} 1"#,
        r#"sentplan_call_seconds_count{method="Train"} 1"#,
        r#"sentplan_models{state="ready"} 1"#,
        r#"sentplan_runs{state="running"} 0"#,
        "sentplan_epochs_total 3",
    ];
    let are_reported = async || {
        let (mut socket, mut page) = (TcpStream::connect(&metrics_address).unwrap(), String::new());
        socket.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
        socket.read_to_string(&mut page).unwrap();
        expected.iter().all(|line| page.contains(line))
    };
    eventually("the metrics", are_reported).await;

    server.shut_down().await;
    let events: Vec<serde_json::Value> = server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(events[0]["message"].as_str().unwrap().contains("nothing is kept"));
    assert!(events.iter().any(|event| event["message"] == "call refused" && event["span"]["method"] == "Generate"));
}
