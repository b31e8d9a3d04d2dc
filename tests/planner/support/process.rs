use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::{NamedTempFile, TempDir};

use super::{Client, Model, connect};

const BINARY: &str = env!("CARGO_BIN_EXE_sentplan");

/// `sentplan` with arguments that are separated by spaces, and none of the developer's own settings.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.env_clear().args(arguments.split_whitespace()).stdin(Stdio::null());
    command
}

/// A child that never outlives its test.
pub struct Process(pub Child);

impl Process {
    pub fn signal(&mut self, signal: Signal) -> ExitStatus {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
        self.0.wait().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A temporary folder that commands run in.
pub struct Folder(TempDir);

pub struct Ran {
    pub succeeded: bool,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write(files);
        folder
    }

    pub fn write(&self, files: &[(&str, &str)]) {
        files.iter().for_each(|(name, content)| fs::write(self.path(name), content).unwrap());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = command(arguments);
        command.current_dir(&self.0);
        command
    }

    /// A command whose writes fail, as on a full disk, once a file has this many blocks of 512 bytes.
    pub fn command_with_room(&self, blocks: u64, arguments: &str) -> Command {
        self.command_after(&format!("trap '' XFSZ; ulimit -S -f {blocks}"), arguments)
    }

    /// A command in the process that a line of shell has prepared.
    pub fn command_after(&self, preparation: &str, arguments: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.env_clear().current_dir(&self.0).arg("-c");
        command.args([&format!(r#"{preparation}; exec "$0" "$@""#), BINARY]);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { succeeded: output.status.success(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert!(ran.succeeded, "sentplan {arguments}: {}", ran.err);
        ran.out
    }

    /// Runs a command that must fail, and say these things.
    #[track_caller]
    pub fn fail(&self, arguments: &str, expected: &[&str]) {
        let Ran { succeeded, err, .. } = self.run(arguments);
        assert!(!succeeded && expected.iter().all(|part| err.contains(part)), "sentplan {arguments}: {err}");
    }

    pub fn serve(&self, flags: &str) -> Server {
        Server::spawn(self.command(&format!("serve {flags}")))
    }
}

pub struct Server {
    pub address: String,
    pub process: Process,
    pub announcements: Lines<BufReader<ChildStdout>>,
    log: NamedTempFile,
}

impl Server {
    pub fn start(flags: &str) -> Self {
        Self::spawn(command(&format!("serve --in-memory {flags}")))
    }

    pub fn spawn(mut command: Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        command.env("SENTPLAN_LISTEN", "127.0.0.1:0").stdout(Stdio::piped()).stderr(log.reopen().unwrap());
        let mut process = Process(command.spawn().unwrap());
        let announcements = BufReader::new(process.0.stdout.take().unwrap()).lines();
        let mut server = Self { address: String::new(), process, announcements, log };
        let first = server.announcements.next().expect("the server did not start").unwrap();
        server.address = first.strip_prefix("listening on ").unwrap().to_owned();
        server
    }

    pub fn client(&self) -> Client {
        connect(&self.address, None)
    }

    pub fn model(&self, name: &str) -> Model {
        Model { client: self.client(), name: name.to_owned() }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Sends SIGTERM without blocking the runtime, whose connections must answer for the shutdown to be graceful.
    pub async fn shut_down(&mut self) {
        kill_process(Pid::from_child(&self.process.0), Signal::TERM).unwrap();
        super::eventually("the server exits", async || self.process.0.try_wait().unwrap().is_some()).await;
        assert!(self.process.0.wait().unwrap().success());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The server's log:\n{}", self.log());
        }
    }
}
