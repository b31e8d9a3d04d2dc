//! One loaded grammar: trees and texts on this side, XML and words on the workers' side.

use std::collections::HashSet;
use std::sync::Arc;

use sentplan_formats::{OpenCcgSyntax, parse_openccg, write_openccg_with_ids};
use sentplan_tree::Tree;

use super::finish::finish;
use super::launch::{GrammarFiles, Installation};
use super::pool::{Pool, PoolSettings};
use super::protocol::{Reply, Task};
use super::vocabulary::Vocabulary;
use crate::proto::Realization;
use crate::realizer::failure::Failure;

pub struct Grammar {
    pool: Pool,
    syntax: OpenCcgSyntax,
    vocabulary: Vocabulary,
    has_language_model: bool,
}

/// A sentence as the grammar reads it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Written(String);

impl Grammar {
    /// Returns when every worker is ready.
    pub async fn load(
        name: &str,
        installation: Arc<Installation>,
        files: GrammarFiles,
        settings: PoolSettings,
    ) -> anyhow::Result<Self> {
        let has_language_model = files.language_model.is_some();
        let (pool, greeting) = Pool::start(name, installation, files, settings).await?;
        let syntax = if greeting.takes_nodes { OpenCcgSyntax::NodeRel } else { OpenCcgSyntax::Satop };
        Ok(Self { pool, syntax, vocabulary: Vocabulary::new(greeting.words), has_language_model })
    }

    pub fn has_language_model(&self) -> bool {
        self.has_language_model
    }

    pub fn workers(&self) -> usize {
        self.pool.settings.workers
    }

    pub fn write(&self, sentence: &Tree) -> Result<Written, Failure> {
        write_openccg_with_ids(sentence, self.syntax).map(Written).map_err(unreadable)
    }

    /// From one to `count` finished sentences, best first.
    pub async fn realize(&self, sentence: &Written, count: usize) -> Result<Vec<Realization>, Failure> {
        let results = match self.pool.ask(Task::Realize, count, &sentence.0).await? {
            Reply::Realized(results) if !results.is_empty() => results,
            Reply::Incomplete(predicates) => return Err(Failure::Incomplete(predicates)),
            other => return Err(self.failure(other)),
        };
        let is_english = self.vocabulary.is_english();
        let finished =
            results.iter().map(|(score, words)| Realization { text: finish(words, is_english), score: *score });
        // Results that differ only in "a" and "an" are one text by now.
        let mut seen = HashSet::new();
        Ok(finished.filter(|realization| seen.insert(realization.text.clone())).collect())
    }

    /// The words of each sentence of a text.
    pub fn sentences(&self, text: &str, names: &[String]) -> Vec<Vec<String>> {
        self.vocabulary.sentences(text, names)
    }

    /// From one to `count` logical forms of a sentence.
    pub async fn parse(&self, words: &[String], count: usize) -> Result<Vec<Tree>, Failure> {
        let words = words.join(" ");
        let forms = match self.pool.ask(Task::Parse, count, &words).await? {
            Reply::Parsed(forms) if forms.is_empty() => return Err(Failure::NoParse(words)),
            Reply::Parsed(forms) => forms,
            Reply::Unknown(words) => return Err(Failure::UnknownWords(words)),
            other => return Err(self.failure(other)),
        };
        let mut parses = Vec::new();
        for xml in forms {
            parses.extend(parse_openccg("OpenCCG's parse", &xml).map_err(unreadable)?.tree.children);
        }
        Ok(parses)
    }

    fn failure(&self, reply: Reply) -> Failure {
        match reply {
            Reply::Timeout => Failure::TimeLimit(self.pool.settings.time_limit),
            Reply::Invalid(cause) => Failure::Unreadable(cause),
            other => Failure::Unreadable(format!("the worker answered {other:?}")),
        }
    }
}

fn unreadable(cause: impl ToString) -> Failure {
    Failure::Unreadable(cause.to_string())
}
