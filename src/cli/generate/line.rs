//! A plan's outputs as one line.

use sentplan_formats::{OpenCcgSyntax, write_openccg};
use sentplan_tree::{Dialect, LogicalForm, Tree};
use serde_json::json;

use crate::cli::print::{back_off_json, json_line, missing_field_json, one_line, variant};
use crate::proto::{self, OutputForm};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The text
    Text,
    /// The logical form: <lf> elements for OpenCCG, and otherwise a tree in the plan notation
    Lf,
    /// Both, with scores, trust, doubt and its reasons, what became of each value, and any back-off
    Json,
    /// For a spreadsheet: the input's columns, then text, trust, doubt and error
    Csv,
}

impl Format {
    pub fn form(self) -> OutputForm {
        match self {
            Self::Text | Self::Csv => OutputForm::Text,
            Self::Lf => OutputForm::LogicalForm,
            Self::Json => OutputForm::Unspecified,
        }
    }

    pub fn line(self, plan: &Tree, outputs: Vec<proto::Output>) -> anyhow::Result<String> {
        if let (Self::Text, [only]) = (self, &outputs[..]) {
            return Ok(one_line(only.text()));
        }
        let outputs = outputs.into_iter();
        let cells: anyhow::Result<Vec<_>> = match self {
            Self::Text | Self::Csv => outputs.map(|output| Ok(one_line(output.text()))).collect(),
            Self::Lf => outputs.map(|output| written(output.logical_form)).collect(),
            Self::Json => {
                let outputs = outputs.map(to_json).collect::<anyhow::Result<Vec<_>>>()?;
                return Ok(json_line(&json!({"plan": plan.to_string(), "outputs": outputs})));
            }
        };
        Ok(cells?.join("\t"))
    }
}

fn written(form: Option<proto::LogicalForm>) -> anyhow::Result<String> {
    let form = LogicalForm::try_from(form.unwrap_or_default())?;
    Ok(match form.dialect {
        Dialect::OpenCcg => write_openccg(&form.tree.children, OpenCcgSyntax::NodeRel)?,
        _ => form.tree.to_string(),
    })
}

fn to_json(output: proto::Output) -> anyhow::Result<serde_json::Value> {
    let values = output.values.iter().map(|report| {
        let outcome = variant(report.outcome().as_str_name(), "OUTCOME_");
        json!({"label": report.label, "value": report.value, "outcome": outcome})
    });
    Ok(json!({
        "text": output.text,
        "score": output.score,
        "trust": output.trust().name(),
        "doubt": output.doubt,
        "reasons": output.reasons,
        "missing_fields": Vec::from_iter(output.missing_fields.iter().map(missing_field_json)),
        "values": Vec::from_iter(values),
        "back_offs": Vec::from_iter(output.back_offs.iter().map(back_off_json)),
        "lf": written(output.logical_form)?,
    }))
}
