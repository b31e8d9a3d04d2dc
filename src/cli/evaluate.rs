//! `sentplan evaluate`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use indexmap::IndexSet;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use sentplan_engine::Learner;
use sentplan_store::Model;
use serde_json::json;

use super::input::{ExampleOptions, Tolerance};
use super::print::{self, one_line, variant};
use super::progress::Bar;
use super::remote::RemoteOptions;
use super::rules::notation;
use super::wording::WordingOptions;
use crate::corpus::{self, Corpus};
use crate::generation::Generator;
use crate::proto::{self, Outcome, OutputForm};
use crate::realizer::remote::RealizerOptions;
use crate::wire::{Annotated, MAX_WORST};
use crate::{Published, inspection, learning};

/// Score a model on test examples, or on a held-out share of its own
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sentplan evaluate my.model test.csv
  sentplan evaluate my.model --hold-out 0.2")]
pub struct Arguments {
    /// The model to score
    model: PathBuf,

    /// Files of examples that the model has not learned from. Texts of the same plan are references for one output
    #[arg(required_unless_present = "hold_out")]
    corpus: Vec<PathBuf>,

    /// Set this share of the model's own plans aside, train a copy here on the rest, and score that
    #[arg(long, value_name = "SHARE", conflicts_with = "corpus", value_parser = share)]
    hold_out: Option<f64>,

    /// How many of the worst outputs to show
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(i32).range(0..=MAX_WORST as i64))]
    worst: i32,

    /// Count plans and values only, for an OpenCCG model without a realizer
    #[arg(long)]
    skip_texts: bool,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    layout: ExampleOptions,

    #[command(flatten)]
    wording: WordingOptions,

    #[command(flatten)]
    tolerance: Tolerance,

    #[command(flatten)]
    realizer: RealizerOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

fn share(argument: &str) -> Result<f64, &'static str> {
    argument.parse().ok().filter(|share| 0.0 < *share && *share < 1.0).ok_or("expected a share such as 0.2")
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let options =
        arguments.wording.to_wire(if arguments.skip_texts { OutputForm::LogicalForm } else { OutputForm::Text });
    let evaluation = if let Some(share) = arguments.hold_out {
        let model = arguments.remote.open(&arguments.model, None)?.snapshot().await?.model()?;
        let (published, held_out) = train_without(&model, share)?;
        let (generator, options) = (Generator::new(arguments.realizer.connect()?), options.try_into()?);
        inspection::evaluate(&generator, &published, held_out, options, arguments.worst as usize).await?
    } else {
        let mut model = arguments.remote.open(&arguments.model, Some(&arguments.realizer))?;
        let files = arguments.layout.read(&arguments.corpus, &model.settings().await?)?;
        model.evaluate(arguments.tolerance.examples(Corpus::new(files, None))?, options, arguments.worst).await?
    };
    if arguments.json {
        writeln!(io::stdout(), "{}", print::json_line(&to_json(&evaluation)))?;
    } else {
        show(&evaluation)?;
    }
    Ok(())
}

/// Trains afresh without a share of the model's plans. All texts of a plan fall on one side.
fn train_without(model: &Model, share: f64) -> anyhow::Result<(Published, Vec<Annotated>)> {
    let settings = model.learner.settings();
    let mut plans = Vec::from_iter(model.examples().map(|(_, example, _)| &example.plan).collect::<IndexSet<_>>());
    let count = ((plans.len() as f64 * share).round() as usize).max(1);
    ensure!(count < plans.len(), "the model has too few distinct plans to hold out {share} of them");
    plans.shuffle(&mut ChaCha8Rng::seed_from_u64(settings.seed));
    let held_out: IndexSet<_> = plans.into_iter().take(count).collect();
    let examples = model.examples().map(|(_, example, metadata)| (example.clone(), metadata.clone()));
    let (test, train) = examples.partition(|(example, _)| held_out.contains(&example.plan));

    let bar = Bar::new("aligning")?;
    let mut copy = Model::new(Learner::new(settings.clone(), model.learner.entities().clone())?);
    copy.add(train);
    bar.train(&mut copy.learner, None);
    Ok((learning::publish(&copy, None)?, test))
}

fn outcomes(evaluation: &proto::Evaluation) -> impl Iterator<Item = (String, i32)> {
    evaluation.outcomes.iter().map(|entry| (variant(entry.outcome().as_str_name(), "OUTCOME_"), entry.count))
}

fn trusts(evaluation: &proto::Evaluation) -> impl Iterator<Item = (String, i32)> {
    evaluation.trusts.iter().map(|entry| (entry.trust().name().to_owned(), entry.count))
}

/// The source, plan and reference text of a scored output.
fn particulars(scored: &proto::ScoredOutput) -> (String, String, Option<String>) {
    let example = scored.example.clone().unwrap_or_default();
    let plan = notation(example.plan.as_ref()).to_owned();
    (corpus::source(&example.metadata), plan, example.text)
}

fn show(evaluation: &proto::Evaluation) -> io::Result<()> {
    let of = |part: i32, whole: i32| {
        format!("{part} of {whole} ({:.1}%)", 100.0 * f64::from(part) / f64::from(whole.max(1)))
    };
    let silent = evaluation.outcomes.iter().find(|it| it.outcome() == Outcome::Silent).map_or(0, |it| it.count);
    let part = |(name, count): (String, i32)| [format!("  {}", name.replace('_', " ")), count.to_string()];
    let mut rows = vec![["Plans answered".to_owned(), of(evaluation.answered_count, evaluation.plan_count)]];
    rows.extend(trusts(evaluation).chain([("with back-off".to_owned(), evaluation.backed_off_count)]).map(part));
    rows.push(["Values said".to_owned(), of(evaluation.said_count, evaluation.value_count - silent)]);
    rows.extend(outcomes(evaluation).filter(|(name, _)| name != "silent").map(part));
    rows.push(["Silent values".to_owned(), silent.to_string()]);
    rows.extend(evaluation.unexplained_count.map(|n| ["Texts with unexplained figures".to_owned(), n.to_string()]));
    if evaluation.bleu.is_some() {
        rows.push(["Texts that equal a reference".to_owned(), of(evaluation.exact_count, evaluation.plan_count)]);
        rows.push(["Texts with a figure that it lacks".to_owned(), evaluation.added_figure_count.to_string()]);
        rows.push(["Texts with a word that it lacks".to_owned(), evaluation.added_word_count.to_string()]);
    }
    let scores = [("BLEU", evaluation.bleu), ("chrF", evaluation.chrf)];
    rows.extend(scores.into_iter().filter_map(|(name, score)| Some([name.to_owned(), format!("{:.1}", score?)])));
    print::table(rows)?;

    let mut out = io::stdout().lock();
    if !evaluation.worst.is_empty() {
        writeln!(out, "\nThe worst outputs:")?;
    }
    for scored in &evaluation.worst {
        let (source, plan, reference) = particulars(scored);
        writeln!(out, "\n{}\n  plan       {}", one_line(&source), one_line(&plan))?;
        reference.iter().try_for_each(|text| writeln!(out, "  reference  {}", one_line(text)))?;
        match &scored.error {
            Some(error) => writeln!(out, "  failed     {}", one_line(&error.message))?,
            None => writeln!(out, "  output     {}\n  chrF       {:.1}", one_line(&scored.text), scored.chrf)?,
        }
        scored.missing.iter().try_for_each(|value| writeln!(out, "  not found  {}", one_line(value)))?;
        scored.unexplained.iter().try_for_each(|figure| writeln!(out, "  no source  {}", one_line(figure)))?;
        let added = [&scored.added_figures[..], &scored.added_words].concat();
        if !added.is_empty() {
            writeln!(out, "  added      {}", one_line(&added.join(", ")))?;
        }
    }
    Ok(())
}

fn to_json(evaluation: &proto::Evaluation) -> serde_json::Value {
    let worst = evaluation.worst.iter().map(|scored| {
        let (source, plan, reference) = particulars(scored);
        let error = scored.error.as_ref().map(|error| &error.message);
        json!({
            "source": source, "plan": plan, "reference": reference, "text": scored.text, "chrf": scored.chrf,
            "error": error, "missing": scored.missing, "unexplained": scored.unexplained,
            "added_figures": scored.added_figures, "added_words": scored.added_words,
        })
    });
    json!({
        "plan_count": evaluation.plan_count,
        "answered_count": evaluation.answered_count,
        "backed_off_count": evaluation.backed_off_count,
        "value_count": evaluation.value_count,
        "said_count": evaluation.said_count,
        "unexplained_count": evaluation.unexplained_count,
        "exact_count": evaluation.exact_count,
        "added_figure_count": evaluation.added_figure_count,
        "added_word_count": evaluation.added_word_count,
        "trusts": serde_json::Value::from_iter(trusts(evaluation)),
        "outcomes": serde_json::Value::from_iter(outcomes(evaluation)),
        "bleu": evaluation.bleu,
        "chrf": evaluation.chrf,
        "worst": Vec::from_iter(worst),
    })
}
