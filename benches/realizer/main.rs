//! Compares the realizer service with OpenCCG called directly: `cargo bench --bench realizer`.
//!
//! It needs `OPENCCG_HOME` and `SENTPLAN_CORPORA`. docs/performance.md has the figures.
#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[path = "../../tests/realizer/realizer.rs"]
mod realizer;
#[allow(dead_code, unused_imports)]
#[path = "../../tests/planner/support/mod.rs"]
mod support;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use indexmap::IndexMap;
use sentplan_formats::{OpenCcgSyntax, read_corpus, write_openccg};

use self::realizer::{Realizer, folder_or_skip, with_openccg};
use self::support::{Folder, Process};

const SENTENCES: usize = 100;
/// The ways take turns and the fastest round of each counts, which leaves out warming up and other work on the machine.
const ROUNDS: usize = 8;

#[tokio::main]
async fn main() {
    let (Some(home), Some(corpora)) = (folder_or_skip("OPENCCG_HOME"), folder_or_skip("SENTPLAN_CORPORA")) else {
        return;
    };
    let grammar = corpora.join("methodius/grammar/grammar.xml");
    let records = read_corpus(corpora.join("methodius/dev.xml")).unwrap().into_records().unwrap();
    let sentences = records.into_iter().flat_map(|record| record.example.logical_form.unwrap().tree.children);
    // A batch would realize a repeated sentence only once.
    let distinct: indexmap::IndexSet<_> =
        sentences.map(|sentence| write_openccg(&[sentence], OpenCcgSyntax::Satop).unwrap()).collect();
    let forms: Vec<_> = distinct.into_iter().take(SENTENCES).collect();

    let mut command = with_openccg("").unwrap();
    command.arg(format!("--grammar=g={}", grammar.display()));
    let service = Realizer::spawn(command);

    let folder = Folder::with(&[("forms", &forms.join("\n"))]);
    let mut java = Command::new("java");
    java.args(["-XX:+UseSerialGC", "-cp"]).arg(home.join("lib/*"));
    java.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/realizer/Direct.java"))
        .arg(grammar)
        .arg(folder.path("forms"));
    let mut jvm = Process(java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let (mut modes, mut answers) = (jvm.0.stdin.take().unwrap(), BufReader::new(jvm.0.stdout.take().unwrap()).lines());
    let mut direct = |mode: &str| -> f64 {
        writeln!(modes, "{mode}").unwrap();
        answers.next().unwrap().unwrap().parse().unwrap()
    };

    let mut fastest = IndexMap::new();
    let mut record = |way, seconds: f64| {
        let best = fastest.entry(way).or_insert(seconds);
        *best = seconds.min(*best);
    };
    for _ in 0..ROUNDS {
        record("direct", direct("plain"));
        record("direct, with the service's chunks", direct("chunked"));
        let started = Instant::now();
        for form in &forms {
            service.say(form).await.unwrap();
        }
        record("service, one call each", started.elapsed().as_secs_f64());
        let started = Instant::now();
        assert!(service.batch(&forms, 1).await.iter().all(|result| result.error.is_none()));
        record("service, one batch", started.elapsed().as_secs_f64());
    }
    for (way, seconds) in fastest {
        println!("{way}: {:.2} ms a sentence", 1000.0 * seconds / forms.len() as f64);
    }
}
