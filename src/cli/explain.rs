//! `sentplan explain`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use sentplan_formats::Record;
use serde_json::{Value, json};
use tonic::{Code, Status};

use super::host::Planner;
use super::input::LayoutOptions;
use super::plans::{self, ContextOptions};
use super::print::{self, counted, one_line};
use super::progress::Bar;
use super::remote::{self, RemoteOptions};
use super::rules::{provenance, source};
use super::wording::WordingOptions;
use crate::proto::{self, BackOffStep, ExplainResponse, Explanation, Outcome, OutputForm};
use crate::realizer::remote::RealizerOptions;
use crate::wire::MAX_N_BEST;

/// Show which rule wrote each word, and which examples taught it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 'price(place=Azuri, dollars=14)' | sentplan explain my.model -")]
pub struct Arguments {
    /// The model to use
    model: PathBuf,

    /// A file with one plan on each line, a corpus in any format, or - for standard input
    plans: PathBuf,

    /// Explain up to K distinct outputs for each plan
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(i32).range(1..=MAX_N_BEST as i64))]
    n_best: i32,

    /// Print a line of JSON for each plan, with the spans of its texts
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    layout: LayoutOptions,

    #[command(flatten)]
    context: ContextOptions,

    #[command(flatten)]
    wording: WordingOptions,

    #[command(flatten)]
    realizer: RealizerOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let mut model = arguments.remote.open(&arguments.model, Some(&arguments.realizer))?;
    let layout = arguments.layout.layout(&model.settings().await?).given(arguments.context.keys());
    let mut options = arguments.wording.to_wire(OutputForm::Unspecified);
    options.n_best = arguments.n_best;
    let (mut count, mut failures) = (0, 0);
    for rows in plans::read(&arguments.plans, &layout, &Bar::hidden())? {
        for plan in rows?.read()?.plans {
            let lines = match plan {
                Ok(record) => arguments.lines(&mut *model, &record, &mut options).await?,
                Err(fault) => Err(fault.to_string()),
            };
            let lines = lines.unwrap_or_else(|reason| {
                print::note(one_line(&reason));
                failures += 1;
                vec![String::new()]
            });
            lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"))?;
            count += 1;
        }
    }
    ensure!(failures == 0, "{failures} of {} failed", counted(count, "plan"));
    Ok(())
}

impl Arguments {
    /// The lines for one plan, or why it has none. Only what is no fault of the plan is an error.
    async fn lines(
        &self,
        model: &mut dyn Planner,
        record: &Record,
        options: &mut proto::GenerateOptions,
    ) -> anyhow::Result<Result<Vec<String>, String>> {
        let input = self.context.input(record);
        let mut answer = model.explain(input.clone(), options.clone()).await;
        if refusal(&answer).is_some_and(|status| remote::reason(status) == "NO_REALIZER") {
            options.set_form(OutputForm::LogicalForm);
            answer = model.explain(input, options.clone()).await;
        }
        if let Some(status) = refusal(&answer).filter(|status| status.code() == Code::InvalidArgument) {
            return Ok(Err(format!("{}:{}: {}", record.file, record.line, status.message())));
        }
        let (plan, response) = (record.example.plan.to_string(), answer?);
        if self.json {
            return Ok(Ok(vec![print::json_line(&to_json(&plan, &response))]));
        }
        let drawings = response.explanations.iter().flat_map(|explanation| draw(&response, explanation));
        Ok(Ok([plan].into_iter().chain(drawings).map(|line| one_line(&line)).collect()))
    }
}

fn refusal<T>(answer: &anyhow::Result<T>) -> Option<&Status> {
    answer.as_ref().err()?.downcast_ref()
}

fn text_of(explanation: &Explanation) -> Vec<char> {
    explanation.output.iter().flat_map(|output| output.text().chars()).collect()
}

fn stretch(text: &[char], start: i32, end: i32) -> String {
    text.get(start as usize..end as usize).unwrap_or_default().iter().collect()
}

/// The words that one step wrote, with dots where others came between.
fn words(explanation: &Explanation, step: usize) -> String {
    let text = text_of(explanation);
    let runs = explanation.spans.chunk_by(|a, b| a.step == b.step).filter(|run| run[0].step as usize == step);
    Vec::from_iter(runs.map(|run| stretch(&text, run[0].start, run[run.len() - 1].end))).join(" … ")
}

/// The text, and its derivation as a tree. A rule that ends by using itself goes on at the same depth, so that a long list
/// stays flat. In a text, a wording that writes nothing is left out.
fn draw(response: &ExplainResponse, explanation: &Explanation) -> Vec<String> {
    let mut lines = Vec::from_iter(explanation.output.iter().filter_map(|output| output.text.clone()));
    lines.push(String::new());
    // For each site that is still to be filled, its depth, and the rule whose last site it is.
    let mut open = vec![(0, None)];
    for (index, step) in explanation.steps.iter().enumerate() {
        let rule = response.rules.iter().find(|rule| rule.id == step.rule_id);
        let name = rule.and_then(|rule| Some(&rule.wording.as_ref()?.rule));
        let words = Some(words(explanation, index)).filter(|words| !words.is_empty());
        let shown = rule.filter(|_| words.is_some() || explanation.spans.is_empty());
        let (depth, ended) = open.pop().unwrap_or_default();
        let depth = depth - usize::from(ended.is_some() && ended == name);
        let inner = depth + usize::from(shown.is_some());
        open.extend((0..step.child_count).map(|site| (inner, name.filter(|_| site == 0 && shown.is_some()))));
        let Some(rule) = shown else { continue };
        let margin = "   ".repeat(depth);
        lines.push(format!("{margin}└─ {}", rule.template));

        let mut facts = vec![rule.id.clone(), provenance(rule)];
        facts.extend((rule.line > 0).then(|| format!("line {}", rule.line)));
        let taught = response.examples.iter().filter(|example| rule.example_ids.contains(&example.id));
        facts.extend(taught.take(1).map(|example| format!("first {}", source(example))));
        facts.retain(|fact| !fact.is_empty());
        if step.back_off() != BackOffStep::Unspecified {
            facts.push(format!("back-off: {}", print::back_off_step(step.back_off())));
        }
        lines.push(format!(
            "{margin}     {}{}",
            words.map(|it| format!("“{it}”  ")).unwrap_or_default(),
            facts.join(", ")
        ));
        lines.extend(rule.conditions.iter().map(|condition| format!("{margin}     when {condition}")));
    }
    let values = explanation.output.iter().flat_map(|output| &output.values);
    let silent = values.filter(|value| value.outcome() == Outcome::Silent);
    lines.extend(silent.map(|value| format!("Silent: {}={}", value.label, value.value)));
    if let Some(output) = &explanation.output {
        lines.push(format!("Trust: {}. Doubt: {:.2}.", output.trust().name(), output.doubt));
        lines.extend(output.reasons.iter().map(|reason| format!("  {reason}")));
    }
    lines.push(String::new());
    lines
}

fn to_json(plan: &str, response: &ExplainResponse) -> Value {
    let nodes = response.plan.as_ref().map_or(&[][..], |tree| &tree.nodes);
    let output = |explanation: &Explanation| {
        let text = text_of(explanation);
        let spans = explanation.spans.iter().map(|span| {
            let node = nodes.get(span.plan_node as usize);
            json!({
                "start": span.start, "end": span.end, "text": stretch(&text, span.start, span.end), "step": span.step,
                "plan_node": span.plan_node, "key": node.map(|it| &it.key), "label": node.map(|it| &it.label),
            })
        });
        let steps = explanation.steps.iter().map(|step: &proto::ExplanationStep| {
            let rule = response.rules.iter().find(|rule| rule.id == step.rule_id);
            let back_off = (step.back_off != 0).then(|| print::back_off_step(step.back_off()));
            json!({
                "rule_id": step.rule_id, "line": rule.map(|it| it.line), "template": rule.map(|it| &it.template),
                "example_ids": rule.map(|it| &it.example_ids), "child_count": step.child_count,
                "plan_nodes": step.plan_nodes, "back_off": back_off,
            })
        });
        let output = explanation.output.clone().unwrap_or_default();
        json!({
            "text": output.text, "spans": Vec::from_iter(spans), "steps": Vec::from_iter(steps),
            "trust": output.trust().name(), "doubt": output.doubt, "reasons": output.reasons,
        })
    };
    json!({"plan": plan, "outputs": Vec::from_iter(response.explanations.iter().map(output))})
}
