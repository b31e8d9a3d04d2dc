//! Runs: watching, cancelling, continuing and queueing.

use futures_util::TryStreamExt;
use sentplan::proto::{Run, RunState, StopReason, TrainRequest};
use tonic::Code;

use crate::support::*;

/// More epochs than a test waits for.
pub const ENDLESS: Option<i32> = Some(100_000);

fn epochs(news: &[Run]) -> Vec<i32> {
    let running = news.iter().filter(|run| run.state() == RunState::Running);
    running.filter_map(|run| Some(run.progress?.epoch)).collect()
}

/// A model whose epochs take long enough that an endless run outlasts any test.
pub async fn sizeable(server: &Server, name: &str) -> Model {
    let model = server.model(name);
    model.create().await.unwrap();
    model.add((0..200).map(|number| price(&format!("Inn{number}"), 1000 + number)).collect(), "").await.unwrap();
    model
}

pub async fn until_epoch(model: &Model, epoch: i32) {
    let has_reached = async || model.get().await.unwrap().run.unwrap().progress.is_some_and(|done| done.epoch >= epoch);
    eventually("the run reaches an epoch", has_reached).await;
}

#[tokio::test]
async fn a_run_reports_each_epoch_and_the_next_goes_on_from_there() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let news = model.train(Some(2)).await.unwrap();
    assert_eq!(epochs(&news), [4, 5]);
    let last = news.last().unwrap();
    assert_eq!((last.id, last.state(), last.stop_reason()), (2, RunState::Succeeded, StopReason::EpochLimit));
    let progress = last.progress.unwrap();
    assert!(progress.log_likelihood < 0.0 && progress.rule_count > 0 && progress.time_left.is_some(), "{progress:?}");
    assert!(0.0 < progress.acceptance_rate && progress.acceptance_rate <= 1.0);
    assert_eq!(model.train(None).await.unwrap().pop().unwrap().stop_reason(), StopReason::LevelledOff);
}

#[tokio::test]
async fn a_run_outlives_its_caller_takes_examples_and_can_be_cancelled() {
    let server = Server::start("");
    let model = sizeable(&server, "m").await;
    drop(model.start_run(ENDLESS).await.unwrap());
    until_epoch(&model, 3).await;
    assert_refused(model.start_run(None).await, Code::FailedPrecondition, "ALREADY_TRAINING");
    model.add(vec![greeting()], "").await.unwrap();
    assert_eq!(model.say("greet(name=Ada)").await.unwrap(), "Hello there, Ada.");
    until_epoch(&model, model.get().await.unwrap().epoch + 2).await;

    let cancelled = server.model("m").cancel().await.unwrap();
    let reached = cancelled.progress.unwrap().epoch;
    assert_eq!((cancelled.state(), model.get().await.unwrap().epoch), (RunState::Cancelled, reached));
    assert_eq!(epochs(&model.watch().await.unwrap()), Vec::from_iter(1..=reached));
    assert_eq!(epochs(&model.train(Some(1)).await.unwrap()), [reached + 1]);
}

#[tokio::test]
async fn a_watcher_that_reads_nothing_holds_up_nothing_and_misses_nothing() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    // The window is far smaller than the run's news, so the server's stream is stalled for most of the run.
    let endpoint = tonic::transport::Endpoint::from_shared(format!("http://{}", server.address)).unwrap();
    let channel = endpoint.initial_stream_window_size(1000).connect_lazy();
    let request = TrainRequest { model: "m".into(), epochs: Some(5000), ..Default::default() };
    let unread = sentplan::proto::planner_service_client::PlannerServiceClient::new(channel).train(request).await;
    until_epoch(&model, 5003).await;
    let news: Vec<_> = unread.unwrap().into_inner().map_ok(|news| news.run.unwrap()).try_collect().await.unwrap();
    assert_eq!(epochs(&news), Vec::from_iter(4..=5003));
}

#[tokio::test]
async fn runs_beyond_the_threads_wait_their_turn() {
    let server = Server::start("--threads 1");
    let (first, second) = (sizeable(&server, "first").await, sizeable(&server, "second").await);
    let news = first.start_run(ENDLESS).await.unwrap();
    until_epoch(&first, 1).await;
    second.start_run(Some(1)).await.unwrap();
    until_epoch(&first, 10).await;
    assert_eq!(second.get().await.unwrap().run.unwrap().state(), RunState::Queued);

    first.delete().await.unwrap();
    let last = news.try_collect::<Vec<_>>().await.unwrap().pop().unwrap();
    assert_eq!(last.run.unwrap().state(), RunState::Cancelled);
    assert_eq!(second.watch().await.unwrap().pop().unwrap().state(), RunState::Succeeded);
}

#[tokio::test]
async fn a_repeated_request_watches_the_run_that_it_started() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    for _ in 0..2 {
        let request = TrainRequest { model: "m".into(), epochs: Some(2), request_id: "once".into() };
        server.client().train(request).await.unwrap().into_inner().try_collect::<Vec<_>>().await.unwrap();
        assert_eq!(model.get().await.unwrap().epoch, 5);
    }
}
