//! Reviews as they go over the wire.

use sentplan_model::{Correction, CorrectionError, Judgement, Review, Verdict};
use sentplan_store::Model;
use tonic::{Code, Status};
use unicode_normalization::UnicodeNormalization;

use crate::Published;
use crate::proto::{self, GenerateInput, ListSentencesResponse};
use crate::wire::{self, Invalid};

/// How many refused sentences a failure names. A status travels in headers.
const NAMED: usize = 5;

fn to_wire(review: Result<Review, CorrectionError>) -> Result<ListSentencesResponse, Status> {
    let Review { lines, uncovered, unapproved } = review.map_err(|error| wire::correction_failure(&error))?;
    let sentences = lines.iter().map(|line| wire::sentence_to_wire(&line.sentence, line.seen, line.verdict));
    let [uncovered, unapproved] = [uncovered, unapproved].map(|all| all.into_iter().map(|at| at as i32).collect());
    Ok(ListSentencesResponse {
        sentences: sentences.collect(),
        uncovered,
        total_size: lines.len() as i32,
        unapproved,
        revision: 0,
    })
}

pub fn sentences_for(published: &Published, inputs: Vec<GenerateInput>) -> Result<ListSentencesResponse, Status> {
    let plan = |(index, GenerateInput { plan, context })| {
        wire::input_from_wire(plan, context, published.fields())
            .map_err(|status| Invalid(format!("inputs[{index}]: {}", status.message())))
    };
    to_wire(published.review(&inputs.into_iter().enumerate().map(plan).collect::<Result<Vec<_>, _>>()?))
}

pub fn sentences_of(model: &Model, published: &Published) -> Result<ListSentencesResponse, Status> {
    let examples = Vec::from_iter(model.learner.examples().map(|(_, example)| example));
    let listed = to_wire(published.review_examples(&examples))?;
    Ok(ListSentencesResponse { uncovered: Vec::new(), unapproved: Vec::new(), ..listed })
}

/// The rules under these verdicts.
pub fn judge_sentences(published: &Published, sentences: Vec<proto::Sentence>) -> Result<Published, Status> {
    let (mut positions, mut judgements) = (Vec::new(), Vec::new());
    for (position, proto::Sentence { id, pattern, when, example, verdict, .. }) in sentences.into_iter().enumerate() {
        let verdict = match verdict.try_into() {
            Ok(proto::Verdict::Unspecified) => continue,
            Ok(proto::Verdict::Approve) => Verdict::Approve,
            Ok(proto::Verdict::Reject) => Verdict::Reject,
            Err(_) => return Err(Invalid(format!("sentences[{position}]: the verdict {verdict} is unknown")).into()),
        };
        let (mut judgement, composed) = (Judgement::new(id, verdict), |text: String| text.nfc().collect());
        (judgement.pattern, judgement.when, judgement.example) = (pattern.map(composed), when.map(composed), example);
        positions.push(position);
        judgements.push(judgement);
    }
    published.judge(&judgements).map_err(|refusals| {
        if let [(_, error @ CorrectionError::NoSentences)] = &refusals[..] {
            return wire::correction_failure(error);
        }
        let named = Vec::from_iter(refusals.iter().take(NAMED).map(|(at, error)| (positions[*at], error.to_string())));
        let first = String::from_iter(named.first().map(|(at, cause)| format!("sentences[{at}]: {cause}")));
        let causes = named.into_iter().map(|(at, cause)| (format!("sentence_{at}"), cause));
        let metadata = causes.chain([("count".to_owned(), refusals.len().to_string())]);
        wire::status(Code::InvalidArgument, "INVALID_SENTENCES", format!("no verdict is stored: {first}"), metadata)
    })
}

pub fn verdict_counts(published: &Published, revision: i64) -> proto::JudgeSentencesResponse {
    let count = |is_it: fn(&Correction) -> bool| {
        published.corrections().iter().filter(|it| is_it(&it.correction)).count() as i32
    };
    proto::JudgeSentencesResponse {
        approved_count: count(|it| matches!(it, Correction::Approve(_))),
        rejected_count: count(|it| matches!(it, Correction::Reject(_))),
        revision,
    }
}
