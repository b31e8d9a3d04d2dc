//! Read-only replicas, alone and behind nginx.

use std::cell::Cell;
use std::fs;
use std::io::{ErrorKind, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;

use futures_util::future::join_all;
use rustix::process::Signal;
use tonic::Code;

use crate::support::*;

const FLAGS: &str = "--models-dir . --poll-seconds 0.02 --log debug";

fn exported() -> Folder {
    let folder = Folder::with(&[("prices.csv", PRICES_CSV), ("more.csv", "plan,text\nopen(),We are open.\n")]);
    folder.succeed("train prices.csv --out m.model");
    folder
}

#[tokio::test]
async fn a_replica_follows_its_folder_without_dropping_a_request() {
    let folder = exported();
    let server = folder.serve(FLAGS);
    let model = server.model("m");
    assert_refused(model.add(prices(), "").await, Code::FailedPrecondition, "READ_ONLY_REPLICA");
    assert_refused(server.model("new").create().await, Code::FailedPrecondition, "READ_ONLY_REPLICA");
    let answers = async || assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);

    let mut adding =
        Process(folder.command("add m.model more.csv").stdout(std::process::Stdio::null()).spawn().unwrap());
    eventually("the new version", async || (answers().await, model.say("open()").await).1.is_ok()).await;
    adding.0.wait().unwrap();

    fs::write(folder.path("m.model"), "half copied").unwrap();
    eventually("the bad file is noticed", async || server.log().contains("cannot open a model")).await;
    answers().await;
    fs::remove_file(folder.path("m.model")).unwrap();
    eventually("the model goes", async || model.get().await.is_err()).await;
}

/// Starts nginx with the configuration that we ship, on these addresses.
fn nginx(folder: &Folder, listen: &str, replicas: [&str; 2]) -> Option<Process> {
    let configuration = include_str!("../../deploy/nginx.conf")
        .replace("127.0.0.1:50050", listen)
        .replace("127.0.0.1:50061", replicas[0])
        .replace("127.0.0.1:50062", replicas[1]);
    fs::write(folder.path("nginx.conf"), configuration).unwrap();
    let mut command = Command::new("nginx");
    command.arg("-p").arg(folder.path("")).args(["-c", "nginx.conf", "-e", "error.log"]);
    match command.args(["-g", "daemon off; master_process off;"]).spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        spawned => Some(Process(spawned.unwrap())),
    }
}

#[tokio::test]
async fn behind_nginx_a_killed_replica_loses_no_request() {
    const REQUESTS: usize = 2000;
    let folder = exported();
    let (mut doomed, survivor) = (folder.serve(FLAGS), folder.serve(FLAGS));
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let Some(_nginx) = nginx(&folder, &address, [&doomed.address, &survivor.address]) else {
        // Not `eprintln!`, which the test harness would hide.
        return writeln!(std::io::stderr(), "SKIPPED: replicas behind nginx, which is not on the PATH").unwrap();
    };
    eventually("nginx listens", async || TcpStream::connect(&address).is_ok()).await;

    let answered = Cell::new(0);
    let caller = async |_| {
        let model = Model { client: connect(&address, None), name: "m".into() };
        while answered.get() < REQUESTS {
            let mut outcome = model.say(UNSEEN_PLAN).await;
            for _ in 0..3 {
                if outcome.is_err() {
                    outcome = model.say(UNSEEN_PLAN).await;
                }
            }
            assert_eq!(outcome.unwrap(), UNSEEN_TEXT);
            answered.set(answered.get() + 1);
        }
    };
    let kill = async {
        eventually("load", async || answered.get() > REQUESTS / 4).await;
        doomed.process.signal(Signal::KILL);
        assert!(answered.get() < REQUESTS);
    };
    tokio::join!(join_all((0..4).map(caller)), kill);
    assert!(
        [doomed.log(), survivor.log()].iter().all(|log| log.contains("Generate")),
        "both replicas must have served"
    );
}
