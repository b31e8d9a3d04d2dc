//! Having the texts of a request parsed, for a model that learns from OpenCCG logical forms.

use sentplan_engine::{Learner, Source};
use sentplan_tree::{Dialect, Entities};
use tonic::Status;

use crate::proto;
use crate::realizer::remote::{Parse, RemoteRealizer};
use crate::wire::{self, Annotated};

/// For each example of a request, its parse if it needed one. Empty if the model has no use for any.
#[derive(Default)]
pub struct Parses(Vec<Option<Parse>>);

impl Parses {
    pub async fn of(
        sent: &[proto::Example],
        fields: &[String],
        entities: &Entities,
        realizer: &RemoteRealizer,
    ) -> Result<Self, Status> {
        let examples: Vec<_> =
            sent.iter().map(|example| wire::example_from_wire(example.clone(), fields).ok()).collect();
        let examples = examples.iter().map(|annotated| annotated.as_ref().map(|(example, _)| example));
        realizer.parse_all(examples.collect(), entities).await.map(Self)
    }

    /// The examples that were sent, each with its parse, or else why it cannot be used.
    pub fn attach(
        self,
        sent: Vec<proto::Example>,
        fields: &[String],
    ) -> impl Iterator<Item = Result<Annotated, String>> {
        let mut parses = self.0.into_iter();
        sent.into_iter().map(move |example| {
            let parse = parses.next().flatten();
            let (mut example, metadata) =
                wire::example_from_wire(example, fields).map_err(|why| why.message().to_owned())?;
            example.logical_form = parse.transpose()?.or(example.logical_form);
            Ok((example, metadata))
        })
    }
}

/// A server's models share its realizer, so a model must have OpenCCG logical forms already, or be set to learn some.
pub fn is_wanted_by(learner: &Learner) -> bool {
    match (learner.settings().learn_from, learner.examples().next()) {
        (Some(Source::Text), _) => false,
        (source, None) => source.is_some(),
        (_, Some((_, first))) => first.logical_form.as_ref().is_some_and(|form| form.dialect == Dialect::OpenCcg),
    }
}
