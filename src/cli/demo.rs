//! `sentplan demo`.

use std::io::{self, Write};
use std::time::Instant;

use sentplan_rules::Options;
use sentplan_tree::{Context, Entities, Tree};

use super::progress::Bar;
use crate::corpus::Corpus;
use crate::{learning, proto};

const EXAMPLES: &[u8] = include_bytes!("../../examples/restaurants/train.jsonl");
const UNSEEN_PLANS: &str = include_str!("../../examples/restaurants/unseen.txt");
const SHOWN: usize = 6;

/// Learn from the built-in restaurant examples, and say plans that are not among them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sentplan demo")]
pub struct Arguments {}

pub fn run(_: Arguments) -> anyhow::Result<()> {
    let (started, bar) = (Instant::now(), Bar::new("aligning")?);
    let corpus = Corpus::new([sentplan_formats::parse_corpus("train.jsonl", EXAMPLES)?], None);
    let settings = proto::Settings { learn_from: Some(proto::Source::Text.into()), ..Default::default() };
    let mut model = learning::new_model(settings, Entities::new())?;
    model.add(corpus.examples);
    bar.train(&mut model.learner, None);
    let published = learning::publish(&model, None)?;
    drop(bar);

    let mut out = io::stdout().lock();
    let (rules, examples, seconds) = (published.rule_count(), model.example_count(), started.elapsed().as_secs_f64());
    writeln!(out, "Learned {rules} rules from {examples} model-written plans and texts in {seconds:.1} s.")?;
    writeln!(out, "These plans, and the names in them, were not among the examples:")?;
    for plan in UNSEEN_PLANS.lines().take(SHOWN) {
        writeln!(out, "\n  plan  {plan}")?;
        for output in published.generate(&Tree::parse_plan(plan)?, &Context::new(), &Options::default())? {
            writeln!(out, "  text  {}", output.text.unwrap_or_default())?;
        }
    }
    Ok(writeln!(out, "\nNow try examples of your own: sentplan train --help")?)
}
