//! One JVM, from the outside.

use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tracing::Instrument;

use super::launch::{GrammarFiles, Installation};
use super::protocol::Reply;

/// Generous, since a broad-coverage grammar takes minutes to load.
const START_LIMIT: Duration = Duration::from_secs(600);
/// How many lines of a worker's standard error explain its end. The first name the cause; a stack trace follows.
const LAST_WORDS: usize = 3;

/// A running worker. Dropping it kills the process.
pub struct Worker {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    /// The first lines that it has written to standard error since the last request.
    complaints: mpsc::Receiver<String>,
}

/// What a worker says of its grammar once that is loaded.
pub struct Greeting {
    /// Whether the grammar has its own transforms from the `node` form. Otherwise it takes only `satop`.
    pub takes_nodes: bool,
    pub words: Vec<String>,
}

impl Worker {
    pub async fn start(installation: &Installation, files: &GrammarFiles) -> anyhow::Result<(Self, Greeting)> {
        let mut process = installation.command(files)?.spawn().map_err(|error| {
            anyhow!(
                "cannot run {}: {error}; set JAVA_HOME to a JDK of version 11 or later",
                installation.java().display()
            )
        })?;
        let (Some(requests), Some(replies), Some(errors)) =
            (process.stdin.take(), process.stdout.take(), process.stderr.take())
        else {
            bail!("the worker has no pipes");
        };
        let (sender, complaints) = mpsc::channel(LAST_WORDS);
        tokio::spawn(forward(errors, sender).in_current_span());
        let mut worker = Self { process, requests, replies: BufReader::new(replies), complaints };
        match timeout(START_LIMIT, worker.reply()).await.context("the grammar did not load in time")? {
            Some(Reply::Ready { takes_nodes, words }) => {
                tracing::info!(pid = worker.process.id(), "worker started");
                Ok((worker, Greeting { takes_nodes, words }))
            }
            Some(Reply::Invalid(cause)) => bail!("OpenCCG cannot load it: {cause}"),
            _ => bail!("Java ended ({}); {}", worker.end().await, installation.advice()),
        }
    }

    /// `None` if the process has died or is talking nonsense. After that, or if cancelled, it is of no more use.
    pub async fn ask(&mut self, request: &str) -> Option<Reply> {
        while self.complaints.try_recv().is_ok() {}
        self.requests.write_all(request.as_bytes()).await.ok()?;
        self.reply().await
    }

    async fn reply(&mut self) -> Option<Reply> {
        let mut line = String::new();
        self.replies.read_line(&mut line).await.ok()?;
        // Without its line break, this is the start of a reply from a process that died while writing it.
        Reply::read(line.strip_suffix('\n')?)
    }

    /// Completes if the process ends by itself.
    pub async fn died(&mut self) {
        let _ = self.process.wait().await;
    }

    /// Kills the process if it still runs, and says how it ended.
    pub async fn end(mut self) -> String {
        let _ = self.process.start_kill();
        let mut account = vec![self.process.wait().await.map_or_else(|error| error.to_string(), |end| end.to_string())];
        while let Ok(Some(line)) = timeout(Duration::from_millis(200), self.complaints.recv()).await {
            account.push(line);
        }
        account.join("; ")
    }
}

/// Keeps the pipe empty, since a worker that cannot write a warning would block.
async fn forward(errors: ChildStderr, complaints: mpsc::Sender<String>) {
    let mut lines = BufReader::new(errors).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        tracing::debug!(line, "worker wrote");
        let _ = complaints.try_send(line);
    }
}
