//! Starting a realizer, and calling it.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io, thread};

use sentplan::client::Connection;
use sentplan::proto::realize_input::Form;
use sentplan::proto::realizer_service_client::RealizerServiceClient;
use sentplan::proto::{BatchRealizeRequest, RealizeInput, RealizeRequest, RealizeResult};
use tonic::Status;

use crate::support::{Folder, Server, command};

pub const RESTAURANTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/restaurants");

/// Writing to the stream itself gets past the test runner's capture.
pub fn report_skip(missing: &str) {
    let notice = format!("SKIPPED: {} needs {missing}\n", thread::current().name().unwrap());
    io::stderr().write_all(notice.as_bytes()).unwrap();
}

/// The folder that a variable names.
pub fn folder_or_skip(variable: &str) -> Option<PathBuf> {
    let folder = env::var_os(variable).filter(|folder| !folder.is_empty());
    if folder.is_none() {
        report_skip(variable);
    }
    folder.map(|folder| fs::canonicalize(folder).unwrap())
}

/// `sentplan realizer` with one worker and the developer's Java and OpenCCG, or `None` without OpenCCG.
pub fn with_openccg(flags: &str) -> Option<Command> {
    let mut command = command(&format!("realizer {flags}"));
    command.env("OPENCCG_HOME", folder_or_skip("OPENCCG_HOME")?).env("SENTPLAN_WORKERS", "1");
    // Other tests compete for the processor.
    command.env("SENTPLAN_TIME_LIMIT", "600");
    command.envs(env::vars_os().filter(|(name, _)| name == "PATH" || name == "JAVA_HOME"));
    Some(command)
}

pub fn restaurants(flags: &str) -> Option<Realizer> {
    let mut command = with_openccg(flags)?;
    command.arg(format!("--grammar=restaurants={RESTAURANTS}/grammar/grammar.xml"));
    Some(Realizer::spawn(command))
}

/// `sentplan realizer` on `stand-in/bin/java`, with the folder as its OpenCCG.
pub fn with_stand_in(folder: &Folder, flags: &str) -> Command {
    fs::create_dir_all(folder.path("lib")).unwrap();
    fs::write(folder.path("lib/openccg.jar"), "").unwrap();
    let mut command = folder.command(&format!("realizer {flags}"));
    command.env("OPENCCG_HOME", ".").env("JAVA_HOME", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/realizer/stand-in"));
    command.envs(env::var_os("PATH").map(|path| ("PATH", path)));
    command
}

/// Runs a server that must not start, and must say these things.
#[track_caller]
pub fn assert_does_not_start(command: &mut Command, expected: &[&str]) {
    let output = command.env("SENTPLAN_LISTEN", "127.0.0.1:0").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && expected.iter().all(|part| message.contains(part)), "{message}");
}

pub fn written(xml: &str) -> RealizeInput {
    RealizeInput { form: Some(Form::Written(xml.to_owned())) }
}

pub struct Realizer {
    pub server: Server,
    client: RealizerServiceClient<Connection>,
}

impl Realizer {
    pub fn spawn(command: Command) -> Self {
        let server = Server::spawn(command);
        let client = RealizerServiceClient::new(sentplan::client::connect(&server.address, None, None).unwrap());
        Self { server, client }
    }

    pub fn client(&self) -> RealizerServiceClient<Connection> {
        self.client.clone()
    }

    pub async fn say(&self, xml: &str) -> Result<String, Status> {
        let request = RealizeRequest { input: Some(written(xml)), ..Default::default() };
        Ok(self.client().realize(request).await?.into_inner().realizations.remove(0).text)
    }

    pub async fn batch(&self, forms: &[impl AsRef<str>], n_best: i32) -> Vec<RealizeResult> {
        let inputs = forms.iter().map(|xml| written(xml.as_ref())).collect();
        let request = BatchRealizeRequest { inputs, n_best, ..Default::default() };
        self.client().batch_realize(request).await.unwrap().into_inner().results
    }
}

/// The texts of a result, best first.
pub fn texts(result: &RealizeResult) -> Vec<&str> {
    result.realizations.iter().map(|realization| realization.text.as_str()).collect()
}
