//! Adding, listing, deleting, reading and checking examples.

use futures_util::TryStreamExt;
use sentplan::proto::*;
use tonic::Code;
use tonic_types::StatusExt;

use crate::support::{PRICES_CSV, Server, UNSEEN_PLAN, UNSEEN_TEXT, assert_refused, example, greeting, price};

#[tokio::test]
async fn an_example_teaches_at_once_and_takes_that_with_it() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let before = model.get().await.unwrap();
    assert_refused(model.say("greet(name=Bo)").await, Code::InvalidArgument, "UNKNOWN_LABEL");
    let ids = model.add(vec![greeting()], "").await.unwrap();
    assert_eq!(model.say("greet(name=Bo)").await.unwrap(), "Hello there, Bo.");

    assert_eq!(model.remove(vec![ids[0], 999, -1]).await.unwrap().deleted_ids, ids);
    assert_refused(model.say("greet(name=Bo)").await, Code::InvalidArgument, "UNKNOWN_LABEL");
    assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
    assert_eq!(model.get().await.unwrap(), Model { revision: before.revision + 2, ..before });
}

#[tokio::test]
async fn a_batch_with_bad_examples_says_which_and_what_was_stored() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let examples = vec![example("price(", "Oops."), price("Oak", 5), Example { text: None, ..price("Elm", 6) }];
    let status = model.add(examples.clone(), "").await.unwrap_err();
    let named = status.get_details_bad_request().unwrap().field_violations.into_iter().map(|violation| violation.field);
    assert_eq!(named.collect::<Vec<_>>(), ["examples[0]", "examples[2]"]);
    assert_eq!(model.examples().await.len(), 4);

    let request = AddExamplesRequest { model: "m".into(), examples, skip_invalid: true, ..Default::default() };
    let results = server.client().add_examples(request).await.unwrap().into_inner().results;
    use add_example_result::Result::{Error, Id};
    let results: Vec<_> = results.into_iter().map(|added| added.result.unwrap()).collect();
    assert!(
        matches!(&results[..], [Error(_), Id(5), Error(error)] if error.message.contains("no text")),
        "{results:?}"
    );
    assert_eq!(model.examples().await[4..], [Example { id: 5, ..price("Oak", 5) }]);
}

#[tokio::test]
async fn a_retry_adds_nothing_twice() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let (first, second) = tokio::join!(model.add(vec![greeting()], "once"), model.add(vec![greeting()], "once"));
    assert_eq!((first.unwrap(), second.unwrap()), (vec![5], vec![5]));
    assert_refused(model.add(vec![price("Oak", 5)], "once").await, Code::InvalidArgument, "REQUEST_ID_REUSED");
    assert_eq!(model.examples().await.len(), 5);
}

#[tokio::test]
async fn examples_come_back_with_their_metadata_and_derivations() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let sent = Example { metadata: [("author".into(), "Zoë".into())].into(), ..greeting() };
    model.add(vec![sent.clone()], "").await.unwrap();
    let request = ListExamplesRequest { model: "m".into(), include_derivations: true, ..Default::default() };
    let mut listed = server.client().list_examples(request).await.unwrap().into_inner().examples.pop().unwrap();
    let steps = listed.derivation.take().unwrap().steps;
    assert_eq!(listed, Example { id: 5, ..sent });
    assert!(steps.iter().any(|step| step.template.contains("there")), "{steps:?}");
    assert_eq!(steps.iter().map(|step| step.child_count as usize).sum::<usize>(), steps.len() - 1);
}

#[tokio::test]
async fn a_corpus_is_read_and_checked_without_a_model() {
    let server = Server::start("");
    let read = async |content: &str| {
        let part =
            |chunk: &[u8]| ReadCorpusRequest { file_name: "a.csv".into(), chunk: chunk.into(), ..Default::default() };
        let parts: Vec<_> = content.as_bytes().chunks(7).map(part).collect();
        server.client().read_corpus(tokio_stream::iter(parts)).await?.into_inner().try_collect::<Vec<_>>().await
    };
    assert_refused(read("\0\0").await, Code::InvalidArgument, "INVALID_CORPUS");
    let [faults, ReadCorpusResponse { mut examples, .. }] =
        read(&format!("{PRICES_CSV}price(,Oops.\n")).await.unwrap().try_into().unwrap();
    assert!(faults.faults[0].source.starts_with("a.csv:6"));
    assert_eq!(examples[1], Example { metadata: [("$source".into(), "a.csv:3".into())].into(), ..price("Zoë", 14) });

    examples.insert(1, example("price(", "Oops."));
    examples.push(Example { text: None, ..price("Oak", 75) });
    let request = CheckExamplesRequest { examples, ..Default::default() };
    let report =
        server.client().check_examples(tokio_stream::once(request)).await.unwrap().into_inner().report.unwrap();
    let found: Vec<_> = report.skipped.iter().chain(&report.doubtful).map(|finding| finding.example_id).collect();
    assert_eq!(found, [2, 6], "{report:?}");
}
