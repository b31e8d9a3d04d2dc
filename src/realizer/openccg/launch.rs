//! Finding Java and OpenCCG, and the command that starts a worker.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, fs};

use anyhow::{Context, ensure};
use tempfile::TempDir;
use tokio::process::Command;

const WORKER_SOURCE: &str = include_str!("Worker.java");

const JAVA_OPTIONS: [&str; 6] = [
    // A JVM that survives running out of memory may have left OpenCCG's globals in any state.
    "-XX:+ExitOnOutOfMemoryError",
    // A worker has one thread, and there are several workers.
    "-XX:+UseSerialGC",
    // The JVM's own messages go to standard output by default, where they would be taken for replies.
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Xlog:all=warning:stderr",
    "-Dfile.encoding=UTF-8",
];

/// The files of one grammar.
#[derive(Clone)]
pub struct GrammarFiles {
    pub grammar: PathBuf,
    pub language_model: Option<PathBuf>,
}

/// A Java and an OpenCCG to run on it.
pub struct Installation {
    java: PathBuf,
    java_options: Vec<String>,
    libraries: PathBuf,
    /// Holds the worker's source and an empty store of Java preferences, in which OpenCCG keeps its settings.
    scratch: TempDir,
}

impl Installation {
    pub fn find(openccg_home: Option<&Path>, java_options: Vec<String>) -> anyhow::Result<Self> {
        let home = openccg_home.context(
            "OpenCCG was not found: set OPENCCG_HOME to the folder that holds its lib/openccg.jar \
             (https://github.com/OpenCCG/openccg says how to get one)",
        )?;
        let libraries = home.join("lib");
        ensure!(
            libraries.join("openccg.jar").is_file(),
            "{} has no lib/openccg.jar: set OPENCCG_HOME to a copy of OpenCCG that has been built",
            home.display()
        );
        let java_home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
        let java = java_home.map_or("java".into(), |home| Path::new(&home).join("bin").join("java"));
        let scratch = tempfile::Builder::new().prefix("sentplan-realizer").tempdir();
        Ok(Self { java, java_options, libraries, scratch: scratch.context("cannot make a temporary folder")? })
    }

    /// The command that starts a worker. Java compiles the source in memory, against the user's own jars.
    pub(super) fn command(&self, files: &GrammarFiles) -> anyhow::Result<Command> {
        for file in [&files.grammar].into_iter().chain(&files.language_model) {
            ensure!(file.is_file(), "{} is not a file", file.display());
        }
        // A replacement may start weeks later, when a cleaner of temporary files has been by.
        let source = self.scratch.path().join("Worker.java");
        if !source.exists() {
            fs::create_dir_all(self.scratch.path())
                .and_then(|()| fs::write(&source, WORKER_SOURCE))
                .with_context(|| format!("cannot write {}", source.display()))?;
        }
        let mut command = Command::new(&self.java);
        command.args(JAVA_OPTIONS).arg(format!("-Djava.util.prefs.userRoot={}", self.scratch.path().display()));
        command.args(&self.java_options).arg("-cp").arg(self.libraries.join("*"));
        command.arg(source).arg(&files.grammar).args(&files.language_model);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        // Ctrl-C goes to a whole process group, and the workers must outlive it to finish the calls in flight.
        #[cfg(unix)]
        command.process_group(0);
        Ok(command)
    }

    /// What to do when Java cannot be run, or ends before it has looked at the grammar.
    pub(super) fn advice(&self) -> String {
        format!(
            "set JAVA_HOME to a JDK (not a JRE) of version 11 or later, and OPENCCG_HOME so that {} has \
             OpenCCG's jars, jdom and trove among them",
            self.libraries.display()
        )
    }

    pub(super) fn java(&self) -> &Path {
        &self.java
    }
}
