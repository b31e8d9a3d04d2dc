//! Health, reflection, deadlines, logs and metrics.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use sentplan::proto::{BatchGenerateRequest, FindGapsRequest, GenerateInput, GenerateOptions, ImportModelRequest};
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
    request.set_timeout(Duration::from_millis(200));
    // The client has a timer too, and either may be first.
    let code = server.client().import_model(request).await.unwrap_err().code();
    assert!(matches!(code, Code::DeadlineExceeded | Code::Cancelled), "{code:?}");
    assert_refused(server.model("m").get().await, Code::NotFound, "MODEL_NOT_FOUND");
}

#[tokio::test]
async fn a_deadline_or_a_lost_caller_stops_the_plan_in_hand() {
    for has_deadline in [true, false] {
        let server = Server::start("--log sentplan=debug");
        let mut client = server.model("m").trained().await.client;
        let prices: Vec<_> = (0..60).map(|n| format!("price(place=P{n}, dollars={n})")).collect();
        let inputs = vec![GenerateInput { plan: plan(&prices.join(", ")), ..Default::default() }; 100];
        let options = Some(GenerateOptions { n_best: 100, ..Default::default() });
        let batch = BatchGenerateRequest { model: "m".into(), inputs, options, ..Default::default() };
        let patience = Duration::from_millis(100);
        let is_abandoned = async || {
            let mut request = tonic::Request::new(batch.clone());
            if has_deadline {
                request.set_timeout(patience);
                let _ = client.batch_generate(request).await;
            } else {
                let _ = tokio::time::timeout(patience, client.batch_generate(request)).await;
            }
            server.log().contains("plan abandoned")
        };
        eventually("a plan is abandoned", is_abandoned).await;
    }
}

#[tokio::test]
async fn a_lost_caller_stops_the_search_for_gaps() {
    let server = Server::start("--log sentplan=debug");
    let mut client = server.model("m").trained().await.client;
    let prices: Vec<_> = (0..60).map(|n| format!("price(place=P{n}, dollars={n})")).collect();
    let inputs = vec![GenerateInput { plan: plan(&prices.join(", ")), ..Default::default() }; 1000];
    let request = FindGapsRequest { model: "m".into(), pick_count: 0, inputs };
    let is_abandoned = async || {
        let call = client.find_gaps(tokio_stream::once(request.clone()));
        let _ = tokio::time::timeout(Duration::from_millis(300), call).await;
        server.log().contains("gaps abandoned")
    };
    eventually("the gaps are abandoned", is_abandoned).await;
}

#[test]
fn the_log_escapes_whatever_could_break_its_lines() {
    let name = "a\u{9b}b\u{85}c\u{2028}d\ne\u{1b}.model";
    let folder = Folder::with(&[(name, "")]);
    for format in ["text", "json"] {
        let log = folder.serve(&format!("--models-dir . --log warn --log-format {format}")).log();
        assert!(log.trim_end().is_ascii() && !log.trim_end().contains(char::is_control), "{log}");
        assert!(log.contains(r"a\u009bb\u0085c\u2028d"), "{log}");
        if format == "json" {
            assert_eq!(serde_json::from_str::<serde_json::Value>(&log).unwrap()["file"], format!("./{name}"));
        }
    }
}

#[tokio::test]
async fn calls_show_in_the_json_log_and_the_metrics() {
    let mut serve = command("serve --in-memory --metrics-listen 127.0.0.1:0");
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
