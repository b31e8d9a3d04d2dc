//! The one path from a plan to its outputs, for the command line and the service alike.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use sentplan_engine::Grammar;
use sentplan_tree::{Context, Tree};
use tonic::{Code, Status};

use crate::proto;
use crate::threads::{Workers, cores};
use crate::wire::{self, GenerateOptions};

#[derive(Clone)]
pub struct Generator {
    workers: Workers,
}

impl Generator {
    pub fn new() -> Self {
        // More places than cores, so that a few huge plans do not shut out all the small ones.
        Self { workers: Workers::new(4 * cores()) }
    }

    /// The outputs for one plan, best first. There is at least one.
    pub async fn generate(
        &self,
        grammar: &Arc<Grammar>,
        plan: Tree,
        context: Context,
        options: &GenerateOptions,
    ) -> Result<Vec<proto::Output>, Status> {
        let (grammar, engine_options) = (grammar.clone(), options.engine.clone());
        let decode = move || {
            grammar.generate(&plan, &context, &engine_options).map_err(|error| wire::generation_failure(&error))
        };
        let outputs = self.workers.run(decode).await?;
        if options.wants_text && outputs.iter().any(|output| output.text.is_none()) {
            let message = "this model writes OpenCCG logical forms, which only a realizer can turn into text; \
                           ask for logical forms instead, or train with texts as the source";
            return Err(wire::status(Code::FailedPrecondition, "NO_REALIZER", message, []));
        }
        Ok(outputs.iter().map(|output| options.present(output)).collect())
    }

    /// One result for each input, in order. Dropping the future, as a deadline does, stops the work at the next plan.
    pub async fn generate_batch(
        &self,
        grammar: &Arc<Grammar>,
        inputs: Vec<proto::BatchGenerateInput>,
        options: &GenerateOptions,
    ) -> Vec<proto::BatchGenerateResult> {
        let results = stream::iter(inputs).map(|proto::BatchGenerateInput { plan, context }| async move {
            let outcome = async { self.generate(grammar, wire::plan_from_wire(plan)?, context, options).await };
            match outcome.await {
                Ok(outputs) => proto::BatchGenerateResult { outputs, error: None },
                Err(status) => proto::BatchGenerateResult { outputs: Vec::new(), error: Some((&status).into()) },
            }
        });
        results.buffered(cores()).collect().await
    }
}
