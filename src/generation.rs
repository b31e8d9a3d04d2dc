//! The one path from a plan to its outputs, for the command line and the service alike.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use sentplan_rules::{GenerateError, Options, Output, Trust};
use sentplan_tree::{Context, Dialect, Tree};
use tonic::{Code, Status};

use crate::realizer::remote::RemoteRealizer;
use crate::threads::{Workers, bug, cores};
use crate::wire::{self, GenerateOptions, Table};
use crate::{Published, proto};

/// How many more logical forms are realized than outputs are wanted.
const SPARE_CANDIDATES: usize = 7;
/// The same for a second try, when none of those can be realized.
const MOST_SPARE_CANDIDATES: usize = 99;
/// How many realizations of one logical form are reranked.
const WORDINGS: usize = 4;
/// The most plans of a batch that a thread takes at a time. Handing a row over costs several times what saying it does.
const PLANS_AT_ONCE: usize = 256;
/// From here on, a text is as likely wrong as right.
pub const GRAVE_DOUBT: f64 = 0.5;

#[derive(Clone)]
pub struct Generator {
    workers: Workers,
    realizer: Option<RemoteRealizer>,
}

impl Generator {
    pub fn new(realizer: Option<RemoteRealizer>) -> Self {
        // More places than cores, so that a few huge plans do not shut out all the small ones.
        Self { workers: Workers::new(4 * cores()), realizer }
    }

    pub fn realizer(&self) -> Option<&RemoteRealizer> {
        self.realizer.as_ref()
    }

    /// The outputs for one plan, best first. There is at least one.
    pub async fn generate(
        &self,
        published: &Published,
        plan: Tree,
        context: Context,
        options: &GenerateOptions,
    ) -> Result<Vec<proto::Output>, Status> {
        let outputs = self.outputs(published, plan.clone(), context, options).await?;
        Ok(outputs.into_iter().map(|output| options.present(output, &plan)).collect())
    }

    /// [`Self::generate`], with the outputs as the engine has them.
    pub async fn outputs(
        &self,
        published: &Published,
        plan: Tree,
        context: Context,
        options: &GenerateOptions,
    ) -> Result<Vec<Output>, Status> {
        if needs_realizer(published, options) {
            self.realize(published.clone(), plan, context, options).await
        } else {
            self.decode(published.clone(), plan, context, options.clone()).await
        }
    }

    async fn decode(
        &self,
        published: Published,
        plan: Tree,
        context: Context,
        mut options: GenerateOptions,
    ) -> Result<Vec<Output>, Status> {
        self.workers
            .search(move |interrupt| {
                options.engine.interrupt = interrupt;
                decode(&published, &plan, &context, &options)
            })
            .await
    }

    /// Has the best logical forms realized, drops those that fail, and ranks the rest by their texts.
    async fn realize(
        &self,
        published: Published,
        plan: Tree,
        context: Context,
        options: &GenerateOptions,
    ) -> Result<Vec<Output>, Status> {
        let realizer = self.realizer().ok_or_else(|| {
            let message = "this model writes OpenCCG logical forms, which only a realizer can turn into text; \
                           give one with --realizer, ask for logical forms instead, or train with texts as the source";
            wire::status(Code::FailedPrecondition, "NO_REALIZER", message, [])
        })?;
        // Reranking a random draw would undo it.
        let reranks = options.engine.rerank && options.engine.sample.is_none();
        let attempt = async |spare| {
            let mut wider = options.clone();
            wider.engine.n_best += spare;
            wider.engine.details = true;
            let candidates = self.decode(published.clone(), plan.clone(), context.clone(), wider).await?;
            realizer.realize(candidates, if reranks { WORDINGS } else { 1 }).await
        };
        let mut outputs = match attempt(SPARE_CANDIDATES).await {
            Err(status) if proto::Error::from(&status).reason == "INCOMPLETE_REALIZATION" => {
                attempt(MOST_SPARE_CANDIDATES).await?
            }
            outcome => outcome?,
        };
        if reranks {
            outputs.sort_by(|first, second| second.score.total_cmp(&first.score));
        }
        let mut texts = HashSet::new();
        Ok(outputs.into_iter().filter(|output| texts.insert(output.text.clone())).take(options.engine.n_best).collect())
    }

    /// One result for each input, in order. Dropping the future, as a deadline does, stops the plans in hand too.
    pub async fn generate_batch(
        &self,
        published: &Published,
        inputs: Vec<proto::GenerateInput>,
        options: &GenerateOptions,
    ) -> Vec<proto::GenerateResult> {
        let model = published.clone();
        let read = move |proto::GenerateInput { plan, context }| wire::input_from_wire(plan, context, model.fields());
        self.generate_each(published, inputs, read, options).await
    }

    /// The best output of each plan, or why it has none. What is no fault of a plan, such as a missing realizer, fails all.
    pub async fn best_of_each(
        &self,
        published: &Published,
        plans: Vec<Result<(Tree, Context), Status>>,
        options: &GenerateOptions,
    ) -> Result<Vec<Result<Output, Status>>, Status> {
        let best = |input: Result<(Tree, Context), Status>| async move {
            let outputs = match input {
                Ok((plan, context)) => self.outputs(published, plan, context, options).await,
                Err(status) => Err(status),
            };
            match outputs {
                Err(status) if proto::Error::from(&status).reason.contains("REALIZER") => Err(status),
                outputs => Ok(outputs.and_then(|outputs| outputs.into_iter().next().ok_or_else(bug))),
            }
        };
        stream::iter(plans).map(best).buffered(2 * cores()).try_collect().await
    }

    /// The best text of each row.
    pub async fn generate_table(
        &self,
        published: &Published,
        table: Table,
        options: proto::GenerateOptions,
    ) -> Result<proto::GenerateTableResponse, Status> {
        let form = proto::OutputForm::Text.into();
        let options = proto::GenerateOptions { n_best: 1, form, skip_details: true, ..options };
        let options = GenerateOptions { wants_reasons: false, ..options.try_into()? };
        let (rows, table) = (Vec::from_iter(0..table.row_count), Arc::new(table));
        Ok(self.generate_each(published, rows, move |row| table.input(row), &options).await.into_iter().collect())
    }

    /// [`Self::generate_batch`] for inputs of any kind, which `read` turns into plans.
    async fn generate_each<I: Send + 'static>(
        &self,
        published: &Published,
        inputs: Vec<I>,
        read: impl Fn(I) -> Result<(Tree, Context), Status> + Clone + Send + Sync + 'static,
        options: &GenerateOptions,
    ) -> Vec<proto::GenerateResult> {
        if needs_realizer(published, options) {
            let realized = |input| {
                let input = read(input);
                async move {
                    let (plan, context) = input?;
                    self.generate(published, plan, context, options).await
                }
            };
            return stream::iter(inputs).map(realized).buffered(cores()).map(result).collect().await;
        }
        let size = inputs.len().div_ceil(2 * cores()).clamp(1, PLANS_AT_ONCE);
        let say_share = |share: Vec<I>| {
            let (count, read, published, mut options) = (share.len(), read.clone(), published.clone(), options.clone());
            let work = move |interrupt| {
                options.engine.interrupt = interrupt;
                let wanted = share.into_iter().take_while(|_| !options.engine.interrupt.is_raised());
                let say = |input| match read(input) {
                    Ok((plan, context)) => say(&published, &plan, &context, &options),
                    Err(status) => result(Err(status)),
                };
                Ok(wanted.map(say).collect())
            };
            async move { self.workers.search(work).await.unwrap_or_else(|status| vec![result(Err(status)); count]) }
        };
        stream::iter(inputs).chunks(size).map(say_share).buffered(2 * cores()).concat().await
    }
}

pub fn needs_realizer(published: &Published, options: &GenerateOptions) -> bool {
    options.wants_text && published.dialect() == Dialect::OpenCcg
}

/// Says a plan on this thread, with a model that needs no realizer. A bug costs only the plan that meets it.
pub fn say(published: &Published, plan: &Tree, context: &Context, options: &GenerateOptions) -> proto::GenerateResult {
    let attempt = AssertUnwindSafe(|| {
        let outputs = decode(published, plan, context, options)?;
        Ok(outputs.into_iter().map(|output| options.present(output, plan)).collect())
    });
    result(catch_unwind(attempt).unwrap_or_else(|_| Err(bug())))
}

fn decode(
    published: &Published,
    plan: &Tree,
    context: &Context,
    GenerateOptions { engine, wants_reasons, .. }: &GenerateOptions,
) -> Result<Vec<Output>, Status> {
    let is_doubtful = |output: &Output| output.trust == Trust::Spliced || output.doubt >= GRAVE_DOUBT;
    let outcome = published.generate(plan, context, engine).and_then(|outputs| {
        if *wants_reasons && !engine.details && outputs.iter().any(is_doubtful) {
            return published.generate(plan, context, &Options { details: true, ..engine.clone() });
        }
        Ok(outputs)
    });
    if matches!(outcome, Err(GenerateError::Interrupted)) {
        tracing::debug!("plan abandoned");
    }
    outcome.map_err(|error| wire::generation_failure(&error))
}

pub fn result(outcome: Result<Vec<proto::Output>, Status>) -> proto::GenerateResult {
    match outcome {
        Ok(outputs) => proto::GenerateResult { outputs, error: None },
        Err(status) => proto::GenerateResult { outputs: Vec::new(), error: Some((&status).into()) },
    }
}
