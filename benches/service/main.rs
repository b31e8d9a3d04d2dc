//! Measures real server processes: `SENTPLAN_CORPORA=... cargo bench --bench service [rows | capacity | learning]`.
//! docs/performance.md has the figures.
#![allow(clippy::unwrap_used)]

mod capacity;
mod learning;
mod rows;
#[allow(dead_code, unused_imports)]
#[path = "../../tests/planner/support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::TryStreamExt;
use sentplan::proto::{Example, ReadCorpusRequest};

use self::support::Server;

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

fn spread(mut times: Vec<Duration>) -> String {
    times.sort();
    let [median, p99, slowest] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    format!("median {median:.2?}, p99 {p99:.2?}, slowest {slowest:.2?} ({} calls)", times.len())
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let corpora = || {
        let folder = std::env::var_os("SENTPLAN_CORPORA").expect("SENTPLAN_CORPORA must name the corpora");
        PathBuf::from(folder).canonicalize().unwrap()
    };
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let is_wanted = |name| wanted.as_deref().is_none_or(|wanted| wanted == name);
    if is_wanted("rows") {
        rows::measure().await;
    }
    if is_wanted("capacity") {
        capacity::measure(&corpora().join("methodius")).await;
    }
    if is_wanted("learning") {
        learning::measure(&corpora()).await;
    }
}
