//! A writer's work on corrections. They are laid over the last published grammar, so nothing else changes with them.

use std::sync::Arc;

use sentplan_engine::{Correction, CorrectionId, Grammar};
use sentplan_store::Model;
use tonic::Code;

use super::{Failure, Writer};
use crate::planner::view::Revision;
use crate::{inspection, proto, wire};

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
        let (model, revision) = self.present();
        let (grammar, stored) = inspection::correct(model, &revision.grammar, correction)?;
        if grammar.corrections().iter().count() > revision.grammar.corrections().iter().count() {
            if ![0, self.revision()].contains(&expected) {
                let message = format!("the model is at revision {}, not {expected}: preview again", self.revision());
                return Err(wire::status(Code::Aborted, "REVISION_CHANGED", message, []).into());
            }
            self.commit_corrections(grammar)?;
        }
        Ok(proto::AddCorrectionResponse { correction: Some(stored), revision: self.revision(), ..Default::default() })
    }

    pub fn delete_corrections(&mut self, mut ids: Vec<i64>) -> Result<proto::DeleteCorrectionsResponse, Failure> {
        let grammar = self.present().1.grammar.clone();
        let mut corrections = grammar.corrections().clone();
        ids.retain(|&id| id.try_into().is_ok_and(|id| corrections.remove(CorrectionId(id))));
        if !ids.is_empty() {
            self.commit_corrections(Grammar::clone(&grammar).with_corrections(corrections))?;
        }
        Ok(proto::DeleteCorrectionsResponse { deleted_ids: ids, revision: self.revision() })
    }

    pub fn judge_sentences(
        &mut self,
        sentences: Vec<proto::Sentence>,
    ) -> Result<proto::JudgeSentencesResponse, Failure> {
        let before = self.present().1.grammar.clone();
        let grammar = inspection::judge_sentences(&before, sentences)?;
        let ids = |grammar: &Grammar| Vec::from_iter(grammar.corrections().iter().map(|stored| stored.id));
        if ids(&grammar) != ids(&before) {
            self.commit_corrections(grammar)?;
        }
        Ok(inspection::verdict_counts(&self.present().1.grammar, self.revision()))
    }

    fn commit_corrections(&mut self, grammar: Grammar) -> Result<i64, Failure> {
        self.model.learner.set_corrections(grammar.corrections().clone());
        self.revise(grammar, false, |transaction, model| transaction.put_corrections(model.learner.corrections()))
    }
}
