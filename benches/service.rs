//! Measures a real server with a data directory: `cargo bench --bench service`. docs/operations.md has the figures.
//!
//! It uses examples/restaurants, and also the benchmark corpora if `SENTPLAN_CORPORA` names their folder.
#![allow(clippy::unwrap_used)]

#[allow(dead_code, unused_imports)]
#[path = "../tests/planner/support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use futures_util::TryStreamExt;
use sentplan::proto::{
    CreateModelRequest, EvaluateRequest, Example, GenerateOptions, ReadCorpusRequest, RunState, Settings, Source,
};

use self::support::{Folder, Model, Server};

const SEEDS: u64 = 3;

fn options() -> GenerateOptions {
    GenerateOptions { guess: true, ..Default::default() }
}

async fn read(server: &Server, path: &Path) -> Vec<Example> {
    let file_name = path.file_name().unwrap().to_string_lossy();
    let part = |chunk: &[u8]| ReadCorpusRequest {
        file_name: file_name.to_string(),
        chunk: chunk.into(),
        ..Default::default()
    };
    let parts: Vec<_> = std::fs::read(path).unwrap().chunks(1 << 20).map(part).collect();
    let batches = server.client().read_corpus(tokio_stream::iter(parts)).await.unwrap().into_inner();
    batches.map_ok(|batch| batch.examples).try_concat().await.unwrap()
}

/// A new model that is given each part of a corpus in turn, and trained after each.
async fn learn(server: &Server, seed: u64, parts: &[&[Example]]) -> Model {
    let model = server.model("m");
    let settings = Settings { seed: Some(seed), learn_from: Some(Source::Text.into()), ..Default::default() };
    let request = CreateModelRequest { model: model.name.clone(), settings: Some(settings), ..Default::default() };
    model.client().create_model(request).await.unwrap();
    for part in parts {
        for batch in part.chunks(350) {
            model.add(batch.to_vec(), "").await.unwrap();
        }
        model.train(None).await.unwrap();
    }
    model
}

/// Times calls one after another, and prints the median, the 99th percentile and the slowest.
async fn time<T>(title: &str, inputs: impl Iterator<Item = T>, call: impl AsyncFn(T)) {
    let mut times = Vec::new();
    for input in inputs {
        let started = Instant::now();
        call(input).await;
        times.push(started.elapsed());
    }
    times.sort();
    let [median, p99, slowest]: [Duration; 3] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("  {title}: median {median:.2?}, p99 {p99:.2?}, slowest {slowest:.2?} ({} calls)", times.len());
}

async fn latencies(server: &Server, train: &[Example], others: &[Example]) {
    let model = learn(server, 0, &[train]).await;
    let generate = async |example: &Example| {
        // A plan that cannot be said is an answer too.
        let failure = model.generate(example.plan.clone(), options()).await.err();
        assert!(failure.is_none_or(|status| status.code() == tonic::Code::InvalidArgument));
    };
    let add = async |example: &Example| drop(model.add(vec![example.clone()], "").await.unwrap());
    let plans = || others.iter().cycle().take(2000);
    time("Generate, idle", plans(), generate).await;
    model.start_run(Some(100_000)).await.unwrap();
    time("Generate, during a run", plans(), generate).await;
    assert_eq!(model.cancel().await.unwrap().state(), RunState::Cancelled);
    time("AddExamples of one, idle", others.iter().take(100), add).await;
    model.start_run(Some(100_000)).await.unwrap();
    time("AddExamples of one, during a run", others.iter().skip(100).take(100), add).await;
    model.delete().await.unwrap();
}

async fn bleu(server: &Server, title: &str, parts: &[&[Example]], test: &[Example]) {
    let mut scores = Vec::new();
    for seed in 0..SEEDS {
        let model = learn(server, seed, parts).await;
        let (name, options) = (model.name.clone(), Some(options()));
        let request = EvaluateRequest { model: name, options, examples: test.to_vec(), worst_count: None };
        let answer = model.client().evaluate(tokio_stream::once(request)).await.unwrap().into_inner();
        scores.push(answer.evaluation.unwrap().bleu());
        model.delete().await.unwrap();
    }
    println!("  BLEU on dev, {title}: {:.1}, the mean of {scores:.1?}", scores.iter().sum::<f64>() / SEEDS as f64);
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let folder = Folder::with(&[]);
    let server = folder.serve("--data-dir data");
    println!("restaurants");
    let restaurants = read(&server, Path::new("examples/restaurants/train.jsonl")).await;
    latencies(&server, &restaurants, &restaurants).await;

    let Some(corpora) = std::env::var_os("SENTPLAN_CORPORA").map(PathBuf::from) else {
        return println!("SKIPPED: the benchmark corpora, since SENTPLAN_CORPORA is not set");
    };
    for (name, extension) in [("weather", "tsv"), ("e2e", "csv")] {
        println!("{name}");
        let split = async |split: &str| read(&server, &corpora.join(name).join(split).with_extension(extension)).await;
        let (train, dev) = (split("train-700").await, split("dev").await);
        latencies(&server, &train, &dev).await;
        bleu(&server, "trained at once", &[&train], &dev).await;
        bleu(&server, "trained in two halves", &<[_; 2]>::from(train.split_at(train.len() / 2)), &dev).await;
    }
}
