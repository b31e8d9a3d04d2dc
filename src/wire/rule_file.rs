//! The faults and wordings of rule files.

use sentplan_rules::{Fault, Faults, Wording};
use tonic::{Code, Status};

use super::{clip, status};
use crate::proto;

impl From<&Fault> for proto::RuleFault {
    fn from(fault: &Fault) -> Self {
        let bare = Fault { line: Some(0), is_warning: false, ..fault.clone() }.to_string();
        Self {
            line: fault.line.unwrap_or_default() as i32,
            message: clip(bare.trim_start_matches("line 0: ").to_owned(), 1000),
            column: 0,
            warning: fault.is_warning,
        }
    }
}

/// Names the first fault that stops the file from being used.
pub fn invalid_rules(Faults(faults): Faults) -> Status {
    let errors = Vec::from_iter(faults.iter().filter(|fault| !fault.is_warning));
    let first = errors.first().map(ToString::to_string).unwrap_or_default();
    let line = errors.first().and_then(|fault| fault.line).unwrap_or_default();
    let more = if errors.len() > 1 { format!(" (and {} more)", errors.len() - 1) } else { String::new() };
    let metadata = [("count", errors.len()), ("line", line)].map(|(name, number)| (name.into(), number.to_string()));
    status(Code::InvalidArgument, "INVALID_RULES", format!("the rule file cannot be used: {first}{more}"), metadata)
}

pub fn wording_to_wire(rule: &str, wording: &Wording) -> proto::Wording {
    proto::Wording {
        rule: rule.to_owned(),
        plan: wording.plan.clone().unwrap_or_default(),
        say: wording.say.clone(),
        when: wording.when.clone().unwrap_or_default(),
        says: wording.says.clone(),
    }
}
