//! `sentplan rules`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::host::Planner;
use super::print::{self, counted, one_line, variant};
use super::remote::RemoteOptions;
use super::rule_file;
use crate::corpus;
use crate::proto::{self, RuleOrigin, plan::Form};

/// List or search a model's wordings, write them as a rule file, or approve one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sentplan rules my.model --out my.toml
  sentplan rules my.model --apply my.toml
  sentplan rules my.model --label price --words costs
  sentplan rules my.model --id 5c0e51b7a3d2f948")]
pub struct Arguments {
    /// The model to look into
    model: PathBuf,

    /// Only rules with this label or key on their plan side
    #[arg(long)]
    label: Option<String>,

    /// Only rules that write these words in a row, in any case
    #[arg(long, allow_hyphen_values = true)]
    words: Option<String>,

    /// Describe one rule, with its conditions and examples
    #[arg(long, conflicts_with_all = ["label", "words"])]
    id: Option<String>,

    /// Write all the rules to this file, or - for standard output. An existing file is added to, and keeps its edits
    /// and comments
    #[arg(long, value_name = "FILE", conflicts_with_all = ["label", "words", "id"])]
    out: Option<PathBuf>,

    /// Approve this rule file. It takes the place of the user's rules, with any earlier verdicts and corrections
    #[arg(long, value_name = "FILE", conflicts_with_all = ["label", "words", "id", "out"])]
    apply: Option<PathBuf>,

    #[command(flatten)]
    remote: RemoteOptions,
}

pub async fn run(Arguments { model, label, words, id, out, apply, remote }: Arguments) -> anyhow::Result<()> {
    let mut model = remote.open(&model, None)?;
    if let Some(id) = id {
        return Ok(describe(model.rule(id).await?)?);
    } else if let Some(path) = out {
        return write(&mut *model, &path).await;
    } else if let Some(path) = apply {
        return approve(&mut *model, &path).await;
    }
    let rules = model.rules(label.unwrap_or_default(), words.unwrap_or_default()).await?;
    if rules.is_empty() {
        print::note("no rule matches");
        return Ok(());
    }
    let row = |rule: &proto::Rule| {
        let remarks = remarks(rule).into_iter().map(|remark| format!("  ({remark})"));
        let template = rule.template.clone() + &String::from_iter(remarks);
        [rule.id.clone(), rule.example_count.to_string(), format!("{:.4}", rule.probability), template]
    };
    let header = ["ID", "EXAMPLES", "PROBABILITY", "RULE"].map(String::from);
    Ok(print::table([header].into_iter().chain(rules.iter().map(row)))?)
}

async fn approve(model: &mut dyn Planner, path: &Path) -> anyhow::Result<()> {
    let (text, before) = (rule_file::read(path)?, model.corrections().await?);
    let (count, after) = (model.apply_rules(text).await?, model.corrections().await?);
    writeln!(io::stdout(), "Applied {}, which has {}.", path.display(), counted(count, "wording"))?;
    for gone in before.iter().filter(|old| after.iter().all(|kept| kept.id != old.id)) {
        let described = one_line(&super::correct::describe(gone));
        writeln!(io::stdout(), "Undid correction {}, which the file lacks: {described}", gone.id)?;
    }
    Ok(())
}

async fn write(model: &mut dyn Planner, path: &Path) -> anyhow::Result<()> {
    if path == "-" {
        return Ok(io::stdout().write_all(model.rule_file(None).await?.as_bytes())?);
    }
    let existing = rule_file::existing(path)?;
    let text = model.rule_file(existing.clone()).await?;
    let done = match existing {
        Some(old) if old == text => return Ok(writeln!(io::stdout(), "{} has all the rules.", path.display())?),
        Some(_) => "Added to",
        None => "Wrote",
    };
    rule_file::write(path, &text)?;
    Ok(writeln!(io::stdout(), "{done} {}.", path.display())?)
}

fn remarks(rule: &proto::Rule) -> Vec<String> {
    let origin = variant(rule.origin().as_str_name(), "RULE_ORIGIN_").replace('_', " ");
    let remarks =
        [(rule.origin() != RuleOrigin::Learned, &*origin), (rule.banned, "banned"), (rule.preferred, "preferred")];
    remarks.into_iter().filter(|(holds, _)| *holds).map(|(_, remark)| remark.to_owned()).collect()
}

/// Where a rule comes from, and what corrections say of it.
pub fn provenance(rule: &proto::Rule) -> String {
    let mut facts = remarks(rule);
    if let Some(last) = facts.last_mut() {
        last.extend(rule.correction_ids.iter().map(|id| format!(" #{id}")));
    }
    facts.extend((rule.example_count > 0).then(|| counted(rule.example_count, "example")));
    facts.join(", ")
}

/// An example's file and line, or else its id.
pub fn source(example: &proto::Example) -> String {
    Some(corpus::source(&example.metadata))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| format!("example {}", example.id))
}

pub fn notation(plan: Option<&proto::Plan>) -> &str {
    if let Some(Form::Notation(notation)) = plan.and_then(|plan| plan.form.as_ref()) { notation } else { "" }
}

fn describe(proto::GetRuleResponse { rule, examples }: proto::GetRuleResponse) -> io::Result<()> {
    let rule = rule.unwrap_or_default();
    let mut lines =
        vec![rule.template.clone(), format!("  {}, probability {:.4}", provenance(&rule), rule.probability)];
    lines.extend(rule.conditions.iter().map(|condition| format!("  {condition}")));
    for example in &examples {
        lines.extend([String::new(), format!("{}: {}", source(example), notation(example.plan.as_ref()))]);
        lines.extend(example.text.iter().map(|text| format!("  {text}")));
    }
    lines.iter().try_for_each(|line| writeln!(io::stdout(), "{}", one_line(line)))
}
