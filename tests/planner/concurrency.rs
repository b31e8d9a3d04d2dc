//! Many callers at once.

use std::cell::Cell;
use std::time::Duration;

use futures_util::future::join_all;
use tonic::Code;

use crate::support::*;
use crate::training::sizeable;

const ROUNDS: usize = 15;

/// Teaches two labels in one call and takes both away in another, so a grammar with only one is half updated.
async fn teach_and_forget(model: &Model) {
    for _ in 0..ROUNDS {
        let ids = model.add(vec![greeting(), example("part(name=Ada)", "Goodbye now, Ada.")], "").await.unwrap();
        assert_eq!(model.say("greet(name=Ada)").await.unwrap(), "Hello there, Ada.");
        model.remove(ids).await.unwrap();
    }
}

async fn train(model: &Model) {
    for round in 0..ROUNDS {
        model.start_run(Some(2)).await.unwrap();
        if round % 3 == 0 {
            model.cancel().await.unwrap();
        }
        assert_eq!(model.watch().await.unwrap().pop().unwrap().error, None);
    }
}

async fn read_until(model: &Model, done: &Cell<bool>) {
    let mut revision = 0;
    while !done.get() {
        let answer =
            model.batch(&["greet(name=Ada)", UNSEEN_PLAN, "part(name=Ada)"], Default::default()).await.unwrap();
        let [greeting, price, parting] = answer.results.try_into().unwrap();
        assert_eq!(greeting.error.is_some(), parting.error.is_some(), "half of an update");
        assert_eq!(price.outputs[0].text(), UNSEEN_TEXT);
        assert!(answer.revision >= revision);
        revision = answer.revision;
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
}

/// Deletes a model under the feet of its callers, who must get an answer or a plain refusal.
async fn churn(model: Model) {
    for _ in 0..ROUNDS {
        model.create().await.unwrap();
        model.add(prices(), "").await.unwrap();
        let (trained, added, deleted) = tokio::join!(model.train(Some(50)), model.add(prices(), ""), model.delete());
        deleted.unwrap();
        for status in trained.err().into_iter().chain(added.err()) {
            assert!(matches!(status.code(), Code::NotFound | Code::Unavailable), "{status:?}");
        }
    }
}

#[tokio::test]
async fn callers_see_no_deadlock_and_no_half_updated_grammar() {
    let folder = Folder::with(&[]);
    let server = folder.serve("--data-dir data --threads 2 --checkpoint-seconds 0.01");
    let (models, done) = ([sizeable(&server, "a").await, sizeable(&server, "b").await], Cell::new(false));
    let changes = async {
        let each = async |model| tokio::join!(teach_and_forget(model), teach_and_forget(model), train(model));
        tokio::join!(join_all(models.iter().map(each)), churn(server.model("c")));
        done.set(true);
    };
    let everyone = async { tokio::join!(changes, join_all(models.iter().map(|model| read_until(model, &done)))) };
    tokio::time::timeout(Duration::from_secs(600), everyone).await.expect("deadlock");
    for model in models {
        assert_eq!(model.examples().await.len(), 200);
    }
}
