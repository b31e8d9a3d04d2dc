//! The life of models, their settings and their entities.

use futures_util::TryStreamExt;
use sentplan::proto::*;
use tonic::Code;

use crate::support::{Server, UNSEEN_PLAN, UNSEEN_TEXT, assert_refused, greeting};

#[tokio::test]
async fn models_are_created_once_listed_in_pages_and_deleted() {
    let server = Server::start("");
    let create = async |model: &str, request_id: &str| {
        let request = CreateModelRequest { model: model.into(), request_id: request_id.into(), settings: None };
        server.client().create_model(request).await
    };
    for name in ["c", "a", "b"] {
        create(name, name).await.unwrap();
    }
    create("a", "a").await.unwrap();
    assert_refused(create("a", "another").await, Code::AlreadyExists, "MODEL_EXISTS");
    assert_refused(server.model("a").say(UNSEEN_PLAN).await, Code::FailedPrecondition, "UNTRAINED");

    let list = async |page_token| {
        let page =
            server.client().list_models(ListModelsRequest { page_size: 2, page_token }).await.unwrap().into_inner();
        (page.models.into_iter().map(|model| model.name).collect::<String>(), page.next_page_token)
    };
    let (first, token) = list(String::new()).await;
    server.model("a").delete().await.unwrap();
    assert_eq!((first, list(token).await), ("ab".into(), ("c".into(), String::new())));
    assert_refused(server.model("a").get().await, Code::NotFound, "MODEL_NOT_FOUND");
    server.client().delete_model(DeleteModelRequest { model: "a".into(), allow_missing: true }).await.unwrap();
}

#[tokio::test]
async fn copies_and_imports_are_independent_of_their_source() {
    let server = Server::start("");
    let source = server.model("source").trained().await;
    let copy = CopyModelRequest { model: "source".into(), new_model: "copy".into(), ..Default::default() };
    server.client().copy_model(copy).await.unwrap();
    let parts = server.client().export_model(ExportModelRequest { model: "source".into() }).await.unwrap();
    let file: Vec<u8> = parts.into_inner().map_ok(|part| part.chunk).try_concat().await.unwrap();
    let import = async |name: &str, bytes: &[u8]| {
        let part = |chunk: &[u8]| ImportModelRequest { model: name.into(), chunk: chunk.into(), ..Default::default() };
        server.client().import_model(tokio_stream::iter(bytes.chunks(100).map(part).collect::<Vec<_>>())).await
    };
    import("imported", &file).await.unwrap();
    assert_refused(import("cut", &file[..file.len() - 1]).await, Code::InvalidArgument, "INVALID_MODEL_FILE");

    let (before, examples) = (source.get().await.unwrap(), source.examples().await);
    source.add(vec![greeting()], "").await.unwrap();
    for name in ["copy", "imported"] {
        let model = server.model(name);
        let made = model.get().await.unwrap();
        assert_ne!(made.instance, before.instance);
        assert_eq!(made, Model { name: name.into(), run: None, instance: made.instance.clone(), ..before.clone() });
        assert_eq!(model.examples().await, examples);
        assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
    }
}

#[tokio::test]
async fn an_update_changes_only_what_it_names() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let update = async |settings| {
        let answer =
            server.client().update_model(UpdateModelRequest { model: "m".into(), settings: Some(settings) }).await;
        answer.map(|answer| answer.into_inner().model.unwrap())
    };
    let mode = |mode: LabelMode| Settings { label_modes: [("place".into(), mode.into())].into(), ..Default::default() };
    update(Settings { seed: Some(9), ..Default::default() }).await.unwrap();
    let updated = update(mode(LabelMode::Worded)).await.unwrap();
    assert_eq!(updated.settings.as_ref().unwrap().seed, Some(9));
    assert_eq!(update(mode(LabelMode::Worded)).await.unwrap().revision, updated.revision);
    assert_refused(model.say(UNSEEN_PLAN).await, Code::InvalidArgument, "UNKNOWN_VALUE");

    let concentrations = Some(Concentrations { pair: Some(-1.0), ..Default::default() });
    let negative = update(Settings { concentrations, ..Default::default() }).await;
    assert_refused(negative, Code::InvalidArgument, "INVALID_SETTINGS");
    update(mode(LabelMode::Unspecified)).await.unwrap();
    assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
}

#[tokio::test]
async fn an_entity_gives_its_value_a_text_until_it_is_deleted() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let fields = vec![Field { name: "text".into(), value: "Azuri Grill".into() }];
    let entities = vec![Entity { value: "Azuri".into(), fields }];
    server
        .client()
        .put_entities(PutEntitiesRequest { model: "m".into(), entities: entities.clone(), ..Default::default() })
        .await
        .unwrap();
    let listed = server.client().list_entities(ListEntitiesRequest { model: "m".into(), ..Default::default() }).await;
    assert_eq!(listed.unwrap().into_inner().entities, entities);
    assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), "Azuri Grill costs 18 dollars.");

    let request = DeleteEntitiesRequest { model: "m".into(), values: vec!["Azuri".into(), "Nobody".into()] };
    assert_eq!(server.client().delete_entities(request).await.unwrap().into_inner().deleted_values, ["Azuri"]);
    assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
}
