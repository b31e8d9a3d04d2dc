//! A writer's work on examples.

use std::collections::HashMap;

use prost::Message;
use sentplan_engine::ExampleId;
use sentplan_rules::{Derivation, Options};
use sentplan_store::Receipt;
use sentplan_tree::{Entities, Example};
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use super::{Failure, Writer};
use crate::learning;
use crate::planner::paging::Page;
use crate::planner::parsing::{self, Parses};
use crate::proto::{self, add_example_result};
use crate::wire::{self, Annotated, Invalid};

/// For each example sent, its id or why it was refused.
type Results = Vec<Result<ExampleId, String>>;

impl Writer {
    /// The entity table, if this model's texts are to be parsed.
    pub fn entities_for_parsing(&self) -> Option<Entities> {
        parsing::is_wanted_by(&self.model.learner).then(|| self.model.learner.entities().clone())
    }

    pub fn add_examples(
        &mut self,
        request: proto::AddExamplesRequest,
        parses: Parses,
    ) -> Result<proto::AddExamplesResponse, Failure> {
        let (request_bytes, request_id) = (request.encode_to_vec(), request.request_id);
        if !request_id.is_empty()
            && let Some(receipt) = self.database.receipt(&request_id)?
        {
            if !receipt.is_for(&request_bytes) {
                let message = format!("request_id {request_id:?} was used before, for another request");
                return Err(wire::status(Code::InvalidArgument, "REQUEST_ID_REUSED", message, []).into());
            }
            return Ok(answer(receipt.results, receipt.revision as i64));
        }

        let fields = self.model.learner.settings().fields.clone();
        let results = self.learn(parses.attach(request.examples, &fields), request.skip_invalid)?;
        let added: Vec<ExampleId> = results.iter().flatten().copied().collect();
        if added.is_empty() {
            return Ok(answer(results, self.revision()));
        }
        let before = self.published();
        let published = learning::publish_additions(&self.model, &before, &added).map_err(Failure::Unusable)?;
        let made_worse = learning::made_worse(&self.model, [&before, &published], &added);
        let revision = self.revise(published, false, |transaction, model| {
            let stored = |&id: &ExampleId| Some((id, model.learner.example(id)?, model.metadata(id)?));
            transaction.put_examples(added.iter().filter_map(stored))?;
            if request_id.is_empty() {
                return Ok(());
            }
            transaction.put_receipt(&request_id, &Receipt::new(&request_bytes, model.revision, results.clone()))
        })?;
        // The caller need not wait while a large model is freed.
        rayon::spawn(|| drop(before));
        Ok(proto::AddExamplesResponse { made_worse, ..answer(results, revision) })
    }

    /// Gives the learner the examples: all of them or none, unless bad ones are to be skipped.
    fn learn(
        &mut self,
        sent: impl Iterator<Item = Result<Annotated, String>>,
        skip_invalid: bool,
    ) -> Result<Results, Status> {
        let (mut results, mut positions, mut examples) = (Results::new(), Vec::new(), Vec::new());
        for (position, checked) in sent.enumerate() {
            let checked = checked.and_then(|annotated| match self.model.learner.check(&annotated.0) {
                Ok(()) => Ok(annotated),
                Err(error) => Err(error.to_string()),
            });
            results.push(checked.map(|annotated| {
                positions.push(position);
                examples.push(annotated);
                ExampleId(0)
            }));
        }
        let is_refused = |results: &Results| !skip_invalid && results.iter().any(Result::is_err);
        if is_refused(&results) {
            return Err(refusal(&results));
        }
        for (position, outcome) in positions.into_iter().zip(self.model.add(examples)) {
            results[position] = outcome.map_err(|error| error.to_string());
        }
        // Examples that are each acceptable can still disagree, as in dialect, when the model has none yet.
        if is_refused(&results) {
            for &id in results.iter().flatten() {
                self.model.remove(id);
            }
            return Err(refusal(&results));
        }
        Ok(results)
    }

    pub fn delete_examples(&mut self, ids: Vec<i64>) -> Result<proto::DeleteExamplesResponse, Failure> {
        let ids = ids.into_iter().filter_map(|id| id.try_into().ok()).map(ExampleId);
        let deleted: Vec<_> = ids.filter(|&id| self.model.remove(id)).collect();
        if !deleted.is_empty() {
            self.commit(|transaction, _| transaction.remove_examples(&deleted))?;
        }
        let deleted_ids = deleted.iter().map(|id| id.0 as i64).collect();
        Ok(proto::DeleteExamplesResponse { deleted_ids, revision: self.revision() })
    }

    /// How the rules give an example's own text, if they can.
    fn derivation(&self, Example { plan, context, text, .. }: &Example) -> Option<Derivation> {
        let options = Options { details: true, ..Options::default() };
        self.published().grammar().derive(plan, context, text.as_deref()?, &options)?.derivation
    }

    pub fn list_examples(&mut self, page: &Page, derivations: bool) -> Result<proto::ListExamplesResponse, Failure> {
        let after = page.after.as_deref().map_or(Ok(0), str::parse);
        let after = after.map_err(|_| Status::from(Invalid("the page_token is not one of this list's".into())))?;
        let rest =
            self.model.examples().filter(|(id, ..)| id.0 > after).map(|(id, example, metadata)| proto::Example {
                id: id.0 as i64,
                derivation: derivations.then(|| self.derivation(example)).flatten().as_ref().map(Into::into),
                ..wire::example_to_wire(example, metadata)
            });
        let (examples, next_page_token) = page.fill(rest, |example| example.id.to_string());
        Ok(proto::ListExamplesResponse { examples, next_page_token })
    }
}

fn answer(results: Results, revision: i64) -> proto::AddExamplesResponse {
    let result = |result: Result<ExampleId, String>| proto::AddExampleResult {
        result: Some(match result {
            Ok(id) => add_example_result::Result::Id(id.0 as i64),
            Err(cause) => add_example_result::Result::Error(
                (&wire::status(Code::InvalidArgument, "INVALID_EXAMPLE", cause, [])).into(),
            ),
        }),
    };
    proto::AddExamplesResponse { results: results.into_iter().map(result).collect(), revision, ..Default::default() }
}

/// Names as many of the bad examples as fit safely in headers.
fn refusal(results: &Results) -> Status {
    let causes = results.iter().enumerate().filter_map(|(position, result)| Some((position, result.as_ref().err()?)));
    let bad: Vec<_> = causes.map(|(at, cause)| (format!("examples[{at}]"), wire::clip(cause.clone(), 250))).collect();
    let metadata = HashMap::from([("invalid_count".to_owned(), bad.len().to_string())]);
    let mut details = ErrorDetails::with_error_info("INVALID_EXAMPLES", wire::ERROR_DOMAIN, metadata);
    for (field, cause) in bad.iter().take(10) {
        details.add_bad_request_violation(field, cause);
    }
    let first = bad.first().map(|(field, cause)| format!("{field}: {cause}")).unwrap_or_default();
    let message = format!("nothing was stored, as {} of {} examples are invalid; {first}", bad.len(), results.len());
    Status::with_error_details(Code::InvalidArgument, message, details)
}
