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
