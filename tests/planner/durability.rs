//! What was acknowledged survives.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::time::Duration;

use futures_util::TryStreamExt;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::process::Signal;
use sentplan::proto::{Example, ExplainRequest, ImportModelRequest, ListModelsRequest, RunState};
use tonic::{Code, Status};

use crate::support::*;
use crate::training::{ENDLESS, sizeable, until_epoch};

/// One caller's record of a model. It retries the call that a kill cut off, as a real caller would.
#[derive(Default)]
struct Ledger {
    acknowledged: BTreeMap<i64, Example>,
    calls: usize,
}

impl Ledger {
    /// Every fourth call deletes the oldest example, and the others add two.
    async fn call(&mut self, model: &Model) -> Result<(), Status> {
        if self.calls % 4 == 3 {
            model.remove(self.acknowledged.keys().take(1).copied().collect()).await?;
            self.acknowledged.pop_first();
        } else {
            let examples = ["Inn", "Bar"].map(|kind| price(&format!("{kind}{}", self.calls), 1000 + self.calls));
            let ids = model.add(examples.to_vec(), &self.calls.to_string()).await?;
            self.acknowledged.extend(ids.into_iter().zip(examples).map(|(id, sent)| (id, Example { id, ..sent })));
        }
        self.calls += 1;
        Ok(())
    }
}

#[tokio::test]
async fn fifty_kills_during_changes_and_training_lose_nothing() {
    let (folder, mut random) = (Folder::with(&[]), ChaCha8Rng::seed_from_u64(1));
    let mut ledgers = [("idle", Ledger::default()), ("training", Ledger::default())];
    let mut epoch = 0;
    for round in 0..=50 {
        let mut server = folder.serve("--data-dir data --checkpoint-seconds 0.01");
        for (name, ledger) in &mut ledgers {
            let model = server.model(name);
            if round == 0 {
                model.create().await.unwrap();
            }
            ledger.call(&model).await.unwrap();
            assert!(model.examples().await.iter().eq(ledger.acknowledged.values()), "{name} in round {round}");
            assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
        }
        let (idle, training) = (server.model("idle"), server.model("training"));
        if round == 0 {
            training.start_run(ENDLESS).await.unwrap();
        }
        let resumed = training.get().await.unwrap();
        assert!(matches!(resumed.run.unwrap().state(), RunState::Queued | RunState::Running));
        assert!(resumed.epoch >= epoch, "round {round} went back from epoch {epoch} to {}", resumed.epoch);
        epoch = resumed.epoch;

        let keep_calling = async |ledger: &mut Ledger, model| while ledger.call(model).await.is_ok() {};
        let kill = async {
            tokio::time::sleep(Duration::from_micros(random.random_range(0..120_000))).await;
            server.process.signal(Signal::KILL);
        };
        let [(_, first), (_, second)] = &mut ledgers;
        tokio::join!(keep_calling(first, &idle), keep_calling(second, &training), kill);
    }
}

#[tokio::test]
async fn a_run_resumes_after_a_kill_and_after_a_shutdown() {
    let folder = Folder::with(&[]);
    let mut server = folder.serve("--data-dir data --checkpoint-seconds 0.01");
    let model = sizeable(&server, "m").await;
    model.start_run(ENDLESS).await.unwrap();
    eventually("a checkpoint", async || model.get().await.unwrap().epoch >= 5).await;
    server.process.signal(Signal::KILL);

    let mut server = folder.serve("--data-dir data --checkpoint-seconds 1000");
    let model = server.model("m");
    let stored = model.get().await.unwrap().epoch;
    assert!(stored >= 5);
    until_epoch(&model, stored + 5).await;
    let request = sentplan::proto::WatchRunRequest { model: "m".into(), ..Default::default() };
    let news = model.client().watch_run(request).await.unwrap().into_inner();
    let (watched, ()) = tokio::join!(news.try_collect::<Vec<_>>(), server.shut_down());
    assert_refused(watched, Code::Unavailable, "SHUTTING_DOWN");

    let server = folder.serve("--data-dir data --checkpoint-seconds 1000");
    assert!(server.model("m").get().await.unwrap().epoch >= stored + 5);
    assert_eq!(server.model("m").cancel().await.unwrap().id, 1);
}

#[tokio::test]
async fn a_revision_says_the_same_in_a_copy_and_after_a_restart() {
    let corpus: Vec<_> = include_str!("../../examples/restaurants/train.jsonl").lines().take(150).collect();
    let plans: Vec<_> = include_str!("../../examples/restaurants/unseen.txt").lines().take(20).collect();
    let folder = Folder::with(&[("first.jsonl", &corpus[..100].join("\n")), ("more.jsonl", &corpus[100..].join("\n"))]);
    let mut server = folder.serve("--data-dir data");
    for arguments in ["train first.jsonl --learn-from text --epochs 2 --out m", "add m more.jsonl", "models copy m n"] {
        folder.succeed(&format!("{arguments} --server {}", server.address));
    }
    let answers = async |server: &Server, name| server.model(name).batch(&plans, Default::default()).await.unwrap();
    let expected = answers(&server, "m").await;
    assert!(expected.results.iter().any(|result| result.error.is_none()) && answers(&server, "n").await == expected);
    server.shut_down().await;
    assert!(answers(&folder.serve("--data-dir data"), "m").await == expected);
}

#[tokio::test]
async fn a_damaged_file_harms_no_other_model() {
    let folder = Folder::with(&[]);
    let mut server = folder.serve("--data-dir data");
    server.model("bad").trained().await;
    let sound = server.model("good").trained().await.get().await.unwrap();
    folder.fail("serve --data-dir data --listen 127.0.0.1:0", &["another sentplan process"]);
    server.shut_down().await;
    let file = format!("data/{}.redb", hex::encode("bad"));
    fs::write(folder.path(&file), &folder.read(&file)[..5000]).unwrap();

    let server = folder.serve("--data-dir data");
    let (bad, good) = (server.model("bad"), server.model("good"));
    assert_refused(bad.say(UNSEEN_PLAN).await, Code::DataLoss, "MODEL_DAMAGED");
    assert!(bad.get().await.unwrap().error.is_some() && server.log().contains(&file));
    assert_eq!(good.get().await.unwrap().revision, sound.revision);
    assert_eq!(good.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
    bad.delete().await.unwrap();
    bad.create().await.unwrap();
}

#[tokio::test]
async fn a_full_disk_refuses_the_change_and_keeps_the_rest() {
    let folder = Folder::with(&[]);
    let mut server = Server::spawn(folder.command_with_room(16_000, "serve --data-dir data"));
    let (full, other) = (server.model("full").trained().await, server.model("other").trained().await);
    let heavy = Example { metadata: [("padding".into(), "x".repeat(900_000))].into(), ..greeting() };
    let mut acknowledged = prices().len();
    let filling = async {
        while acknowledged < 50 {
            acknowledged += full.add(vec![heavy.clone()], "").await?.len();
        }
        Ok(())
    };
    assert_refused(filling.await, Code::ResourceExhausted, "STORAGE_FULL");
    assert_eq!(full.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
    other.add(vec![greeting()], "").await.unwrap();
    assert_eq!(full.examples().await.len(), acknowledged);
    #[cfg(target_os = "linux")]
    {
        limit_files(&server, None);
        acknowledged += full.add(vec![heavy], "").await.expect("there is room again").len();
    }
    server.process.signal(Signal::KILL);

    let server = folder.serve("--data-dir data");
    assert_eq!(server.model("full").examples().await.len(), acknowledged);
    assert_eq!(server.model("other").examples().await.len(), 5);
}

/// Makes a server's writes fail beyond this many bytes of any file, or lets them succeed again.
#[cfg(target_os = "linux")]
fn limit_files(server: &Server, bytes: Option<u64>) {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
    let ours = getrlimit(Resource::Fsize);
    let limit = Rlimit { current: bytes.or(ours.current), ..ours };
    prlimit(Some(Pid::from_child(&server.process.0)), Resource::Fsize, limit).unwrap();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn while_no_write_succeeds_a_model_can_be_opened_read_and_backed_up() {
    let folder = Folder::with(&[("one.txt", UNSEEN_PLAN)]);
    let reads = async |server: &Server| {
        let model = server.model("m");
        assert_refused(model.add(vec![greeting()], "").await, Code::ResourceExhausted, "STORAGE_FULL");
        assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
        assert_eq!(model.examples().await.len(), 5);
        assert_eq!(model.add(vec![price("Oak", 7)], "repeated").await.unwrap(), [5]);
        let request = ExplainRequest { model: "m".into(), plan: plan(UNSEEN_PLAN), ..Default::default() };
        model.client().explain(request).await.unwrap();
        folder.succeed(&format!("models export m backup --server {}", server.address));
        assert_eq!(folder.succeed("generate backup one.txt").trim_end(), UNSEEN_TEXT);
    };
    let mut server = Server::spawn(folder.command_with_room(1 << 20, "serve --data-dir data"));
    server.model("m").trained().await.add(vec![price("Oak", 7)], "repeated").await.unwrap();
    limit_files(&server, Some(0));
    reads(&server).await;
    server.process.signal(Signal::KILL);

    let server = Server::spawn(folder.command_with_room(0, "serve --data-dir data"));
    reads(&server).await;
    limit_files(&server, None);
    assert_eq!(server.model("m").add(vec![greeting()], "").await.unwrap(), [6]);
}

#[tokio::test]
async fn a_model_that_is_slow_to_open_holds_up_only_its_own_calls() {
    let folder = Folder::with(&[]);
    let mut server = folder.serve("--data-dir data");
    for name in ["quick", "slow"] {
        server.model(name).trained().await;
        folder.succeed(&format!("models export {name} {name}.model --server {}", server.address));
    }
    server.shut_down().await;

    let database = format!("data/{}.redb", hex::encode("slow"));
    for (flags, file) in [("--data-dir data", &*database), ("--models-dir . --poll-seconds 1000", "slow.model")] {
        // Reading a pipe takes until the test writes to it.
        let bytes = folder.read(file);
        fs::remove_file(folder.path(file)).unwrap();
        assert!(Command::new("mkfifo").arg(folder.path(file)).status().unwrap().success());
        let server = folder.serve(flags);
        let slow = server.model("slow");
        let waiting = tokio::spawn(async move { slow.say(UNSEEN_PLAN).await });
        assert_eq!(server.model("quick").say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
        let listed = server.client().list_models(ListModelsRequest::default()).await.unwrap().into_inner().models;
        let reasons = Vec::from_iter(listed.iter().map(|model| model.error.as_ref().map(|error| &*error.reason)));
        assert_eq!(reasons, [None, Some("MODEL_OPENING")]);
        assert!(!waiting.is_finished());

        fs::write(folder.path(file), bytes).unwrap();
        assert_eq!(waiting.await.unwrap().unwrap(), UNSEEN_TEXT);
    }
}

#[tokio::test]
async fn an_import_may_be_larger_than_other_uploads_as_an_export_may() {
    let server = Server::start("");
    let part = ImportModelRequest { model: "m".into(), chunk: vec![0; 1 << 20], ..Default::default() };
    let outcome = server.client().import_model(tokio_stream::iter(std::iter::repeat_n(part, 257))).await;
    // It is taken whole, and only then found to be no model.
    assert_refused(outcome, Code::InvalidArgument, "INVALID_MODEL_FILE");
}
