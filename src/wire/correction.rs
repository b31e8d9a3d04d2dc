//! Corrections, and the rules that they name.

use sentplan_model::{Correction, CorrectionError, RuleOrigin, RuleReport, Sentence, StoredCorrection, Verdict};
use sentplan_rules::RuleId;
use sentplan_store::Metadata;
use tonic::{Code, Status};
use unicode_normalization::UnicodeNormalization;

use super::{Invalid, check_limit, example_from_wire, example_to_wire, status, wording_to_wire};
use crate::proto::{self, correction::Change};

const MAX_PHRASE_BYTES: usize = 1000;

pub fn rule_id_from_wire(id: &str) -> Result<RuleId, Status> {
    let parsed = id.parse().ok().filter(|_| id.len() == 16);
    Ok(parsed.ok_or_else(|| Invalid(format!("a rule's id is 16 hexadecimal digits, unlike {id:?}")))?)
}

pub fn rule_to_wire(rule: &RuleReport, most_examples: usize) -> proto::Rule {
    let (origin, maker) = match rule.origin {
        RuleOrigin::Learned => (proto::RuleOrigin::Learned, None),
        RuleOrigin::Implied => (proto::RuleOrigin::Implied, None),
        RuleOrigin::User(maker) => (proto::RuleOrigin::Correction, maker),
    };
    proto::Rule {
        id: rule.id.to_string(),
        template: rule.template.clone(),
        conditions: rule.conditions.clone(),
        labels: rule.labels.clone(),
        origin: origin.into(),
        probability: rule.probability,
        example_count: rule.wording.examples.len() as i32,
        example_ids: rule.wording.examples.iter().take(most_examples).map(|&id| id as i64).collect(),
        banned: !rule.banned_by.is_empty(),
        preferred: !rule.preferred_by.is_empty() && rule.banned_by.is_empty(),
        correction_ids: maker.iter().chain(&rule.banned_by).chain(&rule.preferred_by).map(|id| id.0 as i64).collect(),
        wording: Some(wording_to_wire(&rule.rule, &rule.wording)),
        line: 0,
        doubt: rule.wording.doubt,
        reason: rule.wording.reason.clone().unwrap_or_default(),
    }
}

pub fn sentence_to_wire(sentence: &Sentence, seen: usize, verdict: Option<Verdict>) -> proto::Sentence {
    let Sentence { id, pattern, when, example, .. } = sentence.clone();
    let verdict = match verdict {
        Some(Verdict::Approve) => proto::Verdict::Approve,
        Some(Verdict::Reject) => proto::Verdict::Reject,
        None => proto::Verdict::Unspecified,
    };
    proto::Sentence {
        id,
        pattern: Some(pattern),
        when: Some(when),
        example,
        seen: seen as i32,
        verdict: verdict.into(),
    }
}

pub fn correction_from_wire(sent: Option<proto::Correction>, fields: &[String]) -> Result<Correction, Status> {
    Ok(match sent.and_then(|sent| sent.change).ok_or_else(|| Invalid("the correction is missing".into()))? {
        Change::BanRule(id) => Correction::BanRule(rule_id_from_wire(&id)?),
        Change::PreferRule(id) => Correction::PreferRule(rule_id_from_wire(&id)?),
        Change::BanPhrase(phrase) => {
            check_limit("the phrase's size in bytes", phrase.len(), MAX_PHRASE_BYTES)?;
            Correction::BanPhrase(phrase.trim().nfc().collect())
        }
        Change::Say(example) => Correction::Say(Box::new(example_from_wire(example, fields)?.0)),
        Change::SayOnly(example) => Correction::SayOnly(Box::new(example_from_wire(example, fields)?.0)),
        Change::Sentence(_) => return Err(Invalid("give verdicts on sentences to JudgeSentences".into()).into()),
    })
}

impl From<&StoredCorrection> for proto::Correction {
    fn from(stored: &StoredCorrection) -> Self {
        let change = match &stored.correction {
            Correction::BanRule(id) => Change::BanRule(id.to_string()),
            Correction::PreferRule(id) => Change::PreferRule(id.to_string()),
            Correction::BanPhrase(phrase) => Change::BanPhrase(phrase.clone()),
            Correction::Say(example) => Change::Say(example_to_wire(example, &Metadata::new())),
            Correction::SayOnly(example) => Change::SayOnly(example_to_wire(example, &Metadata::new())),
            Correction::Approve(it) => Change::Sentence(sentence_to_wire(it, 0, Some(Verdict::Approve))),
            Correction::Reject(it) => Change::Sentence(sentence_to_wire(it, 0, Some(Verdict::Reject))),
        };
        Self { id: stored.id.0 as i64, change: Some(change), template: stored.template.clone() }
    }
}

pub fn correction_failure(error: &CorrectionError) -> Status {
    let (code, reason) = match error {
        CorrectionError::UnknownRule(_) => (Code::NotFound, "RULE_NOT_FOUND"),
        CorrectionError::NoSentences => return status(Code::FailedPrecondition, "NO_SENTENCES", error.to_string(), []),
        CorrectionError::EmptyPhrase => (Code::InvalidArgument, "INVALID_ARGUMENT"),
        CorrectionError::InvalidExample(_) => (Code::InvalidArgument, "INVALID_EXAMPLE"),
        _ => (Code::FailedPrecondition, "CORRECTION_REFUSED"),
    };
    let preamble = if code == Code::FailedPrecondition { "the correction is refused: " } else { "" };
    status(code, reason, format!("{preamble}{error}"), [])
}
