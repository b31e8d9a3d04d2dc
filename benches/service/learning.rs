//! Calls to a server with a data directory while it learns.

use std::path::Path;
use std::time::Instant;

use sentplan::proto::{CreateModelRequest, EvaluateRequest, Example, GenerateOptions, RunState, Settings, Source};

use crate::support::{Folder, Model, Server};
use crate::{read, spread};

const SEEDS: u64 = 2;

fn options() -> GenerateOptions {
    GenerateOptions { guess: true, ..Default::default() }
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

/// Times calls one after another.
async fn time<T>(title: &str, inputs: impl Iterator<Item = T>, call: impl AsyncFn(T)) {
    let mut times = Vec::new();
    for input in inputs {
        let started = Instant::now();
        call(input).await;
        times.push(started.elapsed());
    }
    println!("  {title}: {}", spread(times));
}

async fn latencies(server: &Server, train: &[Example], others: &[Example]) {
    let model = learn(server, 0, &[train]).await;
    let generate = async |example: &Example| {
        // A plan that cannot be said is an answer too.
        let failure = model.generate(example.plan.clone(), options()).await.err();
        assert!(failure.is_none_or(|status| status.code() == tonic::Code::InvalidArgument));
    };
    let add = async |example: &Example| drop(model.add(vec![example.clone()], "").await.unwrap());
    let plans = || others.iter().cycle().take(1000);
    time("Generate, idle", plans(), generate).await;
    model.start_run(Some(100_000)).await.unwrap();
    time("Generate, during a run", plans(), generate).await;
    assert_eq!(model.cancel().await.unwrap().state(), RunState::Cancelled);
    time("AddExamples of one, idle", others.iter().take(40), add).await;
    model.start_run(Some(100_000)).await.unwrap();
    time("AddExamples of one, during a run", others.iter().skip(40).take(40), add).await;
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

pub async fn measure(corpora: &Path) {
    let folder = Folder::with(&[]);
    let server = folder.serve("--data-dir data");
    for (name, extension) in [("weather", "tsv"), ("e2e", "csv")] {
        println!("{name}");
        let split = async |split: &str| read(&server, &corpora.join(name).join(split).with_extension(extension)).await;
        let (train, dev) = (split("train-700").await, split("dev").await);
        latencies(&server, &train, &dev).await;
        bleu(&server, "trained at once", &[&train], &dev).await;
        bleu(&server, "trained in two halves", &<[_; 2]>::from(train.split_at(train.len() / 2)), &dev).await;
    }
}
