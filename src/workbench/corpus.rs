//! Reading the files of examples. `POST /describe` answers with a file's sheets and columns.

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::response::Response;
use futures_util::{TryStreamExt, stream};
use http::HeaderMap;
use serde::Deserialize;
use tonic::Status;

use super::exchange::{Caller, Planner, answer, split_files};
use crate::proto::{ReadCorpusRequest, ReadCorpusResponse};
use crate::wire::CHUNK_BYTES;

/// The first line of the request, which the file follows.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Request {
    file_name: String,
    sheet: String,
}

pub async fn describe(State(planner): State<Planner>, headers: HeaderMap, body: Body) -> Response {
    answer(stream::once(async move {
        let caller = Caller::new(planner, &headers);
        let (Request { file_name, sheet }, file) = split_files(caller.read("ReadCorpus", body).await?)?;
        let first = ReadCorpusRequest { file_name, sheet, describe_only: true, ..Default::default() };
        let parts = read(&caller, first, [file, Bytes::new(), Bytes::new()]).await?;
        caller.planner.to_json("ReadCorpusResponse", &parts.into_iter().next().unwrap_or_default())
    }))
}

/// Calls ReadCorpus with a corpus, an entity table and parses.
pub async fn read(
    caller: &Caller,
    first: ReadCorpusRequest,
    [corpus, entities, parses]: [Bytes; 3],
) -> Result<Vec<ReadCorpusResponse>, Status> {
    let (mut requests, empty) = (vec![first], ReadCorpusRequest::default);
    requests.extend(corpus.chunks(CHUNK_BYTES).map(|it| ReadCorpusRequest { chunk: it.into(), ..empty() }));
    requests.extend(entities.chunks(CHUNK_BYTES).map(|it| ReadCorpusRequest { entities_chunk: it.into(), ..empty() }));
    requests.extend(parses.chunks(CHUNK_BYTES).map(|it| ReadCorpusRequest { parses_chunk: it.into(), ..empty() }));
    caller.client().read_corpus(caller.request(stream::iter(requests))).await?.into_inner().try_collect().await
}
