//! What a server keeps and holds with its default settings.

use futures_util::future::join_all;
use tonic::Code;

use crate::support::*;

#[tokio::test]
async fn a_server_keeps_its_models_unless_it_is_told_not_to() {
    let folder = Folder::with(&[]);
    let mut server = folder.serve("--in-memory");
    server.model("lost").trained().await;
    server.shut_down().await;
    assert!(!folder.path("sentplan-data").exists());

    let mut server = folder.serve("");
    server.model("kept").trained().await;
    server.shut_down().await;
    let server = folder.serve("--data-dir sentplan-data");
    assert_eq!(server.model("kept").say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
    assert_refused(server.model("lost").get().await, Code::NotFound, "MODEL_NOT_FOUND");
    folder.fail("serve --in-memory --data-dir data", &["cannot be used with"]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn two_hundred_models_fit_in_four_gigabytes_of_address_space() {
    let folder = Folder::with(&[]);
    let start = || Server::spawn(folder.command_after("ulimit -v 4000000", "serve"));
    let models = |server: &Server| Vec::from_iter((0..200).map(|number| server.model(&format!("m{number}"))));
    let mut server = start();
    join_all(models(&server).into_iter().map(Model::trained)).await;
    server.shut_down().await;

    let server = start();
    for model in models(&server) {
        assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
    }
}

#[tokio::test]
async fn a_model_that_others_have_pushed_out_of_memory_goes_on_where_it_was() {
    let folder = Folder::with(&[]);
    let mut server = folder.serve("");
    let first = server.model("first").trained().await;
    let before = first.get().await.unwrap();
    for number in 0..10 {
        server.model(&format!("m{number}")).trained().await;
    }
    let ids = first.add(vec![example("hello(name=Ada)", "Hello, Ada.")], "").await.unwrap();
    assert_eq!(ids, [i64::from(before.example_count) + 1]);
    server.shut_down().await;

    let server = folder.serve("");
    let (first, after) = (server.model("first"), server.model("first").get().await.unwrap());
    assert_eq!((after.example_count, after.epoch), (before.example_count + 1, before.epoch));
    assert_eq!(first.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
    assert_eq!(first.say("hello(name=Bo)").await.unwrap(), "Hello, Bo.");
}
