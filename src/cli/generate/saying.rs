//! From the pieces of a file to pages: on all cores of this process, or by calls to a planner.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use futures_util::stream::{self, LocalBoxStream};
use futures_util::{Stream, StreamExt};
use rayon::prelude::*;
use sentplan_formats::{Fault, Piece, PlanRows, Record};
use tonic::Code;

use super::page::{Page, Printer};
use crate::cli::host::Planner;
use crate::cli::plans::ContextOptions;
use crate::cli::print;
use crate::proto::{self, GenerateResult, OutputForm};
use crate::wire::{self, largest_batch};
use crate::{Published, generation, threads};

/// How many plans a core takes at a time, where it has no piece of its own to work on.
const PLANS_AT_ONCE: usize = 64;

pub type Pages = LocalBoxStream<'static, Result<Page>>;

/// A model in this process that needs no realizer, for plans that do not depend on each other.
pub struct Here {
    pub published: Published,
    pub options: wire::GenerateOptions,
    pub context: ContextOptions,
    pub printer: Printer,
}

impl Here {
    pub fn pages(self, pieces: impl Stream<Item = Result<Piece, Fault>> + 'static) -> Pages {
        let this = Arc::new(self);
        let start = move |piece: Result<Piece, Fault>| {
            let this = this.clone();
            async move { threads::in_pool(move || this.page(piece?)).await? }
        };
        pieces.map(start).buffered(4 * threads::cores()).boxed_local()
    }

    fn page(&self, piece: Piece) -> Result<Page> {
        if self.published.rule_count() == 0 {
            bail!("{}", sentplan_rules::GenerateError::Untrained);
        }
        let say = |Record { example, .. }: &Record| {
            generation::say(&self.published, &example.plan, &self.context.of(example), &self.options)
        };
        let mut page = Page::default();
        piece.read_in_parts(|PlanRows { plans, header, cells, sheet, .. }| {
            if page.plan_count == 0 {
                (page.header, page.sheet) = (header.clone(), sheet.clone());
            }
            if plans.len() <= PLANS_AT_ONCE {
                return self.printer.add(&mut page, plans, cells, say);
            }
            let shares = plans.par_chunks(PLANS_AT_ONCE).enumerate().map(|(index, plans)| {
                let mut share = Page::default();
                self.printer.add(&mut share, plans, cells.get(index * PLANS_AT_ONCE..).unwrap_or_default(), say);
                share
            });
            shares.collect::<Vec<_>>().into_iter().for_each(|share| page.append(share));
        })?;
        Ok(page)
    }
}

/// Any model, wherever it is.
pub struct ByCalls {
    pub planner: Box<dyn Planner>,
    /// Those for the next batch.
    pub options: proto::GenerateOptions,
    pub context: ContextOptions,
    pub printer: Printer,
    pub running_text: bool,
}

impl ByCalls {
    pub fn pages(self, pieces: impl Stream<Item = Result<Piece, Fault>> + Unpin + 'static) -> Pages {
        let next = async |(mut this, mut pieces): (Self, _)| {
            let Some(piece) = StreamExt::next(&mut pieces).await else { return Ok(None) };
            Ok(Some((this.page(Result::<Piece, Fault>::and_then(piece, Piece::read)?).await?, (this, pieces))))
        };
        stream::try_unfold((self, pieces), next).boxed_local()
    }

    async fn page(&mut self, PlanRows { plans, header, cells, sheet, .. }: PlanRows) -> Result<Page> {
        let size = if self.running_text { 1 } else { largest_batch(self.options.n_best as usize) };
        let mut results = Vec::new();
        for batch in Vec::from_iter(plans.iter().flatten()).chunks(size) {
            results.extend(self.say(batch).await?);
        }
        let (mut results, mut page) = (results.into_iter(), Page { header, sheet, ..Page::default() });
        self.printer.add(&mut page, &plans, &cells, |_| results.next().unwrap_or_default());
        Ok(page)
    }

    async fn say(&mut self, batch: &[&Record]) -> Result<Vec<GenerateResult>> {
        let inputs = || batch.iter().map(|record| self.context.input(record)).collect();
        let mut results = self.planner.generate(inputs(), self.options.clone()).await?;
        if self.options.form() == OutputForm::Unspecified && errors(&results).any(|it| it.reason == "NO_REALIZER") {
            print::note("warning: without a realizer, this model gives logical forms and no texts");
            self.options.set_form(OutputForm::LogicalForm);
            results = self.planner.generate(inputs(), self.options.clone()).await?;
        }
        // What is wrong with the model or the realizer is said once, and not for each plan.
        let is_general = |code| matches!(code, Code::FailedPrecondition | Code::Unavailable);
        if let Some(error) = errors(&results).find(|error| is_general(error.code.into())) {
            bail!("{}", error.message);
        }
        ensure!(results.len() == batch.len(), "the server gave too few results");
        if let Some(best) = results.iter().flat_map(|result| &result.outputs).next().filter(|_| self.running_text) {
            self.options.discourse = best.discourse.clone();
        }
        Ok(results)
    }
}

fn errors(results: &[GenerateResult]) -> impl Iterator<Item = &proto::Error> {
    results.iter().filter_map(|result| result.error.as_ref())
}
