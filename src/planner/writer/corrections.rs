//! A writer's work on the user's rules. The learned ones stay as they were last published.

use std::sync::Arc;

use sentplan_model::Correction;
use sentplan_store::Model;
use tonic::Code;

use super::{Failure, Writer};
use crate::planner::view::Revision;
use crate::{Published, inspection, proto, wire};

impl Writer {
    /// The model, and its last published revision.
    pub fn present(&self) -> (&Model, Arc<Revision>) {
        (&self.model, self.view.revision.load_full())
    }

    pub fn add_correction(
        &mut self,
        correction: Correction,
        expected: i64,
    ) -> Result<proto::AddCorrectionResponse, Failure> {
        let (published, added) = inspection::correct(&self.model, &self.published(), correction)?;
        Ok(proto::AddCorrectionResponse { revision: self.commit_user_rules(published, expected)?, ..added })
    }

    pub fn delete_corrections(&mut self, ids: &[i64]) -> Result<proto::DeleteCorrectionsResponse, Failure> {
        let (published, deleted_ids) = inspection::undo(&self.published(), ids)?;
        Ok(proto::DeleteCorrectionsResponse { deleted_ids, revision: self.commit_user_rules(published, 0)? })
    }

    pub fn judge_sentences(
        &mut self,
        sentences: Vec<proto::Sentence>,
        expected: i64,
    ) -> Result<proto::JudgeSentencesResponse, Failure> {
        let published = inspection::judge_sentences(&self.published(), sentences)?;
        Ok(inspection::verdict_counts(&published, self.commit_user_rules(published.clone(), expected)?))
    }

    pub fn apply_rules(&mut self, text: String, expected: i64) -> Result<proto::ApplyRuleFileResponse, Failure> {
        let published = self.present().1.rules.draft(text)?.published;
        let wording_count = published.user_rule_count() as i32;
        Ok(proto::ApplyRuleFileResponse { wording_count, revision: self.commit_user_rules(published, expected)? })
    }

    /// Returns the revision that has these rules. A repeated request changes nothing, whatever revision it `expected`.
    fn commit_user_rules(&mut self, published: Published, expected: i64) -> Result<i64, Failure> {
        if published.user() == self.published().user() {
            return Ok(self.revision());
        } else if ![0, self.revision()].contains(&expected) {
            let message = format!("the model is at revision {}, not {expected}: look at it again", self.revision());
            return Err(wire::status(Code::Aborted, "REVISION_CHANGED", message, []).into());
        }
        self.revise(published, false, |_, _| Ok(()))
    }
}
