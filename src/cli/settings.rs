//! The flags for a model's settings.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::ensure;

use super::rule_file;
use crate::proto::{self, LabelMode};

#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Settings")]
pub struct SettingsOptions {
    /// Which side of the examples to learn from [default: lf if the first example has one, else text]
    #[arg(long, value_name = "SIDE")]
    learn_from: Option<Source>,

    /// The same seed and examples give the same model [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The language of the texts, such as cs or pt-BR. It tells how numbers and dates are written, and which counts
    /// take the same words
    #[arg(long, value_name = "TAG")]
    language: Option<String>,

    /// A rule file to start from: its columns, entities and rules are kept, and what it lacks is learned
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,

    /// Always copy the values of these labels into the text
    #[arg(long, value_name = "LABELS", value_delimiter = ',')]
    copied: Vec<String>,

    /// Say the values of these labels only in wordings learned for each value
    #[arg(long, value_name = "LABELS", value_delimiter = ',')]
    worded: Vec<String>,

    /// Never say the values of these labels
    #[arg(long, value_name = "LABELS", value_delimiter = ',')]
    silent: Vec<String>,

    /// The prior over rules: the paper's made a proper distribution, or as printed [default: normalised]
    #[arg(long, value_name = "PRIOR")]
    prior: Option<Prior>,

    /// Where the sampler starts [default: aligned]
    #[arg(long, value_name = "START")]
    initialisation: Option<Initialisation>,

    /// The concentration for rules: the higher, the readier the sampler is to make a new one [default: 1]
    #[arg(long, value_name = "X")]
    pair_concentration: Option<f64>,

    /// The concentration for the elementary trees of one side [default: 1]
    #[arg(long, value_name = "X")]
    tree_concentration: Option<f64>,

    /// The concentration for the labels of nodes and arcs [default: 1]
    #[arg(long, value_name = "X")]
    label_concentration: Option<f64>,

    /// The concentration for the alignments of substitution sites [default: 1]
    #[arg(long, value_name = "X")]
    alignment_concentration: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Source {
    Lf = proto::Source::LogicalForm as isize,
    Text = proto::Source::Text as isize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Prior {
    Normalised = proto::Prior::Normalised as isize,
    Paper = proto::Prior::Paper as isize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Initialisation {
    Aligned = proto::Initialisation::Aligned as isize,
    Random = proto::Initialisation::Random as isize,
}

impl SettingsOptions {
    pub fn can_use_logical_forms(&self) -> bool {
        !matches!(self.learn_from, Some(Source::Text))
    }

    /// The settings that were given. The others are left unset.
    pub fn to_wire(&self) -> anyhow::Result<proto::Settings> {
        let mut label_modes = BTreeMap::new();
        let modes =
            [(LabelMode::Copied, &self.copied), (LabelMode::Worded, &self.worded), (LabelMode::Silent, &self.silent)];
        for (mode, labels) in modes {
            for label in labels.iter().map(|label| label.trim()) {
                let is_consistent = *label_modes.entry(label.to_owned()).or_insert(mode as i32) == mode as i32;
                ensure!(is_consistent, "the label {label:?} can be only one of --copied, --worded and --silent");
            }
        }
        let rule_file = self.rules.as_deref().map(rule_file::read).transpose()?;
        Ok(proto::Settings {
            seed: self.seed,
            learn_from: self.learn_from.map(|source| source as i32),
            prior: self.prior.map(|prior| prior as i32),
            initialisation: self.initialisation.map(|start| start as i32),
            concentrations: Some(proto::Concentrations {
                pair: self.pair_concentration,
                tree: self.tree_concentration,
                label: self.label_concentration,
                alignment: self.alignment_concentration,
            }),
            label_modes,
            language: self.language.clone(),
            fields: Vec::new(),
            rule_file,
        })
    }

    /// Warns of a label that was given a mode and that no example has, which is usually a slip of the keyboard.
    pub fn warn_of_unknown_labels(&self, report: &proto::Report) {
        for label in self.copied.iter().chain(&self.worded).chain(&self.silent).map(|label| label.trim()) {
            if report.labels.iter().all(|known| known.label != label) {
                super::print::note(format_args!("warning: no example has a value under the label {label:?}"));
            }
        }
    }
}
