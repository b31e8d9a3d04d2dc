//! Tokens, TLS, names and limits.

use futures_util::{StreamExt, stream};
use sentplan::proto::{correction::Change, plan::Form, *};
use tonic::{Code, Status};

use crate::support::{Model, *};

#[tokio::test]
async fn a_token_allows_its_own_kind_of_call() {
    let server = Server::start("--read-write-token old,new --read-only-token reader");
    let with = |token| Model { client: connect(&server.address, token), name: "m".into() };
    with(Some("old")).trained().await;
    with(Some("new")).add(vec![greeting()], "").await.unwrap();
    for token in [None, Some("wrong"), Some("ne")] {
        assert_refused(with(token).say(UNSEEN_PLAN).await, Code::Unauthenticated, "BAD_TOKEN");
    }
    let reader = with(Some("reader"));
    assert_eq!(reader.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
    assert_refused(reader.add(prices(), "").await, Code::PermissionDenied, "READ_ONLY_TOKEN");
    assert_refused(reader.train(None).await, Code::PermissionDenied, "READ_ONLY_TOKEN");
    assert_refused(reader.delete().await, Code::PermissionDenied, "READ_ONLY_TOKEN");
}

#[test]
fn tls_serves_only_those_who_trust_its_certificate() {
    let [ours, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    let (certificate, key) = (ours.cert.pem(), ours.signing_key.serialize_pem());
    let folder = Folder::with(&[("cert.pem", &certificate), ("key.pem", &key), ("other.pem", &other.cert.pem())]);
    let server = folder.serve("--tls-cert cert.pem --tls-key key.pem --read-only-token reader");
    let models = format!("models --server {}", server.address);
    assert!(folder.succeed(&format!("{models} --ca cert.pem --token reader")).starts_with("MODEL"));
    folder.fail(&format!("{models} --ca cert.pem"), &["needs a bearer token"]);
    folder.fail(&format!("{models} --ca other.pem --token reader"), &["certificate"]);
    folder.fail(&format!("{models} --token reader"), &["cannot talk to the server"]);
}

#[tokio::test]
async fn a_name_that_looks_like_a_path_is_refused() {
    let folder = Folder::with(&[]);
    let server = folder.serve("--data-dir data");
    for name in ["", "..", "../m", "a/b", ".hidden", "a\0", "é", &"a".repeat(101)] {
        assert_refused(server.model(name).create().await, Code::InvalidArgument, "INVALID_NAME");
    }
    server.model(&"a".repeat(100)).create().await.unwrap();
}

#[tokio::test]
async fn what_is_over_a_limit_is_refused_and_the_server_goes_on() {
    let server = Server::start("--max-models 1");
    let model = server.model("m").trained().await;
    let n_best = |n_best| GenerateOptions { n_best, ..Default::default() };
    let over = [
        refusal(model.generate(plan(UNSEEN_PLAN), n_best(101)).await),
        refusal(model.batch(&[UNSEEN_PLAN; 1001], n_best(1)).await),
        refusal(model.batch(&[UNSEEN_PLAN; 101], n_best(100)).await),
        refusal(model.add(vec![greeting(); 1001], "").await),
        refusal(model.add(prices(), &"x".repeat(129)).await),
        refusal(model.train(Some(100_001)).await),
        refusal(model.remove(vec![1; 1001]).await),
    ];
    assert_eq!(over, [(); 7].map(|()| (Code::InvalidArgument, "LIMIT_EXCEEDED".to_owned())));
    assert_refused(server.model("second").create().await, Code::ResourceExhausted, "TOO_MANY_MODELS");

    let link = Node { kind: NodeKind::List.into(), child_count: 1, ..Default::default() };
    let forms = [
        Form::Notation("a(".repeat(100_000) + &")".repeat(100_000)),
        Form::Json("[".repeat(100_000) + &"]".repeat(100_000)),
        Form::Tree(Tree { nodes: vec![link; 100_000] }),
        Form::Notation(format!("a([{}x])", "x, ".repeat(10_000))),
    ];
    for form in forms {
        assert_refused(
            model.generate(Some(Plan { form: Some(form) }), n_best(1)).await,
            Code::InvalidArgument,
            "INVALID_PLAN",
        );
    }
    assert_eq!(model.say(&"x".repeat(5 << 20)).await.unwrap_err().code(), Code::OutOfRange);
    assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
}

#[tokio::test]
async fn items_and_streams_have_limits_too() {
    let server = Server::start("");
    let (model, mut client) = (server.model("m").trained().await, server.client());
    let name = || model.name.clone();
    let limit = |status: Status| Error::from(&status).metadata["limit"].parse::<usize>().unwrap();

    let entities = vec![Entity { value: "x".repeat(1 << 20), fields: Vec::new() }];
    assert_eq!(
        limit(
            client
                .put_entities(PutEntitiesRequest { model: name(), entities, ..Default::default() })
                .await
                .unwrap_err()
        ),
        1 << 20
    );
    let refused = model.add(vec![example(UNSEEN_PLAN, &"x".repeat(1 << 20))], "").await.unwrap_err();
    assert!(refused.message().contains("the limit is 1048576"), "{refused}");

    let correction = Some(Correction { change: Some(Change::BanPhrase("x".repeat(1001))), ..Default::default() });
    let request = AddCorrectionRequest { model: name(), correction, ..Default::default() };
    assert_eq!(limit(client.add_correction(request).await.unwrap_err()), 1000);

    let part = FindGapsRequest { model: name(), inputs: vec![GenerateInput::default(); 1000], ..Default::default() };
    assert_eq!(limit(client.find_gaps(stream::repeat(part).take(101)).await.unwrap_err()), 100_000);
    let part = CheckExamplesRequest { examples: vec![Example::default(); 1000], ..Default::default() };
    assert_eq!(limit(client.check_examples(stream::repeat(part).take(501)).await.unwrap_err()), 500_000);
    let part = ReadCorpusRequest { chunk: vec![b' '; 1 << 20], ..Default::default() };
    assert_eq!(limit(client.read_corpus(stream::repeat(part).take(257)).await.unwrap_err()), 256 << 20);

    assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
}
