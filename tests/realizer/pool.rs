//! Workers that crash, hang or will not start.

use std::fs;

use futures_util::future::join_all;
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use sentplan::proto::{self, ListGrammarsRequest, RealizeRequest};
use tonic::Code;

use crate::realizer::{Realizer, assert_does_not_start, texts, with_stand_in, written};
use crate::support::{Folder, assert_refused, eventually};

fn form(predicate: &str) -> String {
    format!(r#"<lf><node id="n1" pred="{predicate}"/></lf>"#)
}

fn start(flags: &str) -> (Folder, Realizer) {
    let folder = Folder::with(&[("grammar", "mumble"), ("other", "hello")]);
    let realizer = Realizer::spawn(with_stand_in(&folder, &format!("--grammar g=grammar {flags}")));
    (folder, realizer)
}

async fn hanging_worker(folder: &Folder) -> Pid {
    let read = || fs::read_to_string(folder.path("grammar.pid")).ok()?.trim().parse().ok().and_then(Pid::from_raw);
    eventually("a worker hangs", async || read().is_some()).await;
    read().unwrap()
}

#[tokio::test]
async fn a_worker_that_ends_fails_only_its_own_sentence() {
    let (_folder, realizer) = start("--workers 1");
    for (fault, account) in [("crash", "7"), ("exhaust", "OutOfMemoryError"), ("babble", "ended"), ("stammer", "ended")]
    {
        let results = realizer.batch(&["before", fault, "after"].map(form), 1).await;
        assert_eq!(results.iter().map(texts).collect::<Vec<_>>(), [vec!["Before."], vec![], vec!["After."]]);
        let error = results[1].error.as_ref().unwrap();
        assert!(error.reason == "WORKER_LOST" && error.message.contains(account), "{error:?}");
    }
}

#[tokio::test]
async fn a_worker_that_hangs_is_killed_and_replaced() {
    let (folder, realizer) = start("--workers 1 --time-limit 1");
    assert_refused(realizer.say(&form("hang")).await, Code::ResourceExhausted, "TIME_LIMIT");
    assert!(test_kill_process(hanging_worker(&folder).await).is_err());
    assert_eq!(realizer.say(&form("next")).await.unwrap(), "Next.");
}

#[tokio::test]
async fn killing_a_worker_under_load_loses_the_request_that_it_held() {
    let (folder, realizer) = start("--workers 2 --time-limit 600");
    let (hang, forms): (_, Vec<_>) = (form("hang"), (0..100).map(|number| form(&format!("W{number}"))).collect());
    let (held, others) = tokio::join!(realizer.say(&hang), async {
        let worker = hanging_worker(&folder).await;
        let say = async |(number, xml): (usize, &String)| {
            let text = realizer.say(xml).await;
            if number == 10 {
                kill_process(worker, Signal::KILL).unwrap();
            }
            text
        };
        join_all(forms.iter().enumerate().map(say)).await
    });
    assert_refused(held, Code::Aborted, "WORKER_LOST");
    for (number, text) in others.into_iter().enumerate() {
        assert_eq!(text.unwrap(), format!("W{number}."));
    }
}

#[tokio::test]
async fn callers_are_told_while_no_worker_will_start() {
    let (folder, realizer) = start("--workers 1");
    fs::write(folder.path("grammar"), "broken").unwrap();
    assert_refused(realizer.say(&form("crash")).await, Code::Aborted, "WORKER_LOST");
    assert_refused(realizer.say(&form("hello")).await, Code::Unavailable, "NO_WORKER");
    fs::write(folder.path("grammar"), "mumble").unwrap();
    eventually("a worker starts", async || realizer.say(&form("hello")).await.is_ok()).await;
}

#[tokio::test]
async fn each_grammar_has_its_own_workers() {
    let (_folder, realizer) = start("--grammar a=other");
    let grammars = realizer.client().list_grammars(ListGrammarsRequest {}).await.unwrap().into_inner().grammars;
    assert_eq!(grammars.iter().map(|grammar| &grammar.name).collect::<Vec<_>>(), ["a", "g"]);
    let say = async |grammar: &str| {
        let input = Some(written(&(form("well") + &form("hello"))));
        realizer.client().realize(RealizeRequest { grammar: grammar.into(), input, n_best: 0 }).await
    };
    assert_eq!(say("g").await.unwrap().into_inner().realizations[0].text, "Well. Hello.");
    let error = proto::Error::from(&say("a").await.unwrap_err());
    assert_eq!([&error.metadata["sentence"], &error.metadata["predicates"]], ["2", r#"["hello"]"#]);
    assert_refused(say("").await, Code::NotFound, "GRAMMAR_NOT_FOUND");
    assert_refused(say("z").await, Code::NotFound, "GRAMMAR_NOT_FOUND");
}

#[tokio::test]
async fn bad_requests_are_refused() {
    let (_folder, realizer) = start("--workers 1");
    assert_refused(realizer.say("<lf><node").await, Code::InvalidArgument, "INVALID_ARGUMENT");
    let realize =
        async |input, n_best| realizer.client().realize(RealizeRequest { input, n_best, ..Default::default() }).await;
    assert_refused(realize(None, 1).await, Code::InvalidArgument, "INVALID_ARGUMENT");
    assert_refused(realize(Some(written(&form("a"))), 101).await, Code::InvalidArgument, "LIMIT_EXCEEDED");
}

#[test]
fn what_is_missing_is_named_with_what_to_set() {
    let folder = Folder::with(&[("grammar", "mumble"), ("bad", "broken")]);
    let realizer = || with_stand_in(&folder, "--grammar g=grammar");
    assert_does_not_start(realizer().env_remove("OPENCCG_HOME"), &["set OPENCCG_HOME"]);
    assert_does_not_start(realizer().env("OPENCCG_HOME", "lib"), &["no lib/openccg.jar", "set OPENCCG_HOME"]);
    assert_does_not_start(realizer().env("JAVA_HOME", "lib"), &["cannot run", "set JAVA_HOME"]);
    assert_does_not_start(realizer().arg("--grammar=h=absent"), &["--grammar h=absent", "not a file"]);
    assert_does_not_start(realizer().arg("--grammar=h=bad"), &["--grammar h=bad", "the grammar is broken"]);
    assert_does_not_start(realizer().arg("--grammar=g=bad"), &["two grammars are named"]);
    assert_does_not_start(realizer().arg("--language-model=h=bad"), &["no grammar is named"]);
}
