//! What the service and `Worker.java` say to each other: lines of fields with tabs between them.
//!
//! | Request | Replies |
//! | --- | --- |
//! | (start) | `ready`, `node` or `satop`, each word of the lexicon |
//! | `realize`, count, milliseconds, `<lf>` | `realized`, (score, words)...; `incomplete`, predicates...; `timeout` |
//! | `parse`, count, milliseconds, words | `parsed`, `<lf>`...; `unknown`, words... |
//!
//! Any of them can also be answered with `invalid` and a cause.

use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Task {
    Realize,
    Parse,
}

pub fn request(task: Task, count: usize, time_limit: Duration, input: &str) -> String {
    let task = match task {
        Task::Realize => "realize",
        Task::Parse => "parse",
    };
    // A line break in the input would start a second request, and every later caller would get another's reply.
    format!("{task}\t{count}\t{}\t{}\n", time_limit.as_millis(), input.replace(['\n', '\r'], " "))
}

#[derive(Debug, PartialEq)]
pub enum Reply {
    Ready { takes_nodes: bool, words: Vec<String> },
    Realized(Vec<(f64, String)>),
    Incomplete(Vec<String>),
    Timeout,
    Parsed(Vec<String>),
    Unknown(Vec<String>),
    Invalid(String),
}

impl Reply {
    /// `None` if the line is no reply.
    pub fn read(line: &str) -> Option<Self> {
        let mut fields = line.split('\t').map(str::to_owned);
        Some(match fields.next()?.as_str() {
            "ready" => Self::Ready { takes_nodes: fields.next()? == "node", words: fields.collect() },
            "realized" => {
                let mut results = Vec::new();
                while let Some(score) = fields.next() {
                    results.push((score.parse().ok()?, fields.next()?));
                }
                Self::Realized(results)
            }
            "incomplete" => Self::Incomplete(fields.collect()),
            "timeout" => Self::Timeout,
            "parsed" => Self::Parsed(fields.collect()),
            "unknown" => Self::Unknown(fields.collect()),
            "invalid" => Self::Invalid(fields.next()?),
            _ => return None,
        })
    }
}
