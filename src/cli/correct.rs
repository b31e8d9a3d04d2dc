//! `sentplan correct`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::bail;

use super::plans::ContextOptions;
use super::print::{self, counted, one_line};
use super::remote::RemoteOptions;
use super::rules::notation;
use crate::proto::{self, correction::Change, plan::Form};
use crate::realizer::remote::RealizerOptions;

/// Correct what a model says, or list or undo its corrections
#[derive(clap::Args)]
#[command(after_help = "`sentplan preview` takes the same corrections, and shows what they would change.

Examples:
  sentplan correct my.model --plan 'price(place=Azuri, dollars=14)' --text 'A meal at Azuri is 14 dollars.'
  sentplan correct my.model --ban-phrase 'food food'
  sentplan correct my.model --list
  sentplan correct my.model --undo 2")]
#[command(group = clap::ArgGroup::new("change").required(true))]
pub struct Arguments {
    /// The model to correct
    model: PathBuf,

    #[command(flatten)]
    change: ChangeOptions,

    /// List the corrections
    #[arg(long, group = "change")]
    list: bool,

    /// Undo the corrections with these ids
    #[arg(long, group = "change", value_name = "ID", num_args = 1.., value_delimiter = ',')]
    undo: Vec<i64>,

    #[command(flatten)]
    context: ContextOptions,

    #[command(flatten)]
    realizer: RealizerOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

/// One correction.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ChangeOptions {
    /// Never use the wording of the rule with this id
    #[arg(long, group = "change", value_name = "ID")]
    ban_rule: Option<String>,

    /// Never write these words in a row
    #[arg(long, group = "change", value_name = "WORDS", allow_hyphen_values = true)]
    ban_phrase: Option<String>,

    /// Put the rule with this id before its rivals
    #[arg(long, group = "change", value_name = "ID")]
    prefer_rule: Option<String>,

    /// Say this plan as --text does, and plans of its shape in the same words
    #[arg(long, group = "change", requires = "text")]
    plan: Option<String>,

    /// The right text for --plan
    #[arg(long, requires = "plan", conflicts_with_all = ["ban_rule", "ban_phrase", "prefer_rule"], allow_hyphen_values = true)]
    text: Option<String>,

    /// Give --text to this very plan, and change no other plan's text
    #[arg(long, requires = "text", conflicts_with_all = ["ban_rule", "ban_phrase", "prefer_rule"])]
    only_this_plan: bool,
}

impl ChangeOptions {
    pub fn into_wire(self, context: &ContextOptions) -> Option<proto::Correction> {
        let Self { ban_rule, ban_phrase, prefer_rule, plan, text, only_this_plan } = self;
        let say = plan.map(|plan| {
            let plan = Some(proto::Plan { form: Some(Form::Notation(plan)) });
            let example = proto::Example { plan, text, context: context.pairs().collect(), ..Default::default() };
            if only_this_plan { Change::SayOnly(example) } else { Change::Say(example) }
        });
        let bans = ban_rule.map(Change::BanRule).or(ban_phrase.map(Change::BanPhrase));
        let change = bans.or(prefer_rule.map(Change::PreferRule)).or(say)?;
        Some(proto::Correction { change: Some(change), ..Default::default() })
    }
}

pub async fn run(Arguments { model, change, list, undo, context, realizer, remote }: Arguments) -> anyhow::Result<()> {
    let mut model = remote.open(&model, Some(&realizer))?;
    if let Some(correction) = change.into_wire(&context) {
        let added = model.correct(correction).await?;
        let stored = added.correction.unwrap_or_default();
        writeln!(io::stdout(), "Correction {}: {}", stored.id, one_line(&describe(&stored)))?;
        print::wordings(&added.wordings)?;
    } else if list {
        let rows = model.corrections().await?.into_iter().map(|stored| [stored.id.to_string(), describe(&stored)]);
        print::table([["ID", "CORRECTION"].map(String::from)].into_iter().chain(rows))?;
    } else {
        let held = model.corrections().await?;
        if let Some(id) = undo.iter().find(|&&id| held.iter().all(|correction| correction.id != id)) {
            bail!("the model has no correction {id}");
        }
        let count = counted(undo.len(), "correction");
        model.undo(undo).await?;
        writeln!(io::stdout(), "Undid {count}.")?;
    }
    Ok(())
}

pub(super) fn describe(proto::Correction { change, template, .. }: &proto::Correction) -> String {
    match change {
        Some(Change::BanRule(id)) => format!("ban rule {id}: {template}"),
        Some(Change::PreferRule(id)) => format!("prefer rule {id}: {template}"),
        Some(Change::BanPhrase(phrase)) => format!("ban “{phrase}”"),
        Some(Change::Sentence(sentence)) if sentence.verdict() == proto::Verdict::Reject => {
            format!("reject “{}”", sentence.pattern())
        }
        Some(Change::Sentence(sentence)) => {
            let when = if sentence.when().is_empty() { "" } else { " when " };
            format!("approve “{}”{when}{}", sentence.pattern(), sentence.when())
        }
        Some(change @ (Change::Say(example) | Change::SayOnly(example))) => {
            let only = if matches!(change, Change::SayOnly(_)) { "only " } else { "" };
            let context = String::from_iter(example.context.iter().map(|(name, value)| format!(" for {name}={value}")));
            format!("say {only}{} as “{}”{context}", notation(example.plan.as_ref()), example.text())
        }
        None => "of a kind that this version does not know".to_owned(),
    }
}
